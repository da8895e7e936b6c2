"""Lays out a town: a grid of streets on rolling ground, with four plots to a block."""

import itertools
import math

import numpy as np
from numpy.random import Generator

from . import things
from .mesh import Capture, Material, Mesh, MeshBuilder, grid_quads

# Streets run along x and y at 20 m and every BLOCK from there. Half widths, in metres:
BLOCK, STREET, KERB = 40.0, 3.5, 5.0
_PLOT = BLOCK / 2 - KERB
_OUTSKIRTS = 3  # blocks of empty ground round the town, so that photos have no void


def off_street(position: np.ndarray) -> np.ndarray:
    """The signed distance from the middle of the nearest street, along one axis."""
    return position % BLOCK - BLOCK / 2


class Town:
    """`mesh` covers x and y from 0 to `size`, and is the same for the same seed.

    A `hard` town adds pools, crossings, wires and thickets. A third of its cars moved between the
    cloud and the photos, and two trees in five are missing from the cloud.
    """

    def __init__(self, seed: int, size: float, hard: bool = False) -> None:
        self.seed, self.size, self._hard = seed, size, hard
        dice = np.random.default_rng(seed)
        self._phases = dice.uniform(0, 2 * np.pi, 2)
        blocks = math.ceil(size / BLOCK)
        builder = MeshBuilder()
        self._lay_ground(builder, blocks)
        for column, row in np.ndindex(blocks, blocks):
            crossing = (np.array([column, row]) + 0.5) * BLOCK
            for quarter in range(4):
                garden = hard and quarter == (column + 2 * row) % 4
                self._fill_quarter(builder, dice, crossing, quarter * np.pi / 2, garden)
        self.mesh: Mesh = builder.build()

    def ground(self, x: np.ndarray | float, y: np.ndarray | float) -> np.ndarray:
        return 1.2 * np.sin(x / 37 + self._phases[0]) + 0.9 * np.sin(y / 29 + self._phases[1])

    def _lay_ground(self, builder: MeshBuilder, blocks: int) -> None:
        within = np.array([-20, -15, -10, -KERB, -STREET, 0, STREET, KERB, 10, 15]) + BLOCK / 2
        lines = (np.arange(-_OUTSKIRTS, blocks + _OUTSKIRTS)[:, None] * BLOCK + within).ravel()
        x, y = np.meshgrid(lines, lines, indexing="ij")
        quads = grid_quads(np.stack([x, y, self.ground(x, y)], axis=-1))
        distance = np.abs(off_street(quads.mean(axis=2)[..., :2])).min(axis=-1)
        paved = (distance > STREET) & (distance < KERB)
        builder.quads(quads[distance < STREET], "road", Material.STREET, (0.4, 0.4, 0.42))
        builder.quads(quads[paved], "road", Material.PAVING, (0.64, 0.62, 0.58))
        builder.quads(quads[distance > KERB], "grass", Material.LAWN, (0.4, 0.53, 0.22))

    def _fill_quarter(
        self,
        builder: MeshBuilder,
        dice: Generator,
        crossing: np.ndarray,
        turn: float,
        garden: bool,
    ) -> None:
        """One plot and the street before it, in axes that start at the crossing."""
        axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])

        def go(x: float, y: float, heading: float = 0.0) -> float:
            spot = crossing + np.array([x, y]) @ axes
            height = float(self.ground(*spot))
            builder.place((*spot, height), turn + heading)
            return height

        def go_on_relief(x: float, y: float) -> things.Relief:
            height = go(x, y)
            return lambda xy: self.ground(*(crossing + (xy + (x, y)) @ axes).T).T - height

        far = KERB + _PLOT
        if self._hard:
            things.crossing(builder, go_on_relief(KERB + 1, 0))
        if garden:
            things.pool(builder, go_on_relief(KERB + 4.5, KERB + 3), dice.uniform(2, 3.5), 1.8)
            things.thicket(builder, dice, go_on_relief(far - 5, far - 5), dice.uniform(3, 4.5))
            rise = go(far - 1, -KERB + 0.4) - go(-far + 8, -KERB + 0.4)
            things.power_line(builder, 2 * far - 9, rise)
            spots = [(KERB + 2.5, far - 3)]
        elif dice.random() < 0.75:
            # Ridges run east to west or north to south, and panels face south or west.
            go(
                KERB + 6.8,
                KERB + 6.8,
                dice.choice([0, -np.pi / 2]) - turn + dice.normal(0, 0.05),
            )
            things.house(builder, dice, dice.uniform(4, 5.2), dice.uniform(3, 3.8))
            spots = [(far - 0.8, far - 0.8)] if dice.random() < 0.6 else []
            if dice.random() < 0.7:
                wood = np.asarray(dice.choice([(0.55, 0.38, 0.22), (0.9, 0.9, 0.87)]))
                for start, end in itertools.pairwise(np.linspace(KERB + 0.3, far - 0.5, 7)):
                    rise = go(end, KERB + 0.3) - go(start, KERB + 0.3)
                    things.fence(builder, end - start, rise, wood)
        else:
            spots = [(KERB + x, KERB + y) for x, y in ((4, 4), (11, 5), (6, 11))]
        for x, y in spots:
            go(x + dice.uniform(-0.7, 0.7), y + dice.uniform(-0.7, 0.7))
            if self._hard and dice.random() < 0.4:
                builder.capture = Capture.PHOTOS
            things.tree(builder, dice, dice.uniform(2.2, 3.4))
            builder.capture = Capture.BOTH
        for x in (KERB + 4.5, KERB + 11):
            if dice.random() < 0.5:
                parked = (x + dice.uniform(-0.6, 0.6), STREET - 1.2)
                places = {Capture.BOTH: parked}
                if self._hard and dice.random() < 1 / 3:
                    places = {Capture.CLOUD: parked, Capture.PHOTOS: (parked[0] + 1, -parked[1])}
                for builder.capture, place in places.items():
                    go(*place, np.pi + dice.normal(0, 0.03))
                    things.car(builder, dice)
                builder.capture = Capture.BOTH
        if dice.random() < 0.6:
            go(KERB + 7.7, STREET + 0.4, -np.pi / 2)
            things.street_light(builder)
