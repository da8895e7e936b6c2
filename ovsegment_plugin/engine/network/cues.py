"""What the network is told of each point besides its place: height, shape, echoes and looks."""

import math
from collections.abc import Collection

import numpy as np

from ...contract.network import INPUTS
from ..cloud.blocks import NEIGHBOUR_REACH, Block, IndexedCloud
from ..grids import tints
from ..jit import in_slices, kernel
from ..refining.neighbours import NEIGHBOURS, nearest_neighbours, surface_shapes

# Stored weights depend on these columns and on each formula below. See `weights.WEIGHTS_FORMAT`.
COLUMNS = dict(zip(INPUTS, (slice(0, 12), slice(12, 16), slice(16, 20), slice(20, 22))))
CUES, LOOKS = 22, slice(16, 22)
UNIT = 64  # A cue runs from -2 to 2, and is stored as a byte.
_BLANKED = 0.1  # of the samples, for each input
_SPREADS = {"returns": 0.0, "colour": 0.15, "intensity": 0.15}


def inputs_of(cloud: IndexedCloud) -> list[str]:
    """Which of COLUMNS tell anything in this cloud."""
    there = (True, cloud.has_echoes, cloud.has_colour, cloud.usual_intensity > 0)
    return [name for name, present in zip(COLUMNS, there) if present]


def describe_points(cloud: IndexedCloud, block: Block, inputs: Collection[str]) -> None:
    """Save `cues` (n, CUES), with zeros for all but the `inputs`. It needs the terrain stage."""
    near, bare = cloud.with_margin(block), block.load("bare")
    xyz, height, passed, count = (
        near.load("xyz"),
        near.load("height"),
        near.load("passed"),
        len(bare),
    )
    reach = NEIGHBOUR_REACH * cloud.spacing
    neighbours = nearest_neighbours(xyz, near.load("ids"), count, NEIGHBOURS, reach)
    shape, surfels = surface_shapes(xyz, neighbours, cloud.spacing)
    cues = np.zeros((count, CUES), np.int8)
    given = (xyz, height, bare, passed, neighbours, shape, surfels, cloud.spacing)
    in_slices(lambda start, stop: _describe(*given, start, stop, cues), count)

    records = cloud.active_records(block)
    later = np.asarray(cloud.source.fields(records)["return_number"]) > 1
    cues[:, 14], cues[:, 15] = UNIT * later, UNIT
    if "colour" in inputs:
        colour = block.load("colour").T / np.float32(cloud.white)
        light, green, blue = tints(colour[0], colour[1], colour[2])
        # Black is what is left where no photo reached.
        _store(cues, "colour", [4 * light - 2, 6 * green, 4 * blue], light > 0)
    if "intensity" in inputs:
        ratio = records["intensity"] / np.float32(cloud.usual_intensity)
        _store(cues, "intensity", [np.log2(np.maximum(ratio, 0.01))], ratio > 0)
    keep_only(inputs, cues)
    block.save(cues=cues)


def vary_inputs(points: np.ndarray, queries: np.ndarray, dice: np.random.Generator) -> None:
    """Change a sample's light, or blank an input, so that shade and gaps do no harm."""
    for name, spread in _SPREADS.items():
        shift, kept = dice.normal(0, spread), dice.random() > _BLANKED
        for own in (rows[:, 3:][:, COLUMNS[name]] for rows in (points, queries)):
            own[:, 0] += shift * own[:, -1]
            own *= kept


def keep_only(inputs: Collection[str], cues: np.ndarray) -> None:
    for name in COLUMNS.keys() - set(inputs):
        cues[:, COLUMNS[name]] = 0


def _store(cues: np.ndarray, name: str, values: list[np.ndarray], known: np.ndarray) -> None:
    for column, value in enumerate([*values, known], COLUMNS[name].start):
        cues[:, column] = np.clip(np.rint(UNIT * value), -127, 127) * known


@kernel
def _byte(value: float) -> int:
    return round(min(max(UNIT * value, -127.0), 127.0))


@kernel
def _squashed(value: float, scale: float) -> int:
    """Half-way to its limit at `scale`."""
    return _byte(2 * value / (abs(value) + scale))


@kernel
def _describe(
    xyz: np.ndarray,
    height: np.ndarray,
    bare: np.ndarray,
    passed: np.ndarray,
    neighbours: np.ndarray,
    shape: np.ndarray,
    surfels: np.ndarray,
    spacing: float,
    start: int,
    stop: int,
    cues: np.ndarray,
) -> None:
    for i in range(start, stop):
        lowest, total, above, through, n = height[i], height[i], 0.0, 1.0 * passed[i], 1
        nx, ny, nz, radius = surfels[i, 0], surfels[i, 1], surfels[i, 2], surfels[i, 3]
        for j in neighbours[i]:
            if j >= 0:
                lowest, total, n = min(lowest, height[j]), total + height[j], n + 1
                through += passed[j]
                above += (xyz[i, 0] - xyz[j, 0]) * nx + (xyz[i, 1] - xyz[j, 1]) * ny
                above += (xyz[i, 2] - xyz[j, 2]) * nz
        roughness = math.sqrt(shape[i, 2])
        cues[i, 0], cues[i, 1] = _squashed(height[i], 0.15), _squashed(height[i], 1.5)
        cues[i, 2], cues[i, 3] = _squashed(height[i], 12), _byte(bare[i] / 255)
        cues[i, 4], cues[i, 5] = _byte(2 * shape[i, 0] - 1), _byte(2 * shape[i, 1] - 1)
        cues[i, 6], cues[i, 7] = _byte(6 * roughness - 1.5), _squashed(roughness * radius, 0.03)
        cues[i, 8] = _squashed(above / n * math.copysign(1, nz), 0.04)
        cues[i, 9] = _squashed(height[i] - (lowest + total / n) / 2, 0.12)
        cues[i, 10] = _byte(2 * radius / spacing - 2 if n > 3 else 2)
        cues[i, 11] = _byte(max(math.log(spacing / 0.25), -1))
        cues[i, 12], cues[i, 13] = UNIT * passed[i], _byte(2 * through / n)
