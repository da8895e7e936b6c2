"""The teach stage: labels the patches by the examples, or corrects the labels that they have."""

import functools
from itertools import islice

import numpy as np

from ...contract.job import Job
from ..cloud.blocks import IndexedCloud
from ..grids import shares, totals
from ..refining import pooling
from ..refining.confidence import confidence
from ..refining.foliage import echo_share
from ..refining.patches import PatchSheets
from ..refining.placement import Hints, Placements
from ..reporting import Reporter
from .examples import Lesson
from .exemplars import gather_exemplars, with_anchors
from .habits import shown_placements
from .learners import Classifier, Corrector, Learner
from .signatures import Signatures, SignedSheet, carry_to_patches, sign

# The say that an object has over its patches, if it is over 8 m wide and if under 4 m.
_OBJECT_SAY, _SMALL_OBJECT_SAY = 0.2, 0.6
_LEAST_MOVING = 0.1
_ANCHOR_SHEETS = 4
_PAIRS_AT_ONCE = 4_000_000


def start_unlabelled(cloud: IndexedCloud, classes: int) -> None:
    """In place of a text model's result: each point that was seen votes for no class."""
    for block in cloud.blocks:
        views = block.load("looks_views")
        votes, blank = np.zeros((len(views), 1 + classes), np.float32), np.zeros_like(views)
        votes[:, 0] = views > 0
        block.save(votes=votes, views=views, label=blank, confidence=blank)


def teach(
    cloud: IndexedCloud,
    sheets: PatchSheets,
    lesson: Lesson,
    hints: Hints,
    job: Job,
    report: Reporter,
) -> list[str]:
    """Change `label` and `confidence` in each block. Returns where each class's examples lie."""
    carry_to_patches(cloud, sheets)
    opinion = "beliefs" if lesson.corrects and job.refinement == "objects" else "votes"
    signed = functools.lru_cache(_ANCHOR_SHEETS)(
        functools.partial(sign, sheets, echo_share=echo_share(sheets), opinion=opinion)
    )
    exemplars = gather_exemplars(sheets, signed, lesson.labels)
    learner: Learner
    if lesson.corrects:
        marked = (key for key in sheets.keys if sheets.load(key, "example").max() >= 0)
        anchored = with_anchors(exemplars, map(signed, islice(marked, _ANCHOR_SHEETS)))
        learner = Corrector(anchored, 1 + hints.typed, exemplars.taught)
    else:
        learner = Classifier(exemplars, 1 + hints.typed)
    stated = hints.stated[: hints.typed]
    placements = shown_placements(
        exemplars.habits * (not lesson.corrects), exemplars.taught, stated
    )
    for sheet in report.each("teach", sheets.keys):
        _teach_sheet(sheets, sheet, signed(sheet), learner, placements, job.fill)
    for block in cloud.blocks:
        taught, sure = (sheets.to_points(block, name, np.int16) for name in ("taught", "sure"))
        rows = np.flatnonzero(block.load("example") >= 0)
        taught[rows], sure[rows] = lesson.labels[block.rows("example", rows)], 100
        block.save(
            label=np.where(taught < 0, block.load("label"), taught).astype(np.uint8),
            confidence=np.where(taught < 0, block.load("confidence"), sure).astype(np.uint8),
        )
    return [placements.name(label) for label in range(1, 1 + hints.typed)]


def _teach_sheet(
    sheets: PatchSheets,
    sheet: int,
    signed: SignedSheet,
    learner: Learner,
    placements: Placements,
    fill: float,
) -> None:
    """Save `taught`, which is -1 where a patch keeps its label, and how `sure` that is."""
    patches, structure, own = signed.patches, signed.structure, signed.signatures
    size, fit = len(own.count), placements.fit(patches, structure, smooth_leaves=True)
    beliefs, step = np.zeros_like(fit), max(1, _PAIRS_AT_ONCE // learner.size)
    for start in range(0, size, step):
        part = slice(start, min(start + step, size))
        beliefs[part] = learner.beliefs(Signatures(*(v[part] for v in vars(own).values())))
    # A last column stands for keeping the label.
    keeping = np.maximum(0, 1 - totals(beliefs)) * (np.arange(len(beliefs)) < size)
    beliefs = shares(np.column_stack([beliefs * fit, keeping]))
    moving = beliefs.copy()
    moving[np.arange(size), own.label] = 0
    beliefs, moving = (_smoothed(values, signed, sheets.voxel) for values in (beliefs, moving))

    winner, rows = beliefs.argmax(axis=1), np.arange(len(beliefs))
    sure = np.rint(100 * confidence(shares(beliefs)[rows, winner], winner, patches))
    # Neighbours that merely have a label can support a change to it, but never start one.
    changed = (winner < fit.shape[1]) & (moving[rows, winner] > _LEAST_MOVING)
    changed &= pooling.within_reach(patches, sheets.voxel, fill)
    changed = changed[:size] & (winner[:size] != own.label)
    sheets.save(sheet, taught=np.where(changed, winner[:size], -1), sure=sure[:size])


def _smoothed(beliefs: np.ndarray, signed: SignedSheet, voxel: float) -> np.ndarray:
    """Along like surfaces, and over objects."""
    patches, objects = signed.patches, signed.structure.object
    beliefs = pooling.spread(beliefs, signed.structure, voxel)
    weights = patches.count / np.bincount(objects, patches.count)[objects]
    pooled = pooling.sums_by(objects, weights, beliefs, objects.max() + 1)[objects]
    say = np.interp(signed.structure.width, (4, 8), (_SMALL_OBJECT_SAY, _OBJECT_SAY))
    return beliefs + (patches.raised * say)[:, None] * (pooled - beliefs)
