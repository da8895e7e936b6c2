"""An input cloud, read as chunks of LAS records."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import laspy
import numpy as np
import pyproj

from ...contract.errors import InputError
from .point_filter import PointFilter
from .units import Units

CHUNK_POINTS = 1_000_000
MAX_POINTS = 2_000_000_000


class RecordReader(Protocol):
    """One file format. Records have the point format, scales and offsets of `header`."""

    header: laspy.LasHeader
    files: list[Path]

    def read_chunks(self, chunk_size: int) -> Iterator[np.ndarray]: ...

    def read_sample(self) -> np.ndarray:
        """Return a few records, quickly."""
        ...


@dataclass(frozen=True)
class Source:
    """An input cloud whose header has been read.

    `metres_per_unit` (3,) is true on the ground, at the `position` (3,) of a few of its points.
    """

    path: Path
    header: laspy.LasHeader
    crs: pyproj.CRS | None
    metres_per_unit: np.ndarray
    units: Units
    position: np.ndarray
    reader: RecordReader
    point_filter: PointFilter | None = field(default=None, kw_only=True)

    @property
    def files(self) -> list[Path]:
        return self.reader.files

    @property
    def expected_points(self) -> int:
        """Or 0 if that is not known."""
        return self.header.point_count

    def chunks(self) -> Iterator[np.ndarray]:
        """The raw point records, in the file's order."""
        with damage_reported(self.path):
            chunks, point_count = self.reader.read_chunks(CHUNK_POINTS), 0
        while True:
            with damage_reported(self.path):
                if (records := next(chunks, None)) is None:
                    if point_count != self.header.point_count:
                        raise EOFError("it holds another number of points than its header says")
                    return
            point_count += len(records)
            yield records

    def select(self, records: np.ndarray) -> np.ndarray:
        """Return which `records` pass the user's filter, bool (n,)."""
        if self.point_filter:
            return self.point_filter.select(records, self.header)
        return np.ones(len(records), bool)

    def fields(self, records: np.ndarray) -> laspy.PackedPointRecord:
        """Raw records with their bit fields reachable by name."""
        return laspy.PackedPointRecord(records, self.header.point_format)

    def world(self, records: np.ndarray) -> np.ndarray:
        """Coordinates (n, 3) in the cloud's own units."""
        xyz = np.empty((len(records), 3))
        for axis, name in enumerate("XYZ"):
            xyz[:, axis] = records[name] * self.header.scales[axis] + self.header.offsets[axis]
        return xyz

    def colours(self, records: np.ndarray) -> np.ndarray:
        """Red, green and blue (n, 3) as stored, or zeros for a cloud without them."""
        if "red" not in self.header.point_format.standard_dimension_names:
            return np.zeros((len(records), 3), np.uint16)
        return np.column_stack([records["red"], records["green"], records["blue"]])


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise InputError(f"The cloud {path} may not be read; check its permissions.") from error
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in lazrs is no Exception.
        raise InputError(
            f"The cloud {path} is truncated or damaged ({str(error)[:100]}); "
            "copy or export it again."
        ) from error
