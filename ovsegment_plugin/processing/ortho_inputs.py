"""The raster layers that a run takes as its orthophoto."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsRectangle,
)

from ..contract.errors import InputError
from ..runtime.language import tr
from .layers import temporary_file
from .parameters import cloud_layer
from .rasters import MARGIN_METRES, RasterDrawing, is_plain_file
from .units import measure_unit


class OrthoInputs:
    """Made in the main thread. Some of its `paths` exist only while it is `drawn`."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        values: dict[str, Any],
        context: QgsProcessingContext,
        cloud_crs: str,
    ) -> None:
        self.paths: list[str] = []
        self._drawings: dict[Path, RasterDrawing] = {}
        if not values.get("ORTHO"):
            return
        for layer in algorithm.parameterAsLayerList(values, "ORTHO", context):
            # Bands that the user typed are the file's own.
            if is_plain_file(layer, bool(values.get("BANDS"))):
                self.paths.append(layer.source())
                continue
            if not self._drawings:
                self._crs, self._area = _needed(algorithm, values, context, cloud_crs)
            folder = temporary_file("ortho", context)
            self._drawings[folder] = RasterDrawing(layer, self._crs, context.transformContext())
            self.paths.append(str(folder))
        if not self.paths:
            raise InputError("The orthophoto cannot be opened; choose a raster layer or file.")

    @contextmanager
    def drawn(self, metres: float, feedback: QgsProcessingFeedback) -> Iterator[None]:
        try:
            for folder, drawing in self._drawings.items():
                feedback.setProgressText(tr("Drawing the imagery"))
                drawing.draw(self._area, metres, folder, feedback)
            yield
        finally:
            for folder in self._drawings:
                shutil.rmtree(folder, ignore_errors=True)


def _needed(
    algorithm: QgsProcessingAlgorithm,
    values: dict[str, Any],
    context: QgsProcessingContext,
    cloud_crs: str,
) -> tuple[QgsCoordinateReferenceSystem, QgsRectangle]:
    """The cloud's CRS, and the part of its extent that holds the area and any examples."""
    cloud = cloud_layer(algorithm, "INPUT", values, context)
    if cloud is None:
        raise InputError(
            "QGIS cannot open the cloud, so the area to draw the imagery for is unknown; choose a "
            "COPC or VPC layer, or an orthophoto file."
        )
    crs = QgsCoordinateReferenceSystem(cloud_crs) if cloud_crs else cloud.crs()

    def extent_of(name: str) -> QgsRectangle:
        source = algorithm.parameterAsSource(values, name, context)
        move = QgsCoordinateTransform(source.sourceCrs(), crs, context.transformContext())
        return move.transformBoundingBox(source.sourceExtent())

    area = cloud.extent()
    if values.get("EXTENT"):
        area = area.intersect(algorithm.parameterAsExtent(values, "EXTENT", context, crs))
    elif values.get("AREA"):
        area = area.intersect(extent_of("AREA"))
    if area.isEmpty():
        raise InputError("The area of interest lies outside the cloud; check its place and CRS.")
    if values.get("EXAMPLES"):
        margin = MARGIN_METRES / min(measure_unit(crs, area.center()))
        area.combineExtentWith(extent_of("EXAMPLES").buffered(margin))
    return crs, area.intersect(cloud.extent())
