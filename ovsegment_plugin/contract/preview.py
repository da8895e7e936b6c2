"""A quick run on a small area, and the file of photos and votes that it leaves beside its cloud."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from .errors import InputError
from .job import Job
from .outputs import COPC, check_cloud, check_output, is_copc, split_name
from .task import option

# A photo's place is a fraction of its stored picture. `scores` is a JSON list of pairs: a row of
# the classes in `about`, and its score in percent.
SCHEMA = """
CREATE TABLE about (json TEXT);
CREATE TABLE photos (id INTEGER PRIMARY KEY, name TEXT, picture BLOB, masks BLOB);
CREATE TABLE points (id INTEGER PRIMARY KEY, x REAL, y REAL, label INTEGER, confidence INTEGER);
CREATE TABLE votes (point INTEGER, photo INTEGER, across REAL, down REAL, weight REAL, scores TEXT);
CREATE INDEX points_by_x ON points (x);
CREATE INDEX votes_by_point ON votes (point);
"""


@dataclass(frozen=True)
class Preview(Job):
    command = "preview"

    output: str = option("Preview", "The .copc.laz file for the area's points.", MISSING, "path")

    def checked_output(self) -> Path:
        check_cloud(self.cloud)
        output = check_output(Path(self.output), Path(self.cloud))
        if not self.area.strip():
            raise InputError("A preview needs an area; give polygons, or xmin,ymin,xmax,ymax.")
        if not is_copc(output):
            raise InputError(f"{output} cannot be written; give a file name ending in {COPC}.")
        return output


def votes_path(cloud: Path) -> Path:
    return cloud.with_name(split_name(cloud)[0] + ".votes.sqlite")


@dataclass(frozen=True)
class Vote:
    """What one photo said of a point: (class, percent), best first, and how much that counted."""

    photo: int
    place: tuple[float, float]
    weight: float
    scores: list[tuple[str, int]]


@dataclass(frozen=True)
class VotedPoint:
    """`name` is its class in the end, or empty. Its `votes` are in order of weight."""

    x: float
    y: float
    name: str
    confidence: int
    votes: list[Vote]


class Votes:
    """`photos` has the name of each, with the one that shows most of the area first.

    A view that was drawn has no name.
    """

    def __init__(self, cloud: Path) -> None:
        self._path = votes_path(cloud).absolute()
        about = json.loads(self._rows("SELECT json FROM about")[0][0])
        self._classes, self._reach = about["classes"], about["reach"]
        self.photos: list[str] = [name for (name,) in self._rows("SELECT name FROM photos")]

    def pictures(self, photo: int) -> tuple[bytes, bytes]:
        """The photo's part that shows the area, and its masks, as image files of one size."""
        return self._rows("SELECT picture, masks FROM photos WHERE id = ?", photo)[0]

    def at(self, x: float, y: float) -> VotedPoint | None:
        """The nearest of the points that show from above."""
        near = self._rows(
            "SELECT id, x, y, label, confidence FROM points "
            "WHERE x BETWEEN ?1 - ?3 AND ?1 + ?3 AND y BETWEEN ?2 - ?3 AND ?2 + ?3 "
            "ORDER BY (x - ?1) * (x - ?1) + (y - ?2) * (y - ?2) LIMIT 1",
            *(x, y, self._reach),
        )
        if not near:
            return None
        point, x, y, label, confidence = near[0]
        cast = self._rows(
            "SELECT photo, across, down, weight, scores FROM votes WHERE point = ? "
            "ORDER BY weight DESC",
            point,
        )
        votes = [
            Vote(photo, (u, v), weight, [(self._classes[c], n) for c, n in json.loads(scores) if n])
            for photo, u, v, weight, scores in cast
        ]
        return VotedPoint(x, y, self._classes[label], confidence, votes)

    def _rows(self, query: str, *values: object) -> list[Any]:
        """The file is not kept open, so that it can be deleted at any time."""
        address = f"{self._path.as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as file:
            return file.execute(query, values).fetchall()
