"""The OV paper's refinement: a point follows the neighbours that are shaped like it."""

import numpy as np

from ..cloud.blocks import Block, IndexedCloud
from ..jit import in_slices, kernel
from ..reporting import Reporter
from .neighbours import LINEARITY, SURFACE_CHANGE, VERTICALITY

# The paper gives no values. Neighbours are alike when no feature differs by more than this.
ALIKE_LINEARITY, ALIKE_VERTICALITY, ALIKE_SURFACE_CHANGE = 0.4, 0.25, 0.1


def smooth_labels(cloud: IndexedCloud, report: Reporter) -> None:
    """Replace each block's `winner` by the majority among like neighbours, saved as `smoothed`."""
    cloud.each_block("smooth", _smooth_block, report.span("refine"))


def _smooth_block(cloud: IndexedCloud, block: Block) -> None:
    near = cloud.with_margin(block)
    labels, shape, neighbours = near.load("winner"), near.load("shape"), block.load("neighbours")
    seen = (near.load("views") > 0) | (labels > 0)
    smoothed = np.empty(len(neighbours), labels.dtype)
    in_slices(
        lambda a, b: follow_majority(labels, seen, shape, neighbours, a, b, smoothed), len(smoothed)
    )
    block.save(smoothed=smoothed)


@kernel
def follow_majority(
    labels: np.ndarray,
    seen: np.ndarray,
    shape: np.ndarray,
    neighbours: np.ndarray,
    start: int,
    stop: int,
    smoothed: np.ndarray,
) -> None:
    """A point votes too, and keeps its label in a tie. Unseen points never outvote a seen one."""
    alike = np.empty(neighbours.shape[1] + 1, labels.dtype)
    for i in range(start, stop):
        alike[0], size = labels[i], 1
        for place in range(neighbours.shape[1]):
            j = neighbours[i, place]
            if (
                j >= 0
                and (seen[j] or not seen[i])
                and abs(shape[j, LINEARITY] - shape[i, LINEARITY]) <= ALIKE_LINEARITY
                and abs(shape[j, VERTICALITY] - shape[i, VERTICALITY]) <= ALIKE_VERTICALITY
                and abs(shape[j, SURFACE_CHANGE] - shape[i, SURFACE_CHANGE]) <= ALIKE_SURFACE_CHANGE
            ):
                alike[size] = labels[j]
                size += 1
        most = 0
        for a in range(size):
            count = 0
            for b in range(a, size):
                count += alike[b] == alike[a]
            if count > most:
                smoothed[i], most = alike[a], count
            if 2 * most >= size:
                break
