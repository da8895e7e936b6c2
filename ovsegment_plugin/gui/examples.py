"""Adds and removes examples with clicks on the map."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsFeature,
    QgsGeometry,
    QgsMapLayer,
    QgsMarkerSymbol,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
    QgsRendererCategory,
    QgsVectorLayer,
)

from ..contract.classes import ClassRow, legend_label
from ..contract.errors import InputError
from ..processing.layers import geojson
from ..runtime.language import tr
from .map_layers import EXAMPLES, add_on_top, role_of

_FIELD = "class"


def start_examples(cloud: QgsMapLayer, point: QgsPointXY, name: str) -> QgsVectorLayer:
    """A layer of one example, in a file that is saved inside the project."""
    path = Path(QgsProject.instance().createAttachedFile("examples.geojson"))
    shape = QgsGeometry.fromPointXY(point)
    path.write_text(json.dumps(geojson(shape, cloud.crs(), {_FIELD: name})))
    layer = QgsVectorLayer(str(path), tr("Examples"), "ogr")
    layer.setCrs(cloud.crs())
    add_on_top(layer, EXAMPLES)
    return layer


def drop_if_empty(layer: QgsVectorLayer | None) -> bool:
    """A GeoJSON file forgets its fields with its last feature, so the next click starts anew."""
    if empty := bool(layer and role_of(layer) == EXAMPLES and not layer.featureCount()):
        QgsProject.instance().removeMapLayer(layer)
    return empty


def add_example(layer: QgsVectorLayer, point: QgsPointXY, name: str) -> None:
    _edit(layer)
    feature = QgsFeature(layer.fields())
    feature.setGeometry(QgsGeometry.fromPointXY(point))
    feature[layer.fields().lookupField(_FIELD)] = name
    layer.addFeature(feature)
    _save(layer)


def remove_example(layer: QgsVectorLayer, around: QgsRectangle) -> bool:
    """The nearest to the middle of `around`. False if there is none."""
    middle = QgsGeometry.fromPointXY(around.center())
    near = sorted((f.geometry().distance(middle), f.id()) for f in layer.getFeatures(around))
    if near:
        _edit(layer)
        layer.deleteFeature(near[0][1])
        _save(layer)
    return bool(near)


def colour_examples(layer: QgsVectorLayer, rows: Sequence[ClassRow]) -> None:
    """A layer of the user's keeps its own style."""

    def category(value: str | None, label: str, colour: str) -> QgsRendererCategory:
        look = {"name": "diamond", "color": colour, "outline_width": "0.6", "size": "4.5"}
        return QgsRendererCategory(value, QgsMarkerSymbol.createSimple(look), label)

    if role_of(layer) == EXAMPLES:
        used = layer.uniqueValues(layer.fields().lookupField(_FIELD))
        categories = [
            category(r.name, legend_label(r.name), r.colour) for r in rows if r.name in used
        ]
        categories.append(category(None, tr("No class"), "white"))
        layer.setRenderer(QgsCategorizedSymbolRenderer(_FIELD, categories))
        layer.triggerRepaint()


def _edit(layer: QgsVectorLayer) -> None:
    field = layer.fields().lookupField(_FIELD)
    points = layer.geometryType() == Qgis.GeometryType.Point
    has_text = field >= 0 and not layer.fields()[field].isNumeric()
    if not (points and has_text and (layer.isEditable() or layer.startEditing())):
        raise InputError(
            tr(
                "Clicks need an editable layer of points with a text field called class; choose "
                "one, or choose none to start a new one."
            )
        )


def _save(layer: QgsVectorLayer) -> None:
    """In a layer of the user's, a click is an edit that they can undo or save."""
    if role_of(layer) == EXAMPLES:
        layer.commitChanges()
        QgsProject.instance().setDirty()
    layer.triggerRepaint()
