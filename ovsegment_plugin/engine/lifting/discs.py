"""A run of surfels as a camera sees them.

The loops have no branches, and use one array at fixed offsets, so that the compiler makes vector
instructions of them.
"""

import math

import numpy as np

from ..cameras.camera import look_at, turn
from ..cameras.lens import CX, CY, FX, FY, HEIGHT, KIND, PERSPECTIVE, WIDTH, Values, bend, to_pixel
from ..cloud.blocks import RUN
from ..jit import kernel

# Where each value of a run's discs starts. X and Y are over the depth Z. ACROSS and DOWN are
# fractions of the picture. A SLOPE is how depth grows per metre right or down, and FACING is the
# cosine between normal and ray. CELL is the metres that a depth cell covers, and REACH is in cells.
X, Y, Z, ACROSS, DOWN, SLOPE_U, SLOPE_V, FACING, RADIUS, ROUGH, CELL, REACH, _END = range(
    0, 13 * (RUN + 8), RUN + 8
)


@kernel
def new_discs() -> np.ndarray:
    return np.zeros(_END)


@kernel
def project_discs(
    pose: Values,
    lens: Values,
    xyz: np.ndarray,
    surfels: np.ndarray,
    run: int,
    columns: int,
    discs: np.ndarray,
) -> int:
    """Fill `discs`, for a depth map of so many `columns`. Returns the number of points."""
    points, own = xyz[run * RUN : run * RUN + RUN], surfels[run * RUN : run * RUN + RUN]
    for n in range(len(points)):
        discs[X + n], discs[Y + n], discs[Z + n] = points[n, 0], points[n, 1], points[n, 2]
        discs[SLOPE_U + n], discs[SLOPE_V + n] = own[n, 0], own[n, 1]
        discs[FACING + n], discs[RADIUS + n] = own[n, 2], own[n, 3]
    for n in range(RUN):
        x, y, discs[Z + n] = look_at(pose, lens, discs[X + n], discs[Y + n], discs[Z + n])
        discs[X + n], discs[Y + n], discs[ACROSS + n], discs[DOWN + n] = x, y, x, y
    if lens[KIND] != PERSPECTIVE:
        for n in range(RUN):
            discs[ACROSS + n], discs[DOWN + n] = bend(lens, discs[X + n], discs[Y + n])
    for n in range(RUN):
        col, row = to_pixel(lens, discs[ACROSS + n], discs[DOWN + n])
        discs[ACROSS + n], discs[DOWN + n] = col * (1 / lens[WIDTH]), row * (1 / lens[HEIGHT])
        # Barrel distortion widens a cell.
        ideal = discs[X + n] ** 2 + discs[Y + n] ** 2
        actual = ((col - lens[CX]) * (1 / lens[FX])) ** 2 + ((row - lens[CY]) * (1 / lens[FY])) ** 2
        cell = (
            discs[Z + n]
            * (lens[WIDTH] / lens[FX] / columns)
            * math.sqrt((ideal + 1e-9) / (actual + 1e-9))
        )
        discs[CELL + n], discs[REACH + n] = cell, discs[RADIUS + n] / cell * math.sqrt(1 + ideal)
    for n in range(RUN):
        x, y = discs[X + n], discs[Y + n]
        nx, ny, nz = turn(pose, discs[SLOPE_U + n], discs[SLOPE_V + n], discs[FACING + n])
        rough = 1.0 * ((nx == 0) & (ny == 0) & (nz == 0))
        nx, ny, nz = nx + rough * x, ny + rough * y, nz + rough
        along = nx * x + ny * y + nz
        discs[FACING + n] = abs(along) / math.sqrt(
            (x * x + y * y + 1) * (nx * nx + ny * ny + nz * nz)
        )
        steepness = -1 / math.copysign(max(abs(along), 0.05), along)
        discs[SLOPE_U + n], discs[SLOPE_V + n], discs[ROUGH + n] = (
            nx * steepness,
            ny * steepness,
            rough,
        )
    return len(points)
