"""A scene as triangles, each with a class, a material and a colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag

import numpy as np
from numpy.typing import ArrayLike

CLASS_CODES = {
    "road": 11,
    "grass": 3,
    "roof": 6,
    "facade": 64,
    "tree": 5,
    "car": 65,
    "pole": 66,
    "fence": 67,
    "solar panel": 68,
}
# A hard town has these too.
HARD_CLASS_CODES = CLASS_CODES | {"swimming pool": 69, "zebra crossing": 70, "power line": 14}
Colour = Sequence[float]


class Capture(IntFlag):
    """What recorded a shape."""

    CLOUD = 1
    PHOTOS = 2
    BOTH = 3


class Material(IntEnum):
    PLAIN = 0
    LAWN = 1
    STREET = 2
    PAVING = 3
    TILES = 4
    WALL = 5
    LEAVES = 6
    CELLS = 7
    PLANKS = 8
    WATER = 9


@dataclass(frozen=True)
class Mesh:
    """`corners` (t, 3, 3) in metres, and `uv` (t, 3, 2), the same corners on their texture."""

    corners: np.ndarray
    uv: np.ndarray
    code: np.ndarray
    material: np.ndarray
    colour: np.ndarray
    capture: np.ndarray

    def recorded_by(self, capture: Capture) -> Mesh:
        return Mesh(*(column[self.capture & capture > 0] for column in vars(self).values()))

    @property
    def area_vectors(self) -> np.ndarray:
        """Normals (t, 3), each as long as its triangle's area."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.cross(b - a, c - a) / 2


class MeshBuilder:
    """Collects shapes, which are given in the frame last set by `place`, for `capture`."""

    def __init__(self) -> None:
        self._parts: list[tuple[np.ndarray, ...]] = []
        self.capture = Capture.BOTH
        self.place((0, 0, 0))

    def place(self, origin: ArrayLike, heading: float = 0.0) -> None:
        cos, sin = np.cos(heading), np.sin(heading)
        self._origin = np.asarray(origin, float)
        self._axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])

    def quads(self, points: ArrayLike, name: str, material: Material, colour: ArrayLike) -> None:
        """Quads (n, 4, 3). A texture starts at the first corner and runs along the first edge."""
        quads = np.asarray(points, float).reshape(-1, 4, 3) @ self._axes + self._origin
        relative = quads - quads[:, :1]
        along = _unit(relative[:, 1])
        up = _unit(np.cross(np.cross(along, relative[:, 2]), along))
        uv = relative @ np.stack([along, up], axis=-1)
        halves, count = [[0, 1, 2], [0, 2, 3]], 2 * len(quads)
        self._parts.append(
            (
                quads[:, halves].reshape(-1, 3, 3),
                uv[:, halves].reshape(-1, 3, 2),
                np.full(count, HARD_CLASS_CODES[name], np.uint8),
                np.full(count, material, np.uint8),
                np.broadcast_to(np.asarray(colour, float), (len(quads), 3)).repeat(2, axis=0),
                np.full(count, self.capture, np.uint8),
            )
        )

    def loft(self, rings: ArrayLike, name: str, material: Material, colour: Colour) -> None:
        """The skin between closed rings (rings, points, 3)."""
        here = np.asarray(rings, float)
        onward = np.roll(here, -1, axis=1)
        skin = np.stack([here[:-1], onward[:-1], onward[1:], here[1:]], axis=2)
        self.quads(skin, name, material, colour)

    def box(self, low: Colour, high: Colour, name: str, material: Material, colour: Colour) -> None:
        rings = [rectangle(low[0], low[1], high[0], high[1], z) for z in (low[2], high[2])]
        self.loft(rings, name, material, colour)
        self.quads(rings[1], name, material, colour)

    def build(self) -> Mesh:
        return Mesh(*(np.concatenate(column) for column in zip(*self._parts)))


def rectangle(x0: float, y0: float, x1: float, y1: float, z: float) -> np.ndarray:
    return np.array([[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]])


def grid_quads(nodes: np.ndarray) -> np.ndarray:
    """The cells (rows - 1, columns - 1, 4, 3) of a grid of nodes (rows, columns, 3)."""
    return np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=2)


def circle(radius: float, z: float, sides: int = 8) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(sides, z)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
