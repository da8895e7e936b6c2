"""Grounding DINO, and MM-Grounding-DINO and LLMDet, which take the same calls."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch

from ...contract.errors import InputError
from ..models.cache import Entry
from ..models.pixels import IMAGENET, normalise, resize, to_pixels
from ..views.tiles import Tiling
from .boxes import BoxScorer, Found

_SHORT_SIDE, _LONG_SIDE = 800, 1333


@dataclass(frozen=True)
class Prompt:
    """One pass of the detector. `columns` (classes, tokens) marks each class's tokens."""

    text: str
    inputs: dict[str, torch.Tensor]
    columns: np.ndarray


class GroundingDinoScorer(BoxScorer):
    """A box's score for a class is the highest sigmoid over that class's tokens."""

    threshold, floor, tiling = 0.25, 0.1, Tiling(1024, 256)

    def read_wordings(self, tokenizer: Any) -> None:
        self.prompts = build_prompts(self._wordings, tokenizer, self.model.config.max_text_len)

    def prepare(self, tiles: list[np.ndarray]) -> torch.Tensor:
        """The pictures as the detector takes them, (n, 3, height, width)."""
        sides = tiles[0].shape[:2]
        scale = min(_SHORT_SIDE / min(sides), _LONG_SIDE / max(sides))
        height, width = (int(side * scale + 1e-6) for side in sides)
        return normalise(resize(to_pixels(tiles, self._runner.device), height, width), IMAGENET)

    def find(self, tiles: list[np.ndarray]) -> Iterable[Found]:
        """Text and picture mix in the encoder, so the cache holds a whole prompt's answer."""
        passes = [
            self._bench.cache.get(
                (self._checkpoint.identity, prompt.text), tiles, partial(self._ask, prompt)
            )
            for prompt in self.prompts
        ]
        for entries in zip(*passes):
            scores = [
                np.column_stack([(entry["tokens"] * own).max(axis=1) for own in prompt.columns])
                for entry, prompt in zip(entries, self.prompts)
            ]
            yield np.concatenate([entry["boxes"] for entry in entries]), np.concatenate(scores)

    def _ask(self, prompt: Prompt, tiles: list[np.ndarray]) -> list[Entry]:
        def ask(batch: list[np.ndarray]) -> list[Entry]:
            inputs = {
                name: value.to(self._runner.device).repeat(len(batch), 1)
                for name, value in prompt.inputs.items()
            }
            output = self.model(pixel_values=self.prepare(batch), **inputs)
            by_token = output.logits[..., : prompt.columns.shape[1]].float().sigmoid().cpu().numpy()
            boxes = output.pred_boxes.float().cpu().numpy()
            return [{"boxes": found, "tokens": scores} for found, scores in zip(boxes, by_token)]

        return self._runner.map(ask, tiles)


def build_prompts(
    classes: Sequence[Sequence[str]], tokenizer: Any, max_tokens: int
) -> list[Prompt]:
    """As few prompts of the form "car. light pole." as hold every wording."""
    batches: list[list[tuple[int, str]]] = [[]]
    used = 2  # the tokens that open and close a prompt
    for row, wordings in enumerate(classes):
        for wording in wordings:
            # The detector would take these marks for the end of a phrase.
            phrase = " ".join(re.sub(r"[.?_\[\]]", " ", wording.lower()).split())
            tokens = len(tokenizer.tokenize(phrase)) + 1
            if not 1 < tokens <= max_tokens - 2:
                raise InputError(
                    f'"{wording[:40]}" is empty or too long for Grounding DINO; use a few words.'
                )
            if used + tokens > max_tokens:
                batches.append([])
                used = 2
            batches[-1].append((row, phrase))
            used += tokens

    prompts = []
    for batch in batches:
        text = " ".join(f"{phrase}." for _, phrase in batch)
        inputs = dict(tokenizer(text, return_offsets_mapping=True, return_tensors="pt"))
        first, last = inputs.pop("offset_mapping")[0].T
        columns, start = torch.zeros(len(classes), len(first)), 0
        for row, phrase in batch:
            columns[row, (first >= start) & (last <= start + len(phrase)) & (last > first)] = 1
            start += len(phrase) + 2
        prompts.append(Prompt(text, inputs, columns.numpy()))
    return prompts
