"""The default scorer: SigLIP 2 says what a patch is, and DINOv2 says which patches are alike."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from safetensors import safe_open
from scipy.special import softmax

from ...contract.classes import ClassRow, TypedClass
from ..grids import shares
from ..models.cache import Entry
from ..models.checkpoints import Checkpoint
from ..models.siglip_text import TextTower
from ..models.workbench import Workbench
from ..views.plan import ViewPlan
from ..views.tiles import PATCH, Tiling
from . import sharpening
from .looks import Looks
from .maps import MapScorer
from .meanings import slender
from .scorer import RawScores
from .vocabulary import build_vocabulary

if TYPE_CHECKING:
    from ..models.siglip import SiglipEncoder

# For fine and for coarse pictures. Part of the cache key: raise one when its encoding changes.
_RECIPES = (3, 2)
EMBEDDED = Path(__file__).with_name("vocabulary.safetensors")  # by scripts/embed_vocabulary.py
_TEXT_SHARPNESS = 100.0
# Some words score well on anything. This share of their score on a blank picture is taken off.
_BLANK_SHARE = 0.2
_GREY = 102
# From these metres a pixel, a tile holds a whole scene, which colours each patch's scores. In finer
# pictures the same corrections would hand roads to zebra crossings, and roofs to solar panels.
_COARSE = 0.1


def _embedded(checkpoint: Checkpoint) -> dict[str, np.ndarray]:
    """The built-in words, if the checkpoint is the one that embedded them."""
    if EMBEDDED.exists():
        with safe_open(EMBEDDED, "numpy") as file:
            if file.metadata()["model"] == checkpoint.identity["revision"]:
                return {word: file.get_tensor(word) for word in file.keys()}  # noqa: SIM118
    return {}


class SiglipScorer(MapScorer):
    """Scores are a softmax over the typed classes and the background vocabulary."""

    floor, blur, step, thread_safe = 0.1, PATCH, 8, True

    def __init__(
        self,
        table: Sequence[ClassRow],
        background: Sequence[TypedClass],
        checkpoints: Sequence[Checkpoint],
        bench: Workbench,
    ) -> None:
        self._checkpoint, self._bench = bench.fetch(checkpoints[0]), bench
        self._looks = Looks(checkpoints[1], bench)
        self._segments = None
        if bench.job.edges == "sharp":
            from .segments import Segments

            self.step, self.thread_safe = 4, False
            self._segments = Segments(checkpoints[2], bench, self.step)
        self.embeddings = _embedded(self._checkpoint)
        vocabulary = build_vocabulary(table, background, self.embed)
        self._prompts = self.embed(list(chain(*vocabulary.prompts)))
        vars(self).pop("_text_tower", None)  # Its memory is free for the pictures.
        self._starts = np.cumsum([0, *map(len, vocabulary.prompts[:-1])])
        self._priors = vocabulary.priors.astype(np.float32)
        # A config leaves out what is as in the library's base model.
        vision = self._checkpoint.config.get("vision_config", {})
        self._window = PATCH * (vision.get("image_size", 224) // vision.get("patch_size", 16))
        self.tiling = Tiling(2 * self._window, 4 * PATCH)
        self.traits = vocabulary.traits
        self._slender = slender(self.traits)
        self._standing = (self.traits[:, 0] > 0) & ~self._slender
        self.background = vocabulary.background
        self.description = {
            "scorer": "siglip2",
            "background": [entry.name for entry in vocabulary.background],
            "prompts": vocabulary.prompts[: len(table)],
        }

    @cached_property
    def encoder(self) -> SiglipEncoder:
        from ..models.siglip import SiglipEncoder

        return SiglipEncoder(self._checkpoint, self._bench.runner)

    @cached_property
    def _text_tower(self) -> TextTower:
        return TextTower(self._checkpoint)

    def embed(self, texts: list[str]) -> np.ndarray:
        """Unit text embeddings (n, d). Each is made alone, so that it never depends on the rest."""

        def encode(new: list[np.ndarray]) -> list[Entry]:
            return [{"features": self._text_tower.embed(text.tobytes().decode())} for text in new]

        new = [text for text in dict.fromkeys(texts) if text not in self.embeddings]
        letters = [np.frombuffer(text.encode(), np.uint8) for text in new]
        found = self._bench.cache.get(("text", self._checkpoint.identity), letters, encode)
        self.embeddings.update(zip(new, (entry["features"] for entry in found)))
        return np.array([self.embeddings[text] for text in texts])

    def features(
        self, tiles: list[np.ndarray], looks: list[np.ndarray], coarse: bool = False
    ) -> list[np.ndarray]:
        """A unit embedding for each patch (rows, columns, d) of each tile, whatever the prompts."""
        look_of = dict(zip(map(id, tiles), looks))
        found = self._bench.cache.get(
            (_RECIPES[coarse], self._checkpoint.identity, self._looks.key),
            tiles,
            lambda new: self.encoder.encode(new, [look_of[id(tile)] for tile in new], coarse),
        )
        return [entry["features"].astype(np.float32) for entry in found]

    @cached_property
    def _bias(self) -> np.ndarray:
        blank = [np.full((self._window, self._window, 3), _GREY, np.uint8)]
        (features,) = self.features(blank, self._looks.of(blank), coarse=True)
        return _BLANK_SHARE * self._prompts @ features.mean(axis=(0, 1))

    def score(self, plan: ViewPlan) -> RawScores:
        raw = super().score(plan)
        if self._segments:
            self._segments.pool(plan, raw, self._slender)
        return raw

    def maps(self, tiles: list[np.ndarray], plan: ViewPlan) -> Iterable[np.ndarray]:
        looks = self._looks.of(tiles)
        coarse = plan.resolution >= _COARSE
        cosines = self._cosines(tiles, looks, coarse)
        if not coarse:
            best = np.maximum.reduceat(cosines, self._starts, axis=-1)
        else:
            cosines = (cosines + self._at_half_size(tiles)) / 2 - self._bias
            best = np.maximum.reduceat(cosines, self._starts, axis=-1)
            best -= self._standing * sharpening.context(best, np.stack(looks))
        scores = shares(softmax(_TEXT_SHARPNESS * best, axis=-1) * self._priors)
        return sharpening.sharpen(
            scores, np.stack(looks), tiles, self._slender, self._standing, self.step
        )

    def _cosines(
        self, tiles: list[np.ndarray], looks: list[np.ndarray], coarse: bool
    ) -> np.ndarray:
        return np.stack([tile @ self._prompts.T for tile in self.features(tiles, looks, coarse)])

    def _at_half_size(self, tiles: list[np.ndarray]) -> np.ndarray:
        height, width, _ = tiles[0].shape
        margins = ((0, -height % (2 * PATCH)), (0, -width % (2 * PATCH)), (0, 0))
        padded = (Image.fromarray(np.pad(tile, margins, "symmetric")) for tile in tiles)
        halves = [np.asarray(tile.reduce(2)) for tile in padded]
        cosines = self._cosines(halves, self._looks.of(halves), coarse=True)
        return cosines.repeat(2, axis=1).repeat(2, axis=2)[:, : height // PATCH, : width // PATCH]
