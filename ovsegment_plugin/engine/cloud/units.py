"""The true metres in one unit of a cloud's x, y and z."""

from dataclasses import dataclass

import laspy
import numpy as np
import pyproj

from ...contract.cloud_options import METRES_BY_UNIT, CloudOptions
from ...contract.errors import InputError
from .crs import get_horizontal_crs, read_height_unit

# Below this, lengths are those of the map, as surveyors state them in UTM or a national grid.
MAX_IGNORED_DISTORTION = 0.005
_AREA_OF_USE_MARGIN_DEGREES = 10.0
_MIN_METRES_PER_DEGREE = 100.0  # of longitude, which vanishes at a pole


@dataclass(frozen=True)
class Units:
    """The metres in the unit of x and y, and in that of z. None means that nothing states it."""

    horizontal: float | None
    vertical: float | None

    @classmethod
    def resolve(
        cls, header: laspy.LasHeader, crs: pyproj.CRS | None, options: CloudOptions
    ) -> Units:
        """Combine what the file states with `options`. An angular unit counts as a metre."""
        horizontal = METRES_BY_UNIT.get(options.units)
        vertical = METRES_BY_UNIT.get(options.height_units) or read_height_unit(header, crs)
        if not crs:
            return cls(horizontal, vertical or horizontal)
        stated = 1.0 if crs.is_geographic else crs.axis_info[0].unit_conversion_factor
        if horizontal and (crs.is_geographic or not np.isclose(horizontal, stated, rtol=1e-4)):
            raise InputError(
                f"--units={options.units} contradicts the CRS {crs.name}; leave it out, and give "
                "--height-units or --cloud-crs if the cloud states the wrong one."
            )
        return cls(stated, vertical or (horizontal and stated))

    def get_nominal_scale(self) -> np.ndarray:
        """Return the metres (3,) in each unit. Unstated heights have the unit of x."""
        horizontal = self.horizontal or 1.0
        return np.array([horizontal, horizontal, self.vertical or horizontal])


def get_crs_units(crs: pyproj.CRS | None) -> np.ndarray:
    """Return the metres (3,) in the units that `crs` states, ignoring map distortion."""
    return Units.resolve(laspy.LasHeader(), crs, CloudOptions()).get_nominal_scale()


def compute_ground_scale(
    crs: pyproj.CRS | None, nominal_scale: np.ndarray, position: np.ndarray
) -> np.ndarray:
    """Return the metres (3,) on the ground in one unit of each axis, at `position` (3,).

    That is `nominal_scale`, unless `crs` is in degrees or distorts lengths, as Web Mercator does.
    """
    if not crs or not (crs.is_projected or crs.is_geographic):
        return nominal_scale
    crs = get_horizontal_crs(crs)
    geodetic_crs, ellipsoid = crs.geodetic_crs, crs.get_geod()
    if not geodetic_crs or not ellipsoid:
        return nominal_scale
    step = 1e-4 if crs.is_geographic else 10.0
    x, y = (position[:2] + step * np.array([(0, 0), (1, 0), (0, -1)])).T
    try:
        if crs.is_projected:
            x, y = pyproj.Transformer.from_crs(crs, geodetic_crs, always_xy=True).transform(x, y)
    except pyproj.exceptions.ProjError:
        return nominal_scale
    lon, lat = np.degrees(geodetic_crs.axis_info[0].unit_conversion_factor) * np.array([x, y])
    scale = np.r_[
        ellipsoid.inv(lon[[0, 0]], lat[[0, 0]], lon[1:], lat[1:])[2] / step, nominal_scale[2]
    ]
    if crs.is_geographic:
        if not (abs(lon[0]) <= 360 and abs(lat[0]) <= 90 and scale[0] > _MIN_METRES_PER_DEGREE):
            raise InputError(
                f"The coordinates {position[0]:.6g}, {position[1]:.6g} are no longitude and "
                f"latitude in {crs.name}; give the cloud's true CRS with --cloud-crs."
            )
        return scale
    is_distorted = MAX_IGNORED_DISTORTION < np.abs(scale / nominal_scale - 1).max() < np.inf
    return scale if is_distorted and _is_in_area_of_use(crs, lon[0], lat[0]) else nominal_scale


def _is_in_area_of_use(crs: pyproj.CRS, longitude: float, latitude: float) -> bool:
    """Local coordinates under a national CRS lie far outside it, where distortion means nothing."""
    authority = None if crs.area_of_use else crs.to_authority()
    area = (pyproj.CRS.from_authority(*authority) if authority else crs).area_of_use
    if not area:
        return True
    margin = _AREA_OF_USE_MARGIN_DEGREES
    width = (area.east - area.west) % 360 or 360
    return bool(
        area.south - margin <= latitude <= area.north + margin
        and (longitude - area.west + margin) % 360 <= width + 2 * margin
    )
