"""The refine stage: from votes to each point's label and confidence."""

import numpy as np

from ...contract.job import Job
from ..cloud.blocks import IndexedCloud
from ..grids import shares
from ..reporting import Reporter
from .fusion import fuse
from .knn import smooth_labels
from .patches import PatchSheets
from .placement import Hints
from .winners import pick_winners


def refine(
    cloud: IndexedCloud, sheets: PatchSheets | None, hints: Hints, job: Job, report: Reporter
) -> list[str]:
    """Save `label` and `confidence` in each block, and return each class's placement."""
    placements = ["anywhere"] * hints.typed
    if sheets and job.refinement == "objects":
        fused = fuse(cloud, sheets, hints, job.fill, report)
        placements = [fused.name(column) for column in range(1, hints.typed + 1)]
    else:
        pick_winners(cloud)
    if job.refinement == "knn":
        smooth_labels(cloud, report)
    # Examples change these afterwards, so a resumed run makes them anew.
    for block in cloud.blocks:
        label = block.load("smoothed" if job.refinement == "knn" else "winner")
        if job.refinement == "objects":
            block.save(confidence=block.load("certainty"))
        else:
            share = shares(block.load("votes"))[np.arange(len(label)), label]
            block.save(confidence=np.rint(100 * share).astype(np.uint8))
        # The columns past the typed classes are the background's.
        block.save(label=np.where(label <= hints.typed, label, 0).astype(np.uint8))
    return placements
