"""Where the town's photos are taken from, and the ray through each of their pixels."""

import math
from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT, FOCAL = 1400, 1050, 1000.0
_ALTITUDE, _HEADING = 60.0, math.radians(14)
_OBLIQUE_STEP = 80.0


@dataclass(frozen=True)
class Shot:
    """A pinhole at `eye`. The rows of `axes` (3, 3) point right, down and ahead."""

    name: str
    eye: np.ndarray
    axes: np.ndarray

    def rays(self) -> np.ndarray:
        """Directions (HEIGHT * WIDTH, 3) through the pixels' centres, row by row."""
        right, down, ahead = self.axes
        x = (np.arange(WIDTH) + 0.5 - WIDTH / 2)[None, :, None]
        y = (np.arange(HEIGHT) + 0.5 - HEIGHT / 2)[:, None, None]
        return (x * right + y * down + FOCAL * ahead).reshape(-1, 3)

    def frames(self, points: np.ndarray) -> np.ndarray:
        """Whether each point (n, 3) lies within the photo's field of view."""
        right, down, ahead = self.axes @ (points - self.eye).T
        return (2 * FOCAL * abs(right) < WIDTH * ahead) & (2 * FOCAL * abs(down) < HEIGHT * ahead)


def plan_flight(size: float, nadir_step: float) -> list[Shot]:
    """A grid of nadir photos, and obliques at 45 degrees from four sides."""

    def grid(*steps: float) -> list[np.ndarray]:
        counts = [max(1, round(size / step)) for step in steps]
        return [np.r_[(np.array(at) + 0.5) * size / counts, 0] for at in np.ndindex(*counts)]

    shots = [
        _shot(f"nadir_{number:04}", target, _HEADING, 0.02)
        for number, target in enumerate(grid(1.3 * nadir_step, nadir_step))
    ]
    for number, target in enumerate(grid(_OBLIQUE_STEP, _OBLIQUE_STEP)):
        for side in range(4):
            heading = _HEADING + side * math.pi / 2
            shots.append(_shot(f"oblique_{4 * number + side:04}", target, heading, math.pi / 4))
    return shots


def _shot(name: str, target: np.ndarray, heading: float, tilt: float) -> Shot:
    level = np.array([-math.sin(heading), math.cos(heading), 0])
    ahead = math.sin(tilt) * level - (0, 0, math.cos(tilt))
    right = np.array([level[1], -level[0], 0])
    eye = target - ahead * _ALTITUDE / math.cos(tilt)
    return Shot(name, eye, np.array([right, np.cross(ahead, right), ahead]))
