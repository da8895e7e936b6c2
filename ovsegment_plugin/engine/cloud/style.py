"""The legend of a result, and the QGIS style that shows it."""

import contextlib
from collections.abc import Collection, Sequence
from pathlib import Path
from xml.parsers.expat import ExpatError

from ...contract.classes import ClassRow
from ...contract.known_classes import ASPRS, spare_colour
from ..qml import Element, add, new_style, rgba, to_text
from ..safe_xml import ParseError, parse_xml

_DAMAGE = (ValueError, KeyError, ParseError, ExpatError)
Legend = dict[int, tuple[str, str]]  # code: name and colour


def legend(
    table: Sequence[ClassRow], present: Collection[int], earlier: Sequence[ClassRow] = ()
) -> Legend:
    """The typed classes, then any other code that is `present`, since QGIS hides the unlisted."""
    known = ASPRS | _entries(earlier)
    entries = _entries(table)
    for code in sorted(present):
        entries.setdefault(code, known.get(code, (f"Class {code}", spare_colour(code))))
    return entries


def format_style(entries: Legend) -> bytes:
    """Return the QML for the map and for the 3D view, which then follows the map's style."""
    root = new_style(styleCategories="Symbology|Symbology3D", sync3DRendererTo2DRenderer="1")
    flat = add(
        root,
        "renderer",
        type="classified",
        attribute="Classification",
        pointSize="0.8",
        pointSizeUnit="MM",
        maximumScreenError="0.3",
        maximumScreenErrorUnit="MM",
        drawOrder2d="1",  # bottom to top, so that roofs and crowns cover the ground
    )
    budget = {"max-screen-error": 1, "point-budget": 5_000_000}
    solid = add(root, "renderer-3d", type="pointcloud", **budget)
    look = {"rendering-parameter": "Classification", "point-size": 3}
    for parent in (flat, add(solid, "symbol", type="classification", **look)):
        categories = add(parent, "categories")
        for code, (name, colour) in entries.items():
            add(categories, "category", value=code, label=name, color=rgba(colour), render="true")
    return to_text(root).encode()


def read_legend(path: Path) -> Legend:
    """The legend of a style by class. Any other style, or none, gives an empty one."""
    with contextlib.suppress(OSError, *_DAMAGE), path.open("rb") as file:
        entries = parse_xml(file).findall("renderer[@attribute='Classification']/*/category")
        return {int(e.attrib["value"]): (e.attrib["label"], _colour(e)) for e in entries}
    return {}


def _colour(category: Element) -> str:
    red, green, blue = map(int, category.attrib["color"].split(",")[:3])
    return "#" + bytes((red, green, blue)).hex()


def _entries(table: Sequence[ClassRow]) -> Legend:
    """Classes that share a code share an entry, with the first one's colour."""
    entries: Legend = {}
    for row in table:
        names = dict.fromkeys(other.name for other in table if other.code == row.code)
        entries.setdefault(row.code, (" / ".join(names), row.colour))
    return entries
