"""The manual that ships with the plugin."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtWidgets import QTextBrowser, QWidget

from ..runtime.interpreter import PLUGIN_FOLDER
from ..runtime.language import tr


class Guide(QTextBrowser):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowFlags(Qt.WindowType.Window)
        self.setWindowTitle(tr("OV Segment guide"))
        self.setOpenExternalLinks(True)
        self.resize(1100, 760)

    def open(self) -> None:
        self.setSource(QUrl.fromLocalFile(str(PLUGIN_FOLDER / "docs" / "qgis.md")))
        self.show()
        self.raise_()
