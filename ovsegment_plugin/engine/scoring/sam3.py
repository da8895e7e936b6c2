"""SAM 3 and SAM3-LiteText, with their three heads fused as SegEarth-OV3 describes."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from ...contract.classes import ClassRow, TypedClass
from ..models.cache import Entry
from ..models.checkpoints import Checkpoint
from ..models.pixels import resize, to_half, to_pixels
from ..models.runner import load_tokenizer, padded_tokens
from ..models.workbench import Workbench
from ..views.tiles import Tiling
from .maps import PromptScorer

LEAST_INSTANCE = 0.3
_TOKENS = 32


class Sam3Scorer(PromptScorer):
    threshold, floor, tiling = 0.1, 0.1, Tiling(1008, 256)

    def __init__(
        self,
        table: Sequence[ClassRow],
        background: Sequence[TypedClass],
        checkpoints: Sequence[Checkpoint],
        bench: Workbench,
    ) -> None:
        super().__init__(table, background)
        self._checkpoint, self._bench, self._runner = (
            bench.fetch(checkpoints[0]),
            bench,
            bench.runner,
        )
        tokenizer, device = load_tokenizer(self._checkpoint), self._runner.device
        prompts = (text for texts in self._prompts for text in texts)
        self._tokens = {text: padded_tokens(tokenizer, text, _TOKENS, device) for text in prompts}
        self._texts: dict[str, torch.Tensor] = {}
        self.description = {"scorer": "sam3"}

    @cached_property
    def model(self) -> Any:
        lite = self._checkpoint.config["model_type"] == "sam3_lite_text"
        return self._runner.load("Sam3LiteTextModel" if lite else "Sam3Model", self._checkpoint)

    def prepare(self, tiles: list[np.ndarray]) -> torch.Tensor:
        side = self.model.vision_encoder.config.backbone_config.image_size
        return 2 * resize(to_pixels(tiles, self._runner.device), side, side) - 1

    def answer(self, tiles: list[np.ndarray], prompts: list[str]) -> Iterable[np.ndarray]:
        """The cache holds both a tile's encoding and each prompt's answer on it."""
        keys = [(self._checkpoint.identity, LEAST_INSTANCE, text) for text in prompts]
        for tile in tiles:
            entries = self._bench.cache.get_each(keys, tile, partial(self._answer, tile, prompts))
            yield np.stack([entry["scores"] for entry in entries], axis=-1)

    def _answer(self, tile: np.ndarray, prompts: list[str], rows: list[int]) -> list[Entry]:
        encode = partial(self._runner.map, self.encode)
        (entry,) = self._bench.cache.get(("sam3", self._checkpoint.identity), [tile], encode)
        size = (tile.shape[0] // self.step, tile.shape[1] // self.step)

        def segment(batch: list[str]) -> list[Entry]:
            out = self.ask(entry["features"], batch)
            heads = (out.semantic_seg, out.pred_masks, out.pred_logits, out.presence_logits)
            return [{"scores": to_half(fuse_heads(*own, size=size))} for own in zip(*heads)]

        return self._runner.map(segment, [prompts[row] for row in rows])

    def encode(self, tiles: list[np.ndarray]) -> list[Entry]:
        hidden = self.model.vision_encoder.backbone(self.prepare(tiles)).last_hidden_state
        side = round(hidden.shape[1] ** 0.5)
        return [{"features": to_half(tile.T.unflatten(1, (side, side)))} for tile in hidden]

    def ask(self, features: np.ndarray, prompts: list[str]) -> Any:
        """The model's output for some prompts on one encoded tile."""
        model, count = self.model, len(prompts)
        grid = torch.from_numpy(features).to(self._runner.device).float()[None]
        levels, positions = model.vision_encoder.neck(grid)
        vision = SimpleNamespace(
            fpn_hidden_states=[level.expand(count, -1, -1, -1) for level in levels],
            fpn_position_encoding=[level.expand(count, -1, -1, -1) for level in positions],
            hidden_states=None,
            attentions=None,
        )
        for text in prompts:
            if text not in self._texts:
                self._texts[text] = model.get_text_features(**self._tokens[text]).pooler_output
        words = torch.cat([self._texts[text] for text in prompts])
        mask = torch.cat([self._tokens[text]["attention_mask"] for text in prompts])
        token = self._geometry_token(levels[-2], positions[-2]).expand(count, -1, -1)
        return model(
            vision_embeds=vision,
            text_embeds=SimpleNamespace(pooler_output=torch.cat([words, token], dim=1)),
            attention_mask=torch.cat([mask, mask.new_ones(count, 1)], dim=1),
        )

    def _geometry_token(self, level: torch.Tensor, position: torch.Tensor) -> torch.Tensor:
        """Meta's code adds this to every prompt. The library does so only if given boxes."""
        encoder = self.model.geometry_encoder
        token = encoder.prompt_layer_norm(encoder.final_proj(encoder.cls_embed.weight[None]))
        for layer in encoder.layers:
            token = layer(token, level.flatten(2).mT, position.flatten(2).mT, None)
        return encoder.output_layer_norm(token)


def fuse_heads(
    semantic: torch.Tensor,
    masks: torch.Tensor,
    instances: torch.Tensor,
    presence: torch.Tensor,
    size: tuple[int, int],
) -> torch.Tensor:
    """A prompt's scores at `size`, from logits (1, h, w), (queries, h, w), (queries,), (1,)."""
    present = presence.float().sigmoid()
    weights = instances.float().sigmoid() * present
    kept = weights > LEAST_INSTANCE
    maps = resize(torch.cat([semantic, masks[kept]])[None], *size)[0].sigmoid()
    weights = torch.cat([weights.new_ones(1), weights[kept]])
    return present * (weights[:, None, None] * maps).amax(dim=0)
