"""Reads cameras of any format from a file or a project folder."""

import re
import struct
import zipfile
import zlib
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from xml.parsers.expat import ExpatError

import numpy as np

from ...contract.camera_options import GET_ORIENTATION, CameraOptions
from ...contract.errors import InputError
from ...contract.survey import (
    PHOTO_SUFFIXES,
    POSE_COLUMNS,
    REQUIRED_POSE_COLUMNS,
    camera_files,
    camera_format,
)
from ...contract.tables import faults_reported, find_missing_columns, read_text
from ..safe_xml import ParseError
from .camera_set import CameraSet, geocentric, parse_crs
from .formats.sources import Sources

MAX_PHOTOS = 500_000
_PIX4D_PARTS = r"(calibrated_external_camera_parameters|pmatrix)\.txt$"
# Each format's reader in `formats`, and what to do about a file that cannot be read.
_FORMATS = {
    "colmap": ("colmap.read", "export the model again from COLMAP, with a frame camera model"),
    "metashape": ("metashape.read", "export the cameras again from Metashape as Agisoft XML"),
    "opensfm": ("opensfm.read", "copy reconstruction.json again from the project"),
    "odm": ("opensfm.read_shots", "download shots.geojson and cameras.json again"),
    "pix4d": ("pix4d.read", "copy the whole params folder again from the project"),
    "opf": ("opf.read", "export the OPF project again, with its calibration"),
    "blocksexchange": ("blocks_exchange.read", "export the block again, with rotation matrices"),
    "realitycapture": ("reality_capture.read", "export the registration again as XMP"),
    "realitycapture-csv": ("reality_capture.read_csv", "export the registration again as XMP"),
    "opk": ("opk.read", "save it as UTF-8 CSV with the columns name,x,y,z,omega,phi,kappa"),
}


def read_cameras(options: CameraOptions, sources: Sources | None = None) -> CameraSet:
    """The oriented cameras, sorted by photo name."""
    path, kind = _find(Path(options.cameras), bool(options.columns))
    reader, remedy = _FORMATS[kind]
    module, function = reader.split(".")
    read = getattr(import_module(f".formats.{module}", __package__), function)
    with faults_reported(path, remedy), np.errstate(all="ignore"):
        try:
            found: CameraSet = read(path, sources or Sources(options))
        except (ParseError, ExpatError, zipfile.BadZipFile, zlib.error, struct.error) as error:
            raise ValueError(f"it is damaged or ends too early ({error})") from error
        except (LookupError, TypeError, AttributeError, ArithmeticError, EOFError) as error:
            raise ValueError(f"a value is missing or of the wrong kind ({error})") from error
        _check_poses(found)
    cameras = [replace(camera, name=camera.name.replace("\\", "/")) for camera in found.cameras]
    cameras.sort(key=lambda camera: camera.name)
    for first, second in pairwise(cameras):
        if first.name == second.name:
            raise InputError(
                f"{path} lists the photo {first.name} twice; remove one entry, or name each with "
                "its folder."
            )
    return _with_crs(replace(found, cameras=cameras, format=kind, file=path), options.crs)


def _find(path: Path, has_columns: bool) -> tuple[Path, str]:
    if not path.exists():
        raise InputError(f"The cameras {path} do not exist; choose a camera file or its folder.")
    # Of Pix4D's files, only one has the lens too.
    full = path.parent / re.sub(_PIX4D_PARTS, "calibrated_camera_parameters.txt", path.name)
    files = camera_files(path) if path.is_dir() else [full if full.is_file() else path]
    if len(files) > 1:
        raise InputError(
            f"{path} holds {len(files)} sets of cameras; choose one of them, such as {files[0]}."
        )
    kind = camera_format(files[0]) if files else None
    if kind or (has_columns and path.is_file()):
        return files[0], kind or "opk"
    beside = [path] if path.is_file() else [*path.iterdir(), *path.glob("*/*")]
    if any(file.suffix.lower() in PHOTO_SUFFIXES for file in beside):
        raise InputError(
            f"{path} has photos but no camera file, and their GPS and gimbal tags are degrees "
            f"off; {GET_ORIENTATION}."
        )
    if path.is_file():
        _explain_table(path)
    raise InputError(
        f"{path} holds no cameras in a known format; choose a file or project of COLMAP, "
        "Metashape, OpenDroneMap, Pix4D, BlocksExchange or RealityCapture, or an OPK table."
    )


def _explain_table(path: Path) -> None:
    with faults_reported(path, "choose a camera file, saved as UTF-8"):
        head = read_text(path)[:5000].casefold()
        missing = find_missing_columns(head.splitlines(), POSE_COLUMNS, REQUIRED_POSE_COLUMNS)
    if "pitch" in head and "roll" in head:
        raise InputError(
            f"{path} has GPS and gimbal angles, which are degrees off; {GET_ORIENTATION}."
        )
    if missing and not {"omega", "phi", "kappa"} <= set(missing) and len(missing) <= 3:
        raise InputError(
            f"{path} has no column for {', '.join(missing)}; add it, or give the columns, such as "
            '--columns "name x y z omega phi kappa".'
        )
    if re.search(r"(-?\d+(\.\d+)?[ \t,;]+){5}-?\d", head):
        raise InputError(
            f"{path} has no titles for omega, phi and kappa, so its column order is unknown; add "
            'them, or give the columns, such as --columns "name x y z omega phi kappa".'
        )


def _check_poses(found: CameraSet) -> None:
    if not found.cameras:
        raise ValueError("it lists no oriented photos")
    if len(found.cameras) > MAX_PHOTOS:
        raise ValueError(f"it has over {MAX_PHOTOS:,} photos")
    rotations = np.array([camera.rotation for camera in found.cameras], float)
    centres = np.array([camera.centre for camera in found.cameras], float)
    if rotations.shape[1:] != (3, 3) or centres.shape[1:] != (3,):
        raise ValueError("a pose has too few or too many numbers")
    rigid = (np.abs(rotations @ rotations.transpose(0, 2, 1) - np.eye(3)) < 0.01).all(axis=(1, 2))
    good = rigid & (np.linalg.det(rotations) > 0) & (np.abs(centres) < 1e12).all(axis=1)
    if not good.all():
        name = found.cameras[int(good.argmin())].name
        raise ValueError(f"the pose of {name[:80]} is not a rotation and a position")


def _with_crs(found: CameraSet, given: str) -> CameraSet:
    """A CRS that the user gives replaces the file's, but for a frame that is tied to the earth."""
    crs = found.crs
    if given and not found.to_geodetic:
        with faults_reported("The cameras' CRS", "give a code such as EPSG:32615"):
            crs = parse_crs(given)
    if crs and not found.to_geodetic:
        if crs.is_geocentric:
            return replace(found, crs=crs, to_geodetic=geocentric(crs))
        if crs.is_geographic:
            raise InputError(
                f"{crs.name} is in degrees, which the poses in {found.file} cannot be; give a "
                "projected or geocentric CRS."
            )
    return replace(found, crs=crs)
