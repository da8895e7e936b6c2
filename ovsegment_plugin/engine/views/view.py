"""A view: a camera in the engine's frame, with the picture that it took."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from ...contract.errors import InputError
from ..cameras.camera import Camera
from ..cloud.blocks import RUN, IndexedCloud
from ..cloud.index import run_bounds
from ..jit import in_threads
from .picture import Picture

# A camera whose pixels are coarser than this sees the cloud only by accident.
COARSEST_PIXEL = 20.0


@dataclass(frozen=True)
class View:
    """`resolution` is the metres that a pixel covers at the usual depth of the points it sees."""

    camera: Camera
    resolution: float
    picture: Picture
    folder: Path

    def file(self, name: str) -> Path:
        """Where a stage keeps its result for this view."""
        return self.folder / name


def views_of_blocks(cloud: IndexedCloud, views: Sequence[View]) -> list[list[int]]:
    """For each block, the numbers of the views that may see it."""
    found: list[list[int]] = [[] for _ in cloud.blocks]
    for number, view in enumerate(views):
        for row in np.flatnonzero(view.camera.may_see(cloud.boxes)):
            found[row].append(number)
    return found


def cameras_on_cloud(
    cameras: Sequence[Camera], cloud: IndexedCloud, camera_path: Path
) -> list[tuple[Camera, float]]:
    """Those of the cameras that see the area of interest, each with its ground resolution."""
    blocks = [block for block in cloud.blocks if block.mapped("wanted").any()]
    boxes, sample = np.array([block.bounds for block in blocks]), cloud.sample
    runs = run_bounds(sample)

    def measure(camera: Camera) -> tuple[Camera, float]:
        depths = camera.depths_in_frame(sample[camera.may_see(runs).repeat(RUN)[: len(sample)]])
        # A photo that only clips the cloud can fall between the sample's points.
        for block in compress(blocks, camera.may_see(boxes)):
            if not len(depths) and camera.may_see(block.mapped("runs")).any():
                depths = camera.depths_in_frame(block.mapped("xyz")[block.mapped("wanted")])
        return camera, float(np.median(depths)) / camera.lens.fx if len(depths) else np.inf

    seeing = [pair for pair in in_threads(measure, cameras) if pair[1] < COARSEST_PIXEL]
    if not seeing:
        centre = np.median([camera.centre for camera in cameras], axis=0)
        corners = np.concatenate([block.bounds for block in blocks])
        offset = centre - np.median(corners, axis=0)
        raise InputError(
            f"The cameras in {camera_path} and the cloud {cloud.source.path.name} do not align: "
            "none of them sees it, as they lie "
            f"about {np.hypot(*offset[:2]):,.0f} m beside it and {abs(offset[2]):,.0f} m "
            f"{'above' if offset[2] >= 0 else 'below'} it, most likely because their CRS, height "
            "datum or local offset differs; give --crs, --cloud-crs or --offset."
        )
    return seeing
