"""Reads a local Entwine Point Tile data set (https://entwine.io) as one cloud."""

import copy
import json
from collections.abc import Iterator
from compression import zstd
from pathlib import Path

import laspy
import numpy as np

from ....contract.tables import read_text
from ..crs import replace_crs
from .columns import ColumnConverter, measure_ranges
from .las import SAMPLE_POINT_COUNT, LasReader

_SUFFIXES = {"laszip": ".laz", "binary": ".bin", "zstandard": ".zst"}
_DTYPE_KINDS = {"signed": "i", "unsigned": "u", "float": "f"}


class EptReader:
    def __init__(self, path: Path) -> None:
        metadata = json.loads(read_text(path))
        self._schema = metadata["schema"]
        point_counts = _read_hierarchy(path.parent / "ept-hierarchy")
        suffix = _SUFFIXES[metadata["dataType"]]
        self._nodes = [path.parent / "ept-data" / f"{key}{suffix}" for key in point_counts]
        self.files = [path, *self._nodes]
        if missing := next((node for node in self._nodes if not node.is_file()), None):
            raise ValueError(f"its node {missing.name} is missing")
        self._converter = None
        if suffix == ".laz":
            self.header = copy.deepcopy(LasReader(self._nodes[0]).header)
        else:
            ranges = [measure_ranges(self._read_rows(node)) for node in self._nodes]
            columns = {
                name: np.array([node_ranges[name] for node_ranges in ranges]) for name in ranges[0]
            }
            totals = {
                name: np.array([values.min(), values.max()]) for name, values in columns.items()
            }
            self._converter = ColumnConverter(totals, 0)
            self.header = self._converter.header
        self.header.point_count = sum(point_counts.values())
        self.header.mins, self.header.maxs = np.reshape(metadata["boundsConforming"], (2, 3))
        srs = metadata.get("srs") or {}
        codes = "+".join(str(srs[axis]) for axis in ("horizontal", "vertical") if srs.get(axis))
        if crs_text := srs.get("wkt") or (srs.get("horizontal") and f"{srs['authority']}:{codes}"):
            replace_crs(self.header, crs_text)

    def read_chunks(self, chunk_size: int) -> Iterator[np.ndarray]:
        pending, pending_count = [], 0
        for node in self._nodes:
            pending.append(self._read_node(node))
            pending_count += len(pending[-1])
            if pending_count >= chunk_size or node is self._nodes[-1]:
                yield np.concatenate(pending)
                pending, pending_count = [], 0

    def read_sample(self) -> np.ndarray:
        return self._read_node(self._nodes[0])[:SAMPLE_POINT_COUNT]

    def _read_node(self, path: Path) -> np.ndarray:
        if self._converter:
            return self._converter.convert(self._read_rows(path))
        points = laspy.read(path).points
        points.change_scaling(self.header.scales, self.header.offsets)
        return points.array.view(self.header.point_format.dtype())

    def _read_rows(self, path: Path) -> np.ndarray:
        """Return a binary node as a structured array, with scales and offsets applied."""
        content = path.read_bytes()
        stored_dtype = [
            (entry["name"], f"<{_DTYPE_KINDS[entry['type']]}{entry['size']}")
            for entry in self._schema
        ]
        stored = np.frombuffer(
            zstd.decompress(content) if path.suffix == ".zst" else content, stored_dtype
        )
        scaled = {
            entry["name"]: entry for entry in self._schema if {"scale", "offset"} & entry.keys()
        }
        rows = stored.astype(
            [(name, "f8" if name in scaled else kind) for name, kind in stored_dtype]
        )
        for name, entry in scaled.items():
            rows[name] = rows[name] * entry.get("scale", 1) + entry.get("offset", 0)
        return rows


def _read_hierarchy(directory: Path) -> dict[str, int]:
    """Return the point count of each node that has points. A count of -1 refers to a subtree."""
    point_counts: dict[str, int] = {}
    pages = ["0-0-0-0"]
    for page in pages:
        for key, count in json.loads(read_text(directory / f"{page}.json")).items():
            key = "-".join(str(int(index)) for index in key.split("-"))
            if count > 0:
                point_counts[key] = count
            elif count < 0 and key not in pages:
                pages.append(key)
    return point_counts
