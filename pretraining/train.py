"""Trains the built-in weights on generated landscapes, and then on real sites as well."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import laspy
import numpy as np

from benchmarks.common import ROOT
from benchmarks.sites import real_data
from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.cloud.index import index_cloud
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.network.labelling import prepare_voxels
from ovsegment_plugin.engine.network.lessons import Lessons, write_lessons
from ovsegment_plugin.engine.network.recipe import AFRESH, Recipe
from ovsegment_plugin.engine.network.training import Trainer
from ovsegment_plugin.engine.network.weights import BUILT_IN, Weights, load_weights
from ovsegment_plugin.engine.refining.terrain import measure_heights
from ovsegment_plugin.engine.reporting import Reporter

from .scanner import survey
from .shapes import BUILDING, GROUND, OTHER, VEGETATION

CLASSES = class_table(parse_classes("ground, vegetation, building"))
INPUTS = ["geometry", "returns"]
LANDSCAPES, WORK = 300, ROOT / "build" / "pretraining"
# Only sites under the MIT licence, with all three classes.
SITES = {"montpellier": "nocolour_ign_montpellier.laz", "village": "rgb_ign_village.laz"}
# Each site is also shown thinned to these shares of its points, with and without return numbers.
_VARIANTS = ((1, True), (1, True), (1, False), (0.6, True), (0.35, True), (0.2, True), (0.3, False))
_OTHERS = 0.2  # of their class 1 is used
_REAL_SHARE = 0.4  # of the second stage's samples
# Labels abound here, so GTA's second view would only halve the number of samples.
FIRST = replace(AFRESH, pda=False, csa=False, paired_points=0, steps=3500, half=True)
# The fourth class weighs as if it were this much commoner, so that a doubtful point gets a class.
_CAUTION = 16
_BOLDER = 0.7  # The log odds that it gets back at the end, which finds more cars at little cost.
SECOND = replace(FIRST, steps=600, learning_rate=0.001, decay=0.05, settled=0.7)


def lessons_of(cloud: laspy.LasData, labels: np.ndarray, stem: Path) -> list[Path]:
    """A label of -1 is none."""
    quiet = Reporter()
    with tempfile.TemporaryDirectory() as folder:
        cloud.write(Path(folder, "cloud.las"))
        source = open_source(Path(folder, "cloud.las"), quiet)
        indexed = index_cloud(source, Path(folder, "work"), Job.block_points, quiet)
        measure_heights(indexed, quiet)
        for block in indexed.blocks:
            block.save(taught=labels[block.load("ids")])
        inputs = INPUTS[: 1 + indexed.has_echoes]
        return write_lessons(indexed, prepare_voxels(indexed, inputs, quiet), stem)


def generated_lessons(seed: int, stem: Path) -> list[Path]:
    return lessons_of(*survey(seed), stem)


def real_lessons(site: str, folder: Path) -> list[Path]:
    """IGN's class 1 holds cars and street furniture, but also strays of the ground."""
    whole, paths = laspy.read(real_data(f"labelled/{SITES[site]}")), []
    table = np.full(256, -1)
    table[[1, 2, 3, 4, 5, 6]] = OTHER, GROUND, *[VEGETATION] * 3, BUILDING
    for number, (share, echoes) in enumerate(_VARIANTS):
        dice = np.random.default_rng(number)
        cloud = whole[dice.random(len(whole)) < share]
        labels = table[np.asarray(cloud.classification)]
        labels[(labels == OTHER) & (dice.random(len(labels)) > _OTHERS)] = -1
        cloud.classification[:] = 0
        if not echoes:
            cloud.return_number[:] = cloud.number_of_returns[:] = 1
        # Voxels and the terrain's cells then fall differently.
        angle = dice.uniform(0, 2 * np.pi)
        plan = (cloud.x + 1j * np.asarray(cloud.y) - whole.x[0] - 1j * whole.y[0]) * np.exp(
            1j * angle
        )
        cloud.x, cloud.y = plan.real + whole.x[0], plan.imag + whole.y[0]
        paths += lessons_of(cloud, labels, folder / f"{site}{number}")
    return paths


def fit(paths: Sequence[Path], recipe: Recipe, start: Weights | None, sites: list[str]) -> Weights:
    lessons = Lessons(paths, validating=False)
    counts = lessons.counts(OTHER + 1) * (1, 1, 1, _CAUTION)
    trainer = Trainer(lessons, len(counts), recipe, counts=counts)
    if start:
        trainer.network.load_state_dict(start.network.state_dict())
    for _ in range(0, recipe.steps, 100):
        loss = np.mean([trainer.step() for _ in range(100)])
        print(f"Step {trainer.done} of {recipe.steps}: loss {loss:.3f}", flush=True)
    record = {"landscapes": LANDSCAPES, "sites": sites}
    return Weights(trainer.network, CLASSES, INPUTS, INPUTS[:1], record)


def blend(first: Path, second: Path) -> Weights:
    """Half-way between the stages. On other sites, the second alone is worse than the first."""
    weights, earlier = load_weights(second), load_weights(first).network.state_dict()
    means = {name: (own + earlier[name]) / 2 for name, own in weights.network.state_dict().items()}
    means["classifier.bias"][OTHER] += _BOLDER
    weights.network.load_state_dict(means)
    return weights


def weights_for(sites: list[str], folder: Path) -> Path:
    """Weights that have seen these real sites. What is already in `folder` is not made again."""

    def once(name: str, make: Callable[[Path], object]) -> Path:
        if not (folder / name).exists():
            shutil.rmtree(folder / "draft", ignore_errors=True)
            (folder / "draft").mkdir(parents=True)
            make(folder / "draft" / name)
            (folder / "draft" / name).rename(folder / name)
        return folder / name

    def generate(place: Path) -> None:
        place.mkdir()
        stems = [place / str(seed) for seed in range(LANDSCAPES)]
        with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
            list(pool.map(generated_lessons, range(LANDSCAPES), stems))

    def read(place: Path) -> None:
        place.mkdir()
        real_lessons(place.name, place)

    made = sorted(once("generated", generate).iterdir())
    first = once("generated.safetensors", lambda path: fit(made, FIRST, None, []).save(path))
    if not sites:
        return first
    real = [path for site in sites for path in sorted(once(site, read).iterdir())]
    mixed = made + real * round(len(made) * _REAL_SHARE / (1 - _REAL_SHARE) / len(real))
    name = "-".join(sites) + ".safetensors"
    second = once(name, lambda path: fit(mixed, SECOND, load_weights(first), sites).save(path))
    return once(f"blended-{name}", lambda path: blend(first, second).save(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=WORK)
    shutil.copyfile(weights_for(list(SITES), parser.parse_args().work), BUILT_IN)


if __name__ == "__main__":
    main()
