"""Sorts a cloud's points into square sheets on disk, so that any size and order can be paired."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...cloud.source import Source
from ...grids import bounds_of, groups, pack
from ..categories import CloudCategories

POINT = np.dtype([("xyz", "f8", 3), ("category", "i2"), ("confidence", "u1"), ("mark", "f8")])
SHEET_POINTS = 1_000_000


@dataclass(frozen=True)
class Sheets:
    """`side` is in the units of the points."""

    folder: Path
    side: float

    def add(self, points: np.ndarray, margin: float = 0.0) -> set[int]:
        """Append points, also to other sheets that they lie within `margin` of."""
        self.folder.mkdir(exist_ok=True)
        x, y = (points["xyz"][:, axis] for axis in range(2))
        written: list[np.ndarray] = []
        sheets = set()
        for across, up in itertools.product({-margin, margin}, repeat=2):
            keys = pack((x + across) // self.side + 2**30, (y + up) // self.side + 2**30)
            new = np.flatnonzero(np.all([keys != old for old in written] or [keys == keys], axis=0))
            for key, rows in groups(keys[new]):
                sheets.add(key)
                with (self.folder / str(key)).open("ab") as file:
                    file.write(points[new[rows]].data)
            written.append(keys)
        return sheets

    def read(self, key: int) -> np.ndarray:
        path = self.folder / str(key)
        return np.fromfile(path, POINT) if path.exists() else np.zeros(0, POINT)


def sheet_side(source: Source, least: float) -> float:
    """About SHEET_POINTS to a sheet. Stale bounds in the header only make them uneven."""
    area = np.nan_to_num(np.prod(np.abs(source.header.maxs - source.header.mins)[:2]))
    return float(
        np.clip(math.sqrt(area * SHEET_POINTS / source.header.point_count), least, 250 * least)
    )


def read_points(source: Source, categories: CloudCategories) -> Iterator[np.ndarray]:
    """Chunks of POINT, but those withheld or filtered out. `mark` tells duplicates apart."""
    for records in source.chunks():
        fields = source.fields(records)
        points = np.zeros(len(records), POINT)
        points["xyz"], points["category"] = source.world(records), categories.of(fields)
        points["confidence"] = categories.confidence(fields)
        points["mark"] = records["intensity"]
        if "gps_time" in source.header.point_format.standard_dimension_names:
            points["mark"] += records["gps_time"]
        yield points[(np.asarray(fields["withheld"]) == 0) & source.select(records)]


def extent(points: np.ndarray) -> np.ndarray:
    """The corners (2, 2) of some points in plan, or none."""
    return bounds_of(points["xyz"][:, :2]) if len(points) else np.zeros((0, 2))
