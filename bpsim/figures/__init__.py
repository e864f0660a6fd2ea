"""The diagram and the plots. Each draws a Snapshot at any size and in any theme, in a window or offscreen."""

import PySide6.QtWidgets  # noqa: F401  # pyqtgraph uses the Qt binding that is already loaded
