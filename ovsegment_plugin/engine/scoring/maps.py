"""Scorers that give a map of scores for each tile."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...contract.classes import ClassRow, TypedClass
from ..lifting.evidence import Evidence, ScoreMap
from ..views.plan import ViewPlan
from .meanings import listed_traits
from .scorer import RawScores, TextScorer
from .vocabulary import to_prompt


def blend(
    plan: ViewPlan, step: int, depth: int, maps: Callable[[list[np.ndarray]], Iterable[np.ndarray]]
) -> RawScores:
    """A ScoreMap's arrays for a view from its tiles' maps, each counting less at its edges."""
    grid = plan.tiled
    cells = np.full((grid.height // step, grid.width // step), -1, np.int32)
    for tile in plan.tiles:
        cells[grid.window(tile, step)] = 0
    count = np.count_nonzero(cells == 0)
    cells[cells == 0] = np.arange(count)
    sums, weights = np.zeros((count, depth), np.float32), np.zeros((count, 1), np.float32)
    for tiles, pixels in plan.batches():
        for tile, scores in zip(tiles, maps(pixels), strict=True):
            down, across = (np.bartlett(size + 2)[1:-1] for size in scores.shape[:2])
            weight, rows = (
                np.outer(down, across)[..., None].astype(np.float32),
                cells[grid.window(tile, step)],
            )
            sums[rows] += weight * scores
            weights[rows] += weight
    sums /= weights
    return {"scores": sums, "cells": cells}


class MapScorer(TextScorer):
    step: int
    """The pixels along the side of a map's cell."""

    @abstractmethod
    def maps(self, tiles: list[np.ndarray], plan: ViewPlan) -> Iterable[np.ndarray]:
        """Scores (rows, columns, all classes) for each of some tiles of one shape."""

    def score(self, plan: ViewPlan) -> RawScores:
        return blend(plan, self.step, len(self.traits), lambda tiles: self.maps(tiles, plan))

    def detections(self, raw: RawScores) -> tuple[np.ndarray, np.ndarray]:
        scores = raw["scores"]
        cells, classes = np.nonzero(scores > 0)
        return classes, scores[cells, classes]

    def accept(self, plan: ViewPlan, raw: RawScores, thresholds: np.ndarray) -> Evidence:
        return ScoreMap(raw["scores"] * (raw["scores"] >= thresholds), raw["cells"])


class PromptScorer(MapScorer):
    """For a model that answers one prompt at a time. A class scores as its best wording."""

    step = 4

    def __init__(self, table: Sequence[ClassRow], background: Sequence[TypedClass]) -> None:
        wordings = [row.wordings for row in table] + [row.wordings for row in background]
        self._prompts = [list(dict.fromkeys(map(to_prompt, texts))) for texts in wordings]
        self.traits = listed_traits(table, background)
        self.background = background

    @abstractmethod
    def answer(self, tiles: list[np.ndarray], prompts: list[str]) -> Iterable[np.ndarray]:
        """Scores (rows, columns, prompts) for each tile."""

    def maps(self, tiles: list[np.ndarray], plan: ViewPlan) -> Iterable[np.ndarray]:
        prompts = list(dict.fromkeys(text for row in plan.classes for text in self._prompts[row]))
        for answers in self.answer(tiles, prompts):
            scores = np.zeros((*answers.shape[:2], len(self._prompts)), np.float32)
            for row in plan.classes:
                scores[..., row] = answers[..., list(map(prompts.index, self._prompts[row]))].max(
                    -1
                )
            yield scores
