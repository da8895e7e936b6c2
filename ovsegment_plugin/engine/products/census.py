"""The categories of a cloud or of all its tiles, and which of them the user means."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.job import Job
from ...contract.known_classes import known_code
from ...contract.outputs import get_fallback_style_path, style_path
from ...contract.products import Map, Product, names_in
from ..cloud.area import read_area
from ..cloud.blocks import IndexedCloud
from ..cloud.index import create_empty_cloud, index_cloud
from ..cloud.provenance import read_provenance
from ..cloud.source import Source
from ..cloud.style import Legend, read_legend
from ..cloud.tiles import TileSet, open_cloud
from ..reporting import Reporter
from ..running.work import work_folder
from .categories import Category, CloudCategories, code_category

MAX_CATEGORIES = 2**16


class Census:
    """`all` lists each category once. Names come from the record, or else from the style."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tiles = source.tiles if isinstance(source, TileSet) else (source,)
        self._numbers: dict[tuple[tuple[str, ...], int | None], int] = {}
        self.all: list[Category] = []
        self._readers: dict[Path, tuple[CloudCategories, np.ndarray]] = {}
        alike: dict[object, tuple[CloudCategories, np.ndarray]] = {}
        for tile in self.tiles:
            styles = (get_fallback_style_path(tile.path), style_path(tile.path))
            styled = next(filter(None, map(read_legend, styles)), {})
            record = [vlr.record_data for vlr in tile.header.vlrs.get_by_id("ovsegment")]
            key = (*record, *styled.items(), *tile.header.point_format.extra_dimension_names)
            if key not in alike:
                own = CloudCategories(tile)
                alike[key] = own, np.array([self._number(c, styled) for c in own.all])
            self._readers[tile.path] = alike[key]
        if len(self.all) > MAX_CATEGORIES:
            raise InputError(
                f"{source.path} has over {MAX_CATEGORIES:,} classes; give fewer tiles."
            )

    def of(self, tile: Source, records: np.ndarray) -> np.ndarray:
        """The row in `all` of each of a tile's records."""
        own, numbers = self._readers[tile.path]
        return numbers[own.of(tile.fields(records))]

    def choose(self, words: Sequence[str]) -> np.ndarray:
        """Which of `all` some names or codes mean."""
        meant = {name for word in words for name in self._names(word)}
        chosen = np.array(
            [
                str(category.code) in meant or set(category.names or [category.name]) <= meant
                for category in self.all
            ]
        )
        for shared in (category for category, taken in zip(self.all, chosen) if not taken):
            for name in meant.intersection(shared.names):
                if ((name,), shared.code) not in self._numbers:
                    raise InputError(
                        f'"{name}" shares code {shared.code} with another class, and '
                        f"{self.source.path.name} has no label to tell them apart; give that code, "
                        "or classify to .copc.laz."
                    )
        return chosen

    def in_order(self, rows: Sequence[int]) -> list[int]:
        """Named classes first, and each lot by code."""
        return sorted(rows, key=lambda row: (not self.all[row].names, self.all[row].code))

    def _names(self, word: str) -> set[str]:
        """Letter case and a plural do not matter, unless they tell two classes apart."""
        if word.isdecimal() and int(word) < 256 and not any(word in c.names for c in self.all):
            return {str(int(word))}
        given = dict.fromkeys(name for category in self.all for name in category.names)
        standard = [category.name for category in self.all if not category.names]
        key = word.casefold()
        for names in (given, standard):
            for forms in ({key}, {key + "s", key.removesuffix("s"), key.removesuffix("es")}):
                if found := {name for name in names if name.casefold() in forms}:
                    return found
        if (code := known_code(word)) is not None:
            return {str(code)}
        listed = ", ".join(list(given)[:30] or ["Ground", "Building", "High vegetation"])
        raise InputError(
            f'{self.source.path.name} has no class "{word}"; give a code, or a name such as: '
            f"{listed}."
        )

    def _number(self, category: Category, styled: dict[int, tuple[str, str]]) -> int:
        code = category.code or 0
        if not category.names and code in styled:
            name, colour = styled[code]
            usual = name.strip() in ("", str(code), code_category(code).name)
            category = Category(() if usual else (name,), code, colour)
        key = (category.names, category.code)
        if key not in self._numbers:
            self._numbers[key] = len(self.all)
            self.all.append(category)
        return self._numbers[key]


@contextmanager
def read_for_map(
    task: Map, report: Reporter, work: Path | None, noise_candidate_codes: Collection[int] = ()
) -> Iterator[tuple[IndexedCloud, Census, np.ndarray | None]]:
    """The cloud, with `category` in each block, and which categories the task names, if any."""
    source = open_cloud(Path(task.cloud), CloudOptions.from_task(task), report, may_be_empty=True)
    census, names = Census(source), names_in(task.classes)
    wanted = census.choose(names) if names else None
    area = read_area(task.area, source, report)
    if isinstance(source, TileSet):
        source = replace(source, mark=census.of)
    with work_folder(work or task.new_work_folder(), task.output) as work:
        cloud = create_empty_cloud(source, work / "cloud")
        if source.header.point_count:
            cloud = index_cloud(
                source,
                cloud.folder,
                Job.block_points,
                report.within("read"),
                area,
                may_be_inactive=True,
                noise_candidate_codes=noise_candidate_codes,
            )
            if cloud.codes_in_use <= {0, 1} and not (names or read_provenance(source.header)):
                raise InputError(f"The cloud {source.path} has no classes yet; classify it first.")
        for block in cloud.blocks:
            records = cloud.active_records(block)
            tiled = isinstance(source, TileSet)
            categories = records["point_source_id"] if tiled else census.of(source, records)
            block.save(category=categories.astype(np.uint16))
        yield cloud, census, wanted


def entry(category: Category, **figures: float) -> dict[str, object]:
    """A row of a product's summary."""
    return {"name": category.name, "code": category.code, "colour": category.colour, **figures}


def legend_of(categories: Sequence[Category]) -> Legend:
    """Those that share a code share an entry, with the first one's colour."""
    entries: Legend = {}
    for category in categories:
        names = dict.fromkeys(n for c in categories if c.code == category.code for n in c.names)
        entries.setdefault(
            category.code or 0, (" / ".join(names) or category.name, category.colour)
        )
    return entries


def warn_of_empty_result(task: Product, report: Reporter) -> None:
    report.warn(f"Nothing of {task.cloud} matches those choices, so the result is empty.")
