"""Lifts DINOv2's features from the views onto the points, cut down to their main directions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..cloud.blocks import IndexedCloud
from ..lifting.evidence import ScoreMap, save_evidence
from ..lifting.voting import gather, plans_of_blocks
from ..lifting.weights import VoteWeights
from ..reporting import Reporter
from ..scoring.looks import Looks
from ..scoring.maps import blend
from ..views.plan import ViewPlan
from ..views.tiles import PATCH, Tiling

TILING = Tiling(448, 4 * PATCH)  # The default text model's, so that both use one cached tile.
DIMENSIONS = 40
FIXED_POINT = 2**14  # Whole numbers sum alike in any order.
_SAMPLE_TILES = 48


def lift_looks(
    cloud: IndexedCloud, plans: Sequence[ViewPlan], looks: Looks, report: Reporter
) -> None:
    """Save `looks` (n, 1 + DIMENSIONS) in each block, in FIXED_POINT.

    The first column is how well a point was seen, up to 1, and the rest are multiplied by it.
    """
    mean, directions = _main_directions(plans, looks, report)

    def reduced(tiles: list[np.ndarray]) -> Iterable[np.ndarray]:
        for features in looks.of(tiles):
            yield np.dstack([np.ones(features.shape[:2]), (features - mean) @ directions])

    plans = [replace(plan, sweep="looks") for plan in plans]
    for plan in report.each("looks", plans, 0.3, 0.9):
        save_evidence(plan, ScoreMap(**blend(plan, PATCH, 1 + DIMENSIONS, reduced)))
    views = [plan.view for plan in plans]
    weigh = VoteWeights(views, PATCH * float(np.median([plan.resolution for plan in plans])))
    for block, own in report.each(
        "looks", list(zip(cloud.blocks, plans_of_blocks(cloud, plans))), 0.9
    ):
        sums, views_seeing = gather(block, own, 1 + DIMENSIONS, weigh)
        sums = sums[:, 1:] * (FIXED_POINT / np.maximum(sums[:, 1:2], 1))
        block.save(looks=np.rint(sums).astype(np.int16), looks_views=views_seeing)


def _main_directions(
    plans: Sequence[ViewPlan], looks: Looks, report: Reporter
) -> tuple[np.ndarray, np.ndarray]:
    """The mean feature and the leading principal axes, from an even sample of the tiles."""
    every = -(-sum(len(plan.tiles) for plan in plans) // _SAMPLE_TILES)
    sample, passed = [], 0
    for plan in report.each("looks", plans, 0, 0.3):
        if tiles := plan.tiles[-passed % every :: every]:
            for _, pixels in replace(plan, tiles=tiles).batches():
                sample += [tile.reshape(-1, tile.shape[-1]) for tile in looks.of(pixels)]
        passed += len(plan.tiles)
    features = np.concatenate(sample)
    mean = features.mean(axis=0)
    features -= mean
    spreads, axes = (
        part[..., ::-1][..., :DIMENSIONS] for part in np.linalg.eigh(features.T @ features)
    )
    # Half way to whitened, so that what is rare in the survey still sets a thing apart.
    axes = axes * np.clip(spreads / max(spreads[0], 1e-9), 1e-3, 1) ** -0.25 / 4
    return mean, np.pad(axes, ((0, 0), (0, DIMENSIONS - axes.shape[1])))
