"""Writes LAS and LAZ in the source's point order."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import laspy
import numpy as np

from ...contract.errors import InputError
from ...contract.outputs import split_name
from ..reporting import Reporter
from .blocks import IndexedCloud
from .layout import EVLR_HEADER_BYTES, RESULT, WAVEFORM_RECORD, OutputLayout


def check_laz_can_hold(cloud: IndexedCloud, output: Path) -> None:
    """lazrs 0.8 garbles waveform packets when the scanner channel changes between points."""
    if split_name(output)[1] == ".laz" and cloud.source.header.point_format.id >= 9:
        channels = (
            cloud.source.fields(records)["scanner_channel"] for records in cloud.all_records()
        )
        if len({int(channel) for some in channels for channel in np.unique(some)}) > 1:
            raise InputError(
                f"{output.name} would lose the waveform packets of {cloud.source.path.name}, "
                "which has several scanner channels; write .copc.laz or .las."
            )


def write_las(path: Path, cloud: IndexedCloud, layout: OutputLayout, report: Reporter) -> None:
    """The blocks must hold their `results`."""
    header = layout.header
    with laspy.open(path, "w", header=header, encoding_errors="ignore") as writer:
        for records, results in in_source_order(cloud):
            writer.write_points(layout.points(records, results))
            report.progress("write", writer.header.point_count / header.point_count)
        if header.evlrs:
            writer.write_evlrs(header.evlrs)
            point_at_waveforms(writer.header)


def point_at_waveforms(header: laspy.LasHeader) -> None:
    """Once the EVLRs have their place, tell the header which of them holds the waveforms."""
    offset = header.start_of_first_evlr
    for record in header.evlrs:
        if (record.user_id, record.record_id) == WAVEFORM_RECORD:
            header.start_of_waveform_data_packet_record = offset
        offset += EVLR_HEADER_BYTES + len(record.record_data_bytes())


def in_source_order(cloud: IndexedCloud) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each chunk's records, and their results."""
    parts = defaultdict(list)
    for block in cloud.all_blocks.values():
        done = 0
        for chunk, start, stop in block.parts:
            parts[chunk].append((block, slice(start, stop), slice(done, done + stop - start)))
            done += stop - start
    for chunk in cloud.chunks:
        records = chunk.records(cloud.source.header.point_format.dtype())
        results, back = np.empty(len(records), RESULT), np.empty(len(records), np.int64)
        back[chunk.order] = np.arange(len(back))
        for block, there, own in parts[chunk]:
            results[there] = block.mapped("results")[own]
        yield records.take(back), results.take(back)
