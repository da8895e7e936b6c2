"""Detects low and high noise from coordinates alone.

Isolation does not make a point noise: wires, twigs and ground under a canopy are isolated too. A
point is noise if it lacks support and lies outside the height range of the supported points around
it. Support is a share of the points in a vertical column, so the tests hold at any density. Cells
are anchored at the origin, so the result does not depend on the blocks.
"""

import math

import numpy as np

from ...jit import kernel
from .columns import (
    Columns,
    compute_column_ranges,
    find_run,
    gather_heights,
    group_into_columns,
    merge_ranges,
)
from .shallow import ON_PLANE, UNDER_PLANE, compare_with_planes

VALID, LOW_NOISE, HIGH_NOISE = 0, 1, 2

_CELL_SPACINGS, _MIN_CELL_METRES = 2.3, 0.4
_COARSE_FACTOR = 4  # fine cells along a coarse cell
# Per scale: half the height of a point's layer, and the neighbours that it needs in that layer.
_FINE_LAYER_METRES, _FINE_MIN_COUNT, _FINE_MIN_SHARE = 0.4, 4, 0.08
_COARSE_LAYER_METRES, _COARSE_MIN_COUNT, _COARSE_MIN_SHARE = 0.75, 6, 0.01
_MIN_DEPTH_METRES, _MIN_CLEARANCE_METRES, _RANGE_RADIUS_METRES = 0.75, 8.0, 4.0
_OPAQUE_SHARE = 0.7
_LINE_NEIGHBOUR_COUNT, _LINE_MIN_POINTS, _LINE_TOLERANCE_METRES = 16, 3, 0.12
_LINE_RADIUS_METRES, _LINE_MAX_RISE_METRES, _LINE_MAX_SINE = 6.0, 1.5, 0.4
_MAX_LINEAR_QUERIES = 64
# Where this many low noise points lie within this many coarse cells, shallow ones are expected.
_NOISY_MIN_COUNT, _NOISY_RADIUS = 3, 2
_CONTEXT_RADIUS = 3  # coarse cells that the tests for shallow noise read around a point
_PLANE_CELL_FACTORS = (1, 2, 4)  # Sparse ground under a canopy needs wide cells.
_SOLID_CELL_FACTOR, _MIN_SHALLOW_DEPTH_METRES = 0.55, 0.3


def compute_halo_width(spacing: float) -> float:
    """Return the distance in metres beyond which a point has no effect on another's status."""
    return 12 * _COARSE_FACTOR * _compute_cell_size(spacing) + _LINE_RADIUS_METRES


def detect_noise(xyz: np.ndarray, spacing: float) -> np.ndarray:
    """Return VALID, LOW_NOISE or HIGH_NOISE, uint8 (n,), for distinct points (n, 3) in metres."""
    cell_size, layer = _compute_cell_size(spacing), max(_FINE_LAYER_METRES, spacing)
    status, is_dense = np.zeros(len(xyz), np.uint8), np.zeros(len(xyz), bool)
    fine = group_into_columns(xyz, cell_size)
    _mark_supported(fine, layer, _FINE_MIN_COUNT, _FINE_MIN_SHARE, is_dense)
    if is_dense.all():
        return status

    is_supported, coarse_size = is_dense.copy(), _COARSE_FACTOR * cell_size
    coarse = group_into_columns(xyz, coarse_size)
    _mark_supported(
        coarse, _COARSE_LAYER_METRES, _COARSE_MIN_COUNT, _COARSE_MIN_SHARE, is_supported
    )
    _mark_outside_range(coarse, is_supported, math.ceil(_RANGE_RADIUS_METRES / coarse_size), status)
    _mark_under_opaque_layer(fine, is_dense, layer, status)
    _unmark_wires(coarse, xyz, math.ceil(_LINE_RADIUS_METRES / coarse_size), status)

    is_candidate = _find_points_near_low_noise(coarse, status, _NOISY_RADIUS)
    if is_candidate.any():
        is_context = _find_points_near_low_noise(coarse, status, _NOISY_RADIUS + _CONTEXT_RADIUS)
        rows = np.flatnonzero(is_context & (status == VALID))
        status[rows] = _detect_shallow_noise(xyz[rows], is_candidate[rows], cell_size)
    return status


def _detect_shallow_noise(
    xyz: np.ndarray, is_candidate: np.ndarray, cell_size: float
) -> np.ndarray:
    """Return the status by tests that would harm a clean cloud, taking some ground or foliage."""
    status = np.zeros(len(xyz), np.uint8)
    is_solid, solid_size = np.zeros(len(xyz), bool), _SOLID_CELL_FACTOR * cell_size
    columns = group_into_columns(xyz, solid_size)
    _mark_supported(columns, solid_size, _FINE_MIN_COUNT, _FINE_MIN_SHARE, is_solid)

    def mark_points_under_planes(size: float) -> None:
        rows = np.flatnonzero(status == VALID)
        sides = compare_with_planes(xyz[rows], is_solid[rows], is_candidate[rows], size)
        status[rows[sides == UNDER_PLANE]] = LOW_NOISE
        is_on_plane[rows[sides == ON_PLANE]] = True

    is_on_plane = np.zeros(len(xyz), bool)
    for factor in _PLANE_CELL_FACTORS:
        mark_points_under_planes(factor * cell_size)
    columns = group_into_columns(xyz, cell_size)
    _mark_under_solid_points(columns, is_solid | is_on_plane, is_candidate, status)
    mark_points_under_planes(cell_size)
    return status


def _compute_cell_size(spacing: float) -> float:
    return max(_CELL_SPACINGS * spacing, _MIN_CELL_METRES)


@kernel
def _count_between(heights: np.ndarray, low: float, high: float) -> int:
    count = 0
    for index in range(len(heights)):
        count += (heights[index] >= low) & (heights[index] <= high)
    return count


@kernel
def _mark_supported(
    columns: Columns, layer: float, min_count: int, min_share: float, is_supported: np.ndarray
) -> None:
    """Set `is_supported` where enough of the adjacent columns' points lie in a point's layer."""
    _, starts, order, z = columns
    buffer = np.empty(len(z))
    for column in range(len(starts) - 1):
        query_count = 0
        for row in range(starts[column], starts[column + 1]):
            query_count += not is_supported[order[row]]
        if not query_count:
            continue
        heights = gather_heights(columns, column, buffer)
        is_sorted = query_count > _MAX_LINEAR_QUERIES
        if is_sorted:
            heights.sort()
        for row in range(starts[column], starts[column + 1]):
            if not is_supported[order[row]]:
                low, high = z[row] - layer, z[row] + layer
                count = (
                    np.searchsorted(heights, high, "right") - np.searchsorted(heights, low)
                    if is_sorted
                    else _count_between(heights, low, high)
                )
                is_supported[order[row]] = count - 1 >= max(min_count, min_share * len(heights))


@kernel
def _mark_outside_range(
    columns: Columns, is_supported: np.ndarray, radius: int, status: np.ndarray
) -> None:
    keys, starts, order, z = columns
    ranges = compute_column_ranges(columns, is_supported)
    for column in range(len(keys)):
        low, high = merge_ranges(keys, ranges, column, radius)
        if low <= high:
            for row in range(starts[column], starts[column + 1]):
                if z[row] < low - _MIN_DEPTH_METRES:
                    status[order[row]] = LOW_NOISE
                elif z[row] > high + _MIN_CLEARANCE_METRES:
                    status[order[row]] = HIGH_NOISE


@kernel
def _mark_under_opaque_layer(
    columns: Columns, is_dense: np.ndarray, layer: float, status: np.ndarray
) -> None:
    """Mark points under a thin layer that holds most of a column, as ground or a roof does.

    This finds noise on slopes, and noise that is dense enough to support itself.
    """
    keys, starts, order, z = columns
    ranges, buffer = compute_column_ranges(columns, is_dense), np.empty(len(z))
    for column in range(len(keys)):
        if z[starts[column] : starts[column + 1]].min() >= ranges[column, 0] - _MIN_DEPTH_METRES:
            continue
        base, _ = merge_ranges(keys, ranges, column, 1)
        heights = gather_heights(columns, column, buffer)
        if _count_between(heights, base, base + 2 * layer) >= _OPAQUE_SHARE * len(heights):
            low, _ = merge_ranges(keys, ranges, column, 2)
            for row in range(starts[column], starts[column + 1]):
                if z[row] < low - _MIN_DEPTH_METRES:
                    status[order[row]] = LOW_NOISE


@kernel
def _mark_under_solid_points(
    columns: Columns, is_solid: np.ndarray, is_candidate: np.ndarray, status: np.ndarray
) -> None:
    keys, starts, order, z = columns
    ranges = compute_column_ranges(columns, is_solid & (status == VALID))
    for column in range(len(keys)):
        low, high = merge_ranges(keys, ranges, column, 1)
        for row in range(starts[column], starts[column + 1] if low <= high else 0):
            if is_candidate[order[row]] and z[row] < low - _MIN_SHALLOW_DEPTH_METRES:
                status[order[row]] = LOW_NOISE


@kernel
def _find_points_near_low_noise(columns: Columns, status: np.ndarray, radius: int) -> np.ndarray:
    keys, starts, order, _ = columns
    cumulative_counts, is_near = np.zeros(len(keys) + 1, np.int64), np.zeros(len(status), np.bool_)
    for column in range(len(keys)):
        rows = order[starts[column] : starts[column + 1]]
        cumulative_counts[column + 1] = (
            cumulative_counts[column] + (status[rows] == LOW_NOISE).sum()
        )
    for column in range(len(keys)):
        count = 0
        for x_offset in range(-radius, radius + 1):
            first, last = find_run(keys, column, x_offset, radius)
            count += cumulative_counts[last] - cumulative_counts[first]
        is_near[order[starts[column] : starts[column + 1]]] = count >= _NOISY_MIN_COUNT
    return is_near


@kernel
def _unmark_wires(columns: Columns, xyz: np.ndarray, radius: int, status: np.ndarray) -> None:
    """Clear HIGH_NOISE from points that lie on a nearly level line with their neighbours."""
    keys, starts, order, z = columns
    offsets, distances = np.empty((_LINE_NEIGHBOUR_COUNT, 3)), np.empty(_LINE_NEIGHBOUR_COUNT)
    for column in range(len(keys)):
        for row in range(starts[column], starts[column + 1]):
            point = order[row]
            if status[point] != HIGH_NOISE:
                continue
            distances[:], farthest = np.inf, 0
            for x_offset in range(-radius, radius + 1):
                first, last = find_run(keys, column, x_offset, radius)
                for other in range(starts[first], starts[last]):
                    if abs(z[other] - z[row]) < _LINE_MAX_RISE_METRES and other != row:
                        offset = xyz[order[other]] - xyz[point]
                        distance = math.sqrt((offset**2).sum())
                        if distance < distances[farthest]:
                            offsets[farthest], distances[farthest] = offset, distance
                            farthest = int(distances.argmax())
            if _has_level_line(offsets, distances):
                status[point] = VALID


@kernel
def _has_level_line(offsets: np.ndarray, distances: np.ndarray) -> bool:
    """Return whether enough of the `offsets` (k, 3) lie on one line through the origin."""
    for end in range(len(distances)):
        if distances[end] < np.inf and abs(offsets[end, 2]) < _LINE_MAX_SINE * distances[end]:
            count = 0
            for index in range(len(distances)):
                if distances[index] <= distances[end]:
                    along = 0.0
                    for axis in range(3):
                        along += offsets[end, axis] * offsets[index, axis] / distances[end]
                    count += distances[index] ** 2 - along**2 < _LINE_TOLERANCE_METRES**2
            if count >= _LINE_MIN_POINTS:
                return True
    return False
