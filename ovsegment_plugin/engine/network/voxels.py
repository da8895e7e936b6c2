"""The survey as cubes of a metre, which the encoder reads in pieces that overlap.

Sums are whole numbers and pieces are cut by the voxels alone, so that blocks have no say.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..cloud.blocks import Block, IndexedCloud
from ..grids import around, groups, pack, scramble, unpack
from ..jit import kernel
from ..refining.neighbours import nearest_neighbours, surface_shapes
from .cues import CUES, UNIT

SHEET = 512  # metres
MARGIN = 24  # metres, past which a voxel has next to no effect on another
VOXEL_CUES = CUES + 4
_STEPS = 1024  # to a metre, for a point's place in its voxel
_SHAPE_NEIGHBOURS, _SHAPE_REACH = 10, 2.5
_SUMS = np.dtype([("key", "i8"), ("sums", "i8", 4 + CUES)])
_VOXEL = np.dtype([("key", "i8"), ("point", "f4", 4 + CUES)])


@dataclass(frozen=True)
class Piece:
    """`points` (n, 3 + VOXEL_CUES) lie from the sheet's corner, and each has a fixed `lot`.

    The piece answers for those that are `inner`, which are these `rows` of the sheet.
    """

    points: np.ndarray
    lots: np.ndarray
    inner: np.ndarray
    rows: np.ndarray


class Voxels:
    """The blocks must hold `cues`. `counts` has the number of voxels in each sheet."""

    def __init__(self, cloud: IndexedCloud) -> None:
        self._cloud, sheets = cloud, set()
        for block in cloud.blocks:
            xyz, cues = block.load("xyz"), block.load("cues")
            for sheet, rows, keys in _by_sheet(xyz):
                sheets.add(sheet)
                distinct, voxel = np.unique(keys, return_inverse=True)
                table = np.zeros(len(distinct), _SUMS)
                table["key"], table["sums"] = distinct, _sum(xyz, cues, rows, voxel, len(table))
                with self.file(sheet, "sums").open("ab") as file:
                    file.write(table.data)
        self.counts = {sheet: self._merge(sheet) for sheet in sorted(sheets)}

    def file(self, sheet: int, name: str) -> Path:
        return self._cloud.folder / f"{name}-{sheet}.npy"

    def locate(self, block: Block) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Each sheet that a block touches, the block's points in it, and their voxels' rows."""
        for sheet, rows, keys in _by_sheet(block.load("xyz")):
            yield sheet, rows, np.searchsorted(np.array(self._table(sheet)["key"]), keys)

    def pieces(self, sheet: int, most: int) -> Iterator[Piece]:
        """Pieces of at most about `most` voxels, which together answer for the whole sheet."""
        parts = []
        for other in sorted(self.counts.keys() & set(around(sheet)), key=lambda s: s != sheet):
            table, shift = self._table(other), (unpack(other) - unpack(sheet)) * SHEET
            near = table[_within(table["point"], -shift - MARGIN, -shift + SHEET + MARGIN)]
            near["point"][:, :2] += shift
            parts.append(near)
        table = np.concatenate(parts)
        cells = np.floor(table["point"][:, :2])
        waiting = [(np.arange(len(table)), np.zeros(2), np.full(2, SHEET))]
        while waiting:
            rows, low, high = waiting.pop()
            inner = _within(cells[rows], low, high)
            if not inner.any():
                continue
            axis = int(np.argmax(np.ptp(cells[rows[inner]], axis=0)))
            along = cells[rows[inner], axis]
            if len(rows) <= most or np.ptp(along) <= MARGIN:
                yield _piece(table[rows], inner, rows[inner])
                continue
            cut = np.where(np.arange(2) == axis, (along.min() + along.max()) // 2, np.nan)
            for start, end in ((low, np.fmin(high, cut)), (np.fmax(low, cut), high)):
                waiting.append(
                    (rows[_within(cells[rows], start - MARGIN, end + MARGIN)], start, end)
                )

    def _table(self, sheet: int) -> np.ndarray:
        return np.load(self.file(sheet, "voxels"), mmap_mode="r")

    def _merge(self, sheet: int) -> int:
        """A voxel on the border of two blocks has a sum from each."""
        parts = np.fromfile(self.file(sheet, "sums"), _SUMS)
        self.file(sheet, "sums").unlink()
        parts = parts[np.argsort(parts["key"], kind="stable")]
        keys, first = np.unique(parts["key"], return_index=True)
        sums = np.add.reduceat(parts["sums"], first)
        table, count = np.empty(len(keys), _VOXEL), sums[:, :1]
        corners = np.column_stack([*np.divmod(keys >> 32, SHEET), keys & 0xFFFFFFFF])
        table["key"] = keys
        table["point"][:, :3] = corners + sums[:, 1:4] / (count * _STEPS)
        table["point"][:, 3:-1] = sums[:, 4:] / (count * UNIT)
        table["point"][:, -1:] = np.log(count * self._cloud.spacing**2) / 2 + 0.5
        np.save(self.file(sheet, "voxels"), table)
        return len(table)


def _by_sheet(xyz: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each sheet, the rows of its points, and the keys of their voxels within it."""
    x, y, z = xyz.T.astype(np.int64)
    keys = pack(x % SHEET * SHEET + y % SHEET, z)
    for sheet, rows in groups(pack(x // SHEET, y // SHEET)):
        yield sheet, rows, keys[rows]


def _within(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    x, y = points[:, 0], points[:, 1]
    return (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])


def _piece(table: np.ndarray, inner: np.ndarray, rows: np.ndarray) -> Piece:
    """Adds the shape of the voxels round each, which is the same at any density of points."""
    xyz, keys = table["point"][:, :3].astype(float), table["key"]
    neighbours = nearest_neighbours(xyz, keys, len(xyz), _SHAPE_NEIGHBOURS, _SHAPE_REACH)
    linearity, verticality, change = surface_shapes(xyz, neighbours, 1.0)[0].T
    shape = [2 * linearity - 1, 2 * verticality - 1, 6 * np.sqrt(change) - 1.5]
    mixed = scramble(scramble(keys >> 32) + keys.astype(np.uint32))
    lots = scramble(mixed ^ mixed >> 15) / 2**32
    return Piece(np.column_stack([table["point"], *shape]), lots, inner, rows)


@kernel
def _sum(
    xyz: np.ndarray, cues: np.ndarray, rows: np.ndarray, voxel: np.ndarray, count: int
) -> np.ndarray:
    """For each voxel: its number of points, and the sums of their places in it and their cues."""
    sums = np.zeros((count, 4 + CUES), np.int64)
    for at in range(len(rows)):
        own, row = sums[voxel[at]], rows[at]
        own[0] += 1
        for axis in range(3):
            own[1 + axis] += int(xyz[row, axis] * _STEPS) % _STEPS
        for column in range(CUES):
            own[4 + column] += cues[row, column]
    return sums
