"""Finds the imagery that goes with a cloud."""

from __future__ import annotations

import os
from pathlib import Path

from qgis.core import QgsMapLayer, QgsProject, QgsRasterLayer

from ..contract.survey import camera_files, photo_folder
from ..processing.units import measure_unit
from .map_layers import extent_in, share_covered

_COARSEST_ORTHO = 0.5  # metres a pixel


def cameras_near(source: str) -> str:
    """The one set of cameras beside a cloud, or empty text. Reads the disk, in any thread."""
    # Projects keep their cloud up to two folders down, as in odm_georeferencing.
    for folder in list(Path(source).parents)[:3] if Path(source).is_absolute() else ():
        found = _cameras_in(folder) if folder == Path(source).parent or _is_project(folder) else []
        if len(found) == 1:
            return str(found[0].parent if found[0].stem == "images" else found[0])
    return ""


def photos_of(cameras: str) -> str:
    found = _cameras_in(Path(cameras)) if cameras else []
    return str((found and photo_folder(found[0])) or "")


def ortho_over(cloud: QgsMapLayer) -> QgsRasterLayer | None:
    """The finest colour raster file that covers most of a cloud.

    Web layers are never suggested, since a run would fetch from them unasked.
    """
    found = []
    for layer in QgsProject.instance().mapLayers().values():
        is_colour = isinstance(layer, QgsRasterLayer) and layer.bandCount() >= 3
        if is_colour and layer.providerType() == "gdal" and os.path.isfile(layer.source()):  # noqa: PTH113 (Path raises if unreadable)
            extent = extent_in(cloud.crs(), layer.extent(), layer.crs())
            pixel = extent.width() * measure_unit(cloud.crs(), extent.center())[0] / layer.width()
            if share_covered(cloud, extent) > 0.5 and pixel <= _COARSEST_ORTHO:
                found.append((pixel, layer))
    return min(found, key=lambda entry: entry[0])[1] if found else None


def _cameras_in(path: Path) -> list[Path]:
    try:
        return [path] if path.is_file() else camera_files(path)
    except OSError:  # An unreadable folder, or a layer's source that is no path.
        return []


def _is_project(folder: Path) -> bool:
    return any(os.path.isdir(folder / name) for name in ("opensfm", "odm_report", "1_initial"))  # noqa: PTH112 (Path raises if unreadable)
