"""What stands in the town. Each is built round the builder's origin, with z = 0 on the ground."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .mesh import Material, MeshBuilder, circle, grid_quads, rectangle

_ROOFS = [(0.66, 0.3, 0.2), (0.58, 0.25, 0.18), (0.72, 0.4, 0.27), (0.36, 0.33, 0.33)]
_WALLS = [(0.92, 0.9, 0.84), (0.9, 0.82, 0.62), (0.8, 0.82, 0.84), (0.85, 0.7, 0.6)]
_PAINTS = [
    (0.75, 0.08, 0.08),
    (0.1, 0.2, 0.6),
    (0.93, 0.93, 0.93),
    (0.65, 0.67, 0.7),
    (0.1, 0.1, 0.12),
]
_GLASS = (0.08, 0.11, 0.15)
Relief = Callable[[np.ndarray], np.ndarray]
"""The ground's height (...) at positions (..., 2) round the builder's origin."""


def house(mesh: MeshBuilder, dice: Generator, x: float, y: float) -> None:
    """Half as long as `x` and half as wide as `y`, with the ridge along x."""
    eaves = float(dice.choice([3.2, 6.0]))
    pitch = dice.uniform(0.55, 0.85)
    wall, tiles = dice.choice(_WALLS), dice.choice(_ROOFS)
    ridge = eaves + pitch * y
    mesh.loft([rectangle(-x, -y, x, y, z) for z in (-0.5, eaves)], "facade", Material.WALL, wall)

    def on_roof(side: int, left: float, right: float, low: float, high: float, lift: float) -> list:
        edges = ((left, low), (right, low), (right, high), (left, high))
        return [(along, side * out, ridge - pitch * out + lift) for along, out in edges]

    for side in (-1, 1):
        gable = [(side * x, -y, eaves), (side * x, y, eaves), *[(side * x, 0, ridge)] * 2]
        mesh.quads(gable, "facade", Material.PLAIN, wall)
        mesh.quads(
            on_roof(side, -x - 0.4, x + 0.4, y + 0.4, 0, 0.05), "roof", Material.TILES, tiles
        )
    mesh.box(
        (-x - 0.4, -0.12, ridge), (x + 0.4, 0.12, ridge + 0.1), "roof", Material.PLAIN, 0.8 * tiles
    )
    at = dice.uniform(-x + 1, x - 2)
    mesh.box(
        (at, 0.6, eaves), (at + 0.7, 1.2, ridge + 0.5), "roof", Material.PLAIN, (0.45, 0.3, 0.25)
    )
    if dice.random() < 0.4:
        half = int(x - 1)
        panels = on_roof(-1, -half, half, y - 0.1, 0.5, 0.18)
        mesh.quads(panels, "solar panel", Material.CELLS, (0.07, 0.11, 0.27))


def tree(mesh: MeshBuilder, dice: Generator, radius: float) -> None:
    """A trunk and several boughs, each a dark ball under loose leaves."""
    stem = dice.uniform(2.0, 3.5)
    green = np.array([0.24, 0.4, 0.13]) * dice.uniform(0.8, 1.2, 3)
    trunk = [circle(0.25, -0.3), circle(0.15, stem + radius)]
    mesh.loft(trunk, "tree", Material.PLAIN, (0.3, 0.23, 0.17))
    for direction in _directions(dice, 11):
        centre = direction * 0.62 * radius + (0, 0, stem + radius)
        size = radius * dice.uniform(0.3, 0.48)
        turns = np.linspace(0.05, np.pi - 0.05, 5)
        ball = [
            centre + 0.8 * circle(size * np.sin(turn), size * np.cos(turn), 6) for turn in turns
        ]
        mesh.loft(ball, "tree", Material.LEAVES, 0.6 * green)

        outward = _directions(dice, int(130 * size**2))
        middle = centre + outward * size * dice.uniform(0.8, 1.15, (len(outward), 1))
        _leaves(mesh, dice, middle, outward, green)


def thicket(mesh: MeshBuilder, dice: Generator, relief: Relief, radius: float) -> None:
    """Shrubs that rise gently from the lawn and hide all the ground beneath."""
    green = np.array([0.24, 0.4, 0.13]) * dice.uniform(0.8, 1.2, 3)
    mounds = dice.uniform(-radius, radius, (int(3 * radius**2), 2))
    lifts, top = dice.uniform(0.3, 1, len(mounds)), dice.uniform(0.6, 1.4)

    def canopy(xy: np.ndarray) -> np.ndarray:
        near = np.exp(-((xy[..., None, :] - mounds) ** 2).sum(axis=-1) / 0.5)
        fade = np.clip(1.6 * (1 - np.linalg.norm(xy, axis=-1) / radius), -0.1, 1)
        return relief(xy) + top * fade * (0.45 + 0.55 * (near * lifts).max(axis=-1))

    mesh.quads(_sheet(canopy, radius, radius, 0.3), "tree", Material.LEAVES, 0.6 * green)
    xy = dice.uniform(-radius, radius, (int(70 * radius**2), 2))
    xy = xy[np.linalg.norm(xy, axis=1) < 0.93 * radius]
    middle = np.column_stack([xy, canopy(xy) + dice.uniform(0, 0.12, len(xy))])
    _leaves(mesh, dice, middle, np.tile((0.0, 0.0, 1.0), (len(xy), 1)), green)


def pool(mesh: MeshBuilder, relief: Relief, x: float, y: float) -> None:
    water = _sheet(lambda xy: relief(xy) + 0.04, x, y, 1)
    mesh.quads(water, "swimming pool", Material.WATER, (0.2, 0.66, 0.82))


def crossing(mesh: MeshBuilder, relief: Relief) -> None:
    """A class of its own for the stripes that the street's texture has."""
    stripes = _sheet(lambda xy: relief(xy) + 0.015, 1.2, 3, 1)
    mesh.quads(stripes, "zebra crossing", Material.STREET, (0.4, 0.4, 0.42))


def power_line(mesh: MeshBuilder, length: float, rise: float) -> None:
    """Two poles, and three wires that sag along x between them."""
    wood = (0.36, 0.28, 0.2)
    for x, z in ((0, 0), (length, rise)):
        trunk = [circle(0.14, z - 0.2) + (x, 0, 0), circle(0.1, z + 9) + (x, 0, 0)]
        mesh.loft(trunk, "pole", Material.PLAIN, wood)
        mesh.box((x - 0.06, -0.9, z + 8.6), (x + 0.06, 0.9, z + 8.72), "pole", Material.PLAIN, wood)
    ring = circle(0.035, 0, 4)[:, [2, 0, 1]]
    for y in (-0.8, 0, 0.8):
        path = [(t * length, y, 8.8 + t * rise - 2.4 * t * (1 - t)) for t in np.linspace(0, 1, 13)]
        mesh.loft([ring + spot for spot in path], "power line", Material.PLAIN, (0.15, 0.15, 0.16))


def car(mesh: MeshBuilder, dice: Generator) -> None:
    """Heading along x."""
    paint = dice.choice(_PAINTS)

    def outline(back: float, front: float, half: float, z: float) -> np.ndarray:
        cut = 0.35 * half
        left = [(back, half - cut), (back + cut, half), (front - cut, half), (front, half - cut)]
        return np.array([(x, y, z) for x, y in [*left, *((x, -y) for x, y in reversed(left))]])

    def lid(ring: np.ndarray) -> np.ndarray:
        return ring[[[0, 1, 6, 7], [1, 2, 5, 6], [2, 3, 4, 5]]]

    sill, belt = outline(-2.2, 2.2, 0.9, 0.22), outline(-2.2, 2.15, 0.9, 0.75)
    bonnet = outline(-2.05, 1.95, 0.8, 0.92)
    cabin, top = outline(-1.65, 1.05, 0.78, 0.92), outline(-1.0, 0.3, 0.62, 1.45)
    mesh.loft([sill, belt, bonnet], "car", Material.PLAIN, paint)
    mesh.quads([*lid(bonnet), *lid(top)], "car", Material.PLAIN, paint)
    mesh.loft([cabin, top], "car", Material.PLAIN, _GLASS)
    for side in (-1, 1):
        for axle in (-1.35, 1.35):
            rim = circle(0.33, 0, 10)[:, [0, 2, 1]]
            wheel = [
                rim * s + (axle, side * y, 0.33) for s, y in ((1, 0.7), (1, 0.92), (0.5, 0.93))
            ]
            mesh.loft(wheel, "car", Material.PLAIN, (0.05, 0.05, 0.05))
        for x, colour in ((1.9, (0.95, 0.95, 0.85)), (-2.18, (0.6, 0.03, 0.03))):
            y = side * 0.55
            mesh.box((x, y - 0.16, 0.7), (x + 0.2, y + 0.16, 0.9), "car", Material.PLAIN, colour)
        y = side * 0.95
        mesh.box((0.7, y - 0.1, 0.92), (0.85, y + 0.1, 1.03), "car", Material.PLAIN, paint)


def street_light(mesh: MeshBuilder) -> None:
    """With its arm along x."""
    steel = (0.55, 0.57, 0.6)
    mesh.loft([circle(0.12, -0.2), circle(0.08, 7)], "pole", Material.PLAIN, steel)
    mesh.box((-0.08, -0.05, 6.9), (1.4, 0.05, 7), "pole", Material.PLAIN, steel)
    mesh.box((1.2, -0.17, 6.85), (1.95, 0.17, 7.03), "pole", Material.PLAIN, (0.85, 0.85, 0.85))


def fence(mesh: MeshBuilder, length: float, rise: float, colour: np.ndarray) -> None:
    """One panel along x, on ground that climbs by `rise`."""
    foot = rectangle(0, -0.03, length, 0.03, -0.1)
    foot[1:3, 2] += rise
    top = np.add(foot, (0, 0, 1.5))
    mesh.loft([foot, top], "fence", Material.PLANKS, colour.tolist())
    mesh.quads(top, "fence", Material.PLAIN, colour)
    mesh.box(
        (-0.07, -0.07, -0.1), (0.07, 0.07, 1.5), "fence", Material.PLAIN, (0.8 * colour).tolist()
    )


def _leaves(
    mesh: MeshBuilder, dice: Generator, middle: np.ndarray, outward: np.ndarray, green: np.ndarray
) -> None:
    facing = outward + 0.7 * _directions(dice, len(outward))
    a = np.cross(facing, _directions(dice, len(outward)))
    a, b = (0.19 * v / np.linalg.norm(v, axis=1, keepdims=True) for v in (a, np.cross(facing, a)))
    leaves = np.stack([middle - a, middle - b, middle + a, middle + b], axis=1)
    mesh.quads(leaves, "tree", Material.LEAVES, green * dice.uniform(0.7, 1.5, (len(a), 1)))


def _sheet(height: Relief, x: float, y: float, step: float) -> np.ndarray:
    """Quads of about `step` metres, from -x to x and -y to y."""
    lines = (np.linspace(-half, half, round(2 * half / step) + 1) for half in (x, y))
    xy = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)
    return grid_quads(np.dstack([xy, height(xy)]))


def _directions(dice: Generator, count: int) -> np.ndarray:
    vectors = dice.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
