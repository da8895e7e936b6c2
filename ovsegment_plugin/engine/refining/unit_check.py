"""Stops a run on a cloud that states no unit and has the shapes of one in feet.

A small perceptron reads the heights, slopes and widths of roofs, and scores three hypotheses.
`pretraining.train_unit_check` writes its weights.
"""

from enum import IntEnum
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy import ndimage

from ...contract.errors import InputError
from ..cloud.blocks import IndexedCloud
from ..grids import fill_gaps
from .ground_filter import find_ground

WEIGHTS_PATH = Path(__file__).with_name("unit_check.safetensors")
MIN_LOG_ODDS, MIN_CELL_COUNT = 1.0, 100
WINDOW_CELLS = 192
_MIN_HEIGHT, _MAX_GROUND_SLOPE = 2.0, 0.6  # in the assumed units
_FILTER_SIZES = (3, 5, 9, 17)  # cells
_MAX_CELL_COUNT = 4000


class Hypothesis(IntEnum):
    METRES = 0
    FEET = 1
    HEIGHTS_IN_FEET = 2


def check_units(cloud: IndexedCloud) -> None:
    """Raise InputError if an axis that is assumed to be in metres seems to be in feet."""
    units, path = cloud.source.units, cloud.source.path
    if units.vertical or units.horizontal not in (None, 1.0) or not cloud.blocks:
        return
    features = compute_features(_load_window(cloud), cloud.spacing)
    log_odds = compute_log_odds(features, load_file(WEIGHTS_PATH))
    if not units.horizontal and log_odds.max() > MIN_LOG_ODDS:
        raise InputError(
            f"The cloud {path} states no CRS, and its shapes suggest feet; give its unit with "
            "--units=feet or --units=metres, that of its heights alone with --height-units=feet, "
            "or its CRS with --cloud-crs."
        )
    if log_odds[Hypothesis.HEIGHTS_IN_FEET] > MIN_LOG_ODDS:
        raise InputError(
            f"The cloud {path} states no unit of heights, and its shapes suggest feet; give it "
            "with --height-units=feet or --height-units=metres."
        )


def compute_cell_size(spacing: float) -> float:
    return max(0.75, 1.75 * spacing)


def compute_features(xyz: np.ndarray, spacing: float) -> np.ndarray:
    """Return float32 (k, features) for a sample of the grid cells on and around roofs."""
    cell_size = compute_cell_size(spacing)
    cells = tuple(((xyz[:, axis] - xyz[:, axis].min()) / cell_size).astype(int) for axis in (0, 1))
    shape = tuple(indices.max() + 1 for indices in cells)
    top, bottom = np.full(shape, -np.inf), np.full(shape, np.inf)
    np.maximum.at(top, cells, xyz[:, 2])
    np.minimum.at(bottom, cells, xyz[:, 2])
    is_empty = np.isinf(top)
    nearest = ndimage.distance_transform_edt(is_empty, return_distances=False, return_indices=True)
    top, bottom = top[tuple(nearest)], bottom[tuple(nearest)]
    # Roofs and vehicles have known sizes, unlike trees and hills.
    lowest = np.dstack([np.zeros((*shape, 2)), bottom])
    lowest[is_empty] = np.nan
    ground = fill_gaps(np.where(find_ground(lowest, cell_size), bottom, np.nan))
    is_raised, slope = ~is_empty & (top - ground > _MIN_HEIGHT), _compute_slope(top, cell_size)
    curvature = ndimage.uniform_filter(np.abs(ndimage.laplace(top)), 3)
    is_planar = curvature < (0.3 + 0.4 * slope) * cell_size
    is_opaque = top - bottom < (0.3 + 1.5 * slope) * cell_size
    is_roof = ndimage.uniform_filter(1.0 * (is_planar & is_opaque & is_raised), 3) > 0.4
    is_gentle = ndimage.uniform_filter(_compute_slope(ground, cell_size), 15) < _MAX_GROUND_SLOPE
    selected = np.flatnonzero(ndimage.maximum_filter(is_roof, 3) & is_raised & is_gentle)
    selected = selected[:: len(selected) // _MAX_CELL_COUNT + 1]

    grids = [top - ground, bottom - ground, top - bottom, np.full(shape, spacing)]
    for surface in (top, bottom):
        curvature = np.abs(ndimage.laplace(surface))
        grids += [_compute_slope(surface, cell_size), curvature]
        for size in _FILTER_SIZES:
            grids += [
                surface - ndimage.minimum_filter(surface, size),
                ndimage.maximum_filter(surface, size) - surface,
                surface - ndimage.grey_opening(surface, size),
                ndimage.minimum_filter(curvature, size),
                ndimage.uniform_filter(curvature, size),
            ]
    features = np.column_stack([grid.ravel()[selected] for grid in grids])
    return (np.log(features.clip(0) + 0.05) / 2).astype(np.float32)


def compute_log_odds(features: np.ndarray, weights: dict[str, np.ndarray]) -> np.ndarray:
    """Return each Hypothesis's mean log odds (3,) against metres, or zeros for too few cells."""
    if len(features) < MIN_CELL_COUNT:
        return np.zeros(len(Hypothesis))
    hidden = np.maximum(features @ weights["hidden_weight"] + weights["hidden_bias"], 0)
    logits = (hidden @ weights["output_weight"] + weights["output_bias"]).mean(axis=0)
    return logits - logits[Hypothesis.METRES]


def _compute_slope(surface: np.ndarray, cell_size: float) -> np.ndarray:
    return np.hypot(ndimage.sobel(surface, 0), ndimage.sobel(surface, 1)) / (8 * cell_size)


def _load_window(cloud: IndexedCloud) -> np.ndarray:
    """Return the points (n, 3) of a square around the most central point of the sample."""
    sample = cloud.sample[:, :2] if len(cloud.sample) else cloud.blocks[0].mapped("xyz")[:, :2]
    centre = sample[np.abs(sample - np.median(sample, axis=0)).sum(axis=1).argmin()]
    half_width = WINDOW_CELLS * compute_cell_size(cloud.spacing) / 2
    low, high, parts = centre - half_width, centre + half_width, []
    for block in cloud.blocks:
        if (block.bounds[0, :2] <= high).all() and (block.bounds[1, :2] >= low).all():
            x, y, _ = (xyz := block.mapped("xyz")).T
            parts.append(xyz[(x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1])])
    return np.concatenate(parts)
