"""Where each class can be, as its examples show. This stands in for what its words would say."""

from collections.abc import Sequence

import numpy as np

from ..refining.patches import Patches
from ..refining.placement import Placements, as_stated
from ..refining.structure import Structure
from ..scoring.meanings import TRAITS

_SHOWN = ("ground", "above", "thin", "tall", "leafy")
_MOSTLY, _SOMETIMES = 0.75, 0.2


def habits(patches: Patches, structure: Structure) -> np.ndarray:
    """Whether each patch (n, traits) is a case of each trait that examples can show."""
    raised = patches.raised
    cases = {
        "ground": ~raised,
        "above": raised,
        "thin": raised & (structure.thin > 0.5),
        "tall": raised & (structure.summit > 2.2) & (structure.foliage <= 0),
        "leafy": raised & (structure.foliage > 0),
    }
    return np.column_stack([cases[trait] for trait in _SHOWN]).astype(np.float32)


def shown_placements(cases: np.ndarray, taught: np.ndarray, stated: Sequence[str]) -> Placements:
    """From the exemplars' `habits` and the label that each teaches, but above all as `stated`."""
    members = np.arange(1, 1 + len(stated))[:, None] == taught
    usual = members @ cases / np.maximum(members.sum(axis=1, keepdims=True), 1)
    holds = {trait: np.zeros(len(stated), bool) for trait in TRAITS}
    holds |= dict(zip(_SHOWN, usual.T >= _MOSTLY))
    # What is not plainly built may be leaves, and may then be rough or smooth.
    holds["leafy"] = holds["above"] & ~holds["tall"] & (usual[:, -1] > _SOMETIMES)
    return as_stated(holds, stated, len(stated))
