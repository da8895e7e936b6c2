"""How patches hang together: which are alike, what shape they form, and the objects they make."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse

from ..grids import ramp, voxel_keys
from ..jit import in_slices, kernel
from .foliage import foliage_odds
from .neighbours import principal_axes
from .patches import Patches

# Differences at which two patches are about 60 % alike. Distances are in voxels.
ALIKE_COLOUR, ALIKE_VERTICALITY, ALIKE_DISTANCE = 0.1, 0.3, 1.5
_TOUCHING = 1.4
_WEAKEST_LINK = 0.02


@dataclass(frozen=True)
class Structure:
    """Arrays with a row per patch.

    `alike` (n, n) takes a mean over the patches nearby that look the same. It never mixes ground
    with what is raised. `thickness` is in voxels, and `thin` and `plumb` (of a thin thing's axis)
    run from 0 to 1. `foliage` is the log odds of leaves against anything built. `object` numbers
    the raised patches that touch; `width` and `top` are that object's, in metres. `summit`
    is the greatest height within two voxels in plan.
    """

    alike: sparse.csr_array
    thickness: np.ndarray
    thin: np.ndarray
    foliage: np.ndarray
    plumb: np.ndarray
    object: np.ndarray
    width: np.ndarray
    top: np.ndarray
    summit: np.ndarray


def find_structure(patches: Patches, voxel: float, echo_share: float) -> Structure:
    new = np.r_[True, (np.diff(patches.voxel, axis=0) != 0).any(axis=1)]
    first, owner = np.flatnonzero(np.append(new, True)), np.cumsum(new) - 1
    adjacent, voxels = _adjacency(patches.voxel[new]), len(first) - 1

    xyz = (patches.xyz - patches.xyz[0]) / voxel
    looks = [xyz / ALIKE_DISTANCE, patches.colour / ALIKE_COLOUR]
    features = np.column_stack([*looks, patches.verticality / ALIKE_VERTICALITY])
    graph = (first, adjacent.indptr, adjacent.indices)
    starts = np.r_[0, np.cumsum((adjacent @ np.diff(first))[owner])].astype(np.int64)
    others, weights = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    touching, axes = np.empty(starts[-1], bool), np.empty((voxels, 4))

    def describe(start: int, stop: int) -> None:
        _link(*graph, features, patches.count, starts, start, stop, others, weights, touching)
        _measure(*graph, xyz, patches.count, start, stop, axes)

    in_slices(describe, voxels)
    touching &= patches.raised[others]
    objects = _components(touching, others, starts)
    length, breadth, thickness, plumb = axes[owner].T
    slender = ramp(breadth, 0.5, 0.3) * ramp(length / breadth, 1.5, 2.5)
    # Wires side by side are no line together, but each is one to its points' neighbours.
    thin = np.maximum(slender, ramp(patches.linearity, 0.8, 0.93))
    width, top = _object_sizes(patches, objects, voxel)
    return Structure(
        _matrix(weights, others, starts),
        thickness,
        thin,
        foliage_odds(patches, adjacent, owner, echo_share),
        ramp(plumb, 0.5, 0.8),
        objects,
        width,
        top,
        _summit(patches),
    )


def _adjacency(voxels: np.ndarray) -> sparse.csr_array:
    """Links each of the `voxels` (n, 4) to itself, and to those that touch it on its level."""
    places = voxels[:, :3].copy()
    places[:, 2] += voxels[:, 3] * (places[:, 2].max() + 2)
    keys, step_x, step_y = voxel_keys(places, 1)
    order = np.argsort(keys)
    starts, others = _touching(keys[order], order, step_x, step_y)
    return sparse.csr_array((np.ones(len(others), np.float32), others, starts), (len(keys),) * 2)


@kernel
def _touching(
    keys: np.ndarray, order: np.ndarray, step_x: int, step_y: int
) -> tuple[np.ndarray, np.ndarray]:
    """Keys are sorted, so the nine columns round each voxel only ever start later."""
    found, counts = np.empty((len(keys), 27), np.int32), np.zeros(len(keys) + 1, np.int32)
    cursors = np.zeros(9, np.int64)
    for at in range(len(keys)):
        own, count = order[at], 0
        for run in range(9):
            middle, row = keys[at] + (run // 3 - 1) * step_x + (run % 3 - 1) * step_y, cursors[run]
            while row < len(keys) and keys[row] < middle - 1:
                row += 1
            cursors[run] = row
            while row < len(keys) and keys[row] <= middle + 1:
                found[own, count], count, row = order[row], count + 1, row + 1
        counts[own + 1] = count
    starts = np.cumsum(counts).astype(np.int32)
    others = np.empty(starts[-1], np.int32)
    for own in range(len(keys)):
        for n in range(counts[own + 1]):
            others[starts[own] + n] = found[own, n]
    return starts, others


def _summit(patches: Patches) -> np.ndarray:
    cells = patches.columns
    highest = np.zeros([axis.max() + 1 for axis in cells], np.float32)
    np.maximum.at(highest, cells, patches.height)
    return ndimage.maximum_filter(highest, 5)[cells]


def _matrix(values: np.ndarray, columns: np.ndarray, starts: np.ndarray) -> sparse.csr_array:
    narrow = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    matrix = sparse.csr_array((values, columns, narrow), (len(starts) - 1,) * 2)
    matrix.eliminate_zeros()
    return matrix


def _object_sizes(patches: Patches, objects: np.ndarray, voxel: float) -> tuple[np.ndarray, ...]:
    def highest(values: np.ndarray) -> np.ndarray:
        found = np.full(objects.max() + 1, -np.inf, values.dtype)
        np.maximum.at(found, objects, values)
        return found[objects]

    x, y = (highest(axis) + highest(-axis) + voxel for axis in patches.xyz.T[:2].copy())
    return np.sqrt(x * y), highest(patches.height)


@kernel
def _components(linked: np.ndarray, others: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A number from 0 for each set of rows that hang together. Links run both ways."""
    numbers, waiting, count = np.full(len(starts) - 1, -1), np.empty(len(starts), np.int64), 0
    for seed in range(len(numbers)):
        if numbers[seed] < 0:
            numbers[seed], waiting[0], size = count, seed, 1
            while size:
                size -= 1
                for link in range(starts[waiting[size]], starts[waiting[size] + 1]):
                    if linked[link] and numbers[others[link]] < 0:
                        numbers[others[link]], waiting[size], size = count, others[link], size + 1
            count += 1
    return numbers


@kernel
def _link(
    first: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    features: np.ndarray,
    count: np.ndarray,
    starts: np.ndarray,
    start: int,
    stop: int,
    others: np.ndarray,
    weights: np.ndarray,
    touching: np.ndarray,
) -> None:
    """Link each patch of these voxels to every patch of the voxels around."""
    for voxel in range(start, stop):
        for i in range(first[voxel], first[voxel + 1]):
            at, total = starts[i], 0.0
            for other in indices[indptr[voxel] : indptr[voxel + 1]]:
                for j in range(first[other], first[other + 1]):
                    apart = 0.0
                    for column in range(features.shape[1]):
                        apart += (features[i, column] - features[j, column]) ** 2
                        if column == 2:
                            touching[at] = apart < (_TOUCHING / ALIKE_DISTANCE) ** 2
                    weak = apart > -2 * math.log(_WEAKEST_LINK)
                    others[at], weights[at] = j, 0 if weak else count[j] * math.exp(-apart / 2)
                    total += weights[at]
                    at += 1
            for link in range(starts[i], at):
                weights[link] /= total


@kernel
def _measure(
    first: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    xyz: np.ndarray,
    count: np.ndarray,
    start: int,
    stop: int,
    axes: np.ndarray,
) -> None:
    """The three spreads of the patches round each voxel, and how steep the longest is."""
    for voxel in range(start, stop):
        n = sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
        for other in indices[indptr[voxel] : indptr[voxel + 1]]:
            for j in range(first[other], first[other + 1]):
                x, y, z, w = xyz[j, 0], xyz[j, 1], xyz[j, 2], count[j]
                n, sx, sy, sz = n + w, sx + w * x, sy + w * y, sz + w * z
                xx, xy, xz = xx + w * x * x, xy + w * x * y, xz + w * x * z
                yy, yz, zz = yy + w * y * y, yz + w * y * z, zz + w * z * z
        sx, sy, sz = sx / n, sy / n, sz / n
        xx, xy, xz = xx / n - sx * sx, xy / n - sx * sy, xz / n - sx * sz
        yy, yz, zz = yy / n - sy * sy, yz / n - sy * sz, zz / n - sz * sz
        large, middle, small, _, _, _ = principal_axes(xx, xy, xz, yy, yz, zz)
        for column, value in enumerate((large, middle, small)):
            axes[voxel, column] = math.sqrt(max(value, 1e-4))
        axes[voxel, 3] = math.sqrt(max(zz, 0.0) / max(large, 1e-4))
