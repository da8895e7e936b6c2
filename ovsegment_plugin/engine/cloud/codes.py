"""Turns labels into LAS codes, respecting the classes that a cloud already has."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...contract.classes import ClassRow, parse_codes, parse_relabel_codes
from ...contract.job import Job
from ...contract.known_classes import HIGH_NOISE_CODE, LOW_NOISE_CODE, OVERLAP_CODE
from ...contract.outputs import is_copc, tile_layout
from ..reporting import Reporter
from .area import Area
from .blocks import Block, IndexedCloud
from .layout import RESULT, choose_point_format
from .noise.detection import HIGH_NOISE, LOW_NOISE
from .tiles import TileSet
from .top_view import TopView

UNCLASSIFIED = 1
# Codes that are no specific class. Typed classes also refine vegetation and buildings.
GENERIC_CODES, GENERIC_CODES_FOR_TEXT = (0, 1, 2), (0, 1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class Counts:
    """Points by code and label. Of those `selected` some are `unseen`, and of these some `filled`.

    `noise` were detected in this run, and `protected` kept their code by default although they had
    a label. `areas` holds the square metres of each label, as seen from above.
    """

    by_code: np.ndarray
    by_label: np.ndarray
    selected: int
    unseen: int
    filled: int
    noise: int
    protected: int
    areas: np.ndarray


@dataclass(frozen=True)
class _CodePolicy:
    """`codes` is indexed by label, and the two masks (256,) by existing code."""

    codes: np.ndarray
    is_kept: np.ndarray
    is_protected: np.ndarray
    clears_rest: bool
    area: Area | None


def assign_codes(
    job: Job,
    cloud: IndexedCloud,
    table: Sequence[ClassRow],
    generic_codes: Collection[int],
    area: Area | None,
    report: Reporter,
) -> Counts:
    """Save `results` for every point, from each block's `label`, `confidence` and `views`."""
    codes = np.array([0, *(row.code for row in table)], np.uint8)
    replaceable_codes = {*generic_codes, *codes.tolist(), *parse_relabel_codes(job.relabel)}
    if _has_overlap_flag(job, cloud, table):
        replaceable_codes.add(OVERLAP_CODE)
    all_codes, clears_rest = np.arange(256), job.rest == "clear"
    is_protected = ~np.isin(all_codes, list(replaceable_codes)) & (not clears_rest)
    is_kept = np.isin(all_codes, list(parse_codes(job.keep)))
    policy = _CodePolicy(codes, is_kept, is_protected, clears_rest, area)
    counts = cloud.crew.run(
        "settle", partial(_assign_block_codes, policy, cloud), list(cloud.all_blocks.values())
    )
    by_code, by_label, protected, totals = (np.sum(part, axis=0) for part in zip(*counts))
    if protected.any():
        listed = ",".join(map(str, np.flatnonzero(protected)))
        report.warn(
            f"{protected.sum():,} points keep an existing class that this run cannot give; to "
            f"replace it, use --relabel={listed}."
        )
    selected, unseen, filled, noise = totals.tolist()
    areas = TopView(cloud).areas(len(codes))
    return Counts(by_code, by_label, selected, unseen, filled, noise, int(protected.sum()), areas)


def _has_overlap_flag(job: Job, cloud: IndexedCloud, table: Sequence[ClassRow]) -> bool:
    """Return whether every output file can mark overlap without using its code."""
    output, source = Path(job.output), cloud.source
    if isinstance(source, TileSet):
        output = Path("tile" + tile_layout(output)[1])
    inputs = source.tiles if isinstance(source, TileSet) else [source]
    format_ids = {tile.header.point_format.id for tile in inputs}
    return all(
        choose_point_format(format_id, table, is_copc(output)) >= 6 for format_id in format_ids
    )


def _assign_block_codes(policy: _CodePolicy, cloud: IndexedCloud, block: Block) -> list[list[int]]:
    """Return counts by code, by label and by protected code, and the four totals of `Counts`."""
    records, rows, status = cloud.records(block), block.load("rows"), block.load("status")
    old = np.array(cloud.source.fields(records)["classification"])
    label, confidence, views = np.zeros((3, len(old)), np.uint8)
    is_selected = np.zeros(len(old), bool)
    if len(rows):
        label[rows], confidence[rows] = block.mapped("label"), block.mapped("confidence")
        views[rows], is_selected[rows] = block.mapped("views"), block.mapped("in_area")
    duplicates, originals = block.load("duplicates")
    for values in (label, confidence, views, status):
        values[duplicates] = values[originals]
    is_noise = (status == LOW_NOISE) | (status == HIGH_NOISE)
    inactive = np.union1d(duplicates, np.flatnonzero(is_noise))
    is_selected[inactive] = cloud.source.select(records[inactive])
    if policy.area:
        is_selected[inactive] &= policy.area(cloud.source.world(records[inactive]))

    is_free = is_selected & ~policy.is_kept[old]
    protected = np.bincount(old[is_free & policy.is_protected[old] & (label > 0)], minlength=256)
    is_free &= ~policy.is_protected[old]
    label *= is_free
    rest = np.where(is_free, UNCLASSIFIED, old) if policy.clears_rest else old
    new, new_noise = np.where(label, policy.codes[label], rest), is_noise & is_free
    new[new_noise] = np.where(status[new_noise] == LOW_NOISE, LOW_NOISE_CODE, HIGH_NOISE_CODE)
    results = np.empty(len(old), RESULT)
    results["classification"], results["label"] = new, label
    results["confidence"], results["views"] = confidence * (label > 0), views * is_selected
    block.save(results=results, category=label[rows])
    is_unseen = is_selected & ~is_noise & (views == 0)
    totals = (is_selected, is_unseen, is_unseen & (label > 0), new_noise)
    return [
        np.bincount(new, minlength=256).tolist(),
        np.bincount(label, minlength=len(policy.codes)).tolist(),
        protected.tolist(),
        [int(np.count_nonzero(mask)) for mask in totals],
    ]
