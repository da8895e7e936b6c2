"""The cloud from above, as a grid of categories that is kept in sheets on the disk."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from ...contract.errors import InputError
from ..grids import groups, pack, unpack
from .blocks import IndexedCloud
from .source import Source

SIDE = 256  # cells of a sheet
# A cell holds one of these, or else FIRST + its category.
EMPTY, OTHER, FIRST = 0, 1, 2

_CELLS = (0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0, 2.0, 3.0)  # metres
# In point spacings: the width of a sample, and half that of the widest gap that is filled.
_SAMPLE, _GAP = 1.4, 3.0
_MOST_SAMPLES = 8  # along a cell
_MARK_BITS, _WANTED = 17, 1 << 62


def compute_cell_size(source: Source, metres: float) -> np.ndarray:
    """Return the sides (2,) in the cloud's units of a cell about `metres` wide on the ground.

    Where the scale depends on the position, they are rounded so that neighbouring tiles agree.
    """
    sides = metres / source.metres_per_unit[:2]
    if np.array_equal(source.metres_per_unit, source.units.get_nominal_scale()):
        return sides
    if np.isclose(sides[0], sides[1], rtol=0.02):
        sides[:] = sides.mean()
    return np.array([float(f"{side:.2g}") for side in sides])


class Sheets:
    """A sparse grid of whole numbers, 0 where nothing was put. Axis 0 runs east, and 1 north."""

    def __init__(self, parent: Path, side: int, dtype: type) -> None:
        self._folder, self._side, self._dtype = Path(tempfile.mkdtemp(dir=parent)), side, dtype
        self.keys: set[int] = set()

    def open(self, key: int) -> np.ndarray:
        path, shape = self._folder / str(key), (self._side, self._side)
        if key not in self.keys:  # A sparse file would kill the process when the disk fills up.
            path.write_bytes(np.zeros(shape, self._dtype).data)
            self.keys.add(key)
        return np.asarray(np.memmap(path, self._dtype, "r+", shape=shape))

    def window(self, key: int, rim: int) -> np.ndarray:
        """A sheet with `rim` cells of its neighbours round it."""
        side = self._side
        window: np.ndarray = np.zeros((side + 2 * rim, side + 2 * rim), self._dtype)
        taken = (slice(side - rim, side), slice(0, side), slice(0, rim))
        placed = (slice(0, rim), slice(rim, rim + side), slice(rim + side, None))
        for east, north in np.ndindex(3, 3):
            if (other := key + (east - 1) * 2**32 + north - 1) in self.keys:
                window[placed[east], placed[north]] = self.open(other)[taken[east], taken[north]]
        return window


class TopView:
    """The blocks must hold `category`. `wanted` says which categories show, even beneath others.

    The highest point of a wide cell would swell whatever is tall. So the top is sampled about as
    finely as the points lie, and a cell takes the category of most of its samples.
    """

    def __init__(
        self, cloud: IndexedCloud, metres: float | None = None, wanted: np.ndarray | None = None
    ) -> None:
        sample = _SAMPLE * cloud.spacing
        self.metres = metres = metres or next(cell for cell in _CELLS if cell >= sample)
        if metres < cloud.spacing / 10:
            raise InputError(
                f"Cells of {metres:g} m are far finer than the points, which lie about "
                f"{cloud.spacing:.2g} m apart; choose larger cells."
            )
        self.cell = compute_cell_size(cloud.source, metres)
        # Cells lie on multiples of their size, so that the maps of neighbouring tiles line up.
        self.origin = np.floor(cloud.frame.origin[:2] / self.cell) * self.cell
        self.cell_metres = self.cell * cloud.frame.metres_per_unit[:2]
        self.cell_area = float(self.cell_metres.prod())

        split = int(np.clip(metres / sample, 1, _MOST_SAMPLES))
        samples = self._sample(cloud, split, wanted)
        reach = min(_GAP * cloud.spacing * split / metres, SIDE / 8)
        rim = 2 * math.ceil(reach) + 1
        self.sheets = Sheets(cloud.folder, SIDE, np.int32)
        for key in samples.keys:
            marks = (samples.window(key, rim) % 2**_MARK_BITS).astype(np.int32)
            self.sheets.open(key)[:] = _commonest(_filled(marks, reach)[rim:-rim, rim:-rim], split)

    def each(self, rim: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each sheet's first cell (2,), and its window."""
        for key in sorted(self.sheets.keys):
            yield unpack(key) * SIDE, self.sheets.window(key, rim)

    def areas(self, categories: int) -> np.ndarray:
        """The square metres of each."""
        size = FIRST + categories
        counts = (np.bincount(sheet.ravel(), minlength=size) for _, sheet in self.each())
        return sum(counts, np.zeros(size))[FIRST:] * self.cell_area

    def _sample(self, cloud: IndexedCloud, split: int, wanted: np.ndarray | None) -> Sheets:
        """A sample packs whether its point is wanted, its height and its mark, in that rank."""
        side = SIDE * split
        samples = Sheets(cloud.folder, side, np.int64)
        for block in cloud.blocks:
            xyz, category = block.load("xyz"), block.load("category").astype(np.int64)
            shows = np.ones(len(xyz), bool) if wanted is None else wanted[category]
            if cloud.source.point_filter:  # A point that is filtered out hides nothing.
                shows &= block.load("in_area")
            marks = np.where(shows & block.load("in_area"), FIRST + category, OTHER)
            ranked = shows * _WANTED | (xyz[:, 2] * 1000).astype(np.int64) << _MARK_BITS | marks
            plan = cloud.frame.local_to_world(xyz)[:, :2] - self.origin
            east, north = (plan * (split / self.cell)).astype(np.int64).T
            places = east % side * side + north % side
            for key, rows in groups(pack(east // side, north // side)):
                np.maximum.at(samples.open(key).reshape(-1), places[rows], ranked[rows])
        return samples


def _filled(marks: np.ndarray, reach: float) -> np.ndarray:
    """Gaps between points take the nearest mark. The cloud's outline and its holes stay."""
    distance, nearest = ndimage.distance_transform_edt(marks == EMPTY, return_indices=True)
    near = distance <= reach
    inside = near if near.all() else ndimage.distance_transform_edt(near) > reach
    return np.where(inside, marks[tuple(nearest)], marks)


def _commonest(marks: np.ndarray, split: int) -> np.ndarray:
    if split == 1:
        return marks
    # Each sample counts a little differently, so that ties favour no class.
    weights = 1 + 1e-4 * 2.0 ** (-np.arange(split * split) / split).reshape(split, split)
    cells, present = marks.reshape(SIDE, split, SIDE, split), np.unique(marks)
    counts = [np.einsum("aibj,ij->ab", cells == mark, weights) for mark in present]
    return present[np.argmax(counts, axis=0)]
