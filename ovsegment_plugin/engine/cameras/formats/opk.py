"""Tables of position, omega, phi and kappa, Metashape's and Pix4D's among them."""

import re
from pathlib import Path

import numpy as np
import pyproj
from scipy.spatial import KDTree

from ....contract.errors import InputError
from ....contract.survey import POSE_COLUMNS, REQUIRED_POSE_COLUMNS
from ....contract.tables import Table, read_table, read_text
from ..camera import Camera
from ..camera_set import CameraSet, parse_crs
from ..rotations import from_opk
from .descriptions import lens_finder
from .sources import Sources

_DEGREES_IN = {"degrees": 1.0, "gon": 0.9, "radians": 180 / np.pi}
_UNIT_WORDS = {
    "degrees": r"\bdeg(rees?)?\b|°",
    "gon": r"\b(gons?|grad(e|ian)?s?)\b",
    "radians": r"\brad(ians?)?\b",
}


def read(path: Path, sources: Sources) -> CameraSet:
    options = sources.options
    table = read_table(path, POSE_COLUMNS, REQUIRED_POSE_COLUMNS, options.columns)
    # Metashape lists a photo that it could not align with empty values.
    rows = [row for row in table.rows if any(row.text(name) for name in REQUIRED_POSE_COLUMNS[1:])]
    if not rows:
        return CameraSet([])
    values = np.array([[row.number(name) for name in REQUIRED_POSE_COLUMNS[1:]] for row in rows])
    unit = options.angles or _stated_unit(table) or _evident_unit(values, path)
    rotations = from_opk(values[:, 3:] * _DEGREES_IN[unit])
    find = lens_finder(path, options.lens)
    lenses = sources.lenses(rows, lambda row: find(row.text("camera"), None))
    cameras = [
        Camera(row.text("name"), lens, rotation, centre)
        for row, lens, rotation, centre in zip(rows, lenses, rotations, values[:, :3])
    ]
    return CameraSet(cameras, crs_beside(path), skipped=len(table.rows) - len(rows))


def crs_beside(path: Path) -> pyproj.CRS | None:
    stated = path.with_suffix(".prj")
    return parse_crs(read_text(stated)) if stated.is_file() else None


def _stated_unit(table: Table) -> str:
    """In kappa's title, or else in the lines above."""
    for text in (table.titles["kappa"], " ".join(table.preamble)):
        units = [unit for unit, words in _UNIT_WORDS.items() if re.search(words, text.lower())]
        if len(units) == 1:
            return units[0]
    return ""


def _evident_unit(values: np.ndarray, path: Path) -> str:
    """Degrees, unless the numbers speak against them.

    A frame's sides usually lie along the flight line, which only the right unit shows.
    """
    xy, angles = values[:, :2], values[:, 3:]
    fits = dict.fromkeys(_DEGREES_IN, 0.0)
    if len(xy) > 2:
        step = xy[KDTree(xy).query(xy, 2)[1][:, 1]] - xy
        course = np.arctan2(step[:, 1], step[:, 0])
        for unit, degrees in _DEGREES_IN.items():
            fits[unit] = float(np.cos(4 * (np.radians(angles[:, 2] * degrees) - course)).mean())
    largest = np.abs(angles).max()
    # Angles this small are sound in either unit, and a tenth of a radian is six degrees.
    may_be_radians = 0.01 < largest <= 2 * np.pi and fits["degrees"] < max(0.8, fits["radians"])
    may_be_gon = largest > 360 or fits["gon"] > max(0.8, fits["degrees"] + 0.15)
    if may_be_radians or may_be_gon:
        other = "radians" if may_be_radians else "gon"
        raise InputError(
            f"The angles in {path} may be in {other} and not in degrees; give their unit, as in "
            f"--angles {other}."
        )
    return "degrees"
