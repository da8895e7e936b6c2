"""Reads the GTA paper's data sets, with their classes merged into its seven."""

import functools
import zlib
from collections.abc import Sequence
from pathlib import Path

import laspy
import numpy as np
from plyfile import PlyData

from ovsegment_plugin.engine.network.samples import Scan, thin

CLASSES = ("ground", "vegetation", "cars", "trucks", "fences", "poles", "buildings")
# Each data set's own ids, in the order of CLASSES. The paper does not give its merge.
IDS = {
    "semantickitti": (
        *([40, 44, 48, 49, 60, 72], [70, 71], [10, 252], [18, 258]),
        *([51], [80, 81], [50]),
    ),
    "synlidar": ([8, 9, 10, 11, 22], [20, 21], [1, 2], [3], [26], [23, 24], [18]),
    "dales": ([1], [2], [3], [4], [6], [7], [8]),
    "asprs": ([2], [3, 4, 5], [], [], [], [], [6]),
}
LABELLED = {"semantickitti": 0.001, "synlidar": 0.01}
_KITTI_TRAINING = {f"{number:02}" for number in range(11)} - {"08"}


def merged(ids: np.ndarray, kind: str) -> np.ndarray:
    """Rows of CLASSES, or -1 for what is ignored."""
    table = np.full(2**16, -1, np.int8)
    for label, own in enumerate(IDS[kind]):
        table[own] = label
    return table[ids.astype(np.int64) & 0xFFFF]  # The high half is the instance.


def read_scan(path: Path, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """A file in a `velodyne` folder: its points (n, 3) and their classes."""
    values = np.fromfile(path, "<f4")
    ids = np.fromfile(path.parents[1] / "labels" / f"{path.stem}.label", "<u4")
    if len(values) != 4 * len(ids) or not len(ids):
        raise ValueError(f"{path} has {len(values) / 4:g} points, but {len(ids)} labels")
    return values.reshape(-1, 4)[:, :3].astype(float), merged(ids, kind)


def read_tile(path: Path, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """A LAS, LAZ or PLY file: its points (n, 3) and their classes."""
    if path.suffix.lower() != ".ply":
        cloud = laspy.read(path)
        return cloud.xyz, merged(np.asarray(cloud.classification), kind)
    points = PlyData.read(path).elements[0].data
    field = next((name for name in ("sem_class", "class") if name in points.dtype.names), None)
    if field is None:
        raise ValueError(f"{path} has no property sem_class or class")
    return np.column_stack([points[a] for a in "xyz"]).astype(float), merged(points[field], kind)


class Scans(Sequence[Scan]):
    """The training scans under a folder, each read when it is needed.

    The labelled `share` of a scan's points follows from its name, so it is the same at every read.
    """

    def __init__(self, folder: Path, kind: str, grid: float, share: float | None = None) -> None:
        self._kind, self._grid, self._share = kind, grid, share or LABELLED[kind]
        self.paths = [
            path
            for path in sorted(folder.glob("**/velodyne/*.bin"))
            if kind != "semantickitti"
            or not path.parents[1].name.isdigit()
            or path.parents[1].name in _KITTI_TRAINING
        ]
        if not self.paths:
            raise ValueError(f"{folder} has no training scans in a folder named velodyne")
        self._read = functools.lru_cache(64)(self._load)

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, number: int) -> Scan:
        return self._read(self.paths[number])

    def _load(self, path: Path) -> Scan:
        xyz, labels = read_scan(path, self._kind)
        random = np.random.default_rng(zlib.crc32(f"{path.parents[1].name}/{path.name}".encode()))
        rows = random.choice(len(xyz), round(self._share * len(xyz)), replace=False)
        rows = rows[labels[rows] >= 0]
        return Scan(thin(xyz, self._grid)[0], xyz[rows], labels[rows], np.zeros(3))
