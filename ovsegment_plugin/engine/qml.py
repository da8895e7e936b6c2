"""Builds XML, and QGIS's styles in particular."""

from pathlib import Path
from xml.etree import ElementTree  # nosec B405 (only writes)

from ..contract.outputs import STYLE_MARK, get_fallback_style_path, style_path
from .ownership import is_own_output
from .reporting import Reporter

Element = ElementTree.Element
_RASTER_SUFFIXES, _CLOUD_SUFFIXES = (".tif", ".tiff"), (".las", ".laz", ".vpc")


def new_style(**attributes: str) -> Element:
    root = Element("qgis", {"version": "3.34.0", **attributes})
    root.append(ElementTree.Comment(STYLE_MARK))
    return root


def choose_style_path(output: Path, report: Reporter) -> Path | None:
    """Return where the style of `output` goes without replacing another one, if anywhere.

    QGIS loads a.qml for a.laz, a.las and a.tif alike, so the first of them keeps that name.
    """
    default_path, fallback_path = style_path(output), get_fallback_style_path(output)
    if not fallback_path.exists() and (
        not default_path.exists() or _is_style_of(default_path, output)
    ):
        return default_path
    if fallback_path.exists() and not is_own_output(fallback_path):
        report.warn(f"The styles beside {output.name} are not ours, so none is written for it.")
        return None
    report.warn(
        f"The style {default_path.name} is yours or another file's, and is kept; that of "
        f"{output.name} is {fallback_path.name}."
    )
    return fallback_path


def _is_style_of(style: Path, output: Path) -> bool:
    if not is_own_output(style):
        return False
    suffixes = _RASTER_SUFFIXES if b"<rasterrenderer" in style.read_bytes() else _CLOUD_SUFFIXES
    has_other_owner = any(style.with_suffix(suffix).exists() for suffix in suffixes)
    return (output.exists() and output.suffix.lower() in suffixes) or not has_other_owner


def add(parent: Element, tag: str, content: object = None, /, **attributes: object) -> Element:
    child = ElementTree.SubElement(parent, tag, {key: str(v) for key, v in attributes.items()})
    child.text = None if content is None else str(content)
    return child


def rgba(colour: str, opacity: int = 255) -> str:
    """From #rrggbb."""
    return ",".join(map(str, [*bytes.fromhex(colour[1:]), opacity]))


def to_text(root: Element) -> str:
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode")
