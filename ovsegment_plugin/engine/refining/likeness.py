"""Learns from the survey itself what each class looks like, and sharpens its edges by that.

A blurred vote for "solar panel" covers the panel and the roof round it, but over the survey it lies
mostly on dark blue slopes. This is expectation maximisation, with a patch's votes as its prior and
its kind (form, height and colour) as the observation.
"""

import numpy as np

from ..grids import shares
from .patches import COLOUR_STEP, UPRIGHT, Patches, PatchSheets
from .pooling import sums_by
from .structure import Structure

ROUNDS = 2
# A class is never ruled out or forced, and needs about this many square metres to be judged.
_LEAST, _MOST, _AREA = 0.1, 30.0, 10.0
_COLOURS, _FORMS = 10**3, 13


def sort_into_kinds(patches: Patches, structure: Structure, by_colour: bool) -> np.ndarray:
    """A number for each patch. Those of the ground are under _COLOURS."""
    form = 1 + (patches.verticality > UPRIGHT) + 2 * np.digitize(structure.thickness, (0.1, 0.25))
    form = np.where(patches.raised, form + 6 * (structure.top > 2.5), 0)
    steps = np.clip(np.rint(patches.colour / COLOUR_STEP) + (0, 5, 5), 0, 9).astype(np.int64)
    return form * _COLOURS + by_colour * steps @ (100, 10, 1)


def learn_likeness(sheets: PatchSheets, columns: int) -> np.ndarray:
    """What the beliefs of a patch of each kind are multiplied by (kinds, columns).

    Each sheet must hold `beliefs`, `kind` and the square metres `seen` of each patch.
    """
    likeness = np.ones((_FORMS * _COLOURS, columns), np.float32)
    for _ in range(ROUNDS):
        areas = np.zeros(likeness.shape)
        for sheet in sheets.keys:
            kind = sheets.load(sheet, "kind")
            beliefs = shares(sheets.load(sheet, "beliefs") * likeness[kind])
            # Squared, so that what is sure teaches most.
            areas += sums_by(kind, sheets.load(sheet, "seen"), beliefs**2, len(areas))
        for level in (slice(_COLOURS), slice(_COLOURS, None)):
            usual = areas[level].sum(axis=1, keepdims=True) / (areas[level].sum() + 1e-9) + 1e-12
            ratio = (areas[level] / usual + _AREA) / (areas[level].sum(axis=0) + _AREA)
            likeness[level] = 1 / (1 / (ratio + _LEAST) + 1 / _MOST)
    return likeness
