"""Points grouped into vertical columns, on a grid that is anchored at the origin."""

from typing import NamedTuple

import numpy as np

from ...grids import pack
from ...jit import kernel


class Columns(NamedTuple):
    """Points grouped by cell. Column `c` has the key `keys[c]` and the rows `starts[c:c + 2]`.

    `order` (n,) gives each row's index among the points, and `z` (n,) its height.
    """

    keys: np.ndarray
    starts: np.ndarray
    order: np.ndarray
    z: np.ndarray


def group_into_columns(xyz: np.ndarray, cell_size: float) -> Columns:
    keys = pack(xyz[:, 0] / cell_size + 2**30, xyz[:, 1] / cell_size + 2**30)
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.r_[len(keys) > 0, keys[1:] != keys[:-1]])
    return Columns(keys[starts], np.r_[starts, len(keys)], order, xyz[order, 2])


@kernel
def find_run(keys: np.ndarray, column: int, x_offset: int, radius: int) -> tuple[int, int]:
    """Return the range of columns that lie `x_offset` cells east of one, within `radius` in y."""
    centre = keys[column] + (x_offset << 32)
    first = last = np.searchsorted(keys, centre - radius)
    while last < len(keys) and keys[last] <= centre + radius:
        last += 1
    return int(first), int(last)


@kernel
def gather_heights(columns: Columns, column: int, buffer: np.ndarray) -> np.ndarray:
    """Return the heights in a column and the eight adjacent ones, as a part of `buffer`."""
    count = 0
    for x_offset in range(-1, 2):
        first, last = find_run(columns.keys, column, x_offset, 1)
        for row in range(columns.starts[first], columns.starts[last]):
            buffer[count] = columns.z[row]
            count += 1
    return buffer[:count]


@kernel
def compute_column_ranges(columns: Columns, mask: np.ndarray) -> np.ndarray:
    """Return each column's lowest and highest z (columns, 2) among the points in `mask`."""
    ranges = np.empty((len(columns.keys), 2))
    for column in range(len(ranges)):
        low, high = np.inf, -np.inf
        for row in range(columns.starts[column], columns.starts[column + 1]):
            if mask[columns.order[row]]:
                low, high = min(low, columns.z[row]), max(high, columns.z[row])
        ranges[column, 0], ranges[column, 1] = low, high
    return ranges


@kernel
def merge_ranges(
    keys: np.ndarray, ranges: np.ndarray, column: int, radius: int
) -> tuple[float, float]:
    """Return the range of z within `radius` cells. It is inverted if no column has one."""
    low, high = np.inf, -np.inf
    for x_offset in range(-radius, radius + 1):
        first, last = find_run(keys, column, x_offset, radius)
        for other in range(first, last):
            low, high = min(low, ranges[other, 0]), max(high, ranges[other, 1])
    return low, high
