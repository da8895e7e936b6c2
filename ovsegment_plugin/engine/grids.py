"""Grouping points by the cells of a grid, and small tools for grids of values."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage


def groups(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct key, ascending, with the rows that hold it, in their order."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    starts = np.flatnonzero(np.r_[len(keys) > 0, ordered[1:] != ordered[:-1]])
    yield from zip(ordered[starts].tolist(), np.split(order, starts[1:]))


def lowest_in_group(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The row with the lowest value for each distinct key. Equal values give the first row."""
    distinct, group = np.unique(keys, return_inverse=True)
    lowest = np.full(len(distinct), np.inf)
    np.minimum.at(lowest, group, values.astype(np.float64))
    rows = np.flatnonzero(values == lowest[group])
    return rows[np.unique(group[rows], return_index=True)[1]]


def bounds_of(xyz: np.ndarray) -> np.ndarray:
    """The lowest and highest corner (2, 3). numpy is slow along axis 0 of so narrow an array."""
    return np.array([(column.min(), column.max()) for column in xyz.T]).T


def histogram_median(counts: np.ndarray) -> int:
    return int(np.searchsorted(np.cumsum(counts), counts.sum() / 2))


def ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 at `start` and 1 at `end`, which may be the lower, and level beyond them."""
    return np.clip((values - start) / (end - start), 0, 1)


def shares(votes: np.ndarray) -> np.ndarray:
    """Each row as fractions of its sum. A row of zeros stays so."""
    return votes / np.maximum(totals(votes), np.float32(1e-30))[..., None]


def totals(votes: np.ndarray) -> np.ndarray:
    """The sum of each row. numpy's own is slow along so short an axis."""
    return votes @ np.ones(votes.shape[-1], votes.dtype)


def tints(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> list[np.ndarray]:
    """Lightness, greenness and blueness, from channels of 0 to 1. Shade changes them little."""
    red, green, blue = np.sqrt(red), np.sqrt(green), np.sqrt(blue)
    return [(red + green + blue) / 3, 2 * (green - red), 2 * blue - red - green]


def pack(column: np.ndarray, row: np.ndarray) -> np.ndarray:
    """One int64 for each pair of cell numbers from 0 to 2**31."""
    return column.astype(np.int64) << 32 | row.astype(np.int64)


def unpack(keys: int | np.ndarray) -> np.ndarray:
    """The cell numbers (..., 2) that `pack` joined."""
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=-1)


def around(key: int) -> list[int]:
    """The packed keys of a cell and the eight that touch it."""
    return [key + across * 2**32 + up for across in (-1, 0, 1) for up in (-1, 0, 1)]


def scramble(ids: np.ndarray) -> np.ndarray:
    """A uint32 for each id, so that a pick of the lowest does not beat against the scan pattern."""
    return ids.astype(np.uint32) * np.uint32(2654435761)


def voxel_keys(xyz: np.ndarray, size: float) -> tuple[np.ndarray, int, int]:
    """A key for each point's voxel, and what a step in x and in y adds to it; one in z adds 1.

    Voxels are fixed to the frame's origin, but keys only compare within one call.
    """
    cells = np.floor(xyz / size).astype(np.int64)
    low, high = bounds_of(cells)
    cells -= low - 1
    _, rows, layers = (high - low + 3).tolist()
    return (cells[:, 0] * rows + cells[:, 1]) * layers + cells[:, 2], rows * layers, layers


def fill_gaps(grid: np.ndarray) -> np.ndarray:
    """Replace NaN smoothly: fill a grid of half the size, enlarge it, and relax the seams."""
    gaps = np.isnan(grid)
    if not gaps.any() or gaps.all():
        return grid
    rows, columns = grid.shape
    padded = np.pad(grid, ((0, rows % 2), (0, columns % 2)), constant_values=np.nan)
    quads = np.stack([padded[r::2, c::2] for r, c in np.ndindex(2, 2)])
    with np.errstate(invalid="ignore"):
        coarse = fill_gaps(np.nansum(quads, axis=0) / np.sum(~np.isnan(quads), axis=0))
    filled = np.where(gaps, coarse.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns], grid)
    for _ in range(12):
        np.copyto(filled, ndimage.uniform_filter(filled, 3, mode="nearest"), where=gaps)
    return filled
