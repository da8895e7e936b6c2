"""Reads from a text embedding where a word's thing stands, and which words mean the same.

Both go by how a word lies among a few English anchors, so they serve any word and language that
the text model knows. The anchors play no part in recognising anything in a picture.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...contract.classes import ClassRow, TypedClass

TRAITS = ("above", "flat", "upright", "thin", "tall", "low", "leafy", "grassy", "wall")
HOLDS = 0.27  # A class has a trait whose value is over this.
Embed = Callable[[list[str]], np.ndarray]

_GROUPS = {
    "ground": "road, street, pavement, asphalt, impervious surface, "
    "bare soil, dirt, ground, water, lake, sand, gravel, parking lot, sidewalk, footpath, "
    "road marking, crosswalk, farmland, sports field, railway, swimming pool",
    "ground grassy": "grass, lawn, low vegetation",
    "": "bridge",
    "low": "rock",
    "above": "boat, container",
    "above low": "car, vehicle, automobile, red car, truck, van, bus, motorcycle, "
    "furniture, bench, animal, person",
    "above leafy": "tree, forest, vegetation, shrub, hedge, palm tree, dead tree",
    "above tall": "building, house, tower",
    "above flat tall": "roof, rooftop",
    "above flat": "solar panel",
    "above upright tall wall": "facade",
    "above upright wall": "wall",
    "above upright": "fence, traffic sign",
    "above upright thin": "pole, lamp post",
    "above flat thin": "power line, cable",
}
_ANCHORS = {
    word: [(trait in group) - (trait == "above" and "ground" in group) for trait in TRAITS]
    for group, words in _GROUPS.items()
    for word in words.split(", ")
}
_RIDGE = 0.3
# Cosines, once the direction that all words share is taken out.
_RELATED, _SYNONYM, _SOMETHING_ELSE = 0.22, 0.44, 0.55


@dataclass(frozen=True)
class Kin:
    word: str
    closeness: float
    same: bool


def listed_traits(table: Sequence[ClassRow], background: Sequence[TypedClass] = ()) -> np.ndarray:
    """For a scorer with no text embedding: the traits of those classes that are anchors by name.

    A name is only a hint there, which the votes can outweigh.
    """
    given = [row.name for row in table] + [row.name for row in background]
    names = (name.casefold().replace("_", " ") for name in given)
    found = [_ANCHORS.get(name) or _ANCHORS.get(name.removesuffix("s")) for name in names]
    return 0.37 * np.array([traits or [0] * len(TRAITS) for traits in found])


def slender(traits: np.ndarray) -> np.ndarray:
    """Which classes are a line when seen from above, as poles, wires and fences are."""
    holds = dict(zip(TRAITS, traits.T > HOLDS))
    return holds["thin"] | (holds["upright"] & ~holds["tall"])


class Meanings:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        anchors = embed(list(_ANCHORS))
        # All short texts share one strong direction, which says nothing of their meaning.
        self._common = np.linalg.svd(anchors, full_matrices=False)[2][0]
        anchors = self._distinctive(list(_ANCHORS))
        gram = anchors @ anchors.T + _RIDGE * np.eye(len(anchors))
        self._probe = anchors.T @ np.linalg.solve(gram, np.array(list(_ANCHORS.values())))

    def traits(self, wordings: Sequence[str]) -> np.ndarray:
        """A value for each of TRAITS. Past the first, it is the least of the wordings'."""
        traits = self._distinctive(wordings) @ self._probe
        return np.r_[traits[:, 0].mean(), traits[:, 1:].min(axis=0)]

    def kin(self, wording: str, words: Sequence[str]) -> Kin | None:
        """The one of `words` that may mean the same.

        The anchors compete, so that "lorry" goes to "truck" and is no synonym of "car".
        """
        if not words:
            return None
        rivals = [*words, *(word for word in _ANCHORS if word not in words)]
        cosines = self._distinctive(rivals) @ self._distinctive([wording])[0]
        best = int(cosines[: len(words)].argmax())
        closeness, other = float(cosines[best]), cosines[len(words) :].max(initial=-1)
        if closeness < _RELATED or other > max(closeness, _SOMETHING_ELSE):
            return None
        return Kin(words[best], closeness, bool(closeness >= max(_SYNONYM, other)))

    def _distinctive(self, words: Sequence[str]) -> np.ndarray:
        vectors = self._embed(list(words))
        vectors = vectors - np.outer(vectors @ self._common, self._common)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
