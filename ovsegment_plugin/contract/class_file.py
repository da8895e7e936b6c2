"""Classes as a table: a row each, with name, wording, code, colour, placement and scale."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from .atomic_write import publish_files
from .classes import TABLE_SUFFIXES, TypedClass, parse_classes, quoted
from .errors import InputError
from .placement import parse_placement
from .scale import split_scale
from .tables import Row, faults_reported, is_summary_label, read_table

_MAX_BYTES = 2_000_000
COLUMNS = {
    "name": ("name", "class", "classname", "label"),
    "wording": ("wording", "wordings", "prompt", "prompts"),
    "code": ("code", "lascode", "classcode"),
    "colour": ("colour", "color"),
    "placement": ("placement",),
    "scale": ("scale",),
}
_REMEDY = "save it as UTF-8 CSV with the columns name,wording,code,colour,placement"
# Double quotes protect a wording that holds a bar. Any others are a part of the wording.
_WORDING = re.compile(r'\s*"((?:[^"|]|"")*\|(?:[^"]|"")*)"\s*(?:\||$)|([^|]+)')


def read_classes(text: str) -> list[TypedClass]:
    """`text` is a class list, or the path of a table."""
    text = text.strip()
    if "\n" in text or not text.lower().endswith(TABLE_SUFFIXES):
        return parse_classes(text)
    path = Path(text)
    if not path.is_file():
        raise InputError(f"The class table {path} was not found; choose a file, or type classes.")
    with faults_reported(path, _REMEDY):
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is over {_MAX_BYTES // 10**6} MB")
        rows = read_table(path, COLUMNS, ["name"]).rows
        if not rows:
            raise ValueError("it has no classes under its titles")
        return from_rows(rows)


def write_classes(path: Path, classes: Sequence[TypedClass]) -> None:
    """The byte order mark tells Excel that it is UTF-8."""
    buffer = io.StringIO()
    table = csv.writer(buffer)
    table.writerow(COLUMNS)
    for cells in map(to_cells, classes):
        texts = {column: _inert(cells[column]) for column in ("name", "wording")}
        table.writerow((cells | texts).values())
    publish_files({path: buffer.getvalue().encode("utf-8-sig")})


def from_rows(rows: Sequence[Row]) -> list[TypedClass]:
    """By way of a class list, so that both forms have one set of rules and limits."""
    return parse_classes("\n".join(map(_entry, rows)))


def to_cells(typed: TypedClass) -> dict[str, str]:
    wordings = (quoted(text) if "|" in text else text for text in typed.wordings)
    return {
        "name": typed.name,
        "wording": "" if typed.wordings == (typed.name,) else " | ".join(wordings),
        "code": "" if typed.code is None else str(typed.code),
        "colour": typed.colour,
        "placement": typed.placement,
        "scale": typed.scale,
    }


def _inert(text: str) -> str:
    """In single quotes, a spreadsheet takes no text for a formula, nor our reader for a remark."""
    return f"'{text}'" if text.startswith(tuple("=+-@#'`")) or is_summary_label(text) else text


def _entry(row: Row) -> str:
    if not row.text("name"):
        raise ValueError(f"line {row.line} has no name")
    found = _WORDING.findall(row.text("wording"))
    wordings = (plain or barred.replace('""', '"') for barred, plain in found)
    entry = quoted(row.text("name")) + ":" + "|".join(map(quoted, wordings))
    placement = row.text("placement") and parse_placement(row.text("placement").replace(",", " "))
    if placement is None:
        raise ValueError(f'"{row.text("placement")[:40]}" on line {row.line} is no placement')
    scale, rest = split_scale(row.text("scale").replace(",", "."))
    if rest.strip():
        raise ValueError(f'"{row.text("scale")[:40]}" on line {row.line} is no scale such as 3cm')
    if hints := f"{placement} {scale} {_colour(row)}".strip():
        entry += f"@{hints}"
    return entry + (f"={row.number('code'):g}" if row.text("code") else "")


def _colour(row: Row) -> str:
    text = row.text("colour").lower()
    if text and not re.fullmatch(r"#?[0-9a-f]{6}", text):
        raise ValueError(f'"{text[:40]}" on line {row.line} is no colour such as #1f78ff')
    return text and "#" + text.removeprefix("#")
