"""How much a view's word on a point is worth, from 0 to 1."""

from collections.abc import Sequence

import numpy as np

from ..arrays import mapped_array
from ..jit import kernel
from ..views.tiles import PATCH
from ..views.view import View
from .visibility import Sightings

# On a step in depth, a pixel's label is as likely to be that of the other side.
ON_EDGE = 0.1
_POSE_ERROR = 4.0  # pixels


class VoteWeights:
    """`blur` is how many metres the scorer's labels spread."""

    def __init__(self, views: Sequence[View], blur: float) -> None:
        self._blur = float(blur)
        # Pixels finer than the model is given, or than the survey's usual, add nothing.
        self._finest = max(float(np.median([view.resolution for view in views])), blur / PATCH)

    def __call__(self, view: View, seen: Sightings) -> np.ndarray:
        clearance, where = mapped_array(view.file("clearance.npy")), (seen.across, seen.down)
        return _weigh(clearance, *where, seen.facing, seen.pixel, self._blur, self._finest)


@kernel
def _weigh(
    clearance: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    facing: np.ndarray,
    pixel: np.ndarray,
    blur: float,
    finest: float,
) -> np.ndarray:
    (rows, columns), weights = clearance.shape, np.empty(len(across))
    for n in range(len(weights)):
        weights[n] = clearance[int(down[n] * rows), int(across[n] * columns)]
    for n in range(len(weights)):
        clear = min(weights[n] / max(blur / pixel[n], _POSE_ERROR), 1.0)
        weights[n] = (
            facing[n] ** 2 * min(1.0, finest / pixel[n]) * (ON_EDGE + (1 - ON_EDGE) * clear)
        )
    return weights
