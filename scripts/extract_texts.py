"""Brings each `i18n/*.ts` up to date with the texts in the source.

pylupdate would miss the options' titles, and the sentences that the engine puts together.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ovsegment_plugin.contract.class_lists import CLASS_LISTS
from ovsegment_plugin.contract.events import RUNS
from ovsegment_plugin.engine.tasks import KINDS

ROOT = Path(__file__).resolve().parents[1]
# Calls whose text reaches the user, and names that hold a part of such a text on its way there.
_SPEAKERS = {"InputError", "ValueError", "EOFError", "error", "warn", "progress", "faults_reported"}
_MARKS = {"phrase", "_say"}
_CARRIERS = re.compile(r"(?i)_?(\w*remedy|message|cause|start|how|get_orientation|valued|formats)")
_SAYERS = {"explain", "_cause"}
_UNSEEN = ("cli.py", "console.py", "sa2va_worker.py")


def interface_texts() -> set[str]:
    texts = {*CLASS_LISTS, *(title for stages in RUNS for title, _ in stages.values())}
    for task in KINDS:
        texts |= {o.metadata[key] for o in task.options().values() for key in ("title", "help")}
    for model in ROOT.glob("resources/*.model3"):
        options = ElementTree.parse(model).iter("Option")
        texts |= {
            o.attrib["value"] for o in options if o.get("name") in ("description", "ALG_DESC")
        }
    for node in _nodes():
        text = getattr(node.args[0], "value", None) if _called(node) in {"tr", *_MARKS} else None
        # A single word is no template, or it would translate a class of that name.
        if isinstance(text, str) and (_called(node) == "tr" or " " not in text):
            texts.add(text)
    return texts - {""}


def message_templates() -> set[str]:
    parts: list[ast.expr] = []
    for node in _nodes():
        if _called(node) in _SPEAKERS | _MARKS:
            parts += [*node.args, *(keyword.value for keyword in node.keywords)]
        elif isinstance(node, ast.Assign) and _CARRIERS.fullmatch(
            getattr(node.targets[0], "id", "")
        ):
            parts.append(node.value)
        elif isinstance(node, ast.FunctionDef) and node.name in _SAYERS:
            parts += [n.value for n in ast.walk(node) if isinstance(n, ast.Return) and n.value]
    found = {text for part in parts for text in _templates(part)}
    return {
        _numbered(text) for text in found if re.search("[a-z]{2}", text) and " " in text.strip()
    }


def _numbered(text: str) -> str:
    first, *rest = text.split("\0")
    return first + "".join(f"{{{number}}}{piece}" for number, piece in enumerate(rest))


def _templates(node: ast.expr) -> list[str]:
    """Each text that an expression can give, with a NUL for what is filled in."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    if isinstance(node, ast.JoinedStr):
        return [
            "".join(
                getattr(v, "value", "") if isinstance(v, ast.Constant) else "\0"
                for v in node.values
            )
        ]
    if isinstance(node, ast.IfExp):
        return _templates(node.body) + _templates(node.orelse)
    if isinstance(node, ast.Dict | ast.Tuple):
        items = node.values if isinstance(node, ast.Dict) else node.elts
        return [text for item in items for text in _templates(item)]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [a + b for a in _templates(node.left) for b in _templates(node.right)]
    return ["\0"]


def _nodes() -> Iterator[ast.AST]:
    for path in [*(ROOT / "ovsegment_plugin").rglob("*.py"), ROOT / "run_engine.py"]:
        if path.name not in _UNSEEN:
            yield from ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def _called(node: ast.AST) -> str:
    called = getattr(node, "func", None)
    return getattr(called, "id", getattr(called, "attr", ""))


def translations(path: Path) -> dict[tuple[str, str], str]:
    """By context and source."""
    return {
        (context.findtext("name", ""), message.findtext("source", "")): message.findtext(
            "translation", ""
        )
        for context in ElementTree.parse(path).iter("context")
        for message in context.iter("message")
    }


def write(path: Path, known: dict[tuple[str, str], str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=path.stem.partition("_")[2])
    for name, texts in (("Interface", interface_texts()), ("Messages", message_templates())):
        context = ElementTree.SubElement(root, "context")
        ElementTree.SubElement(context, "name").text = name
        for text in sorted(texts):
            message = ElementTree.SubElement(context, "message")
            ElementTree.SubElement(message, "source").text = text
            translation = known.get((name, text), "")
            state = {} if translation else {"type": "unfinished"}
            ElementTree.SubElement(message, "translation", state).text = translation
    ElementTree.indent(root)
    head = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    path.write_text(head + ElementTree.tostring(root, "unicode") + "\n", encoding="utf-8")


if __name__ == "__main__":
    for file in ROOT.glob("i18n/*.ts"):
        write(file, translations(file))
