"""What there is to learn from: the classes in some clouds, and the examples drawn on them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...contract.class_file import read_classes
from ...contract.classes import MAX_CLASSES, NO_CLASS, ClassRow, TypedClass, class_table
from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.network import Training
from ..cloud.blocks import IndexedCloud
from ..cloud.screening import is_unmarked
from ..cloud.source import Source
from ..cloud.tiles import join_tiles, open_tiles
from ..grids import histogram_median
from ..products.categories import Category, CloudCategories
from ..products.census import Census
from ..reporting import Reporter
from ..teaching.examples import mark_examples, read_examples

_UNLABELLED = (0, 1, 12)  # 12 marks an overlap, whatever the point lies on.
_SURE = 100


class Labels:
    """A label is a row of `table`, or the row after the last for no class. `marked` counts each."""

    def __init__(self, task: Training, report: Reporter) -> None:
        options = CloudOptions.from_task(task)
        tiles = (tile for path in task.paths() for tile in open_tiles(Path(path), options, report))
        self.sources = list({tile.path.resolve(): tile for tile in tiles}.values())
        self._task, self.table = task, list[ClassRow]()
        self._examples = read_examples(task.examples, self.sources[0], report)
        self._placed = np.zeros(len(self._examples.names) if self._examples else 0, bool)
        self._by_codes = task.with_codes or not task.examples
        self._with_codes: set[Path] = set()
        typed = read_classes(task.classes) if task.classes.strip() else []
        if self._by_codes:
            self._read_codes(typed, report)
        else:
            self.table = _table_of(typed or self._drawn_classes([]))
        if self._examples:
            self._example_labels = (self._examples.labels(self.table, report) - 1) % self.outputs
        self.marked = np.zeros(self.outputs, np.int64)

    @property
    def outputs(self) -> int:
        return len(self.table) + 1

    def may_teach(self, source: Source) -> bool:
        return bool(self._examples) or source.path in self._with_codes

    def mark(self, cloud: IndexedCloud) -> bool:
        """Save `taught` in each block, which must hold `height`. False if it is all -1."""
        examples, any_taught = read_examples(self._task.examples, cloud.source, Reporter()), False
        if examples:
            if examples.names != (self._examples or examples).names:
                raise InputError(
                    f"Some of {examples.path} has no place in {cloud.source.path}; check their CRS."
                )
            self._placed |= mark_examples(cloud, examples)
        for block in cloud.blocks:
            taught = np.full(len(block.load("ids")), -1, np.int16)
            if self._by_codes:
                kinds, confidence = self._kinds(cloud.source, cloud.active_records(block))
                taught[:] = np.where(confidence >= self._least[kinds], self._label_of[kinds], -1)
            if examples:
                rows = block.load("example")
                taught[rows >= 0] = self._example_labels[rows[rows >= 0]]
            taught[~block.load("in_area")] = -1
            block.save(taught=taught)
            self.marked += np.bincount(taught + 1, minlength=1 + self.outputs)[1:]
            any_taught |= bool((taught >= 0).any())
        return any_taught

    def check_examples(self, report: Reporter) -> None:
        """Once every cloud is marked."""
        if self._examples:
            self._examples.check_placed(self._placed, report)

    def _kinds(self, source: Source, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each record: a row of the census or the one after it, and the confidence."""
        own, points = self._categories[source.path], source.fields(records)
        kinds = self._census.of(source, records)
        kinds[own.passed_over(points)] = len(self._census.all)
        # A class that was kept, or edited afterwards, is the user's own word.
        doubtful = own.has_confidence & (own.of(points) > 255)
        return kinds, np.where(doubtful, own.confidence(points), _SURE)

    def _read_codes(self, typed: list[TypedClass], report: Reporter) -> None:
        self._census = census = Census(join_tiles(self.sources[0].path, self.sources))
        self._categories = {source.path: CloudCategories(source) for source in self.sources}
        tally, present = np.zeros((len(census.all) + 1, _SURE + 1), np.int64), {}
        for source in report.each("labels", self.sources, 0, 0.2):
            before = tally.sum(axis=1)
            for records in source.chunks():
                np.add.at(
                    tally,
                    self._kinds(
                        source, records[is_unmarked(source, records) & source.select(records)]
                    ),
                    1,
                )
            present[source.path] = tally.sum(axis=1) > before
        self._least = np.minimum([*map(histogram_median, tally)], self._task.confidence)

        rows = np.flatnonzero(tally[:-1].any(axis=1)).tolist()
        members = self._chosen(typed, rows) if typed else _all_named(census.all, rows)
        self.table = _table_of([*members, *([] if typed else self._drawn_classes(members))])
        self._label_of = np.full(len(tally), -1)
        for label, own in enumerate(members.values()):
            self._label_of[own] = label
        self._label_of[-1] = len(self.table) if members else -1
        self._with_codes = {
            p for p, there in present.items() if self._label_of[there].max(initial=-1) >= 0
        }

    def _chosen(self, typed: list[TypedClass], rows: list[int]) -> dict[TypedClass, list[int]]:
        """A class that takes in just one keeps that one's code and colour."""
        members: dict[TypedClass, list[int]] = {}
        for entry in typed:
            own = [row for row in self._meant(entry) if row in rows]
            if len(own) == 1 and entry.code is None:
                only = self._census.all[own[0]]
                name = only.name if entry.name.isdecimal() else entry.name
                entry = replace(
                    entry, name=name, code=only.code, colour=entry.colour or only.colour
                )
            members[entry] = own
        return members

    def _meant(self, entry: TypedClass) -> list[int]:
        """By its wordings, or else its name or its code, so that a list for `classify` serves."""
        faults = []
        for words in (entry.wordings, [entry.name], [str(entry.code)]):
            try:
                return np.flatnonzero(self._census.choose(words)).tolist()
            except InputError as error:
                faults.append(error)
        if self._examples and entry.name.casefold() in map(str.casefold, self._examples.names):
            return []
        raise faults[0]

    def _drawn_classes(self, known: Collection[TypedClass]) -> list[TypedClass]:
        """One for each other name among the examples."""
        texts = {text for entry in known for text in (entry.name.casefold(), str(entry.code))}
        drawn = self._examples.classes() if self._examples else []
        return [entry for entry in drawn if entry.name.casefold() not in texts]


def _table_of(classes: list[TypedClass]) -> list[ClassRow]:
    if len(classes) > MAX_CLASSES:
        raise InputError(f"The labels have over {MAX_CLASSES} classes; name those to learn.")
    return class_table(classes)


def _all_named(categories: Sequence[Category], rows: list[int]) -> dict[TypedClass, list[int]]:
    """A class for each name. A shared code alone says too little where its classes are known."""
    apart = {categories[row].code for row in rows if len(categories[row].names) == 1}
    found: dict[str, tuple[TypedClass, list[int]]] = {}
    for row in sorted(rows, key=lambda row: categories[row].code or 0):
        own = categories[row]
        vague = len(own.names) > 1 and own.code in apart
        if not (vague or (own.code in _UNLABELLED and not own.names) or own.name == NO_CLASS):
            entry = TypedClass(own.name, (own.name,), own.code, colour=own.colour)
            found.setdefault(own.name.casefold(), (entry, []))[1].append(row)
    return dict(found.values())
