"""The sites that accuracy is measured on, and one run on a site."""

import functools
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import laspy
import numpy as np

from ovsegment_plugin.contract.evaluation import Evaluation
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.demo.mesh import HARD_CLASS_CODES
from ovsegment_plugin.engine.demo.survey import generate_survey
from ovsegment_plugin.engine.models import runner
from ovsegment_plugin.engine.pipeline import classify
from ovsegment_plugin.engine.products.evaluation.evaluate import evaluate
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring import siglip

from .common import DATA

TOWN_SEEDS = (1, 2, 3)  # Settings are chosen on seeds from 7 up, never on these.
TOWN_CLASSES = ", ".join(f"{name}={code}" for name, code in HARD_CLASS_CODES.items())
SORTED = "errors_in_least_confident_tenth"
Scores = dict[str, Any]


@dataclass(frozen=True)
class Site:
    """`references` maps a title to the options of its evaluation."""

    cloud: Path
    classes: str
    references: dict[str, dict[str, str]]
    options: dict[str, Any] = field(default_factory=dict)

    def run(self, classes: str = "", **options: Any) -> tuple[dict[str, Any], dict[str, Scores]]:
        """The run's summary, and its scores against each reference."""
        assert np.max(laspy.read(self.cloud).classification) <= 1, "classes must be wiped first"
        with tempfile.TemporaryDirectory() as folder:
            output = str(Path(folder, "result.las"))
            options = self.options | {"extra_dimensions": True} | options
            job = Job(str(self.cloud), output, classes or self.classes, **options)
            return classify(job, Reporter()), {
                title: evaluate(Evaluation(output, **reference), Reporter())
                for title, reference in self.references.items()
            }


def brighton_classes(words: str = "road, grass, beach, tree, building, car") -> str:
    """Six words in the order of these, with the codes that the references are read by."""
    codes = (11, 3, 65, 5, 6, 64)
    return ", ".join(f"{word}={code}" for word, code in zip(words.split(", "), codes))


def brighton() -> Site:
    folder = real_data("brighton")
    references = {
        "dense": {"reference": str(folder / "reference.laz"), "merge": "ground: 2 | 11 | 3 | 65"},
        "polygons": {
            "reference": str(folder / "reference.geojson"),
            "merge": "road = 11, grass = 3, beach = 65, building = 6, car = 64",
        },
    }
    return Site(folder / "cloud.laz", brighton_classes(), references, {"cameras": str(folder)})


def real_data(name: str) -> Path:
    if not (DATA / name).exists():
        sys.exit(f"{DATA / name} is missing; set OVSEGMENT_TEST_DATA to the folder of test data.")
    return DATA / name


def lidar_sites(folder: Path) -> dict[str, Site]:
    """Coloured LiDAR with no imagery. Copies with their classes wiped go into `folder`."""
    sites = {}
    for name, file in (("village", "rgb_ign_village.laz"), ("seville", "rgb_pnoa_seville.laz")):
        reference = real_data(f"labelled/{file}")
        cloud = laspy.read(reference)
        cloud.classification[:] = 0
        cloud.write(folder / file)
        merge = "ground: 2 | road | grass | bare soil, vegetation: 3 | 4 | 5"
        classes = "road=2, grass=2, bare soil=2, tree=5, building=6"
        sites[name] = Site(
            folder / file, classes, {"truth": {"reference": str(reference), "merge": merge}}
        )
    return sites


def towns(parent: Path, count: int = len(TOWN_SEEDS)) -> list[Site]:
    """Hard towns, generated in `parent`."""
    sites = []
    for seed in TOWN_SEEDS[:count]:
        folder = parent / f"town-{seed}"
        generate_survey(folder, seed, hard=True)
        truth = {"truth": {"reference": str(folder / "reference.laz")}}
        sites.append(Site(folder / "cloud.laz", TOWN_CLASSES, truth, {"cameras": str(folder)}))
    return sites


@contextmanager
def models_kept() -> Iterator[None]:
    """Load each model only once, which saves much of a run whose tiles are cached."""
    with (
        mock.patch.object(runner, "load_model", functools.cache(runner.load_model)),
        mock.patch.object(siglip, "TextTower", functools.cache(siglip.TextTower)),
    ):
        yield


def true_masks(town: Site) -> dict[str, str]:
    return {"masks": str(town.cloud.parent / "masks")}


def iou(scores: Scores) -> dict[str, float]:
    return {entry["name"]: entry["iou"] for entry in scores["classes"]}
