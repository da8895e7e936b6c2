"""Converts named columns, as PLY and binary EPT store them, to LAS records."""

import re

import laspy
import numpy as np

from ..point_filter import SCAN_ANGLE_STEP_DEGREES

_ALIASES = {
    "r": "red",
    "g": "green",
    "b": "blue",
    "class": "classification",
    "infrared": "nir",
    "scananglerank": "scan_angle",
    "scanchannel": "scanner_channel",
}
_COLOUR_NAMES = ("red", "green", "blue", "nir")
_MAX_STEP_COUNT = 2**30


class ColumnConverter:
    """A column fills the LAS field of its name if its values fit, or else an extra dimension."""

    def __init__(self, value_ranges: dict[str, np.ndarray], point_count: int) -> None:
        """`value_ranges` has the minimum and maximum (2,) of each column, in its own dtype."""
        widest_format = laspy.PointFormat(8)
        field_names = {
            name.replace("_", "").lower(): name for name in widest_format.dimension_names
        }
        self._fields: dict[str, tuple[str, float]] = {}
        extra_dimensions = []
        for column, value_range in value_ranges.items():
            key = re.sub(r"^(scalar|diffuse)_|_", "", column.lower())
            name = _ALIASES.get(key) or field_names.get(key)
            factor = _choose_factor(name or "", value_range)
            is_free = all(name != field for field, _ in self._fields.values())
            if name and is_free and _fits_field(widest_format, name, value_range * factor):
                self._fields[column] = name, factor
            else:
                name = f"input_{column}"[:32] if name else column[:32]
                self._fields[column] = name, 1
                dtype = value_range.dtype.newbyteorder("<")
                extra_dimensions.append(laspy.ExtraBytesParams(name, dtype))

        columns = {name: column for column, (name, _) in self._fields.items()}
        if not set("XYZ") <= columns.keys():
            raise ValueError("it has no x, y and z, or some are not finite")
        format_id = 8 if "nir" in columns else 7 if "red" in columns else 6
        self.header = laspy.LasHeader(version="1.4", point_format=format_id)
        self.header.add_extra_dims(extra_dimensions)
        low, high = np.array([value_ranges[columns[axis]] for axis in "XYZ"], float).T
        # A cloud that is under one unit wide may be in degrees.
        finest = np.where(high - low < 1, 1e-9, 1e-4)
        self.header.scales = 10 ** np.ceil(
            np.log10(np.maximum((high - low + 1) / _MAX_STEP_COUNT, finest))
        )
        self.header.offsets, self.header.point_count = np.floor(low), point_count
        self.header.mins, self.header.maxs = low, high

    def convert(self, rows: np.ndarray) -> np.ndarray:
        """Return the LAS records (n,) of a structured array (n,)."""
        points = laspy.ScaleAwarePointRecord.zeros(len(rows), header=self.header)
        points["return_number"][:] = points["number_of_returns"][:] = 1
        for column, (name, factor) in self._fields.items():
            if name in ("X", "Y", "Z"):
                points[name.lower()] = rows[column].astype(float)
            elif name == "gps_time" or name in self.header.point_format.extra_dimension_names:
                points.array[name] = rows[column]
            else:
                points[name] = np.rint(rows[column] * np.float64(factor)).astype(np.int32)
        return points.array


def _choose_factor(name: str, value_range: np.ndarray) -> np.float64:
    """Return what scales a column to its LAS field, whose colours and intensity have 16 bits."""
    is_fraction = value_range.dtype.kind == "f" and value_range[0] >= 0 and value_range[1] <= 1
    if is_fraction and name in (*_COLOUR_NAMES, "intensity"):
        return np.float64(65535)
    if name in _COLOUR_NAMES and value_range.dtype.itemsize == 1:
        return np.float64(257)
    return np.float64(1 / SCAN_ANGLE_STEP_DEGREES if name == "scan_angle" else 1)


def _fits_field(point_format: laspy.PointFormat, name: str, value_range: np.ndarray) -> bool:
    if name in ("X", "Y", "Z"):
        return bool(np.isfinite(value_range).all())
    dimension = point_format.dimension_by_name(name)
    return bool(dimension.min <= value_range[0] and value_range[1] <= dimension.max)


def measure_ranges(rows: np.ndarray) -> dict[str, np.ndarray]:
    """Return the minimum and maximum (2,) of each numeric column of a structured array."""
    names = [name for name in rows.dtype.names or () if rows.dtype[name].kind in "iuf"]
    return {name: np.array([rows[name].min(), rows[name].max()]) for name in names}
