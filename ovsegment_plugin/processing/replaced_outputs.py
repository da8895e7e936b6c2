"""Makes QGIS show the new content of an output that was replaced.

QGIS caches a cloud's points by its URI for as long as it runs, even across layers. A COPC file gets
a new URI from redundant "./" segments. QGIS normalises the URIs of plain LAS files and of tiles, so
those need a new name once they have been shown.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from qgis.core import QgsMapLayer, QgsPointCloudLayer, QgsProject

from ..contract.outputs import index_path, is_copc, numbered, split_name, tile_layout

_shown_paths: set[Path] = set()
_replacement_counts: Counter[Path] = Counter()


def get_layer_path(layer: QgsMapLayer) -> Path | None:
    if layer.providerType() not in ("copc", "pdal", "vpc", "gdal", "ogr") or not layer.source():
        return None
    return Path(os.path.realpath(layer.source().partition("|")[0]))


def find_open_paths(project: QgsProject | None) -> set[Path | None]:
    return set(map(get_layer_path, project.mapLayers().values())) if project else set()


def get_uncached_uri(path: str) -> str:
    """Return a URI of the cloud at `path` under which QGIS has no earlier points."""
    count = _replacement_counts[Path(os.path.realpath(path))]
    return f"{Path(path).parent}/{'./' * count}{Path(path).name}" if count else path


def handle_added_layers(layers: Iterable[QgsMapLayer]) -> None:
    for layer in layers:
        path = get_layer_path(layer)
        if path is None or not isinstance(layer, QgsPointCloudLayer):
            continue
        if layer.providerType() == "vpc":
            # A tile of any name stands for the directories that our virtual clouds keep theirs in.
            directories = (path.parent, path.with_suffix(""))
            _shown_paths.update(index_path(directory / path.name) for directory in directories)
        else:
            _shown_paths.add(index_path(path))
        uri = get_uncached_uri(layer.source())
        if layer.providerType() == "copc" and uri != layer.source():
            layer.setDataSource(uri, layer.name(), "copc")


def choose_output_path(output: Path, is_tiled: bool, open_paths: set[Path | None]) -> Path:
    """Return `output`, or if QGIS could not show it afterwards, the first free a_2, a_3, …"""

    def is_blocked(path: Path) -> bool:
        if is_tiled:
            directory = tile_layout(path)[0].resolve()
            return any(shown.parent == directory for shown in _shown_paths)
        if sys.platform == "win32" and path.resolve() in open_paths:  # It cannot be replaced.
            return True
        if is_copc(path) or not split_name(path)[1]:
            return False
        # QGIS draws a.copc.laz, if there is one, in place of a.laz.
        index = index_path(path)
        return index.resolve() in _shown_paths or (index.exists() and not path.exists())

    if not is_blocked(output):
        return output
    return next(path for path in numbered(output) if not path.exists() and not is_blocked(path))


def reload_layers(output: str, style: str | None, project: QgsProject | None) -> None:
    """Reopen the layers of an `output` that was just replaced. Call it in the main thread."""
    path = Path(os.path.realpath(output))
    if is_copc(path):
        _replacement_counts[path] += 1
    for layer in project.mapLayers().values() if project else ():
        if get_layer_path(layer) == path:
            layer.reload()
            source = get_uncached_uri(output) if is_copc(path) else layer.source()
            layer.setDataSource(source, layer.name(), layer.providerType())
            load_style(layer, style)


def load_style(layer: QgsMapLayer, style: str | None) -> None:
    """Load the file `style`, or else the one that the layer's GeoPackage holds."""
    if style:
        layer.loadNamedStyle(style)
    else:
        layer.loadDefaultStyle()
    layer.triggerRepaint()
