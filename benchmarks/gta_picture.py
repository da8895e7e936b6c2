"""Draws networks' features side by side, by t-SNE."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from .gta_data import CLASSES

_COLOURS = ("#b08a5a", "#1a7338", "#1f78ff", "#7040d0", "#c04fc0", "#e8c000", "#d7402b")
_SIDE, _MARGIN = 340, 30


def draw_embeddings(path: Path, panels: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Each panel has features (n, channels) and their classes."""
    from sklearn.manifold import TSNE

    picture = Image.new("RGB", (_SIDE * len(panels), _SIDE + _MARGIN), "white")
    pen, present = ImageDraw.Draw(picture), set()
    for place, (title, (features, classes)) in enumerate(panels.items()):
        plane = TSNE(metric="cosine", random_state=0).fit_transform(features)
        plane = (plane - plane.min(axis=0)) / np.ptp(plane, axis=0) * (_SIDE - 2 * _MARGIN)
        plane += (_MARGIN + place * _SIDE, _MARGIN + 5)
        for row in np.random.default_rng(0).permutation(len(plane)):
            pen.circle(plane[row].tolist(), 1.6, _COLOURS[classes[row]])
        pen.text(((place + 0.5) * _SIDE, 15), title, "black", anchor="mm", font_size=16)
        present.update(classes.tolist())
    for place, label in enumerate(sorted(present)):
        pen.text((_MARGIN + 90 * place, _SIDE), CLASSES[label], _COLOURS[label], font_size=14)
    picture.save(path, optimize=True)
