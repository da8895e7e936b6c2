"""A comparison of a classified cloud with a reference."""

from __future__ import annotations

import tempfile
from dataclasses import MISSING, dataclass
from pathlib import Path

from .classes import TypedClass, parse_classes
from .cloud_options import create_filter_option
from .errors import InputError
from .outputs import create_overwrite_option
from .task import Task, option
from .work import new_work_folder

MAX_DISTANCE = 5.0


@dataclass(frozen=True)
class Evaluation(Task):
    command = "evaluate"

    result: str = option("Classified cloud", "The LAS, LAZ or COPC file to score.", MISSING, "path")
    reference: str = option(
        "Reference", "A classified cloud, in any point order, or polygons.", MISSING, "path"
    )
    field: str = option("Class field", "The polygons' field of class names or codes.", "class")
    layer: str = option("Layer", "The polygons' layer, if their file has several.")
    merge: str = option(
        "Classes to merge",
        "Names or codes that count as one class, such as: ground: road | grass, tree: 3 | 4 | 5",
    )
    ignore: str = option(
        "Classes to ignore",
        "Reference names or codes to leave out, besides 0, 1, 7, 12 and 18.",
    )
    distance: float | None = option(
        "Matching distance (m)",
        "How far a reference point may lie. If left out, points must coincide.",
        None,
        "number",
    )
    report: str = option("Report", "An HTML file to write, with pictures.", kind="path")
    scores: str = option("Scores", "A JSON file to write.", kind="path")
    filter: str = create_filter_option()
    reference_filter: str = option("Reference filter", "The same for a reference cloud.")
    overwrite: bool = create_overwrite_option()

    def merged(self) -> list[TypedClass]:
        return parse_classes(self.merge) if self.merge.strip() else []

    def ignored(self) -> list[str]:
        return [row.name for row in parse_classes(self.ignore)] if self.ignore.strip() else []

    def settled(self) -> Evaluation:
        self.merged()
        self.ignored()
        if self.distance is not None and not 0 <= self.distance <= MAX_DISTANCE:
            raise InputError(
                f"A distance of {self.distance} is out of range; use 0 to {MAX_DISTANCE:g} metres."
            )
        if not Path(self.result).is_file():
            raise InputError(
                f"The result {self.result} is not a file; choose a LAS, LAZ or COPC file."
            )
        if not self.reference or not Path(self.reference).exists():
            raise InputError(
                f"The reference {self.reference} was not found; choose a cloud or polygons."
            )
        for name, suffixes in ((self.report, (".html", ".htm")), (self.scores, (".json",))):
            if name:
                self._check_output(Path(name), suffixes)
        return self

    def new_work_folder(self) -> Path:
        """The result's own folder may be read-only."""
        return new_work_folder(Path(tempfile.gettempdir()))

    def _check_output(self, path: Path, suffixes: tuple[str, ...]) -> None:
        if path.suffix.lower() not in suffixes or path.is_dir():
            raise InputError(f"{path} cannot be written; give a file name ending in {suffixes[0]}.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist; create it first.")
        if path.exists() and any(map(path.samefile, (self.result, self.reference))):
            raise InputError(f"{path} is an input, which is never changed; choose another name.")
