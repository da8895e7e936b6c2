"""Writes what each photo said of the area: its masks, and its scores at the topmost points."""

import contextlib
import io
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from ...contract.classes import ClassRow
from ...contract.preview import SCHEMA
from ..cloud.blocks import IndexedCloud
from ..grids import lowest_in_group, pack
from ..lifting.evidence import UNSCORED, Evidence, LabelMap, load_evidence
from ..lifting.visibility import sightings
from ..pipeline import Labelled
from ..views.picture import Size, Window
from ..views.plan import ViewPlan

_MOST_POINTS, _BEST = 20_000, 3
_BORDER, _LARGEST = 0.02, 1024  # a share of the photo, and pixels


def write_votes(path: Path, labelled: Labelled) -> None:
    cloud, ballot = labelled.cloud, labelled.ballot
    top, cell = _topmost(cloud)
    names = ["", *(row.name for row in labelled.table), *(ballot.background if ballot else ())]
    plans = [plan for sweep in ballot.sweeps for plan in sweep.plans] if ballot else []
    seen = [(plan, sightings(plan.view, top["xyz"], top["surfels"])) for plan in plans]
    path.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as file, file:
        file.executescript(SCHEMA)
        about = {"classes": names, "reach": 3 * cell / cloud.frame.metres_per_unit[:2].min()}
        file.execute("INSERT INTO about VALUES (?)", [json.dumps(about)])
        x, y, _ = cloud.frame.local_to_world(top["xyz"]).T
        columns = (np.arange(len(x)), x, y, top["results"]["label"], top["results"]["confidence"])
        file.executemany("INSERT INTO points VALUES (?, ?, ?, ?, ?)", _rows(*columns))

        cast = []
        for plan, sighted in seen:
            scores = np.zeros((len(x), len(names)), np.float32)
            views, evidence = np.zeros(len(x), np.int32), load_evidence(plan)
            evidence.vote(sighted, np.ones(len(sighted.rows)), True, scores, views)
            if (voted := views[sighted.rows] > 0).any():
                cast.append((plan, sighted, evidence, voted, scores[sighted.rows[voted], 1:]))
        cast.sort(key=lambda entry: -len(entry[-1]))
        for photo, (plan, sighted, evidence, voted, scores) in enumerate(cast):
            places = np.column_stack([sighted.across[voted], sighted.down[voted]])
            size = _size(plan)
            low = np.floor(np.maximum(places.min(axis=0) - _BORDER, 0) * size).astype(int)
            high = np.ceil(np.minimum(places.max(axis=0) + _BORDER, 1) * size).astype(int)
            window = (slice(low[1], high[1]), slice(low[0], high[0]))
            pictures = _picture(plan, size, window), _masks(evidence, size, window, labelled.table)
            name = Path(plan.view.camera.name).name if labelled.run["imagery"] == "photos" else ""
            file.execute("INSERT INTO photos VALUES (?, ?, ?, ?)", (photo, name, *pictures))

            weigh = ballot.weigh if ballot else None
            weights = weigh(plan.view, sighted)[voted] if weigh else np.ones(len(places))
            best = np.argsort(-scores, axis=1, kind="stable")[:, :_BEST]
            percent = np.rint(100 * np.take_along_axis(scores, best, axis=1)).astype(int)
            pairs = np.array(list(map(str, np.dstack([best + 1, percent]).tolist())))
            across, down = ((places * size - low) / (high - low)).T
            votes = (sighted.rows[voted], np.full(len(best), photo), across, down, weights, pairs)
            file.executemany("INSERT INTO votes VALUES (?, ?, ?, ?, ?, ?)", _rows(*votes))


def _rows(*columns: np.ndarray) -> list[tuple[object, ...]]:
    return list(zip(*(column.tolist() for column in columns)))


def _topmost(cloud: IndexedCloud) -> tuple[dict[str, np.ndarray], float]:
    """The highest point of each cell of the area, and the cells' width in metres."""
    parts = []
    for block in cloud.blocks:
        results = block.rows("results", block.load("rows"))
        inside = block.load("in_area")
        parts.append((block.load("xyz")[inside], block.load("surfels")[inside], results[inside]))
    xyz, surfels, results = map(np.concatenate, zip(*parts))
    cell = cloud.spacing * max(1.5, (len(xyz) / _MOST_POINTS) ** 0.5)
    rows = lowest_in_group(pack(*(xyz[:, :2] // cell).T), -xyz[:, 2])
    return {"xyz": xyz[rows], "surfels": surfels[rows], "results": results[rows]}, cell


def _size(plan: ViewPlan) -> Size:
    """As the model saw it."""
    if plan.grid:
        return plan.grid.width, plan.grid.height
    lens = plan.view.camera.lens
    scale = min(1, _LARGEST / max(lens.width, lens.height))
    return round(lens.width * scale), round(lens.height * scale)


def _picture(plan: ViewPlan, size: Size, window: Window) -> bytes:
    """Masks made elsewhere come without their photo."""
    return _encoded(next(plan.view.picture.windows(size, [window])), "JPEG") if plan.grid else b""


def _masks(evidence: Evidence, size: Size, window: Window, table: Sequence[ClassRow]) -> bytes:
    """Each pixel in the colour of its best class, and clear where that is none of the typed."""
    down, across = (np.mgrid[window] + 0.5) / np.reshape(size[::-1], (2, 1, 1))
    if isinstance(evidence, LabelMap):
        rows, columns = evidence.labels.shape
        labels = evidence.labels[(down * rows).astype(int), (across * columns).astype(int)]
    else:
        rows, columns = evidence.cells.shape
        at = [down * rows - 0.5, across * columns - 0.5]
        labels, best = np.zeros(down.shape, int), np.zeros(down.shape)
        for row in np.flatnonzero(evidence.scores.max(axis=0) > 0.05):
            own = evidence.scores[evidence.cells, row] * (evidence.cells >= 0)
            scores = ndimage.map_coordinates(own, at, order=1, mode="nearest")
            labels[scores > best], best = row + 1, np.maximum(best, scores)
    palette = np.zeros((max(UNSCORED, labels.max()) + 1, 4), np.uint8)
    palette[1 : len(table) + 1] = [(*bytes.fromhex(row.colour[1:]), 255) for row in table]
    return _encoded(palette[labels], "PNG")


def _encoded(pixels: np.ndarray, kind: str) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, quality=90)
    return file.getvalue()
