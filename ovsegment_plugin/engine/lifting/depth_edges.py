"""Tidies a depth map, and finds how far each of its cells is from a step."""

import numpy as np

from ..jit import kernel

_STEP = 0.5  # metres
_EMPTY = np.float32(1e9)


def close_pinholes(depth: np.ndarray) -> np.ndarray:
    """Uneven sampling leaves gaps between discs. An opening fills them, and moves no outline."""
    return -_least_around(-_least_around(depth))


def clearance(depth: np.ndarray, cell: float, resolution: float) -> np.ndarray:
    """Each cell's distance in pixels from a step, up to 255. The cloud's edge is none.

    A `cell` is so many pixels wide, and a pixel covers `resolution` metres.
    """
    padded = np.pad(np.clip(depth, -_EMPTY, _EMPTY), 1, "edge")
    cells = _cells_from_a_step(padded, max(_STEP, 2 * cell * resolution))
    return np.minimum(cells[1:-1, 1:-1] * np.float32(cell), 255).astype(np.uint8)


def _least_around(grid: np.ndarray) -> np.ndarray:
    """In 3 by 3 cells. It is several times as fast as scipy's filter for any size."""
    padded = np.pad(grid, 1, "edge")
    rows = np.minimum(np.minimum(padded[:-2], padded[1:-1]), padded[2:])
    return np.minimum(np.minimum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])


@kernel
def _cells_from_a_step(depth: np.ndarray, step: float) -> np.ndarray:
    """The chessboard distance, up to 255, for all but the outermost cells."""
    rows, columns = depth.shape
    cells = np.full((rows, columns), 255, np.int16)
    for r in range(1, rows - 1):
        for c in range(1, columns - 1):
            twice = 2.0 * depth[r, c]
            down, across = (
                depth[r - 1, c] - twice + depth[r + 1, c],
                depth[r, c - 1] - twice + depth[r, c + 1],
            )
            bend = max(abs(down), abs(across))
            cells[r, c] = 0 if step <= bend <= _EMPTY / 10 else 255
    for way in (1, -1):
        for r in range(1, rows - 1) if way > 0 else range(rows - 2, 0, -1):
            own, last = cells[r], cells[r - way]
            for c in range(1, columns - 1):
                own[c] = min(own[c], min(min(last[c - 1], last[c]), last[c + 1]) + 1)
            for c in range(1, columns - 1) if way > 0 else range(columns - 2, 0, -1):
                own[c] = min(own[c], own[c - way] + 1)
    return cells
