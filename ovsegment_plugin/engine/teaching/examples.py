"""The user's examples: read from a vector file, and found in the cloud."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from ...contract.classes import NO_CLASS, ClassRow, TypedClass, parse_classes, quoted
from ...contract.errors import InputError
from ..cloud.area import Area
from ..cloud.blocks import IndexedCloud
from ..cloud.source import Source
from ..grids import lowest_in_group, pack
from ..refining.patches import RAISED
from ..reporting import Reporter
from ..vectors import Polygons, read_shapes

FIELD = "class"
MAX_EXAMPLES = 10_000
_SURROUNDINGS = 4.0  # metres
_CLICK, _CLICK_SPACINGS = 0.2, 1.5  # A click's radius is the larger: metres, or point spacings.
_CELL_SPACINGS, _SKIN = 3, 0.4  # What lies within _SKIN metres of a cell's top shows on a map.


@dataclass(frozen=True)
class Examples:
    """`shapes` are in the cloud's own coordinates, and each has one of the `names`."""

    path: Path
    shapes: np.ndarray
    names: list[str]

    def classes(self) -> list[TypedClass]:
        """One for each name, in the order of the alphabet, so that added examples move no code."""
        names = {name.casefold(): name for name in reversed(self.names) if name != NO_CLASS}
        return parse_classes(",".join(quoted(names[key]) for key in sorted(names)))

    def labels(self, table: Sequence[ClassRow], report: Reporter) -> np.ndarray:
        """Each one's class from 1, by name or else wording or code. Others are 0, for no class."""
        rows = list(enumerate(table, 1))[::-1]
        known = {str(row.code): n for n, row in rows}
        known |= {text.casefold(): n for n, row in rows for text in row.wordings}
        known |= {row.name.casefold(): n for n, row in rows}
        known.setdefault(NO_CLASS, 0)
        if strangers := sorted({name for name in self.names if name.casefold() not in known}):
            report.warn(
                f"The examples of {', '.join(strangers[:8])} name none of the classes, so they "
                "show what gets no class."
            )
        return np.array([known.get(name.casefold(), 0) for name in self.names])

    def check_placed(self, found: np.ndarray, report: Reporter) -> None:
        if not found.any():
            raise InputError(
                f"No example in {self.path} lies on the cloud; check their place and CRS."
            )
        if lost := np.count_nonzero(~found):
            report.warn(f"{lost} examples lie off the cloud or under others, and were left out.")

    def grown(self, metres: float, source: Source) -> np.ndarray:
        scale = source.metres_per_unit[:2]
        grown = shapely.buffer(
            shapely.transform(self.shapes, lambda xy: xy * scale), metres, quad_segs=4
        )
        return shapely.transform(grown, lambda xy: xy / scale)

    def surroundings(self, source: Source) -> Area:
        """What the views must show for examples to teach from outside the area of interest."""
        return Polygons(self.grown(_SURROUNDINGS, source))


@dataclass(frozen=True)
class Lesson:
    """Each example's label, how many of each class lie on the cloud, and whether there is text."""

    labels: np.ndarray
    counts: dict[str, int]
    corrects: bool


def read_examples(text: str, source: Source, report: Reporter) -> Examples | None:
    if not text:
        return None
    shapes, names = read_shapes(Path(text), FIELD, source.crs, report)
    shapes, rows = shapely.get_parts(shapes, return_index=True)
    if len(shapes) > MAX_EXAMPLES:
        raise InputError(f"{text} has over {MAX_EXAMPLES:,} examples; keep a few of each class.")
    usable = np.isfinite(shapely.bounds(shapes)).all(axis=1)
    if not usable.any():
        raise InputError(f"No example in {text} can be placed on the cloud; check their CRS.")
    if not usable.all():
        report.warn(
            f"{np.count_nonzero(~usable)} examples have no usable place, and were left out."
        )
    names = [unicodedata.normalize("NFC", names[row]) for row in rows[usable]]
    return Examples(Path(text), shapes[usable], names)


def find_examples(
    cloud: IndexedCloud,
    examples: Examples,
    table: Sequence[ClassRow],
    with_text: bool,
    report: Reporter,
) -> Lesson:
    """Mark their points, and check that every class has something to go by."""
    labels, found = examples.labels(table, report), mark_examples(cloud, examples)
    examples.check_placed(found, report)
    counts = np.bincount(labels[found], minlength=1 + len(table))[1:].tolist()
    if not with_text and (lacking := [row.name for row, n in zip(table, counts) if not n]):
        raise InputError(
            f"{examples.path} has no example of {', '.join(lacking[:8])} on the cloud; add some, "
            "or choose a text model."
        )
    return Lesson(labels, {row.name: count for row, count in zip(table, counts)}, with_text)


def mark_examples(cloud: IndexedCloud, examples: Examples) -> np.ndarray:
    """Save `example` in each block: the row of the one that a point belongs to, or -1.

    An example means what a map shows there: the top surface. One that also takes in a little of
    the ground round an object, or of an object on the ground, means the greater part. A point
    that has a height at which the cloud has points, as on a wall, means those.
    Returns which examples have any point.
    """
    radius = max(_CLICK, _CLICK_SPACINGS * cloud.spacing)
    # A polygon is grown only if it could fall between the points.
    small = shapely.area(examples.shapes) * cloud.frame.metres_per_unit[:2].prod() < radius**2
    areas = Polygons(np.where(small, examples.grown(radius, cloud.source), examples.shapes))
    heights = shapely.get_z(examples.shapes)
    # For each example: its points on top that are on the ground or raised, and those at its height.
    counts = np.zeros((len(heights), 3), np.int64)
    for block in cloud.blocks:
        xyz, own = cloud.with_margin(block).load("xyz"), len(block.load("ids"))
        x, y, z = cloud.frame.local_to_world(xyz).T
        rows = areas.holding(x, y)
        on_top = np.zeros(len(rows), bool)
        on_top[rows >= 0] = _on_top(xyz[rows >= 0], _CELL_SPACINGS * cloud.spacing)
        level = np.abs(z - heights[rows]) * cloud.frame.metres_per_unit[2] < radius
        raised, inside = block.load("height") > RAISED, rows[:own] >= 0
        kinds = np.column_stack(
            [on_top[:own] & ~raised, on_top[:own] & raised, level[:own] & inside]
        )
        np.add.at(counts, rows[:own][inside], kinds[inside])
        block.save(example=rows[:own].astype(np.int32), example_kinds=kinds)
    meant = np.where(counts[:, 2] > 0, 2, counts[:, 1] >= counts[:, 0])
    for block in cloud.blocks:
        rows = block.load("example")
        rows[~block.load("example_kinds")[np.arange(len(rows)), meant[rows]]] = -1
        block.save(example=rows)
    return counts.sum(axis=1) > 0


def _on_top(xyz: np.ndarray, size: float) -> np.ndarray:
    cell = np.unique(pack(*(xyz[:, :2] // size).T), return_inverse=True)[1]
    return xyz[:, 2] >= xyz[lowest_in_group(cell, -xyz[:, 2]), 2][cell] - _SKIN
