"""Hands vector layers to the engine as files. All of this is called in the main thread."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSource,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingUtils,
    QgsVariantUtils,
    QgsVectorFileWriter,
)

from ..contract.errors import InputError
from ..contract.survey import POSE_COLUMNS
from ..runtime.language import tr

if TYPE_CHECKING:
    from .algorithm import EngineAlgorithm

_NO_CRS = 'LOCAL_CS["unknown",UNIT["metre",1]]'


def temporary_file(name: str, context: QgsProcessingContext) -> Path:
    path = Path(QgsProcessingUtils.generateTempFilename(name, context))
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    return crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED) if crs.isValid() else ""


def vector_file(
    algorithm: EngineAlgorithm, name: str, values: dict[str, Any], context: QgsProcessingContext
) -> str:
    """The layer as QGIS shows it: with its edits, filter, selection and CRS.

    An iterator keeps those as they are now, so the file can be written later, in the task's thread.
    """
    source = algorithm.parameterAsSource(values, name, context)
    if source is None:
        raise InputError(f"The layer {values[name]} was not found; choose a layer or a file.")
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    features = source.getFeatures(QgsFeatureRequest(), unchecked)
    path = str(temporary_file(f"{name.lower()}.gpkg", context))
    layout = (source.fields(), source.wkbType(), source.sourceCrs(), context.transformContext())

    def write(_owner: object = source) -> None:  # A selection's iterator ends with its source.
        options = QgsVectorFileWriter.SaveVectorOptions()
        # A field called fid need not be unique, and nothing will search the file.
        options.layerOptions = ["FID=ovsegment_row", "SPATIAL_INDEX=NO"]
        writer = QgsVectorFileWriter.create(path, *layout, options)
        if writer.hasError() or not all(map(writer.addFeature, features)):
            raise OSError(0, writer.errorMessage(), path)

    algorithm.unwritten.append(write)
    return path


def area_parameters() -> list[QgsProcessingParameterDefinition]:
    polygons = [QgsProcessing.SourceType.TypeVectorPolygon]
    return [
        QgsProcessingParameterFeatureSource(
            "AREA", tr("Area of interest"), polygons, optional=True
        ),
        QgsProcessingParameterExtent("EXTENT", tr("Area of interest, as an extent"), optional=True),
    ]


def read_area(
    algorithm: EngineAlgorithm, values: dict[str, Any], context: QgsProcessingContext
) -> str:
    """A file of whichever of the `area_parameters` was given, or empty text."""
    if values.get("AREA") and values.get("EXTENT"):
        raise InputError("Both polygons and an extent were given; choose one area.")
    if values.get("AREA"):
        return vector_file(algorithm, "AREA", values, context)
    return _extent_file(algorithm, "EXTENT", values, context) if values.get("EXTENT") else ""


def _extent_file(
    algorithm: QgsProcessingAlgorithm,
    name: str,
    values: dict[str, Any],
    context: QgsProcessingContext,
) -> str:
    """An extent as a polygon, since it may be in another CRS than the cloud."""
    crs = algorithm.parameterAsExtentCrs(values, name, context)
    outline = algorithm.parameterAsExtentGeometry(values, name, context, crs).densifyByCount(20)
    path = temporary_file("extent.geojson", context)
    path.write_text(json.dumps(geojson(outline, crs, {})))
    return str(path)


def geojson(shape: Any, crs: QgsCoordinateReferenceSystem, fields: dict[str, str]) -> Any:
    """One feature. A GeoPackage would take GDAL long enough to stall the window."""
    feature = {"type": "Feature", "properties": fields, "geometry": json.loads(shape.asJson())}
    named = {"type": "name", "properties": {"name": crs_text(crs) or _NO_CRS}}
    return {"type": "FeatureCollection", "crs": named, "features": [feature]}


def poses_file(source: Any, context: QgsProcessingContext) -> tuple[str, str]:
    """A layer of poses as a table, and the CRS of its positions.

    Points give the position, and their height too if they have one. Else fields must.
    """
    path, fields = temporary_file("poses.csv", context), source.fields().names()
    features = list(source.getFeatures())
    points = [feature.geometry().vertexAt(0) for feature in features if feature.hasGeometry()]
    axes = "" if not points or len(points) < len(features) else "xyz" if points[0].is3D() else "xy"
    if axes and source.sourceCrs().isGeographic():
        raise InputError(
            f'The layer "{source.sourceName()}" is in degrees; reproject it to the CRS that its '
            "angles refer to."
        )
    kept = [name for name in fields if not any(name.casefold() == POSE_COLUMNS[a][0] for a in axes)]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter=";")
        table.writerow([*axes, *kept])
        for row, feature in enumerate(features):
            position = [getattr(points[row], axis)() for axis in axes]
            cells = (
                "" if QgsVariantUtils.isNull(feature[name]) else feature[name] for name in kept
            )
            table.writerow([*position, *cells])
    return str(path), crs_text(source.sourceCrs()) if axes else ""
