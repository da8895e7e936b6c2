"""Opens one point cloud in any supported format, and resolves its CRS and units."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pyproj

from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.outputs import EPT_METADATA
from ..reporting import Reporter
from .crs import read_crs, replace_crs
from .formats.las import LasReader
from .point_filter import PointFilter
from .provenance import read_provenance
from .source import MAX_POINTS, RecordReader, Source, damage_reported
from .units import Units, compute_ground_scale
lazy from .formats.ept import EptReader
lazy from .formats.ply import PlyReader

_UNSUPPORTED_FORMATS = {
    "E57": (".e57",),
    "ASCII XYZ": (".xyz", ".txt", ".csv", ".asc", ".pts", ".ptx", ".xyzrgb"),
    "PCD": (".pcd",),
    "BPF": (".bpf",),
    "Esri zLAS/LASD": (".zlas", ".lasd"),
    "Autodesk ReCap": (".rcp", ".rcs"),
    "OBJ/FBX/glTF": (".obj", ".fbx", ".gltf", ".glb"),
    "Potree/3D Tiles": (".json", ".js", ".pnts"),
    "ZIP/gzip/tar": (".zip", ".gz", ".7z", ".tar", ".rar"),
    "GeoTIFF": (".tif", ".tiff"),
}
_DEFAULT_OPTIONS = CloudOptions()


def open_source(
    path: Path,
    report: Reporter,
    options: CloudOptions = _DEFAULT_OPTIONS,
    may_be_empty: bool = False,
) -> Source:
    """Read the header, and raise InputError for a cloud that it shows to be unusable."""
    with damage_reported(path):
        reader = _create_reader(path / EPT_METADATA if path.is_dir() else path)
    header = reader.header
    if header.point_count == 0 and not may_be_empty:
        raise InputError(f"The cloud {path} has no points; choose another.")
    if header.point_count > MAX_POINTS:
        raise InputError(
            f"The cloud {path} claims {header.point_count:,} points, over the limit of "
            f"{MAX_POINTS:,}; split it into tiles."
        )
    try:
        crs = replace_crs(header, options.cloud_crs) if options.cloud_crs else read_crs(header)
    except pyproj.exceptions.CRSError:
        crs = None
        report.warn(f"The CRS of {path.name} cannot be read, so it is taken to be in metres.")
    if crs and crs.is_geocentric:
        raise InputError(
            f"The cloud {path} is geocentric, so its Z is no height; reproject it and its "
            "cameras to a CRS such as UTM."
        )

    units = Units.resolve(header, crs, options)
    if not (options.cloud_crs or options.units):
        units = _restore_recorded_units(units, header, options)
    point_filter = PointFilter.parse(options.filter, header) if options.filter.strip() else None
    scale = units.get_nominal_scale()
    source = Source(path, header, crs, scale, units, np.zeros(3), reader, point_filter=point_filter)
    if not header.point_count:
        return source
    with damage_reported(path):  # Header bounds may be stale, or stretched by one stray point.
        position = np.median(source.world(reader.read_sample()), axis=0)
    scale = compute_ground_scale(crs, scale, position)
    return replace(source, metres_per_unit=scale, position=position)


def describe_units(source: Source) -> dict[str, Any]:
    """Return the entry of a result's record for units that its header will not state."""
    is_stated = source.units == Units.resolve(source.header, source.crs, _DEFAULT_OPTIONS)
    return {} if is_stated else {"units": asdict(source.units)}


def _create_reader(path: Path) -> RecordReader:
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"LASF":
        return LasReader(path)
    if signature.startswith(b"ply"):
        return PlyReader(path)
    if path.name.lower() == EPT_METADATA:
        return EptReader(path)
    if path.suffix.lower() in (".las", ".laz", ".ply"):
        raise ValueError("it does not start with the signature of its format")
    names = (name for name, ends in _UNSUPPORTED_FORMATS.items() if path.suffix.lower() in ends)
    format_name = next(names, path.suffix or path.name)
    raise InputError(
        f"The cloud {path} is in a format that is not supported ({format_name}); convert it to "
        "LAS, LAZ or PLY, as with PDAL or CloudCompare."
    )


def _restore_recorded_units(units: Units, header: laspy.LasHeader, options: CloudOptions) -> Units:
    """A result keeps the units of its run, which its CRS may not state."""
    provenance = read_provenance(header)
    match provenance and provenance.run:
        case {"units": {"horizontal": horizontal, "vertical": vertical}} if all(
            value is None or (isinstance(value, float) and value > 0)
            for value in (horizontal, vertical)
        ):
            return Units(
                units.horizontal or horizontal,
                units.vertical if options.height_units else vertical or units.vertical,
            )
    return units
