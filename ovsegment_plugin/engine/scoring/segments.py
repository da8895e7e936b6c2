"""The slower, sharper setting: SAM 2.1 cuts the picture into things, which pool their scores."""

import numpy as np

from ..grids import shares
from ..models.cache import Entry
from ..models.checkpoints import Checkpoint
from ..models.pixels import resize
from ..models.sam import Segmenter
from ..models.workbench import Workbench
from ..refining.pooling import sums_by
from ..views.plan import ViewPlan
from .scorer import RawScores

_WINDOW, _PROMPT_SPACING = 1024, 72  # pixels
# A mask counts if SAM expects this IoU of it, if it changes little with the threshold, and if it
# has at most so many pixels. Larger ones join unlike things.
_LEAST_IOU, _LEAST_STABILITY, _LARGEST = 0.5, 0.6, 40_000
_SAY = 0.7


class Segments:
    def __init__(self, checkpoint: Checkpoint, bench: Workbench, step: int) -> None:
        """`step` is the pixels along a cell of the score maps."""
        self._segmenter, self._bench = Segmenter(bench.fetch(checkpoint), bench), bench
        self._step = step
        rules = (_PROMPT_SPACING, _LEAST_IOU, _LEAST_STABILITY, _LARGEST)
        self._key = ("segments", checkpoint.identity, step, rules)

    def pool(self, plan: ViewPlan, raw: RawScores, slender: np.ndarray) -> None:
        """Mix each thing's mean score into its cells, leaving the `slender` classes alone."""
        grid, step, scored = plan.tiled, self._step, raw["cells"] >= 0
        downs, acrosses = (_cut(cells, _WINDOW // step) for cells in scored.shape)
        parts = [(d, a) for d in downs for a in acrosses if scored[d, a].any()]
        windows = [
            (slice(d.start * step, d.stop * step), slice(a.start * step, a.stop * step))
            for d, a in parts
        ]
        for part, pixels in zip(
            parts, plan.view.picture.windows((grid.width, grid.height), windows)
        ):
            (entry,) = self._bench.cache.get(self._key, [pixels], self._segment)
            things, rows = entry["things"][scored[part]], raw["cells"][part][scored[part]]
            broad = raw["scores"][rows] * ~slender
            means = shares(sums_by(things, np.ones(len(things)), broad, things.max() + 1))
            pooled = means[things] * broad.sum(axis=-1, keepdims=True)
            raw["scores"][rows] += _SAY * (things > 0)[..., None] * (pooled - broad)

    def _segment(self, images: list[np.ndarray]) -> list[Entry]:
        """A number for each cell's thing, or 0. Where masks overlap, the smaller wins."""
        (image,) = images
        height, width, _ = image.shape
        xs, ys = (_middles(side) for side in (width, height))
        points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        masks = []
        for logits, ious in self._segmenter.proposals(image, points):
            stable = (logits > 1).sum(dim=(1, 2)) > _LEAST_STABILITY * (logits > -1).sum(dim=(1, 2))
            if len(kept := logits[stable & (ious > _LEAST_IOU)]):
                cells = resize(kept[None], height // self._step, width // self._step)[0]
                masks += list((cells > 0).cpu().numpy())
        things = np.zeros((height // self._step, width // self._step), np.int32)
        small = (mask for mask in masks if mask.sum() * self._step**2 <= _LARGEST)
        for number, mask in enumerate(sorted(small, key=lambda mask: -int(mask.sum())), 1):
            things[mask] = number
        return [{"things": things}]


def _cut(length: int, most: int) -> list[slice]:
    ends = np.linspace(0, length, -(-length // most) + 1).astype(int).tolist()
    return list(map(slice, ends, ends[1:]))


def _middles(side: int) -> np.ndarray:
    count = max(1, round(side / _PROMPT_SPACING))
    return (np.arange(count) + 0.5) * side / count
