"""An evaluation, from the two files to its figures and its report."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....contract.atomic_write import publish_files
from ....contract.classes import NO_CLASS
from ....contract.cloud_options import CloudOptions
from ....contract.errors import InputError
from ....contract.evaluation import MAX_DISTANCE, Evaluation
from ...cloud.opening import open_source
from ...grids import bounds_of
from ...ownership import check_replaceable
from ...reporting import Reporter
from ...running.work import work_folder
from ..categories import Category, CloudCategories
from .maps import Maps
from .matching import match_classes
from .page import report_page
from .references import open_reference
from .scores import ScoredClass, errors_in_least_confident, list_classes, score
from .sheets import Sheets, extent, read_points, sheet_side


def evaluate(task: Evaluation, report: Reporter, work: Path | None = None) -> dict[str, Any]:
    """Score each point of the result that the reference has a class for."""
    started = time.perf_counter()
    task = task.settled()
    for output in filter(None, (task.report, task.scores)):
        check_replaceable(Path(output), task.overwrite)
    source = open_source(Path(task.result), report, CloudOptions(filter=task.filter))
    categories = CloudCategories(source)
    reference = open_reference(task, source, report)
    matching = match_classes(categories.all, reference.categories, task.merged(), task.ignored())
    numbers = {key: n for n, key in enumerate({*matching.result, *matching.reference})}
    found_class = np.array([numbers[key] for key in matching.result])
    true_class = np.array([numbers[key] if key else -1 for key in (*matching.reference, None)])

    with work_folder(work or task.new_work_folder(), private=True) as work:
        side = sheet_side(source, 4 * MAX_DISTANCE / source.metres_per_unit[:2].min())
        sheets, filled, corners = Sheets(work / "result", side), set(), []
        found = np.zeros(len(found_class), np.int64)
        for points in read_points(source, categories):
            filled |= sheets.add(points)
            corners += list(extent(points))
            found += np.bincount(points["category"], minlength=len(found))
            report.progress("result", found.sum() / source.header.point_count)
        if not filled:
            raise InputError(
                f"Every point of {task.result} is withheld or filtered out; choose another cloud."
            )
        offered = reference.load(Sheets(work / "reference", side), report)

        bounds = bounds_of(np.array(corners))
        maps = Maps(bounds, np.sqrt(np.prod(bounds[1] - bounds[0]) / found.sum()))
        pairs = np.zeros((len(reference.categories), len(found)), np.int64)
        by_confidence = np.zeros((101, 2), np.int64)
        for sheet in report.each("compare", sorted(filled)):
            points = sheets.read(sheet)
            truth = reference.truth(sheet, points)
            scored = true_class[truth] >= 0
            wrong = scored & (true_class[truth] != found_class[points["category"]])
            _tally(pairs, truth[scored], points["category"][scored])
            _tally(by_confidence, points["confidence"][scored], wrong[scored])
            if task.report:
                maps.add(points, np.where(scored, truth, -1), wrong)

    labelled = None if offered is None else int(offered[true_class[:-1] >= 0].sum())
    _check_overlap(task, int(pairs.sum()), labelled, report)
    classes = list_classes(matching, categories.all, reference.categories, pairs, found)
    _check_classes(classes, pairs, report)
    summary: dict[str, Any] = {
        "result": task.result,
        "reference": task.reference,
        "points": int(found.sum()),
    }
    summary |= score(classes, pairs)
    for figures, entry in zip(summary["classes"], classes):
        figures["result"] = _titles(categories.all, entry.result)
        figures["reference"] = _titles(reference.categories, entry.reference)
    sorted_out = errors_in_least_confident(by_confidence) if categories.has_confidence else None
    summary |= {"errors_in_least_confident_tenth": sorted_out, "warnings": report.warnings}
    contents = {Path(task.scores): json.dumps(summary, indent=1)} if task.scores else {}
    if task.report:
        contents[Path(task.report)] = report_page(summary, classes, maps.draw(classes))
    publish_files({path: text.encode() for path, text in contents.items()})
    return summary | {"report": task.report, "seconds": round(time.perf_counter() - started, 2)}


def _tally(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    cells = rows.astype(np.int64) * counts.shape[1] + columns
    counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)


def _titles(categories: Sequence[Category], rows: Sequence[int]) -> list[str]:
    return list(dict.fromkeys(categories[row].title for row in rows))


def _check_overlap(task: Evaluation, scored: int, labelled: int | None, report: Reporter) -> None:
    """`labelled` is how many points a reference cloud has to offer."""
    result, reference = Path(task.result).name, Path(task.reference).name
    if labelled == 0:
        raise InputError(
            f"The reference {task.reference} has only unclassified or ignored points; choose a "
            "classified one."
        )
    remedy = "check that both cover the same place, in the CRS that they state"
    if labelled:
        remedy = f"{remedy}, or give a matching distance if their points differ"
    if not scored:
        raise InputError(f"No point of {result} has a class in {task.reference}; {remedy}.")
    if labelled and scored < 0.99 * labelled:
        report.warn(
            f"{reference} has {labelled:,} labelled points, but only {scored:,} points of "
            f"{result} meet one; {remedy}."
        )


def _check_classes(classes: Sequence[ScoredClass], pairs: np.ndarray, report: Reporter) -> None:
    missing = [entry.name for entry in classes if entry.reference and not entry.result]
    spare = [
        entry.name
        for entry in classes
        if not entry.reference and entry.name != NO_CLASS and pairs[:, entry.result].any()
    ]
    if missing:
        report.warn(f"The result has no {', '.join(missing)}, which score 0.")
    if spare:
        report.warn(
            f"The reference has no {', '.join(spare)}, so those points count as wrong; merge "
            "them if it calls them something else."
        )
