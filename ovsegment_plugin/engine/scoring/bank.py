"""The detection bank, and the class-adaptive threshold of the OV paper (its equation 1)."""

import numpy as np

from ...contract.threshold import ThresholdRule

_BINS = 10_000


class DetectionBank:
    """The scores of each class from `floor` up, as a histogram, so that it never grows."""

    def __init__(self, classes: int, floor: float) -> None:
        self._floor = floor
        self._counts = np.zeros((classes, _BINS + 1), np.int64)

    def add(self, classes: np.ndarray, scores: np.ndarray) -> None:
        kept = scores >= self._floor
        # Rounded down, so that scores that are all equal pass their own mean.
        bins = np.floor(scores[kept].astype(np.float64) * _BINS).astype(np.intp)
        np.add.at(self._counts, (classes[kept], np.minimum(bins, _BINS)), 1)

    def entries(self) -> dict[str, np.ndarray]:
        """For another bank to `merge`."""
        bins = np.flatnonzero(self._counts)
        return {"bins": bins, "counts": self._counts.ravel()[bins]}

    def merge(self, entries: dict[str, np.ndarray]) -> None:
        self._counts.ravel()[entries["bins"]] += entries["counts"]

    def thresholds(self, rule: ThresholdRule, fixed: float) -> np.ndarray:
        """One for each class. `fixed` is the model's own threshold."""
        if rule.kind == "fixed":
            return np.full(len(self._counts), fixed if rule.value is None else rule.value)
        scores = np.arange(_BINS + 1) / _BINS
        totals = self._counts.sum(axis=1, keepdims=True)
        if rule.kind == "median":
            found = scores[(2 * self._counts.cumsum(axis=1) >= totals).argmax(axis=1)]
        else:
            weights = self._counts / np.maximum(totals, 1)
            mean = weights @ scores
            deviation = np.sqrt((weights * (scores - mean[:, None]) ** 2).sum(axis=1))
            found = mean + (rule.value or 0.0) * deviation
        return np.maximum(found, self._floor)
