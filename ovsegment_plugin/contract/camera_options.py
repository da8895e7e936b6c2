"""The options that say how to read cameras, and the task that only describes them."""

from __future__ import annotations

import re
import tempfile
from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any, Protocol

from .errors import InputError
from .task import Task, choice, option
from .work import new_work_folder

MAX_OFFSET = 1e8
GET_ORIENTATION = (
    "orient the photos first in OpenDroneMap, Metashape, Pix4D or COLMAP, and choose that project"
)


class CameraOptions(Protocol):
    """What every task that reads cameras has."""

    @property
    def cameras(self) -> str: ...
    @property
    def images(self) -> str: ...
    @property
    def lens(self) -> str: ...
    @property
    def crs(self) -> str: ...
    @property
    def columns(self) -> str: ...
    @property
    def angles(self) -> str: ...


def camera_option(name: str, default: Any = "") -> Any:
    if name == "angles":
        text = "The unit of an omega-phi-kappa table that does not make it plain."
        return choice("Angle unit", text, "degrees", "gon", "radians")
    title, text, kind = _OPTIONS[name]
    return option(title, text, default, kind)


_OPTIONS = {
    "cameras": (
        "Cameras",
        "A camera file or project folder of COLMAP, Metashape, OpenDroneMap, Pix4D, "
        "BlocksExchange or RealityCapture, or an omega-phi-kappa table.",
        "path",
    ),
    "images": (
        "Photos",
        "The folder of photos. If left out, it is found from the cameras.",
        "path",
    ),
    "lens": (
        "Camera description",
        "The calibration for a table of poses. If left out, the one beside the table.",
        "file",
    ),
    "crs": (
        "CRS of the cameras",
        "Such as EPSG:32615. If left out, the file's own, or else the cloud's.",
        "crs",
    ),
    "columns": (
        "Column order",
        "For a table of poses with no titles, such as: name x y z omega phi kappa",
        "text",
    ),
    "cloud_crs": ("CRS of the cloud", "For a cloud that states none, or the wrong one.", "crs"),
    "offset": (
        "Offset (m)",
        "Metres to move the imagery east, north and up, such as: 0, 0, -47.5",
        "text",
    ),
}


def parse_offset(text: str) -> tuple[float, ...]:
    """Three numbers. With semicolons between them, commas are decimal."""
    text = text.strip().replace("−", "-")
    words = re.split(r"[,\s]+", text.replace(",", ".").replace(";", " ") if ";" in text else text)
    try:
        offset = tuple(map(float, words)) if text else (0.0, 0.0, 0.0)
    except ValueError:
        offset = ()
    if len(offset) != 3 or not all(abs(value) < MAX_OFFSET for value in offset):
        raise InputError(
            f'"{text[:40]}" is no offset; give metres east, north and up, as in 1.5, 0, -47.'
        )
    return offset


@dataclass(frozen=True)
class CameraQuery(Task):
    command = "cameras"

    cameras: str = camera_option("cameras", MISSING)
    images: str = camera_option("images")
    lens: str = camera_option("lens")
    crs: str = camera_option("crs")
    columns: str = camera_option("columns")
    angles: str = camera_option("angles")
    check: str = option("Check points", "A CSV file of image,X,Y,Z,col,row.", kind="file")
    footprints: bool = option(
        "Footprints", "Add each photo's position and footprint to the JSON.", False, "flag"
    )
    cloud: str = option("Point cloud", "Footprints are in its CRS and at its height.", kind="path")
    cloud_crs: str = camera_option("cloud_crs")
    offset: str = camera_option("offset")
    ground: float | None = option(
        "Ground height", "The height of the footprints, without a cloud.", None, "number"
    )

    def settled(self) -> CameraQuery:
        self.check_choices()
        parse_offset(self.offset)
        if not self.cameras:
            raise InputError("No cameras were given; choose a camera file or a project folder.")
        return self

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(tempfile.gettempdir()))
