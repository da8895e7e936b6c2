"""Each point's nearest neighbours, and the shape of the surface that they form."""

import math

import numpy as np

from ..cloud.blocks import NEIGHBOUR_REACH, Block, IndexedCloud
from ..cloud.survey import DENSITY_CELL
from ..grids import lowest_in_group, scramble, voxel_keys
from ..jit import in_slices, kernel

NEIGHBOURS = 12
# The paper's refinement has no other source of context, and measures better with more.
PAPER_NEIGHBOURS = 32
LINEARITY, VERTICALITY, SURFACE_CHANGE = range(3)
# Above this surface change there is no one normal, as in foliage or on an edge.
ROUGH = 0.08


def describe_surfaces(cloud: IndexedCloud, block: Block, paper: bool = False) -> None:
    """Save, for a block:

    - for the `paper`, `neighbours` (n, k): rows in the block with its margin, nearest first, and -1
      past the last;
    - `shape` (n, 3): linearity, verticality and surface change;
    - `surfels` (n, 4): see `lifting.visibility`;
    - `probe` (n,): true for one point in each patch of surface.
    """
    near = cloud.with_margin(block)
    xyz, ids, count = near.load("xyz"), near.load("ids"), len(block.load("ids"))
    k = PAPER_NEIGHBOURS if paper else NEIGHBOURS
    neighbours = nearest_neighbours(xyz, ids, count, k, NEIGHBOUR_REACH * cloud.spacing)
    shape, surfels = surface_shapes(xyz, neighbours, cloud.spacing)

    probe = np.zeros(len(xyz), bool)
    probe[lowest_in_group(voxel_keys(xyz, DENSITY_CELL)[0], scramble(ids))] = True
    block.save(shape=shape, surfels=surfels, probe=probe[:count])
    if paper:
        block.save(neighbours=neighbours)


def surface_shapes(
    xyz: np.ndarray, neighbours: np.ndarray, spacing: float
) -> tuple[np.ndarray, np.ndarray]:
    """The `shape` and the `surfels` of the points that have `neighbours`."""
    count = len(neighbours)
    shape, surfels = np.zeros((count, 3), np.float32), np.zeros((count, 4), np.float32)
    in_slices(lambda a, b: _describe(xyz, neighbours, spacing, a, b, shape, surfels), count)
    return shape, surfels


def nearest_neighbours(
    xyz: np.ndarray, ids: np.ndarray, count: int, k: int, reach: float
) -> np.ndarray:
    """The `k` nearest other points within `reach` of each of the first `count`.

    Equal distances are common in quantised coordinates. They go to the lower id, where a KD-tree's
    answer would depend on which other points share the block.
    """
    keys, step_x, step_y = voxel_keys(xyz, reach)
    order = np.argsort(keys)
    keys, xyz, ids = keys[order], xyz.take(order, axis=0), ids[order]
    found = np.full((count, k), -1, np.int32)
    in_slices(
        lambda a, b: _search(xyz, ids, keys, order, step_x, step_y, reach, a, b, found), len(xyz)
    )
    return found


@kernel
def _search(
    xyz: np.ndarray,
    ids: np.ndarray,
    keys: np.ndarray,
    order: np.ndarray,
    step_x: int,
    step_y: int,
    reach: float,
    start: int,
    stop: int,
    found: np.ndarray,
) -> None:
    """Points are sorted by voxel, so the 27 voxels round each are nine runs.

    Only candidates within a guessed distance are sorted, and the guess grows if they are too few.
    """
    k, farthest = found.shape[1], (0.999 * reach) ** 2
    best, distances, usual = np.zeros(k, np.int64), np.zeros(k), farthest
    around, places, count = np.empty(0, np.int64), np.empty((4, 0)), 0
    close = around.copy()
    for i in range(start, stop):
        if i == start or keys[i] != keys[i - 1]:
            around, count = _around(keys, keys[i], step_x, step_y, around)
            if len(close) < len(around):
                close, places = around.copy(), np.empty((4, len(around)))
            for n in range(count):
                places[0, n], places[1, n], places[2, n] = (
                    xyz[around[n], 0],
                    xyz[around[n], 1],
                    xyz[around[n], 2],
                )
        if order[i] >= len(found):
            continue
        x, y, z, apart = xyz[i, 0], xyz[i, 1], xyz[i, 2], places[3]
        for n in range(count):
            apart[n] = (places[0, n] - x) ** 2 + (places[1, n] - y) ** 2 + (places[2, n] - z) ** 2
        limit, within = 0.75 * usual + 1e-4 * farthest, 0
        while within <= k and limit < farthest:
            limit, within = min(1.8 * limit, farthest), 0
            for n in range(count):
                close[np.uint64(within)] = n
                within += apart[n] <= limit
        size = 0
        for n in close[:within]:
            j, distance = around[n], apart[n]
            if j == i or (
                size == k and not _nearer(distance, ids[j], distances[k - 1], ids[best[k - 1]])
            ):
                continue
            size = min(size + 1, k)
            place = size - 1
            while place > 0 and _nearer(
                distance, ids[j], distances[place - 1], ids[best[place - 1]]
            ):
                best[place], distances[place] = best[place - 1], distances[place - 1]
                place -= 1
            best[place], distances[place] = j, distance
        usual += 0.3 * ((distances[k - 1] if size == k else farthest) - usual)
        for place in range(size):
            found[order[i], place] = order[best[place]]


@kernel
def _nearer(distance: float, number: int, other_distance: float, other_number: int) -> bool:
    return distance < other_distance or (distance == other_distance and number < other_number)


@kernel
def _around(
    keys: np.ndarray, key: int, step_x: int, step_y: int, rows: np.ndarray
) -> tuple[np.ndarray, int]:
    """Put the rows of the 27 voxels round one into `rows`, or a longer array. And how many."""
    count = 0
    for run in range(9):
        middle = key + (run // 3 - 1) * step_x + (run % 3 - 1) * step_y
        row = _first_from(keys, middle - 1)
        while row < len(keys) and keys[row] <= middle + 1:
            if count == len(rows):
                rows = np.concatenate((rows, np.empty(count + 64, np.int64)))
            rows[count], count, row = row, count + 1, row + 1
    return rows, count


@kernel
def _first_from(keys: np.ndarray, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low


@kernel
def _describe(
    xyz: np.ndarray,
    neighbours: np.ndarray,
    spacing: float,
    start: int,
    stop: int,
    shape: np.ndarray,
    surfels: np.ndarray,
) -> None:
    for i in range(start, stop):
        sx = sy = sz = xx = xy = xz = yy = yz = zz = farthest = 0.0
        n = 1
        for place in range(neighbours.shape[1]):
            j = neighbours[i, place]
            if j >= 0:
                x, y, z = xyz[j, 0] - xyz[i, 0], xyz[j, 1] - xyz[i, 1], xyz[j, 2] - xyz[i, 2]
                sx, sy, sz, n = sx + x, sy + y, sz + z, n + 1
                if place < NEIGHBOURS:
                    farthest = x * x + y * y + z * z
                xx, xy, xz = xx + x * x, xy + x * y, xz + x * z
                yy, yz, zz = yy + y * y, yz + y * z, zz + z * z
        # A stray point gets a small disc, so that it hides little.
        surfels[i, 3] = 0.55 * math.sqrt(farthest) if n > 3 else 0.5 * spacing
        shape[i, SURFACE_CHANGE] = 1 / 3
        if n > 3 and farthest > 0:
            xx, xy, xz = xx - sx * sx / n, xy - sx * sy / n, xz - sx * sz / n
            yy, yz, zz = yy - sy * sy / n, yz - sy * sz / n, zz - sz * sz / n
            large, middle, small, nx, ny, nz = principal_axes(xx, xy, xz, yy, yz, zz)
            shape[i, LINEARITY] = (large - middle) / large
            shape[i, VERTICALITY] = 1 - abs(nz)
            shape[i, SURFACE_CHANGE] = small / (large + middle + small)
            if shape[i, SURFACE_CHANGE] < ROUGH and small < 0.3 * middle:
                surfels[i, 0], surfels[i, 1], surfels[i, 2] = nx, ny, nz


@kernel
def principal_axes(
    xx: float, xy: float, xz: float, yy: float, yz: float, zz: float
) -> tuple[float, float, float, float, float, float]:
    """A symmetric 3 x 3 matrix's eigenvalues, descending, and the last one's unit vector.

    The vector is zero where it is not defined.
    """
    mean = (xx + yy + zz) / 3
    a, b, c = xx - mean, yy - mean, zz - mean
    spread = math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6)
    if spread == 0:
        return mean, mean, mean, 0.0, 0.0, 0.0
    determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz)
    angle = math.acos(max(-1.0, min(1.0, determinant / (2 * spread**3)))) / 3
    large = mean + 2 * spread * math.cos(angle)
    small = mean + 2 * spread * math.cos(angle + 2 * math.pi / 3)

    # Every cross product of two rows of (matrix - small) lies along the vector. Take the longest.
    a, b, c = xx - small, yy - small, zz - small
    nx = ny = nz = length = 0.0
    for x, y, z in (
        (xy * yz - xz * b, xz * xy - a * yz, a * b - xy * xy),
        (xy * c - xz * yz, xz * xz - a * c, a * yz - xy * xz),
        (b * c - yz * yz, yz * xz - xy * c, xy * yz - b * xz),
    ):
        size = math.sqrt(x * x + y * y + z * z)
        if size > length:
            nx, ny, nz, length = x / size, y / size, z / size, size
    return large, 3 * mean - large - small, max(small, 0.0), nx, ny, nz
