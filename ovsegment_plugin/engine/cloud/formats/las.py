"""Reads LAS, LAZ and COPC."""

from collections.abc import Iterator
from pathlib import Path

import laspy
import lazrs
import numpy as np
from laspy.vlrs.known import ExtraBytesVlr

from ..source import MAX_POINTS

SAMPLE_POINT_COUNT = 1000


class LasReader:
    def __init__(self, path: Path) -> None:
        self.files = [path]
        with laspy.open(path) as reader:
            self.header = header = reader.header
        if not (np.isfinite([header.scales, header.offsets]).all() and header.scales.all()):
            raise ValueError("its scale or offset is not a usable number")
        if _count_storable_points(path) < header.point_count <= MAX_POINTS:
            raise EOFError("it holds fewer points than its header says")
        _merge_extra_bytes_records(header)

    def read_chunks(self, chunk_size: int) -> Iterator[np.ndarray]:
        with laspy.open(self.files[0]) as reader:
            for points in reader.chunk_iterator(chunk_size):
                yield points.array.view(self.header.point_format.dtype())

    def read_sample(self) -> np.ndarray:
        # The parallel decompressor would decode a whole chunk.
        with laspy.open(self.files[0], laz_backend=laspy.LazBackend.Lazrs) as reader:
            return reader.read_points(SAMPLE_POINT_COUNT).array


def _count_storable_points(path: Path) -> float:
    """Return the most that the file can hold, by its size or by its table of compressed chunks."""
    size = path.stat().st_size
    with path.open("rb") as file:
        header = laspy.LasHeader.read_from(file)
        if not header.are_points_compressed:
            return (size - header.offset_to_point_data) // header.point_format.size
        record = header.vlrs.get("LasZipVlr")[0].record_data
        file.seek(header.offset_to_point_data)
        table = int.from_bytes(file.read(8), "little", signed=True)
        # The oldest compressor has no table, and a writer that could not seek does not point to it.
        if record[0] == 1 or table <= header.offset_to_point_data or not header.point_count:
            return np.inf
        if table > size:
            return 0
        file.seek(header.offset_to_point_data)
        return sum(count for count, _ in lazrs.read_chunk_table(file, lazrs.LazVlr(record)))


def _merge_extra_bytes_records(header: laspy.LasHeader) -> None:
    """Declare all extra dimensions in one VLR. laspy reads only the first, and no EVLR.

    PDAL and others append a record for the dimensions that they add, or repeat the whole list.
    """
    record_lists = (header.vlrs, header.evlrs or [])
    records = [vlr for vlrs in record_lists for vlr in vlrs if isinstance(vlr, ExtraBytesVlr)]
    if not records or (len(records) == 1 and header.vlrs.get("ExtraBytesVlr")):
        return
    merged, point_format = ExtraBytesVlr(), laspy.PointFormat(header.point_format.id)
    entries = {entry.name: entry for vlr in records for entry in vlr.extra_bytes_structs}
    merged.extra_bytes_structs = list(entries.values())
    dimensions = merged.type_of_extra_dims()
    byte_count = header.point_format.num_extra_bytes
    undeclared_count = byte_count - sum(dimension.type.itemsize for dimension in dimensions)
    if undeclared_count < 0:
        return
    if undeclared_count:
        dimensions.append(laspy.ExtraBytesParams("ExtraBytes", f"{undeclared_count}u1"))
    for dimension in dimensions:
        point_format.add_extra_dimension(dimension)
    header.point_format = point_format
    for vlrs in record_lists:
        vlrs[:] = [vlr for vlr in vlrs if not isinstance(vlr, ExtraBytesVlr)]
    header.vlrs.append(merged)
