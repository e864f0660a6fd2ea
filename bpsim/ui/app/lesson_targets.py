"""The widgets that a lesson's step can point at, by the names that its file gives them."""

from PySide6.QtWidgets import QWidget

from bpsim.ui.panels.panel_grid import Panels
from bpsim.ui.panels.training_bar import TrainingBar


def lesson_targets(bar: TrainingBar, panels: Panels) -> dict[str, QWidget]:
    """All but the settings in the sidebar, which may have to be unfolded first."""
    first_layer = panels.network_editor.headers[1:2]
    return {
        "train": bar.train,
        "restart": bar.restart,
        "new-weights": bar.new_weights,
        "epoch": bar.epoch_step,
        "sample": bar.sample_step,
        "speed": bar.pace,
        **panels.chips,
        **panels.cards,
        **{name: header for name in ("hidden", "activations") for header in first_layer},
    }
