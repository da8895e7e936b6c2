"""Writes COPC 1.0 (https://copc.io) with a few blocks in memory at a time."""

import copy
import struct
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import laspy
import lazrs
import numpy as np

from ..jit import in_threads, kernel
from ..reporting import Reporter
from ..running.crew import BLOCKS_AT_ONCE
from .blocks import CUBE_BITS, Block, Cube, IndexedCloud
from .las_writer import point_at_waveforms
from .layout import EVLR_HEADER_BYTES, OutputLayout

Node = tuple[int, int, int, int]  # level, x, y, z

LEAF_POINTS, _MIN_LEAF_POINTS = 100_000, 5000
GRID_BITS = 7  # A node that is not a leaf keeps one point per cell of a 128-cubed grid.
_BATCH_POINTS = 500_000


def write_copc(path: Path, cloud: IndexedCloud, layout: OutputLayout, report: Reporter) -> None:
    """The blocks must hold their `results`."""
    header, corner, side = copy.deepcopy(layout.header), cloud.cube.corner, cloud.cube.size.max()
    point_format = header.point_format
    laz = lazrs.LazVlr.new_for_compression(point_format.id, point_format.num_extra_bytes, True)
    header.vlrs.insert(0, laspy.VLR("copc", 1, "COPC info", bytes(160)))
    header.vlrs.insert(1, laspy.VLR("laszip encoded", 22204, "LAZ", laz.record_data()))
    header.are_points_compressed = True
    header.partial_reset()

    with path.open("w+b") as file:
        header.write_to(file, encoding_errors="ignore")
        compressor = lazrs.ParLasZipCompressor(file, laz)
        compressor.reserve_offset_to_chunk_table()
        nodes: list[Node] = []
        for batch in _batches(_nodes(cloud, layout)):
            compressor.compress_chunks([records.view(np.uint8) for _, records in batch])
            for node, records in batch:
                nodes.append(node)
                header.grow(laspy.PackedPointRecord(records, point_format))
            report.progress("write", header.point_count / layout.header.point_count)
        compressor.done()
        if not nodes:
            header.mins = header.maxs = corner

        file.seek(header.offset_to_point_data)
        hierarchy, offset = bytearray(), header.offset_to_point_data + 8
        for node, (count, size) in zip(nodes, lazrs.read_chunk_table(file, laz)):
            hierarchy += struct.pack("<4iQ2i", *node, offset, size, count)
            offset += size
        hierarchy = hierarchy or bytearray(32)  # An empty cloud has a root node with no points.
        header.evlrs.insert(0, laspy.VLR("copc", 1000, "EPT hierarchy", bytes(hierarchy)))
        header.start_of_first_evlr = file.seek(0, 2)
        header.number_of_evlrs = len(header.evlrs)
        header.evlrs.write_to(file, as_extended=True, encoding_errors="ignore")
        point_at_waveforms(header)

        header.vlrs[0].record_data = struct.pack(
            "<5d2Q2d88x",
            *(corner + side / 2),
            side / 2,
            side / 2**GRID_BITS,
            header.start_of_first_evlr + EVLR_HEADER_BYTES,
            len(hierarchy),
            header.min_gps_time,
            header.max_gps_time,
        )
        file.seek(0)
        header.write_to(file, ensure_same_size=True, encoding_errors="ignore")


def _nodes(cloud: IndexedCloud, layout: OutputLayout) -> Iterator[tuple[Node, np.ndarray]]:
    """Each node with its records. Nodes that span blocks collect on disk until the end."""
    wide: dict[Node, Path] = {}
    blocks = list(cloud.all_blocks.values())
    for start in range(0, len(blocks), BLOCKS_AT_ONCE):
        some = in_threads(partial(_nodes_of, cloud, layout), blocks[start : start + BLOCKS_AT_ONCE])
        for node, records in chain(*some):
            if node[0] >= cloud.cube.level and _is_aligned(cloud):
                yield node, records
            else:
                mode = "ab" if node in wide else "wb"  # A stopped run may have left the file.
                with wide.setdefault(node, cloud.folder / f"node-{len(wide)}").open(mode) as file:
                    file.write(records.data)
    for node, path in wide.items():
        yield node, np.fromfile(path, layout.header.point_format.dtype())


def _is_aligned(cloud: IndexedCloud) -> bool:
    """Return whether blocks are columns of COPC's octree, which is a cube in the cloud's units.

    In degrees, that cube is as wide as the cloud is high, and a node of any level spans blocks.
    """
    return bool(np.ptp(cloud.cube.size) == 0)


def _nodes_of(
    cloud: IndexedCloud, layout: OutputLayout, block: Block
) -> list[tuple[Node, np.ndarray]]:
    source_records = cloud.records(block)
    records = layout.points(source_records, block.mapped("results")).array
    is_aligned = _is_aligned(cloud)
    cube = Cube(cloud.cube.corner, np.full(3, cloud.cube.size.max()), cloud.cube.level * is_aligned)
    leaf_size = (
        LEAF_POINTS if is_aligned else max(LEAF_POINTS // len(cloud.all_blocks), _MIN_LEAF_POINTS)
    )
    steps = cube.steps(cloud.source.world(source_records))
    owners = np.zeros(2 ** (3 * GRID_BITS), np.uint32)
    rows = np.arange(len(steps), dtype=np.int32)
    nodes = _split((0, 0, 0, 0), rows, steps, cube.level, leaf_size, owners)
    return [(node, records.take(rows)) for node, rows in nodes]


def _split(
    node: Node,
    rows: np.ndarray,
    steps: np.ndarray,
    min_level: int,
    leaf_size: int,
    owners: np.ndarray,
) -> Iterator[tuple[Node, np.ndarray]]:
    """Share `rows` between a node and its descendants. Their order, which packs best, stays."""
    level, x, y, z = node
    if level >= min_level and (len(rows) <= leaf_size or level + GRID_BITS >= CUBE_BITS):
        yield node, rows
        return
    shared, ends = _share(rows, steps, CUBE_BITS - level - GRID_BITS, owners)
    *octants, own = np.split(shared, ends[:-1])
    yield node, own
    for octant, members in enumerate(octants):
        if len(members):
            child = (
                level + 1,
                2 * x + (octant >> 2),
                2 * y + (octant >> 1 & 1),
                2 * z + (octant & 1),
            )
            yield from _split(child, members, steps, min_level, leaf_size, owners)


@kernel
def _share(
    rows: np.ndarray, steps: np.ndarray, shift: int, owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows by octant, and last the one that stays in each cell, and where those nine lots end.

    The one that stays has the highest scrambled row. `owners` is all zero, and is left so.
    """
    cells, lots, last = (
        np.empty(len(rows), np.int32),
        np.empty(len(rows), np.uint8),
        2**GRID_BITS - 1,
    )
    marks, ends = ((rows + 1) * 2654435761).astype(np.uint32), np.zeros(10, np.int64)
    for n, row in enumerate(rows):
        x, y, z = (
            steps[row, 0] >> shift & last,
            steps[row, 1] >> shift & last,
            steps[row, 2] >> shift & last,
        )
        cells[n], half = (x << GRID_BITS | y) << GRID_BITS | z, GRID_BITS - 1
        lots[n] = (x >> half) << 2 | (y >> half) << 1 | z >> half
        owners[cells[n]] = max(owners[cells[n]], marks[n])
    for n in range(len(rows)):
        if owners[cells[n]] == marks[n]:
            lots[n], owners[cells[n]] = 8, 0
        ends[lots[n] + 1] += 1
    ends, shared = np.cumsum(ends)[:9], np.empty_like(rows)
    for n, row in enumerate(rows):
        shared[ends[lots[n]]] = row
        ends[lots[n]] += 1
    return shared, ends


def _batches(nodes: Iterator[tuple[Node, np.ndarray]]) -> Iterator[list[tuple[Node, np.ndarray]]]:
    """Enough nodes at once to keep the compressor's threads busy."""
    batch, points = [], 0
    for node, records in nodes:
        batch.append((node, records))
        points += len(records)
        if points >= _BATCH_POINTS:
            yield batch
            batch, points = [], 0
    if batch:
        yield batch
