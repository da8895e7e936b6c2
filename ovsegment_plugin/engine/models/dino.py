"""DINOv2, which says how patches look, with no words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from ..views.tiles import PATCH
from .cache import Entry
from .checkpoints import Checkpoint
from .pixels import IMAGENET, normalise, resize, to_half, to_pixels
from .runner import Runner


class DinoEncoder:
    def __init__(self, checkpoint: Checkpoint, runner: Runner) -> None:
        self._model = runner.load("Dinov2Model", checkpoint, "encoder")
        self._runner = runner

    def encode(self, tiles: Sequence[np.ndarray]) -> list[Entry]:
        """Unit `features` (rows, columns, d) for each of some tiles of one shape."""
        return self._runner.map(self._encode, tiles, proven=True)

    def _encode(self, tiles: list[np.ndarray]) -> list[Entry]:
        rows, columns = (side // PATCH for side in tiles[0].shape[:2])
        # Its patches are smaller than ours, so a smaller picture gives it the same grid.
        step = self._model.config.patch_size
        pixels = resize(to_pixels(tiles, self._runner.device), rows * step, columns * step)
        hidden = self._model(normalise(pixels, IMAGENET)).last_hidden_state[:, 1:]
        features = functional.normalize(hidden.to(torch.float32), dim=-1)
        return [{"features": to_half(tile.unflatten(0, (rows, columns)))} for tile in features]
