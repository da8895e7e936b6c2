"""The first pass over a cloud: an uncompressed copy, and where its points lie."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ...contract.errors import InputError
from ..arrays import load_array, save_array
from ..grids import bounds_of, pack, unpack
from ..reporting import Reporter
from ..running.crew import Crew
from .source import Source
from .units import compute_ground_scale

DENSITY_CELL = 2.0
MAX_EXTENT = 2e7  # metres
MAX_SCALE_ERROR = 0.05


@dataclass(frozen=True)
class DensityGrid:
    """Cells of DENSITY_CELL metres. `anchor` and `cell_size` (2,) are in the cloud's units."""

    anchor: np.ndarray
    cell_size: np.ndarray

    def count_points(self, xyz: np.ndarray) -> np.ndarray:
        """Return the keys and point counts (2, k) of the occupied cells."""
        x, y = ((xyz[:, axis] - self.anchor[axis]) / self.cell_size[axis] for axis in (0, 1))
        return np.array(np.unique(pack(x.clip(0, 2**31), y.clip(0, 2**31)), return_counts=True))


@dataclass(frozen=True)
class Survey:
    """Files of records, their true bounds (2, 3), and the keys and counts of occupied cells."""

    copies: list[Path]
    bounds: np.ndarray
    grid: DensityGrid
    keys: np.ndarray
    counts: np.ndarray
    codes: frozenset[int]

    @cached_property
    def centres(self) -> np.ndarray:
        """The cells' centres (k, 3) in the cloud's units, with z at 0."""
        plan = (unpack(self.keys) + 0.5) * self.grid.cell_size + self.grid.anchor
        return np.column_stack([plan, np.zeros(len(plan))])

    def compute_spacing(self, excluded: Iterable[np.ndarray] = ()) -> float:
        """Return the median distance between points in metres, without some (n, 3) of them."""
        counts = self.counts.copy()
        for keys, excluded_counts in map(self.grid.count_points, excluded):
            counts[np.searchsorted(self.keys, keys)] -= excluded_counts
        return DENSITY_CELL / math.sqrt(np.median(counts[counts > 0]) if counts.any() else 1)


def copy_and_measure(source: Source, folder: Path, crew: Crew, report: Reporter) -> Survey:
    """Headers often hold stale bounds, so these come from the points."""
    report.progress("index")
    count, first = crew.once("copy", partial(_copy, source, folder, report))
    copies = [folder / f"chunk-{number}.copy" for number in range(count)]
    cell_size = DENSITY_CELL / source.metres_per_unit[:2]
    grid = DensityGrid((np.floor(np.array(first) / cell_size) - 2**30) * cell_size, cell_size)
    measure = partial(_measure, source, grid)
    corners, codes = zip(*crew.run("measure", measure, copies, report.span("index", 0.5, 0.6)))

    bounds = bounds_of(np.concatenate(corners))
    if (np.ptp(bounds, axis=0) * source.metres_per_unit).max() > MAX_EXTENT:
        raise InputError(
            f"The cloud {source.path} spans over {MAX_EXTENT / 1000:,.0f} km; check its scale, or "
            "remove its stray points."
        )
    if source.crs is None and _looks_like_degrees(bounds):
        raise InputError(
            f"The cloud {source.path} states no CRS, and seems to be in degrees; give its CRS, as "
            "in --cloud-crs=EPSG:4326."
        )
    keys, counts = np.hstack([load_array(copy.with_suffix(".cells")) for copy in copies])
    keys, group = np.unique(keys, return_inverse=True)
    survey = Survey(
        copies, bounds, grid, keys, np.bincount(group, counts), frozenset().union(*codes)
    )
    _check_uniform_scale(source, survey)
    return survey


def _check_uniform_scale(source: Source, survey: Survey) -> None:
    """One scale serves the whole cloud, which fails across several degrees of latitude."""
    nominal_scale = source.units.get_nominal_scale()
    if np.array_equal(source.metres_per_unit, nominal_scale):
        return
    for corner in np.quantile(survey.centres, (0.05, 0.95), axis=0):
        scale = compute_ground_scale(source.crs, nominal_scale, corner)
        if (error := np.abs(scale / source.metres_per_unit - 1).max()) > MAX_SCALE_ERROR:
            raise InputError(
                f"The scale of the CRS of {source.path} varies by {error:.0%} across the cloud; "
                "reproject it to a CRS such as UTM, or split it."
            )


def _copy(source: Source, folder: Path, report: Reporter) -> tuple[int, list[float]]:
    """Returns the number of files, and the first point's place in plan."""
    count, done, first = 0, 0, list[float]()
    for records in source.chunks():
        (folder / f"chunk-{count}.copy").write_bytes(records.data)
        first = first or source.world(records[:1])[0, :2].tolist()
        count, done = count + 1, done + len(records)
        report.progress("index", 0.5 * done / source.header.point_count)
    return count, first


def _measure(source: Source, grid: DensityGrid, copy: Path) -> tuple[list[list[float]], list[int]]:
    """Save the keys and counts of its cells. Returns its bounds, and the codes in it."""
    records = np.fromfile(copy, source.header.point_format.dtype())
    xyz = source.world(records)
    save_array(copy.with_suffix(".cells"), grid.count_points(xyz))
    codes = np.bincount(source.fields(records)["classification"])
    return bounds_of(xyz).tolist(), np.flatnonzero(codes).tolist()


def _looks_like_degrees(bounds: np.ndarray) -> bool:
    """Within the range of longitude and latitude, and far taller than it is wide."""
    extent = bounds[1] - bounds[0]
    width = extent[:2].max()
    return bool(np.abs(bounds[:, :2]).max() <= 360 and width < 1 and extent[2] > 20 * width)
