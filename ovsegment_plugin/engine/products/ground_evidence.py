"""Decides where the terrain rests on ground. In a cloud of roofs alone, it rests on the roofs."""

import numpy as np
import shapely

from ..cloud.blocks import IndexedCloud
from ..grids import pack, unpack
from ..refining.patches import RAISED
from .census import Census

GROUND_CODES = (2, 3, 8, 9, 10, 11)
_NON_GROUND_CODES = (4, 5, 6, 13, 14, 15, 16, 17)
_CELL_METRES, _MAX_DISTANCE_METRES = 5.0, 25.0
# Another class counts as ground where it lies on the terrain over this share of a cell.
_MIN_COVERAGE = 0.5


def find_footprints_near_ground(
    cloud: IndexedCloud, census: Census, object_row: int, footprints: np.ndarray
) -> np.ndarray:
    """Return which `footprints` (n,), in the local frame, have ground nearby, bool (n,).

    They belong to the category `census.all[object_row]`. Blocks must hold `category` and `height`.
    """
    codes = [category.code or 0 for category in census.all]
    weights = np.where(np.isin(codes, _NON_GROUND_CODES), 0, (cloud.spacing / _CELL_METRES) ** 2)
    weights[object_row] = 0
    weights[np.isin(codes, GROUND_CODES)] = 1
    tree, has_ground = shapely.STRtree(footprints), np.zeros(len(footprints), bool)
    for block in cloud.blocks if len(footprints) else ():
        point_weights = weights[block.load("category")]
        rows = np.flatnonzero((point_weights > 0) & (block.load("height") <= RAISED))
        x, y, _ = block.rows("xyz", rows).T / _CELL_METRES
        keys, cell_indices = np.unique(pack(x, y), return_inverse=True)
        is_covered = np.bincount(cell_indices, point_weights[rows], len(keys)) >= _MIN_COVERAGE
        centres = shapely.points((unpack(keys[is_covered]) + 0.5) * _CELL_METRES)
        has_ground[tree.query(centres, "dwithin", _MAX_DISTANCE_METRES)[1]] = True
    return has_ground
