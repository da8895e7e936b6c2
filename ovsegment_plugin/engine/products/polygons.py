"""Class polygons: the top view as patches that tile the cloud, each with its area."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...contract.products import Polygons
from ..cloud.top_view import TopView
from ..reporting import Reporter
from .census import entry, read_for_map, warn_of_empty_result
from .geopackage import write_geopackage
from .geopackage_ownership import check_geopackage_replaceable
from .outlines import outlines, to_world

LAYER = "classes"


def make_polygons(task: Polygons, report: Reporter, work: Path | None) -> dict[str, Any]:
    output = Path(task.output)
    check_geopackage_replaceable(output, LAYER, task.overwrite)
    with read_for_map(task, report, work) as (cloud, census, wanted):
        report.progress("make")
        top = TopView(cloud, task.cell, wanted)
        least = math.ceil((task.min_area or 0) / top.cell_area - 1e-6)
        found, parts = outlines(top, least), []
        for row in census.in_order(list(found)):
            # An island has no neighbour to join.
            shapes = found[row][shapely.area(found[row]) >= least]
            areas = np.round(shapely.area(shapes) * top.cell_area, 4)
            if len(shapes):
                shapes = to_world(shapely.simplify(shapes, 0), top)
                parts.append((census.all[row], shapes, {"area_m2": areas}))
        if not parts:
            warn_of_empty_result(task, report)
        report.progress("save")
        totals = write_geopackage(output, LAYER, cloud, parts, task.overwrite)
    classes = [entry(part[0], **total) for part, total in zip(parts, totals)]
    return {"output": str(output), "cell": top.metres, "classes": classes}
