"""The cloud on disk, as square columns that later stages read one at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import load_array, mapped_array, save_array
from ..grids import around, pack
from ..running.crew import Crew, Progress
from .crs import Frame
from .source import Source
from .survey import DENSITY_CELL

CUBE_BITS = 30
RUN = 512  # points
NEIGHBOUR_REACH = 3.5  # in point spacings


def compute_margin(spacing: float) -> float:
    return max(DENSITY_CELL, NEIGHBOUR_REACH * spacing) * 1.01


@dataclass(frozen=True)
class Cube:
    """The root of the octree, in the cloud's units. A block is a column of its nodes at `level`.

    `size` (3,) is the same on each axis, unless x and y are in degrees.
    """

    corner: np.ndarray
    size: np.ndarray
    level: int

    def steps(self, xyz: np.ndarray) -> np.ndarray:
        """Positions (n, 3) in 2**CUBE_BITS steps along the cube's side."""
        steps = np.empty(xyz.shape, np.int32)
        for axis, corner in enumerate(self.corner):
            along = (xyz[:, axis] - corner) * (2**CUBE_BITS / self.size[axis])
            steps[:, axis] = np.clip(along, 0, 2**CUBE_BITS - 1, along)
        return steps

    def block_keys(self, xyz: np.ndarray) -> np.ndarray:
        cells = self.steps(xyz) >> (CUBE_BITS - self.level)
        return pack(cells[:, 0], cells[:, 1])


@dataclass(frozen=True)
class Chunk:
    """Points that follow each other in the source from `first` on, sorted by block in a file."""

    path: Path
    first: int

    def records(self, dtype: np.dtype, start: int = 0, stop: int | None = None) -> np.ndarray:
        count = -1 if stop is None else stop - start
        return np.fromfile(self.path, dtype, count, offset=start * dtype.itemsize)

    @property
    def order(self) -> np.ndarray:
        """Each record's place in the source, from `first`."""
        return mapped_array(self.path.with_suffix(".npy"))


@dataclass(frozen=True)
class Block:
    """A folder of arrays. Its records are `parts` of chunks: a start and a stop in each.

    Saved arrays have a row per *active* point: one that is no noise, duplicate or withheld.
    `rows` says which records those are. Points lie along a space-filling curve, so that each RUN
    of them is compact, and `runs` has their bounds. `bounds` (2, 3) holds them all, in the local
    frame.
    """

    key: int
    folder: Path
    bounds: np.ndarray
    parts: list[tuple[Chunk, int, int]]

    def save(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            save_array(self.folder / f"{name}.npy", array)

    def load(self, name: str) -> np.ndarray:
        return load_array(self.folder / f"{name}.npy")

    def mapped(self, name: str) -> np.ndarray:
        return mapped_array(self.folder / f"{name}.npy")

    def rows(self, name: str, rows: np.ndarray) -> np.ndarray:
        return self.mapped(name).take(rows, axis=0)

    def records(self, dtype: np.dtype) -> np.ndarray:
        """Those of all its points, in source order."""
        parts = [chunk.records(dtype, *ends).view(np.uint8) for chunk, *ends in self.parts]
        return np.concatenate(parts).view(dtype)

    def numbers(self) -> np.ndarray:
        """The place of each of those in the source."""
        return np.concatenate([c.order[a:b] + np.int64(c.first) for c, a, b in self.parts])


@dataclass(frozen=True)
class IndexedCloud:
    """A source cloud split into blocks, and the `crew` that works on them.

    `spacing` is the usual distance between points, in metres. `white` is full brightness, in 8 to
    16 bits. `usual_intensity` is the median of those recorded, or 0 if they are all alike.
    """

    source: Source
    folder: Path
    frame: Frame
    cube: Cube
    spacing: float
    codes_in_use: frozenset[int]
    chunks: list[Chunk]
    all_blocks: dict[int, Block]
    crew: Crew
    white: int = 255
    has_colour: bool = False
    has_black_points: bool = False
    has_echoes: bool = False
    usual_intensity: int = 0

    @property
    def margin(self) -> float:
        """How far a block can see into its neighbours, in metres."""
        return compute_margin(self.spacing)

    @property
    def block_size(self) -> np.ndarray:
        """A block's sides (2,) in metres."""
        return (self.cube.size * self.frame.metres_per_unit)[:2] / 2**self.cube.level

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks that have active points."""
        return [block for block in self.all_blocks.values() if len(block.bounds)]

    @cached_property
    def boxes(self) -> np.ndarray:
        """Their bounds (blocks, 2, 3)."""
        return np.array([block.bounds for block in self.blocks])

    @property
    def sample(self) -> np.ndarray:
        """A thin, even pick (n, 3) of the points in the area of interest."""
        return mapped_array(self.folder / "sample.npy")

    def each_block(
        self, step: str, function: Callable[..., object], progress: Progress
    ) -> list[Any]:
        """Have the crew call `function(cloud, block)` for each of `blocks`."""
        return self.crew.run(step, partial(function, self), self.blocks, progress)

    def records(self, block: Block) -> np.ndarray:
        return block.records(self.source.header.point_format.dtype())

    def active_records(self, block: Block) -> np.ndarray:
        return self.records(block).take(block.mapped("rows"))

    def all_records(self) -> Iterator[np.ndarray]:
        """In no particular order."""
        return map(self.records, self.all_blocks.values())

    def with_margin(self, block: Block) -> BlockWithMargin:
        low, high = block.bounds[0] - self.margin, block.bounds[1] + self.margin
        parts = []
        for other in map(self.all_blocks.get, around(block.key)):
            if other is not None and other.key != block.key and len(other.bounds):
                rim = other.mapped("rim")
                xyz = other.rows("xyz", rim)
                parts.append((other, rim[((xyz >= low) & (xyz <= high)).all(axis=1)]))
        return BlockWithMargin(block, parts)


@dataclass(frozen=True)
class BlockWithMargin:
    """A block's active points, followed by those of its neighbours that lie near it."""

    block: Block
    parts: list[tuple[Block, np.ndarray]]

    def load(self, name: str) -> np.ndarray:
        margins = (other.rows(name, rows) for other, rows in self.parts)
        return np.concatenate([self.block.mapped(name), *margins])
