"""The area of interest: the points that may get a class."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...contract.errors import InputError
from ...contract.job import parse_extent
from ..reporting import Reporter
from .source import Source

Area = Callable[[np.ndarray], np.ndarray]
"""Which points (n, 3), in the cloud's own coordinates, lie in the area. Its repr is exact."""


@dataclass(frozen=True)
class _Extent:
    west: float
    south: float
    east: float
    north: float

    def __call__(self, xyz: np.ndarray) -> np.ndarray:
        x, y, _ = xyz.T
        return (x >= self.west) & (x <= self.east) & (y >= self.south) & (y <= self.north)


def area_bounds(text: str, source: Source) -> np.ndarray:
    """West, south, east and north of an area that `read_area` has accepted."""
    if extent := parse_extent(text):
        return np.array(extent)
    import shapely

    from ..vectors import read_polygons

    return shapely.total_bounds(read_polygons(Path(text), "", "", source.crs, Reporter())[0].shapes)


def read_area(text: str, source: Source, report: Reporter) -> Area | None:
    """`text` is an extent, the path of polygons, or empty for everywhere."""
    if not text.strip():
        return None
    if extent := parse_extent(text):
        return _Extent(*extent)
    if not Path(text).exists():
        raise InputError(f"The area {text} was not found; give polygons, or xmin,ymin,xmax,ymax.")
    from ..vectors import read_polygons

    return read_polygons(Path(text), "", "", source.crs, report)[0]
