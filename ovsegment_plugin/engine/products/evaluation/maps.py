"""Top views of the result, the reference and the errors, drawn a sheet at a time."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from ....contract.errors import phrase
from ...grids import lowest_in_group
from .scores import ScoredClass

_LONG_SIDE = 900
RIGHT, WRONG, UNSCORED = "#b8c4cc", "#d7191c", "#f0f0f0"


class Maps:
    """The first two show each pixel's highest point. Errors count at any height."""

    def __init__(self, bounds: np.ndarray, spacing: float) -> None:
        self._corner, span = bounds[0], bounds[1] - bounds[0]
        self._pixel = max(span.max() / _LONG_SIDE, 1.5 * spacing, 1e-6)
        self._shape = tuple((span // self._pixel + 1).astype(int))
        count = self._shape[0] * self._shape[1]
        self._top = np.full(count, -np.inf)
        self._found, self._truth = np.full(count, -1), np.full(count, -1)
        self._scored, self._wrong = np.zeros(count), np.zeros(count)

    def add(self, points: np.ndarray, truth: np.ndarray, wrong: np.ndarray) -> None:
        """`truth` is -1 where a point is not scored."""
        xyz = points["xyz"]
        cells = ((xyz[:, :2] - self._corner) // self._pixel).astype(np.int64)
        pixels = np.ravel_multi_index(tuple(cells.T), self._shape, mode="clip")
        self._scored += np.bincount(pixels, truth >= 0, len(self._top))
        self._wrong += np.bincount(pixels, wrong, len(self._top))
        rows = lowest_in_group(pixels, -xyz[:, 2])
        rows = rows[xyz[rows, 2] > self._top[pixels[rows]]]
        at = pixels[rows]
        self._top[at], self._found[at] = xyz[rows, 2], points["category"][rows]
        self._truth[at] = truth[rows]

    def draw(self, classes: Sequence[ScoredClass]) -> dict[str, Image.Image]:
        result, reference = (np.tile(_rgb(UNSCORED), (2**15, 1)) for _ in range(2))
        for entry in classes:
            result[entry.result] = reference[entry.reference] = _rgb(entry.colour)
        share = np.sqrt(self._wrong / np.maximum(self._scored, 1))[:, None]
        errors = _rgb(RIGHT) * (1 - share) + _rgb(WRONG) * share
        errors[self._scored == 0] = _rgb(UNSCORED)
        pictures = {
            phrase("Result"): result[self._found],
            phrase("Reference"): reference[self._truth],
            phrase("Errors"): errors,
        }
        return {title: self._image(rgb) for title, rgb in pictures.items()}

    def _image(self, colours: np.ndarray) -> Image.Image:
        colours = np.where(np.isfinite(self._top)[:, None], colours, 255).astype(np.uint8)
        return Image.fromarray(np.rot90(colours.reshape(*self._shape, 3)))


def _rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])))
