"""Picks the class with most votes for each point, and settles ties."""

from functools import partial

import numpy as np

from ..cloud.blocks import Block, IndexedCloud
from ..jit import kernel
from .neighbours import ROUGH, SURFACE_CHANGE, VERTICALITY

# A kind of surface is a shape (level, sloping, steep, upright or rough) with one of nine tints.
_VERTICALITY_STEPS = (0.05, 0.4, 0.8)
_ROUGH_SHAPE = len(_VERTICALITY_STEPS) + 1
_GREEN_STEPS, _BLUE_STEPS = (-0.04, 0.04), (-0.06, 0.06)
_KINDS = 9 * (_ROUGH_SHAPE + 1)


def pick_winners(cloud: IndexedCloud) -> None:
    """Save `winner` in each block: the column with most votes, or 0 where there are none.

    With a few views and whole votes, ties are common, and the paper does not say who wins them.
    Here it is the class that leads most often, across the survey, on that kind of surface.
    """
    leads = np.sum(cloud.crew.run("kinds", _sort_into_kinds, cloud.blocks), axis=0)
    cloud.crew.run("leaders", partial(_save_winners, leads), cloud.blocks)


def _save_winners(leads: np.ndarray, block: Block) -> None:
    block.save(winner=_pick(block.mapped("votes"), block.mapped("kind"), leads))


def _sort_into_kinds(block: Block) -> list[list[int]]:
    """Save `kind`, and count the leads. Tints are ratios, so bit depth does not matter."""
    shape = block.load("shape")
    slope = np.digitize(shape[:, VERTICALITY], _VERTICALITY_STEPS)
    form = np.where(shape[:, SURFACE_CHANGE] >= ROUGH, _ROUGH_SHAPE, slope)
    red, green, blue = block.load("colour").T.astype(np.float32)
    total = np.maximum(red + green + blue, 1)
    greenish = np.digitize((green - red) / total, _GREEN_STEPS)
    bluish = np.digitize((blue - (red + green) / 2) / total, _BLUE_STEPS)
    block.save(kind=(9 * form + 3 * greenish + bluish).astype(np.uint8))
    return _count_leads(block.mapped("votes"), block.mapped("kind")).tolist()


@kernel
def _count_leads(votes: np.ndarray, kind: np.ndarray) -> np.ndarray:
    """How often (kinds, columns) each column leads, alone or in a tie."""
    counts = np.zeros((_KINDS, votes.shape[1]), np.int64)
    for i in range(len(votes)):
        most = 0.0
        for column in range(votes.shape[1]):
            most = max(most, votes[i, column])
        for column in range(votes.shape[1]):
            counts[kind[i], column] += votes[i, column] == most > 0
    return counts


@kernel
def _pick(votes: np.ndarray, kind: np.ndarray, leads: np.ndarray) -> np.ndarray:
    winner = np.zeros(len(votes), np.uint8)
    for i in range(len(votes)):
        for column in range(1, votes.shape[1]):
            best = winner[i]
            tied = votes[i, column] == votes[i, best] > 0
            if votes[i, column] > votes[i, best] or (
                tied and leads[kind[i], column] > leads[kind[i], best]
            ):
                winner[i] = column
    return winner
