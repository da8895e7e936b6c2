"""What a generated landscape is made of: convex solids, and clumps of leaves."""

from dataclasses import dataclass, field

import numpy as np

GROUND, VEGETATION, BUILDING, OTHER = range(4)


@dataclass(frozen=True)
class Solid:
    """All that is behind each of its `planes` (n, 4), which are a unit normal and a distance.

    It lies within `radius` of `centre` in plan, and under `top`. It `stops` that share of pulses.
    """

    label: int
    centre: np.ndarray
    radius: float
    top: float
    planes: np.ndarray
    stops: float = 1.0
    roughness: float = 0.0


@dataclass(frozen=True)
class Clump:
    """An ellipsoid, in which a pulse meets `density` leaves or twigs in a metre."""

    centre: np.ndarray
    radii: np.ndarray
    density: float


@dataclass
class Scene:
    solids: list[Solid] = field(default_factory=list)
    clumps: list[Clump] = field(default_factory=list)


@dataclass(frozen=True)
class Pose:
    """A place (3,) and a bearing, from which things are laid out."""

    origin: np.ndarray
    angle: float

    @property
    def axes(self) -> np.ndarray:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])

    def at(self, x: float, y: float, z: float = 0.0, turn: float = 0.0) -> Pose:
        return Pose(self.origin + np.array([x, y, z]) @ self.axes, self.angle + turn)


def block(
    label: int,
    pose: Pose,
    half: tuple[float, float],
    heights: tuple[float, float],
    roof: list[tuple[float, float, float]] | None = None,
    **surface: float,
) -> Solid:
    """A box between two heights. Each of the `roof`'s planes is two slopes and a height."""
    (x, y), (low, high) = half, heights
    planes = [(1, 0, 0, x), (-1, 0, 0, x), (0, 1, 0, y), (0, -1, 0, y), (0, 0, -1, -low)]
    planes += [(-a, -b, 1, height) for a, b, height in [(0, 0, high), *(roof or [])]]
    local = np.array(planes, float)
    local /= np.linalg.norm(local[:, :3], axis=1, keepdims=True)
    normals = local[:, :3] @ pose.axes
    world = np.column_stack([normals, local[:, 3] + normals @ pose.origin])
    top = pose.origin[2] + high
    return Solid(label, pose.origin, float(np.hypot(x, y)), top, world, **surface)
