"""The header and point records of an output: all that the source had, and the labels."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import laspy
import numpy as np
import pyproj
from laspy.vlrs.known import WktCoordinateSystemVlr
from laspy.vlrs.vlrlist import VLRList

from ...contract.classes import ClassRow
from ...contract.known_classes import OVERLAP_CODE
from ..ownership import SOFTWARE_NAME
from ..reporting import Reporter
from .blocks import IndexedCloud
from .crs import format_wkt, stated_wkt
from .point_filter import SCAN_ANGLE_STEP_DEGREES
from .provenance import USER_ID, Provenance, read_provenance
from .source import Source

RESULT = np.dtype([(name, "u1") for name in ("classification", "confidence", "views", "label")])
WAVEFORM_RECORD = ("LASF_Spec", 65535)
EVLR_HEADER_BYTES = 60

_ADDED = {
    "confidence": "Share of the vote, 0 to 100",
    "views": "Views that voted",
    "label": "Row in the class list, 0: none",
    "previous_class": "Class in the input",
}
_WIDE_FORMAT = {0: 6, 1: 6, 2: 7, 3: 7, 4: 9, 5: 10}
_COPC_FORMAT = {0: 6, 1: 6, 2: 7, 3: 7, 4: 6, 5: 7, 9: 6, 10: 8}
_BIT_FIELDS = (
    "return_number",
    "number_of_returns",
    "scan_direction_flag",
    "edge_of_flight_line",
    "synthetic",
    "key_point",
    "withheld",
)
_ADJUSTED_GPS_TIME_OFFSET = 1000  # in units of 10**6 seconds
_EXTRA_BYTES_RECORD = ("LASF_Spec", 4)


def choose_point_format(input_format_id: int, table: Sequence[ClassRow], copc: bool) -> int:
    """Return the output's point format. Formats 0 to 5 hold codes up to 31."""
    if copc:
        return _COPC_FORMAT.get(input_format_id, input_format_id)
    if any(row.code > 31 for row in table):
        return _WIDE_FORMAT.get(input_format_id, input_format_id)
    return input_format_id


class OutputLayout:
    """Builds the output's header, and its records from the source's.

    With no `run`, nothing was classified, and what an earlier run added and recorded stays.
    """

    def __init__(
        self,
        cloud: IndexedCloud,
        table: Sequence[ClassRow],
        run: dict[str, Any] | None,
        *,
        copc: bool,
        add_dimensions: bool,
        report: Reporter,
    ) -> None:
        self._source = source = cloud.source
        old = source.header.point_format
        format_id = choose_point_format(old.id, table, copc)
        self._is_classified_here = run is not None

        # What an earlier run added describes labels that are now replaced.
        earlier = read_provenance(source.header)
        self._stale = set(earlier.dimensions.values()) if earlier and run is not None else set()
        # The codes from before the first run are the only copy of the supplier's classes.
        original_codes = earlier and earlier.dimensions.get("previous_class")
        self._original_codes = original_codes if original_codes in old.dimension_names else None
        new = laspy.PointFormat(format_id)
        new.dimensions.extend(dim for dim in old.extra_dimensions if dim.name not in self._stale)
        if old.has_waveform_packet and not new.has_waveform_packet:
            for name in laspy.point.dims.WAVEFORM_FIELDS_NAMES:
                new.add_extra_dimension(laspy.ExtraBytesParams(name, old.dtype()[name]))

        self._added: dict[str, str] = {}
        classified = self._original_codes or not cloud.codes_in_use <= {0, 1}
        for name, description in _ADDED.items() if add_dimensions else ():
            if classified or name != "previous_class":
                self._added[name] = _unused_name(name, new, report)
                new.add_extra_dimension(
                    laspy.ExtraBytesParams(self._added[name], "u1", description)
                )
        self.header = _header(source, new, copc)
        record = Provenance(list(table), self._added, run or {})
        if earlier and run is None:
            record = replace(earlier, classes=list(table))
        if table:
            self.header.vlrs.extend(record.to_vlrs())

    def points(self, records: np.ndarray, results: np.ndarray) -> laspy.PackedPointRecord:
        """Output points from source `records` and their `results` (of type RESULT)."""
        old = self._source.fields(records)
        new = laspy.PackedPointRecord.zeros(len(records), self.header.point_format)
        widened = old.point_format.id < 6 <= new.point_format.id
        for name in set(old.array.dtype.names) & set(new.array.dtype.names) - self._stale:
            if not (widened and name == "bit_fields"):
                new.array[name] = records[name]
        if widened:
            for name in _BIT_FIELDS:
                new[name] = np.asarray(old[name])
            new["scan_angle"] = np.round(records["scan_angle_rank"] / SCAN_ANGLE_STEP_DEGREES)
        old_codes = np.asarray(old["classification"])
        if widened or (self._is_classified_here and new.point_format.id >= 6):
            is_overlap = (old_codes == OVERLAP_CODE) & (
                widened or results["classification"] != old_codes
            )
            new["overlap"] = np.asarray(new["overlap"]) | is_overlap
        if (
            self._source.header.version.minor >= 5 > self.header.version.minor
            and self._source.header.global_encoding.gps_time_offset
        ):
            offset = self._source.header.gps_time_offset - _ADJUSTED_GPS_TIME_OFFSET
            new.array["gps_time"] += offset * 1e6
        new["classification"] = results["classification"]
        previous = records[self._original_codes] if self._original_codes else old_codes
        for name, stored in self._added.items():
            new.array[stored] = previous if name == "previous_class" else results[name]
        return new


def _unused_name(name: str, point_format: laspy.PointFormat, report: Reporter) -> str:
    stored = name
    while stored in {taken.lower() for taken in point_format.dimension_names}:
        stored = f"ov_{stored}"
    if stored != name:
        report.warn(f'The cloud has its own "{name}", which is kept; ours is named "{stored}".')
    return stored


def _header(source: Source, point_format: laspy.PointFormat, copc: bool) -> laspy.LasHeader:
    old = source.header
    header = copy.deepcopy(old)
    header.evlrs = VLRList([*(header.evlrs or []), *_old_waveform_record(source)])
    version = max(old.version, laspy.header.Version(1, 1))  # laspy does not write LAS 1.0.
    if copc or (version.minor < 4 and (point_format.id >= 6 or header.evlrs)):
        version = laspy.header.Version(1, 4)
    header.set_version_and_point_format(version, point_format)
    header.generating_software = SOFTWARE_NAME
    if version.minor < 5 <= old.version.minor and old.global_encoding.gps_time_offset:
        header.global_encoding.gps_time_offset = False
        header.global_encoding.gps_time_type = laspy.header.GpsTimeType.STANDARD
    header.start_of_waveform_data_packet_record = 0

    declared = _declared_dimensions(old, header)
    for records in (header.vlrs, header.evlrs):
        records[:] = [
            vlr
            for vlr in records
            if vlr.user_id not in ("copc", "laszip encoded", USER_ID)
            and (vlr.user_id, vlr.record_id) != _EXTRA_BYTES_RECORD
        ]
    if declared:
        header.vlrs.append(laspy.VLR(*_EXTRA_BYTES_RECORD, "Extra Bytes Record", declared))

    # Formats from 6 on must state their CRS as WKT. With GeoTIFF keys, QGIS shows none.
    if point_format.id >= 6:
        header.global_encoding.wkt = True
        if source.crs and not stated_wkt(old):
            header.vlrs[:] = [vlr for vlr in header.vlrs if vlr.user_id != "LASF_Projection"]
            header.vlrs.append(WktCoordinateSystemVlr(_wkt(source, source.crs)))
    return header


def _wkt(source: Source, crs: pyproj.CRS) -> str:
    """Return the CRS as WKT, with any unit of heights that it does not state itself."""
    wkt = format_wkt(crs)
    across, _, up = source.units.get_nominal_scale().tolist()
    if len(crs.axis_info) > 2 or np.isclose(across, up):
        return wkt
    heights = f'VERT_CS["unknown",VERT_DATUM["unknown",2005],UNIT["unit",{up!r}],AXIS["Up",UP]]'
    return format_wkt(pyproj.crs.CompoundCRS("unknown", [crs, pyproj.CRS(heights)]))


def _declared_dimensions(old: laspy.LasHeader, new: laspy.LasHeader) -> bytes:
    """The extra bytes record, keeping the source's own entries.

    laspy would drop their no-data values, and take minimum and maximum from one point.
    """
    originals = {
        entry.name: entry
        for vlr in old.vlrs.get("ExtraBytesVlr")
        for entry in vlr.extra_bytes_structs
        if entry.description.decode(errors="replace") not in _ADDED.values()
    }
    entries = [entry for vlr in new.vlrs.get("ExtraBytesVlr") for entry in vlr.extra_bytes_structs]
    if not originals and [entry.name for entry in entries] == [b"ExtraBytes"]:
        return b""  # laspy's name for bytes that the source never declared
    for entry in entries:
        if entry.data_type:
            entry.options &= ~(entry.MIN_BIT_MASK | entry.MAX_BIT_MASK)
    return b"".join(bytes(originals.get(entry.name, entry)) for entry in entries)


def _old_waveform_record(source: Source) -> list[laspy.VLR]:
    """LAS 1.3 keeps waveforms in one extended record after the points, which laspy skips."""
    start = source.header.start_of_waveform_data_packet_record
    last_start = source.path.stat().st_size - EVLR_HEADER_BYTES
    if source.header.version.minor != 3 or not 0 < start < last_start:
        return []
    with source.path.open("rb") as file:
        file.seek(start + EVLR_HEADER_BYTES)
        return [laspy.VLR(*WAVEFORM_RECORD, "Waveform data packets", file.read())]
