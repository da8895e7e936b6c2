"""Flies a laser scanner, or a camera, over a generated landscape."""

import laspy
import numpy as np
from scipy.spatial import KDTree

from .landscape import SIZE, Landscape, blotches
from .shapes import BUILDING, GROUND, OTHER, VEGETATION, Clump, Solid

_MOST_PULSES, _MOST_ECHOES = 400_000, 5
_GRASS = 0.15  # metres. What is lower counts as ground.
Hits = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def survey(seed: int) -> tuple[laspy.LasData, np.ndarray]:
    """A cloud with no classes, of 2.5 to 120 pulses a square metre, and its points' labels."""
    dice = np.random.default_rng(seed)
    land, density = Landscape(dice), np.exp(dice.triangular(*np.log([2.5, 14, 120])))
    photos = density > 15 and dice.random() < 0.3
    side = min(SIZE, np.sqrt(_MOST_PULSES / density))
    pulses = _Pulses(land, side, density, photos, dice)
    xyz, labels, pulse = pulses.echoes()

    noise = dice.uniform(0.005, 0.035)
    xyz[:, 2] += dice.normal(0, noise, len(xyz)) * (0.4 if photos else 1)
    xyz[:, :2] += dice.normal(0, 2 * noise, (len(xyz), 2))
    if photos:  # Matching rounds off edges, and makes a skin of leaves.
        xyz[:, 2] += noise * blotches(0.4, dice)(xyz)
        xyz[:, 2] = xyz[KDTree(xyz).query(xyz, dice.integers(2, 14))[1], 2].mean(axis=1)
    strays = dice.random(len(xyz)) < dice.choice([0, 0, 1e-4])
    xyz[strays, 2] += dice.choice([-1, 8], strays.sum()) * dice.uniform(0.7, 6, strays.sum())
    labels[strays] = OTHER
    # Water and dark roofs give few echoes.
    lost = (blotches(10, dice)(xyz) > dice.uniform(1.3, 5)) & (dice.random(len(xyz)) < 0.9)
    if photos:  # Much of a crown finds no match.
        lost |= (labels == VEGETATION) & (blotches(1.5, dice)(xyz) > dice.uniform(-0.3, 3))
    kept = ~lost & (np.abs(xyz[:, :2] - SIZE / 2) < side / 2).all(axis=1)
    cloud = laspy.LasData(laspy.LasHeader(version="1.4", point_format=6))
    cloud.header.scales = np.full(3, 0.01)
    cloud.xyz = xyz[kept]
    if not photos and dice.random() < 0.9:  # Some files have lost their return numbers.
        cloud.return_number = 1 + (np.arange(len(pulse)) - np.searchsorted(pulse, pulse))[kept]
        cloud.number_of_returns = np.bincount(pulse)[pulse][kept]
    return cloud, labels[kept]


class _Pulses:
    """Each is known by the `foot` where it would meet the ground, and its way `up` from there."""

    def __init__(
        self, land: Landscape, side: float, density: float, photos: bool, dice: np.random.Generator
    ) -> None:
        self._land, self._photos, self._dice = land, photos, dice
        strips = 5 if photos else dice.integers(1, 5)
        feet, ups = [], []
        for _ in range(strips):
            xy = _scan_lines(side / 2 + 6, density / strips, dice) + SIZE / 2
            lean = dice.normal(0, 0.2, 2).clip(-0.4, 0.4)
            feet.append(np.column_stack([xy, land.ground(xy) + dice.normal(0, 0.012)]))
            ups.append(np.tile(np.r_[lean, 1] / np.hypot(1, np.hypot(*lean)), (len(xy), 1)))
        self.foot, self.up = np.vstack(feet), np.vstack(ups)
        self._strips = [(up[0], KDTree(foot[:, :2])) for foot, up in zip(feet, ups)]
        self._starts = np.cumsum([0, *map(len, feet)])
        self._beam, self._windows = dice.uniform(0.03, 0.25), dice.uniform(0, 0.35)
        self._leaf_stops = 1 if photos else dice.uniform(0.25, 0.7)

    def echoes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Places, labels and pulses, in the order of the pulses and of their echoes."""
        dice, scene, every = self._dice, self._land.scene, np.arange(len(self.foot))
        low = self._land.low_plants(self.foot) * (
            1 if self._photos else dice.beta(2, 1, len(every))
        )
        low *= dice.random(len(low)) < (1 if self._photos else dice.uniform(0.4, 1))
        hits = [(every, low, np.where(low > _GRASS, VEGETATION, GROUND), np.ones(len(low), bool))]
        hits += [*map(self._on_solid, scene.solids), *map(self._in_clump, scene.clumps)]
        pulse, distance, label, stops = map(np.concatenate, zip(*hits))
        last = np.full(len(every), -np.inf)
        np.maximum.at(last, pulse[stops], distance[stops])
        rows = np.flatnonzero(distance >= last[pulse])
        rows = rows[np.lexsort((-distance[rows], pulse[rows]))]
        # A scanner is blind for a moment after each echo.
        blind, heard, before = dice.uniform(0.4, 2), [], np.full(len(every), np.inf)
        for _ in range(1 if self._photos else _MOST_ECHOES):
            rows = rows[distance[rows] < before[pulse[rows]] - blind]
            heard.append(rows[np.unique(pulse[rows], return_index=True)[1]])
            before[pulse[heard[-1]]] = distance[heard[-1]]
        rows = np.concatenate(heard)
        rows = rows[np.argsort(pulse[rows], kind="stable")]
        pulse, distance = pulse[rows], distance[rows]
        label = np.where((label[rows] == VEGETATION) & (distance < _GRASS), GROUND, label[rows])
        return self.foot[pulse] + distance[:, None] * self.up[pulse], label, pulse

    def _near(self, centre: np.ndarray, radius: float, low: float, top: float) -> np.ndarray:
        """The pulses that may pass through an upright cylinder."""
        floor, found = self._land.ground(centre[None])[0], []
        middle, reach = (max(low, floor) + top) / 2 - floor, (top - max(low, floor)) / 2
        for (up, tree), start in zip(self._strips, self._starts):
            lean = up[:2] / up[2]
            wide = 1.25 * radius + np.hypot(*lean) * (abs(reach) + 0.3 * abs(middle)) + 0.2
            rows = tree.query_ball_point(centre[:2] - lean * middle, wide, return_sorted=False)
            found.append(np.array(rows, int) + start)
        return np.concatenate(found)

    def _on_solid(self, solid: Solid) -> Hits:
        rows = self._near(solid.centre, solid.radius, -np.inf, solid.top)
        distance, face = _entry(solid, self.foot[rows], self.up[rows])
        rows, face, distance = rows[distance > 0], face[distance > 0], distance[distance > 0]
        # A beam has a width, so one at an edge goes on.
        aside = self.foot[rows] + self._dice.normal(0, (self._beam, self._beam, 0), (len(rows), 3))
        stops = _entry(solid, aside, self.up[rows])[0] > 0
        stops &= self._dice.random(len(rows)) < solid.stops
        distance += self._dice.normal(0, solid.roughness, len(rows))
        if solid.label == BUILDING and not self._photos:
            # Some go in through a window or a skylight, and end on a floor or a blind.
            odds = self._windows * np.where(solid.planes[face, 2] < 0.1, 1, 0.02)
            inside = (self._dice.random(len(rows)) < odds) & (distance > 3.5)
            deeper = distance[inside] - self._dice.uniform(0.3, 3, np.count_nonzero(inside))
            rows, distance = np.r_[rows, rows[inside]], np.r_[distance, deeper]
            stops = np.r_[stops & ~inside, np.ones(len(deeper), bool)]
        return rows, distance, np.full(len(rows), solid.label), stops

    def _in_clump(self, clump: Clump) -> Hits:
        z, depth = clump.centre[2], clump.radii[2]
        rows = self._near(clump.centre, clump.radii[:2].max(), z - depth, z + depth)
        start, way = (self.foot[rows] - clump.centre) / clump.radii, self.up[rows] / clump.radii
        a, b, c = (np.einsum("ij,ij->i", *p) for p in ((way, way), (start, way), (start, start)))
        half = np.sqrt(np.maximum(b * b - a * (c - 1), 0)) / a
        density = 8 * clump.density + 2 if self._photos else clump.density
        inward = self._dice.exponential(1 / density, (len(rows), 3)).cumsum(axis=1)
        which, leaf = np.nonzero(inward < 2 * half[:, None])
        distance = (half - b / a)[which] - inward[which, leaf]
        stops = self._dice.random(len(which)) < self._leaf_stops
        return rows[which], distance, np.full(len(which), VEGETATION), stops


def _entry(solid: Solid, foot: np.ndarray, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far from its foot each pulse meets the solid, or -1, and on which plane."""
    rate = solid.planes[:, :3] @ up.T + 1e-12
    at = (solid.planes[:, 3:] - solid.planes[:, :3] @ foot.T) / rate
    entries, leaves = np.where(rate > 0, at, np.inf), np.where(rate < 0, at, -np.inf).max(axis=0)
    entry = entries.min(axis=0)
    return np.where(entry > leaves, entry, -1), entries.argmin(axis=0)


def _scan_lines(half: float, density: float, dice: np.random.Generator) -> np.ndarray:
    """Places (n, 2) within `half` of the origin, on lines at any bearing."""
    stretch, angle = dice.uniform(1, 2), dice.uniform(0, np.pi)
    steps = np.array([stretch, 1 / stretch]) / np.sqrt(density)
    xy = np.stack(np.meshgrid(*(np.arange(-1.5 * half, 1.5 * half, s) for s in steps)), axis=2)
    xy += dice.uniform(-0.5, 0.5, (1, xy.shape[1], 2)) * steps * (dice.random(), 1)
    xy += dice.normal(0, dice.uniform(0.02, 0.3), xy.shape) * steps.min()
    xy = xy.reshape(-1, 2) @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return xy[(np.abs(xy) < half).all(axis=1)]
