"""Registers the provider and the panel with QGIS."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAction

from .gui import state
from .processing import replaced_outputs
from .processing.provider import Provider, icon
from .runtime import language
from .runtime.children import stop_all

if TYPE_CHECKING:
    from .gui.dock import Dock

MENU = "&OV Segment"


class Plugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None
        self.action: Any = None
        self._dock: Dock | None = None
        language.install()

    @property
    def dock(self) -> Dock:
        """It is made at its first use, so that it costs QGIS's start nothing."""
        if self._dock is None:
            from .gui.dock import Dock

            self._dock = Dock(self.iface)
            self.iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._dock)
            self._dock.hide()
            self._dock.setToggleVisibilityAction(self.action)
        return self._dock

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)
            self.provider.add_example_model()
            replaced_outputs.handle_added_layers(QgsProject.instance().mapLayers().values())
            QgsProject.instance().layersAdded.connect(replaced_outputs.handle_added_layers)

    def initGui(self) -> None:
        self.initProcessing()
        self.action = QAction(icon(), "OV Segment", self.iface.mainWindow())
        self.action.setObjectName("ovsegmentAction")
        self.action.setCheckable(True)
        self.action.triggered.connect(self._show_dock)
        self.iface.addToolBarIcon(self.action)
        self.iface.addPluginToMenu(MENU, self.action)
        QgsProject.instance().readProject.connect(self._follow_project)
        self._follow_project()

    def unload(self) -> None:
        if self._dock is not None:
            self._dock.shut_down()
            self.iface.removeDockWidget(self._dock)
            self._dock.deleteLater()
            self._dock = None
        if self.action is not None:
            QgsProject.instance().readProject.disconnect(self._follow_project)
            self.iface.removePluginMenu(MENU, self.action)
            self.iface.removeToolBarIcon(self.action)
            self.action.deleteLater()
            self.action = None
        stop_all()
        if self.provider is not None:
            QgsProject.instance().layersAdded.disconnect(replaced_outputs.handle_added_layers)
            QgsApplication.processingRegistry().removeProvider("ovsegment")
            self.provider = None
        language.remove()

    def _show_dock(self, wanted: bool) -> None:
        self.dock.setUserVisible(wanted)

    def _follow_project(self, *_: object) -> None:
        """Even a closed panel must hold the state, so that its paths follow a Save As."""
        if self._dock is not None or state.is_stored():
            self.dock.restore()
