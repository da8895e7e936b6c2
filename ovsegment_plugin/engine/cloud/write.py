"""The write stage for one file: the cloud, its style and the run's summary."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import laspy
import numpy as np

from ...contract.atomic_write import publish_files
from ...contract.classes import ClassRow
from ...contract.job import Job
from ...contract.outputs import index_path, is_copc, split_name, style_path
from ..ownership import SOFTWARE_NAME, check_replaceable, sign_cloud
from ..qml import choose_style_path
from ..reporting import Reporter
from .blocks import IndexedCloud
from .codes import Counts
from .copc_writer import write_copc
from .las_writer import write_las
from .layout import OutputLayout
from .provenance import read_provenance
from .style import format_style, legend


def write_result(
    job: Job,
    cloud: IndexedCloud,
    table: Sequence[ClassRow],
    run: dict[str, Any],
    counts: Counts,
    report: Reporter,
) -> dict[str, Any]:
    """Write the cloud and its style, and return the summary. Blocks must hold their `results`."""
    output = Path(job.output)
    draft = cloud.folder / f"result{split_name(output)[1]}"
    write_cloud(cloud, table, run, job.extra_dimensions, draft, output, report)
    paths = publish_cloud(draft, output, create_style(cloud, table, counts), job.overwrite, report)
    return paths | summarise(table, counts)


def publish_cloud(
    draft: Path, output: Path, style: bytes, overwrite: bool, report: Reporter
) -> dict[str, Any]:
    """Move `draft` to `output` and write its style. Return the summary's keys for both."""
    check_replaceable(output, overwrite)
    style_output = choose_style_path(output, report)
    styles = {style_output: style} if style_output else {}
    publish_files({**styles, output: draft}, find_stale_index(output, report))
    return {"output": str(output), "style": str(style_output or style_path(output))}


def write_cloud(
    cloud: IndexedCloud,
    table: Sequence[ClassRow],
    run: dict[str, Any] | None,
    extra_dimensions: bool,
    draft: Path,
    output: Path,
    report: Reporter,
) -> None:
    """Write the `draft` that is to become `output`. The blocks must hold their `results`."""
    copc = is_copc(output)
    add = run is not None and (copc or extra_dimensions)
    layout = OutputLayout(cloud, table, run, copc=copc, add_dimensions=add, report=report)
    (write_copc if copc else write_las)(draft, cloud, layout, report)
    sign_cloud(draft)
    if not copc:
        declared = layout.header.vlrs.get_by_id("LASF_Spec", [4])
        if declared and layout.header.version.minor >= 4:
            report.warn(
                f"QGIS cannot open {output.name}, a plain LAS 1.4 file with extra dimensions; "
                "write .copc.laz to see it there."
            )
    if layout.header.global_encoding.waveform_data_packets_external:
        report.warn(f"The waveforms stay in the input's .wdp file; copy it beside {output.name}.")


def create_style(cloud: IndexedCloud, table: Sequence[ClassRow], counts: Counts) -> bytes:
    earlier, present = read_provenance(cloud.source.header), np.flatnonzero(counts.by_code).tolist()
    return format_style(legend(table, present, earlier.classes if earlier else ()))


def summarise(table: Sequence[ClassRow], counts: Counts) -> dict[str, Any]:
    return {
        "points": int(counts.by_code.sum()),
        "classes": [
            {
                **{"name": row.name, "code": row.code, "colour": row.colour},
                **{"points": int(counts.by_label[label]), "area": round(counts.areas[label], 1)},
            }
            for label, row in enumerate(table, 1)
        ],
        "unlabelled": int(counts.by_label[0]),
        "in_area": counts.selected,
        "unseen": counts.unseen,
        "filled": counts.filled,
        "noise": counts.noise,
        "protected": counts.protected,
    }


def find_stale_index(output: Path, report: Reporter) -> list[Path]:
    """Return QGIS's index of the LAS or LAZ at `output`, if any. QGIS never refreshes it."""
    index = index_path(output)
    if is_copc(output) or not index.exists():
        return []
    if _is_index_of_earlier_result(index, output):
        return [index]
    report.warn(
        f"QGIS will draw {index.name} in place of {output.name}, taking it for its index; "
        "rename one of them."
    )
    return []


def _is_index_of_earlier_result(index: Path, result: Path) -> bool:
    """An index is younger than its cloud and as large. It keeps our checksum, but no record."""
    try:
        with laspy.open(index) as indexed, laspy.open(result) as plain:
            software = plain.header.generating_software
            has_same_checksum = (
                software.startswith(f"{SOFTWARE_NAME} ")
                and indexed.header.generating_software == software
            )
            return (
                (has_same_checksum or read_provenance(plain.header) is not None)
                and read_provenance(indexed.header) is None
                and indexed.header.point_count == plain.header.point_count
                and index.stat().st_mtime >= result.stat().st_mtime
            )
    except OSError, ValueError, laspy.LaspyException:
        return False
