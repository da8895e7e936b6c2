"""Opens results as layers, and relates layers to the map."""

from __future__ import annotations

import re
from pathlib import Path

from qgis.core import (
    QgsColorRampShader,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsMapLayer,
    QgsPointCloudAttributeByRampRenderer,
    QgsPointCloudLayer,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ..contract.outputs import COPC, EPT_METADATA, VPC, split_name, style_path
from ..processing.replaced_outputs import get_layer_path, get_uncached_uri
from ..runtime.language import tr

ROLE = "ovsegment/role"
RESULT, PREVIEW, EXAMPLES, DELIVERABLE = "result", "preview", "examples", "deliverable"
_DOUBT_STYLE = "ovsegment/doubt_style"
_DOUBT_STEPS = ((40, "#d7191c"), (60, "#fdae61"), (80, "#ffffbf"), (100, "#c8d2dc"))


def open_cloud_layer(path: str, name: str = "") -> QgsPointCloudLayer:
    """The style beside the file loads by itself, and gives the legend its names."""
    stem, suffix = split_name(Path(path))
    if path.lower().endswith(VPC):
        layer = QgsPointCloudLayer(path, name or Path(path).stem, "vpc")
        layer.loadNamedStyle(str(style_path(Path(path))))  # QGIS does so for the other kinds.
        return layer
    if Path(path).name == EPT_METADATA:
        return QgsPointCloudLayer(path, name or Path(path).parent.name, "ept")
    return QgsPointCloudLayer(
        get_uncached_uri(path), name or stem, "copc" if suffix == COPC else "pdal"
    )


def remove_earlier_results(layer: QgsMapLayer) -> None:
    """Remove the panel's other result layers of the file that `layer` shows."""
    project, path = QgsProject.instance(), get_layer_path(layer)
    for other in project.mapLayers().values():
        if role_of(other) == RESULT and get_layer_path(other) == path and other is not layer:
            project.removeMapLayer(other)


def open_map_layer(path: str, name: str) -> QgsMapLayer:
    return (QgsVectorLayer if path.endswith(".gpkg") else QgsRasterLayer)(path, name)


def add_on_top(layer: QgsMapLayer, role: str = "") -> None:
    """QGIS would put it beside the active layer, where it may be hidden. Examples stay above."""
    layer.setCustomProperty(ROLE, role)
    root = QgsProject.instance().layerTreeRoot()
    nodes = root.findLayers()
    under_examples = nodes and nodes[0].parent() == root and role_of(nodes[0].layer()) == EXAMPLES
    QgsProject.instance().addMapLayer(layer, False)
    root.insertLayer(1 if under_examples else 0, layer)


def role_of(layer: QgsMapLayer | None) -> str:
    return layer.customProperty(ROLE, "") if layer else ""


def extent_in(
    crs: QgsCoordinateReferenceSystem, extent: QgsRectangle, own: QgsCoordinateReferenceSystem
) -> QgsRectangle:
    """Empty where the CRS does not reach. As on the map, an unknown CRS moves nothing."""
    try:
        return QgsCoordinateTransform(own, crs, QgsProject.instance()).transformBoundingBox(extent)
    except QgsCsException:
        return QgsRectangle()


def share_covered(layer: QgsMapLayer, extent: QgsRectangle) -> float:
    """Of the layer's extent. QGIS gives a rectangle that is null an endless area."""
    part = layer.extent().intersect(extent)
    return 0.0 if part.isEmpty() else part.area() / layer.extent().area()


def point_in(
    crs: QgsCoordinateReferenceSystem, point: QgsPointXY, own: QgsCoordinateReferenceSystem
) -> QgsPointXY | None:
    try:
        return QgsCoordinateTransform(own, crs, QgsProject.instance()).transform(point)
    except QgsCsException:
        return None


def confidence_of(layer: QgsPointCloudLayer) -> str:
    """The dimension's name, which has a prefix if the input had one. Empty for none."""
    names = (attribute.name() for attribute in layer.attributes().attributes())
    return ["", *(name for name in names if re.fullmatch(r"(ov_)*confidence", name))][-1]


def shows_doubt(layer: QgsPointCloudLayer) -> bool:
    return layer.styleManager().currentStyle() == layer.customProperty(_DOUBT_STYLE)


def show_doubt(layer: QgsPointCloudLayer, wanted: bool) -> None:
    """Switch between the classes and a second style of the layer, which the project keeps."""
    styles, name = layer.styleManager(), layer.customProperty(_DOUBT_STYLE, tr("Low confidence"))
    if name not in styles.styles():
        layer.setCustomProperty(_DOUBT_STYLE, name)
        styles.addStyleFromLayer(name)
        styles.setCurrentStyle(name)
        layer.setRenderer(_doubt_renderer(layer))
    styles.setCurrentStyle(next(n for n in styles.styles() if (n == name) == wanted))
    layer.triggerRepaint()


def _doubt_renderer(layer: QgsPointCloudLayer) -> QgsPointCloudAttributeByRampRenderer:
    shader = QgsColorRampShader(0, 100, None, QgsColorRampShader.Type.Discrete)
    lows = [0, *(top + 1 for top, _ in _DOUBT_STEPS)]
    shader.setColorRampItemList(
        [
            QgsColorRampShader.ColorRampItem(top, QColor(colour), f"{low}–{top}")
            for low, (top, colour) in zip(lows, _DOUBT_STEPS)
        ]
    )
    renderer, classes = QgsPointCloudAttributeByRampRenderer(), layer.renderer()
    renderer.setAttribute(confidence_of(layer))
    renderer.setMinimum(0)
    renderer.setMaximum(100)
    renderer.setColorRampShader(shader)
    renderer.setPointSize(classes.pointSize())
    renderer.setDrawOrder2d(classes.drawOrder2d())
    return renderer
