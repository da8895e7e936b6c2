"""The index stage: measures a cloud, then splits it into blocks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.errors import InputError
from ..arrays import save_array, written_whole
from ..grids import bounds_of, groups, histogram_median, scramble, unpack
from ..jit import kernel
from ..reporting import Reporter
from ..running.crew import Crew
from .area import Area
from .blocks import CUBE_BITS, RUN, Block, Chunk, Cube, IndexedCloud, compute_margin
from .colour_depth import count_dark_points, has_mixed_depths, scale_8_bit_colours
from .crs import Frame
from .noise.detection import VALID
from .screening import ALL_CODES, screen_points
from .source import Source
from .survey import Survey, copy_and_measure

SAMPLE_POINTS = 200_000
_LEAST_ECHOES = 0.005
_CURVE_BITS = 15


def index_cloud(
    source: Source,
    folder: Path,
    block_points: int,
    report: Reporter,
    area: Area | None = None,
    also_seen: Area | None = None,
    may_be_inactive: bool = False,
    crew: Crew | None = None,
    describe: bool = True,
    noise_candidate_codes: Collection[int] = ALL_CODES,
) -> IndexedCloud:
    """Split `source` into blocks of at most about `block_points` points, under `folder`.

    Points `in_area` may get a class. Those and any in `also_seen` are `wanted` in the views.
    Unless it is to `describe` them, blocks have only records, which is all that writing needs.
    Only points with one of `noise_candidate_codes` can be detected as noise.
    """
    folder.mkdir(exist_ok=True)
    crew = crew or Crew()
    survey = copy_and_measure(source, folder, crew, report)
    frame = Frame(survey.bounds[0], source.metres_per_unit)
    spacing = survey.compute_spacing()
    cube = _choose_cube(source, survey, block_points, 2 * compute_margin(spacing))

    tables = crew.run(
        "sort", partial(_sort, source, cube), survey.copies, report.span("index", 0.6, 0.7)
    )
    chunks, parts, total = [], defaultdict(list), 0
    for copy, table in zip(survey.copies, tables):
        copy.unlink(missing_ok=True)
        chunks.append(Chunk(copy.with_suffix(".sorted"), total))
        for key, start, stop in table:
            parts[key].append((chunks[-1], start, stop))
            total += stop - start
    blocks = {key: Block(key, folder / str(key), np.zeros(0), parts[key]) for key in sorted(parts)}
    for block in blocks.values():
        block.folder.mkdir(exist_ok=True)
    cloud = IndexedCloud(source, folder, frame, cube, spacing, survey.codes, chunks, blocks, crew)
    if not describe:
        return cloud

    cloud = screen_points(cloud, survey, noise_candidate_codes, report)
    work = partial(_describe, cloud, area, also_seen, max(1, total // SAMPLE_POINTS))
    summaries = crew.run("blocks", work, list(blocks.values()), report.span("index", 0.85))
    cloud = _apply_block_summaries(cloud, summaries)
    if not cloud.blocks and not may_be_inactive:
        raise InputError(
            f"Every point of {source.path} is noise or withheld; clear those marks or choose "
            "another cloud."
        )
    if area and cloud.blocks and not any(summary["in_area"] for summary in summaries):
        raise InputError(
            f"No point of {source.path} lies in the area of interest; check its place and CRS."
        )
    if not (may_be_inactive or any(summary["selected"] for summary in summaries)):
        raise InputError(f"No point of {source.path} passes the filter; change it or remove it.")
    if has_mixed_depths(cloud.white, [summary["dark_counts"] for summary in summaries]):
        cloud.each_block("colour depth", scale_8_bit_colours, report.span("index", 1))
    return cloud


def create_empty_cloud(source: Source, directory: Path) -> IndexedCloud:
    """Return a cloud with the header of `source` and no blocks."""
    directory.mkdir(exist_ok=True)
    frame, cube = (
        Frame(source.position, source.metres_per_unit),
        Cube(source.position, np.ones(3), 0),
    )
    return IndexedCloud(source, directory, frame, cube, 0.5, frozenset(), [], {}, Crew())


def _choose_cube(
    source: Source, survey: Survey, block_points: int, min_block_metres: float
) -> Cube:
    is_geographic = source.crs and source.crs.is_geographic
    proportions = 1 / source.metres_per_unit if is_geographic else np.ones(3)
    extent = float((np.ptp(survey.bounds, axis=0) / proportions).max())
    size, level = max(extent, 1e-3) * (1 + 1e-6) * proportions, 0
    side_metres = (size * source.metres_per_unit)[:2].min()
    while True:
        cube = Cube(survey.bounds[0], size, level)
        block = np.unique(cube.block_keys(survey.centres), return_inverse=True)[1]
        fullest = np.bincount(block, survey.counts).max()
        if fullest <= block_points or side_metres / 2 ** (level + 1) < min_block_metres:
            return cube
        level += 1


def _sort(source: Source, cube: Cube, copy: Path) -> list[tuple[int, int, int]]:
    """Make a Chunk of a copy. Returns each block's key, and where its records start and stop."""
    records = np.fromfile(copy, source.header.point_format.dtype())
    keys, rows = zip(*groups(cube.block_keys(source.world(records))))
    order, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)]).tolist()
    with written_whole(copy.with_suffix(".sorted")) as file:
        file.write(records.take(order).data)
    save_array(copy.with_suffix(".npy"), order.astype(np.int32))
    return list(zip(keys, ends, ends[1:]))


def _describe(
    cloud: IndexedCloud, area: Area | None, also_seen: Area | None, every: int, block: Block
) -> dict[str, Any]:
    """Save a block's first arrays, with one in `every` point as its sample."""
    source, frame, cube, records = cloud.source, cloud.frame, cloud.cube, cloud.records(block)
    sides = cloud.block_size
    # The curve's cells follow the points' spacing, so it is the same curve for any blocks.
    bits = int(np.clip(np.log2(sides[0] / cloud.spacing), 0, _CURVE_BITS))
    rows = np.flatnonzero(block.mapped("status") == VALID)
    places = _places_on_curve(
        cube.steps(source.world(records)), rows, CUBE_BITS - cube.level - bits, bits
    )
    rows = np.sort(places).astype(np.uint32)
    records, ids = records.take(rows), block.numbers()[rows]

    world, colour, fields = source.world(records), source.colours(records), source.fields(records)
    xyz, in_area = frame.world_to_local(world), area(world) if area else np.ones(len(world), bool)
    wanted, centre = in_area & source.select(records), (unpack(block.key) + 0.5) * sides
    x, y = (np.abs(xyz[:, axis] - centre[axis]) - sides[axis] / 2 for axis in (0, 1))
    rim, runs = np.flatnonzero(np.maximum(x, y) >= -cloud.margin), run_bounds(xyz)
    # A pulse that went on after this echo passed through something.
    passed = np.asarray(fields["return_number"]) < np.asarray(fields["number_of_returns"])
    block.save(xyz=xyz, ids=ids, rows=rows, rim=rim, runs=runs, colour=colour, passed=passed)
    block.save(in_area=wanted, wanted=wanted | also_seen(world) if also_seen else wanted)
    block.save(sample=xyz[wanted & (scramble(ids) <= 0xFFFFFFFF // every)])
    block.save(intensities=np.bincount(fields["intensity"]))
    return {
        "bounds": bounds_of(runs.reshape(-1, 3)).tolist() if len(xyz) else [],
        "shades": bounds_of(colour).tolist() if len(xyz) else [],
        "in_area": bool(in_area.any()),
        "selected": bool(wanted.any()),
        "active": len(xyz),
        "has_black_points": not (colour[:, 0] | colour[:, 1] | colour[:, 2]).all(),
        "dark_counts": count_dark_points(colour),
        "echoes": int(np.count_nonzero(passed)),
    }


def _apply_block_summaries(cloud: IndexedCloud, summaries: list[dict[str, Any]]) -> IndexedCloud:
    blocks, intensities = cloud.all_blocks.values(), np.zeros(2**16, np.int64)
    for histogram in (block.load("intensities") for block in blocks):
        intensities[: len(histogram)] += histogram
    recorded, shades = (
        intensities[1:],
        {tuple(shade) for summary in summaries for shade in summary["shades"]},
    )
    save_array(cloud.folder / "sample.npy", np.concatenate([b.load("sample") for b in blocks]))
    return replace(
        cloud,
        white=max([255, *(2 ** max(shade).bit_length() - 1 for shade in shades)]),
        has_colour=len(shades) > 1,
        has_black_points=any(summary["has_black_points"] for summary in summaries),
        has_echoes=sum(summary["echoes"] for summary in summaries)
        > _LEAST_ECHOES * sum(summary["active"] for summary in summaries),
        usual_intensity=1 + histogram_median(recorded) if np.count_nonzero(recorded) > 1 else 0,
        all_blocks={
            b.key: replace(b, bounds=np.array(summary["bounds"]))
            for b, summary in zip(blocks, summaries)
        },
    )


@kernel
def _places_on_curve(steps: np.ndarray, rows: np.ndarray, shift: int, bits: int) -> np.ndarray:
    """For each of the `rows`: its cell's Morton number in plan, and in the low half that row."""
    places = np.empty(len(rows), np.int64)
    for at in range(len(rows)):
        x, y, place = steps[rows[at], 0] >> shift, steps[rows[at], 1] >> shift, 0
        for bit in range(bits):
            place |= ((x >> bit & 1) << 1 | y >> bit & 1) << 2 * bit
        places[at] = place << 32 | rows[at]
    return places


@kernel
def run_bounds(xyz: np.ndarray) -> np.ndarray:
    """The lowest and highest corner (runs, 2, 3) of each RUN of points."""
    bounds = np.empty(((len(xyz) + RUN - 1) // RUN, 2, 3))
    for run in range(len(bounds)):
        for axis in range(3):
            low = high = xyz[run * RUN, axis]
            for i in range(run * RUN, min(run * RUN + RUN, len(xyz))):
                low, high = min(low, xyz[i, axis]), max(high, xyz[i, axis])
            bounds[run, 0, axis], bounds[run, 1, axis] = low, high
    return bounds
