"""The terrain stage: a grid of ground heights, and each point's height above it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

from ..arrays import mapped_array, save_array
from ..cloud.blocks import Block, IndexedCloud
from ..grids import around, fill_gaps, groups, lowest_in_group, pack, unpack
from ..jit import kernel
from ..reporting import Reporter
from .ground_filter import WIDEST_OBJECT, find_ground
from .planes import fit_planes

# The grid is worked out in sheets of this many cells a side, so that a corridor or a stray point
# far away costs no more than its own area. Sheets do not depend on the blocks.
SHEET = 1024
_EVEN = 0.06  # The spread about a plane, as a share of a cell. A noisy cloud is allowed more.
_CANOPY = 1.5  # metres
_BARE_WITH_ECHOES = 0.7  # A laser usually reaches the ground between shrubs.


def measure_heights(cloud: IndexedCloud, report: Reporter) -> None:
    """Save in each block `height` (n,), in metres above the ground, and `bare` (n,).

    `bare` says, from 0 to 255, how sure it is that the ground there is no cover of shrubs.
    """
    cell = float(np.clip(np.ceil(2 * cloud.spacing / 0.25) * 0.25, 0.5, 4.0))
    touched = cloud.each_block(
        "extremes", partial(_save_extremes, cell), report.span("terrain", 0.6, 0.7)
    )
    blocks = defaultdict(list)
    for block, sheets in zip(cloud.blocks, touched):
        for sheet in sheets:
            blocks[sheet].append(block)
    model = partial(_model_from, cloud.folder, cell, blocks)
    corners = cloud.crew.run("ground", model, list(blocks), report.span("terrain", 0.7, 0.9))
    heights = partial(_save_heights, cell, dict(zip(blocks, corners)))
    cloud.each_block("heights", heights, report.span("terrain", 0.9))


def _save_extremes(cell: float, cloud: IndexedCloud, block: Block) -> list[int]:
    """The lowest and the highest point of each cell. Returns the sheets that they are in."""
    xyz = block.mapped("xyz")
    keys = _cell_keys(xyz, cell)
    points = xyz[np.r_[lowest_in_group(keys, xyz[:, 2]), lowest_in_group(keys, -xyz[:, 2])]]
    block.save(extremes=points)
    return [sheet for sheet, _ in _sheets(points, cell)]


def _model_from(folder: Path, cell: float, blocks: dict[int, list[Block]], sheet: int) -> list[int]:
    near = {block.key: block for key in around(sheet) for block in blocks.get(key, [])}
    points = np.concatenate([block.mapped("extremes") for block in near.values()])
    return _model_sheet(points, sheet, cell, folder / f"terrain-{sheet}.npy").tolist()


def _save_heights(
    cell: float, corners: dict[int, list[int]], cloud: IndexedCloud, block: Block
) -> None:
    xyz = block.mapped("xyz")
    level, bare = np.empty((2, len(xyz)))
    for sheet, rows in _sheets(xyz, cell):
        grids, corner = (
            mapped_array(cloud.folder / f"terrain-{sheet}.npy"),
            np.array(corners[sheet]),
        )
        _interpolate(grids, corner, cell, xyz, rows, level, bare)
    if cloud.has_echoes:
        bare = np.maximum(bare, _BARE_WITH_ECHOES)
    height = (xyz[:, 2] - level).astype(np.float32)
    block.save(height=height, bare=np.rint(255 * bare).astype(np.uint8))


@kernel
def _interpolate(
    grids: np.ndarray,
    corner: np.ndarray,
    cell: float,
    xyz: np.ndarray,
    rows: np.ndarray,
    level: np.ndarray,
    bare: np.ndarray,
) -> None:
    """Bilinearly, from two grids that reach a cell past every point."""
    for i in rows:
        x, y = xyz[i, 0] / cell - corner[0] - 0.5, xyz[i, 1] / cell - corner[1] - 0.5
        r, c = min(int(x), grids.shape[1] - 2), min(int(y), grids.shape[2] - 2)
        x, y = x - r, y - c
        for layer, values in enumerate((level, bare)):
            near = (1 - y) * grids[layer, r, c] + y * grids[layer, r, c + 1]
            far = (1 - y) * grids[layer, r + 1, c] + y * grids[layer, r + 1, c + 1]
            values[i] = (1 - x) * near + x * far


def _cell_keys(xyz: np.ndarray, cell: float) -> np.ndarray:
    return pack(xyz[:, 0] / cell, xyz[:, 1] / cell)


def _sheets(xyz: np.ndarray, cell: float) -> Iterator[tuple[int, np.ndarray]]:
    return groups(_cell_keys(xyz, cell * SHEET))


def _model_sheet(points: np.ndarray, sheet: int, cell: float, path: Path) -> np.ndarray:
    """Save the ground of a sheet and its surroundings, and return the grid's first cell (2,)."""
    cells = (points[:, :2] / cell).astype(np.int64)
    start, border = unpack(sheet) * SHEET, round(WIDEST_OBJECT / cell)
    near = ((cells >= start - border) & (cells < start + SHEET + border)).all(axis=1)
    corner = cells[near].min(axis=0) - 1
    cells = cells[near] - corner
    points = points[near]
    # In a tie, the same point must win whichever block it came from.
    order = np.lexsort(points.T[:2])
    rows = order[lowest_in_group(pack(*cells[order].T), points[order, 2])]
    lowest = np.full((*cells.max(axis=0) + 2, 3), np.nan)
    places = points[rows, :2] / cell % 1 - 0.5
    lowest[tuple(cells[rows].T)] = np.column_stack([places, points[rows, 2]])

    ground = find_ground(lowest, cell)
    level, _, spread = fit_planes(lowest, ground, 2)
    level, highest = fill_gaps(level), np.full(ground.shape, -np.inf)
    np.maximum.at(highest, tuple(cells.T), points[:, 2])
    # Points far beneath others have come through a canopy, so they are the ground.
    covered = ground & (highest - level > _CANOPY)
    save_array(path, np.stack([level, np.maximum(_bareness(spread, cell), covered)]))
    return corner


def _bareness(spread: np.ndarray, cell: float) -> np.ndarray:
    """From 1 for even ground to 0 for bumps, which may be shrubs with no ground points beneath."""
    if np.isnan(spread).all():
        return np.ones(spread.shape)
    even = max(_EVEN * cell, 2 * float(np.nanquantile(spread, 0.4)))
    # Beside a kerb or a ditch, some window nearby lies on one plane.
    spread = ndimage.minimum_filter(fill_gaps(spread), 3, mode="nearest")
    return ndimage.grey_opening(np.clip(2 - spread / even, 0, 1), 5, mode="nearest")
