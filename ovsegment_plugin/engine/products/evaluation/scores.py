"""From counts of points to the figures of an evaluation. All are percentages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....contract.classes import NO_CLASS
from ....contract.known_classes import known_colour, spare_colour
from ..categories import Category
from .matching import Key, Matching

NO_CLASS_COLOUR = "#c8c8c8"


@dataclass(frozen=True)
class ScoredClass:
    """A class, with the rows of the categories that make it up in each file."""

    name: str
    colour: str
    result: list[int]
    reference: list[int]


def list_classes(
    matching: Matching,
    result: Sequence[Category],
    reference: Sequence[Category],
    pairs: np.ndarray,
    found: np.ndarray,
) -> list[ScoredClass]:
    """Those in the reference come first.

    `pairs` counts scored points by reference and result category, and `found` all the result's.
    """
    rows: dict[Key | None, tuple[list[int], list[int]]] = {}
    for row in np.flatnonzero(pairs.sum(axis=1)).tolist():
        rows.setdefault(matching.reference[row], ([], []))[1].append(row)
    for row, key in enumerate(matching.result):
        if found[row] or (key and key in rows and result[row].names and key[0] != "merge"):
            rows.setdefault(key, ([], []))[0].append(row)

    classes: list[ScoredClass] = []
    for key, (ours, theirs) in sorted(rows.items(), key=lambda item: item[0] is None):
        members = [*(result[row] for row in ours), *(reference[row] for row in theirs)]
        names = dict.fromkeys(name for row in ours for name in result[row].names)
        name = " / ".join(names) or members[-1].title
        if key is None or key[0] == "merge":
            name = NO_CLASS if key is None else str(key[1])
        wishes = [known_colour(name), *(member.colour for member in members)]
        free = [c for c in wishes if c and all(c != other.colour for other in classes)]
        colour = NO_CLASS_COLOUR if key is None else (free or [spare_colour(len(classes))])[0]
        classes.append(ScoredClass(name, colour, ours, theirs))
    return classes


def score(classes: Sequence[ScoredClass], pairs: np.ndarray) -> dict[str, Any]:
    """The means are over the classes that the reference has."""
    true = [entry for entry in classes if entry.reference]
    matrix = np.array([[pairs[a.reference][:, b.result].sum() for b in classes] for a in true])
    right, wanted, given = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)[: len(true)]
    figures = {
        "iou": 100 * right / (wanted + given - right),
        "f1": 200 * right / (wanted + given),
        "precision": 100 * right / np.maximum(given, 1),
        "recall": 100 * right / wanted,
    }
    columns = [n for n in range(len(classes)) if n < len(true) or matrix[:, n].any()]
    return {
        "miou": round(float(figures["iou"].mean()), 3),
        "mean_f1": round(float(figures["f1"].mean()), 3),
        "accuracy": round(float(100 * right.sum() / wanted.sum()), 3),
        "scored": int(wanted.sum()),
        "classes": [
            {"name": entry.name, "points": int(wanted[n])}
            | {name: round(float(values[n]), 3) for name, values in figures.items()}
            for n, entry in enumerate(true)
        ],
        "confusion": {
            "reference": [entry.name for entry in true],
            "result": [classes[n].name for n in columns],
            "points": matrix[:, columns].tolist(),
        },
    }


def errors_in_least_confident(by_confidence: np.ndarray, share: float = 0.1) -> float | None:
    """`by_confidence` (101, 2) counts right and wrong points. Equal confidences share evenly."""
    points, errors = np.cumsum(by_confidence.sum(axis=1)), np.cumsum(by_confidence[:, 1])
    if not errors[-1]:
        return None
    found = np.interp(share * points[-1], np.r_[0, points], np.r_[0, errors])
    return round(float(100 * found / errors[-1]), 3)
