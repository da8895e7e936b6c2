"""Camera descriptions: the calibration that goes with a table of poses."""

import contextlib
import functools
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ....contract.errors import InputError
from ....contract.tables import faults_reported, read_text
from ...safe_xml import parse_xml
from ..lens import FISHEYE, PERSPECTIVE, Lens
from .metashape import calibration_lens
from .opensfm import opensfm_lens, read_json

_MAX_BYTES = 1_000_000
_REMEDY = "write lines such as width = 4000, height = 3000 and focal = 3100, in pixels"
_SUFFIXES = (".xml", ".yaml", ".yml", ".txt", ".json")
_FAULTS = (LookupError, TypeError, AttributeError, ArithmeticError, SyntaxError, yaml.YAMLError)
Finder = Callable[[str, tuple[int, int] | None], Lens]


def lens_finder(table: Path, given: str, *elsewhere: Path) -> Finder:
    """Gives the lens for a camera's name, or else its size. No file is read before it is asked."""

    @functools.cache
    def described() -> list[tuple[str, Lens]]:
        if given:
            with faults_reported(given, _REMEDY):
                return read_description(Path(given))
        beside = sorted(p for p in table.parent.iterdir() if p.suffix.lower() in _SUFFIXES)
        small = [p for p in beside if p.is_file() and p.stat().st_size < _MAX_BYTES]
        found = []
        for path in [*elsewhere, *small, table.parent / "opensfm" / "reconstruction.json"]:
            with contextlib.suppress(ValueError, OSError):
                found += read_description(path)
        return found

    @functools.cache
    def find(name: str, size: tuple[int, int] | None) -> Lens:
        named = {lens for key, lens in described() if _plain(key) == _plain(name) != ""}
        sized = {lens for _, lens in described() if (lens.width, lens.height) == size}
        lenses = named or sized or {lens for _, lens in described()}
        if len(lenses) == 1:
            return next(iter(lenses))
        if not lenses:
            raise InputError(
                f"{table} has no focal length or image size; give a camera description with --lens."
            )
        raise InputError(
            f"{len(lenses)} camera descriptions could go with {table}; give the right one with "
            "--lens, or name it in a column titled camera."
        )

    return find


def read_description(path: Path) -> list[tuple[str, Lens]]:
    """The lenses in a file, each with its name if it has one."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".json":
            found = read_json(path)
            cameras = found[0]["cameras"] if isinstance(found, list) else found
            return [(name, opensfm_lens(values)) for name, values in cameras.items()]
        if suffix == ".xml":
            with path.open("rb") as file:
                return [("", calibration_lens(parse_xml(file)))]
        text = read_text(path, _MAX_BYTES)
        if suffix in (".yaml", ".yml"):
            cameras = {k: v for k, v in yaml.safe_load(text).items() if "focal_len" in v}
            return [(str(v.get("name", k)), _orthority_lens(v)) for k, v in cameras.items()]
        pairs = re.findall(r"(?m)^\s*(\w+)\s*[=:]\s*(.*?)\s*$", text)
        values = {key.casefold(): value for key, value in pairs}
        return [(values.get("name", ""), _plain_lens(values))]
    except _FAULTS as error:
        raise ValueError(f"a value is missing or of the wrong kind ({str(error)[:60]})") from error


def _plain(name: str) -> str:
    return name.casefold().removeprefix("v2 ").strip()


def _plain_lens(texts: Mapping[str, str]) -> Lens:
    def value(name: str, default: float | None = None) -> float:
        text = texts[name] if default is None else texts.get(name, str(default))
        return float(text.replace(",", "."))

    width, height, focal = (
        int(value("width")),
        int(value("height")),
        value("focal") / value("pixel_size", 1),
    )
    if focal < max(width, height) / 10:
        raise ValueError("its focal length is not in pixels, and it has no pixel_size in that unit")
    return Lens(
        width,
        height,
        focal,
        focal,
        value("ppax", width / 2),
        value("ppay", height / 2),
        radial=tuple(value(f"k{term}", 0) for term in (1, 2, 3)),
        tangential=(value("p1", 0), value("p2", 0)),
    ).checked()


def _orthority_lens(values: Mapping[str, Any]) -> Lens:
    """Without a sensor size, lengths are in units of the longer side."""
    width, height = map(int, values["im_size"])
    side, fisheye = max(width, height), values.get("type") == "fisheye"
    sensor = np.array(values.get("sensor_size") or (width / side, height / side), float).reshape(2)
    fx, fy = (
        np.broadcast_to(np.array(values["focal_len"], float), 2) * (width, height) / sensor
    ).tolist()

    def terms(names: str) -> tuple[float, ...]:
        return tuple(float(values.get(name) or 0) for name in names.split())

    cx, cy = terms("cx cy")
    return Lens(
        width,
        height,
        fx,
        fy,
        width / 2 + side * cx,
        height / 2 + side * cy,
        FISHEYE if fisheye else PERSPECTIVE,
        radial=terms("k1 k2 k3 k4" if fisheye else "k1 k2 k3"),
        denominator=() if fisheye else terms("k4 k5 k6"),
        tangential=terms("p1 p2"),
        prism=terms("s1 s2 s3 s4"),
    ).checked()
