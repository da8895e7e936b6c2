"""Hands raster layers to the engine: a file as it is, and anything else as a drawing."""

from __future__ import annotations

import math
from itertools import product
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsMultiBandColorRenderer,
    QgsProcessingFeedback,
    QgsRasterBlockFeedback,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRasterProjector,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QThread

from ..contract.errors import InputError, phrase
from .parameters import names_a_file
from .units import measure_unit

_TILE, _MAX_TILES = 2048, 5000
MARGIN_METRES = 15.0  # for context and for the alignment check
PIXEL = 0.1  # metres


def is_plain_file(layer: QgsRasterLayer, any_bands: bool) -> bool:
    """Whether the engine would read the same from its file: no CRS or bands were set in QGIS."""
    renderer = layer.renderer()
    usual_bands = (
        any_bands
        or not isinstance(renderer, QgsMultiBandColorRenderer)
        or ([renderer.redBand(), renderer.greenBand(), renderer.blueBand()] == [1, 2, 3])
    )
    own_crs = layer.crs() == layer.dataProvider().crs()
    return (
        layer.providerType() == "gdal" and names_a_file(layer.source()) and own_crs and usual_bands
    )


class RasterDrawing:
    """Made in the main thread, with its own copy of the layer's source, and drawn in any."""

    def __init__(
        self,
        layer: QgsRasterLayer,
        crs: QgsCoordinateReferenceSystem,
        transforms: QgsCoordinateTransformContext,
    ) -> None:
        self._name, self._crs = layer.name(), crs
        renderer, projector = layer.renderer().clone(), QgsRasterProjector()
        renderer.setOpacity(1)
        projector.setCrs(layer.crs(), crs if crs.isValid() else layer.crs(), transforms)
        self._pipe = QgsRasterPipe()
        for step in (layer.dataProvider().clone(), renderer, projector):
            self._pipe.set(step)
        self._pipe.moveToThread(None)

    def draw(
        self, area: QgsRectangle, metres: float, folder: Path, feedback: QgsProcessingFeedback
    ) -> None:
        """Write PNG tiles with world files, in the cloud's coordinates."""
        self._pipe.moveToThread(QThread.currentThread())
        x_unit, y_unit = measure_unit(self._crs, area.center())
        pixel, area = (
            metres / max(x_unit, y_unit),
            area.buffered(MARGIN_METRES / min(x_unit, y_unit)),
        )
        width, height = (math.ceil(side / pixel) for side in (area.width(), area.height()))
        if math.ceil(width / _TILE) * math.ceil(height / _TILE) > _MAX_TILES:
            raise InputError(
                f'The layer "{self._name}" would take {width:,} by {height:,} pixels; choose a '
                "smaller area of interest."
            )
        progress = QgsRasterBlockFeedback()
        feedback.canceled.connect(progress.cancel)
        folder.mkdir()
        for left, top in product(range(0, width, _TILE), range(0, height, _TILE)):
            if feedback.isCanceled():
                return
            columns, rows = min(_TILE, width - left), min(_TILE, height - top)
            x, y = area.xMinimum() + left * pixel, area.yMaximum() - top * pixel
            extent = QgsRectangle(x, y - rows * pixel, x + columns * pixel, y)
            block = self._pipe.last().block(1, extent, columns, rows, progress)
            path = folder / f"{left}_{top}.png"
            if not feedback.isCanceled() and (
                progress.errors() or not block.image().save(str(path), "PNG", 80)
            ):
                cause = " ".join(progress.errors()[:1])[:200] or phrase("it gave no picture")
                raise InputError(
                    f'The layer "{self._name}" cannot be drawn ({cause}); check its source.'
                )
            world = (pixel, 0, 0, -pixel, x + pixel / 2, y - pixel / 2)
            path.with_suffix(".pgw").write_text("\n".join(map(repr, world)))
