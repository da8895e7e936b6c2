"""The vote stage: each point reads its own pixel in every view that sees it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..cloud.blocks import RUN, Block, IndexedCloud
from ..grids import shares, totals
from ..jit import in_slices
from ..reporting import Reporter
from ..views.plan import ViewPlan
from ..views.sweeps import Sweep
from ..views.view import views_of_blocks
from .evidence import load_evidence
from .visibility import sightings
from .weights import VoteWeights


def vote(
    cloud: IndexedCloud, sweeps: Sequence[Sweep], weigh: VoteWeights | None, report: Reporter
) -> None:
    """Save `votes` (n, 1 + classes) and `views` (n,) in each block.

    Votes are weighted scores, or without `weigh` one whole vote from each view.
    """
    own = zip(*(plans_of_blocks(cloud, sweep.plans) for sweep in sweeps))
    work = partial(_vote_in, [sweep.classes for sweep in sweeps], weigh)
    cloud.crew.run("vote", work, list(zip(cloud.blocks, own)), report.span("vote"))


def plans_of_blocks(cloud: IndexedCloud, plans: Sequence[ViewPlan]) -> list[list[ViewPlan]]:
    """For each block, those whose view may see it."""
    numbers = views_of_blocks(cloud, [plan.view for plan in plans])
    return [[plans[number] for number in own] for own in numbers]


def _vote_in(
    sweeps: Sequence[tuple[int, ...]],
    weigh: VoteWeights | None,
    piece: tuple[Block, Sequence[Sequence[ViewPlan]]],
) -> None:
    (block, plans), classes = piece, sum(map(len, sweeps))
    votes, views = gather(block, plans[0], classes, weigh)
    for own, its_plans in zip(sweeps[1:], plans[1:]):
        others, counts = gather(block, its_plans, classes, weigh)
        votes = overlay(votes, others, totals(others) if weigh else counts, np.add(own, 1))
        views = np.maximum(views, counts)
    block.save(votes=votes, views=views)


def gather(
    block: Block, plans: Sequence[ViewPlan], classes: int, weigh: VoteWeights | None
) -> tuple[np.ndarray, np.ndarray]:
    """The sums of the plans' evidence (n, 1 + classes), and how many views (n,) gave any."""
    xyz, surfels, boxes = map(block.mapped, ("xyz", "surfels", "runs"))
    votes, counts = np.zeros((len(xyz), 1 + classes), np.float32), np.zeros(len(xyz), np.int32)

    def gather_slice(start: int, stop: int) -> None:
        for plan in plans:
            if len(runs := start + np.flatnonzero(plan.view.camera.may_see(boxes[start:stop]))):
                seen = sightings(plan.view, xyz, surfels, runs)
                weights = weigh(plan.view, seen) if weigh else np.zeros(0)
                load_evidence(plan).vote(seen, weights, bool(weigh), votes, counts)

    # Threads share out points, not views, so that each sum is taken in one fixed order.
    in_slices(gather_slice, len(boxes), RUN)
    return votes, np.minimum(counts, 255).astype(np.uint8)


def overlay(votes: np.ndarray, others: np.ndarray, cast: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Give the `own` columns the share of all votes `cast` that they have among the `others`.

    The remaining columns divide the rest as they did before.
    """
    won = others[:, own] / np.maximum(cast, np.float32(1e-30))[:, None]
    rest = votes.copy()
    rest[:, own] = 0
    rest[:, 0] += totals(rest) == 0
    rest = shares(rest) * np.maximum(0, 1 - totals(won))[:, None]
    rest[:, own] = won
    # Where only one sweep has looked, its word stands.
    unopposed = totals(votes) == 0
    merged = rest * np.where(unopposed, cast, totals(votes))[:, None]
    merged[unopposed] = others[unopposed]
    return np.where((cast > 0)[:, None], merged, votes).astype(np.float32)
