"""The parameters that give cameras: a folder, a file or a layer, and how to read them."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
)

from ..contract.errors import InputError
from ..runtime.language import tr
from .layers import poses_file


def camera_parameters() -> list[QgsProcessingParameterDefinition]:
    """Those besides CAMERAS, whose picker can only offer folders."""
    tables = [QgsProcessing.SourceType.TypeVector]
    file_title = tr("Cameras, as a file")
    layer_title = tr("Cameras, as a layer of omega, phi and kappa")
    return [
        QgsProcessingParameterFile("CAMERA_FILE", file_title, optional=True),
        QgsProcessingParameterFeatureSource("CAMERA_LAYER", layer_title, tables, optional=True),
    ]


def with_cameras(
    options: dict[str, Any],
    algorithm: QgsProcessingAlgorithm,
    values: dict[str, Any],
    context: QgsProcessingContext,
) -> dict[str, Any]:
    """`options`, with whichever of the three was given as its cameras."""
    file = algorithm.parameterAsFile(values, "CAMERA_FILE", context)
    if sum(map(bool, (options["cameras"], file, values.get("CAMERA_LAYER")))) > 1:
        raise InputError("Cameras were given twice; choose a folder, a file or a layer.")
    if not values.get("CAMERA_LAYER"):
        return options | {"cameras": options["cameras"] or file}
    table, crs = poses_file(algorithm.parameterAsSource(values, "CAMERA_LAYER", context), context)
    return options | {"cameras": table, "crs": options["crs"] or crs}
