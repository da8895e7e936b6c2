"""Some of a cloud's points, as a cloud of their own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

import laspy
import numpy as np

from ...contract.outputs import is_copc
from .source import Source, damage_reported
from .tiles import TileSet


class EmptyPart(Exception):
    """Raised once a part has been read to its end without a point."""


@dataclass(frozen=True)
class Part(Source):
    """Its header is that of the whole, so it overstates the number of points."""

    read: Callable[[], Iterator[np.ndarray]]
    whole: Source

    @property
    def files(self) -> list[Path]:
        return self.whole.files

    def select(self, records: np.ndarray) -> np.ndarray:
        return self.whole.select(records)

    @property
    def expected_points(self) -> int:
        return 0

    def chunks(self) -> Iterator[np.ndarray]:
        chunks = filter(len, self.read())
        if (first := next(chunks, None)) is None:
            raise EmptyPart
        yield first
        yield from chunks


def picked(source: Source, keeps: Callable[[np.ndarray], np.ndarray]) -> Part:
    """The points that `keeps` picks from the records."""
    return _part(source, lambda: (records.compress(keeps(records)) for records in source.chunks()))


def within(source: Source, boxes: np.ndarray) -> Part:
    """The points in any of some boxes (n, 4): west, south, east, north.

    Only the tiles and the COPC nodes that reach them are read.
    """
    low, high = boxes[:, :2], boxes[:, 2:]
    if isinstance(source, TileSet):
        near = (
            within(tile, boxes)
            for tile in source.tiles
            if ((low <= tile.header.maxs[:2]) & (high >= tile.header.mins[:2])).all(axis=1).any()
        )
        tiles = replace(source, tiles=tuple(_Tile(**vars(tile)) for tile in near))
        return _part(source, tiles.chunks)

    def read() -> Iterator[np.ndarray]:
        indexed = is_copc(source.path) and source.header.vlrs.get_by_id("copc", [1])
        for records in _nodes(source, low, high) if indexed else source.chunks():
            x, y, _ = source.world(records).T
            inside = np.zeros(len(x), bool)
            for west, south, east, north in boxes:
                inside |= (x >= west) & (x <= east) & (y >= south) & (y <= north)
            yield records.compress(inside)

    return _part(source, read)


@dataclass(frozen=True)
class _Tile(Part):
    """One of several, so it may be empty."""

    def chunks(self) -> Iterator[np.ndarray]:
        return filter(len, self.read())


def _nodes(source: Source, low: np.ndarray, high: np.ndarray) -> Iterator[np.ndarray]:
    """Box by box, each without the points of those before it."""
    with damage_reported(source.path):
        reader = laspy.CopcReader.open(str(source.path))
    with reader:
        for number, box in enumerate(zip(low, high)):
            with damage_reported(source.path):
                records = reader.query(laspy.copc.Bounds(*box)).array
            plan = source.world(records)[:, None, :2]
            inside = np.all((plan >= low[: number + 1]) & (plan <= high[: number + 1]), axis=2)
            yield records[inside[:, -1] & ~inside[:, :-1].any(axis=1)]


def _part(source: Source, read: Callable[[], Iterator[np.ndarray]]) -> Part:
    attributes = {field.name: getattr(source, field.name) for field in fields(Source)}
    return Part(**attributes, read=read, whole=source)
