"""Objects: each connected footprint of a class, with its size and height."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...contract.products import Objects
from ..cloud.blocks import IndexedCloud
from ..cloud.top_view import TopView
from ..refining.patches import RAISED
from ..refining.terrain import measure_heights
from ..reporting import Reporter
from ..vectors import Polygons
from .census import Census, entry, read_for_map, warn_of_empty_result
from .geopackage import Columns, write_geopackage
from .geopackage_ownership import check_geopackage_replaceable
from .ground_evidence import GROUND_CODES, find_footprints_near_ground
from .outlines import outlines, to_world

LAYER = "objects"
_SCRAP, _LARGEST_SCRAP = 0.25, 2.0  # a share of the usual footprint, and square metres
_TOUCH, _SMOOTHING, _PINHOLE = 0.25, 0.75, 16  # in cells
_LEAST_POINTS = 3
_NOISE_CANDIDATE_CODES = (0, 1, 2)  # These shape the terrain, and are no objects.
_RAISED_CODES = (5, 6)


def make_objects(task: Objects, report: Reporter, work: Path | None) -> dict[str, Any]:
    output = Path(task.output)
    check_geopackage_replaceable(output, LAYER, task.overwrite)
    with read_for_map(task, report, work, _NOISE_CANDIDATE_CODES) as (cloud, census, wanted):
        measure_heights(cloud, report.within("make", 0, 0.4))
        rows = census.in_order(
            np.flatnonzero(_standing(cloud, census) if wanted is None else wanted).tolist()
        )
        parts = [
            (census.all[row], *_find(cloud, census, row, task.min_area))
            for row in report.each("make", rows, 0.4)
        ]
        if not parts:
            warn_of_empty_result(task, report)
        if unknown_count := sum(int(np.isnan(part[2]["height_m"]).sum()) for part in parts):
            report.warn(
                f"{unknown_count} objects have no height, because {task.cloud} has no ground near "
                "them; count them in the whole cloud, or extract the ground too."
            )
        report.progress("save")
        totals = write_geopackage(output, LAYER, cloud, parts, task.overwrite, bold=True)
    return {
        "output": str(output),
        "classes": [entry(part[0], **total) for part, total in zip(parts, totals)],
    }


def _standing(cloud: IndexedCloud, census: Census) -> np.ndarray:
    """The classes with over a quarter of their points off the ground, as even shrubs have.

    Trees and buildings always count, and so does every class of a cloud that has no ground.
    """
    counts, raised_counts = np.zeros((2, len(census.all)))
    for block in cloud.blocks:
        category = block.load("category")
        counts += np.bincount(category, minlength=len(counts))
        raised_counts += np.bincount(category, block.load("height") > RAISED, len(counts))
    codes = [category.code or 0 for category in census.all]
    has_ground = not cloud.codes_in_use.isdisjoint((0, 1, *GROUND_CODES))
    is_raised = (raised_counts > counts / 4) | np.isin(codes, _RAISED_CODES) | (not has_ground)
    is_specific = [bool(c.names) or c.code not in (0, 1, 2, 12) for c in census.all]
    return (counts > 0) & is_raised & is_specific


def _find(
    cloud: IndexedCloud, census: Census, row: int, least: float | None
) -> tuple[np.ndarray, Columns]:
    """The footprints of the category `census.all[row]`, largest first."""
    wanted = np.arange(len(census.all)) == row
    top = TopView(cloud, wanted=wanted)
    pieces = next(iter(outlines(top).values()), np.empty(0, object))
    # Pieces that meet at a corner, as those of a slanting fence do, are one object.
    reaches = shapely.get_parts(
        shapely.union_all(shapely.buffer(pieces, _TOUCH, join_style="mitre"))
    )
    solid = np.array([_without_pinholes(shape) for shape in reaches], object)
    exact = shapely.buffer(solid, -_TOUCH, join_style="mitre")
    points, heights = _measure(cloud, wanted, to_world(solid, top))
    areas = shapely.area(exact) * top.cell_area
    order = np.argsort(-areas, kind="stable")
    if least is None and len(areas):
        # Half of the class's area lies in objects of this size or more, whatever the scraps.
        usual = areas[order][np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]
        least = min(_SCRAP * usual, _LARGEST_SCRAP)
    kept = order[((areas >= (least or 0)) & (points >= _LEAST_POINTS))[order]]

    smooth = shapely.simplify(exact[kept], _SMOOTHING)
    # Smoothing must not eat a thing that is only a few cells wide.
    true = np.abs(shapely.area(smooth) / shapely.area(exact[kept]) - 1) < 0.05
    shapes = np.where(true, smooth, exact[kept])
    origin = (top.origin - cloud.frame.origin[:2]) * cloud.frame.metres_per_unit[:2]
    local_shapes = shapely.transform(shapes, lambda cells: cells * top.cell_metres + origin)
    corners = shapely.get_coordinates(shapely.oriented_envelope(local_shapes)).reshape(-1, 5, 2)
    sides = np.linalg.norm(np.diff(corners[:, :3], axis=1), axis=2)
    has_ground = find_footprints_near_ground(cloud, census, row, local_shapes)
    figures = {
        "area_m2": shapely.area(shapes) * top.cell_area,
        "height_m": np.where(has_ground, heights[kept], np.nan),
        "length_m": sides.max(axis=1),
        "width_m": sides.min(axis=1),
    }
    columns = {name: np.round(values, 2) for name, values in figures.items()}
    return to_world(shapes, top), columns | {"points": points[kept]}


def _without_pinholes(shape: shapely.Polygon) -> shapely.Polygon:
    holes = [ring for ring in shape.interiors if shapely.Polygon(ring).area > _PINHOLE]
    return shapely.Polygon(shape.exterior, holes)


def _measure(
    cloud: IndexedCloud, wanted: np.ndarray, footprints: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The points in each footprint, and the metres of the highest above the ground."""
    points, heights = np.zeros(len(footprints), np.int64), np.zeros(len(footprints))
    for block in cloud.blocks if len(footprints) else ():
        own = np.flatnonzero(wanted[block.load("category")] & block.load("in_area"))
        x, y, _ = cloud.frame.local_to_world(block.rows("xyz", own)).T
        rows = Polygons(footprints).holding(x, y)
        points += np.bincount(rows[rows >= 0], minlength=len(points))
        np.maximum.at(heights, rows[rows >= 0], block.rows("height", own[rows >= 0]))
    return points, heights
