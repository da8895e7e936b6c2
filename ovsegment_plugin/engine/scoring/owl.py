"""OWLv2 and OWL-ViT, which give a box for each patch, and match it to each wording on its own."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ..models.cache import Entry
from ..models.pixels import CLIP, normalise, resize, to_half, to_pixels
from ..models.runner import padded_tokens
from ..views.tiles import Tiling
from .boxes import BoxScorer, Found
from .vocabulary import to_prompt


class OwlScorer(BoxScorer):
    """OWLv2 pads a picture to a square with black. OWL-ViT stretches it."""

    threshold, floor, tiling = 0.1, 0.02, Tiling(768, 192)

    @property
    def _pads(self) -> bool:
        return self.model.config.model_type == "owlv2"

    def read_wordings(self, tokenizer: Any) -> None:
        if not self._pads:  # Seen from above, even a plain car scores only about 0.03 with OWL-ViT.
            self.threshold, self.floor = 0.01, 0.004
        config, device = self.model.config, self._runner.device
        towers, length = (
            getattr(self.model, config.model_type),
            config.text_config.max_position_embeddings,
        )
        texts = map(to_prompt, chain(*self._wordings))
        tokens = [padded_tokens(tokenizer, text, length, device) for text in texts]
        self._queries = torch.cat([towers.get_text_features(**own).pooler_output for own in tokens])

    def prepare(self, tiles: list[np.ndarray]) -> torch.Tensor:
        pixels, (height, width, _) = to_pixels(tiles, self._runner.device), tiles[0].shape
        if self._pads:
            pixels = functional.pad(pixels, (0, max(0, height - width), 0, max(0, width - height)))
        side = self.model.config.vision_config.image_size
        resized = resize(pixels, side, side, "bilinear" if self._pads else "bicubic")
        return normalise(resized.clamp(0, 1), CLIP)

    def find(self, tiles: list[np.ndarray]) -> Iterable[Found]:
        sides = np.array(tiles[0].shape[1::-1] * 2)
        starts = np.cumsum([0, *map(len, self._wordings[:-1])])
        for entry in self._bench.cache.get(
            ("owl", self._checkpoint.identity),
            tiles,
            lambda new: self._runner.map(self._encode, new),
        ):
            features = torch.from_numpy(entry["features"]).to(self._runner.device).float()
            logits = self.model.class_predictor(features[None], self._queries[None])[0][0]
            scores = np.maximum.reduceat(logits.sigmoid().cpu().numpy(), starts, axis=1)
            yield entry["boxes"] * (sides.max() / sides if self._pads else 1), scores

    def _encode(self, tiles: list[np.ndarray]) -> list[Entry]:
        grid = self.model.image_embedder(self.prepare(tiles))[0].float()
        # Half precision would put boxes some pixels off.
        with torch.autocast(grid.device.type, enabled=False):
            boxes = self.model.box_predictor(grid.flatten(1, 2), grid).cpu().numpy()
        features = to_half(grid.flatten(1, 2))
        return [{"features": own, "boxes": found} for own, found in zip(features, boxes)]
