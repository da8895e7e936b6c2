"""The background: what a ranking model sees where none of the typed classes is."""

from __future__ import annotations

from .classes import TypedClass, parse_classes

# A class list. The model reads each name. Type that name or one of the words after it, or a close
# synonym, and the entry becomes a part of your class.
BUILT_IN = """\
road: street | pavement | asphalt | impervious surface | ground
grass: lawn | low vegetation | ground
bare soil: dirt | ground
water: lake
tree: forest | vegetation
shrub: tree | forest | vegetation
hedge: shrub | tree | vegetation
roof: rooftop | building | house
facade: wall | building | house
car: vehicle | automobile
rock: boulder @ above
picnic table @ above
fence
pole
power line
"""


def parse_background(text: str, built_in: bool = True) -> list[TypedClass]:
    """Empty text is the built-in list, "none" is no list, and a leading + adds to the built-in."""
    text = text.strip()
    if text.casefold() == "none":
        return []
    if text and not text.startswith("+"):
        return parse_classes(text)
    added = parse_classes(text[1:]) if text else []
    names = {entry.name.casefold() for entry in added}
    if not built_in:
        return added
    return [entry for entry in parse_classes(BUILT_IN) if entry.name not in names] + added
