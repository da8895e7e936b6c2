"""Pictures drawn from the cloud's own colours, for a survey that has no imagery."""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from ..cameras.camera import Camera
from ..cloud.blocks import IndexedCloud
from ..grids import fill_gaps
from ..lifting.visibility import in_sight, sightings
from .overhead import DISTANCE
from .picture import Picture, Size
from .view import View

# In point spacings: the cells that colours are gathered in, and how far each point's spreads.
_CELL, SPREAD = 0.4, 0.4
_LEAST_WEIGHT = 0.02  # of the usual
_GAP_CELL_METRES = 3.0


class RenderedPicture(Picture):
    """It shows the points that the view sees, so the depth map in `folder` must be drawn first."""

    def __init__(self, cloud: IndexedCloud, camera: Camera, folder: Path) -> None:
        self._cloud, self._camera, self._folder = cloud, camera, folder

    def gaps(self, size: Size) -> np.ndarray | None:
        """Where every point is exactly black, as in a tile with no colour beside coloured ones."""
        if not self._cloud.has_black_points:
            return None
        lens = self._camera.lens
        extent = np.array([lens.height, lens.width])
        shape = np.ceil(extent * DISTANCE / lens.fx / _GAP_CELL_METRES).astype(int)
        has_black, has_colour = np.zeros((2, *shape), bool)
        for block, _ in in_sight(self._cloud, self._camera):
            pixels = self._camera.world_to_pixel(block.mapped("xyz"))[:, 1::-1]
            is_inside = ((pixels >= 0) & (pixels < extent)).all(axis=1)
            cells = (pixels[is_inside] / extent * shape).astype(int)
            is_coloured = block.mapped("colour")[is_inside].any(axis=1)
            has_black[tuple(cells[~is_coloured].T)] = True
            has_colour[tuple(cells[is_coloured].T)] = True
        gaps = Image.fromarray(has_black & ~has_colour)
        return np.asarray(gaps.resize(size, Image.Resampling.NEAREST))

    def read(self, size: Size) -> np.ndarray:
        cloud, lens = self._cloud, self._camera.lens
        pixel = DISTANCE / lens.fx
        cell = max(pixel * lens.width / size[0], _CELL * cloud.spacing)
        shape = (
            max(1, round(lens.height * pixel / cell)),
            max(1, round(lens.width * pixel / cell)),
        )
        view, sums = (
            View(self._camera, pixel, self, self._folder),
            np.zeros((4, shape[0] * shape[1])),
        )
        for block, runs in in_sight(cloud, self._camera):
            seen = sightings(view, block.mapped("xyz"), block.mapped("surfels"), runs)
            cells = (seen.down * shape[0]).astype(int) * shape[1] + (seen.across * shape[1]).astype(
                int
            )
            # These are whole numbers, so their sums do not depend on the blocks.
            for total, values in zip(sums, (None, *block.rows("colour", seen.rows).T)):
                total += np.bincount(cells, values, len(total))

        sigma = SPREAD * cloud.spacing / cell
        weight, *channels = ndimage.gaussian_filter(
            sums.reshape(4, *shape).astype("f4"), sigma, axes=(1, 2)
        )
        weight[weight < _LEAST_WEIGHT * (cell / cloud.spacing) ** 2] = np.nan
        colours = np.dstack([fill_gaps(channel / weight) for channel in channels])
        image = Image.fromarray(
            np.rint(np.nan_to_num(colours) * (255 / cloud.white)).astype(np.uint8)
        )
        return np.array(image.resize(size, Image.Resampling.BICUBIC))
