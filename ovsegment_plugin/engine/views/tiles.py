"""Cuts a photo into overlapping tiles, at the ground resolution that the model wants."""

import math
from dataclasses import dataclass

import numpy as np

from .view import View

# Tiles start on multiples of this, so that a model's patches line up across them.
PATCH = 16
MAX_ENLARGEMENT = 2.0
# A photo is shrunk by up to this much more when that saves a row or column of tiles.
_SQUEEZE = 0.12
_RIM = 2 * PATCH  # No more than half of any overlap.


@dataclass(frozen=True)
class Tiling:
    """A model's wishes: tile size and least overlap, in pixels."""

    size: int
    overlap: int


@dataclass(frozen=True)
class TileGrid:
    """Tiles on a photo resized to `width` by `height`. They are numbered row by row."""

    width: int
    height: int
    size: int
    lefts: tuple[int, ...]
    tops: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.lefts) * len(self.tops)

    def window(self, tile: int, step: int = 1) -> tuple[slice, slice]:
        """A tile's rows and columns, in a map with one cell per `step` pixels."""
        top, left = self.tops[tile // len(self.lefts)], self.lefts[tile % len(self.lefts)]
        return (
            slice(top // step, min(top + self.size, self.height) // step),
            slice(left // step, min(left + self.size, self.width) // step),
        )

    def tiles_at(self, across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a position's row and a tile that holds it, away from any cut edge.

        Positions are fractions of the photo. Each is in at least one tile.
        """

        def holding(starts: tuple[int, ...], pixels: np.ndarray) -> np.ndarray:
            low, high = np.array(starts) + _RIM, np.array(starts) + self.size - _RIM
            low[0], high[-1] = 0, starts[-1] + self.size
            return (pixels[:, None] >= low) & (pixels[:, None] <= high)

        rows, columns = np.nonzero(holding(self.lefts, across * self.width))
        pairs, lines = np.nonzero(holding(self.tops, down[rows] * self.height))
        return rows[pairs], lines * len(self.lefts) + columns[pairs]


def tile_grid(view: View, tiling: Tiling, resolution: float) -> TileGrid:
    """`resolution` is the metres that a pixel should cover."""
    lens = view.camera.lens
    scale = min(view.resolution / resolution, MAX_ENLARGEMENT)
    # Steps of 4 % keep the tiles, and so the cache, the same when the cloud changes a little.
    scale = 2 ** (round(16 * math.log2(scale)) / 16)
    stride = tiling.size - tiling.overlap

    def squeeze(length: float) -> float:
        fitting = tiling.size + max(0, (length - tiling.size) // stride) * stride
        return fitting / length if 1 - _SQUEEZE <= fitting / length < 1 else 1.0

    def cut(length: float) -> tuple[int, tuple[int, ...]]:
        pixels = max(2, round(length / PATCH)) * PATCH
        spare = max(0, pixels - tiling.size)
        starts = np.linspace(0, spare // PATCH, math.ceil(spare / stride) + 1)
        return pixels, tuple((np.floor(starts + 0.5).astype(int) * PATCH).tolist())

    scale *= min(squeeze(lens.width * scale), squeeze(lens.height * scale))
    (width, lefts), (height, tops) = cut(lens.width * scale), cut(lens.height * scale)
    return TileGrid(width, height, tiling.size, lefts, tops)
