"""What one view says about each of its pixels, once thresholds have been applied.

Both kinds add to `votes` (n, 1 + classes), whose column 0 stands for "none of the classes", and
to `views` (n,). `soft` adds scores, times `weights`. Otherwise the best class gets one vote, and
"none" abstains.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import mapped_array, save_array
from ..jit import kernel
from ..views.plan import ViewPlan
from .visibility import Sightings

# In a soft vote, a view that marks nothing at a pixel counts this much against the others.
NONE_WEIGHT = 0.25


@dataclass(frozen=True)
class ScoreMap:
    """`cells` (rows, columns) span the picture. Each has a row of `scores` (n, classes), or -1."""

    scores: np.ndarray
    cells: np.ndarray

    def vote(
        self, seen: Sightings, weights: np.ndarray, soft: bool, votes: np.ndarray, views: np.ndarray
    ) -> None:
        where = (seen.rows, seen.across, seen.down)
        _add_scores(self.scores, self.cells, *where, weights, soft, votes, views)


@dataclass(frozen=True)
class LabelMap:
    """`labels` (rows, columns): a class from 1, 0 for none, or UNSCORED.

    `strength` holds each label's score from 0 to 255; it may be one value of shape (1, 1).
    """

    labels: np.ndarray
    strength: np.ndarray

    def vote(
        self, seen: Sightings, weights: np.ndarray, soft: bool, votes: np.ndarray, views: np.ndarray
    ) -> None:
        where = (seen.rows, seen.across, seen.down)
        _add_labels(self.labels, self.strength, *where, weights, soft, votes, views)


UNSCORED = 255
Evidence = ScoreMap | LabelMap


def save_evidence(plan: ViewPlan, evidence: Evidence) -> None:
    for name, array in vars(evidence).items():
        save_array(plan.file(f"{name}.npy"), array)


def load_evidence(plan: ViewPlan) -> Evidence:
    def mapped(name: str) -> np.ndarray:
        return mapped_array(plan.file(f"{name}.npy"))

    if plan.file("labels.npy").exists():
        return LabelMap(mapped("labels"), mapped("strength"))
    return ScoreMap(mapped("scores"), mapped("cells"))


@kernel
def _add_scores(
    scores: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    weights: np.ndarray,
    soft: bool,
    votes: np.ndarray,
    views: np.ndarray,
) -> None:
    (height, width), classes = cells.shape, scores.shape[1]
    mixed = np.empty(classes, np.float32)
    for n in range(len(rows)):
        u, v = across[n] * width, down[n] * height
        if cells[int(v), int(u)] < 0:
            continue
        mixed[:] = 0
        total = 0.0
        for r in range(max(0, int(v + 0.5) - 1), min(height, int(v + 0.5) + 1)):
            for c in range(max(0, int(u + 0.5) - 1), min(width, int(u + 0.5) + 1)):
                cell = cells[r, c]
                if cell >= 0:
                    weight = (1 - abs(r + 0.5 - v)) * (1 - abs(c + 0.5 - u))
                    total += weight
                    for k in range(classes):
                        mixed[k] += weight * scores[cell, k]
        best = 0
        for k in range(classes):
            if mixed[k] > mixed[best]:
                best = k
            if soft:
                votes[rows[n], 1 + k] += weights[n] * mixed[k] / total
        if soft and mixed[best] == 0:
            votes[rows[n], 0] += weights[n] * NONE_WEIGHT
        elif not soft and mixed[best] > 0:
            votes[rows[n], 1 + best] += 1
        views[rows[n]] += 1


@kernel
def _add_labels(
    labels: np.ndarray,
    strength: np.ndarray,
    rows: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    weights: np.ndarray,
    soft: bool,
    votes: np.ndarray,
    views: np.ndarray,
) -> None:
    for n in range(len(rows)):
        label = labels[int(down[n] * labels.shape[0]), int(across[n] * labels.shape[1])]
        if label == UNSCORED:
            continue
        score = strength[int(down[n] * strength.shape[0]), int(across[n] * strength.shape[1])] / 255
        if label > 0:
            votes[rows[n], label] += weights[n] * score if soft else 1
        elif soft:
            votes[rows[n], 0] += weights[n] * NONE_WEIGHT * score
        views[rows[n]] += 1
