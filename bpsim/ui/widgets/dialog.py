"""What all of the window's dialogs have in common."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QFileDialog, QTableView, QWidget

from bpsim.figures.base.theme import Theme
from bpsim.jobs import close_jobs
from bpsim.ui.widgets.basic import Part, column, label, px, row, set_style_property
from bpsim.ui.widgets.text_grid import TextModel


class Dialog(QDialog):
    """Not modal, so training goes on behind it. `verdict` is its line for news, good or bad."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.verdict = label(wrap=True)

    def arrange(self, *parts: Part, buttons: tuple[Part, ...], size: tuple[int, int]) -> None:
        """The verdict and the `buttons` go below the `parts`. A long verdict can be one of those.

        `size` is for the usual type.
        """
        footer = row(None if self.verdict in parts else self.verdict, *buttons, spacing=px(8))
        footer.setStretch(0, 1)
        column(*parts, footer, parent=self, spacing=px(10), margins=(px(14),) * 4)
        self.take_size(size)

    def take_size(self, size: tuple[int, int]) -> None:
        self.layout().activate()  # type: ignore[union-attr]
        self.resize(QSize(*map(px, size)).boundedTo(self.screen().availableSize() * 0.9))

    def say(self, text: object, bad: bool = False) -> None:
        self.verdict.setText(str(text))
        set_style_property(self.verdict, "tone", "bad" if bad else "")

    def complain(self, error: object) -> None:
        self.say(error, bad=True)

    def ask_for_csv(self, title: str, name: str, save: Callable[[str], None]) -> None:
        dialog = QFileDialog(self, title, name, "CSV (*.csv)", defaultSuffix="csv")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(save)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def show_in_front(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def set_theme(self, theme: Theme) -> None:
        """The style sheet does the rest."""
        for view in self.findChildren(QTableView):
            if isinstance(model := view.model(), TextModel):
                model.theme = theme

    def finish(self) -> None:
        """For when it is about to be deleted."""
        close_jobs(self)
