"""The main job, stage by stage. Each stage leaves its result in the work folder."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..contract.class_file import read_classes
from ..contract.classes import ClassRow, TypedClass, class_table, parse_codes
from ..contract.cloud_options import CloudOptions
from ..contract.job import OPTIONS, Job
from ..contract.scale import metres_per_pixel
from ..contract.task import PATH_KINDS
from .alignment.check import check_alignment
from .cloud.area import read_area
from .cloud.blocks import IndexedCloud
from .cloud.codes import GENERIC_CODES_FOR_TEXT, Counts, assign_codes
from .cloud.index import index_cloud
from .cloud.las_writer import check_laz_can_hold
from .cloud.opening import describe_units
from .cloud.provenance import read_provenance
from .cloud.screening import choose_noise_candidates
from .cloud.source import Source
from .cloud.tile_writer import writer_for
from .cloud.tiles import open_cloud
from .lifting.visibility import draw_depth_maps
from .lifting.voting import vote
from .lifting.weights import VoteWeights
from .models.checkpoints import choose_dino
from .models.workbench import Workbench
from .ownership import check_replaceable
from .refining.neighbours import describe_surfaces
from .refining.patches import gather_patches
from .refining.placement import Hints
from .refining.refine import refine
from .refining.terrain import measure_heights
from .refining.unit_check import check_units
from .reporting import Reporter
from .running import room
from .running.identity import digest
from .running.run import open_run
from .running.work import check_room
from .scoring.looks import Looks
from .scoring.masks import MaskScorer
from .scoring.scorer import Scorer, TextScorer
from .scoring.stages import Desk, Scoring
from .scoring.text_scorers import choose_checkpoints, load_text_scorer
from .teaching.appearance import TILING, lift_looks
from .teaching.examples import find_examples, read_examples
from .teaching.teach import start_unlabelled, teach
from .views.imagery import Imagery
from .views.plan import COVERED, COVERED_HASTILY, COVERED_ONCE
from .views.sweeps import Planner, Sweep

# Votes take a number per point and class, so a long class list gets smaller blocks.
_CLASSES_PER_FULL_BLOCK = 24


@dataclass(frozen=True)
class Ballot:
    """What voted, how much each view counted, and the names of the classes past the typed ones."""

    sweeps: list[Sweep]
    weigh: VoteWeights | None
    background: list[str]


@dataclass(frozen=True)
class Labelled:
    """A cloud whose blocks hold their `results`. `run` is what its record says."""

    cloud: IndexedCloud
    table: list[ClassRow]
    run: dict[str, Any]
    counts: Counts
    ballot: Ballot | None


def classify(job: Job, report: Reporter, work: Path | None = None) -> dict[str, Any]:
    """Run a job and return its summary. `work`, beside the output, is made and removed."""
    job = job.settled()
    source = open_cloud(Path(job.cloud), CloudOptions.from_task(job), report)
    write = writer_for(job, source)
    return label_cloud(
        job,
        source,
        report,
        work,
        lambda done: write(job, done.cloud, done.table, done.run, done.counts, report),
    )


def label_cloud(
    job: Job,
    source: Source,
    report: Reporter,
    work: Path | None,
    write: Callable[[Labelled], dict[str, Any]],
    hasty: bool = False,
) -> dict[str, Any]:
    """The stages. A `hasty` run is content with one good view of each surface."""
    started = time.perf_counter()
    if job.overlay:
        check_replaceable(Path(job.overlay), job.overwrite)
    for flag in job.find_unused_options():
        report.warn(f"{flag} has no effect with this imagery and model.")
    examples = read_examples(job.examples, source, report)
    typed = (
        examples.classes() if examples and not job.classes.strip() else read_classes(job.classes)
    )
    area = read_area(job.area, source, report)
    also_seen = examples.surroundings(source) if examples else None
    imagery = Imagery(job, report)
    checkpoints, bench = choose_checkpoints(job), Workbench(job, report)
    dino = choose_dino(next(iter(checkpoints), None), job.companion) if examples else None

    inputs = [
        typed,
        area,
        also_seen,
        examples and examples.names,
        bool(job.masks),
        imagery.kind,
        hasty,
    ]

    with open_run(job, source, inputs, work, report) as run:
        check_room(run.folder, room.for_points(source, 1 + len(typed)))
        block_points = int(job.block_points / max(1, len(typed) / _CLASSES_PER_FULL_BLOCK))
        cloud = index_cloud(
            source,
            run.folder / "cloud",
            block_points,
            report,
            area,
            also_seen,
            crew=run.crew,
            noise_candidate_codes=choose_noise_candidates(job),
        )
        check_laz_can_hold(cloud, Path(job.output))
        if not hasty:  # A preview has too few roofs to judge by.
            check_units(cloud)
        table = _class_table(job, typed, cloud, report)
        finest = min(metres_per_pixel(row.scale) or np.inf for row in table)
        views = imagery.views(cloud, run.folder, finest)
        models = [checkpoint.identity for checkpoint in checkpoints]
        run.journal.expect("imagery", digest([imagery.identity(views), models]))
        alignment = {"verdict": "not checked"}
        if imagery.kind != "rendered" and not (job.masks or job.skip_alignment):
            alignment = check_alignment(job, cloud, views, report)
        scorer: Scorer | None = None
        if job.masks:
            scorer = MaskScorer(table, cloud)
        elif checkpoints:
            scorer = load_text_scorer(table, checkpoints, bench)
        looks = dino and Looks(dino, bench)
        columns = 1 + len(scorer.traits if scorer else table)
        check_room(run.folder, room.for_points(source, columns) + room.for_views(cloud, views))
        if isinstance(scorer, MaskScorer):
            scorer.read(cloud, views, imagery.folder, report)

        by_objects = job.refinement == "objects"
        describe = partial(describe_surfaces, paper=not by_objects)
        cloud.each_block("surfaces", describe, report.span("terrain", 0, 0.6))
        if by_objects or examples:
            measure_heights(cloud, report)
        lesson = examples and find_examples(cloud, examples, table, bool(scorer), report)
        draw_depth_maps(cloud, views, report)
        covered = (
            COVERED_HASTILY if hasty else COVERED if imagery.kind == "photos" else COVERED_ONCE
        )
        covered *= job.tiles == "best"
        planner = Planner(cloud, views, imagery.resolution(cloud), covered, report)
        looked_at = planner.plan(TILING) if looks else []

        hints, scoring, ballot = Hints.blank(table), Scoring(np.zeros(len(table))), None
        if scorer:
            hints, scoring, ballot = _lift_scores(bench, cloud, scorer, table, planner)
        if looks:
            lift_looks(cloud, looked_at, looks, report)
        if not scorer:
            start_unlabelled(cloud, len(table))
        sheets = gather_patches(cloud, not hints.blur, report) if by_objects or lesson else None
        placements = refine(cloud, sheets, hints, job, report) if scorer else []
        if lesson and sheets:
            shown = teach(cloud, sheets, lesson, hints, job, report)
            placements = placements or shown

        record = {**(scorer.description if scorer else {"scorer": "examples"}), **bench.describe()}
        record |= {"imagery": imagery.kind, "area": bool(area)}
        record |= {"examples": lesson.counts} if lesson else {}
        report.progress("write")
        counts = assign_codes(job, cloud, table, GENERIC_CODES_FOR_TEXT, area, report)
        stored = record | describe_units(source) | {"options": _public_options(job)}
        summary = write(Labelled(cloud, table, stored, counts, ballot))

    for label, entry in enumerate(summary["classes"], 1):
        entry["threshold"] = round(float(scoring.thresholds[label - 1]), 4)
        entry["placement"] = placements[label - 1]
    if summary["unseen"] > summary["in_area"] / 2 and imagery.kind == "photos":
        share = summary["unseen"] / summary["in_area"]
        report.warn(
            f"No photo sees {share:.0%} of the points; check that the cameras fit the cloud."
        )
    if summary["unlabelled"] == summary["points"] and not summary["protected"]:
        report.warn("No point got a class; try other wordings, or add examples.")
    return summary | {
        **record,
        "alignment": alignment,
        **planner.describe(),
        "seconds_per_tile": scoring.seconds_per_tile,
        "model_busy": scoring.busy,
        "resumed_pieces": run.journal.resumed,
        "warnings": report.warnings,
        "seconds": round(time.perf_counter() - started, 2),
    }


def _lift_scores(
    bench: Workbench,
    cloud: IndexedCloud,
    scorer: Scorer,
    table: Sequence[ClassRow],
    planner: Planner,
) -> tuple[Hints, Scoring, Ballot]:
    """Plan, score, threshold and vote. Returns what refinement should know, and the thresholds."""
    job, report = bench.job, bench.report
    scales = [row.scale for row in table]
    # The background needs no sweep of its own.
    scales += [scales[0] * all(scales)] * len(scorer.background)
    sweeps = planner.sweeps(scorer.tiling, scales)
    plans = [plan for sweep in sweeps for plan in sweep.plans]
    scoring = Scoring(np.zeros(len(table)))
    if isinstance(scorer, TextScorer):
        with contextlib.closing(scorer):
            scoring = Desk(scorer, table, bench).lift(cloud.crew, plans)
    blur = scorer.blur * sweeps[0].resolution
    views = list({plan.view.folder: plan.view for plan in plans}.values())
    weigh = VoteWeights(views, blur) if job.voting == "soft" else None
    vote(cloud, sweeps, weigh, report)
    stated = [*(row.placement for row in table), *(entry.placement for entry in scorer.background)]
    ballot = Ballot(sweeps, weigh, [entry.name for entry in scorer.background])
    return Hints(scorer.traits, stated, len(table), blur), scoring, ballot


def _public_options(job: Job) -> dict[str, Any]:
    """Paths stay out of the record, since results are passed on."""
    private = {
        "model",
        "companion",
        "classes",
        "background",
        "trusted_revision",
        "scheduler",
        "overwrite",
    }
    return {
        name: value
        for name, value in asdict(job).items()
        if OPTIONS[name].metadata["kind"] not in PATH_KINDS and name not in private
    }


def _class_table(
    job: Job, typed: Sequence[TypedClass], cloud: IndexedCloud, report: Reporter
) -> list[ClassRow]:
    usual = class_table(typed)
    if job.masks:  # Their pixels were numbered with no knowledge of the cloud.
        return usual
    earlier = read_provenance(cloud.source.header)
    in_use = cloud.codes_in_use | parse_codes(job.keep)
    table = class_table(typed, in_use, earlier.classes if earlier else ())
    if moved := [
        f"{row.name}={row.code}" for row, old in zip(table, usual) if row.code != old.code
    ]:
        report.warn(
            f"Codes in use in this cloud led to {', '.join(moved)}; type those codes to get the "
            "same in other tiles."
        )
    return table
