"""Where each class can be, and how well that fits each patch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...contract.classes import ClassRow
from ...contract.placement import STANCES, THIN
from ..grids import ramp, shares
from ..scoring.meanings import HOLDS, TRAITS
from .patches import UPRIGHT, Patches, PatchSheets
from .structure import Structure

# What is left of a vote that is out of place. None is zero, since the geometry can be wrong.
# A crown missing from the cloud, a shadow or a moved car puts a sure vote on the ground.
OBJECT_ON_GROUND, OBJECT_ON_BUMPS, LEAVES_ON_BUMPS = 1e-3, 0.01, 0.3
# A road on a bridge or a lawn on a roof is real, but not on something the size of a car.
SURFACE_ALOFT, SURFACE_ON_THING = 0.02, 0.01
WRONG_STANCE, NOT_THIN, TOO_LOW = 0.03, 0.1, 0.01
TOO_HIGH = 0.02  # Cars also park on roofs.
PER_FOLIAGE_ODDS = 1 / np.e
# A thin thing fills little of a pixel, so its votes are raised where the points form a line.
THIN_GAIN = 2.5
_WALL_OF_ROOF, LEAVES_OF_GRASS = 0.3, 0.2
_SURE_VOTE, _ODDS_PER_TRAIT = 0.8, 6.0


@dataclass(frozen=True)
class Hints:
    """What is known of the classes beside their votes. Those past the `typed` are the background.

    `traits` has a value for each class and each of TRAITS, and `stated` the placement that the
    user gave it, if any. `blur` is how many metres the votes spread past an edge.
    """

    traits: np.ndarray
    stated: Sequence[str]
    typed: int
    blur: float

    @classmethod
    def blank(cls, table: Sequence[ClassRow]) -> Hints:
        """With no text model, names say nothing."""
        stated = [row.placement for row in table]
        return cls(np.zeros((len(table), len(TRAITS))), stated, len(table), 0.0)


@dataclass(frozen=True)
class Placements:
    """Whether each vote column is so (1 + classes,). Neither of the first two means anywhere."""

    ground: np.ndarray
    above: np.ndarray
    flat: np.ndarray
    upright: np.ndarray
    thin: np.ndarray
    tall: np.ndarray
    low: np.ndarray
    leafy: np.ndarray
    grassy: np.ndarray
    wall: np.ndarray
    clutter: np.ndarray

    def name(self, column: int) -> str:
        """As a user would type it."""
        level = "above" if self.above[column] else "ground" if self.ground[column] else "anywhere"
        return " ".join([level, *(w for w in (*STANCES, THIN) if getattr(self, w)[column])])

    def with_walls(self, votes: np.ndarray) -> np.ndarray:
        """A roof implies the wall beneath it, which a photo from above never shows."""
        walls, roofs = np.flatnonzero(self.wall & self.upright), self.flat & self.tall
        if len(walls) and roofs.any():
            votes = votes.copy()
            votes[:, walls[0]] += _WALL_OF_ROOF * votes[:, roofs].sum(axis=1)
        return votes

    def with_leaves(self, votes: np.ndarray, up: np.ndarray) -> np.ndarray:
        """From above, a hedge looks like a lawn. So "grass" aloft speaks for the leafy classes."""
        green = LEAVES_OF_GRASS * up * (votes @ self.grassy)
        return votes + green[:, None] * shares(votes * self.leafy)

    def fit(
        self, patches: Patches, structure: Structure, smooth_leaves: bool = False
    ) -> np.ndarray:
        """What each patch's votes (n, 1 + classes) are multiplied by.

        With `smooth_leaves`, a leafy class is not doubted on a smooth surface.
        """
        up, thin, plumb = patches.up, patches.up * structure.thin, structure.plumb
        bumpy = (1 - up) * ramp(patches.bare, 1, 0.5)
        thing = up * ramp(structure.top, 0.5, 1.2) * ramp(structure.width, 12, 6)
        steep = ramp(patches.verticality, UPRIGHT - 0.1, UPRIGHT + 0.15)
        tall = ramp(np.minimum(structure.top, structure.summit), 1.5, 2.2)
        broad = ~self.thin
        # Pulses go through fences and past wires, as they do through leaves.
        solid = self.above & broad & ~self.leafy & (self.tall | ~self.upright)
        rules = [
            # Which classes, how far each patch is a case of it, and the factor.
            (self.above, 1 - up - bumpy, OBJECT_ON_GROUND),
            (self.above & ~self.leafy, bumpy, OBJECT_ON_BUMPS),
            (self.above & self.leafy, bumpy, LEAVES_ON_BUMPS),
            (self.ground, up, SURFACE_ALOFT),
            (self.ground, thing, SURFACE_ON_THING),
            (self.tall, up * (1 - tall), TOO_LOW),
            (self.flat & broad, up * steep, WRONG_STANCE),
            (self.upright & broad, up * (1 - steep), WRONG_STANCE),
            (self.thin, up - thin, NOT_THIN),
            (self.thin, thin, THIN_GAIN),
            (self.thin & self.flat, thin * plumb, WRONG_STANCE),
            # Poles have arms.
            (self.thin & self.upright, 0.3 * thin * (1 - plumb), WRONG_STANCE),
            (self.low, ramp(patches.height, 3.5, 5), TOO_HIGH),
            (self.clutter, up * np.maximum(ramp(structure.width, 6, 10), tall), TOO_HIGH),
            (
                self.leafy & (not smooth_leaves),
                up * np.maximum(-structure.foliage, 0),
                PER_FOLIAGE_ODDS,
            ),
            (solid, up * np.maximum(structure.foliage, 0), PER_FOLIAGE_ODDS),
        ]
        cases = np.stack([case for _, case, _ in rules], axis=1, dtype=np.float32)
        logs = np.array([classes * np.log(factor) for classes, _, factor in rules], np.float32)
        return np.exp(cases @ logs)


def infer_placements(
    sheets: PatchSheets, traits: np.ndarray, stated: Sequence[str], typed: int
) -> Placements:
    """From each class's `traits`, from where its sure votes lie, and above all as `stated`.

    The classes past the `typed` ones are the background.
    """
    low, high = _sure_votes(sheets, len(traits))
    # Votes spill from objects onto the ground far more than the other way, so even a third that
    # are raised speak for an object. The added counts are of no opinion.
    seen = 2 * (np.log((high + 11) / (low + 50)) + 1.5)
    # A class that covers much of the ground is no stray object.
    lowest = -1 - 1.5 * ramp(low / max(low.sum(), 1), 0.05, 0.25)
    odds = _ODDS_PER_TRAIT * traits[:, 0] + np.clip(seen, lowest, 2.5)
    holds = {"ground": odds <= -1, "above": odds >= 1}
    for column, trait in enumerate(TRAITS[1:], 1):
        holds[trait] = (traits[:, column] > HOLDS) & (holds["ground"] == (trait == "grassy"))
    holds["flat"] &= traits[:, TRAITS.index("flat")] >= traits[:, TRAITS.index("upright")]
    holds["upright"] &= ~holds["flat"]
    return as_stated(holds, stated, typed)


def as_stated(holds: dict[str, np.ndarray], stated: Sequence[str], typed: int) -> Placements:
    """Whether each class `holds` each trait, unless its `stated` placement says otherwise."""
    for row, placement in enumerate(stated):
        if words := placement.split():
            has_level = words[0] not in (*STANCES, THIN)
            for trait in (*STANCES, THIN, *("ground", "above") * has_level):
                holds[trait][row] = trait in words
            holds["tall"][row] &= holds["above"][row]
    # A rock or a table in the background is neither as tall as a shed nor as wide.
    holds["clutter"] = holds["low"] & ~holds["upright"] & (np.arange(len(stated)) >= typed)
    return Placements(**{trait: np.r_[False, values] for trait, values in holds.items()})


def _sure_votes(sheets: PatchSheets, classes: int) -> np.ndarray:
    """How many points (2, classes) are clearly of each class: on the ground, and above it."""
    counts = np.zeros((2, 1 + classes))
    for sheet in sheets.keys:
        patches, _ = sheets.patches(sheet)
        sure = patches.votes > _SURE_VOTE * patches.votes.sum(axis=1, keepdims=True)
        counts += np.array([patches.up < 0.1, patches.up > 0.9]) * patches.count @ sure
    return counts[:, 1:]
