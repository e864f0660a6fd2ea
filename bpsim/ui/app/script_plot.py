"""A window with one error curve, for scripts."""

import warnings

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from bpsim.errors import InputError
from bpsim.figures.base.legend import Legend, LegendEntry
from bpsim.figures.base.plot import Plot
from bpsim.figures.base.selection import Selection
from bpsim.figures.base.theme import LIGHT
from bpsim.figures.training.error_curve import log_range, logarithm
from bpsim.i18n import _
from bpsim.lab.runs.curve import Curve
from bpsim.ui.app import system_libraries
from bpsim.ui.app.application import qt_application
from bpsim.ui.widgets.basic import column

_ERROR_PEN, _GOAL_PEN = LIGHT.pen(LIGHT.text, 2), LIGHT.pen(LIGHT.accent, 1.4, Qt.PenStyle.DashLine)


def _plot(values: np.ndarray, label: str, goal: float | None = None) -> Plot:
    curve = Curve.starting((values[0],)).extended(values[1:, None])
    epochs, shown = curve.outline(0, curve.epochs / 600)
    plot = Plot(LIGHT, log_y=True, whole_x=True)
    plot.name_axes(_("Epoch"), label)
    plot.show_range((0, max(1, curve.epochs)), log_range([value for value in (*shown, goal) if value] or [1]))
    plot.add_curve(_ERROR_PEN).setData(epochs, logarithm(shown))
    if goal:
        plot.add_curve(_GOAL_PEN).setData(np.array(plot.x_range), logarithm([goal] * 2))
    return plot


def show_errors(errors: np.ndarray, label: str, goal: float | None, rates: np.ndarray | None) -> QWidget | None:
    """Waits until the window is closed, unless the caller has a Qt application of its own."""
    if QApplication.instance() is None:
        try:
            system_libraries.check()
        except InputError as error:  # Qt would abort the process, with the script's trained weights in it
            warnings.warn(str(error), stacklevel=3)
            return None
    blocking = QApplication.instance() is None or QApplication.applicationName() == "bpsim"
    application = qt_application() if blocking else None
    window = QWidget(windowTitle=f"{label} – bpsim", styleSheet=f"background: {LIGHT.card}")
    key = Legend(LIGHT, Selection())
    key.show_entries([LegendEntry(_ERROR_PEN, label)] + ([LegendEntry(_GOAL_PEN, _("goal"))] if goal else []))
    plots = [_plot(errors, label, goal)] + ([] if rates is None else [_plot(rates, "η")])
    column(key, *plots, parent=window, margins=(12, 12, 12, 12))
    window.resize(720, 480)
    window.show()
    if application:
        application.exec()
    return window
