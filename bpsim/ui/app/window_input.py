"""The keys and the dropped files or text that no widget in the window has taken."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow


class WindowInput(QMainWindow):
    files_dropped = Signal(list)
    text_dropped = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space always trains, so Enter presses the button that Tab has reached."""
        reached = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(reached, QAbstractButton):
            reached.click()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if _local_files(event) or (data.hasText() and not data.hasUrls()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _local_files(event):
            self.files_dropped.emit(files)
        else:
            self.text_dropped.emit(event.mimeData().text())
        _accept_as_copy(event)


def _local_files(event: QDropEvent) -> list[str]:
    return [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    """After a move, the source would delete its own."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
