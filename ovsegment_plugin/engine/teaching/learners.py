"""Two ways to learn from exemplars: to classify by them alone, or to correct a text model."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, softmax

from .exemplars import Exemplars
from .signatures import Signatures

# All distances are squared ones between signatures.
_WIDTH, _NOISE, _SHARPNESS = 10.0, 0.3, 5.0
# How far a class reaches. With rivals, a class is meant to take all that is nearest to it.
_REACH_ALONE, _REACH_WITH_RIVALS = 5.5, 24.0
_REACH_OF_CORRECTION, _VOTES_WEIGHT, _CONTEST = 5.0, 4.0, 3.0
_OTHER_LABEL = 1.5  # added where the text told a patch and an exemplar apart
_SOFTNESS = 0.15  # of a reach


class Learner(ABC):
    def __init__(self, exemplars: Exemplars, labels: int) -> None:
        self._exemplars, self.size = exemplars, len(exemplars.taught)
        self._taught = np.eye(labels, dtype=np.float32)[exemplars.taught]

    @abstractmethod
    def beliefs(self, patches: Signatures) -> np.ndarray:
        """A share (n, labels) for each label. What a row lacks of 1 is for keeping its own."""


class Classifier(Learner):
    """Kernel ridge regression between the classes. What is far from all of them gets none."""

    def __init__(self, exemplars: Exemplars, labels: int) -> None:
        super().__init__(exemplars, labels)
        self._known = self._taught.any(axis=0)
        kernel = np.exp(-distances(exemplars.vector, exemplars.vector) / _WIDTH)
        targets = self._taught - self._known / self._known.sum()
        self._weights = np.linalg.solve(kernel + _NOISE * np.eye(len(kernel)), targets).astype("f4")
        self._reach = _REACH_WITH_RIVALS if self._known.sum() > 1 else _REACH_ALONE

    def beliefs(self, patches: Signatures) -> np.ndarray:
        apart = distances(patches.vector, self._exemplars.vector)
        nearest = apart.min(axis=1, keepdims=True)
        # Scaled by the nearest, so that the classes stay apart far from any exemplar too.
        scores = np.exp((nearest - apart) / _WIDTH) @ self._weights
        beliefs = softmax(np.where(self._known, _SHARPNESS * scores, -np.inf), axis=1)
        within = _within(nearest, self._reach)
        beliefs *= within
        beliefs[:, :1] += 1 - within
        return beliefs


class Corrector(Learner):
    """A patch follows the exemplar or anchor that is nearest in signature and in votes.

    But a class with no examples loses a patch only to an example that the text gave to that class
    too: to a mistake that the user has shown.
    """

    def __init__(self, exemplars: Exemplars, labels: int, shown: np.ndarray) -> None:
        """`shown` are the labels that the user gave examples of."""
        super().__init__(exemplars, labels)
        self._shown = np.isin(np.arange(labels), shown)

    def beliefs(self, patches: Signatures) -> np.ndarray:
        known = self._exemplars
        apart = distances(patches.vector, known.vector)
        apart += _VOTES_WEIGHT * distances(patches.votes, known.votes)
        open_to_all = (patches.label == 0) | self._shown[patches.label]
        toll = np.where(open_to_all, _OTHER_LABEL, 1000).astype(np.float32)
        apart += (patches.label[:, None] != known.label) * toll[:, None]
        nearest = apart.min(axis=1, keepdims=True)
        following = softmax(-_CONTEST * apart, axis=1)
        return _within(nearest, _REACH_OF_CORRECTION) * following @ self._taught


def distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Squared, between each pair (n, m)."""
    squares = np.einsum("ij,ij->i", rows, rows)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.maximum(squares - 2 * rows @ others.T, 0)


def _within(distance: np.ndarray, reach: float) -> np.ndarray:
    return expit((1 - distance / reach) / _SOFTNESS)
