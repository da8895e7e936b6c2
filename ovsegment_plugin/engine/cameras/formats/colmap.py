"""Reads COLMAP models, text and binary (https://colmap.github.io/format.html)."""

import mmap
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from ..camera import Camera
from ..camera_set import CameraSet
from ..lens import Lens
from .colmap_lenses import MODELS, colmap_lens, parameter_count
from .sources import Sources


def read(path: Path, sources: Sources) -> CameraSet:
    images, lens_file = path.with_stem("images"), path.with_stem("cameras")
    if images.suffix == ".bin":
        lenses = dict(_binary_entries(lens_file, _binary_lens))
        return CameraSet(_binary_entries(images, lambda file: _binary_camera(file, lenses)))
    lenses = dict(_text_entries(lens_file, _text_lens))
    return CameraSet(_text_entries(images, lambda line: _text_camera(line, lenses)))


def _camera(name: str, pose: Sequence[float], lens_id: int, lenses: dict[int, Lens]) -> Camera:
    if lens_id not in lenses:
        raise ValueError(f"camera {lens_id} is not in the cameras file")
    if not np.isfinite(pose).all() or abs(np.linalg.norm(pose[:4]) - 1) > 0.01:
        raise ValueError(f"the pose of {name[:80]} is not a unit quaternion and a translation")
    rotation = Rotation.from_quat(pose[:4], scalar_first=True).as_matrix()
    return Camera(name, lenses[lens_id], rotation, -rotation.T @ pose[4:])


def _text_entries[Entry](path: Path, parse: Callable[[str], Entry | None]) -> list[Entry]:
    entries = []
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if line and not line.startswith("#"):
                try:
                    entries.append(parse(line))
                except ValueError as error:
                    raise ValueError(f"on line {number} of {path.name}, {error}") from error
    return [entry for entry in entries if entry is not None]


def _text_lens(line: str) -> tuple[int, Lens]:
    lens_id, model, width, height, *parameters = _words(line.split(), 5)
    values = [float(word) for word in parameters]
    return int(lens_id), colmap_lens(model.upper(), int(width), int(height), values)


def _text_camera(line: str, lenses: dict[int, Lens]) -> Camera | None:
    """None for a line of tie points. It is told by its form, as editors drop the empty ones."""
    if (line[-1].isdigit() and not line.strip("0123456789.+-eE \t")) and len(line.split()) % 3 == 0:
        return None
    _, *pose, lens_id, name = _words(line.split(maxsplit=9), 10)
    return _camera(name, [float(word) for word in pose], int(lens_id), lenses)


def _words(words: list[str], least: int) -> list[str]:
    if len(words) < least:
        raise ValueError(f"it has {len(words)} values separated by spaces, not {least} or more")
    return words


def _binary_entries[Entry](path: Path, parse: Callable[[mmap.mmap], Entry]) -> list[Entry]:
    with (
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        return [parse(data) for _ in range(*_unpack(data, "Q"))]


def _unpack(data: mmap.mmap, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", data.read(struct.calcsize(f"<{layout}")))


def _binary_lens(data: mmap.mmap) -> tuple[int, Lens]:
    lens_id, number, width, height = _unpack(data, "IiQQ")
    model = dict(enumerate(MODELS)).get(number, f"number {number}")
    return lens_id, colmap_lens(model, width, height, _unpack(data, f"{parameter_count(model)}d"))


def _binary_camera(data: mmap.mmap, lenses: dict[int, Lens]) -> Camera:
    _, *pose, lens_id = _unpack(data, "I7dI")
    name = data.read(data.find(b"\0") + 1 - data.tell())[:-1].decode()
    (tie_points,) = _unpack(data, "Q")
    if 24 * tie_points > len(data) - data.tell():
        raise struct.error("tie points are missing")
    data.seek(24 * tie_points, 1)
    return _camera(name, pose, lens_id, lenses)
