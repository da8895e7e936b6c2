"""Labelled pieces of surveys, kept on disk so that memory does not grow with them."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...contract.network import INPUTS
from ..cloud.blocks import IndexedCloud
from ..grids import groups, pack, scramble
from .cues import CUES, UNIT, keep_only
from .pyramid import pyramid_by_lots
from .samples import Scan
from .sqn import Sqn
from .voxels import Voxels

PIECE = 60_000  # voxels
# Of the squares of this many metres that hold a class, one in _HELD_OUT is kept for validation.
_SQUARE, _HELD_OUT = 8, 8
_MOST_LABELS, _RARE = 4, 2000  # in a square metre, and of a class in a block
_MOST_VALIDATED = 6  # pieces
_LABEL = np.dtype([("voxel", "i8"), ("label", "i2"), ("cues", "i1", CUES)])


def write_lessons(cloud: IndexedCloud, voxels: Voxels, stem: Path) -> list[Path]:
    """A file for each piece that has labels. The blocks hold `taught`: a class from 0, or -1."""
    paths: list[Path] = []
    for block in cloud.blocks:
        taught, cues = block.load("taught"), block.load("cues")
        kept = _thinned(taught, block.load("ids"), cloud.spacing)
        for sheet, rows, voxel in voxels.locate(block):
            known = kept[rows]
            labels = np.empty(np.count_nonzero(known), _LABEL)
            labels["voxel"], labels["label"] = voxel[known], taught[rows[known]]
            labels["cues"] = cues[rows[known]]
            with voxels.file(sheet, "labels").open("ab") as file:
                file.write(labels.data)

    for sheet, count in voxels.counts.items():
        labels = np.fromfile(voxels.file(sheet, "labels"), _LABEL)
        for piece in voxels.pieces(sheet, PIECE) if len(labels) else ():
            in_piece = np.full(count, -1)
            in_piece[piece.rows] = np.flatnonzero(piece.inner)
            own = labels[in_piece[labels["voxel"]] >= 0]
            if len(own):
                own["voxel"] = in_piece[own["voxel"]]
                held = _held_out(piece.points[own["voxel"]], own["label"])
                paths.append(stem.with_name(f"{stem.name}-{len(paths)}.npz"))
                np.savez(paths[-1], grid=piece.points, lots=piece.lots, labels=own, held=held)
    return paths


class Lessons(Sequence[Scan]):
    """The files, with only these `inputs`. The classes in `learnt` are numbered anew from 0.

    Some labels are held out of training, unless it is not `validating`.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        inputs: Collection[str] = INPUTS,
        learnt: Sequence[int] = range(256),
        validating: bool = True,
    ) -> None:
        self._paths, self._inputs, self._learnt = paths, inputs, learnt
        self._validating = validating

    def __len__(self) -> int:
        return len(self._paths)

    def __getitem__(self, number: Any) -> Any:
        grid, labels = self._grid(number), self._labels(number, held=False)
        places = np.hstack([grid[labels["voxel"], :3], labels["cues"] / np.float32(UNIT)])
        return Scan(grid, places, labels["label"])

    def counts(self, classes: int) -> np.ndarray:
        """Of the labels for training."""
        labels = (self._labels(number, held=False)["label"] for number in range(len(self)))
        return sum((np.bincount(own, minlength=classes) for own in labels), np.zeros(classes, int))

    @torch.no_grad()
    def confusion(self, network: Sqn, held: bool) -> np.ndarray:
        """Counts (our classes, the network's) of the labels that are `held` out, or of the others.

        A few pieces stand for a large survey, but every class gets one if any has it.
        """
        pairs = np.zeros((len(self._learnt), network.classifier.out_features), np.int64)
        device, used = network.classifier.weight.device, 0
        for number in np.random.default_rng(0).permutation(len(self)):
            labels = self._labels(number, held)
            news = pairs.sum(axis=1)[labels["label"]] == 0
            if news.any() or (len(labels) and used < _MOST_VALIDATED):
                grid, lots, used = self._grid(number), self._read(number, "lots"), used + 1
                voxels, row = np.unique(labels["voxel"], return_inverse=True)
                levels = pyramid_by_lots([grid], [lots], [grid[voxels]], str(device))
                own = torch.from_numpy(labels["cues"] / np.float32(UNIT)).to(device)
                found = network.decide(network.context(levels)[row], own).argmax(dim=1)
                np.add.at(pairs, (labels["label"], found.cpu().numpy()), 1)
        return pairs

    def _read(self, number: int, name: str) -> np.ndarray:
        with np.load(self._paths[number]) as saved:
            return saved[name]

    def _grid(self, number: int) -> np.ndarray:
        grid = self._read(number, "grid")
        keep_only(self._inputs, grid[:, 3:])
        return grid

    def _labels(self, number: int, held: bool) -> np.ndarray:
        labels = self._read(number, "labels")
        labels = labels[(self._read(number, "held") & self._validating) == held]
        labels["label"] = np.searchsorted(self._learnt, labels["label"])
        keep_only(self._inputs, labels["cues"])
        return labels


def _thinned(taught: np.ndarray, ids: np.ndarray, spacing: float) -> np.ndarray:
    """Which labels are kept. Dense ones repeat each other, but a rare class needs them all."""
    counts = np.maximum(np.bincount(taught + 1), 1)
    shares = np.maximum(_MOST_LABELS * spacing**2, _RARE / counts)
    return (taught >= 0) & (scramble(ids) < shares[taught + 1] * 2**32)


def _held_out(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whole squares, since a label's neighbour would give it away."""
    squares, held = pack(*(points[:, :2] // _SQUARE).T), np.zeros(len(labels), bool)
    for _, rows in groups(labels):
        own = np.unique(squares[rows])
        own = own[np.argsort(scramble(scramble(own >> 32) + own.astype(np.uint32)))]
        held[rows] = np.isin(squares[rows], own[: len(own) // _HELD_OUT])
    return held
