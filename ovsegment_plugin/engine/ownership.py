"""Tells an unedited output of OV Segment, which a run may replace, from any other file."""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path

from ..contract.errors import InputError
from ..contract.outputs import STYLE_MARK

SOFTWARE_NAME = "OV Segment"
# The field "Generating Software" of a LAS header.
_SOFTWARE_OFFSET, _SOFTWARE_SIZE = 58, 32
_HEAD_SIZE = 2**20


def check_replaceable(path: Path, overwrite: bool) -> None:
    """Raise InputError if writing `path` would lose a file that the user has not given up."""
    if overwrite or not path.is_file() or not path.stat().st_size or is_own_output(path):
        return
    raise InputError(
        f"{path} was written by another program, or was edited after OV Segment wrote it; choose "
        "another name, or replace it with --overwrite."
    )


def is_own_output(path: Path) -> bool:
    return _RECOGNISERS[path.suffix.lower()](path)


def sign_cloud(path: Path) -> None:
    """Add a checksum to the software's name, which editors such as QGIS would leave as it is."""
    signature = _compute_cloud_signature(path)
    with path.open("r+b") as file:
        file.seek(_SOFTWARE_OFFSET)
        file.write(signature.ljust(_SOFTWARE_SIZE, b"\0"))


def _compute_cloud_signature(path: Path) -> bytes:
    checksum = 0
    with path.open("rb") as file:
        file.seek(_SOFTWARE_OFFSET + _SOFTWARE_SIZE)
        while content := file.read(_HEAD_SIZE):
            checksum = zlib.crc32(content, checksum)
    return f"{SOFTWARE_NAME} {checksum:08x}".encode()


def _read_head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_SIZE)


def _is_own_cloud(path: Path) -> bool:
    software = _read_head(path)[_SOFTWARE_OFFSET:][:_SOFTWARE_SIZE].rstrip(b"\0")
    # Release 0.5.0 wrote no checksum.
    return software.startswith(SOFTWARE_NAME.encode()) and (
        software == SOFTWARE_NAME.encode() or software == _compute_cloud_signature(path)
    )


def _is_own_raster(path: Path) -> bool:
    import rasterio

    with contextlib.suppress(rasterio.errors.RasterioError), rasterio.open(path) as raster:
        return bool(raster.tags().get("TIFFTAG_SOFTWARE") == STYLE_MARK)
    return False


def _create_recogniser(marker: bytes) -> Callable[[Path], bool]:
    return lambda path: marker in _read_head(path)


_RECOGNISERS = {
    **dict.fromkeys((".las", ".laz"), _is_own_cloud),
    **dict.fromkeys((".tif", ".tiff"), _is_own_raster),
    **dict.fromkeys(
        (".html", ".htm"), _create_recogniser(b"img { width: 100%; max-height: 90vh; object-fit")
    ),
    **dict.fromkeys((".qml", ".png"), _create_recogniser(STYLE_MARK.encode())),
    ".json": _create_recogniser(b'"errors_in_least_confident_tenth":'),
    ".safetensors": _create_recogniser(b'"__metadata__":{"ovsegment":'),
    ".vpc": _create_recogniser(b'"pc:type": "lidar", "pc:encoding": "?"'),
}
