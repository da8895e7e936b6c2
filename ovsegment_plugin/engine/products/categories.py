"""The classes that a file's points can have, and the class of each point."""

from dataclasses import dataclass

import laspy
import numpy as np

from ...contract.known_classes import ASPRS, spare_colour
from ..cloud.provenance import read_provenance
from ..cloud.source import Source
from ..cloud.style import legend


@dataclass(frozen=True)
class Category:
    """`names` are the ones that the file itself gives. A polygon's class has a name or a code."""

    names: tuple[str, ...]
    code: int | None
    colour: str = ""

    @property
    def name(self) -> str:
        return ASPRS[self.code][0] if self.code in ASPRS and not self.names else self.title

    @property
    def title(self) -> str:
        if self.names:
            return " / ".join(self.names)
        return (
            f"{ASPRS[self.code][0]} ({self.code})" if self.code in ASPRS else f"Class {self.code}"
        )

    def has_name(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.names)


def code_category(code: int) -> Category:
    return Category((), code, ASPRS[code][1] if code in ASPRS else spare_colour(code))


class CloudCategories:
    """`all` has one category per code, and then one per typed class if `label` tells them apart."""

    def __init__(self, source: Source) -> None:
        record = read_provenance(source.header)
        table, added = (record.classes, record.dimensions) if record else ([], {})
        present = set(source.header.point_format.extra_dimension_names)
        self._added = {role: name for role, name in added.items() if name in present}
        # A record that says nothing of an area may have `views` outside one, where none was asked.
        self._views_count = bool(record and isinstance(record.run, dict) and "area" in record.run)
        self.has_confidence = "confidence" in self._added
        self.all = [code_category(code) for code in range(256)]
        for code, (_, colour) in legend(table, ()).items():
            names = tuple(dict.fromkeys(row.name for row in table if row.code == code))
            self.all[code] = Category(names, code, colour)
        self._code_of_label = np.full(256, -1)
        if "label" in self._added:
            rows = table[:255]
            self.all += [Category((row.name,), row.code, row.colour) for row in rows]
            self._code_of_label[1 : len(rows) + 1] = [row.code for row in rows]

    def of(self, points: laspy.PackedPointRecord) -> np.ndarray:
        """Rows of `all`. A class that was edited afterwards outranks the point's label."""
        codes = np.asarray(points["classification"], np.int16)
        if "label" not in self._added:
            return codes
        labels = np.asarray(points[self._added["label"]], np.uint8)
        return np.where(self._code_of_label[labels] == codes, np.int16(255) + labels, codes)

    def passed_over(self, points: laspy.PackedPointRecord) -> np.ndarray:
        """Which points a typed classification looked at, and found to be none of its classes."""
        if not (self._views_count and {"views", "label"} <= self._added.keys()):
            return np.zeros(len(points), bool)
        views, label = (np.asarray(points[self._added[name]]) for name in ("views", "label"))
        return (views > 0) & (label == 0) & (np.asarray(points["classification"]) <= 1)

    def confidence(self, points: laspy.PackedPointRecord) -> np.ndarray | int:
        return np.minimum(points[self._added["confidence"]], 100) if self.has_confidence else 0
