"""Generated plants, and the things that belong to none of the three classes."""

import numpy as np

from .shapes import OTHER, VEGETATION, Clump, Pose, Solid, block


def tree(foot: np.ndarray, height: float, leaves: float, dice: np.random.Generator) -> list[Clump]:
    """`leaves` is low in winter. Its crown is a cone, a parasol, a column or a heap of clumps."""
    density = leaves * dice.lognormal(0, 0.4)
    trunk = Clump(foot + (0, 0, height / 3), np.array([0.25, 0.25, height / 2.5]), 4)
    kind = dice.choice(["cone", "parasol", "column", "heap"], p=[0.2, 0.1, 0.07, 0.63])
    if kind == "cone":
        width, tiers = (
            height * dice.uniform(0.12, 0.28),
            np.linspace(dice.uniform(0.2, 0.5), 0.93, 7),
        )
        radii = [np.array([1.1 - t, 1.1 - t, 0.1 * height / width]) * width for t in tiers]
        return [trunk] + [
            Clump(foot + (0, 0, t * height), r, max(density, 0.8)) for t, r in zip(tiers, radii)
        ]
    wide, deep = {"parasol": (0.4, 0.12), "column": (0.1, 0.45), "heap": (0.36, 0.36)}[kind]
    crown = height * np.array([wide, wide, deep]) * dice.uniform(0.7, 1.25)
    crown[:2] = np.minimum(crown[:2], 9)
    middle = foot + (0, 0, height - crown[2])
    clumps = [trunk, Clump(middle, crown * dice.uniform(0.6, 0.95), density / 2)]
    for way in dice.normal(size=(int(min(3 + height, 14)), 3)):
        way *= dice.uniform(0.5, 0.8) / np.linalg.norm(way)
        clumps.append(Clump(middle + way * crown, crown * dice.uniform(0.2, 0.45), density))
    return clumps


def shrub(foot: np.ndarray, height: float, leaves: float, dice: np.random.Generator) -> list[Clump]:
    density = leaves * dice.uniform(1, 5)
    return [
        Clump(
            foot + dice.normal(0, (0.6, 0.6, 0.1)) * height,
            dice.uniform(0.5, 1, 3) * height,
            density,
        )
        for _ in range(dice.integers(1, 4))
    ]


def clipped_hedge(pose: Pose, half_length: float, dice: np.random.Generator) -> Solid:
    half, heights = (half_length, dice.uniform(0.4, 1.1)), (-2, dice.uniform(0.8, 3))
    return block(VEGETATION, pose, half, heights, stops=0.75, roughness=dice.uniform(0.06, 0.2))


def vehicle(pose: Pose, dice: np.random.Generator) -> list[Solid]:
    if dice.random() < 0.15:
        half = (dice.uniform(2.4, 6), dice.uniform(1, 1.25))
        return [block(OTHER, pose, half, (0.4, dice.uniform(1.9, 2.2) + half[0] / 4))]
    x, y, top = dice.uniform(1.8, 2.4), dice.uniform(0.8, 0.95), dice.uniform(1.35, 1.75)
    glass = [(-0.65, 0, top + 0.3), (1, 0, top + 1.2), (0, 2, top + 1.2), (0, -2, top + 1.2)]
    bonnet = [(-0.15, 0, 1.1), (0.1, 0, 1.15)]
    return [
        block(OTHER, pose, (x, y), (0.25, 1), bonnet),
        block(OTHER, pose, (x, y), (0.8, top), glass),
    ]


def barrier(pose: Pose, half_length: float, dice: np.random.Generator) -> Solid:
    """A wall or a fence."""
    thickness, stops = (0.12, 1.0) if dice.random() < 0.5 else (0.04, 0.3)
    return block(OTHER, pose, (half_length, thickness), (-2, dice.uniform(0.8, 2.2)), stops=stops)


def pole(pose: Pose, dice: np.random.Generator) -> list[Solid]:
    top = dice.uniform(3, 11)
    return [
        block(OTHER, pose, (0.1, 0.1), (0, top), stops=0.6),
        block(OTHER, pose, (dice.uniform(0.2, 1.2), 0.15), (top - 0.2, top), stops=0.6),
    ]


def wires(pose: Pose, half_length: float, dice: np.random.Generator) -> list[Solid]:
    top, apart = dice.uniform(6, 25), dice.uniform(0.5, 3)
    return [
        block(OTHER, pose.at(0, apart * n), (half_length, 0.07), (top - 0.05, top), stops=0.05)
        for n in range(dice.integers(1, 5))
    ]
