"""Exemplars: the mean signature of each example, or of each piece of a large one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..grids import scramble
from ..refining.patches import PatchSheets
from ..refining.pooling import sums_by
from .signatures import Signatures, SignedSheet

_PIECE = 2.0  # metres
_ANCHORS, _SUREST = 40, 0.5  # for each label and sheet, from this share of its points
_MOST = 2000  # in all, shared evenly between the classes


@dataclass(frozen=True)
class Exemplars(Signatures):
    """`taught` is the label that the user gave each."""

    taught: np.ndarray


def gather_exemplars(
    sheets: PatchSheets, signed: Callable[[int], SignedSheet], labels: np.ndarray
) -> Exemplars:
    """`labels` has each example's."""
    parts = []
    for sheet in sheets.keys:
        example = sheets.load(sheet, "example")
        if len(rows := np.flatnonzero(example >= 0)):
            own = signed(sheet)
            columns = (example, own.patches.xyz, *vars(own.signatures).values())
            parts.append([values[rows] for values in columns])
    example, xyz, counts, vector, votes, label, habits = map(np.concatenate, zip(*parts))

    # Pieces are counted from each example's own corner, so that a click is seldom cut in two.
    corners = np.full((len(labels), 3), np.inf)
    np.minimum.at(corners, example, xyz)
    cells = np.column_stack([example, (xyz - corners[example]) // _PIECE]).astype(int)
    pieces, piece = np.unique(cells, axis=0, return_inverse=True)
    # Only the part that has the commonest label counts, so that a click near an edge is no mistake.
    by_label = np.zeros((len(pieces), label.max() + 1))
    np.add.at(by_label, (piece, label), counts)
    had, count, taught = by_label.argmax(axis=1), by_label.max(axis=1), labels[pieces[:, 0]]
    counts = counts * (label == had[piece])

    # Slivers along an example's edge are left out, and a class with very many keeps an even pick.
    largest = np.zeros(len(labels))
    np.maximum.at(largest, pieces[:, 0], count)
    rows = np.flatnonzero(count >= largest[pieces[:, 0]] / 3)
    rows, classes = rows[np.argsort(scramble(rows))], np.unique(taught)
    rows = np.concatenate([rows[taught[rows] == c][: _MOST // len(classes)] for c in classes])

    def mean(values: np.ndarray) -> np.ndarray:
        return sums_by(piece, counts / count[piece], values, len(count))[rows].astype(np.float32)

    return Exemplars(count[rows], mean(vector), mean(votes), had[rows], mean(habits), taught[rows])


def with_anchors(exemplars: Exemplars, sheets: Iterable[SignedSheet]) -> Exemplars:
    """Add patches that the text model is surest of, as if the user had confirmed their labels.

    They are of each label that could lose patches to an example, and keep it from losing all.
    """
    exposed, parts = np.union1d(exemplars.label, exemplars.taught), []
    for sheet in sheets:
        own = sheet.signatures
        for label in exposed[exposed > 0]:
            rows = np.flatnonzero(own.label == label)
            rows = rows[np.argsort(-own.votes[rows, label], kind="stable")]
            points = np.cumsum(own.count[rows])
            if len(rows):
                rows = rows[np.searchsorted(points, np.linspace(0, _SUREST * points[-1], _ANCHORS))]
                columns = (*vars(own).values(), own.label)
                parts.append([values[rows] for values in columns])
    return Exemplars(*map(np.concatenate, zip(vars(exemplars).values(), *parts)))
