"""Names of output files, and the names that QGIS derives from them."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import InputError
from .task import option

COPC, VPC, ZIPPED_VPC = ".copc.laz", ".vpc", ".vpz"
EPT_METADATA = "ept.json"
SUFFIXES = (COPC, ".laz", ".las")
STYLE_MARK = "Written by OV Segment"


def create_overwrite_option() -> Any:
    text = "Replace an output that another program wrote, or that was edited afterwards."
    return option("Overwrite", text, False, "flag")


def split_name(path: Path) -> tuple[str, str]:
    """The stem and the lower-case cloud suffix, which is empty if there is none."""
    suffix = next((suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix)), "")
    return path.name[: len(path.name) - len(suffix)], suffix


def is_tiled(cloud: Path) -> bool:
    """Whether an input is a folder of tiles or a virtual point cloud."""
    if cloud.is_dir():
        return not (cloud / EPT_METADATA).is_file()
    return cloud.suffix.lower() in (VPC, ZIPPED_VPC)


def tile_layout(output: Path) -> tuple[Path, str, Path]:
    """For an input of tiles: the folder of the new ones, their suffix, and their VPC.

    a.vpc, a.laz and so on put the tiles in the folder a. Any other name is the folder itself.
    """
    stem, suffix = (output.stem, COPC) if output.suffix.lower() == VPC else split_name(output)
    if output.is_dir() or not suffix:
        return output, COPC, output / (output.name + VPC)
    return output.with_name(stem), suffix, output.with_name(stem + VPC)


def check_tiled_output(output: Path, cloud: Path) -> Path:
    """As `check_output`, for what can be told without the tiles' names."""
    output = Path(os.path.abspath(output if not output.suffix else complete_name(output)))  # noqa: PTH100 (resolves "..")
    folder, _, vpc = tile_layout(output)
    _check_folder(output)
    if folder.is_file():
        raise InputError(f"The tiles would go into {folder}, which is a file; choose another name.")
    if any(path.exists() and path.samefile(cloud) for path in (folder, vpc)):
        raise InputError(f"The output {output} is the input, which is never changed; rename it.")
    return output


def is_copc(path: Path) -> bool:
    return split_name(path)[1] == COPC


def style_path(cloud: Path) -> Path:
    """The style that QGIS loads by itself: a.copc.qml for a.copc.laz, a.qml for a.laz."""
    return cloud.with_suffix(".qml")


def get_fallback_style_path(output: Path) -> Path:
    """Return the style's path for when `style_path` belongs to another file or to the user."""
    return output.with_name(output.name + ".qml")


def index_path(cloud: Path) -> Path:
    """The COPC file that QGIS draws in place of a plain LAS or LAZ."""
    return cloud.with_name(split_name(cloud)[0] + COPC)


def complete_name(output: Path) -> Path:
    """Add the default suffix, and undo batch autofill, which numbers a.copc.laz as a.copc1.laz."""
    name = re.sub(r"\.copc([^.]+)\.laz$", rf"\1{COPC}", output.name, flags=re.IGNORECASE)
    if not output.suffix:
        name += COPC
    return output.parent / name


def check_output(output: Path, cloud: Path) -> Path:
    """The absolute path to write. Raises InputError if writing there would harm other files."""
    if output.is_dir():
        raise InputError(f"The output {output} is a folder; give a file name in it.")
    output = complete_name(output).absolute()
    if not split_name(output)[1]:
        raise InputError(
            f"The output {output} is not a point cloud; end its name in .copc.laz, .laz or .las."
        )
    if output.exists() and output.samefile(cloud):
        raise InputError(f"The output {output} is the input, which is never changed; rename it.")
    _check_folder(output)
    same_stem = split_name(output)[0].casefold() == split_name(cloud)[0].casefold()
    if same_stem and output.parent.samefile(cloud.parent):
        raise InputError(
            f"QGIS would mix up {output.name} with the input {cloud.name}, because both use the "
            f"index {index_path(cloud).name}; give the output another name."
        )
    return output


def check_cloud(cloud: str) -> None:
    if not cloud or not Path(cloud).exists():
        raise InputError(
            f"The cloud {cloud} is not a file or folder; choose a LAS, LAZ, COPC or PLY file, an "
            "ept.json, a VPC, or a folder of tiles."
        )


def check_cloud_output(output: str, cloud: str) -> Path:
    """The absolute path for the new points of a file or of tiles."""
    check_cloud(cloud)
    check = check_tiled_output if is_tiled(Path(cloud)) else check_output
    return check(Path(output), Path(cloud))


def check_map_output(output: Path, suffixes: tuple[str, ...], area: str) -> Path:
    """The absolute path for a raster or a GeoPackage."""
    if output.is_dir() or output.suffix.lower() not in ("", *suffixes):
        raise InputError(f"{output} cannot be written; give a file name ending in {suffixes[0]}.")
    output = output.with_suffix(output.suffix or suffixes[0]).absolute()
    _check_folder(output)
    if output.exists() and os.path.exists(area) and output.samefile(area):  # noqa: PTH110 (Path raises on long text)
        raise InputError(f"{output} is an input, which is never changed; choose another name.")
    return output


def numbered(output: Path) -> Iterator[Path]:
    """`output`, and then a_2, a_3 and so on."""
    stem, suffix = split_name(output) if split_name(output)[1] else (output.stem, output.suffix)
    yield output
    yield from (output.with_name(f"{stem}_{number}{suffix}") for number in itertools.count(2))


def _check_folder(output: Path) -> None:
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist; create it or choose another.")
