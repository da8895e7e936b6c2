"""The OV paper's detection route: a detector finds boxes, and SAM outlines those kept."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...contract.classes import ClassRow, TypedClass
from ..lifting.evidence import UNSCORED, Evidence, LabelMap
from ..models.checkpoints import Checkpoint
from ..models.runner import load_tokenizer
from ..models.sam import Segmenter
from ..models.workbench import Workbench
from ..views.plan import ViewPlan
from .meanings import listed_traits
from .scorer import RawScores, TextScorer

_SAME_BOX_IOU = 0.7
_MAX_BOXES = 200  # per tile

Found = tuple[np.ndarray, np.ndarray]
"""Boxes (n, 4) as centre and size, in fractions of a tile, and their scores (n, classes)."""


class BoxScorer(TextScorer):
    def __init__(
        self,
        table: Sequence[ClassRow],
        background: Sequence[TypedClass],
        checkpoints: Sequence[Checkpoint],
        bench: Workbench,
    ) -> None:
        self._checkpoint, companion = map(bench.fetch, checkpoints)
        self._bench, self._runner = bench, bench.runner
        self._segmenter = Segmenter(companion, bench)
        self._wordings = [row.wordings for row in table] + [row.wordings for row in background]
        self.traits = listed_traits(table, background)
        self.background = background
        self.description = {"scorer": self._checkpoint.family.name}
        self.model = self._runner.load("AutoModelForZeroShotObjectDetection", self._checkpoint)
        self.read_wordings(load_tokenizer(self._checkpoint))
        self._least_score = self.floor if bench.job.floor is None else bench.job.floor

    @abstractmethod
    def read_wordings(self, tokenizer: Any) -> None:
        """Make the prompts, or refuse a wording before any picture is read."""

    @abstractmethod
    def find(self, tiles: list[np.ndarray]) -> Iterable[Found]:
        """For each of some tiles of one shape."""

    def detect(self, tiles: list[np.ndarray]) -> Iterable[tuple[np.ndarray, ...]]:
        """Every box (n, 4) as left, top, right and bottom pixels, its best class and that score."""
        for boxes, scores in self.find(tiles):
            centre, size = np.split(boxes, 2, axis=1)
            corners = np.hstack([centre - size / 2, centre + size / 2]).clip(0, 1)
            yield corners * (tiles[0].shape[1::-1] * 2), scores.argmax(axis=1), scores.max(axis=1)

    def score(self, plan: ViewPlan) -> RawScores:
        found = []
        for tiles, pixels in plan.batches():
            for tile, (boxes, classes, scores) in zip(tiles, self.detect(pixels), strict=True):
                kept = distinct_boxes(boxes, classes, scores, self._least_score)
                found.append((boxes[kept], classes[kept], scores[kept], np.full(len(kept), tile)))
        return dict(zip(("boxes", "classes", "scores", "tiles"), map(np.concatenate, zip(*found))))

    def detections(self, raw: RawScores) -> tuple[np.ndarray, np.ndarray]:
        return raw["classes"], raw["scores"]

    def accept(self, plan: ViewPlan, raw: RawScores, thresholds: np.ndarray) -> Evidence:
        """Where masks overlap, the smaller box wins: a car lies within its road's box."""
        grid = plan.tiled
        labels = np.full((grid.height, grid.width), UNSCORED, np.uint8)
        strength = np.full(labels.shape, round(255 * self.threshold), np.uint8)
        smallest = np.full(labels.shape, np.inf, np.float32)
        areas = np.prod(raw["boxes"][:, 2:] - raw["boxes"][:, :2], axis=1)
        passed = raw["scores"] >= thresholds[raw["classes"]]
        for tile, pixels in plan.read():
            window = grid.window(tile)
            labels[window][labels[window] == UNSCORED] = 0
            rows = np.flatnonzero(passed & (raw["tiles"] == tile))
            if not len(rows):
                continue
            for mask, row in zip(self._segmenter.masks(pixels, raw["boxes"][rows]), rows):
                won = mask & (areas[row] < smallest[window])
                labels[window][won] = raw["classes"][row] + 1
                strength[window][won] = round(255 * float(raw["scores"][row]))
                smallest[window][won] = areas[row]
        return LabelMap(labels, strength)


def distinct_boxes(
    boxes: np.ndarray, classes: np.ndarray, scores: np.ndarray, least_score: float
) -> np.ndarray:
    """The rows worth keeping, best first. The detector does not suppress its own repeats."""
    areas = np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)
    rows = np.argsort(-scores, kind="stable")
    rows = rows[(scores[rows] >= least_score) & (areas[rows] >= 1)]
    kept: list[int] = []
    while len(rows) and len(kept) < _MAX_BOXES:
        best, rows = rows[0], rows[1:]
        kept.append(best)
        low = np.maximum(boxes[rows, :2], boxes[best, :2])
        shared = np.prod(np.maximum(np.minimum(boxes[rows, 2:], boxes[best, 2:]) - low, 0), axis=1)
        overlap = shared / (areas[rows] + areas[best] - shared)
        rows = rows[(classes[rows] != classes[best]) | (overlap < _SAME_BOX_IOU)]
    return np.array(kept, np.intp)
