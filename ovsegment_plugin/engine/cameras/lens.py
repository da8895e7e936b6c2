"""One lens model that holds all of COLMAP's, and the range within which it can be trusted."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..jit import kernel

# How the distance from the axis is mapped before the polynomial terms.
PERSPECTIVE, FISHEYE, FOV, DIVISION, UNIFIED = range(5)

# Places in the flat array that the kernels read.
FX, FY, CX, CY, KIND, ALPHA, BETA, P1, P2, P3, P4, LATE, SKEW = range(13)
K, DENOMINATOR, PRISM, WIDTH, HEIGHT, MAX_R2, LIMITS = 13, 19, 22, 26, 27, 28, 29

# Such an array, or the same as a tuple, which a loop can keep in registers.
Values = np.ndarray | tuple[float, ...]

_WIDEST_ANGLE = math.radians(88)


@dataclass(frozen=True)
class Lens:
    """Pixels have their origin at the outer corner of the top-left pixel.

    `radial` multiplies r², r⁴ and so on (up to six terms), over `denominator` (up to three).
    `tangential` is in OpenCV's order, and may go on with Metashape's p3 and p4.
    `prism` multiplies r² and r⁴ for x, then for y. With `late`, those two act on the radially
    distorted position. `shape` holds the parameters of `kind`. `skew` is in pixels.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    kind: int = PERSPECTIVE
    shape: tuple[float, ...] = ()
    radial: tuple[float, ...] = ()
    denominator: tuple[float, ...] = ()
    tangential: tuple[float, ...] = ()
    prism: tuple[float, ...] = ()
    late: bool = False
    skew: float = 0.0

    def checked(self) -> Lens:
        """Raises ValueError, with the cause, for values that make no lens."""
        sizes = (self.width, self.height, self.fx, self.fy)
        terms = (self.shape, self.radial, self.denominator, self.tangential, self.prism)
        values = (*sizes, self.cx, self.cy, self.skew, *(term for some in terms for term in some))
        if not all(map(math.isfinite, values)) or min(sizes) <= 0:
            raise ValueError("a size or focal length is not a positive number")
        if max(sizes[:2]) > 2**20 or min(sizes[2:]) > 1000 * max(sizes[:2]):
            raise ValueError("a size or focal length is too large for a camera")
        if len(self.radial) > 6 or len(self.tangential) > 4:
            raise ValueError("a lens has too many distortion terms")
        return self

    @cached_property
    def packed(self) -> np.ndarray:
        """The lens for the kernels. From LIMITS on: lowest and highest x/z, then y/z, in frame."""
        packed = np.zeros(LIMITS + 4)
        for start, values in (
            (FX, (self.fx, self.fy, self.cx, self.cy, self.kind)),
            (ALPHA, self.shape),
            (P1, self.tangential),
            (LATE, (self.late, self.skew)),
            (K, self.radial),
            (DENOMINATOR, self.denominator),
            (PRISM, self.prism),
            (WIDTH, (self.width, self.height)),
        ):
            packed[start : start + len(values)] = values
        _find_range(packed)
        return packed


@kernel
def distort(lens: Values, x: float, y: float) -> tuple[float, float]:
    """The column and row of the direction (x, y, 1), with no regard to the lens's range."""
    x, y = bend(lens, x, y)
    return to_pixel(lens, x, y)


@kernel
def bend(lens: Values, x: float, y: float) -> tuple[float, float]:
    """The first half of `distort`, which a perspective lens does not need."""
    if lens[KIND] != PERSPECTIVE:
        r = max(math.sqrt(x * x + y * y), 1e-12)
        alpha, factor = lens[ALPHA], 1.0
        if lens[KIND] == FISHEYE:
            factor = math.atan(r) / r
        elif lens[KIND] == FOV and alpha != 0:
            factor = math.atan(2 * r * math.tan(alpha / 2)) / (r * alpha)
        elif lens[KIND] == DIVISION:
            factor = 2 / (1 + np.sqrt(1 - 4 * alpha * r * r))
        elif lens[KIND] == UNIFIED:
            factor = 1 / (alpha * np.sqrt(lens[BETA] * r * r + 1) + 1 - alpha)
        x, y = x * factor, y * factor
    return x, y


@kernel
def to_pixel(lens: Values, x: float, y: float) -> tuple[float, float]:
    r2 = x * x + y * y
    above = ((lens[K + 5] * r2 + lens[K + 4]) * r2 + lens[K + 3]) * r2
    above = (((above + lens[K + 2]) * r2 + lens[K + 1]) * r2 + lens[K]) * r2
    below = ((lens[DENOMINATOR + 2] * r2 + lens[DENOMINATOR + 1]) * r2 + lens[DENOMINATOR]) * r2
    factor = (1 + above) / (1 + below)
    u, v = x * factor, y * factor
    if lens[LATE]:
        x, y, r2 = u, v, u * u + v * v
    growth = 1 + (lens[P3] + lens[P4] * r2) * r2
    u += (2 * lens[P1] * x * y + lens[P2] * (r2 + 2 * x * x)) * growth
    v += (2 * lens[P2] * x * y + lens[P1] * (r2 + 2 * y * y)) * growth
    u += (lens[PRISM] + lens[PRISM + 1] * r2) * r2
    v += (lens[PRISM + 2] + lens[PRISM + 3] * r2) * r2
    return lens[FX] * u + lens[SKEW] * v + lens[CX], lens[FY] * v + lens[CY]


@kernel
def _find_range(lens: np.ndarray) -> None:
    """Walk outwards on 96 rays, until each has left the frame or the distortion turns back.

    Past that turn a polynomial folds far-off points back into the frame.
    """
    fold, widest = np.inf, 0.0
    step = min(math.atan(max(lens[WIDTH] / lens[FX], lens[HEIGHT] / lens[FY])), 1.0) / 200
    for ray in range(96):
        along_x, along_y = math.cos(ray * math.pi / 48), math.sin(ray * math.pi / 48)
        reached, last_r, angle = 0.0, 0.0, step
        while angle < _WIDEST_ANGLE:
            r = math.tan(angle)
            col, row = distort(lens, r * along_x, r * along_y)
            reach = (col - lens[CX]) / lens[FX] * along_x + (row - lens[CY]) / lens[FY] * along_y
            if not reach > reached:
                fold = min(fold, last_r)
                break
            reached, last_r = reach, r
            # Rays pass either side of a corner, so go on to 5 % beyond the frame.
            beyond_x = (col / lens[WIDTH] - 0.5) * np.sign(along_x) > 0.55
            if beyond_x or (row / lens[HEIGHT] - 0.5) * np.sign(along_y) > 0.55:
                break
            angle += step
        widest = max(widest, last_r)
        for axis, along in enumerate((along_x, along_y)):
            lens[LIMITS + 2 * axis] = min(lens[LIMITS + 2 * axis], last_r * along)
            lens[LIMITS + 2 * axis + 1] = max(lens[LIMITS + 2 * axis + 1], last_r * along)
    lens[MAX_R2] = min(fold, 1.05 * widest) ** 2
