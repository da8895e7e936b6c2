"""Points and polygons from any vector file that GDAL reads, in a cloud's coordinates."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyogrio
import pyproj
import shapely

from ..contract.errors import InputError
from .reporting import Reporter

MAX_FEATURES = 5_000_000


_prepared = threading.Lock()  # GEOS lets only one thread use a prepared shape.


@dataclass(frozen=True)
class Polygons:
    shapes: np.ndarray

    def __call__(self, xyz: np.ndarray) -> np.ndarray:
        """As an area of interest."""
        return self.holding(xyz[:, 0], xyz[:, 1]) >= 0

    def __repr__(self) -> str:
        """In full, since it tells whether a stopped run had the same."""
        return repr(shapely.to_wkb(self.shapes).tolist())

    def holding(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """For each position, the row of the smallest polygon that holds it, or -1."""
        found = np.full(len(x), -1)
        if not len(x):
            return found
        order = np.argsort(x)
        x, y = x[order], y[order]
        west, south, east, north = shapely.bounds(self.shapes).T
        near = np.flatnonzero(
            (east >= x[0]) & (west <= x[-1]) & (north >= y.min()) & (south <= y.max())
        )
        for row in near[np.argsort(-shapely.area(self.shapes[near]), kind="stable")]:
            start, stop = np.searchsorted(x, west[row]), np.searchsorted(x, east[row], "right")
            strip = y[start:stop]
            rows = start + np.flatnonzero((strip >= south[row]) & (strip <= north[row]))
            with _prepared:
                shapely.prepare(self.shapes[row])
                found[order[rows[shapely.intersects_xy(self.shapes[row], x[rows], y[rows])]]] = row
        return found


def read_polygons(
    path: Path, layer: str, field: str, crs: pyproj.CRS | None, report: Reporter
) -> tuple[Polygons, list[str]]:
    """The polygons that have a value in `field`, and those values as text. No field means all."""
    with _faults_reported(path, "polygons"):
        layer = _choose_layer(path, layer)
    shapes, texts = _read(path, [layer], field, crs, "polygon", (2,), report)
    return Polygons(shapes), texts


def read_shapes(
    path: Path, field: str, crs: pyproj.CRS | None, report: Reporter
) -> tuple[np.ndarray, list[str]]:
    """Shapes of any kind with their values, from every layer that has the `field`."""
    with _faults_reported(path, "points or polygons"):
        layers = _layers(path)
        fields = [map(_folded, pyogrio.read_info(path, layer=name)["fields"]) for name in layers]
    having = [name for name, own in zip(layers, fields) if _folded(field) in own]
    return _read(path, having or layers[:1], field, crs, "shape", (0, 1, 2), report)


def _read(
    path: Path,
    layers: list[str],
    field: str,
    crs: pyproj.CRS | None,
    kind: str,
    dimensions: tuple[int, ...],
    report: Reporter,
) -> tuple[np.ndarray, list[str]]:
    parts, kept, unusable = [], [], 0
    for layer in layers:
        with _faults_reported(path, f"{kind}s"):
            info = pyogrio.read_info(path, layer=layer)
            if info["features"] > MAX_FEATURES:
                raise InputError(
                    f"{path} has over {MAX_FEATURES:,} features; clip it to the cloud."
                )
            columns = [_choose_field(path, list(info["fields"]), field)] if field else []
            _, _, wkb, values = pyogrio.raw.read(path, layer=layer, columns=columns)
        shapes = shapely.from_wkb(wkb, on_invalid="fix")
        texts = [_as_text(value) for value in values[0]] if field else ["any"] * len(shapes)
        usable = np.isin(shapely.get_dimensions(shapes), dimensions) & ~shapely.is_empty(shapes)
        usable &= np.array([bool(text) for text in texts], bool)
        unusable += int(np.count_nonzero(~usable))
        if usable.any():
            parts.append(_reproject(shapes[usable], info["crs"], crs))
            kept += [text for text, wanted in zip(texts, usable) if wanted]
    valued = f' with a value in "{field}"' if field else ""
    if not kept:
        raise InputError(f"{path} has no {kind}{valued}; add some.")
    if unusable:
        report.warn(
            f"{unusable} features of {path.name} are no {kind}s{valued}, and were left out."
        )
    return np.concatenate(parts), kept


@contextmanager
def _faults_reported(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as {what} ({str(error)[:100]}); save it as a GeoPackage."
        ) from error


def _layers(path: Path) -> list[str]:
    names = [name for name, geometry in pyogrio.list_layers(path) if geometry]
    if not names:
        raise ValueError("it has no geometry")
    return names


def _folded(name: str) -> str:
    return name.strip().casefold()


def _choose_layer(path: Path, wanted: str) -> str:
    names = _layers(path)
    matches = [name for name in names if wanted.casefold() in ("", name.casefold())]
    if len(matches) != 1:
        raise InputError(f"{path} has the layers {', '.join(names[:20])}; name one as the layer.")
    return matches[0]


def _choose_field(path: Path, fields: list[str], wanted: str) -> str:
    matches = [name for name in fields if _folded(name) == _folded(wanted)]
    if not matches:
        raise InputError(
            f'{path} has no field "{wanted}"; '
            + (f"name one of {', '.join(fields[:20])}." if fields else "add one, with the classes.")
        )
    return wanted if wanted in matches else matches[0]


def _as_text(value: object) -> str:
    """A column of whole numbers with gaps arrives as floats."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.15g}"
    return "" if value is None else " ".join(str(value).split())


def _reproject(shapes: np.ndarray, stated: str | None, crs: pyproj.CRS | None) -> np.ndarray:
    source = pyproj.CRS(stated) if stated else None
    # GeoJSON that names no CRS is read as WGS 84, whatever its numbers are.
    if source is None or (
        source.is_geographic and np.abs(shapely.total_bounds(shapes)).max() > 360
    ):
        return shapes
    if crs is None or source.is_engineering or crs.is_engineering:
        return shapes
    move = pyproj.Transformer.from_crs(source.to_2d(), crs.to_2d(), always_xy=True)
    return shapely.transform(shapes, move.transform, include_z=None, interleaved=False)
