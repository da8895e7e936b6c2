"""Where photos lie on a map."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from ..cloud.crs import Frame
from .camera import Camera
from .lens import LIMITS, Lens, distort

# A ray near the horizon is cut off at this many times the camera's height.
_FARTHEST = 6.0
_BORDER = [(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5)]


def map_cameras(
    cameras: Sequence[Camera], frame: Frame, ground: float | None
) -> list[dict[str, Any]]:
    """Cameras and the `ground` height are in the local `frame`, and the result in its world."""
    entries, decimals = [], 3 + int(np.log10(max(frame.metres_per_unit.max(), 1)))
    for camera in cameras:
        to_world = np.linalg.inv(camera.rotation)
        ahead = to_world[:, 2] / np.linalg.norm(to_world[:, 2])
        footprint = None
        if ground is not None and camera.lens.width and camera.centre[2] > ground:
            rays = _border_rays(camera.lens) @ to_world.T
            if (rays[:, 2] < 0).any():
                fall = np.maximum(-rays[:, 2], np.hypot(*rays[:, :2].T) / _FARTHEST)
                corners = camera.centre + rays * ((camera.centre[2] - ground) / fall)[:, None]
                footprint = frame.local_to_world(corners)[:, :2].round(decimals).tolist()
        entries.append(
            {
                "name": camera.name,
                "position": frame.local_to_world(camera.centre).round(decimals).tolist(),
                "tilt": round(float(np.degrees(np.arccos(np.clip(-ahead[2], -1, 1)))), 1),
                "footprint": footprint,
            }
        )
    return entries


@functools.lru_cache(64)
def _border_rays(lens: Lens) -> np.ndarray:
    """The directions (8, 3) of the photo's corners and the middles of its sides."""
    left, right, top, bottom = lens.packed[LIMITS:]
    bounds = ([left - 1e-9, top - 1e-9], [right + 1e-9, bottom + 1e-9])
    rays = []
    for pixel in np.array(_BORDER) * (lens.width, lens.height):
        found = least_squares(
            lambda xy, pixel=pixel: np.nan_to_num(distort(lens.packed, *xy) - pixel, nan=1e6),
            np.clip(0.5 * (pixel - (lens.cx, lens.cy)) / lens.fx, *bounds),
            bounds=bounds,
        )
        rays.append([*found.x, 1])
    return np.array(rays)
