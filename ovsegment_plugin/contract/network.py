"""Training the 3D network, and labelling a cloud with it."""

from __future__ import annotations

import re
from dataclasses import MISSING, dataclass, replace
from pathlib import Path
from typing import Any

from .class_file import read_classes
from .errors import InputError
from .job import OPTIONS, Job
from .outputs import check_cloud, check_cloud_output, check_map_output
from .task import Task, choice, option
from .work import new_work_folder

WEIGHTS_SUFFIX = ".safetensors"
INPUTS = ("geometry", "returns", "colour", "intensity")
MAX_STEPS = 1_000_000


def _as_in_classify(name: str) -> Any:
    given, default = OPTIONS[name].metadata, OPTIONS[name].default
    return option(given["title"], given["help"], default, given["kind"], given["choices"])


def _check_weights(path: str) -> None:
    if path and not Path(path).is_file():
        raise InputError(f"The weights {path} were not found; choose a file that training wrote.")


@dataclass(frozen=True)
class Training(Task):
    command = "train"

    clouds: str = option(
        "Point clouds",
        "LAS, LAZ or COPC files, or folders of them. Their classes are the labels, but for codes 0 "
        "and 1. Of a typed classification, the confident points are.",
        MISSING,
        "paths",
    )
    output: str = option("Weights", "The .safetensors file to write.", MISSING, "path")
    examples: str = option(
        "Examples",
        "Points or polygons to learn from in place of the clouds' classes, each with a class's "
        "name in its field: class.",
        kind="file",
    )
    classes: str = option(
        "Classes",
        "Which to learn, by name or code, such as: ground, vegetation: 3 | 4 | 5, building. If "
        "left out, all that have labels.",
    )
    with_codes: bool = option(
        "Add the clouds' classes to the examples",
        "Learn from both. Where they differ, the examples hold.",
        False,
        "flag",
    )
    confidence: int = option(
        "Least confidence",
        "A typed label under this teaches nothing, unless it is in its class's better half.",
        70,
        "count",
    )
    inputs: str = option(
        "Inputs",
        "Any of returns, colour and intensity, or geometry for none of them. If left out, all "
        "that the clouds have.",
    )
    start: str = option("Weights to start from", "If left out, the built-in weights.", kind="file")
    from_scratch: bool = option(
        "Start from random weights", "This needs far more labels and steps.", False, "flag"
    )
    method: str = choice(
        "Method",
        "gta adds both of the paper's modules to sqn: augmentation (pda) and alignment (csa).",
        *("gta", "pda", "csa", "sqn"),
        default="gta",
    )
    steps: int = option("Steps", "How many batches it learns from.", 300, "count")
    seed: int = option("Seed", "The same seed gives the same weights on one CPU.", 0, "count")
    device: str = _as_in_classify("device")
    cloud_crs: str = _as_in_classify("cloud_crs")
    units: str = _as_in_classify("units")
    height_units: str = _as_in_classify("height_units")
    filter: str = _as_in_classify("filter")
    overwrite: bool = _as_in_classify("overwrite")

    def settled(self) -> Training:
        self.check_choices()
        for cloud in self.paths() or [""]:
            check_cloud(cloud)
        if self.classes.strip():
            read_classes(self.classes)
        self.wanted_inputs()
        _check_weights(self.start)
        if self.start and self.from_scratch:
            raise InputError("Both weights to start from and random ones were given; choose one.")
        if self.examples and not Path(self.examples).exists():
            raise InputError(f"The examples {self.examples} were not found; choose a vector file.")
        if not 1 <= self.steps <= MAX_STEPS:
            raise InputError(f"{self.steps} steps are out of range; use 1 to {MAX_STEPS:,}.")
        if not 0 <= self.confidence <= 100:
            raise InputError(f"A confidence of {self.confidence} is out of range; use 0 to 100.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"A seed of {self.seed} is out of range; use 0 to 4,294,967,295.")
        output = check_map_output(Path(self.output), (WEIGHTS_SUFFIX,), self.start)
        return replace(self, output=str(output))

    def paths(self) -> list[str]:
        return [line for line in self.clouds.splitlines() if line.strip()]

    def wanted_inputs(self) -> list[str]:
        """Empty if the choice is left to the clouds."""
        words = set(re.findall(r"[^\s,;]+", self.inputs.casefold().replace("color", "colour")))
        if not words <= set(INPUTS):
            raise InputError(
                f'"{self.inputs[:60]}" is no list of inputs; use geometry, returns, colour or '
                "intensity."
            )
        return [name for name in INPUTS if words and name in words | {"geometry"}]

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(self.output).parent)


@dataclass(frozen=True)
class Prediction(Task):
    command = "predict"

    cloud: str = _as_in_classify("cloud")
    output: str = _as_in_classify("output")
    weights: str = option(
        "Weights",
        "A .safetensors file from training. If left out, the built-in weights for ground, "
        "vegetation and building.",
        kind="file",
    )
    area: str = _as_in_classify("area")
    keep: str = _as_in_classify("keep")
    rest: str = _as_in_classify("rest")
    extra_dimensions: bool = _as_in_classify("extra_dimensions")
    device: str = _as_in_classify("device")
    cloud_crs: str = _as_in_classify("cloud_crs")
    block_points: int = _as_in_classify("block_points")
    relabel: str = _as_in_classify("relabel")
    noise: str = _as_in_classify("noise")
    units: str = _as_in_classify("units")
    height_units: str = _as_in_classify("height_units")
    filter: str = _as_in_classify("filter")
    overwrite: bool = _as_in_classify("overwrite")

    def settled(self) -> Prediction:
        self.check_choices()
        _check_weights(self.weights)
        self.as_job().check_reading()
        return replace(self, output=str(check_cloud_output(self.output, self.cloud)))

    def as_job(self) -> Job:
        """For the stages that it shares with a classification."""
        return Job(**{name: value for name, value in vars(self).items() if name in OPTIONS})

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(self.output).parent)
