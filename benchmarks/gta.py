"""The GTA paper's experiment: train on ground-level scans with few labels, and score from the air.

With no arguments, it is the ablation, scaled down to the test data and to one core a training. With
--source and --dales, it is the SQN and GTA rows of the paper's tables 1 and 2, at full size.
"""

import argparse
import itertools
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from ovsegment_plugin.engine.network.inference import predict, sweep
from ovsegment_plugin.engine.network.recipe import Recipe
from ovsegment_plugin.engine.network.samples import thin
from ovsegment_plugin.engine.network.sqn import Sqn
from ovsegment_plugin.engine.network.training import train

from .common import DATA, print_header, print_row
from .gta_data import CLASSES, LABELLED, Scans, read_tile
from .gta_picture import draw_embeddings

VARIANTS = {
    "SQN": {"pda": False, "csa": False},
    "with PDA": {"csa": False},
    "with CSA": {"pda": False},
    "GTA": {},
    "GTA, cross-view": {"cross_view": True},
}
SCALED_DOWN = Recipe(sample_points=8192, batch=1, steps=500)
SITES = ("nocolour_ign_montpellier.laz", "rgb_ign_village.laz")
_EMBEDDED = 400  # points of each class


@dataclass(frozen=True)
class Experiment:
    source: Path
    source_kind: str
    tiles: list[Path]
    tile_kind: str


@dataclass(frozen=True)
class Outcome:
    """`iou` is in percent, and NaN for a class that the tiles lack."""

    iou: np.ndarray
    parameters: int
    training_seconds: float
    seconds_per_million: float
    embeddings: tuple[np.ndarray, np.ndarray] | None


def run(experiment: Experiment, recipe: Recipe, embed: bool = False) -> Outcome:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    scans, started = Scans(experiment.source, experiment.source_kind, recipe.grid), time.time()
    network = train(scans, len(CLASSES), recipe, device)
    training, seconds, points = time.time() - started, 0.0, 0
    pairs = np.zeros((len(CLASSES), len(CLASSES)))
    for tile in experiment.tiles:
        (xyz, truth), started = read_tile(tile, experiment.tile_kind), time.time()
        found = predict(network, xyz, recipe)
        seconds, points = seconds + time.time() - started, points + len(xyz)
        np.add.at(pairs, (truth[truth >= 0], found[truth >= 0]), 1)
    either = pairs.sum(axis=0) + pairs.sum(axis=1) - pairs.diagonal()
    iou = 100 * pairs.diagonal() / np.where(pairs.any(axis=1), either, np.nan)
    embeddings = _embeddings(network, experiment, recipe) if embed else None
    count = sum(weights.numel() for weights in network.parameters())
    return Outcome(iou, count, training, 1e6 * seconds / points, embeddings)


def _embeddings(
    network: Sqn, experiment: Experiment, recipe: Recipe
) -> tuple[np.ndarray, np.ndarray]:
    """The features and classes of the same few points of the first tile, whatever the network."""
    xyz, truth = read_tile(experiment.tiles[0], experiment.tile_kind)
    (grid, row_of), order = thin(xyz, recipe.grid), np.random.default_rng(0).permutation(len(xyz))
    chosen = np.concatenate([order[truth[order] == n][:_EMBEDDED] for n in range(len(CLASSES))])
    wanted, found = row_of[chosen], {}
    for rows, _, features in sweep(network, grid, recipe):
        kept = np.isin(rows, wanted)
        found.update(zip(rows[kept], features[kept]))
    return np.array([found[row] for row in wanted]), truth[chosen]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, help="The folder of SemanticKITTI or SynLiDAR.")
    parser.add_argument("--kind", choices=list(LABELLED), default="semantickitti")
    parser.add_argument("--dales", type=Path, help="The folder of DALES's test tiles.")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--picture", type=Path, help="A t-SNE picture to write.")
    given = parser.parse_args(argv)
    if bool(given.source) != bool(given.dales):
        parser.error("give both --source and --dales, or neither")
    if given.source:
        tiles = [
            p for p in sorted(given.dales.glob("*")) if p.suffix.lower() in (".las", ".laz", ".ply")
        ]
        experiment = Experiment(given.source, given.kind, tiles, "dales")
        base, names, workers = Recipe(), ["SQN", "GTA"], 1
    else:
        tiles = [path for name in SITES if (path := DATA / "labelled" / name).exists()]
        experiment = Experiment(
            DATA / "ground-lidar/semantickitti", "semantickitti", tiles, "asprs"
        )
        base, names, workers = SCALED_DOWN, list(VARIANTS), os.cpu_count() or 1
    if not tiles:
        parser.error(f"{given.dales or DATA} has no tiles to score")

    base = replace(base, steps=given.steps or base.steps)
    threads = (max(1, (os.cpu_count() or 1) // workers),)
    with ProcessPoolExecutor(workers, get_context("spawn"), torch.set_num_threads, threads) as pool:
        runs = {
            (name, seed): pool.submit(
                run,
                experiment,
                replace(base, seed=seed, **VARIANTS[name]),
                bool(given.picture and not seed),
            )
            for name, seed in itertools.product(names, range(given.seeds))
        }
        present = np.isfinite(runs[names[0], 0].result().iou)
        times = ("Parameters", "Training, s", "Inference, s per M points")
        print_header("Method", "mIoU", "By seed", *itertools.compress(CLASSES, present), *times)
        for name in names:
            own = [runs[name, seed].result() for seed in range(given.seeds)]
            iou = np.array([outcome.iou[present] for outcome in own])
            seeds = ", ".join(f"{value:.1f}" for value in iou.mean(axis=1))
            seconds = np.mean([(o.training_seconds, o.seconds_per_million) for o in own], axis=0)
            print_row([name, iou.mean(), seeds, *iou.mean(axis=0), own[0].parameters, *seconds])
    if given.picture:
        shown = [name for name in names if not name.startswith("with")]
        draw_embeddings(given.picture, {name: runs[name, 0].result().embeddings for name in shown})


if __name__ == "__main__":
    main()
