"""Decides which of the result's categories answer to which of the reference's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ....contract.classes import TypedClass
from ....contract.errors import InputError
from ....contract.known_classes import FIRST_USER_CODE, NOISE_CODES, known_code
from ..categories import Category

_UNCLASSIFIED = (0, 1)
_NEVER_SCORED = (*_UNCLASSIFIED, 12, *NOISE_CODES)

Key = tuple[str, int | str]
"""Categories with one key are one class."""


@dataclass(frozen=True)
class Matching:
    """A key for each category. None is a result without a class, or a reference to ignore."""

    result: list[Key | None]
    reference: list[Key | None]


def match_classes(
    result: Sequence[Category],
    reference: Sequence[Category],
    merges: Sequence[TypedClass],
    ignored: Sequence[str],
) -> Matching:
    """What `merges` lists comes first, then equal names, then equal codes."""
    _check_words(
        [*(word for entry in merges for word in entry.wordings), *ignored], result, reference
    )
    given = [name for category in reference for name in category.names]
    ours = any(category.names for category in result)

    def result_key(category: Category) -> Key | None:
        # An unlabelled point of ours never scores, whatever 0 and 1 mean in the reference.
        blank = category.code in _UNCLASSIFIED and not category.names
        if blank and ours:
            return None
        if key := _listed(category, merges):
            return key
        if any(map(category.has_name, given)):
            return "name", category.title
        return None if blank else _implied(category.code, merges) or ("code", category.code or 0)

    keys = [result_key(category) for category in result]

    def reference_key(category: Category) -> Key | None:
        if any(_is(category, word) or _is_known_as(category, word) for word in ignored):
            return None
        if key := _listed(category, merges):
            return key
        if category.code in _NEVER_SCORED and not category.names:
            return None
        # Typed classes come last, and are more exact than the code that they share.
        for other, key in reversed(list(zip(result, keys))):
            if any(map(other.has_name, category.names)):
                return key
        code = known_code(category.title) if category.code is None else category.code
        if code is None:
            return "name", category.title
        typed = next(key for other, key in zip(result, keys) if other.code == code)
        # A code from 64 up has no standard meaning, so it follows no class into a merge.
        if typed and typed[0] == "merge" and code < FIRST_USER_CODE:
            return typed
        return _implied(code, merges) or ("code", code)

    return Matching(keys, [reference_key(category) for category in reference])


def _words(entry: TypedClass) -> list[str]:
    return [entry.name, *entry.wordings, *([] if entry.code is None else [str(entry.code)])]


def _is(category: Category, word: str) -> bool:
    return category.has_name(word) or (word.isdecimal() and int(word) == category.code)


def _is_known_as(category: Category, word: str) -> bool:
    return not category.names and known_code(word) == category.code


def _listed(category: Category, merges: Sequence[TypedClass]) -> Key | None:
    """A name outranks a code, since one code may mean different things in the two files."""
    by_name = [entry for entry in merges if any(map(category.has_name, _words(entry)))]
    listing = by_name or [e for e in merges if any(_is(category, word) for word in _words(e))]
    if len(listing) > 1:
        raise InputError(
            f'"{category.title}" would be merged into both {listing[0].name} and '
            f"{listing[1].name}; list it once, or score a .copc.laz, which tells shared codes "
            "apart."
        )
    return ("merge", listing[0].name) if listing else None


def _implied(code: int | None, merges: Sequence[TypedClass]) -> Key | None:
    """A merge named "ground" also takes code 2."""
    named = (entry for entry in merges if code in map(known_code, _words(entry)))
    return next((("merge", entry.name) for entry in named), None)


def _check_words(words: Iterable[str], *files: Sequence[Category]) -> None:
    categories = [category for file in files for category in file]
    for word in words:
        if known_code(word) is None and not any(_is(category, word) for category in categories):
            names = dict.fromkeys(name for category in categories for name in category.names)
            raise InputError(
                f'Neither file has a class "{word}" to merge or ignore; use a code from 0 to 255'
                + (f" or one of {', '.join(list(names)[:20])}." if names else ".")
            )
