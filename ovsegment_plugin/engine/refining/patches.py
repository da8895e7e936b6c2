"""Patches: the points of one voxel that share a form and a colour, and so are judged together.

Patches are kept in square sheets that are fixed to the cloud's corner. Whatever is worked out from
a sheet is therefore the same however the cloud was split into blocks.
"""

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np

from ..arrays import load_array, mapped_array, save_array
from ..cloud.blocks import Block, IndexedCloud
from ..grids import around, groups, pack, ramp, tints, unpack
from ..jit import in_slices, kernel
from ..reporting import Reporter
from .neighbours import LINEARITY, ROUGH, SURFACE_CHANGE, VERTICALITY

# Metres above the terrain. A point between the two may be on the ground or not.
GROUNDED, RAISED = 0.1, 0.3
COLOUR_STEP = 0.12
UPRIGHT = 0.55  # verticality
_SMALLEST_VOXEL = 0.5
_SHEET_VOXELS, _CLASSES_PER_FULL_SHEET = 256, 32
_FIXED_POINT = 2**24  # Whole numbers sum alike in any order.
# A key holds, from the top: x and y in the sheet, z, raised, upright, colour and label.
_VOXEL_SHIFT, _Z_BITS = 24, 20


@dataclass(frozen=True)
class Patches:
    """Arrays with a row per patch, and the patches of each voxel next to each other.

    `voxel` (n, 4) is its place in the grid, and 1 if it is raised. The rest are means over its
    points: `up` from 0 on the ground to 1 clear of it, `colour` as lightness, green and blue, and
    `votes` (n, 1 + classes), which sum to 1 where the patch was well seen and to 0 where unseen.
    """

    voxel: np.ndarray
    count: np.ndarray
    xyz: np.ndarray
    colour: np.ndarray
    height: np.ndarray
    up: np.ndarray
    bare: np.ndarray
    verticality: np.ndarray
    linearity: np.ndarray
    rough: np.ndarray
    passed: np.ndarray
    votes: np.ndarray

    @property
    def raised(self) -> np.ndarray:
        return self.voxel[:, 3] == 1

    @property
    def columns(self) -> tuple[np.ndarray, ...]:
        """Each patch's place in a plan grid of voxels that just holds them all."""
        return tuple((self.voxel[:, :2] - self.voxel[:, :2].min(axis=0)).T)


@dataclass(frozen=True)
class PatchSheets:
    """`voxel` is a voxel's side in metres, and `side` a sheet's in voxels."""

    folder: Path
    voxel: float
    side: int
    keys: list[int]

    def save(self, sheet: int, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            save_array(self.folder / f"{sheet}-{name}.npy", array)

    def load(self, sheet: int, name: str) -> np.ndarray:
        return load_array(self.folder / f"{sheet}-{name}.npy")

    def mapped(self, sheet: int, name: str) -> np.ndarray:
        return mapped_array(self.folder / f"{sheet}-{name}.npy")

    def patches(self, sheet: int, border: float = 0.0) -> tuple[Patches, int]:
        """A sheet's patches and then those within `border` metres, and how many are its own."""
        reach = np.ceil(border / self.voxel)
        low, high = unpack(sheet) * self.side - reach, (unpack(sheet) + 1) * self.side + reach
        others = set(around(sheet) if border else ()).intersection(self.keys) - {sheet}
        parts: dict[int, np.ndarray | slice] = {sheet: slice(None)}
        for other in sorted(others):
            xy = self.mapped(other, "voxel")[:, :2]
            parts[other] = np.flatnonzero(((xy >= low) & (xy < high)).all(axis=1))
        columns = (
            np.concatenate([self.mapped(key, column.name)[rows] for key, rows in parts.items()])
            for column in fields(Patches)
        )
        return Patches(*columns), len(self.mapped(sheet, "count"))

    def to_points(self, block: Block, name: str, dtype: type) -> np.ndarray:
        """An array that was saved for each sheet, with a row for each of a block's points."""
        sheets, keys = block.load("patch_keys")
        values: np.ndarray = np.empty(len(keys), dtype)
        for sheet, rows in groups(sheets):
            own = np.searchsorted(self.load(sheet, "key"), keys[rows])
            values[rows] = self.load(sheet, name)[own]
        return values[block.load("patch")]


def gather_patches(cloud: IndexedCloud, by_label: bool, report: Reporter) -> PatchSheets:
    """`by_label` also parts points whose votes differ, for evidence sharper than a voxel."""
    voxel = max(_SMALLEST_VOXEL, 2 * cloud.spacing)
    columns = cloud.blocks[0].mapped("votes").shape[1]
    side = _SHEET_VOXELS // (1 if columns <= _CLASSES_PER_FULL_SHEET else 2)
    folder = cloud.folder / "patches"
    folder.mkdir(exist_ok=True)
    save, parts = partial(_save_sums, voxel, side, by_label), defaultdict(list)
    for block, sheets in zip(
        cloud.blocks, cloud.each_block("sums", save, report.span("refine", 0, 0.25))
    ):
        for sheet in sheets:
            parts[sheet].append(block.folder / f"sums-{sheet}.npy")
    result = PatchSheets(folder, voxel, side, sorted(parts))
    cloud.crew.run(
        "patches", partial(_merge, result, parts), result.keys, report.span("refine", 0.25, 0.3)
    )
    for path in (path for own in parts.values() for path in own):
        path.unlink(missing_ok=True)
    return result


def _save_sums(
    voxel: float, side: int, by_label: bool, cloud: IndexedCloud, block: Block
) -> list[int]:
    """A file for each sheet that the block touches. Returns those sheets."""
    sheets, keys, sums = _sum_block(block, voxel, side, cloud.white, by_label)
    for sheet, rows in groups(sheets):
        block.save(**{f"sums-{sheet}": np.column_stack([keys[rows], sums[rows]])})
    return np.unique(sheets).tolist()


def _merge(sheets: PatchSheets, parts: dict[int, list[Path]], sheet: int) -> None:
    rows = np.concatenate(list(map(mapped_array, parts[sheet])))
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    starts = np.flatnonzero(np.diff(rows[:, 0], prepend=-1))
    keys, sums = rows[starts, 0], np.add.reduceat(rows[:, 1:], starts)
    patches = _means(keys, sums, unpack(sheet) * sheets.side, sheets.voxel)
    sheets.save(sheet, key=keys, **vars(patches))


def _sum_block(
    block: Block, voxel: float, side: int, white: int, by_label: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sheet, key and sums of each patch, or of the part of it that this block holds."""
    xyz, shape, votes = block.load("xyz") / voxel, block.load("shape"), block.load("votes")
    height, verticality = block.load("height"), shape[:, VERTICALITY]
    # The foot of a wall is raised too.
    foot = ramp(verticality, 0.25, 0.5) * ramp(height, 0.4 * GROUNDED, 0.8 * GROUNDED)
    up = np.maximum(ramp(height, GROUNDED, RAISED), foot)
    colour = tints(*block.load("colour").T / np.float32(white))

    x, y, z = xyz.astype(np.int64).T
    keys = (x % side << 8 | y % side) << _Z_BITS | np.minimum(z, 2**_Z_BITS - 1)
    keys = (keys << 1 | (up > 0.5)) << 1 | ((up > 0.5) & (verticality > UPRIGHT))
    for channel in colour:
        keys = keys << 5 | np.clip(np.rint(channel / COLOUR_STEP) + 16, 0, 31).astype(np.int64)
    keys = keys << 8 | (votes.argmax(axis=1) if by_label else 0)
    sheets = pack(x // side, y // side)

    order = np.argsort(keys)
    order = order[np.argsort(sheets[order], kind="stable")]
    new = (np.diff(keys[order], prepend=-1) != 0) | (np.diff(sheets[order], prepend=-1) != 0)
    patch, starts = np.empty(len(keys), np.int32), np.flatnonzero(np.append(new, True))
    patch[order] = np.cumsum(new) - 1
    sheets, keys = sheets[order[new]], keys[order[new]]
    block.save(patch=patch, patch_keys=np.stack([sheets, keys]))

    means = [*(xyz % 1).T, *colour, height, up, block.load("bare") / 255, verticality]
    means += [shape[:, LINEARITY], ramp(shape[:, SURFACE_CHANGE], 0, ROUGH), block.load("passed")]
    values = np.stack(means, axis=1, dtype=np.float32)
    sums = np.zeros((len(keys), 1 + values.shape[1] + votes.shape[1]), np.int64)
    in_slices(lambda a, b: _add_up(order, starts, values, votes, a, b, sums), len(keys))
    return sheets, keys, sums


@kernel
def _add_up(
    order: np.ndarray,
    starts: np.ndarray,
    values: np.ndarray,
    votes: np.ndarray,
    start: int,
    stop: int,
    sums: np.ndarray,
) -> None:
    """However many views a point has, its votes count as at most one."""
    first_vote = 1 + values.shape[1]
    for patch in range(start, stop):
        for i in order[starts[patch] : starts[patch + 1]]:
            sums[patch, 0] += 1
            for column in range(values.shape[1]):
                sums[patch, 1 + column] += int(values[i, column] * _FIXED_POINT)
            scale = _FIXED_POINT / max(1.0, votes[i].sum())
            for column in range(votes.shape[1]):
                sums[patch, first_vote + column] += int(votes[i, column] * scale)


def _means(keys: np.ndarray, sums: np.ndarray, corner: np.ndarray, size: float) -> Patches:
    place = keys >> _VOXEL_SHIFT
    x, y = (place >> _Z_BITS + 9) + corner[0], (place >> _Z_BITS + 1 & 255) + corner[1]
    voxel = np.column_stack([x, y, place >> 1 & 2**_Z_BITS - 1, place & 1])
    means = (sums[:, 1:] / (sums[:, :1] * _FIXED_POINT)).astype(np.float32)
    xyz = (voxel[:, :3] + means[:, :3].astype(np.float64)) * size
    count = sums[:, 0].astype(np.float32)
    return Patches(voxel, count, xyz, means[:, 3:6], *means[:, 6:13].T, votes=means[:, 13:])  # type: ignore[misc]
