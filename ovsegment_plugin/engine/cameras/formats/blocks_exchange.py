"""BlocksExchange XML, from ContextCapture, iTwin Capture and DJI Terra."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyproj

from ...safe_xml import Element, number, parse_xml
from ..camera import Camera
from ..camera_set import CameraSet, geocentric, parse_crs, proj_ellipsoid
from ..lens import Lens
from ..rotations import about_axes
from .sources import Sources

_DIRECTIONS = {"Right": (1, 0, 0), "Left": (-1, 0, 0), "Down": (0, 1, 0), "Up": (0, -1, 0)}
_ELEMENTS = [f"M_{row}{column}" for row in range(3) for column in range(3)]


def read(path: Path, sources: Sources) -> CameraSet:
    root = _document(path)
    cameras, systems, listed = [], set(), 0
    for block in root.findall("Block"):
        for group in block.findall("Photogroups/Photogroup"):
            photos = group.findall("Photo")
            listed += len(photos)
            posed = [photo for photo in photos if _is_oriented(photo)]
            if posed:
                lens, axes = _lens(group), _axes(group)
                cameras += [_camera(photo, lens, axes) for photo in posed]
                systems.add((group.findtext("SRSId") or block.findtext("SRSId") or "").strip())
    definitions = {
        (system.findtext("Id") or "").strip(): (system.findtext("Definition") or "").strip()
        for system in root.findall("SpatialReferenceSystems/SRS")
    }
    used = {definitions[key] if key else "" for key in systems}
    if len(used) > 1:
        raise ValueError("its photo groups are in different coordinate systems")
    return _in_frame(CameraSet(cameras, skipped=listed - len(cameras)), used.pop() if used else "")


def _document(path: Path) -> Element:
    """Tie points come last, and are most of the file."""
    if path.suffix.lower() == ".xmlz":
        with zipfile.ZipFile(path) as archive, archive.open(archive.namelist()[0]) as file:
            return parse_xml(file, "TiePoints")
    with path.open("rb") as file:
        return parse_xml(file, "TiePoints")


def _is_oriented(photo: Element) -> bool:
    has_pose = all(photo.find(f"Pose/{part}") is not None for part in ("Rotation", "Center"))
    return has_pose and (photo.findtext("Component") or "").strip() != "0"


def _camera(photo: Element, lens: Lens, axes: np.ndarray) -> Camera:
    (rotation,), (centre,) = (photo.findall(f"Pose/{part}") for part in ("Rotation", "Center"))
    if rotation.find("M_00") is not None:
        matrix = np.array([number(rotation, name) for name in _ELEMENTS]).reshape(3, 3)
    elif rotation.find("Omega") is not None:
        matrix = about_axes("XYZ", [number(rotation, name) for name in ("Omega", "Phi", "Kappa")]).T
    else:
        raise ValueError("its rotations are neither matrices nor omega, phi and kappa")
    position = np.array([number(centre, name) for name in "xyz"])
    return Camera((photo.findtext("ImagePath") or "").strip(), lens, axes @ matrix, position)


def _axes(group: Element) -> np.ndarray:
    """From the group's camera axes to ours."""
    name = (group.findtext("CameraOrientation") or "XRightYDown").strip()
    words = re.fullmatch(r"X(\w+)Y(\w+)", name)
    if not words:
        raise ValueError(f'"{name[:40]}" is no camera orientation')
    x, y = (np.array(_DIRECTIONS[word]) for word in words.groups())
    return np.column_stack([x, y, np.cross(x, y)])


def _lens(group: Element) -> Lens:
    if (kind := (group.findtext("CameraModelType") or "Perspective").strip()) != "Perspective":
        raise ValueError(f"{kind[:40]} cameras are not supported")
    if (group.findtext("Distortion/Direct") or "").strip() in ("false", "0"):
        raise ValueError("its distortion is given in the inverse form")
    width, height = (int(number(group, f"ImageDimensions/{side}")) for side in ("Width", "Height"))

    def in_pixels(name: str) -> float:
        if group.find("SensorSize") is None:
            return number(group, name) / number(group, "PixelSize")
        return number(group, name) * max(width, height) / number(group, "SensorSize")

    focal = number(group, "FocalLengthPixels", 0.0) or in_pixels("FocalLength")
    centre = np.array([width / 2, height / 2])
    if group.find("PrincipalPoint/x") is not None:
        centre[:] = [number(group, f"PrincipalPoint/{axis}") + 0.5 for axis in "xy"]
    elif group.find("PrincipalPoint/xmm") is not None:
        centre += [in_pixels(f"PrincipalPoint/{axis}mm") for axis in "xy"]
    return Lens(
        width,
        height,
        focal,
        focal * number(group, "AspectRatio", 1.0),
        centre[0],
        centre[1],
        radial=tuple(number(group, f"Distortion/K{term}", 0.0) for term in (1, 2, 3)),
        tangential=tuple(number(group, f"Distortion/P{term}", 0.0) for term in (2, 1)),
        skew=number(group, "Skew", 0.0),
    ).checked()


def _in_frame(found: CameraSet, definition: str) -> CameraSet:
    if definition.upper().startswith("ENU:"):
        latitude, longitude, *height = map(float, definition[4:].split(","))
        crs = pyproj.CRS.from_epsg(4326)
        return replace(
            found, crs=crs, to_geodetic=geocentric(crs, (longitude, latitude, sum(height)))
        )
    stated = parse_crs(definition) if definition else None
    if stated and stated.is_geographic:
        return replace(
            found,
            cameras=_earth_centred(found.cameras, stated),
            crs=stated,
            to_geodetic=geocentric(stated),
        )
    return replace(found, crs=stated)


def _earth_centred(cameras: list[Camera], crs: pyproj.CRS) -> list[Camera]:
    """The file does not say whether rotations are from local or earth-centred axes.

    Aerial cameras look down on average, and that holds in only one of the two.
    """
    longitude, latitude, height = np.array([camera.centre for camera in cameras]).T
    to_centred = pyproj.Transformer.from_pipeline(f"+proj=cart {proj_ellipsoid(crs)}")
    centres = np.transpose(to_centred.transform(longitude, latitude, height))
    local_axes = about_axes("ZX", np.column_stack([90 + longitude, 90 - latitude]))
    given = np.array([camera.rotation for camera in cameras])
    readings = (given, given @ local_axes.transpose(0, 2, 1))
    down = []
    for rotations in readings:
        looks = np.einsum("nd,nde->e", rotations[:, 2], local_axes)
        down.append(-looks[2] / np.linalg.norm(looks))
    if not (max(down) > 0.95 and abs(down[0] - down[1]) > 0.02):
        raise ValueError("with positions in degrees, the frame of its rotations is unclear")
    return [
        replace(camera, rotation=rotation, centre=centre)
        for camera, rotation, centre in zip(cameras, readings[int(np.argmax(down))], centres)
    ]
