"""The geometry that the network reads: each level's neighbours, and those of the queries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.spatial import KDTree

LEVELS, NEIGHBOURS, THINNING, NEAREST = 4, 16, 4, 3


@dataclass(frozen=True)
class Level:
    """Of several samples laid end to end, so that they may differ in size.

    `neighbours` (n, 16) and `nearest` (queries, 3) are rows of `xyz` (n, 3). The rows in `kept`
    make up the next level. Only the first level has `cues` (n, any).
    """

    xyz: torch.Tensor
    cues: torch.Tensor
    neighbours: torch.Tensor
    nearest: torch.Tensor
    kept: torch.Tensor


def build_pyramid(
    samples: Sequence[np.ndarray],
    queries: Sequence[np.ndarray],
    dice: np.random.Generator,
    device: str = "cpu",
) -> list[Level]:
    """Each sample has its own queries, which need not be points of it. Both start with x, y, z."""
    samples = [dice.permutation(points) for points in samples]
    lots = [np.arange(len(points)) / len(points) for points in samples]
    return pyramid_by_lots(samples, lots, queries, device)


def pyramid_by_lots(
    samples: Sequence[np.ndarray],
    lots: Sequence[np.ndarray],
    queries: Sequence[np.ndarray],
    device: str,
) -> list[Level]:
    """Each point has a lot from 0 to 1, and the lower that is, the more levels have the point."""
    levels = []
    for depth in range(1, LEVELS + 1):
        parts, start, rest = [], 0, []
        for points, lot, asked in zip(samples, lots, queries, strict=True):
            xyz = points[:, :3]
            tree = KDTree(xyz, balanced_tree=False)
            kept = np.flatnonzero((lot < THINNING**-depth) | (lot == lot.min()))
            rows = nearest_rows(tree, xyz, NEIGHBOURS), nearest_rows(tree, asked, NEAREST), kept
            values = (part.astype(np.float32) for part in (xyz, points[:, 3:]))
            parts.append((*values, *(start + own for own in rows)))
            rest.append((xyz[kept], lot[kept]))
            start += len(xyz)
        levels.append(Level(*(torch.from_numpy(np.concatenate(p)).to(device) for p in zip(*parts))))
        samples, lots = zip(*rest)
    return levels


def nearest_rows(tree: KDTree, places: np.ndarray, count: int) -> np.ndarray:
    """(places, count). A tree with too few points gives its nearest one again."""
    rows = tree.query(places[:, :3], count, workers=torch.get_num_threads())[1]
    return rows if tree.n >= count else np.where(rows < tree.n, rows, rows[:, :1])
