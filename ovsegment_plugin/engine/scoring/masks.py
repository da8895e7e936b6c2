"""Masks made elsewhere. No model is loaded."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...contract.classes import ClassRow
from ...contract.errors import InputError
from ..cloud.blocks import IndexedCloud
from ..jit import CORES, kernel
from ..lifting.evidence import LabelMap, save_evidence
from ..reporting import Reporter
from ..views.photos import read_mask
from ..views.plan import ViewPlan
from ..views.view import View
from .meanings import listed_traits
from .scorer import Scorer

_FINEST = 8  # pixels between two points. A mask with more is thinned, to spare the disk.
_PIXELS_AT_ONCE = 600_000_000


class MaskScorer(Scorer):
    """A pixel holds a LAS code. Of classes that share a code, the first gets the pixel."""

    def __init__(self, table: Sequence[ClassRow], cloud: IndexedCloud) -> None:
        self.description, self._spacing = {"scorer": "masks"}, cloud.spacing
        self.traits = listed_traits(table)
        self._label_of_code = np.zeros(256, np.uint8)
        for label, row in reversed(list(enumerate(table, 1))):
            self._label_of_code[row.code] = label if row.code else 0

    def read(
        self, cloud: IndexedCloud, views: Sequence[View], folder: Path, report: Reporter
    ) -> None:
        """Save each view's evidence, and compare the codes in the masks with the class list."""
        largest = max(view.camera.lens.width * view.camera.lens.height for view in views)
        at_once = int(np.clip(_PIXELS_AT_ONCE // largest, 1, CORES))
        codes = cloud.crew.run("masks", self._read, views, report.span("check", 0, 0.5), at_once)
        found = sorted(set().union(*codes))
        strangers = [code for code in found if code and not self._label_of_code[code]]
        listed = ", ".join(map(str, strangers[:12])) or "0"
        if not self._label_of_code[found].any():
            raise InputError(
                f"The masks in {folder} hold {listed} and none of the classes' codes; give each "
                "class the code that marks it, as in car=64."
            )
        if strangers:
            report.warn(f"The masks hold codes that no class has ({listed}); they count as 0.")

    def _read(self, view: View) -> list[int]:
        codes = read_mask(view)
        pixel = view.resolution * view.camera.lens.width / codes.shape[1]
        scale = min(1, _FINEST * pixel / self._spacing)
        rows, columns = (
            ((np.arange(size) + 0.5) * length / size).astype(np.int64)
            for length in codes.shape
            for size in [max(1, round(scale * length))]
        )
        labels, found = _relabel(codes, rows, columns, self._label_of_code)
        save_evidence(ViewPlan(view), LabelMap(labels, np.full((1, 1), 255, np.uint8)))
        return np.flatnonzero(found).tolist()


@kernel
def _relabel(
    codes: np.ndarray, rows: np.ndarray, columns: np.ndarray, label_of_code: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The labels at those rows and columns, and which codes they have."""
    labels, found = np.empty((len(rows), len(columns)), np.uint8), np.zeros(256, np.bool_)
    for r in range(len(rows)):
        for c in range(len(columns)):
            code = codes[rows[r], columns[c]]
            labels[r, c], found[code] = label_of_code[code], True
    return labels, found
