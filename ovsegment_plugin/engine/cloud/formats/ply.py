"""Reads the vertices of a PLY file, in ASCII or binary."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import plyfile

from .columns import ColumnConverter, measure_ranges
from .las import SAMPLE_POINT_COUNT

# With this hint, the faces of a triangle mesh are memory-mapped and not parsed.
_TRIANGLE_LISTS = {"face": {"vertex_indices": 3, "vertex_index": 3, "texcoord": 6}}
_MAX_HEADER_BYTES = 2**20


class _PlyStream(io.BufferedReader):
    """plyfile reads the header a byte at a time as ASCII, but comments hold any file name."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self._header_size = self.read(_MAX_HEADER_BYTES).find(b"end_header")
        self.seek(0)

    def read(self, size: int | None = -1) -> bytes:
        content = super().read(size)
        is_header_byte = size == 1 and self.tell() <= self._header_size
        return b"?" if is_header_byte and not content.isascii() else content


def _read_ply(path: Path, list_lengths: dict[str, dict[str, int]]) -> plyfile.PlyData:
    with _PlyStream(path) as stream:
        return plyfile.PlyData.read(stream, "r", list_lengths)


class PlyReader:
    def __init__(self, path: Path) -> None:
        self.files = [path]
        self._vertices: np.ndarray | None = None
        vertices = self._load_vertices()
        if not len(vertices):
            raise ValueError("it has no vertices")
        self._converter = ColumnConverter(measure_ranges(vertices), len(vertices))
        self.header = self._converter.header

    def __getstate__(self) -> dict[str, Any]:
        """A Dask worker reads records from the work directory, and needs no vertices."""
        return vars(self) | {"_vertices": None}

    def read_chunks(self, chunk_size: int) -> Iterator[np.ndarray]:
        vertices = self._load_vertices()
        for start in range(0, len(vertices), chunk_size):
            yield self._converter.convert(vertices[start : start + chunk_size])

    def read_sample(self) -> np.ndarray:
        return next(self.read_chunks(SAMPLE_POINT_COUNT))

    def _load_vertices(self) -> np.ndarray:
        if self._vertices is None:
            try:
                ply = _read_ply(self.files[0], _TRIANGLE_LISTS)
            except plyfile.PlyElementParseError:
                ply = _read_ply(self.files[0], {})
            self._vertices = ply["vertex"].data
        return self._vertices
