"""Colour from a raster that GDAL reads, whatever its bands and their depth."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.errors import InputError
from .picture import Size

Box = tuple[float, float, float, float]  # left, top, width and height, in pixels
_SAMPLE_SIDE, _BRIGHTEST = 256, 99.8
_CACHE_BYTES = 256_000_000


class Raster:
    """`what` it is serves messages. `bands` count from 1; without them, the file's tags decide."""

    def __init__(self, path: Path, what: str, bands: Sequence[int] = ()) -> None:
        self.path, self._what, self._wanted = path, what, list(bands)

    @contextmanager
    def opened(self) -> Iterator[Any]:
        import rasterio

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
                with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES), rasterio.open(self.path) as dataset:
                    yield dataset
        except rasterio.errors.RasterioError as error:
            raise InputError(
                f"The {self._what} {self.path} is damaged or not a picture; replace it with a good "
                "copy."
            ) from error

    def files(self) -> list[Path]:
        """With its world file, or the tiles of a virtual raster."""
        with self.opened() as dataset:
            return list(filter(Path.exists, map(Path, dataset.files)))

    def colours(self, dataset: Any, box: Box, size: Size) -> np.ndarray:
        """RGB bytes (height, width, 3) of a part."""
        bands = self._bands(dataset)
        if dataset.colorinterp[bands[0] - 1].name == "palette":
            entries = dataset.colormap(bands[0])
            table = np.array([entries.get(n, (0, 0, 0))[:3] for n in range(max(entries) + 1)], "u1")
            return table.take(
                _read(dataset.read, bands[:1], box, size, "nearest")[0], 0, mode="clip"
            )
        values = _read(dataset.read, bands, box, size, "bilinear")
        if values.dtype != np.uint8:
            values = np.clip(np.nan_to_num(values * np.float32(255 / self._white)), 0, 255)
        return np.ascontiguousarray(values.astype(np.uint8).transpose(1, 2, 0))

    def has_data(self, dataset: Any, box: Box, size: Size) -> np.ndarray:
        """A pixel is empty only if all its bands are, since one band at 0 may be a shadow."""
        bands = self._bands(dataset)
        valid = _read(dataset.read_masks, bands, box, size, "nearest").any(axis=0)
        # GDAL's mask ignores an alpha band beside a no-data value, or beyond the fourth band.
        for band, meaning in enumerate(dataset.colorinterp, 1):
            if meaning.name == "alpha" and band not in bands:
                valid &= _read(dataset.read, [band], box, size, "nearest")[0] > 0
        if dataset.dtypes[bands[0] - 1].startswith("float"):
            valid &= np.isfinite(_read(dataset.read, bands[:1], box, size, "nearest")[0])
        return np.asarray(valid)

    def _bands(self, dataset: Any) -> list[int]:
        if not dataset.count or max(self._wanted, default=1) > dataset.count:
            raise InputError(
                f"The {self._what} {self.path} has {dataset.count} bands; choose among those."
            )
        names = [meaning.name for meaning in dataset.colorinterp]
        tagged = [names.index(name) + 1 for name in ("red", "green", "blue") if name in names]
        bands = self._wanted or (tagged if len(tagged) == 3 else [1, 2, 3][: dataset.count])
        return bands if len(bands) == 3 else bands[:1] * 3

    @cached_property
    def _white(self) -> float:
        """Deep pictures seldom fill their range. One value serves all bands, which keeps hues."""
        with self.opened() as dataset:
            box, size = (0, 0, dataset.width, dataset.height), (_SAMPLE_SIDE, _SAMPLE_SIDE)
            values = _read(dataset.read, self._bands(dataset), box, size, "nearest")
            values = values[:, self.has_data(dataset, box, size)]
        return max(float(np.nanpercentile(values, _BRIGHTEST)), 1e-9) if values.size else 1.0


def _read(method: Any, bands: list[int], box: Box, size: Size, resampling: str) -> np.ndarray:
    from rasterio.enums import Resampling
    from rasterio.windows import Window

    shape = (len(bands), size[1], size[0])
    return method(bands, window=Window(*box), out_shape=shape, resampling=Resampling[resampling])
