"""Puts text into the user's language."""

from __future__ import annotations

import functools
import re

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QCoreApplication, QLocale, QTranslator, QXmlStreamReader

from ..contract.job import OPTIONS
from .interpreter import PLUGIN_FOLDER

FOLDER = PLUGIN_FOLDER / "i18n"
INTERFACE, MESSAGES = "Interface", "Messages"
_LONGEST = 2000  # letters of a message
_TELLING = 10  # letters. A template with fewer, such as "{0} of {1}", could match a user's text.
_FLAG = re.compile(r"(?<![^\s(])--([a-z-]+)(=?)")
_translator = QTranslator()


def language() -> str:
    """That of QGIS's own menus, which --lang may have set."""
    return QgsApplication.instance().translation() or QgsApplication.locale()


def install() -> None:
    if _translator.load(QLocale(language()), "ovsegment", "_", str(FOLDER)):
        QCoreApplication.installTranslator(_translator)


def remove() -> None:
    QCoreApplication.removeTranslator(_translator)
    _translator.load("")  # This empties it.


def tr(text: str) -> str:
    """A fixed text of the interface. `make translations` finds each call that spells one out."""
    return _translator.translate(INTERFACE, text.encode()) or text


def number(value: float, decimals: int = 0) -> str:
    return QLocale().toString(float(value), "f", decimals)


def translated(message: str) -> str:
    """A sentence that was put together in English, with fields' titles in place of flags."""

    def title(flag: re.Match[str]) -> str:
        option = OPTIONS.get(flag[1].replace("-", "_"))
        return f'"{tr(option.metadata["title"])}"{" = " * len(flag[2])}' if option else flag[0]

    return _FLAG.sub(title, message if _translator.isEmpty() else _by_template(message))


def _by_template(message: str, least: int = 0) -> str:
    """The engine knows no languages. So its sentence is matched to the template that it came
    from, such as "The cloud {0} has no points", and the parts are translated in turn.
    """
    for template, pieces in _templates() if len(message) < _LONGEST else ():
        if sum(map(len, pieces)) >= least and (parts := _parts(message, pieces)) is not None:
            parts = [_by_template(part, _TELLING) for part in parts]
            text = _translator.translate(MESSAGES, template.encode()) or template
            return re.sub(r"\{(\d+)\}", lambda gap, parts=parts: parts[int(gap[1])], text)
    return message


def _parts(message: str, pieces: list[str]) -> list[str] | None:
    """What lies between the `pieces` of a template, or None if the message is not made of them."""
    if len(pieces) == 1:
        return [] if message == pieces[0] else None
    if not (message.startswith(pieces[0]) and message[len(pieces[0]) :].endswith(pieces[-1])):
        return None
    parts, rest = [], message[len(pieces[0]) : len(message) - len(pieces[-1])]
    for piece in pieces[1:-1]:
        part, found, rest = rest.partition(piece) if piece else ("", "-", rest)
        if not found:
            return None
        parts.append(part)
    return [*parts, rest]


@functools.cache
def _templates() -> list[tuple[str, list[str]]]:
    """The most exact first. A compiled translation cannot list them, so its source does."""
    reader, context, texts = QXmlStreamReader((FOLDER / "ovsegment_de.ts").read_bytes()), "", []
    while not reader.atEnd():
        if reader.readNextStartElement() and reader.name() == "name":
            context = reader.readElementText()
        elif reader.isStartElement() and reader.name() == "source" and context == MESSAGES:
            texts.append(reader.readElementText())
    split = [(text, re.split(r"\{\d+\}", text)) for text in texts]
    return sorted(split, key=lambda entry: -sum(map(len, entry[1])))
