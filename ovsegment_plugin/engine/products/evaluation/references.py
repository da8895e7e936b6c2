"""The two kinds of reference. Each gives the true category of a result's points, or -1."""

from pathlib import Path

import numpy as np
import pyproj
from scipy.spatial import KDTree

from ....contract.cloud_options import CloudOptions
from ....contract.errors import InputError
from ....contract.evaluation import Evaluation
from ....contract.outputs import EPT_METADATA
from ...cloud.crs import is_same_crs
from ...cloud.opening import open_source
from ...cloud.source import Source
from ...reporting import Reporter
from ...vectors import read_polygons
from ..categories import Category, CloudCategories, code_category
from .sheets import Sheets, read_points

MAX_POLYGON_CLASSES = 1000


class CloudReference:
    """A point takes the class of the reference's nearest point, if that is near enough."""

    def __init__(self, task: Evaluation, result: Source, report: Reporter) -> None:
        self._result, self._source = (
            result,
            open_source(Path(task.reference), report, CloudOptions(filter=task.reference_filter)),
        )
        self._categories = CloudCategories(self._source)
        self.categories = self._categories.all
        # Writing a cloud again moves a point by up to half a step on each axis.
        steps = (np.abs(s.header.scales) * s.metres_per_unit for s in (result, self._source))
        self._distance = max(task.distance or 0, 1e-3, *(float(step.max()) for step in steps))

    def load(self, sheets: Sheets, report: Reporter) -> np.ndarray:
        """Sort the points into `sheets`, in the result's frame, and count each category."""
        self._sheets, source, result = sheets, self._source, self._result
        counts = np.zeros(len(self.categories), np.int64)
        plans = [crs.to_2d() for crs in (source.crs, result.crs) if crs]
        move = None
        if len(plans) == 2 and not is_same_crs(plans[0], plans[1], source.position):
            move = pyproj.Transformer.from_crs(plans[0], plans[1], always_xy=True)
        margin = self._distance / result.metres_per_unit[:2].min()
        for points in read_points(source, self._categories):
            xyz = points["xyz"]
            if len(plans) == 2:
                xyz[:, 2] *= source.metres_per_unit[2] / result.metres_per_unit[2]
            if move:
                xyz[:, 0], xyz[:, 1] = move.transform(xyz[:, 0], xyz[:, 1])
            sheets.add(points[np.isfinite(xyz).all(axis=1)], margin)
            counts += np.bincount(points["category"], minlength=len(counts))
            report.progress("reference", counts.sum() / source.header.point_count)
        return counts

    def truth(self, sheet: int, points: np.ndarray) -> np.ndarray:
        known = self._sheets.read(sheet)
        if not len(known):
            return np.full(len(points), -1)
        origin, metres = points["xyz"][0], self._result.metres_per_unit
        here, there = (_positions((p["xyz"] - origin) * metres, p["mark"]) for p in (points, known))
        tree = KDTree(there, balanced_tree=False, compact_nodes=False)
        nearest = tree.query(here, distance_upper_bound=self._distance, workers=-1)[1]
        return np.append(known["category"], -1)[nearest]


class PolygonReference:
    """A point takes the class of the smallest polygon that it lies in, at any height."""

    def __init__(self, task: Evaluation, result: Source, report: Reporter) -> None:
        self._polygons, values = read_polygons(
            Path(task.reference), task.layer, task.field, result.crs, report
        )
        spellings = {value.casefold(): value for value in reversed(values)}
        if len(spellings) > MAX_POLYGON_CLASSES:
            raise InputError(
                f'The field "{task.field}" of {task.reference} has over {MAX_POLYGON_CLASSES} '
                "values; name the field that holds the classes."
            )
        names = list(dict.fromkeys(value.casefold() for value in values))
        rows = {name: row for row, name in enumerate(names)}
        self._category = np.array([*(rows[value.casefold()] for value in values), -1])
        self.categories = [
            code_category(int(name))
            if name.isdecimal() and int(name) < 256
            else Category((spellings[name],), None)
            for name in names
        ]

    def load(self, sheets: Sheets, report: Reporter) -> None:
        """Polygons are in memory already, and have no points to count."""

    def truth(self, sheet: int, points: np.ndarray) -> np.ndarray:
        return self._category[self._polygons.holding(points["xyz"][:, 0], points["xyz"][:, 1])]


def open_reference(
    task: Evaluation, result: Source, report: Reporter
) -> CloudReference | PolygonReference:
    path = Path(task.reference)
    is_cloud = path.suffix.lower() in (".las", ".laz", ".ply") or path.name == EPT_METADATA
    return (CloudReference if is_cloud else PolygonReference)(task, result, report)


def _positions(xyz: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Points in one place are set a hair apart, in the order of their marks, to pair one to one."""
    place = xyz @ np.array([1, np.pi * 100, np.e * 1e4])
    ordered = np.sort(place)
    rows = np.flatnonzero(np.isin(place, ordered[1:][ordered[1:] == ordered[:-1]]))
    rows = rows[np.lexsort((marks[rows], place[rows]))]
    rank = np.zeros(len(xyz))
    rank[rows] = np.arange(len(rows)) - np.searchsorted(place[rows], place[rows])
    return np.column_stack([xyz, 1e-7 * rank])
