"""A cloud thinned to a grid, and the samples that the network sees of it.

A point is a row of x, y and z in metres, followed by any cues.
"""

from dataclasses import dataclass

import numpy as np

from ..grids import voxel_keys

_LOW = 5  # The percentile of a sample's heights that becomes 0.


@dataclass(frozen=True)
class Sample:
    """`rows` of the grid, nearest first and out to `radius`, and their `points` from `origin`."""

    rows: np.ndarray
    points: np.ndarray
    origin: np.ndarray
    radius: float


@dataclass(frozen=True)
class Scan:
    """A `grid` to learn from, with `labels` (from 0) at some `places`. In the air, no `sensor`."""

    grid: np.ndarray
    places: np.ndarray
    labels: np.ndarray
    sensor: np.ndarray | None = None


def thin(xyz: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each cube's points, and each point's cube."""
    _, row_of, counts = np.unique(voxel_keys(xyz, side)[0], return_inverse=True, return_counts=True)
    return np.column_stack([np.bincount(row_of, axis) / counts for axis in xyz.T]), row_of


def draw_sample(grid: np.ndarray, centre: np.ndarray, count: int) -> Sample:
    """The nearest in plan, so that a sample from a roof or a crown still reaches the ground."""
    distances = plan_distances(grid, centre)
    rows = np.argpartition(distances, min(count, len(grid)) - 1)[:count]
    rows = rows[np.argsort(distances[rows])]
    origin = np.r_[centre[:2], np.percentile(grid[rows, 2], _LOW)]
    return Sample(rows, moved(grid[rows], origin), origin, float(distances[rows[-1]]))


def plan_distances(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.sqrt((points[:, 0] - centre[0]) ** 2 + (points[:, 1] - centre[1]) ** 2)


def moved(points: np.ndarray, origin: np.ndarray) -> np.ndarray:
    return np.hstack([points[:, :3] - origin, points[:, 3:]])
