"""Finds noise just under the ground, where a test of heights alone is blinded by the slope."""

import numpy as np

from ...jit import in_slices, kernel
from .columns import Columns, find_run, group_into_columns

ON_PLANE, UNDER_PLANE = 1, 2

_RADIUS = 2  # cells
_TRIAL_COUNT, _MIN_INLIER_COUNT, _MIN_INLIER_SHARE = 32, 6, 0.4
_MIN_TOLERANCE_METRES, _TOLERANCE_PER_CELL = 0.05, 0.1
_MIN_DEPTH_TOLERANCES, _MAX_SLOPE = 2.0, 1.5
_MIN_PEER_COUNT, _MIN_PEER_SHARE = 3, 0.03
_STEP_METRES = 1.0
# For each trial, three fractions of the number of cells. They come from different thirds, which lie
# side by side, so the triangles are wide.
_TRIALS = (np.random.default_rng(0).random((_TRIAL_COUNT, 3)) + np.arange(3)) / 3


def compare_with_planes(
    xyz: np.ndarray, is_solid: np.ndarray, is_candidate: np.ndarray, cell_size: float
) -> np.ndarray:
    """Compare each candidate with the plane of the lowest points around it.

    Return uint8 (n,): ON_PLANE, UNDER_PLANE if it lies alone beneath, or else 0.
    """
    columns, sides = group_into_columns(xyz, cell_size), np.zeros(len(xyz), np.uint8)
    xyz, is_solid = xyz[columns.order], is_solid[columns.order]
    lowest = _find_lowest_rows(columns, xyz)
    tolerance = max(_MIN_TOLERANCE_METRES, _TOLERANCE_PER_CELL * cell_size)
    arguments = (columns, xyz, is_solid, is_candidate, lowest, tolerance, _TRIALS, sides)
    in_slices(lambda start, stop: _mark_columns(*arguments, start, stop), len(lowest))
    return sides


@kernel
def _find_lowest_rows(columns: Columns, xyz: np.ndarray) -> np.ndarray:
    """Equal heights are ordered by position, so that the order of the points has no effect."""
    lowest = columns.starts[:-1].copy()
    for column in range(len(lowest)):
        for row in range(columns.starts[column] + 1, columns.starts[column + 1]):
            best = lowest[column]
            if (xyz[row, 2], xyz[row, 0], xyz[row, 1]) < (xyz[best, 2], xyz[best, 0], xyz[best, 1]):
                lowest[column] = row
    return lowest


@kernel
def _compute_residual(xyz: np.ndarray, row: int, plane: tuple[float, float, float]) -> float:
    """Return the height above the plane z = a x + b y + c."""
    return xyz[row, 2] - plane[0] * xyz[row, 0] - plane[1] * xyz[row, 1] - plane[2]


@kernel
def _fit_plane(
    xyz: np.ndarray, rows: np.ndarray, tolerance: float, trials: np.ndarray
) -> tuple[tuple[float, float, float], int]:
    """Return the plane through three of `rows` that most lie near (MSAC), and how many do."""
    best_plane, best_cost, best_count = (0.0, 0.0, 0.0), np.inf, 0
    for trial in range(len(trials)):
        p = rows[int(trials[trial, 0] * len(rows))]
        q = rows[int(trials[trial, 1] * len(rows))]
        r = rows[int(trials[trial, 2] * len(rows))]
        ux, uy, uz = xyz[q, 0] - xyz[p, 0], xyz[q, 1] - xyz[p, 1], xyz[q, 2] - xyz[p, 2]
        vx, vy, vz = xyz[r, 0] - xyz[p, 0], xyz[r, 1] - xyz[p, 1], xyz[r, 2] - xyz[p, 2]
        determinant = ux * vy - uy * vx
        a, b = (uz * vy - uy * vz) / determinant, (ux * vz - uz * vx) / determinant
        if not a * a + b * b <= _MAX_SLOPE**2:
            continue
        plane, cost, count = (a, b, xyz[p, 2] - a * xyz[p, 0] - b * xyz[p, 1]), 0.0, 0
        for row in rows:
            distance = abs(_compute_residual(xyz, row, plane))
            cost, count = cost + min(distance, tolerance) ** 2, count + (distance < tolerance)
        if cost < best_cost:
            best_plane, best_cost, best_count = plane, cost, count
    return best_plane, best_count


@kernel
def _mark_columns(
    columns: Columns,
    xyz: np.ndarray,
    is_solid: np.ndarray,
    is_candidate: np.ndarray,
    lowest: np.ndarray,
    tolerance: float,
    trials: np.ndarray,
    sides: np.ndarray,
    start: int,
    stop: int,
) -> None:
    keys, starts, order, _ = columns
    buffer = np.empty((2 * _RADIUS + 1) ** 2, np.int64)
    for column in range(start, stop):
        if not is_candidate[order[lowest[column]]]:
            continue
        cell_count = 0
        for x_offset in range(-_RADIUS, _RADIUS + 1):
            first, last = find_run(keys, column, x_offset, _RADIUS)
            for other in range(first, last):
                buffer[cell_count] = lowest[other]
                cell_count += 1
        plane, inlier_count = _fit_plane(xyz, buffer[:cell_count], tolerance, trials)
        is_ground = inlier_count >= max(_MIN_INLIER_COUNT, _MIN_INLIER_SHARE * cell_count)
        for row in buffer[:cell_count]:
            # A surface beneath the plane makes it a roof, and what lies under its edge a wall.
            if is_solid[row] and _compute_residual(xyz, row, plane) < -_STEP_METRES:
                is_ground = False
        for row in range(starts[column], starts[column + 1] if is_ground else 0):
            residual = _compute_residual(xyz, row, plane)
            if abs(residual) < tolerance:
                sides[order[row]] = ON_PLANE
            if residual > -_MIN_DEPTH_TOLERANCES * tolerance:
                continue
            peer_count, total = -1, 0
            for x_offset in range(-1, 2):
                first, last = find_run(keys, column, x_offset, 1)
                total += starts[last] - starts[first]
                for other in range(starts[first], starts[last]):
                    peer_count += abs(_compute_residual(xyz, other, plane) - residual) < tolerance
            if peer_count < max(_MIN_PEER_COUNT, _MIN_PEER_SHARE * total):
                sides[order[row]] = UNDER_PLANE
