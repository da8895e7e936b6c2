"""SigLIP 2's image tower, made to give an embedding for each patch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from ..views.tiles import PATCH
from .cache import Entry
from .checkpoints import Checkpoint
from .pixels import resize, to_half, to_pixels
from .runner import Runner

_AFFINITY_TEMPERATURE = 0.07


class SiglipEncoder:
    def __init__(self, checkpoint: Checkpoint, runner: Runner) -> None:
        self.vision, self._runner = runner.load("SiglipVisionModel", checkpoint, "encoder"), runner

    def encode(
        self, tiles: Sequence[np.ndarray], looks: Sequence[np.ndarray], attend: bool
    ) -> list[Entry]:
        """Unit `features` (rows, columns, d) for tiles of one shape, given DINOv2's `looks`."""
        return self._runner.map(
            lambda batch: self._encode(batch, attend), list(zip(tiles, looks)), proven=True
        )

    def _encode(self, batch: list[tuple[np.ndarray, np.ndarray]], attend: bool) -> list[Entry]:
        tiles, looks = zip(*batch)
        hidden = self.patches(tiles)
        # Sums of exponentials need full precision.
        with torch.autocast(hidden.device.type, enabled=False):
            features = torch.from_numpy(np.stack(looks)).to(hidden.device).float().flatten(1, 2)
            features = functional.normalize(features - 0.5 * features.mean(1, keepdim=True), dim=-1)
            affinity = torch.softmax(features @ features.mT / _AFFINITY_TEMPERATURE, dim=-1)
            pooled = self.pool(hidden.float().flatten(1, 2), affinity, attend)
        return [{"features": to_half(tile.unflatten(0, hidden.shape[1:3]))} for tile in pooled]

    def patches(self, tiles: Sequence[np.ndarray]) -> torch.Tensor:
        """The last hidden state (n, rows, columns, d), from windows of its own size."""
        config, (height, width, _) = self.vision.config, tiles[0].shape
        cells = config.image_size // config.patch_size
        side = cells * PATCH
        margins = ((0, -height % side), (0, -width % side), (0, 0))
        pixels = to_pixels([np.pad(t, margins, "symmetric") for t in tiles], self._runner.device)
        windows = pixels.unflatten(3, (-1, side)).unflatten(2, (-1, side)).permute(0, 2, 4, 1, 3, 5)
        resized = resize(windows.flatten(0, 2), *[cells * config.patch_size] * 2)
        # Without the library's own pooling, which takes half the time on a CPU and is of no use.
        embedded = self.vision.embeddings(2 * resized - 1).contiguous()
        hidden = self.vision.post_layernorm(self.vision.encoder(embedded).last_hidden_state)
        hidden = hidden.reshape(*windows.shape[:3], cells, cells, -1).transpose(2, 3)
        return hidden.flatten(3, 4).flatten(1, 2)[:, : height // PATCH, : width // PATCH]

    def pool(self, hidden: torch.Tensor, weights: torch.Tensor, attend: bool) -> torch.Tensor:
        """The model's own pooling head, once for each row of `weights` (n, rows, patches).

        To `attend` is to weigh the patches by the head's own attention too. With that and even
        weights, this is the library's embedding of the whole picture.
        """
        head = self.vision.head
        attention = head.attention
        query, keys, values = (
            functional.linear(given, weight, bias).unflatten(-1, (attention.num_heads, -1))
            for given, weight, bias in zip(
                (head.probe, hidden, hidden),
                attention.in_proj_weight.chunk(3),
                attention.in_proj_bias.chunk(3),
            )
        )
        logits = attend * (query * keys).sum(dim=-1) / attention.head_dim**0.5
        interest = torch.softmax(logits, dim=1) + 1e-20
        sums = (weights @ (interest[..., None] * values).flatten(2)).unflatten(-1, keys.shape[2:])
        output = attention.out_proj((sums / (weights @ interest)[..., None]).flatten(2))
        return functional.normalize(output + head.mlp(head.layernorm(output)), dim=-1)
