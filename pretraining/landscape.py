"""A generated landscape: its terrain, and plots of town, suburb, industry, wood and field."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from . import things
from .buildings import building, canopy
from .shapes import Clump, Pose, Scene

SIZE, _STEP, _RIM = 110.0, 0.25, 25.0
Half = tuple[float, float]


def blotches(width: float, dice: np.random.Generator) -> Callable[[np.ndarray], np.ndarray]:
    """Smooth noise of unit spread, as a function of places (n, 2 or more)."""
    white = dice.normal(size=(min(int(3 * (SIZE + 2 * _RIM) / width) + 24, 400),) * 2)
    smooth = ndimage.gaussian_filter(white, 3, mode="wrap")
    smooth /= smooth.std()
    return lambda xy: ndimage.map_coordinates(
        smooth, 3 * xy[:, :2].T / width, order=1, mode="grid-wrap"
    )


class Landscape:
    """A square of SIZE metres. `low_plants` gives the height of grass, crops or scrub at places."""

    def __init__(self, dice: np.random.Generator) -> None:
        self._dice, self.scene = dice, Scene()
        self._terrain = _terrain(dice)
        self._leaves = dice.choice([0.25, 0.5, 1.0, 2.0])
        self._pitched, self._storeys = dice.uniform(0.2, 1), dice.choice([1, 1.5, 2.5, 4, 6])
        self._green = dice.uniform(0.3, 2.5)
        self._cover, self._tufts = blotches(dice.uniform(1.5, 8), dice), blotches(0.3, dice)
        self._bare, self._growth = dice.uniform(0.5, 2.7), dice.uniform(0.2, 1.2)
        uses = (self._town, self._gardens, self._industry, self._wood, self._field, self._parking)
        odds = dice.dirichlet([0.6, 0.7, 0.25, 0.35, 0.3, 0.15])
        centre = Pose(np.array([SIZE / 2, SIZE / 2, 0]), dice.uniform(0, np.pi))
        street, half = dice.uniform(3, 14), dice.uniform(14, 40, 2)
        xs, ys = (np.arange(-SIZE, SIZE, 2 * h + street) + dice.uniform(0, 2 * h) for h in half)
        for plot in (centre.at(x, y, turn=dice.normal(0, 0.04)) for x in xs for y in ys):
            if np.abs(plot.origin[:2] - SIZE / 2).max() < SIZE / 2 + half.max():
                uses[dice.choice(len(uses), p=odds)](plot, tuple(half))
                self._street(plot.at(0, half[1] + 1.5), half[0], street)
        if dice.random() < 0.4:
            self.scene.solids += things.wires(self._on_ground(centre.at(0, 20, turn=1)), SIZE, dice)

    def ground(self, xy: np.ndarray) -> np.ndarray:
        at = (xy[:, :2].T + _RIM) / _STEP
        return ndimage.map_coordinates(self._terrain, at, order=1, mode="nearest")

    def low_plants(self, xy: np.ndarray) -> np.ndarray:
        cover = np.clip(2 * (self._cover(xy) - self._bare), 0, 1)
        return cover * self._growth * np.maximum(1 + 0.35 * self._tufts(xy), 0)

    def _on_ground(self, pose: Pose) -> Pose:
        return Pose(np.r_[pose.origin[:2], self.ground(pose.origin[None])], pose.angle)

    def _anywhere(self, plot: Pose, half: Half, per_hectare: float) -> list[Pose]:
        count = self._dice.poisson(per_hectare * half[0] * half[1] / 2500)
        return [
            self._on_ground(plot.at(*xy)) for xy in self._dice.uniform(-1, 1, (count, 2)) * half
        ]

    def _build(self, pose: Pose, half: Half, eaves: float, pitched: float) -> None:
        corners = np.array(
            [pose.at(x * half[0], y * half[1]).origin for x in (-1, 1) for y in (-1, 1)]
        )
        levels = self.ground(corners)
        # On a slope, a roof may come down almost to the ground.
        floor = max(levels.mean(), levels.max() + 0.8 - eaves)
        pose = Pose(np.r_[pose.origin[:2], floor], pose.angle)
        self.scene.solids += building(pose, half, eaves, pitched, self._dice)

    def _plant(self, plot: Pose, half: Half, trees: float, shrubs: float, tall: float = 10) -> None:
        dice = self._dice
        for pose in self._anywhere(plot, half, trees):
            height = float(np.clip(tall * dice.lognormal(0, 0.4), 2.5, 38))
            self.scene.clumps += things.tree(pose.origin, height, self._leaves, dice)
        for pose in self._anywhere(plot, half, shrubs):
            self.scene.clumps += things.shrub(
                pose.origin, dice.uniform(0.4, 2.5), self._leaves, dice
            )

    def _town(self, plot: Pose, half: Half) -> None:
        """Houses wall to wall round a yard, with annexes in it."""
        dice = self._dice
        for quarter in range(4):
            side, (length, reach) = plot.at(0, 0, turn=quarter * np.pi / 2), np.roll(half, quarter)
            x = -length
            while x < length - 8:
                width, depth = min(dice.uniform(2.5, 10), (length - x) / 2), dice.uniform(3.5, 7)
                eaves = 3 * max(1, self._storeys * dice.lognormal(0.2, 0.35))
                if dice.random() < 0.92:
                    self._build(
                        side.at(x + width, reach - depth), (width, depth), eaves, self._pitched
                    )
                x += 2 * width
        yard = (max(half[0] - 9, 2), max(half[1] - 9, 2))
        for pose in self._anywhere(plot, yard, dice.uniform(0, 120)):
            self._build(pose, tuple(dice.uniform(1.5, 6, 2)), dice.uniform(2.3, 8), self._pitched)
        self._plant(plot, yard, 70 * self._green, 150 * self._green)

    def _gardens(self, plot: Pose, half: Half) -> None:
        dice = self._dice
        counts = np.maximum(np.array(half) // dice.uniform(8, 16), 1).astype(int)
        own = tuple(np.array(half) / counts)
        for place in np.ndindex(*counts):
            lot = plot.at(*(2 * np.array(place) + 1) * own - half)
            house = lot.at(*dice.uniform(-3, 3, 2), turn=dice.normal(0, 0.2))
            size, eaves = dice.uniform((4, 3), (8, 5.5)), dice.uniform(2.3, 7)
            if dice.random() < 0.85:
                self._build(house, tuple(size), eaves, self._pitched**0.5)
                for _ in range(dice.integers(3)):
                    wing, low = (
                        house.at(*dice.uniform(-1.2, 1.2, 2) * size),
                        dice.uniform(2.2, eaves),
                    )
                    self._build(wing, tuple(dice.uniform(1.5, 4, 2)), low, self._pitched)
            for pose in self._anywhere(lot, own, 10):
                self._build(pose, tuple(dice.uniform(1, 3, 2)), dice.uniform(1.9, 2.8), 0.6)
            for pose in self._anywhere(lot, own, 3):
                self.scene.solids.append(canopy(pose, tuple(dice.uniform(1.5, 4, 2)), dice))
            for pose in self._anywhere(lot, own, 10):
                self.scene.solids += things.vehicle(pose, dice)
            self._border(lot.at(0, own[1]), own[0])
            self._border(lot.at(own[0], 0, turn=np.pi / 2), own[1])
        self._plant(plot, half, 40 * self._green, 120 * self._green, 8)

    def _industry(self, plot: Pose, half: Half) -> None:
        """A hall, or a block of flats."""
        dice = self._dice
        size = np.array(half) * dice.uniform(0.35, 1, 2)
        tall = size.min() < 12 and dice.random() < 0.5
        self._build(plot, tuple(size), dice.uniform(15, 60) if tall else dice.uniform(3.5, 13), 0.3)
        for pose in self._anywhere(plot, tuple(size), 15):
            self._build(pose, tuple(dice.uniform(3, 10, 2)), dice.uniform(3, 16), 0.1)
        for pose in self._anywhere(plot, half, 25):
            self.scene.solids += things.vehicle(pose, dice)
        self._plant(plot, half, 8 * self._green, 20)

    def _wood(self, plot: Pose, half: Half) -> None:
        tall, around = self._dice.uniform(5, 25), (half[0] + 4, half[1] + 4)
        self._plant(
            plot, around, self._dice.uniform(900, 3500) / tall, self._dice.uniform(0, 400), tall
        )

    def _field(self, plot: Pose, half: Half) -> None:
        """Open land, an orchard or a vineyard."""
        if self._dice.random() < 0.25:
            height = self._dice.uniform(1, 3.5)
            for y in np.arange(-half[1], half[1], 2.2 * height + 1):
                self._hedge(plot.at(0, y), half[0], height)
        self._plant(plot, half, 5 * self._green, 40 * self._green)
        for thicket in self._anywhere(plot, half, 6):
            self._plant(thicket, tuple(self._dice.uniform(2, 12, 2)), 0, 2500)
        self._border(plot.at(0, half[1]), half[0])

    def _parking(self, plot: Pose, half: Half) -> None:
        for y in np.arange(-half[1] + 3, half[1], 8):
            for x in np.arange(-half[0], half[0], 2.6):
                if self._dice.random() < 0.5:
                    place = self._on_ground(plot.at(x, y, turn=np.pi / 2))
                    self.scene.solids += things.vehicle(place, self._dice)
        self._plant(plot, half, 15 * self._green, 10)

    def _street(self, kerb: Pose, length: float, width: float) -> None:
        dice = self._dice
        for x in np.arange(-length, length, 5.5):
            if dice.random() < 0.3:
                self.scene.solids += things.vehicle(self._on_ground(kerb.at(x, 0.5)), dice)
            elif dice.random() < 0.2:
                self.scene.solids += things.pole(self._on_ground(kerb.at(x, -0.7, turn=1.6)), dice)
        if width > 6 and dice.random() < 0.4:
            height = dice.uniform(6, 22)
            for x in np.arange(-length, length, dice.uniform(0.5, 1) * height):
                foot = self._on_ground(kerb.at(x, width / 2 - 1.5)).origin
                self.scene.clumps += things.tree(foot, height, self._leaves, dice)

    def _border(self, pose: Pose, length: float) -> None:
        kind = self._dice.random()
        if kind < 0.3:
            self._hedge(pose, length, self._dice.uniform(0.8, 3.5))
        elif kind < 0.42:
            self.scene.solids.append(
                things.clipped_hedge(self._on_ground(pose), length, self._dice)
            )
        elif kind < 0.7:
            self.scene.solids.append(things.barrier(self._on_ground(pose), length, self._dice))

    def _hedge(self, pose: Pose, length: float, height: float) -> None:
        dice = self._dice
        width, density = dice.uniform(0.3, 0.6) * height**0.7 + 0.2, dice.uniform(1.5, 10)
        for x in np.arange(-length, length, width):
            centre = self._on_ground(pose.at(x, 0)).origin + (0, 0, height / 2)
            radii = np.array([width, width, height / 2]) * dice.uniform(0.9, 1.15)
            self.scene.clumps.append(Clump(centre, radii, density))


def _terrain(dice: np.random.Generator) -> np.ndarray:
    """Level land, hills or mountainside, and on it any of terraces, ditches, kerbs and rocks."""
    count = int((SIZE + 2 * _RIM) / _STEP)
    xy = np.indices((count, count)).reshape(2, -1).T * _STEP
    relief = dice.choice([0.01, 0.05, 0.15, 0.45], p=[0.3, 0.3, 0.25, 0.15])
    z = relief * (xy @ dice.normal(0, 0.7, 2) + 14 * blotches(25, dice)(xy))
    z += relief * dice.uniform(0, 1.5) * blotches(5, dice)(xy)
    if relief > 0.2 and dice.random() < 0.5:
        z -= dice.uniform(2, 7) * np.abs(blotches(15, dice)(xy))
    if dice.random() < 0.35:
        rise, sharp = dice.uniform(0.6, 3), dice.uniform(2, 30)
        z = rise * (z // rise + np.clip((z / rise % 1 - 0.5) * sharp + 0.5, 0, 1))
    for _ in range(dice.integers(3)):
        across = np.abs(blotches(40, dice)(xy) - dice.normal(0, 0.5))
        z += dice.uniform(-2, 2.5) * np.clip(2 - across / dice.uniform(0.02, 0.1), 0, 1)
    z += 0.13 * (blotches(8, dice)(xy) > 0.5)
    rough = np.clip(blotches(12, dice)(xy) + dice.normal(), 0, 1)
    z += rough * (dice.uniform(0, 0.03) * blotches(0.3, dice)(xy))
    z += rough * (dice.uniform(0, 0.05 + relief / 2) * blotches(1.2, dice)(xy))
    return z.reshape(count, count)
