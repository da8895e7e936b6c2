"""Pools the votes of one sheet's patches: along surfaces, over objects, and into what is unseen."""

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from ..grids import ramp, shares, totals
from .patches import Patches
from .structure import ALIKE_COLOUR, Structure

# Rounds of spreading, and the share that a patch takes from its neighbours in each. Masks are
# sharp already, and only need their gaps closed.
ROUNDS, BLURRED_SHARE, SHARP_SHARE = 10, 0.9, 0.5
# The say that an object has over its patches. Under a half, a patch that is sure keeps its own
# class, as a solar panel on a roof should. An object not much wider than the scorer's blur
# has more, since none of its pixels is free of its surroundings.
LARGE_OBJECT_SAY, SMALL_OBJECT_SAY = 0.2, 0.7
_SMALL_OBJECT_BLURS = 3.0
WEAK = 0.1  # A patch with less evidence than this borrows the rest.
LENDER_REACH, _LENDERS = 12.0, 8


def sums_by(group: np.ndarray, weights: np.ndarray, rows: np.ndarray, groups: int) -> np.ndarray:
    """The weighted sum of the `rows` in each group."""
    ends = np.arange(len(group) + 1)
    return sparse.csc_array((weights, group, ends), (groups, len(group))) @ rows


def spread(evidence: np.ndarray, structure: Structure, blur: float) -> np.ndarray:
    """Mix each patch's evidence with that of the like surface round it, stopping at edges."""
    share, rounds = (BLURRED_SHARE, ROUNDS) if blur else (SHARP_SHARE, 3)
    own, mixed = (1 - share) * evidence, evidence
    for _ in range(rounds):
        mixed = own + share * (structure.alike @ mixed)
    return mixed


def borrow(
    evidence: np.ndarray, patches: Patches, lendable: np.ndarray, fit: np.ndarray
) -> np.ndarray:
    """Make up weak evidence from the nearest strong patches on its own level, ground or raised.

    They give their `lendable` evidence. Where none is in reach, the level's mean stands in.
    """
    strength, filled = totals(evidence), evidence.copy()
    for level in (patches.raised, ~patches.raised):
        weak = np.flatnonzero(level & (strength < WEAK))
        strong = np.flatnonzero(
            level & (strength >= WEAK) & (patches.raised | (patches.bare > 0.5))
        )
        if not len(weak) or not len(strong):
            continue
        tree = KDTree(patches.xyz[strong], balanced_tree=False)
        distance, found = tree.query(patches.xyz[weak], _LENDERS, 0.5, 2, LENDER_REACH, -1)
        lenders = strong[found % len(strong)]
        unlike = ((patches.colour[lenders] - patches.colour[weak, None]) ** 2).sum(axis=2)
        weights = np.isfinite(distance) * (np.exp(-unlike / 2 / ALIKE_COLOUR**2) + 0.01)
        lent = np.einsum("nk,nkc->nc", weights * patches.count[lenders], lendable[lenders])
        usual = 1e-4 * shares(patches.count[None, strong] @ lendable[strong])
        filled[weak] += shares((lent + usual) * fit[weak]) * (WEAK - strength[weak, None])
    return filled


def join_objects(
    beliefs: np.ndarray,
    evidence: np.ndarray,
    lendable: np.ndarray,
    patches: Patches,
    structure: Structure,
    fit: np.ndarray,
    blur: float,
) -> np.ndarray:
    """Mix each object's `lendable` evidence into its patches' `beliefs`, most into the weak."""
    objects = structure.object
    pooled = shares(sums_by(objects, patches.count, lendable, objects.max() + 1))
    small = ramp(structure.width / (_SMALL_OBJECT_BLURS * blur), 2, 1) if blur else 0.0
    say = (LARGE_OBJECT_SAY + (SMALL_OBJECT_SAY - LARGE_OBJECT_SAY) * small) * patches.raised
    own = (1 - say) * np.clip(totals(evidence) / WEAK, 0.01, 1)
    return shares(own[:, None] * beliefs + say[:, None] * shares(pooled[objects] * fit))


def within_reach(patches: Patches, voxel: float, distance: float) -> np.ndarray:
    """Which patches were seen, or lie within `distance` metres of a seen one, measured in plan."""
    seen = totals(patches.votes) > 0
    if not distance or not seen.any():
        return seen
    cells = patches.columns
    unseen = np.ones([axis.max() + 1 for axis in cells], bool)
    unseen[cells[0][seen], cells[1][seen]] = False
    return ndimage.distance_transform_edt(unseen)[cells] * voxel <= distance
