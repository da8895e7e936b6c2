"""Sharpens the default model's coarse scores by how the picture looks."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ..grids import ramp, shares, tints, totals
from ..jit import in_threads, kernel
from ..views.tiles import PATCH

# The probe: how strongly it is regularised, how much colour counts, and its share of the result.
_RIDGE, _COLOUR_WEIGHT, _PROBE_SHARE = 0.01, 2.0, 0.85
_CONTEXT_SHARE = 0.8
# A standing class with less than this share of the picture is boosted, up to so many times.
_SMALL, _MOST_BOOST = 0.03, 15
_OWN_SAY = 0.5  # of the unsharpened scores, between one standing class and another
_SURENESS, _BALANCE, _RARE = 1.5, 0.5, 0.03
# Diffusion: its rounds, its reaches in pixels, and the difference at which colours are 60 % alike.
_ROUNDS, _REACHES, _ALIKE = 6, (4, 8, 16, 32), 0.03


def context(cosines: np.ndarray, looks: np.ndarray) -> np.ndarray:
    """How much of each class's cosine (tiles, 1, 1, classes) comes from the scene, not the patch.

    In a town, even the streets score well for "building". That shows in how well a class scores
    where it scores least. A tile that looks the same all over has no such place, and is left alone.
    """
    least = np.quantile(cosines[:, ::2, ::2], 0.02, axis=(1, 2), keepdims=True).astype(np.float32)
    variety = 1 - np.linalg.norm(looks.mean(axis=(1, 2), keepdims=True), axis=-1, keepdims=True)
    excess = np.maximum(0, least - np.median(least, axis=-1, keepdims=True))
    return _CONTEXT_SHARE * ramp(variety, 0.08, 0.18) * excess


def sharpen(
    scores: np.ndarray,
    looks: np.ndarray,
    tiles: Sequence[np.ndarray],
    slender: np.ndarray,
    standing: np.ndarray,
    step: int,
) -> list[np.ndarray]:
    """From `scores` and `looks` (tiles, rows, columns, ...), a map for each tile at `step` pixels.

    A thing narrower than a patch would be smoothed away. So the `slender` classes keep their own
    scores. Those `standing` are the other things that rise from the ground.
    """
    features = np.concatenate([looks, [_COLOUR_WEIGHT * _colours(t, PATCH) for t in tiles]], -1)
    flat = scores.reshape(-1, scores.shape[-1])
    probed = _probe(flat, features.reshape(len(flat), -1), standing)
    mixed = (_PROBE_SHARE * probed + (1 - _PROBE_SHARE) * flat).reshape(scores.shape)

    def finish(tile: int) -> np.ndarray:
        colours = _colours(tiles[tile], step)
        own, smooth = (_enlarge(values[tile], step) for values in (scores, mixed))
        smooth = _diffuse(smooth, colours, _offsets(step), _ALIKE, _ROUNDS) * ~slender
        # The probe is good at where things stand, but would let a common one swallow a rare one.
        things = smooth * standing
        smooth += _OWN_SAY * (_scaled(own * standing, things) - things)
        return own * slender + _scaled(smooth, own * ~slender)

    return in_threads(finish, range(len(tiles)))


def _scaled(scores: np.ndarray, like: np.ndarray) -> np.ndarray:
    """With the sum that `like` has in each cell."""
    return scores * (totals(like) / np.maximum(totals(scores), 1e-30))[..., None]


def _probe(scores: np.ndarray, features: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """The scores as a linear probe predicts them, once fitted to those same scores.

    It can only tell patches apart by their looks, so it drops what leaked in from surroundings.
    Sure patches teach most, and a rare class's count for more: most of all a lone car or shed.
    """
    targets = scores**_SURENESS
    sureness = np.maximum(targets.sum(axis=1, keepdims=True), 1e-30)
    targets /= sureness
    share = targets.mean(axis=0)
    boost = np.clip(standing * _SMALL / (share + 1e-9), 1, _MOST_BOOST).astype(np.float32)
    weights = sureness[:, 0] * (targets @ (boost * (share + _RARE) ** -_BALANCE))
    weights /= max(weights.sum(), 1e-30)
    centred, usual = features - weights @ features, weights @ targets
    weighted = centred.T * weights
    gram = weighted @ centred + _RIDGE * np.eye(len(weighted), dtype=np.float32)
    return shares(np.maximum(centred @ np.linalg.solve(gram, weighted @ targets) + usual, 0))


def _colours(tile: np.ndarray, step: int) -> np.ndarray:
    means = np.asarray(Image.fromarray(tile).reduce(step)) / np.float32(255)
    return np.stack(tints(*np.moveaxis(means, -1, 0)), axis=-1)


def _enlarge(scores: np.ndarray, step: int) -> np.ndarray:
    """Bilinearly, from a cell per patch to one per `step` pixels."""
    for axis in (1, 0):
        size = scores.shape[axis]
        places = np.clip((np.arange(size * PATCH // step) + 0.5) * step / PATCH - 0.5, 0, size - 1)
        mix = np.maximum(0, 1 - np.abs(places[:, None] - np.arange(size))).astype(np.float32)
        scores = np.moveaxis(np.tensordot(mix, scores, (1, axis)), 0, axis)
    return scores


def _offsets(step: int) -> np.ndarray:
    around = np.array(list(np.ndindex(3, 3))) - 1
    return np.unique(np.concatenate([reach // step * around for reach in _REACHES]), axis=0)


@kernel
def _diffuse(
    scores: np.ndarray, colours: np.ndarray, offsets: np.ndarray, alike: float, rounds: int
) -> np.ndarray:
    """Each round, a cell takes the mean of the cells at `offsets` that have a like colour."""
    rows, columns, classes = scores.shape
    weights = np.zeros((rows, columns, len(offsets)), np.float32)
    for r in range(rows):
        for c in range(columns):
            total = 0.0
            for n in range(len(offsets)):
                i, j = r + offsets[n, 0], c + offsets[n, 1]
                if 0 <= i < rows and 0 <= j < columns:
                    apart = 0.0
                    for channel in range(3):
                        apart += (colours[i, j, channel] - colours[r, c, channel]) ** 2
                    if apart < 16 * alike**2:
                        weights[r, c, n] = math.exp(-apart / (2 * alike**2))
                        total += weights[r, c, n]
            for n in range(len(offsets)):
                weights[r, c, n] /= total
    for _ in range(rounds):
        mixed = np.zeros((rows, columns, classes), np.float32)
        for r in range(rows):
            for c in range(columns):
                for n in range(len(offsets)):
                    weight = weights[r, c, n]
                    if weight > 0:
                        i, j = r + offsets[n, 0], c + offsets[n, 1]
                        for k in range(classes):
                            mixed[r, c, k] += weight * scores[i, j, k]
        scores = mixed
    return scores
