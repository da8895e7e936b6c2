"""The prompts that a dense text model scores: the typed classes and their background."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...contract.classes import ClassRow, TypedClass
from .meanings import Embed, Meanings

# A typed class is what the user expects to be there, so the background must win clearly.
PRIOR = 0.4
# These match any plain surface, gravel and sand among them, so they count for less again.
_CATCH_ALL = {"bare soil": 0.25, "water": 0.25}
# Where the words leave it open whether a class means the same, the pictures decide: a synonym
# scores nearly as well as the background word does, and another thing far worse.
_KIN = 0.075


@dataclass(frozen=True)
class Vocabulary:
    """For the typed classes and then the `background`: the `prompts` that each is scored by, the
    prior that its score is multiplied by, and the `traits` that `Meanings` gives its words.
    """

    prompts: list[list[str]]
    priors: np.ndarray
    traits: np.ndarray
    background: list[TypedClass]


def build_vocabulary(
    table: Sequence[ClassRow], background: Sequence[TypedClass], embed: Embed
) -> Vocabulary:
    """A background entry joins the class that means the same, and so cannot rob it."""
    typed = [[to_prompt(wording) for wording in row.wordings] for row in table]
    entries = [[to_prompt(word) for word in (row.name, *row.wordings)] for row in background]
    known = list(dict.fromkeys(word for entry in entries for word in entry))
    meanings = Meanings(embed)

    kinships = [
        (row, meanings.kin(text, known)) for row, texts in enumerate(typed) for text in texts
    ]
    prompts, rivals, priors = [list(wordings) for wordings in typed], [], []
    broad = set()
    for entry, source in zip(entries, background):
        related = [(row, kin) for row, kin in kinships if kin and kin.word in entry]
        # Of several claims, the one on the entry's earliest word wins, and then the closest.
        claims = [(entry.index(k.word), -k.closeness, row) for row, k in related if k.same]
        if claims:
            place, _, row = min(claims)
            broad.add(row)
            prompts[row] = list(dict.fromkeys([*prompts[row], entry[place], entry[0]]))
        else:
            rivals.append(source)
            priors.append(_KIN if related else _CATCH_ALL.get(entry[0], 1.0))
    names = [[to_prompt(rival.name)] for rival in rivals]
    traits = np.array([meanings.traits(words) for words in typed + names])
    # A list of broad classes only is meant to cover everything, and leaves the background less to
    # do. A narrow one, such as "truck", needs its rivals on the same level in full.
    above = (traits[: len(typed), 0] > 0).tolist()
    narrow = {level for row, level in enumerate(above) if row not in broad}
    for row, (rival, trait) in enumerate(zip(rivals, traits[len(typed) :, 0])):
        level = "above" in rival.placement or trait > 0
        priors[row] *= PRIOR * (1 if level in narrow else (len(rivals) / len(entries)) ** 2)
    return Vocabulary(prompts + names, np.array([1.0] * len(typed) + priors), traits, rivals)


def to_prompt(wording: str) -> str:
    """Wordings go in bare and in lower case: templates and capitals both cost accuracy."""
    return wording.lower().replace("_", " ")
