"""The panel's inputs: what they suggest, what they hand to Processing, and what a project keeps."""

from __future__ import annotations

import contextlib
import os
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsProcessing, QgsProcessingFeatureSourceDefinition, QgsProject
from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QWidget

from ..contract.errors import InputError
from ..contract.job import OPTIONS
from ..contract.outputs import numbered
from ..processing.destinations import FILE_FILTER
from ..runtime.language import tr
from . import widgets
from .advanced import option_value, option_widget
from .class_editor import ClassEditor
from .map_layers import DELIVERABLE, PREVIEW, add_on_top, open_cloud_layer, role_of
from .suggestions import cameras_near, ortho_over, photos_of

OWN_COLOURS, PHOTOS, ORTHO = range(3)
FROM_RESULT, FROM_CLOUD, FROM_EXAMPLES = "result", "cloud", "examples"
_MAIN = ("cloud", "cameras", "images", "ortho", "area", "classes", "examples", "output")
_FIRST = ("model", "edges", "preset", "resolution", "background", "keep", "rest", "offset")
_FOR_PHOTOS = ("cameras", "images", "masks", "lens")
# A project may come from a stranger, so it holds no consent, and no place to write that is hidden.
_NOT_KEPT = (
    "trusted_revision",
    "overlay",
    "cache",
    "cache_size",
    "device",
    "scheduler",
    "overwrite",
)
_PATIENCE = 0.03  # seconds


class Form(QObject):
    """Its `data`, `editor`, `output` and `advanced` are for the dock to lay out."""

    changed = pyqtSignal()
    _searched = pyqtSignal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        layers = Qgis.LayerFilter
        self.cloud = widgets.layer_picker(layers.PointCloudLayer)
        self.imagery = widgets.narrow(QComboBox())
        titles = (tr("The cloud's own colours"), tr("Oriented photos"), tr("Orthophoto"))
        for kind, title in enumerate(titles):
            self.imagery.addItem(title, kind)
        self.cameras = widgets.file_picker(tr("Project folder or camera file"))
        self.images = widgets.file_picker(tr("Found near the cameras"))
        self.ortho = widgets.layer_picker(layers.RasterLayer)
        self.area = widgets.layer_picker(layers.PolygonLayer, tr("The whole cloud"))
        self.selected_only = QCheckBox(tr("Selected"))
        self.selected_only.setToolTip(tr("Use only the layer's selected polygons."))
        self.editor = ClassEditor()
        self.classes = self.editor.text
        self.examples = widgets.layer_picker(layers.HasGeometry, tr("None: words only"))
        self.output = widgets.file_picker(tr("[Save to temporary file]"))
        self.output.setStorageMode(QgsFileWidget.StorageMode.SaveFile)
        self.output.setFilter(FILE_FILTER)
        self.teacher = widgets.narrow(QComboBox())
        self.teacher.addItem(tr("The result"), FROM_RESULT)
        self.teacher.addItem(tr("The cloud's classes"), FROM_CLOUD)
        self.teacher.addItem(tr("The examples"), FROM_EXAMPLES)
        self.weights = widgets.file_picker(tr("Built-in: ground, vegetation, building"), False)
        others = [name for name in dict.fromkeys([*_FIRST, *OPTIONS]) if name not in _MAIN]
        self.options = {name: option_widget(OPTIONS[name]) for name in others}
        own = (*_MAIN, "imagery", "selected_only", "teacher", "weights")
        self._fields = {name: getattr(self, name) for name in own} | self.options
        self._blank = {name: widgets.value_of(field) for name, field in self._fields.items()}
        self._lay_out()
        self.restoring = False

        self._searches = ThreadPoolExecutor(1)
        self._search: Future[tuple[str, str]] | None = None
        self._suggested: dict[QWidget, Any] = {self.imagery: OWN_COLOURS}
        self._searched.connect(self._take_suggestions)
        self.cloud.currentIndexChanged.connect(self._suggest_imagery)
        self.cameras.fileChanged.connect(self._follow_cameras)
        self.imagery.currentIndexChanged.connect(self._show_imagery)
        QgsProject.instance().layersAdded.connect(self._follow_layers)
        for field in self._fields.values():
            widgets.change_signal(field).connect(self.changed)
        self._show_imagery()
        self._follow_layers()

    def close(self) -> None:
        QgsProject.instance().layersAdded.disconnect(self._follow_layers)
        self.cloud.blockSignals(True)
        self._searches.shutdown()

    def open_cloud(self, path: str, name: str = "") -> None:
        """Add a file to the map and choose it. One that QGIS cannot draw can still be chosen."""
        layer = open_cloud_layer(path, name)
        if layer.isValid():
            add_on_top(layer)
            self.cloud.setLayer(layer)
        else:
            self._choose_file(path)

    def show_survey(self, cameras: str) -> None:
        """Choose the demo's photos, and drop the choices that belong to another place."""
        for field, value in ((self.cameras, cameras), (self.images, ""), (self.imagery, PHOTOS)):
            self._suggested[field] = value
            widgets.set_value(field, value)
        self.area.setLayer(None)
        self.examples.setLayer(None)

    def parameters(self) -> dict[str, Any]:
        """For the Processing algorithm. Raises InputError if an input is missing."""
        self._take_suggestions(None)
        cloud = self.cloud_parameter()
        photos, ortho = (self.imagery.currentIndex() == kind for kind in (PHOTOS, ORTHO))
        if photos and not self.cameras.filePath():
            raise InputError(tr("No cameras are chosen; choose their project folder or file."))
        if ortho and not self.ortho.currentLayer():
            raise InputError(tr("No orthophoto is chosen; add a raster layer to the map."))
        values = self.shared_parameters(*self.options, "cameras", "images", "output")
        return (
            values
            | {name.upper(): None for name in _FOR_PHOTOS if not photos}
            | {
                "INPUT": cloud,
                "ORTHO": [self.ortho.currentLayer().id()] if ortho else None,
                "AREA": self.area_parameter(),
                "CLASSES": self.classes.toPlainText(),
                "EXAMPLES": self.examples_parameter(),
            }
        )

    def shared_parameters(self, *names: str) -> dict[str, Any]:
        """Those of these options and files."""
        # A bare name belongs beside the project, not in whatever folder QGIS started in.
        home, values = QgsProject.instance().homePath() or Path.home(), {}
        for name, field in ((name, self._fields[name]) for name in names):
            if isinstance(field, QgsFileWidget):
                unnamed = QgsProcessing.TEMPORARY_OUTPUT if name == "output" else None
                value = str(Path(home, field.filePath())) if field.filePath() else unnamed
            else:
                value = option_value(OPTIONS[name], field)
            values[name.upper()] = value
        return values

    def cloud_parameter(self) -> str:
        if not self.cloud.currentText():
            raise InputError(tr("No point cloud is chosen; open one, or try the demo."))
        layer = self.cloud.currentLayer()
        return layer.id() if layer else self.cloud.currentText()

    def examples_parameter(self) -> str | None:
        layer = self.examples.currentLayer()
        return layer.id() if layer and layer.featureCount() else None

    def area_parameter(self) -> Any:
        layer = self.area.currentLayer()
        if not (layer and self.selected_only.isChecked()):
            return layer.id() if layer else None
        if not layer.selectedFeatureCount():
            raise InputError(tr("No polygon of the area is selected; select one on the map."))
        return QgsProcessingFeatureSourceDefinition(layer.id(), True)

    def values(self) -> dict[str, Any]:
        """What a project keeps. Paths are relative if the project's are."""
        project = QgsProject.instance()
        values = {name: widgets.value_of(field) for name, field in self._fields.items()}
        for name in self._pickers():
            values[name] = project.writePath(values[name])
        if not self.cloud.currentLayer():
            values["cloud_file"] = project.writePath(self.cloud.currentText())
        return {
            name: value
            for name, value in values.items()
            if name not in _NOT_KEPT and (value != self._blank.get(name, "") or name in _MAIN)
        } | {"imagery": values["imagery"]}

    def restore(self, values: dict[str, Any]) -> None:
        """What `values` lacks goes back to its default."""
        project, self.restoring = QgsProject.instance(), True
        self.cloud.setAdditionalItems([])
        if isinstance(path := values.get("cloud_file"), str):
            self._choose_file(project.readPath(path))
        for name, field in self._fields.items():
            value = self._blank[name] if name in _NOT_KEPT else values.get(name, self._blank[name])
            with contextlib.suppress(TypeError):
                is_path = isinstance(field, QgsFileWidget)
                widgets.set_value(field, project.readPath(value) if is_path else value)
        # Nobody has agreed to replace the result of an earlier day.
        if output := self.output.filePath():
            free = (name for name in numbered(Path(output)) if not os.path.lexists(name))
            self.output.setFilePath(str(next(free)))
        self._search, self._suggested = None, {}
        if not values:
            self._suggested[self.imagery] = OWN_COLOURS
            self._suggest_imagery()
        self.restoring = False

    def _pickers(self) -> dict[str, QgsFileWidget]:
        return {name: f for name, f in self._fields.items() if isinstance(f, QgsFileWidget)}

    def _lay_out(self) -> None:
        def add(layout: QFormLayout, name: str, *beside: QWidget) -> QWidget:
            field = self._fields[name]
            field.setToolTip(tr(OPTIONS[name].metadata["help"]))
            field = widgets.row(field, *beside) if beside else field
            layout.addRow(tr(OPTIONS[name].metadata["title"]), field)
            return field

        self._rows = data = QFormLayout()
        tip = tr("Open a point cloud file")
        add(data, "cloud", widgets.tool_button("mActionAddPointCloudLayer", tip, self._browse))
        data.addRow(tr("Imagery"), self.imagery)
        file = widgets.tool_button(
            "mActionFileOpen", tr("Choose a camera file"), self._browse_cameras
        )
        self._imagery_rows = {
            add(data, "cameras", file): PHOTOS,
            add(data, "images"): PHOTOS,
            add(data, "ortho"): ORTHO,
        }
        add(data, "area", self.selected_only)
        add(data, "output")
        self.data = widgets.group(tr("Data"), data)
        self.data.collapsedStateChanged.connect(self._show_imagery)
        self.examples.setToolTip(tr(OPTIONS["examples"].metadata["help"]))

        def fill() -> None:
            """Only when it unfolds, since QGIS is slow to style so many inputs."""
            for name in () if advanced.rowCount() else self.options:
                add(advanced, name)

        advanced = QFormLayout()
        advanced.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.advanced = widgets.group(tr("Advanced"), advanced, collapsed=True)
        self.advanced.collapsedStateChanged.connect(fill)

    def _show_imagery(self) -> None:
        for widget, kind in () if self.data.isCollapsed() else self._imagery_rows.items():
            for part in (widget, self._rows.labelForField(widget)):
                part.setVisible(self.imagery.currentIndex() == kind)

    def _browse(self) -> None:
        clouds = f"{tr('Point clouds')} (*.las *.laz *.LAS *.LAZ *.vpc *.vpz *.ply ept.json)"
        title, home = tr("Open a point cloud file"), QgsProject.instance().homePath()
        if path := QFileDialog.getOpenFileName(self.data, title, home, clouds)[0]:
            self.open_cloud(path)

    def _browse_cameras(self) -> None:
        if path := QFileDialog.getOpenFileName(self.data, tr("Choose a camera file"))[0]:
            self.cameras.setFilePath(path)

    def _choose_file(self, path: str) -> None:
        self.cloud.setAdditionalItems([path])
        self.cloud.setCurrentIndex(self.cloud.count() - 1)

    def _follow_layers(self, *_: object) -> None:
        """What the panel made is not offered where it would make no sense."""
        layers = QgsProject.instance().mapLayers().values()
        for picker, role in ((self.cloud, PREVIEW), (self.ortho, DELIVERABLE)):
            picker.setExceptedLayerList([layer for layer in layers if role_of(layer) == role])
        self._suggest_imagery()

    def _suggest_imagery(self) -> None:
        """A folder may be vast or far away, so a slow search goes on in the background."""

        def search(source: str) -> tuple[str, str]:
            cameras = cameras_near(source)
            return cameras, photos_of(cameras)

        layer = self.cloud.currentLayer()
        # A result lies apart from its survey, so choosing one leaves the imagery as it is.
        if layer is None or not role_of(layer):
            source = layer.source() if layer else self.cloud.currentText()
            self._search = self._searches.submit(search, source)
            self._search.add_done_callback(lambda _: self._searched.emit())
            self._take_suggestions(_PATIENCE)

    def _take_suggestions(self, patience: float | None = 0) -> None:
        if not (self._search and wait([self._search], patience).done):
            return
        (cameras, photos), self._search = self._search.result(), None
        if self._suggest(self.cameras, cameras):
            self._suggest(self.images, photos)
        layer = self.cloud.currentLayer()
        ortho = ortho_over(layer) if layer else None
        kind = PHOTOS if self.cameras.filePath() else ORTHO if ortho else OWN_COLOURS
        if self._suggest(self.imagery, kind) and kind == ORTHO:
            self._suggest(self.ortho, ortho.id() if ortho else "", True)

    def _follow_cameras(self, cameras: str) -> None:
        """Cameras that the user chose. The engine finds their photos."""
        if cameras != self._suggested.get(self.cameras):
            self._suggest(self.images, "")

    def _suggest(self, field: QWidget, value: Any, fresh: bool = False) -> bool:
        """Fill a field, unless it holds something that the user chose."""
        fresh = fresh and field not in self._suggested
        if free := fresh or widgets.value_of(field) in ("", self._suggested.get(field)):
            self._suggested[field] = value
            widgets.set_value(field, value)
        return free
