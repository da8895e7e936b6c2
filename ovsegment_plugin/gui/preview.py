"""The panel's place for trying ideas: the preview's layer, and the two tools that click on it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsMapLayer, QgsPointXY, QgsProject, QgsRectangle, QgsReferencedRectangle
from qgis.gui import QgsMapToolEmitPoint
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QFormLayout, QToolButton, QWidget

from ..contract.classes import NO_CLASS
from ..contract.errors import InputError
from ..processing.units import measure_unit
from ..runtime.language import number, tr
from . import examples, widgets
from .form import Form
from .map_layers import PREVIEW, add_on_top, extent_in, open_cloud_layer, point_in
from .votes_view import VotesView

LARGEST = 60  # metres a side


class PreviewPanel(QWidget):
    """`area` is that of the latest preview, in the cloud's CRS."""

    examples_changed = pyqtSignal()
    explained = pyqtSignal()
    failed = pyqtSignal(str)

    def __init__(self, canvas: Any, form: Form) -> None:
        super().__init__()
        self._canvas, self._form = canvas, form
        self.area: QgsReferencedRectangle | None = None
        self._layer_id = ""
        self._tools: list[QgsMapToolEmitPoint] = []
        self.example_class = widgets.narrow(QComboBox())
        self.example_button = self._tool("mActionCapturePoint", tr("Add example"), self._teach)
        self.example_button.setToolTip(
            tr("Click on the map where this class is. A right click removes an example.")
        )
        self.votes_button = self._tool("mActionIdentify", tr("Votes"), self._explain)
        self.votes_button.setToolTip(tr("Click on the preview to see the photos that voted there."))
        self.view = VotesView()

        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addRow(tr("Examples"), form.examples)
        layout.addRow(widgets.row(self.example_class, self.example_button, self.votes_button))
        layout.addRow(self.view)
        form.classes.textChanged.connect(self._list_classes)
        self._list_classes()
        self.forget()

    def area_in_view(self) -> QgsReferencedRectangle:
        """The part of the cloud that the map shows, or the middle of that if it is large."""
        cloud, map_crs = self._form.cloud.currentLayer(), self._map_crs()
        if cloud is None:
            raise InputError(tr("A preview needs a cloud that the map shows; choose such a layer."))
        shown = extent_in(cloud.crs(), self._canvas.extent(), map_crs).intersect(cloud.extent())
        if shown.isEmpty():
            raise InputError(tr("The map does not show the cloud; zoom to a part of it."))
        width, height = (LARGEST / unit for unit in measure_unit(cloud.crs(), shown.center()))
        middle = QgsRectangle.fromCenterAndSize(shown.center(), width, height)
        return QgsReferencedRectangle(shown.intersect(middle), cloud.crs())

    def show_result(self, area: QgsReferencedRectangle, results: dict[str, Any]) -> str:
        self.remove_layer()
        layer = open_cloud_layer(results["OUTPUT"], tr("Preview"))
        layer.setCrs(area.crs())
        add_on_top(layer, PREVIEW)
        self.area, self._crs, self._layer_id = area, area.crs(), layer.id()
        self.view.open(Path(results["OUTPUT"]))
        self.votes_button.setEnabled(True)
        x_unit, y_unit = measure_unit(area.crs(), area.center())
        sides = number(area.width() * x_unit), number(area.height() * y_unit)
        return tr("Previewed {} by {} m.").format(*sides)

    def remove_layer(self) -> None:
        if QgsProject.instance().mapLayer(self._layer_id):
            QgsProject.instance().removeMapLayer(self._layer_id)
            self._canvas.refresh()

    def forget(self) -> None:
        self.remove_layer()
        self.release_tools()
        self.area = None
        self.view.open(None)
        self.votes_button.setEnabled(False)

    def release_tools(self) -> None:
        for tool in self._tools:
            self._canvas.unsetMapTool(tool)

    def _tool(self, icon: str, title: str, clicked: Any) -> QToolButton:
        tool, made = QgsMapToolEmitPoint(self._canvas), widgets.tool_button(icon, title)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.setCheckable(True)
        made.clicked.connect(
            lambda on: self._canvas.setMapTool(tool) if on else self._canvas.unsetMapTool(tool)
        )
        tool.setButton(made)
        tool.canvasClicked.connect(clicked)
        tool.setParent(self)
        self._tools.append(tool)
        return made

    def _map_crs(self) -> Any:
        return self._canvas.mapSettings().destinationCrs()

    def _list_classes(self) -> None:
        chosen = self.example_class.currentText()
        self.example_class.clear()
        for row in self._form.editor.rows:
            self.example_class.addItem(widgets.swatch(row.colour), row.name, row.name)
        self.example_class.addItem(tr("No class"), NO_CLASS)
        self.example_class.setCurrentIndex(max(0, self.example_class.findData(chosen)))

    def _teach(self, clicked: QgsPointXY, button: Any) -> None:
        cloud, layer = self._form.cloud.currentLayer(), self._form.examples.currentLayer()
        point = cloud and point_in(cloud.crs(), clicked, self._map_crs())
        try:
            if button == Qt.MouseButton.RightButton:
                reach = 2 * self._tools[0].searchRadiusMU(self._canvas)
                around = QgsRectangle.fromCenterAndSize(clicked, reach, reach)
                if not (layer and examples.remove_example(layer, self._within(layer, around))):
                    return
            elif not point or not cloud.extent().contains(point):
                raise InputError(tr("An example must lie on the chosen cloud; click there."))
            elif layer and not examples.drop_if_empty(layer):
                there = point_in(layer.crs(), point, cloud.crs())
                examples.add_example(layer, there, self.example_class.currentData())
            else:
                layer = examples.start_examples(cloud, point, self.example_class.currentData())
                self._form.examples.setLayer(layer)
        except InputError as error:
            self.failed.emit(str(error))
            return
        examples.colour_examples(layer, self._form.editor.rows)
        if examples.drop_if_empty(layer):
            self._form.examples.setLayer(None)
        if self.area and not (point and self.area.contains(point)):
            self.area = None
        self.examples_changed.emit()

    def _within(self, layer: QgsMapLayer, extent: QgsRectangle) -> QgsRectangle:
        return extent_in(layer.crs(), extent, self._map_crs())

    def _explain(self, clicked: QgsPointXY, button: Any) -> None:
        point = point_in(self._crs, clicked, self._map_crs())
        if not (point and self.view.explain(point.x(), point.y())):
            widgets.tell(self.view.verdict, tr("The preview has no point there."))
            self.view.table.hide()
        self.explained.emit()
