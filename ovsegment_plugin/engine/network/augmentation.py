"""Progressive domain-aware augmentation (Eqs. 1 to 4), and a view from above that it lacks."""

import math

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from ..grids import lowest_in_group, pack
from .pyramid import NEIGHBOURS, nearest_rows
from .recipe import Recipe
from .samples import moved

_TILT = math.radians(20)  # An airborne scanner's widest angle.
_SEEN_BENEATH = 0.15  # of the points under the top: those on facades, and inside crowns


def distance_weights(xyz: np.ndarray, sensor: np.ndarray) -> np.ndarray:
    """Eq. 1: each point's distance from the sensor in plan, as a share of the largest."""
    distances = np.linalg.norm((xyz - sensor)[:, :2], axis=1)
    return distances / (distances.max() or 1)


def saliency(xyz: np.ndarray, count: int = NEIGHBOURS) -> np.ndarray:
    """Eq. 2: each point's height off the mean of its `count` nearest others."""
    others = nearest_rows(KDTree(xyz), xyz, count + 1)[:, 1:]
    return np.abs(xyz[:, 2] - xyz[others, 2].mean(axis=1))


def copies(weights: np.ndarray, salient: np.ndarray, progress: float, recipe: Recipe) -> np.ndarray:
    """Eqs. 3 and 4: how many times each point appears, at a `progress` from 0 to 1."""
    gain = recipe.distance_gain * weights + recipe.saliency_gain * salient
    masked = salient > recipe.saliency_limit
    return 1 + np.floor(math.expm1(progress) * gain * ~masked).astype(int)


def seen_from_above(xyz: np.ndarray, cell: float, dice: np.random.Generator) -> np.ndarray:
    """Which points a scanner in the air would get: the first in each beam, and a few others."""
    lean = np.tan(dice.uniform(-_TILT, _TILT, 2))
    beams = (xyz[:, :2] - xyz[:, 2:] * lean) // cell
    seen = dice.random(len(xyz)) < _SEEN_BENEATH
    seen[lowest_in_group(pack(*(beams - beams.min(axis=0)).T), -xyz[:, 2])] = True
    return seen


def random_turn(dice: np.random.Generator, mirror: bool = False) -> np.ndarray:
    """A matrix that turns rows of points about the vertical, and may `mirror` them."""
    turn = Rotation.from_euler("z", dice.uniform(0, 2 * math.pi)).as_matrix()
    return turn * (dice.choice([-1, 1]) if mirror else 1, 1, 1)


def turned(points: np.ndarray, turn: np.ndarray) -> np.ndarray:
    return np.hstack([points[:, :3] @ turn, points[:, 3:]])


def augment(
    points: np.ndarray,
    queries: np.ndarray,
    sensor: np.ndarray,
    progress: float,
    recipe: Recipe,
    dice: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A second view of a sample, and the places of the same queries in it.

    Points come and go, but queries do not, which lets the losses pair the two views.
    """
    if recipe.cross_view:
        points = points[seen_from_above(points[:, :3], recipe.grid, dice)]
    if recipe.pda and progress >= recipe.second_stage:
        weights, salient = distance_weights(points[:, :3], sensor), saliency(points[:, :3])
        points = points.repeat(copies(weights, salient, progress, recipe), 0)
    if recipe.pda:  # After the copies are made, so that they differ.
        points = moved(points, -dice.normal(0, recipe.jitter, (len(points), 3)))
    turn = random_turn(dice, mirror=recipe.pda)
    return turned(points, turn), turned(queries, turn)
