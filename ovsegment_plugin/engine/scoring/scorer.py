"""The interface that every source of 2D evidence has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...contract.classes import TypedClass
from ..lifting.evidence import Evidence
from ..views.plan import ViewPlan
from ..views.tiles import Tiling

RawScores = dict[str, np.ndarray]


class Scorer:
    """Its classes are the typed ones, in order, and then any that it adds as background."""

    description: dict[str, Any]
    """What the result's record says of it."""
    traits: np.ndarray
    """For each class, how far its words have each of `meanings.TRAITS`, up to about 1."""
    background: Sequence[TypedClass] = ()
    tiling: Tiling | None = None
    """None if it takes every view whole."""
    blur: int = 0
    """How many pixels its labels spread past an edge."""


class TextScorer(Scorer, ABC):
    """Scores views in two steps, since the thresholds come from all views' raw scores."""

    thread_safe = False
    """Whether it can work on several views at once."""
    threshold: float = 0.0
    """The model's own fixed threshold."""
    floor: float = 0.0
    """Scores under this are noise, and take no part in an adaptive threshold."""

    @abstractmethod
    def score(self, plan: ViewPlan) -> RawScores:
        """Look at the planned tiles of one view. It may skip the classes not in `plan.classes`."""

    @abstractmethod
    def detections(self, raw: RawScores) -> tuple[np.ndarray, np.ndarray]:
        """The class (from 0) and score of each pixel or box, for the detection bank."""

    @abstractmethod
    def accept(self, plan: ViewPlan, raw: RawScores, thresholds: np.ndarray) -> Evidence:
        """Keep what scores at least its class's threshold."""

    def close(self) -> None:
        """Let go of whatever outlives this process."""
