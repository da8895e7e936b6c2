"""The files of a work folder. Each appears whole, so a piece of work may be done twice at once."""

import functools
import io
import mmap
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f"{secrets.token_hex(6)}.draft")
    with draft.open("wb") as file:
        yield file
    draft.replace(path)


def save_array(path: Path, array: np.ndarray) -> None:
    with written_whole(path) as file:
        np.save(file, array)


def save_arrays(path: Path, arrays: dict[str, np.ndarray]) -> None:
    with written_whole(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def mapped_array(path: Path) -> np.ndarray:
    """Only the parts that are used are read. A change stays in memory."""
    with path.open("rb", 0) as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    start = 10 + int.from_bytes(data[8:10], "little")
    shape, by_columns, dtype = _header(data[8:start])
    return np.ndarray(shape, dtype, data, start, order="F" if by_columns else "C")


@functools.lru_cache(4096)
def _header(text: bytes) -> tuple[tuple[int, ...], bool, np.dtype]:
    """Of version 1.0 of the format. Parsing it takes several times as long as the mapping."""
    return np.lib.format.read_array_header_1_0(io.BytesIO(text))


def load_array(path: Path) -> np.ndarray:
    return np.array(mapped_array(path))


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with np.load(path) as arrays:
        return dict(arrays)
