"""XML from files that anyone may have written."""

from collections.abc import Iterator
from typing import IO, NoReturn, cast
from xml.etree import ElementTree  # nosec B405 (entities are refused below)
from xml.parsers import expat

import numpy as np

Element = ElementTree.Element
ParseError = ElementTree.ParseError
MAX_BYTES = 2_000_000_000
_CHUNK = 1 << 16


def parse_xml(file: IO[bytes], until: str = "") -> Element:
    """The root, read as far as the first element named `until`.

    Entities are refused: they can fill the memory, or pull in other files.
    """
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start"])
    root = None
    for chunk in _checked_chunks(file):
        parser.feed(chunk)
        for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            root = element if root is None else root
            if element.tag == until:
                return root
    parser.close()
    return cast(Element, root)


def _checked_chunks(file: IO[bytes]) -> Iterator[bytes]:
    """A second parser goes ahead as far as the root, since entities are declared before it."""

    def refuse(*_: object) -> NoReturn:
        raise ValueError("it declares XML entities, which are refused")

    started: list[str] = []
    guard = expat.ParserCreate()
    guard.EntityDeclHandler = refuse
    guard.StartElementHandler = lambda name, _: started.append(name)
    size = 0
    while chunk := file.read(_CHUNK):
        if (size := size + len(chunk)) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES // 10**9} GB")
        if not started:
            guard.Parse(chunk)
        yield chunk


def number(parent: Element, path: str, default: float | None = None) -> float:
    text = parent.findtext(path)
    if text is None and default is None:
        raise ValueError(f"a {parent.tag} has no {path}")
    return float(text if text is not None else default or 0.0)


def numbers(parent: Element, path: str) -> np.ndarray:
    return np.array((parent.findtext(path) or "").split(), float)
