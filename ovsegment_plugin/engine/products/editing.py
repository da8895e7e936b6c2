"""Extracts, merges and recodes classes. Every other attribute of a point stays as it is."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.classes import ClassRow, TypedClass
from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.job import Job
from ...contract.known_classes import FIRST_USER_CODE, known_code, known_colour
from ...contract.products import Extract, Recode, names_in
from ..cloud.index import create_empty_cloud, index_cloud
from ..cloud.las_writer import check_laz_can_hold
from ..cloud.layout import RESULT
from ..cloud.part import EmptyPart, picked
from ..cloud.provenance import read_provenance
from ..cloud.source import Source
from ..cloud.style import format_style
from ..cloud.tile_writer import publish_tiles, resolve_outputs
from ..cloud.tiles import TileSet, open_cloud
from ..cloud.write import publish_cloud, write_cloud
from ..reporting import Reporter
from ..running.work import work_folder
from .categories import Category, code_category
from .census import Census, entry, legend_of, warn_of_empty_result


def edit_classes(task: Extract | Recode, report: Reporter, work: Path | None) -> dict[str, Any]:
    """Points outside the task's filter are left out by `extract`, and unchanged by `recode`."""
    source = open_cloud(Path(task.cloud), CloudOptions.from_task(task), report, may_be_empty=True)
    census, output = Census(source), Path(task.output)
    kept, becomes = None, list(census.all)
    if isinstance(task, Extract):
        kept = census.choose(names_in(task.classes)) != task.invert
    else:
        becomes = _apply(task.parsed(), census)
    tiled, outputs = isinstance(source, TileSet), resolve_outputs(output, source, task.overwrite)

    with work_folder(work or task.new_work_folder(), task.output) as work:
        drafts, written = work / "drafts", []
        counts = np.zeros(2 * len(becomes), np.int64)
        drafts.mkdir()
        for tile, path in report.each("make", list(zip(census.tiles, outputs))):
            steps = Reporter() if tiled else report
            tile_counts = _rewrite(tile, census, kept, becomes, drafts / path.name, path, steps)
            counts += tile_counts
            if tile_counts.any():
                written.append(path)
        if not written:
            warn_of_empty_result(task, report)
        totals: dict[Category, int] = {}
        for categories, category_counts in zip((becomes, census.all), np.split(counts, 2)):
            for row in census.in_order(np.flatnonzero(category_counts).tolist()):
                totals[categories[row]] = totals.get(categories[row], 0) + int(category_counts[row])
        style = format_style(legend_of(list(totals)))
        if tiled:  # One empty tile keeps the CRS and the class names for the next step.
            paths = publish_tiles(drafts, written or outputs[:1], output, source.crs, style, report)
        else:
            paths = publish_cloud(drafts / output.name, output, style, task.overwrite, report)
    classes = [entry(category, points=count) for category, count in totals.items()]
    return paths | {"points": int(counts.sum()), "classes": classes}


def _rewrite(
    tile: Source,
    census: Census,
    kept: np.ndarray | None,
    becomes: Sequence[Category],
    draft: Path,
    output: Path,
    report: Reporter,
) -> np.ndarray:
    """Write one file's `draft`. Return its points by category, and then those filtered out."""

    def select(records: np.ndarray) -> np.ndarray:
        if kept is None:
            return np.ones(len(records), bool)
        return kept[census.of(tile, records)] & tile.select(records)

    folder, reading = draft.parents[1] / "cloud", report.within("read")
    try:
        cloud = index_cloud(picked(tile, select), folder, Job.block_points, reading, describe=False)
    except EmptyPart:
        cloud = create_empty_cloud(tile, folder)
    check_laz_can_hold(cloud, output)
    codes = np.array([category.code for category in (*becomes, *census.all)])
    counts = np.zeros(len(codes), np.int64)
    for block in report.each("make", cloud.all_blocks.values()):
        records = cloud.records(block)
        categories = census.of(tile, records) + len(becomes) * ~tile.select(records)
        results = np.zeros(len(categories), RESULT)
        results["classification"] = codes[categories]
        block.save(results=results)
        counts += np.bincount(categories, minlength=len(codes))
    table = _table(tile, census, becomes, *np.split(counts, 2))
    write_cloud(cloud, table, None, False, draft, output, report.within("save"))
    shutil.rmtree(folder)
    return counts


def _table(
    tile: Source,
    census: Census,
    becomes: Sequence[Category],
    counts: np.ndarray,
    unchanged_counts: np.ndarray,
) -> list[ClassRow]:
    """The record's rows keep their places, since `label` counts them. New classes follow."""
    changed = {
        (old.names, old.code): new
        for old, new, unchanged_count in zip(census.all, becomes, unchanged_counts)
        if new != old and not unchanged_count
    }
    record, table = read_provenance(tile.header), []
    for row in record.classes if record else ():
        keys = [key for key in changed if key[1] == row.code and row.name in key[0]]
        if new := changed.get(min(keys, key=lambda key: len(key[0]), default=((), -1))):
            renamed = {"name": new.name, "colour": new.colour} if len(new.names) < 2 else {}
            row = replace(row, code=new.code or 0, **renamed)  # type: ignore[arg-type]
        table.append(row)
    for new, count in zip(becomes, counts):
        if (
            count
            and new.names
            and not any(r.code == new.code and r.name in new.names for r in table)
        ):
            table.append(ClassRow(new.name, (new.name,), new.code or 0, new.colour))
    return table


def _apply(rules: Sequence[TypedClass], census: Census) -> list[Category]:
    """What each category becomes. Rules all act at once, so two codes can be swapped."""
    chosen = [census.choose(rule.wordings) for rule in rules]
    for row in np.flatnonzero(np.sum(chosen, axis=0) > 1):
        raise InputError(f'"{census.all[row].name}" is in two rules; put it in one.')
    becomes, taken = list(census.all), {rule.code for rule in rules}
    for rule, rows in zip(rules, map(np.flatnonzero, chosen)):
        members = [census.all[row] for row in census.in_order(rows.tolist())]
        code = rule.code if rule.code is not None else _code_for(rule, members, census, taken)
        taken.add(code)
        colour = rule.colour or known_colour(rule.name) or members[0].colour
        for row in rows:
            new = Category((rule.name,), code, colour)
            if rule.wordings == (rule.name,):  # Only the code changes.
                new = replace(becomes[row], code=code, colour=rule.colour or becomes[row].colour)
            elif rule.name.isdecimal():
                new = code_category(code)
            becomes[row] = new if new.names else code_category(code)
    return becomes


def _code_for(
    rule: TypedClass, members: Sequence[Category], census: Census, taken: set[int | None]
) -> int:
    """A number as the name, or else a code of the members that no other class has."""
    if rule.name.isdecimal() and int(rule.name) < 256:
        return int(rule.name)
    own = list(dict.fromkeys(member.code or 0 for member in members))
    if len(own) == 1:
        return own[0]
    others = {c.code for c in census.all if c.names and c not in members} | taken
    if free := [code for code in own if code not in others]:
        return next((code for code in free if code == known_code(rule.name)), free[0])
    raise InputError(
        f'Other classes share the codes in "{rule.name}"; give it one, as in '
        f"{rule.name}: a | b = {FIRST_USER_CODE}."
    )
