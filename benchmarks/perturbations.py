"""Copies of a cloud with the faults and coordinate systems that real deliveries have.

Each function takes a cloud in metres. The original points stay first, in their order.
"""

import laspy
import numpy as np
import pyproj

METRES_PER_FOOT = 0.3048
FEET_CRS = "+proj=tmerc +lat_0=45 +lon_0=10 +datum=WGS84 +units=ft"


def add_noise(
    cloud: laspy.LasData, share: float, height_range: tuple[float, float], seed: int = 0
) -> laspy.LasData:
    """Append copies of a `share` of the points, moved up by metres drawn from `height_range`."""
    rng, point_count = np.random.default_rng(seed), len(cloud)
    indices = rng.choice(point_count, round(share * point_count), replace=False)
    noisy = cloud[np.r_[np.arange(point_count), indices]]
    noisy.z = (
        np.asarray(noisy.z) + np.r_[np.zeros(point_count), rng.uniform(*height_range, len(indices))]
    )
    return noisy


def add_duplicates(cloud: laspy.LasData) -> laspy.LasData:
    return cloud[np.tile(np.arange(len(cloud)), 2)]


def reproject(cloud: laspy.LasData, crs: int | str, latitude: float) -> laspy.LasData:
    """Move the cloud to `latitude`, and express x and y in `crs`."""
    local_crs = f"+proj=tmerc +lat_0={latitude} +lon_0=10 +datum=WGS84"
    x, y, z = cloud.xyz.T
    transformer = pyproj.Transformer.from_crs(local_crs, crs, always_xy=True)
    xyz = np.column_stack([*transformer.transform(x - x.min(), y - y.min()), z])
    step = 1e-9 if pyproj.CRS(crs).is_geographic else 1e-3
    return replace_coordinates(cloud, xyz, crs, step)


def convert_to_feet(cloud: laspy.LasData, crs: int | str | None = FEET_CRS) -> laspy.LasData:
    return replace_coordinates(cloud, (cloud.xyz - cloud.xyz[0] * (1, 1, 0)) / METRES_PER_FOOT, crs)


def convert_heights_to_feet(cloud: laspy.LasData) -> laspy.LasData:
    """The CRS is UTM, which states no unit of heights."""
    xyz = (cloud.xyz - cloud.xyz[0] * (1, 1, 0)) / (1, 1, METRES_PER_FOOT)
    return replace_coordinates(cloud, xyz + (500_000, 5_000_000, 0), 32632)


def replace_coordinates(
    cloud: laspy.LasData, xyz: np.ndarray, crs: int | str | None, step: float = 1e-3
) -> laspy.LasData:
    """Return a LAS 1.4 copy at `xyz` (n, 3), with x and y in multiples of `step`."""
    has_colour = "red" in cloud.point_format.dimension_names
    header = laspy.LasHeader(version="1.4", point_format=7 if has_colour else 6)
    header.scales, header.offsets = np.array([step, step, 1e-3]), xyz.min(axis=0)
    if crs:
        header.add_crs(pyproj.CRS(crs))
    copy = laspy.LasData(header)
    copy.x, copy.y, copy.z = xyz.T
    names = ["classification", "return_number", "number_of_returns", "intensity"]
    for name in names + ["red", "green", "blue"] * has_colour:
        copy[name] = np.asarray(cloud[name])
    return copy
