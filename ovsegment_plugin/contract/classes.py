"""The class list: `name[: wording | wording][@ placement scale #colour][= code]`, and its table."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from .errors import InputError
from .known_classes import FIRST_USER_CODE, known_code, known_colour, spare_colour
from .placement import parse_placement
from .scale import MAX_SCALES, metres_per_pixel, split_scale

MAX_CLASSES = 256 - FIRST_USER_CODE
MAX_WORDINGS = 1000
MAX_TEXT_LENGTH = 200
MAX_LIST_LENGTH = 100_000
NO_CLASS = "(no class)"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")

# East Asian keyboards type their own commas and semicolons.
_SEPARATORS = ",;\r\n，、；"
_TOKEN = re.compile(
    rf'"(?P<quoted>(?:[^"]|"")*)"|(?P<mark>[{_SEPARATORS}:|="])'
    rf'|(?P<plain>@?[^{_SEPARATORS}:|="@]+|@)'
)
_COLOUR = re.compile(r"(?<!\S)#[0-9a-fA-F]{6}(?!\S)")


@dataclass(frozen=True)
class TypedClass:
    """A class as the user typed it. With no wording given, the name is the wording."""

    name: str
    wordings: tuple[str, ...]
    code: int | None
    placement: str = ""
    colour: str = ""
    scale: str = ""


@dataclass(frozen=True)
class ClassRow:
    """A class with its LAS code and its colour (#rrggbb) settled.

    An empty `placement` is left to be inferred, and an empty `scale` is that of the run.
    """

    name: str
    wordings: tuple[str, ...]
    code: int
    colour: str
    placement: str = ""
    scale: str = ""


def parse_classes(text: str) -> list[TypedClass]:
    """Read a class list, or raise InputError."""
    if len(text) > MAX_LIST_LENGTH:
        raise InputError(f"The class list is over {MAX_LIST_LENGTH:,} characters long; shorten it.")
    text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
    classes = [_parse_entry(marks, texts) for marks, texts in _entries(text) if marks or texts[0]]
    if not classes:
        raise InputError('No classes were given; type some, such as "road, tree, building".')
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{len(classes)} classes are too many, since the limit is {MAX_CLASSES}; "
            "merge or remove some."
        )
    if sum(len(typed.wordings) for typed in classes) > MAX_WORDINGS:
        raise InputError(f"The classes have over {MAX_WORDINGS} wordings in all; remove some.")
    if len({metres_per_pixel(typed.scale) for typed in classes} - {None}) > MAX_SCALES:
        raise InputError(f"The classes have over {MAX_SCALES} scales; give several the same one.")
    names = [typed.name.casefold() for typed in classes]
    for row, typed in enumerate(classes):
        if names[row] in names[:row]:
            raise InputError(
                f'The class "{typed.name}" is listed twice; list it once, '
                "with its wordings as in name: wording | wording."
            )
    return classes


def class_table(
    classes: Sequence[TypedClass],
    in_use: Collection[int] = (),
    earlier: Sequence[ClassRow] = (),
) -> list[ClassRow]:
    """Give each class a code and a colour.

    Given codes come first, then well-known names. Others count up from 64, past the codes
    `in_use` in the cloud, unless the `earlier` run that made the cloud gave their name a code.
    """
    codes = [typed.code for typed in classes]
    earlier_codes = {row.name.casefold(): row.code for row in earlier}
    for row, typed in enumerate(classes):
        wanted = known_code(typed.name) or earlier_codes.get(typed.name.casefold())
        if codes[row] is None and wanted not in codes:
            codes[row] = wanted
    taken = {*codes, *in_use}
    free = (code for code in range(FIRST_USER_CODE, 256) if code not in taken)

    table: list[ClassRow] = []
    for typed, settled in zip(classes, codes):
        code = next(free, None) if settled is None else settled
        if code is None:
            raise InputError(
                f'No code from {FIRST_USER_CODE} to 255 is left for "{typed.name}"; '
                "give it one, as in name=40, or list fewer classes."
            )
        colour = known_colour(typed.name)
        if colour is None or any(row.colour == colour for row in table):
            colour = spare_colour(code)
        colour = typed.colour or colour
        table.append(
            ClassRow(typed.name, typed.wordings, code, colour, typed.placement, typed.scale)
        )
    return table


def quoted(text: str) -> str:
    """`text` as a name or wording in a class list, whatever marks it holds."""
    return '"' + text.replace('"', '""') + '"'


def legend_label(name: str) -> str:
    """A printed legend would run whatever stands between [% and %] as an expression."""
    return name.replace("[%", "[\u200b%")


def class_list(classes: Sequence[TypedClass]) -> str:
    """The text that `parse_classes` reads as these classes."""

    def plain(text: str) -> str:
        marked = re.search(rf'[{_SEPARATORS}:|="@]', text) or text.lower().endswith(TABLE_SUFFIXES)
        return quoted(text) if marked else text

    entries = []
    for typed in classes:
        entry = plain(typed.name)
        if typed.wordings != (typed.name,):
            entry += ": " + " | ".join(map(plain, typed.wordings))
        if hints := " ".join(filter(None, (typed.placement, typed.scale, typed.colour))):
            entry += f" @ {hints}"
        entries.append(entry if typed.code is None else f"{entry} = {typed.code}")
    return ", ".join(entries)


def parse_codes(text: str) -> set[int]:
    """Read LAS codes such as "2, 9"."""
    return {_parse_code(word) for word in re.split(r"[,;\s]+", text) if word}


def parse_relabel_codes(text: str) -> set[int]:
    """Read LAS codes, or the word "all"."""
    return set(range(256)) if text.strip().casefold() == "all" else parse_codes(text)


def _entries(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each entry as its marks (such as ":|=") and the texts around them."""
    marks, texts = "", [""]
    for token in _TOKEN.finditer(text + ","):
        mark, plain = token["mark"], token["plain"] or ""
        if plain.startswith("@") and (hints := _parse_hints(plain[1:])):
            marks += "@"
            texts.append(hints)
        elif mark is None:
            texts[-1] += plain or token["quoted"].replace('""', '"')
        elif mark == '"':
            raise InputError('A double quote in the class list is never closed; add the other ".')
        elif mark in _SEPARATORS:
            yield marks, [" ".join(part.split()) for part in texts]
            marks, texts = "", [""]
        else:
            marks += mark
            texts.append("")


def _parse_hints(text: str) -> str | None:
    """Any of a placement, a scale and a colour, or None for other text."""
    colour, rest = _split_colour(text)
    scale, rest = split_scale(rest)
    placement = parse_placement(rest) if rest.strip() else ""
    return None if placement is None else f"{placement} {scale} {colour}".strip()


def _split_colour(text: str) -> tuple[str, str]:
    found = _COLOUR.search(text)
    return found[0].lower() if found else "", _COLOUR.sub("", text, count=1)


def _parse_entry(marks: str, texts: list[str]) -> TypedClass:
    name = texts[0]
    if not name or not re.fullmatch(r"(:\|*)?(@?=?|=@)", marks):
        entry = name + "".join(mark + text for mark, text in zip(marks, texts[1:]))
        raise InputError(
            f'The class "{entry[:60]}" cannot be read; write it as name, name=code or '
            "name: wording | wording @ placement = code, with double quotes round any : | @ = in "
            "the text."
        )
    given = {mark: texts.pop() for mark in reversed(marks) if mark in "@="}
    code = _parse_code(given["="]) if "=" in given else None
    for text in texts:
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(
                f'The class text "{text[:40]}…" is over {MAX_TEXT_LENGTH} characters long; '
                "shorten it, or put commas between the classes."
            )
        if any(unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" for c in text):
            raise InputError(f"The class text {text!a} holds a control character; retype it.")
    wordings = tuple(dict.fromkeys(text for text in texts[1:] if text))
    colour, hints = _split_colour(given.get("@", ""))
    scale, placement = split_scale(hints)
    return TypedClass(name, wordings or (name,), code, placement.strip(), colour, scale)


def _parse_code(text: str) -> int:
    if not re.fullmatch(r"\d{1,3}", text) or int(text) > 255:
        raise InputError(f'"{text[:40]}" is not a LAS code; use a whole number from 0 to 255.')
    return int(text)
