"""RealityCapture and RealityScan: XMP files beside the photos, and their two CSV layouts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ....contract.errors import InputError
from ....contract.survey import POSE_COLUMNS
from ....contract.tables import Row, read_table
from ...safe_xml import parse_xml
from ..camera import Camera
from ..camera_set import CameraSet
from ..lens import Lens
from ..rotations import FLIP, about_axes
from .descriptions import lens_finder
from .opk import crs_beside
from .sources import Sources

_NAMESPACE = "{http://www.capturingreality.com/ns/xcr/1.1#}"
_TERMS = ("k1", "k2", "k3", "k4", "t1", "t2")
_COLUMNS = {
    **{name: POSE_COLUMNS[name] for name in ("name", "x", "y", "z", "omega", "phi", "kappa")},
    "heading": ("heading", "yaw"),
    "f": ("f", "f35mm"),
    "px": ("px", "pxnorm"),
    "py": ("py", "pynorm"),
    **{name: (name,) for name in ("pitch", "roll", *_TERMS)},
}


def read(path: Path, sources: Sources) -> CameraSet:
    """One XMP file stands for all those in its folder and below."""
    files = sorted(file for file in path.parent.rglob("*") if file.suffix.lower() == ".xmp")
    named = {
        file.relative_to(path.parent).with_suffix("").as_posix(): _values(file) for file in files
    }
    posed = {
        name: values for name, values in named.items() if {"Rotation", "Position"} <= values.keys()
    }
    size = sources.photo_sizes(path)
    lenses = sources.lenses(list(posed), lambda name: _xmp_lens(posed[name], size(name)))
    cameras = [
        Camera(name, lens, _numbers(values["Rotation"]).reshape(3, 3), _numbers(values["Position"]))
        for (name, values), lens in zip(posed.items(), lenses)
    ]
    return CameraSet(cameras, skipped=len(named) - len(posed))


def read_csv(path: Path, sources: Sources) -> CameraSet:
    table = read_table(path, _COLUMNS, ("name", "x", "y", "z"))
    size = sources.photo_sizes(path)

    def column(*names: str) -> np.ndarray:
        return np.array([[row.number(name) for name in names] for row in table.rows]).reshape(
            -1, len(names)
        )

    if "omega" in table.titles:
        # Despite their names, these are not the usual omega, phi and kappa.
        rotations = FLIP @ about_axes("ZXY", column("omega", "phi", "kappa") * (1, -1, -1))
    else:
        rotations = FLIP @ about_axes("YXZ", column("roll", "pitch", "heading") * (-1, -1, 1))
    find = lens_finder(path, sources.options.lens)

    def lens(row: Row) -> Lens:
        if "f" not in table.titles:
            return find("", None)
        intrinsics = [row.number(name, 0.0) for name in ("f", "px", "py", *_TERMS)]
        return _lens(size(row.text("name")), intrinsics)

    lenses = sources.lenses(table.rows, lens)
    poses = zip(table.rows, lenses, rotations, column("x", "y", "z"))
    return CameraSet([Camera(row.text("name"), *rest) for row, *rest in poses], crs_beside(path))  # type: ignore[arg-type]


def _values(path: Path) -> dict[str, str]:
    """They may be attributes or elements."""
    try:
        with path.open("rb") as file:
            elements = list(parse_xml(file).iter())
    except (ValueError, SyntaxError) as error:
        raise InputError(f"{path} cannot be read ({error}); export it again.") from error
    pairs = (pair for e in elements for pair in (*e.attrib.items(), (e.tag, e.text or "")))
    return {key.removeprefix(_NAMESPACE): text for key, text in pairs if key.startswith(_NAMESPACE)}


def _numbers(text: str) -> np.ndarray:
    return np.array(text.split(), float)


def _xmp_lens(values: dict[str, str], size: tuple[int, int]) -> Lens:
    names = ("FocalLength35mm", "PrincipalPointU", "PrincipalPointV")
    terms = [*_numbers(values.get("DistortionCoeficients", "")), *[0.0] * 6][:6]
    intrinsics = [*(float(values.get(name, 0)) for name in names), *terms]
    if values.get("DistortionModel", "").strip() == "division" and any(terms):
        raise ValueError("the division lens model is not supported, but the Brown models are")
    return _lens(size, intrinsics, float(values.get("AspectRatio", 1)))


def _lens(size: tuple[int, int], intrinsics: Sequence[float], aspect: float = 1.0) -> Lens:
    """Lengths are in units of the longer side, which stands for 36 mm."""
    (width, height), (focal, u, v, *radial, t1, t2), side = size, intrinsics, max(size)
    focal *= side / 36
    centre = (width / 2 + side * u, height / 2 + side * v)
    return Lens(
        width, height, focal, focal * aspect, *centre, radial=tuple(radial), tangential=(t2, t1)
    ).checked()
