"""Text tables as people save them: any usual separator, title lines, empty rows, decimal commas."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError

MAX_BYTES = 200_000_000
_SEPARATORS = "\t;,| "
_HEADER_WITHIN = 200  # lines
_REMARK = re.compile(r"#(?![0-9a-fA-F]{6}$)|```")  # but not a colour
_SUMMARY_LABEL = re.compile(
    r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt(summe|ergebnis)?|average)"
    r"( général| general)?\s*:?(\s*\(?\d+( \w+)?\)?)?",
    re.IGNORECASE,
)
Columns = Mapping[str, Sequence[str]]
"""For each column that is wanted, the titles that it may have, in lower case and best first."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    separator: str

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str, default: float | None = None) -> float:
        """Raises ValueError, with the cause."""
        text = self.text(column)
        if not text and default is not None:
            return default
        if self.separator == "," and re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise ValueError(
                f'the comma in "{text}" on line {self.line} may be decimal or thousands'
            )
        try:
            value = float(text.replace(",", ".").replace("−", "-").replace("_", "?"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise ValueError(f'"{text[:40]}" on line {self.line} is not a plain number')
        return value


@dataclass(frozen=True)
class Table:
    """`titles` has each found column's title as written, and `preamble` the lines above them."""

    preamble: list[str]
    titles: dict[str, str]
    rows: list[Row]


@contextmanager
def faults_reported(place: object, remedy: str) -> Iterator[None]:
    """Turns a parser's ValueError into the sentence for the user."""
    try:
        yield
    except (ValueError, OverflowError, RecursionError, csv.Error) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else str(error)[:200]
        raise InputError(f"{place} cannot be read, because {cause}; {remedy}.") from error


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    if path.stat().st_size > limit:
        raise ValueError(f"it is over {limit // 10**6:,} MB")
    return path.read_text(encoding="utf-8-sig")


def is_summary_label(text: str) -> bool:
    """Return whether `text` is the label of a spreadsheet's total row."""
    return bool(_SUMMARY_LABEL.fullmatch(text.strip()))


def find_missing_columns(
    lines: Sequence[str], columns: Columns, needed: Sequence[str]
) -> list[str]:
    """Return the `needed` columns that are absent from the line that names most of them."""
    candidates = (
        [name for name in needed if name not in present]
        for line in lines[:_HEADER_WITHIN]
        for present in (_places(_titles(line, separator), columns) for separator in _SEPARATORS)
    )
    return min(candidates, key=len, default=list(needed))


def find_header(lines: Sequence[str], columns: Columns, needed: Sequence[str]) -> tuple[int, str]:
    """The index and the separator of the first line that names each `needed` column."""
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        found = [
            (len(places), separator)
            for separator in _SEPARATORS
            if (places := _places(_titles(line, separator), columns)).keys() >= set(needed)
        ]
        # Of a line with one column, spaces tell nothing: it may be a title such as "Class list".
        found = [(n, separator) for n, separator in found if n > 1 or separator != " "]
        if found and (
            max(found)[0] > 1 or len(_titles(line, found[0][1])) == 1 or len(needed) == 1
        ):
            return index, max(found, key=lambda pair: pair[0])[1]
    missing = find_missing_columns(lines, columns, needed) or needed
    raise ValueError(f"no line names the columns {', '.join(missing)}")


def read_table(path: Path, columns: Columns, needed: Sequence[str], order: str = "") -> Table:
    """`order` gives the titles in place of the file's own. Raises ValueError, with the cause."""
    lines = read_text(path).split("\n")
    if order:
        header, separator = re.split(r"[,;\s]+", order.strip()), ""
        if missing := set(needed) - _places(header, columns).keys():
            raise ValueError(f"the given columns lack {', '.join(sorted(missing))}")
        numeric = (n for n, line in enumerate(lines) if len(re.findall(r"\d+", line)) >= 6)
        start = next((n for n in numeric if not _is_comment(lines[n])), len(lines))
    else:
        index, separator = find_header(lines, columns, needed)
        header, start = _titles(lines[index], separator), index + 1
    places = _places(header, columns)
    for column, place in places.items():
        if list(map(_plain, header)).count(_plain(header[place])) > 1:
            raise ValueError(f"it has two columns for {column}")
    last = max(places[column] for column in needed)
    separator = _row_separator(lines[start:], separator, last)

    rows = []
    reader = csv.reader(
        (_spaced(line, separator) + "\n" for line in lines[start:]),
        delimiter=separator,
        skipinitialspace=True,
    )
    for cells in reader:
        first_text = next(filter(str.strip, cells), "")
        remark = cells and (_REMARK.match(cells[0].strip()) or is_summary_label(first_text))
        line, cells = start + reader.line_num, [_bare(cell) for cell in cells]
        if not any(cells) or remark or _repeats(header, cells, last):
            continue
        if len(cells) <= last or any(cells[len(header) :]):
            raise ValueError(f"line {line} has {len(cells)} values under {len(header)} columns")
        named = {column: cells[place] for column, place in places.items() if place < len(cells)}
        rows.append(Row(line, named, separator))
    return Table(lines[:start], {column: header[place] for column, place in places.items()}, rows)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _bare(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell


def _repeats(header: list[str], cells: list[str], last: int) -> bool:
    """Whether a row is the header again. Most rows are settled by the `last` column alone."""

    def same(place: int) -> bool:
        return _plain(cells[place]) == _plain(header[place])

    shared = min(len(cells), len(header))
    return same(min(last, shared - 1)) and sum(map(same, range(shared))) >= min(2, len(cells))


def _spaced(line: str, separator: str) -> str:
    """Where spaces separate, so do tabs, and single quotes protect them too."""
    if separator != " ":
        return line
    return re.sub(r"(?<!\S)'([^'\"]*)'(?!\S)", r'"\1"', line.replace("\t", " ").strip())


def _split(line: str, separator: str) -> list[str]:
    cells = csv.reader(
        [_spaced(line[:10_000], separator)], delimiter=separator, skipinitialspace=True
    )
    return [_bare(cell) for cell in next(cells, [])]


def _titles(line: str, separator: str) -> list[str]:
    line = line.strip("\r ").lstrip("# ").replace("\0", "")
    return _split(re.sub(r" +(?=[(\[])", "", line), separator)


def _plain(title: str) -> str:
    """Without case, a unit, or marks between words."""
    return re.sub(r"[(\[].*|[\s_.#-]+", "", title.casefold())


def _places(header: Sequence[str], columns: Columns) -> dict[str, int]:
    plain = [_plain(title) for title in header]
    found = {column: [t for t in titles if t in plain] for column, titles in columns.items()}
    return {column: plain.index(titles[0]) for column, titles in found.items() if titles}


def _row_separator(lines: Sequence[str], headers: str, last: int) -> str:
    """The header's own, unless the first row needs another, as Metashape's does."""
    first = next((line for line in lines if line.strip(_SEPARATORS) and not _is_comment(line)), "")
    choices = headers + "\t;| ,"
    return next((s for s in choices if len(_split(first, s)) > last), choices[0])
