"""Turns the cells of a top view into polygons."""

from collections import defaultdict

import numpy as np
import shapely
from rasterio import Affine, features

from ..cloud.top_view import EMPTY, FIRST, SIDE, TopView

_RIM = 64  # cells


def outlines(top: TopView, least: int = 0) -> dict[int, np.ndarray]:
    """Each category's polygons, in cells. A patch of under `least` cells joins its neighbour."""
    whole: dict[int, list[shapely.Polygon]] = defaultdict(list)
    cut: dict[int, list[shapely.Polygon]] = defaultdict(list)
    for start, window in top.each(_RIM):
        if 1 < least < window.size:
            window = features.sieve(window, least, mask=window != EMPTY)
        sheet = np.ascontiguousarray(window[_RIM:-_RIM, _RIM:-_RIM].T)
        place = Affine.translation(*start)
        for shape, mark in features.shapes(sheet, sheet >= FIRST, transform=place):
            shell, *holes = map(np.array, shape["coordinates"])
            on_seam = not (shell % SIDE).all()
            (cut if on_seam else whole)[int(mark) - FIRST].append(
                shapely.polygons(shell, [*map(shapely.linearrings, holes)] or None)
            )
    # Corners are whole numbers, so the pieces fit exactly.
    for category, pieces in cut.items():
        whole[category] += list(shapely.get_parts(shapely.union_all(pieces)))
    return {category: np.array(polygons) for category, polygons in whole.items()}


def to_world(shapes: np.ndarray, top: TopView) -> np.ndarray:
    return shapely.transform(shapes, lambda cells: cells * top.cell + top.origin)
