"""Generated buildings, from sheds to towers, with what stands on and hangs from them."""

import numpy as np

from .shapes import BUILDING, Pose, Solid, block

_FOUNDATION = -30.0


def building(
    pose: Pose, half: tuple[float, float], eaves: float, pitched: float, dice: np.random.Generator
) -> list[Solid]:
    """With the odds `pitched`, it has a sloping roof."""
    if half[1] > half[0]:
        pose, half = pose.at(0, 0, turn=np.pi / 2), half[::-1]
    roughness = dice.choice([0.0, 0.005, 0.015, 0.03])
    if dice.random() < pitched:
        return _pitched(pose, half, eaves, roughness, dice) + _balconies(pose, half, eaves, dice)
    return _flat(pose, half, eaves, roughness, dice) + _balconies(pose, half, eaves, dice)


def canopy(pose: Pose, half: tuple[float, float], dice: np.random.Generator) -> Solid:
    """A carport or a greenhouse, which may let pulses through."""
    height, stops = dice.uniform(2.2, 4), dice.choice([1, 1, 1, 0.6])
    slope = [(0, dice.uniform(0, 0.15), height)]
    return block(BUILDING, pose, half, (height - 0.8, height + 1), slope, stops=stops)


def _pitched(
    pose: Pose, half: tuple[float, float], eaves: float, roughness: float, dice: np.random.Generator
) -> list[Solid]:
    x, y = half
    slope = min(np.tan(np.radians(dice.uniform(10, 55))), dice.uniform(5, 9) / y)
    ridge = eaves + slope * y
    roof = [(0, slope, ridge), (0, -slope, ridge)]
    match dice.choice(["gable", "hip", "shed", "mansard", "vault"], p=[0.5, 0.28, 0.1, 0.06, 0.06]):
        case "hip":
            roof += [(side * slope, 0, eaves + slope * x) for side in (-1, 1)]
        case "shed":
            roof = [(0, slope / 3, eaves + slope * y / 3)]
        case "mansard":
            roof = [
                (0, s * k, h) for s in (-1, 1) for k, h in ((2.5, eaves + 2.5 * y), (0.2, ridge))
            ]
        case "vault":
            tangents = np.linspace(-1, 1, 9)
            roof = [(0, -2 * slope * t, ridge + slope * y * t * t) for t in tangents]
    over = dice.uniform(0, 0.9)
    solids = [
        block(BUILDING, pose, half, (_FOUNDATION, ridge), roof, roughness=roughness),
        block(
            BUILDING,
            pose,
            (x + over / 2, y + over),
            (eaves - slope * over - 0.15, ridge),
            roof,
            roughness=roughness,
        ),
    ]
    for _ in range(dice.poisson(x * y / 14)):
        u, v = dice.uniform(-0.8, 0.8, 2) * half
        level = min(a * u + b * v + height for a, b, height in roof)
        if dice.random() < 0.6:  # A chimney or an aerial.
            size, rise = dice.uniform(0.08, 0.5, 2), dice.uniform(0.5, 2)
        else:  # A dormer.
            size, rise = dice.uniform(0.6, 1.5, 2), dice.uniform(0.3, 1.2)
        solids.append(block(BUILDING, pose.at(u, v), tuple(size), (eaves, level + rise)))
    return solids


def _flat(
    pose: Pose, half: tuple[float, float], top: float, roughness: float, dice: np.random.Generator
) -> list[Solid]:
    x, y = half
    fall = [(0, dice.uniform(0, 0.03), top)]
    solids = [block(BUILDING, pose, half, (_FOUNDATION, top + 1), fall, roughness=roughness)]
    if dice.random() < 0.6:
        heights, stops = (top - 1, top + dice.uniform(0.2, 1.2)), dice.choice([1, 1, 0.3])
        for side in (-1, 1):
            solids.append(block(BUILDING, pose.at(side * x, 0), (0.15, y), heights, stops=stops))
            solids.append(block(BUILDING, pose.at(0, side * y), (x, 0.15), heights, stops=stops))
    for _ in range(min(60, dice.poisson(x * y * dice.choice([0, 0.02, 0.1])))):
        size = np.minimum(dice.lognormal(-0.4, 0.8, 2), np.array(half) / 2)
        place = pose.at(*dice.uniform(-1, 1, 2) * (half - size))
        solids.append(block(BUILDING, place, tuple(size), (top, top + dice.uniform(0.3, 3))))
    if x > 6 and dice.random() < 0.2:  # Rows of solar panels, or a saw-tooth roof.
        step, slope = dice.uniform(1.5, 6), [(dice.uniform(0.2, 0.6), 0, top + 0.6)]
        for u in np.arange(-x + step, x - step, step):
            solids.append(
                block(BUILDING, pose.at(u, 0), (step / 3, 0.8 * y), (top, top + 2), slope)
            )
    return solids


def _balconies(
    pose: Pose, half: tuple[float, float], eaves: float, dice: np.random.Generator
) -> list[Solid]:
    """And sills, awnings and signs."""
    solids: list[Solid] = []
    for _ in range(min(40, dice.poisson(dice.uniform(0, 0.15) * half[0] * max(eaves - 2.5, 0)))):
        place = pose.at(dice.uniform(-1, 1) * half[0], dice.choice([-1, 1]) * half[1])
        size, top = dice.uniform((0.3, 0.1), (1.5, 0.9)), dice.uniform(2.4, max(eaves, 2.5))
        solids.append(block(BUILDING, place, tuple(size), (top - 0.2, top), stops=0.7))
    if eaves > 5 and dice.random() < 0.5:
        size = (dice.uniform(0.2, 1) * half[0], dice.uniform(0.5, 1.8))
        for side in (-1, 1)[: dice.integers(1, 3)]:
            for floor in np.arange(3, eaves - 2, 3):
                place = pose.at(0, side * half[1], floor)
                solids.append(block(BUILDING, place, size, (-0.2, 0)))
                rail = place.at(0, side * size[1])
                solids.append(block(BUILDING, rail, (size[0], 0.05), (0, 1), stops=0.5))
    return solids
