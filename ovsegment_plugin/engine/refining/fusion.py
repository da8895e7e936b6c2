"""The default refinement: what the images say, joined with what the geometry allows."""

from functools import partial

import numpy as np

from ..cloud.blocks import Block, IndexedCloud
from ..grids import ramp, shares, totals
from ..reporting import Reporter
from . import likeness, pooling, presence
from .confidence import confidence
from .foliage import echo_share
from .patches import PatchSheets
from .placement import Hints, Placements, infer_placements
from .structure import find_structure

# Every class keeps a trace of a vote, so that geometry can name what the images got wholly wrong.
_TRACE = 1e-4
# Evidence shrinks, by this power, with the share of it that was out of place.
_DOUBT = 0.7


def fuse(
    cloud: IndexedCloud, sheets: PatchSheets, hints: Hints, fill: float, report: Reporter
) -> Placements:
    """Save `winner` and `certainty` in each block."""
    placements = infer_placements(sheets, hints.traits, hints.stated, hints.typed)
    given = (placements, hints.typed, hints.blur, fill, cloud.spacing, echo_share(sheets))
    crew, keys = cloud.crew, sheets.keys
    crew.run("judge", partial(_judge_sheet, sheets, *given), keys, report.span("refine", 0.3, 0.8))
    looks = likeness.learn_likeness(sheets, len(placements.above))
    crew.run(
        "winners", partial(_pick_winners, sheets, looks), keys, report.span("refine", 0.8, 0.85)
    )
    cloud.each_block("points", partial(_to_points, sheets), report.span("refine", 0.85, 0.9))
    return placements


def _pick_winners(sheets: PatchSheets, looks: np.ndarray, sheet: int) -> None:
    beliefs = shares(sheets.load(sheet, "beliefs") * looks[sheets.load(sheet, "kind")])
    winner = beliefs.argmax(axis=1)
    belief = beliefs[np.arange(len(winner)), winner] * (1 - 0.5 * sheets.load(sheet, "guessed"))
    sure = confidence(belief, winner, sheets.patches(sheet)[0])
    sheets.save(
        sheet, winner=winner.astype(np.uint8), certainty=np.rint(100 * sure).astype(np.uint8)
    )


def _to_points(sheets: PatchSheets, cloud: IndexedCloud, block: Block) -> None:
    block.save(
        **{name: sheets.to_points(block, name, np.uint8) for name in ("winner", "certainty")}
    )


def _judge_sheet(
    sheets: PatchSheets,
    placements: Placements,
    typed: int,
    blur: float,
    fill: float,
    spacing: float,
    echoes: float,
    sheet: int,
) -> None:
    border = max(fill, pooling.LENDER_REACH, presence.REACH)
    patches, own = sheets.patches(sheet, border)
    structure = find_structure(patches, sheets.voxel, echoes)
    fit, seen = placements.fit(patches, structure), totals(patches.votes)[:, None]

    # A background word that is out of place steps aside, as if it had never been asked.
    votes = patches.votes + _TRACE * seen
    aside = np.where(np.arange(fit.shape[1]) > typed, np.minimum(fit, 1), 1)
    present = presence.presence(patches, shares(votes * aside) * seen, fit, placements.ground)
    fit *= np.minimum(1, placements.with_walls(present))
    votes = placements.with_leaves(votes, patches.up) * fit
    kept = np.minimum(1, totals(votes)[:, None] / np.maximum(seen, 1e-9))
    evidence = pooling.spread(shares(votes) * seen * kept**_DOUBT, structure, blur)

    lendable = placements.with_walls(evidence)
    beliefs = shares(pooling.borrow(evidence, patches, lendable, fit))
    beliefs = pooling.join_objects(beliefs, evidence, lendable, patches, structure, fit, blur)
    beliefs *= pooling.within_reach(patches, sheets.voxel, fill)[:, None]
    strength = totals(evidence)
    results = {
        "beliefs": beliefs.astype(np.float32),
        "guessed": patches.raised * (seen[:, 0] > 0) * ramp(kept[:, 0], 0.05, 0),
        "kind": likeness.sort_into_kinds(patches, structure, blur > 0),
        "seen": np.minimum(1, strength / pooling.WEAK) * patches.count * np.float32(spacing**2),
    }
    sheets.save(sheet, **{name: values[:own] for name, values in results.items()})
