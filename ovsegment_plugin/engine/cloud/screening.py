"""Finds the points that take no part in classifying: marked ones, duplicates and noise."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np

from ...contract.job import Job
from ...contract.known_classes import NOISE_CODES
from ..grids import bounds_of, unpack
from ..jit import kernel
from ..reporting import Reporter
from .blocks import Block, IndexedCloud
from .crs import Frame
from .noise.detection import HIGH_NOISE, VALID, compute_halo_width, detect_noise
from .source import Source
from .survey import Survey

# The values of a block's `status` that follow those of `noise`.
MARKED, DUPLICATE = HIGH_NOISE + 1, HIGH_NOISE + 2
ALL_CODES = range(256)
_HASH_FACTOR = 0x2545F4914F6CDD1D


def is_unmarked(source: Source, records: np.ndarray) -> np.ndarray:
    """Return which `records` the file marks neither as noise nor as withheld, bool (n,)."""
    fields = source.fields(records)
    return ~np.isin(fields["classification"], NOISE_CODES) & (np.asarray(fields["withheld"]) == 0)


def choose_noise_candidates(job: Job) -> Collection[int]:
    return ALL_CODES if job.noise == "detect" else ()


def screen_points(
    cloud: IndexedCloud, survey: Survey, noise_candidate_codes: Collection[int], report: Reporter
) -> IndexedCloud:
    """Save two arrays in each block, and return `cloud` as measured from its valid points.

    - `status`, uint8 (records,);
    - `duplicates`, int64 (2, k): the row of each duplicate, and that of the first point there.
    """
    blocks = list(cloud.all_blocks.values())

    def compute_spacing() -> float:
        return survey.compute_spacing(block.load("excluded") for block in blocks)

    find_duplicates = partial(_save_duplicates, cloud)
    lowest = cloud.crew.run("duplicates", find_duplicates, blocks, report.span("index", 0.7, 0.75))
    if noise_candidate_codes:
        # The next step adds to `excluded`, so a resumed run must not measure this again.
        spacing = cloud.crew.once("distinct spacing", compute_spacing)
        find_noise = partial(_save_noise, cloud, spacing, list(noise_candidate_codes))
        lowest = cloud.crew.run("noise", find_noise, blocks, report.span("index", 0.75, 0.85))
    for block in blocks:
        (block.folder / "distinct.npy").unlink(missing_ok=True)
    # Grids start at the origin, which noise would otherwise move.
    origin = cloud.frame.origin.copy()
    origin[2] = min((z for z in lowest if z is not None), default=origin[2])
    return replace(
        cloud, frame=Frame(origin, cloud.frame.metres_per_unit), spacing=compute_spacing()
    )


def _save_duplicates(cloud: IndexedCloud, block: Block) -> float | None:
    """Also save `distinct`, the valid points in the local frame. Return their lowest world z."""
    records = cloud.records(block)
    rows = np.flatnonzero(is_unmarked(cloud.source, records))
    x, y, z = (records[axis].astype(np.int64) for axis in "XYZ")
    table = np.full(2 ** (len(rows).bit_length() + 1), -1, np.int32)
    hashes = ((x * _HASH_FACTOR + y) * _HASH_FACTOR + z) * _HASH_FACTOR
    originals = _find_first_occurrences(x, y, z, rows, hashes >> 32 & len(table) - 1, table)
    is_duplicate = originals != rows
    status = np.full(len(records), MARKED, np.uint8)
    status[rows] = np.where(is_duplicate, DUPLICATE, VALID)
    world = cloud.source.world(records)
    distinct = cloud.frame.world_to_local(world.take(rows[~is_duplicate], axis=0))
    block.save(
        distinct=distinct, duplicates=np.array([rows[is_duplicate], originals[is_duplicate]])
    )
    return _save_status(block, status, world)


def _save_noise(
    cloud: IndexedCloud, spacing: float, candidate_codes: list[int], block: Block
) -> float | None:
    """Add noise to `status`, and return the lowest world z of the valid points."""
    records, status = cloud.records(block), block.load("status")
    rows, distinct = np.flatnonzero(status <= HIGH_NOISE), block.mapped("distinct")
    if len(rows):
        halo = _load_halo(cloud, block, bounds_of(distinct), compute_halo_width(spacing))
        detected = detect_noise(np.concatenate([distinct, *halo]), spacing)[: len(rows)]
        codes = np.asarray(cloud.source.fields(records)["classification"])[rows]
        status[rows] = detected * np.isin(codes, candidate_codes)
    return _save_status(block, status, cloud.source.world(records))


def _save_status(block: Block, status: np.ndarray, world: np.ndarray) -> float | None:
    is_valid = status == VALID
    block.save(status=status, excluded=world[~is_valid])
    return float(world[:, 2].min(where=is_valid, initial=np.inf)) if is_valid.any() else None


def _load_halo(
    cloud: IndexedCloud, block: Block, bounds: np.ndarray, width: float
) -> list[np.ndarray]:
    """Return the other blocks' distinct points within `width` metres of `bounds` in plan."""
    block_radius, halo = math.ceil(width / cloud.block_size.min()), []
    (west, south), (east, north) = bounds[0, :2] - width, bounds[1, :2] + width
    keys = np.array(list(cloud.all_blocks))
    for key in keys[np.abs(unpack(keys) - unpack(block.key)).max(axis=1) <= block_radius].tolist():
        if key != block.key:
            xyz = cloud.all_blocks[key].mapped("distinct")
            x, y, _ = xyz.T
            halo.append(xyz[(x >= west) & (x <= east) & (y >= south) & (y <= north)])
    return halo


@kernel
def _find_first_occurrences(
    x: np.ndarray,
    y: np.ndarray,
    z: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """Return, for each of `rows`, the first of them with the same coordinates.

    `table` is an empty hash table of -1, and `slots` has each point's first position in it.
    """
    originals = np.empty_like(rows)
    for index in range(len(rows)):
        row = rows[index]
        slot = slots[row]
        while table[slot] >= 0:
            other = table[slot]
            if x[other] == x[row] and y[other] == y[row] and z[other] == z[row]:
                break
            slot = (slot + 1) % len(table)
        if table[slot] < 0:
            table[slot] = row
        originals[index] = table[slot]
    return originals
