"""Checks and decodes photos and masks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np
from PIL import ExifTags, Image

from ...contract.errors import InputError
from ..cameras.camera import Camera
from .picture import Picture, Size, Window
from .rasters import Raster
from .view import View

MAX_PIXELS = 1_000_000_000
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses at twice its setting.

_TIFF = (".tif", ".tiff")
_Turn = Image.Transpose
# By EXIF orientation: what turns the stored pixels upright. Each but 6 and 8 is its own inverse.
_UPRIGHT = {
    2: _Turn.FLIP_LEFT_RIGHT,
    3: _Turn.ROTATE_180,
    4: _Turn.FLIP_TOP_BOTTOM,
    5: _Turn.TRANSPOSE,
    6: _Turn.ROTATE_270,
    7: _Turn.TRANSVERSE,
    8: _Turn.ROTATE_90,
}
_STORED = _UPRIGHT | {6: _UPRIGHT[8], 8: _UPRIGHT[6]}


class Photo(Picture):
    """A camera's photo, or with masks its mask. TIFFs are read by window, whatever their size."""

    def __init__(self, path: Path, camera: Camera) -> None:
        self.path, self._camera = path, camera
        self._raster = Raster(path, "photo")

    @property
    def files(self) -> list[Path]:
        return [self.path]

    def read(self, size: Size) -> np.ndarray:
        return next(self.windows(size, [(slice(0, size[1]), slice(0, size[0]))]))

    def windows(self, size: Size, windows: Sequence[Window]) -> Iterator[np.ndarray]:
        if not self._by_window:
            whole = _decode(self.path, self._camera, size)
            yield from (whole[window] for window in windows)
            return
        with self._raster.opened() as dataset:
            across, down = dataset.width / size[0], dataset.height / size[1]
            for rows, columns in windows:
                width, height = columns.stop - columns.start, rows.stop - rows.start
                box = (columns.start * across, rows.start * down, width * across, height * down)
                yield self._raster.colours(dataset, box, (width, height))

    def check(self) -> None:
        """Reads enough to show damage. Of a TIFF, that is its first and last corner."""
        lens = self._camera.lens
        if not self._by_window:
            self.read((8, 8))
            return
        corners = [
            (slice(y - 1, y), slice(x - 1, x)) for x, y in ((1, 1), (lens.width, lens.height))
        ]
        list(self.windows((lens.width, lens.height), corners))

    @cached_property
    def _by_window(self) -> bool:
        """A TIFF that has to be turned is left to Pillow."""
        if self.path.suffix.lower() not in _TIFF:
            return False
        size = stored_size(self.path)
        if not _fits(size[::-1], self._camera):
            _check_shape(self.path, "photo", size, self._camera)
        return _fits(size, self._camera)


def stored_size(path: Path) -> Size:
    if path.suffix.lower() in _TIFF:
        with Raster(path, "photo").opened() as dataset:
            return dataset.width, dataset.height
    with _opened(path, "photo") as file:
        return file.size


def _decode(path: Path, camera: Camera, size: Size) -> np.ndarray:
    """RGB (height, width, 3) at `size` (width, height), laid out as the camera saw it.

    COLMAP ignores EXIF rotation, so it is ignored here too, unless only the turned photo has the
    camera's shape: then the cameras were solved on upright copies.
    """
    with _opened(path, "photo") as file:
        orientation = file.getexif().get(ExifTags.Base.Orientation, 1)
        sideways = orientation in (5, 6, 7, 8)
        arrives_upright = file.format == "TIFF"  # Pillow turns these as it loads them.
        stored = file.size[::-1] if arrives_upright and sideways else file.size
        wanted_upright = sideways and not _fits(stored, camera)
        _check_shape(path, "photo", stored[::-1] if wanted_upright else stored, camera)

        file.draft("RGB", size[::-1] if wanted_upright else size)
        image: Image.Image = file
        if file.mode.startswith(("I", "F")):
            values = np.asarray(file, np.float32)
            image = Image.fromarray(
                (values * (255 / max(float(values.max()), 1e-9))).astype(np.uint8)
            )
        image = image.convert("RGB")
        if orientation in _UPRIGHT and arrives_upright != wanted_upright:
            image = image.transpose((_UPRIGHT if wanted_upright else _STORED)[orientation])
        return np.array(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=3.0))


def read_mask(view: View) -> np.ndarray:
    """The LAS codes (height, width) in a view's mask, at its own scale."""
    path, camera = cast(Photo, view.picture).path, view.camera
    with _opened(path, "mask") as file:
        _check_shape(path, "mask", file.size, camera)
        codes = np.asarray(file)
    if codes.ndim != 2 or codes.max() > 255:
        raise InputError(
            f"The mask {path} is not one band of LAS codes; save it as a grey or palette PNG "
            "with values from 0 to 255."
        )
    return np.require(codes, np.uint8, ["C", "W"])


def _fits(size: tuple[int, ...], camera: Camera) -> bool:
    """Whether `size` is the camera's at some scale, give or take a pixel of rounding."""
    (width, height), lens = size, camera.lens
    return abs(width * lens.height - height * lens.width) < max(lens.width, lens.height)


def _check_shape(path: Path, what: str, size: tuple[int, ...], camera: Camera) -> None:
    if not _fits(size, camera):
        raise InputError(
            f"The {what} {path} is {size[0]} x {size[1]} pixels, but its camera is "
            f"{camera.lens.width} x {camera.lens.height}; use the pictures that the cameras were "
            "solved on, neither cropped nor turned."
        )


@contextmanager
def _opened(path: Path, what: str) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as file:
            yield file
    except Image.DecompressionBombError as error:
        raise InputError(
            f"The {what} {path} has over {MAX_PIXELS:,} pixels; use a smaller copy."
        ) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(
            f"The {what} {path} is damaged or not a picture; replace it with a good copy."
        ) from error
