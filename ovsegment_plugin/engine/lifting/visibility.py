"""The visibility stage: a depth map per view, and the test of a point against it.

Each point is drawn as a disc in its own tangent plane, wide enough to close the gaps to its
neighbours. A *surfel* row holds that disc: its normal (zero where the surface is rough, so that
it faces every camera) and its radius in metres.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from ..arrays import mapped_array, save_array
from ..cameras.camera import Camera
from ..cameras.lens import WIDTH, Values
from ..cloud.blocks import RUN, Block, IndexedCloud
from ..jit import CORES, kernel
from ..reporting import Reporter
from ..views.view import View
from .depth_edges import clearance, close_pinholes
from .discs import (
    ACROSS,
    CELL,
    DOWN,
    FACING,
    RADIUS,
    REACH,
    ROUGH,
    SLOPE_U,
    SLOPE_V,
    X,
    Y,
    Z,
    new_discs,
    project_discs,
)

DEPTH_CELL = 0.75  # in point spacings
MAX_DEPTH_MAP_SIDE = 2048
# A surface seen at under about 6 degrees covers too few pixels to be read from them.
LEAST_FACING = 0.1
_MAX_SPLAT_CELLS, _STAMP = 48.0, 4


@dataclass(frozen=True)
class Sightings:
    """The `rows` of the points that a view sees.

    `across` and `down` are their positions as fractions of the picture, and `facing` is the
    cosine between each one's normal and its ray. `pixel` is the metres that a pixel covers there.
    """

    rows: np.ndarray
    across: np.ndarray
    down: np.ndarray
    facing: np.ndarray
    pixel: np.ndarray


def draw_depth_maps(cloud: IndexedCloud, views: Sequence[View], report: Reporter) -> None:
    """Save `depth.npy` and `clearance.npy` for each view."""
    cloud.crew.run("depth", partial(_draw, cloud), views, report.span("visibility"), CORES)


def depth_shape(view: View, spacing: float) -> tuple[int, int]:
    lens = view.camera.lens
    scale = view.resolution / (DEPTH_CELL * spacing)
    scale = min(scale, 1.0, MAX_DEPTH_MAP_SIDE / max(lens.width, lens.height))
    return math.ceil(lens.height * scale), math.ceil(lens.width * scale)


def in_sight(cloud: IndexedCloud, camera: Camera) -> Iterator[tuple[Block, np.ndarray]]:
    """The blocks that a camera may see, each with those of its runs."""
    for block in compress(cloud.blocks, camera.may_see(cloud.boxes)):
        if len(runs := np.flatnonzero(camera.may_see(block.mapped("runs")))):
            yield block, runs


def sightings(
    view: View, xyz: np.ndarray, surfels: np.ndarray, runs: np.ndarray | None = None
) -> Sightings:
    """Of the points in these `runs`, or of all."""
    runs = np.arange(-(-len(xyz) // RUN)) if runs is None else runs
    camera, depth = view.camera, mapped_array(view.file("depth.npy"))
    rows, values = _test_points(*camera.packed, xyz, surfels, runs, depth)
    return Sightings(rows, *values[:, : len(rows)])


def _draw(cloud: IndexedCloud, view: View) -> None:
    camera, shape = view.camera, depth_shape(view, cloud.spacing)
    depth = np.full(np.add(shape, _STAMP), np.inf, np.float32)
    for block, runs in in_sight(cloud, camera):
        _splat(*camera.packed, block.mapped("xyz"), block.mapped("surfels"), runs, depth)
    depth = close_pinholes(depth[:-_STAMP, :-_STAMP])
    # Nothing can be seen where the picture has no data.
    if (gaps := view.picture.gaps(shape[::-1])) is not None:
        depth[gaps] = -np.inf
    save_array(view.file("depth.npy"), depth)
    cell = camera.lens.width / shape[1]
    save_array(view.file("clearance.npy"), clearance(depth, cell, view.resolution))


@kernel
def _splat(
    pose: Values,
    lens: Values,
    xyz: np.ndarray,
    surfels: np.ndarray,
    runs: np.ndarray,
    depth: np.ndarray,
) -> None:
    """Discs are drawn in squares of _STAMP cells, so `depth` has that many more on two sides."""
    rows, columns = depth.shape[0] - _STAMP, depth.shape[1] - _STAMP
    discs, cells = new_discs(), depth.ravel()
    for run in runs:
        for n in range(project_discs(pose, lens, xyz, surfels, run, columns, discs)):
            u, v = discs[ACROSS + n] * columns, discs[DOWN + n] * rows
            if not (-8 < u < columns + 8 and -8 < v < rows + 8):
                continue
            reach = min(discs[REACH + n], _MAX_SPLAT_CELLS)
            left, right = max(0, math.ceil(u - reach - 0.5)), min(columns, int(u + reach + 0.5))
            r, bottom = max(0, math.ceil(v - reach - 0.5)), min(rows, int(v + reach + 0.5))
            while r < bottom:
                c = left
                while c < right:
                    at = r * (columns + _STAMP) + c
                    _stamp(discs, n, c + 0.5 - u, r + 0.5 - v, cells, at, columns + _STAMP)
                    c += _STAMP
                r += _STAMP


@kernel
def _stamp(
    discs: np.ndarray, n: int, u: float, v: float, cells: np.ndarray, at: int, stride: int
) -> None:
    """A square whose first cell is `at`, and `u` and `v` cells from the disc's centre.

    With a fixed size, unsigned places and no branch, each row is a few vector instructions.
    """
    single = np.float32
    x, y, z = single(discs[X + n]), single(discs[Y + n]), single(discs[Z + n])
    slope_u, slope_v = single(discs[SLOPE_U + n]), single(discs[SLOPE_V + n])
    cell, limit = single(discs[CELL + n]), single(discs[RADIUS + n] ** 2)
    for r in range(_STAMP):
        down = (single(v) + single(r)) * cell
        for c in range(_STAMP):
            right = (single(u) + single(c)) * cell
            deeper = slope_u * right + slope_v * down
            east, south = right + deeper * x, down + deeper * y
            drawn = (
                z + deeper
                if east * east + south * south + deeper * deeper <= limit
                else single(np.inf)
            )
            place = np.uint64(at + r * stride) + np.uint64(c)
            cells[place] = min(cells[place], drawn)


@kernel
def _test_points(
    pose: Values,
    lens: Values,
    xyz: np.ndarray,
    surfels: np.ndarray,
    runs: np.ndarray,
    depth: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    (rows, columns), discs = depth.shape, new_discs()
    seen, values, count = np.empty(len(runs) * RUN, np.int64), np.empty((4, len(runs) * RUN)), 0
    for run in runs:
        for n in range(project_discs(pose, lens, xyz, surfels, run, columns, discs)):
            across, down, facing, cell = (
                discs[ACROSS + n],
                discs[DOWN + n],
                discs[FACING + n],
                discs[CELL + n],
            )
            if not (0 <= across < 1 and 0 <= down < 1):
                continue
            u, v = across * columns, down * rows
            c, r = min(int(u), columns - 1), min(int(v), rows - 1)
            # Compare at the cell's centre, on the point's own plane. Noise across a surface becomes
            # more depth the more it slants.
            aside = discs[SLOPE_U + n] * (c + 0.5 - u) + discs[SLOPE_V + n] * (r + 0.5 - v)
            tolerance = (max(discs[RADIUS + n], 0.1) + 0.5 * cell) * 0.7 / max(facing, 0.3)
            shows = discs[Z + n] + aside * cell <= depth[r, c] + tolerance * (1 + discs[ROUGH + n])
            # Written in any case, since a branch here would be guessed wrong too often.
            seen[count], values[0, count], values[1, count] = run * RUN + n, across, down
            values[2, count], values[3, count] = facing, cell * (columns / lens[WIDTH])
            count += shows & (facing >= LEAST_FACING)
    return seen[:count], values
