"""What examples are compared by: each patch's looks, colour and form, as one vector."""

from dataclasses import dataclass

import numpy as np

from ..cloud.blocks import IndexedCloud
from ..grids import groups, ramp, shares
from ..refining.patches import Patches, PatchSheets
from ..refining.pooling import sums_by
from ..refining.structure import Structure, find_structure
from .appearance import DIMENSIONS, FIXED_POINT
from .habits import habits

_BORDER = 12.0  # metres, so that an object on a sheet's edge keeps its size
# What a unit of each feature adds to a distance. Chosen on generated towns and two real clouds.
_LOOK, _COLOUR = 1.7, (4.0, 3.6, 3.6)
_UP, _HEIGHT, _SUMMIT, _WIDTH, _STEEP, _THIN, _FOLIAGE, _BARE = 4, 1, 0.8, 0.7, 1.5, 1.2, 0.9, 1
_MOST_FOLIAGE = 1.2
_WELL_SEEN = 0.05


@dataclass(frozen=True)
class Signatures:
    """A row for each patch, or group of patches. Like things have `vector`s within about 2.

    `votes` are the square roots of the text model's shares, and `label` what was made of them.
    """

    count: np.ndarray
    vector: np.ndarray
    votes: np.ndarray
    label: np.ndarray
    habits: np.ndarray


@dataclass(frozen=True)
class SignedSheet:
    """`patches` and `structure` go on past the sheet's own `signatures`, into its border."""

    signatures: Signatures
    patches: Patches
    structure: Structure


def carry_to_patches(cloud: IndexedCloud, sheets: PatchSheets) -> None:
    """Save each patch's summed `looks`, its `label`, and the `example` that it is part of."""
    for sheet in sheets.keys:
        unmarked = np.full(len(sheets.load(sheet, "count")), -1)
        looks = np.zeros((len(unmarked), 1 + DIMENSIONS))
        sheets.save(sheet, looks=looks, example=unmarked, label=unmarked)
    for block in cloud.blocks:
        (own, keys), patch = block.load("patch_keys"), block.load("patch")
        found = {"looks": sums_by(patch, np.ones(len(patch)), block.load("looks"), len(keys))}
        for name in ("example", "label"):
            found[name] = np.full(len(keys), -1)
            np.maximum.at(found[name], patch, block.load(name).astype(np.int64))
        for sheet, parts in groups(own):
            rows = np.searchsorted(sheets.load(sheet, "key"), keys[parts])
            for name, values in found.items():
                joined = sheets.load(sheet, name)
                joined[rows] = (np.add if name == "looks" else np.maximum)(
                    joined[rows], values[parts]
                )
                sheets.save(sheet, **{name: joined})


def sign(sheets: PatchSheets, sheet: int, echo_share: float, opinion: str) -> SignedSheet:
    """`opinion` names the sheet's array that says what the text model made of each patch."""
    patches, size = sheets.patches(sheet, _BORDER)
    structure = find_structure(patches, sheets.voxel, echo_share)
    aloft = (
        _HEIGHT * np.log1p(np.maximum(patches.height, 0)),
        _SUMMIT * np.log1p(np.maximum(structure.summit, 0)),
        _WIDTH * np.log(np.minimum(structure.width, _BORDER)),
        _STEEP * ramp(patches.verticality, 0.2, 0.8),
        _THIN * structure.thin,
        _THIN * structure.thin * structure.plumb,
        # Rough and porous means leaves, but hedges and dense crowns are neither, so this is capped.
        _FOLIAGE * np.clip(structure.foliage, -_MOST_FOLIAGE, _MOST_FOLIAGE),
    )
    form = [_UP * patches.up, _BARE * np.maximum(patches.raised, patches.bare)]
    form += [patches.raised * values for values in aloft]

    # A look is of unit length where the patch was seen, and fades to zero where it was not.
    looks = sheets.load(sheet, "looks").astype(np.float32)
    seen = np.minimum(1, looks[:, 0] / FIXED_POINT / patches.count[:size] / _WELL_SEEN)
    look = looks[:, 1:] * (seen / (np.linalg.norm(looks[:, 1:], axis=1) + 1e-9))[:, None]
    parts = [_LOOK * look, patches.colour[:size] * _COLOUR, np.column_stack(form)[:size]]
    signatures = Signatures(
        patches.count[:size],
        np.hstack(parts, dtype=np.float32),
        np.sqrt(shares(sheets.load(sheet, opinion))),
        sheets.load(sheet, "label"),
        habits(patches, structure)[:size],
    )
    return SignedSheet(signatures, patches, structure)
