"""An oriented camera, and projection through it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..jit import kernel
from .lens import LIMITS, MAX_R2, Lens, Values, distort


@dataclass(frozen=True)
class Camera:
    """`rotation` (3, 3) turns world axes into x right, y down, z forward, about `centre` (3,)."""

    name: str
    lens: Lens
    rotation: np.ndarray
    centre: np.ndarray

    @cached_property
    def packed(self) -> tuple[Values, Values]:
        """For the kernels: the rotation's rows and the centre, and then the lens."""
        pose = np.vstack([self.rotation, self.centre]).astype(float)
        return tuple(pose.ravel().tolist()), tuple(self.lens.packed.tolist())

    def world_to_pixel(self, xyz: np.ndarray) -> np.ndarray:
        """Column, row and depth (n, 3). NaN behind the camera or outside the lens's range."""
        return _project_all(*self.packed, np.ascontiguousarray(xyz, np.float64))

    def depths_in_frame(self, xyz: np.ndarray) -> np.ndarray:
        """The depths of those points that fall within the photo."""
        col, row, depth = self.world_to_pixel(xyz).T
        return depth[(col >= 0) & (col < self.lens.width) & (row >= 0) & (row < self.lens.height)]

    def may_see(self, boxes: np.ndarray) -> np.ndarray:
        """For boxes (..., 2, 3), False if one lies wholly outside a side of the field of view."""
        corners = boxes.reshape(*boxes.shape[:-2], 6)
        return (corners @ self._sides[:6] >= self._sides[6]).all(axis=-1)

    @cached_property
    def _sides(self) -> np.ndarray:
        """For each of four sides: what picks and weighs a box's innermost corner, and its limit."""
        left, right, top, bottom = self.lens.packed[LIMITS:]
        sides = np.array([[1, 0, -left], [-1, 0, right], [0, 1, -top], [0, -1, bottom]])
        inwards = (sides @ self.rotation).T
        return np.vstack(
            [np.minimum(inwards, 0), np.maximum(inwards, 0), self.centre @ inwards - 1e-6]
        )


@kernel
def turn(pose: Values, x: float, y: float, z: float) -> tuple[float, float, float]:
    """A world direction in the camera's axes."""
    return (
        pose[0] * x + pose[1] * y + pose[2] * z,
        pose[3] * x + pose[4] * y + pose[5] * z,
        pose[6] * x + pose[7] * y + pose[8] * z,
    )


@kernel
def look_at(pose: Values, lens: Values, x: float, y: float, z: float) -> tuple[float, float, float]:
    """A world point's x/z, y/z and depth. All are NaN out of the lens's range."""
    x, y, z = turn(pose, x - pose[9], y - pose[10], z - pose[11])
    x, y = x / z, y / z
    within = (
        (z > 0) & (x * x + y * y <= lens[MAX_R2]) & (lens[LIMITS] <= x) & (x <= lens[LIMITS + 1])
    )
    within &= (lens[LIMITS + 2] <= y) & (y <= lens[LIMITS + 3])
    mark = 0.0 if within else math.nan
    return x + mark, y + mark, z + mark


@kernel
def _project_all(pose: Values, lens: Values, xyz: np.ndarray) -> np.ndarray:
    pixels = np.empty((len(xyz), 3))
    for i in range(len(xyz)):
        x, y, pixels[i, 2] = look_at(pose, lens, xyz[i, 0], xyz[i, 1], xyz[i, 2])
        pixels[i, 0], pixels[i, 1] = distort(lens, x, y)
    return pixels
