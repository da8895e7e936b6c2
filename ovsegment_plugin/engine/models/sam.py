"""SAM and SAM 2.1, which turn boxes or points into masks."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn import functional

from ...contract.catalogue import SAM
from .cache import Entry
from .checkpoints import Checkpoint
from .pixels import IMAGENET, normalise, resize, to_half, to_pixels
from .workbench import Workbench

_PROMPTS_AT_ONCE = 16


class Segmenter:
    """SAM keeps a picture's shape and pads it to a square. SAM 2.1 stretches it."""

    def __init__(self, checkpoint: Checkpoint, bench: Workbench) -> None:
        self._pads = checkpoint.family == SAM
        self._bench, self._runner, self._identity = bench, bench.runner, checkpoint.identity
        self._model = self._runner.load("SamModel" if self._pads else "Sam2Model", checkpoint)
        self._side: int = self._model.config.prompt_encoder_config.image_size

    def masks(self, image: np.ndarray, boxes: np.ndarray) -> Iterator[np.ndarray]:
        """A mask the size of `image` for each box (n, 4) of left, top, right, bottom pixels."""
        (height, width, _), (rows, columns) = image.shape, self._fitted(image)
        (entry,) = self._bench.cache.get(("sam", self._identity), [image], self._encode)
        levels = self._levels(entry)

        def outline(batch: list[np.ndarray]) -> list[np.ndarray]:
            logits = self._model(
                image_embeddings=levels[0] if self._pads else levels,
                input_boxes=levels[0].new_tensor(batch[0])[None],
                multimask_output=False,
            ).pred_masks[0]
            if self._pads:
                logits = resize(logits, self._side, self._side)[..., :rows, :columns]
            return [(resize(logits, height, width)[:, 0] > 0).cpu().numpy()]

        for lot in _lots(boxes * ([columns / width, rows / height] * 2)):
            yield from self._runner.map(outline, [lot])[0]

    def proposals(
        self, image: np.ndarray, points: np.ndarray
    ) -> Iterator[tuple[torch.Tensor, ...]]:
        """With SAM 2.1, for lots of the points (n, 2): masks' logits, and their expected IoU."""
        (entry,) = self._encode([image])
        levels = self._levels(entry)

        def propose(batch: list[np.ndarray]) -> list[tuple[torch.Tensor, ...]]:
            given = levels[0].new_tensor(batch[0])[None, :, None]
            labels = torch.ones(given.shape[:3], dtype=torch.int32, device=given.device)
            output = self._model(image_embeddings=levels, input_points=given, input_labels=labels)
            return [(output.pred_masks[0].flatten(0, 1), output.iou_scores.flatten())]

        for lot in _lots(points * self._side / image.shape[1::-1]):
            yield from self._runner.map(propose, [lot])

    def _levels(self, entry: Entry) -> list[torch.Tensor]:
        return [torch.from_numpy(level).to(self._runner.device).float() for level in entry.values()]

    def _fitted(self, image: np.ndarray) -> tuple[int, ...]:
        """The rows and columns that a picture fills in the model's square."""
        sides = image.shape[:2]
        return tuple(int(self._side * (n / max(sides) if self._pads else 1) + 0.5) for n in sides)

    def _encode(self, images: Sequence[np.ndarray]) -> list[Entry]:
        def embed(batch: list[np.ndarray]) -> list[Entry]:
            rows, columns = self._fitted(batch[0])
            pixels = normalise(
                resize(to_pixels(batch, self._runner.device), rows, columns), IMAGENET
            )
            found = self._model.get_image_embeddings(
                functional.pad(pixels, (0, self._side - columns, 0, self._side - rows))
            )
            levels = [found] if self._pads else found
            return [
                {str(depth): to_half(level[n : n + 1]) for depth, level in enumerate(levels)}
                for n in range(len(batch))
            ]

        return self._runner.map(embed, images)


def _lots(prompts: np.ndarray) -> list[np.ndarray]:
    return np.split(prompts, range(_PROMPTS_AT_ONCE, len(prompts), _PROMPTS_AT_ONCE))
