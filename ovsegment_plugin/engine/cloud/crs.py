"""Reads, compares and writes the coordinate reference system of a cloud."""

import io
from dataclasses import dataclass

import laspy
import numpy as np
import pyproj
from laspy.vlrs.known import WktCoordinateSystemVlr

from ...contract.errors import InputError

_VERTICAL_CRS_KEY, _VERTICAL_UNIT_KEY = 4096, 4099
_GEOTIFF_RECORD_IDS, _WKT_RECORD_IDS = (34735, 34736, 34737), (2111, 2112)
_METRES_BY_UNIT_CODE = {9001: 1.0, 9002: 0.3048, 9003: 1200 / 3937}


@dataclass(frozen=True)
class Frame:
    """The engine's frame: metres from the cloud's lowest corner. Both arrays have shape (3,)."""

    origin: np.ndarray
    metres_per_unit: np.ndarray

    def world_to_local(self, xyz: np.ndarray) -> np.ndarray:
        local = np.empty(np.shape(xyz))
        for axis in range(3):  # numpy is slow along so short an axis.
            local[..., axis] = (xyz[..., axis] - self.origin[axis]) * self.metres_per_unit[axis]
        return local

    def local_to_world(self, xyz: np.ndarray) -> np.ndarray:
        return xyz / self.metres_per_unit + self.origin


def stated_wkt(header: laspy.LasHeader) -> str:
    records = [*header.vlrs, *(header.evlrs or [])]
    wkt = WktCoordinateSystemVlr
    return next((vlr.string for vlr in records if isinstance(vlr, wkt) and vlr.string.strip()), "")


def read_crs(header: laspy.LasHeader) -> pyproj.CRS | None:
    """Return the CRS of the record that the header's WKT bit selects, or else of the other one.

    A WKT record that was not used is removed from `header`, so that it cannot govern an output.
    Raises pyproj's CRSError if there is a record and none is readable.
    """
    from_wkt, failure = None, None
    try:
        from_wkt = _read_wkt_crs(header)
    except pyproj.exceptions.CRSError as error:
        failure = error
    if from_wkt and header.global_encoding.wkt:
        return from_wkt
    from_keys = _read_geotiff_crs(header)
    if not from_keys:
        if failure:
            raise failure
        return from_wkt
    # Where both agree, a compound WKT adds the datum and the unit of heights.
    if from_wkt and from_wkt.is_compound and is_same_crs(from_wkt, from_keys, header.mins):
        return from_wkt
    _remove_records(header, _WKT_RECORD_IDS)
    header.global_encoding.wkt = False
    return from_keys


def replace_crs(header: laspy.LasHeader, text: str) -> pyproj.CRS:
    """Parse `text` and store that CRS in `header`, so that the output states it too."""
    try:
        crs = pyproj.CRS.from_user_input(text)
    except pyproj.exceptions.CRSError as error:
        raise InputError(
            f'"{text[:40]}" is not a known CRS; give a code such as EPSG:32615.'
        ) from error
    _remove_records(header, _GEOTIFF_RECORD_IDS + _WKT_RECORD_IDS)
    if (
        header.point_format.id < 6
        and crs.is_projected
        and len(crs.axis_info) == 2
        and crs.to_epsg()
    ):
        header.global_encoding.wkt = False
        header.add_crs(crs)
    else:
        header.global_encoding.wkt = header.version.minor >= 4
        header.vlrs.append(WktCoordinateSystemVlr(format_wkt(crs)))
    return crs


def format_wkt(crs: pyproj.CRS) -> str:
    """Return WKT 1, which LAS 1.4 specifies, or WKT 2 for a CRS that WKT 1 cannot express."""
    try:
        return crs.to_wkt("WKT1_GDAL")
    except pyproj.exceptions.CRSError:
        return crs.to_wkt()


def get_horizontal_crs(crs: pyproj.CRS) -> pyproj.CRS:
    """Return the horizontal part of `crs`, without any shift to WGS 84."""
    crs = crs.sub_crs_list[0] if crs.is_compound else crs
    return (crs.source_crs if crs.is_bound and crs.source_crs else crs).to_2d()


def is_same_crs(first: pyproj.CRS, second: pyproj.CRS, position: np.ndarray) -> bool:
    """Return whether coordinates near `position` (3,) mean the same in both, however spelt."""
    vertical_datums = [
        crs.sub_crs_list[-1].datum.name.casefold()  # type: ignore[union-attr]
        for crs in (first, second)
        if crs.is_compound and crs.sub_crs_list[-1].to_epsg()
    ]
    if len(set(vertical_datums)) > 1:
        return False
    first, second = get_horizontal_crs(first), get_horizontal_crs(second)
    if first.equals(second, ignore_axis_order=True):
        return True
    try:
        # Two named datums with no known shift between them would also leave the position unmoved.
        is_named = all(crs.geodetic_crs and crs.geodetic_crs.to_epsg() for crs in (first, second))
        transformer = pyproj.Transformer.from_crs(
            first, second, always_xy=True, allow_ballpark=not is_named
        )
    except pyproj.exceptions.ProjError:
        return False
    tolerance = 1e-8 if first.is_geographic else 1e-3
    return np.allclose(transformer.transform(*position[:2]), position[:2], rtol=0, atol=tolerance)


def _remove_records(header: laspy.LasHeader, record_ids: tuple[int, ...]) -> None:
    for records in (header.vlrs, header.evlrs or []):
        records[:] = [
            vlr
            for vlr in records
            if vlr.user_id not in ("LASF_Projection", "liblas") or vlr.record_id not in record_ids
        ]


def _read_wkt_crs(header: laspy.LasHeader) -> pyproj.CRS | None:
    wkt = stated_wkt(header)
    return pyproj.CRS.from_wkt(wkt) if wkt else None


def _read_geotiff_crs(header: laspy.LasHeader) -> pyproj.CRS | None:
    crs = _horizontal_crs_from_keys(header)
    vertical = _geo_key(header, _VERTICAL_CRS_KEY)
    # Old files put datum codes in this key too, which name no CRS.
    if crs and str(vertical) in pyproj.get_codes("EPSG", "VERTICAL_CRS", allow_deprecated=True):
        heights = pyproj.CRS.from_epsg(vertical)
        unit = _METRES_BY_UNIT_CODE.get(_geo_key(header, _VERTICAL_UNIT_KEY))
        if unit is None or np.isclose(unit, heights.axis_info[0].unit_conversion_factor):
            # As a plain CRS, since `to_2d` fails on the subclass.
            both = pyproj.crs.CompoundCRS(f"{crs.name} + {heights.name}", [crs, heights])
            return pyproj.CRS(both.to_wkt())
    return crs


def read_height_unit(header: laspy.LasHeader, crs: pyproj.CRS | None) -> float | None:
    """Return the metres in one unit of z, if the CRS or a GeoTIFF key states it."""
    if crs and len(crs.axis_info) > 2:
        return crs.axis_info[2].unit_conversion_factor
    return _METRES_BY_UNIT_CODE.get(_geo_key(header, _VERTICAL_UNIT_KEY))


def _geo_key(header: laspy.LasHeader, key_id: int) -> int:
    keys = (key for vlr in header.vlrs.get("GeoKeyDirectoryVlr") for key in vlr.geo_keys)
    return next((int(key.value_offset) for key in keys if key.id == key_id), 0)


def _horizontal_crs_from_keys(header: laspy.LasHeader) -> pyproj.CRS | None:
    """GDAL reads the keys, from a one-pixel TIFF. laspy takes a custom projection for degrees."""
    records = {
        vlr.record_id: vlr.record_data_bytes() for vlr in header.vlrs.get_by_id("LASF_Projection")
    }
    if len(records.get(34735, b"")) < 16:
        return None
    import rasterio
    from PIL import Image, TiffImagePlugin, TiffTags

    # Some writers pad the directory with empty keys, which GDAL takes for damage.
    directory = np.frombuffer(records[34735], "<u2", len(records[34735]) // 8 * 4).reshape(-1, 4)
    keys = directory[1:][directory[1:, 0] > 0]
    doubles = records.get(34736, b"")
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, value in (
        (33550, TiffTags.DOUBLE, (1.0, 1.0, 0.0)),
        (33922, TiffTags.DOUBLE, (0.0, 0.0, 0.0, 1.0, 1.0, 0.0)),
        (34735, TiffTags.SHORT, (1, 1, 0, len(keys), *keys.ravel().tolist())),
        (34736, TiffTags.DOUBLE, tuple(np.frombuffer(doubles, "<f8", len(doubles) // 8).tolist())),
        (34737, TiffTags.ASCII, records.get(34737, b"").replace(b"\0", b"|")),
    ):
        if value:
            tags.tagtype[tag] = kind
            tags[tag] = value
    tiff = io.BytesIO()
    Image.new("L", (1, 1)).save(tiff, "TIFF", tiffinfo=tags)
    with (
        rasterio.Env(GTIFF_REPORT_COMPD_CS="NO"),
        rasterio.open(io.BytesIO(tiff.getvalue())) as raster,
    ):
        crs = pyproj.CRS.from_wkt(raster.crs.to_wkt()) if raster.crs else None
    # GDAL reads keys that name no projection, such as a unit alone, as an engineering CRS.
    return None if crs and crs.is_engineering and stated_wkt(header) else crs
