"""Whether a class is in a neighbourhood at all.

Once placement has cut the votes that cannot be right, what is left may be noise, and a class that
the survey does not hold could win on it. So a class must have a clear vote somewhere nearby.
"""

import numpy as np
from scipy import ndimage

from ..grids import ramp
from .patches import Patches

# What is left of the votes of a class that is not there. Surfaces are harder to be clear about.
ABSENT, ABSENT_ON_GROUND = 0.02, 0.1
_FAINTEST = 0.3
REACH, _CELL = 12.0, 2.0  # metres
_NO_SIGN, _CLEAR_SIGN = 0.15, 0.55
# A vote is a full sign if the patch was seen this well, and its placement fits this well.
_WELL_SEEN, _IN_PLACE = 0.3, 0.2


def presence(
    patches: Patches, votes: np.ndarray, fit: np.ndarray, ground: np.ndarray
) -> np.ndarray:
    """What each patch's `votes` (n, 1 + classes) are multiplied by. `ground` marks columns."""
    signs = votes / np.maximum(votes.sum(axis=1, keepdims=True), _WELL_SEEN)
    signs *= np.minimum(1, fit / _IN_PLACE)
    cells = (patches.xyz[:, :2] // _CELL).astype(np.int64)
    cells -= cells.min(axis=0)
    shape = cells.max(axis=0) + 1
    flat = cells[:, 0] * shape[1] + cells[:, 1]
    best = np.zeros((votes.shape[1], shape.prod()), np.float32)
    for column, values in zip(best, signs.T.copy()):
        np.maximum.at(column, flat, values)
    nearby = ndimage.maximum_filter(
        best.reshape(-1, *shape), 2 * int(REACH / _CELL) + 1, axes=(1, 2)
    )
    nearby = ndimage.uniform_filter(nearby, 3, axes=(1, 2))
    # The ground is there even if no class is clear on it, as in deep shade. The clearest will do.
    clearest = nearby[ground].max(axis=0, initial=0)
    nearby[ground] /= np.clip(clearest / _CLEAR_SIGN, _FAINTEST, 1)
    factors = np.where(ground, ABSENT_ON_GROUND, ABSENT)[:, None, None].astype(np.float32) ** ramp(
        nearby, _CLEAR_SIGN, _NO_SIGN
    )
    return factors.reshape(len(best), -1).T.copy()[flat]
