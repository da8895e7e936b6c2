"""Codes and colours for well-known class names. They play no part in recognising anything."""

from __future__ import annotations

import colorsys

LOW_NOISE_CODE, HIGH_NOISE_CODE = NOISE_CODES = (7, 18)
OVERLAP_CODE = 12
FIRST_USER_CODE = 64

# The standard classes of LAS 1.4: name and colour.
ASPRS = {
    0: ("Never classified", "#c8c8c8"),
    1: ("Unclassified", "#b0b0b0"),
    2: ("Ground", "#b08a5a"),
    3: ("Low vegetation", "#a6d96a"),
    4: ("Medium vegetation", "#5cb04c"),
    5: ("High vegetation", "#1a7338"),
    6: ("Building", "#d7402b"),
    7: ("Low noise", "#ff00ff"),
    8: ("Model key point", "#8c6bb1"),
    9: ("Water", "#3a8fd9"),
    10: ("Rail", "#7b4b94"),
    11: ("Road surface", "#55585e"),
    12: ("Overlap", "#e0d8a8"),
    13: ("Wire guard", "#e8c000"),
    14: ("Wire conductor", "#ffdd33"),
    15: ("Transmission tower", "#c77cff"),
    16: ("Wire connector", "#b8860b"),
    17: ("Bridge deck", "#8d99ae"),
    18: ("High noise", "#ff66ff"),
}

_NAMES_BY_CODE = {
    2: "ground, terrain, bare earth, bare ground, bare soil, soil, dirt",
    3: "low vegetation, grass, lawn, meadow",
    4: "medium vegetation, shrub, bush, hedge",
    5: "high vegetation, vegetation, tree, forest",
    6: "building, roof, house",
    9: "water, lake, river, sea, pond",
    10: "rail, railway, railroad",
    11: "road, road surface, street, asphalt, impervious surface",
    14: "wire, power line, powerline",
    15: "transmission tower, pylon",
    17: "bridge, bridge deck",
}
_NAMES_BY_COLOUR = {
    "#1f78ff": "car, vehicle",
    "#7040d0": "truck, bus",
    "#f0dca0": "beach, sand",
    "#f59e5b": "facade, wall",
    "#ffe11a": "pole, street light, lamp post",
    "#c04fc0": "fence",
    "#20207a": "solar panel",
    "#2fe0e8": "swimming pool, pool",
    "#9aa0a8": "sidewalk, pavement, path, parking lot",
}
_CODES = {name: code for code, names in _NAMES_BY_CODE.items() for name in names.split(", ")}
_COLOURS = {name: ASPRS[code][1] for name, code in _CODES.items()} | {
    name: colour for colour, names in _NAMES_BY_COLOUR.items() for name in names.split(", ")
}


def _singular(name: str) -> str:
    key = name.casefold().replace("_", " ")
    forms = (key, key.removesuffix("s"), key.removesuffix("es"))
    return next((form for form in forms if form in _COLOURS), key)


def known_code(name: str) -> int | None:
    """The ASPRS code that goes with a name, if there is one."""
    return _CODES.get(_singular(name))


def known_colour(name: str) -> str | None:
    """A colour that fits a name, as #rrggbb, if there is one."""
    return _COLOURS.get(_singular(name))


def spare_colour(code: int) -> str:
    """A colour for any code. Hues a golden angle apart keep neighbouring codes distinct."""
    rgb = colorsys.hsv_to_rgb((0.33 + code * 0.381966) % 1, 0.75, 0.95 - 0.15 * (code % 3))
    return "#" + "".join(f"{round(255 * value):02x}" for value in rgb)
