"""The `train` command: from labelled clouds to weights, in a run that can be stopped."""

import hashlib
import shutil
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...contract.atomic_write import publish_files
from ...contract.classes import NO_CLASS
from ...contract.errors import InputError
from ...contract.job import Job
from ...contract.network import INPUTS, Training
from ..cloud.index import index_cloud
from ..models.devices import choose_device, has_bfloat16
from ..ownership import check_replaceable
from ..refining.terrain import measure_heights
from ..refining.unit_check import check_units
from ..reporting import Reporter
from ..running.work import work_folder
from .cues import inputs_of
from .labelling import prepare_voxels
from .labels import Labels
from .lessons import Lessons, write_lessons
from .recipe import AFRESH, ONWARD, Recipe
from .sqn import Sqn
from .training import Trainer
from .weights import BUILT_IN, Weights, load_tensors, load_weights, save_tensors

_VALIDATIONS = 5
_SECONDS_BETWEEN_SAVES = 5.0
_OPTIONAL = ("returns",)  # Open land has hardly any second echo, so no weights may need one.


def train_weights(task: Training, report: Reporter, work: Path | None = None) -> dict[str, Any]:
    started, device, output = time.perf_counter(), choose_device(task.device), Path(task.output)
    check_replaceable(output, task.overwrite)
    start = None if task.from_scratch else load_weights(Path(task.start or BUILT_IN))
    labels = Labels(task, report)
    recipe = replace(
        ONWARD if start else AFRESH,
        pda=task.method in ("gta", "pda"),
        csa=task.method in ("gta", "csa"),
        steps=task.steps,
        seed=task.seed,
        half=has_bfloat16(device),
    )
    with work_folder(work or task.new_work_folder(), task.output) as work:
        paths, inputs = _prepare(task, labels, work, report)
        counts = Lessons(paths).counts(labels.outputs)
        learnt = _classes_with_labels(task, labels, counts, report)
        lessons = Lessons(paths, inputs, learnt)
        # Common classes were thinned, so each of their labels stands for several.
        weighed_as = counts[learnt] ** 2 / labels.marked[learnt]
        trainer = Trainer(lessons, len(learnt), recipe, device.type, weighed_as)
        if start:
            _inherit(trainer.network, start.network.to(device), lessons)
        pause = _Pause(output, work, _fingerprint(paths, inputs, recipe, trainer.network))
        resumed = pause.resume(trainer, report)
        scores = _learn(trainer, recipe, lessons, pause, report)

        table = [labels.table[row] for row in learnt if row < len(labels.table)]
        record = {"method": task.method, "steps": task.steps, "seed": task.seed, **scores}
        needs = [name for name in inputs if name not in _OPTIONAL]
        Weights(trainer.network, table, inputs, needs, record).save(work / "weights")
        publish_files({output: work / "weights"})
        pause.path.unlink(missing_ok=True)

    rows = [{"name": c.name, "code": c.code, "colour": c.colour} for c in table]
    rows += [{"name": NO_CLASS, "code": None, "colour": ""}] * (len(learnt) - len(table))
    return {
        "output": str(output),
        "classes": [
            row | {"labels": int(count), "iou": iou}
            for row, count, iou in zip(rows, labels.marked[learnt], scores["iou"])
        ],
        **{key: value for key, value in record.items() if key != "iou"},
        **{"inputs": inputs, "device": device.type, "resumed_at": resumed},
        **{"warnings": report.warnings, "seconds": round(time.perf_counter() - started, 2)},
    }


def _prepare(
    task: Training, labels: Labels, work: Path, report: Reporter
) -> tuple[list[Path], list[str]]:
    """The lessons' files, and the inputs to learn from."""
    paths, inputs, quiet = list[Path](), task.wanted_inputs() or list(INPUTS), Reporter()
    sources, seen = list(filter(labels.may_teach, labels.sources)), set[str]()
    for source in report.each("labels", sources, 0.2):
        cloud = index_cloud(source, work / "cloud", Job.block_points, quiet, may_be_inactive=True)
        check_units(cloud)
        measure_heights(cloud, quiet)
        if labels.mark(cloud):
            there = inputs_of(cloud)
            seen.update(there)
            if lacking := [name for name in inputs if name not in (*there, *_OPTIONAL)]:
                if task.wanted_inputs():
                    raise InputError(
                        f"The cloud {source.path} has no {', '.join(lacking)}; leave that out of "
                        "the inputs."
                    )
                inputs = [name for name in inputs if name not in lacking]
            voxels = prepare_voxels(cloud, there, quiet)
            paths += write_lessons(cloud, voxels, work / str(len(paths)))
        shutil.rmtree(cloud.folder)
    labels.check_examples(report)
    return paths, [name for name in inputs if name in seen]


def _classes_with_labels(
    task: Training, labels: Labels, counts: np.ndarray, report: Reporter
) -> list[int]:
    learnt, where = np.flatnonzero(counts).tolist(), task.examples or task.paths()[0]
    names = [row.name for row, count in zip(labels.table, counts) if count]
    if not names:
        raise InputError(
            f"{where} has no labels, since codes 0 and 1 are none; classify some points, or give "
            "examples."
        )
    if len(learnt) < 2:
        raise InputError(
            f'{where} has labels of only one class, "{names[0]}"; add some of what it must be '
            "told from."
        )
    if lacking := [row.name for row, count in zip(labels.table, counts) if not count]:
        report.warn(f"There are no labels of {', '.join(lacking[:8])}, so the weights lack them.")
    return learnt


@torch.no_grad()
def _inherit(network: Sqn, parent: Sqn, lessons: Lessons) -> None:
    """Each class starts as the mix of the parent's classes that its labels fall in."""
    pairs = lessons.confusion(parent, held=False)
    mix = torch.from_numpy(pairs / pairs.sum(axis=1, keepdims=True)).to(parent.classifier.weight)
    classifier = {f"classifier.{n}": mix @ own for n, own in parent.classifier.named_parameters()}
    network.load_state_dict(parent.state_dict() | classifier)


def _fingerprint(paths: list[Path], inputs: list[str], recipe: Recipe, network: Sqn) -> str:
    digest = hashlib.sha256(repr((inputs, asdict(recipe))).encode())
    digest.update(network.get_parameter("stem.0.weight").detach().cpu().numpy().tobytes())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _Pause:
    """The state of an unfinished training, beside its output. It fits one `fingerprint`."""

    def __init__(self, output: Path, work: Path, fingerprint: str) -> None:
        self.path, self._draft = output.with_name(output.name + ".unfinished"), work / "state"
        self._fingerprint, self._saved = fingerprint, time.monotonic()

    def resume(self, trainer: Trainer, report: Reporter) -> int:
        """The step that it goes on from."""
        if self.path.exists():
            try:
                tensors, record = load_tensors(self.path)
                if record["fingerprint"] != self._fingerprint:
                    raise ValueError
            except ValueError, KeyError, TypeError:
                report.warn(
                    f"{self.path.name} is from other labels or options, so this starts anew."
                )
            else:
                trainer.restore(tensors, record["progress"])
        return trainer.done

    def save_if_due(self, trainer: Trainer) -> None:
        if time.monotonic() - self._saved >= _SECONDS_BETWEEN_SAVES:
            tensors, text = trainer.state()
            save_tensors(self._draft, tensors, {"fingerprint": self._fingerprint, "progress": text})
            publish_files({self.path: self._draft})
            self._saved = time.monotonic()


def _learn(
    trainer: Trainer, recipe: Recipe, lessons: Lessons, pause: _Pause, report: Reporter
) -> dict[str, Any]:
    """Returns the scores of the final weights."""
    every, message = max(recipe.steps // _VALIDATIONS, 20), ""
    while trainer.done < recipe.steps:
        if trainer.done and not trainer.done % every:
            miou = _validate(trainer.network, lessons)["validation_miou"]
            message = "" if miou is None else f"validation mIoU {miou:.1f}"
        report.progress("train", trainer.done / recipe.steps, message)
        if not np.isfinite(trainer.step()):
            raise InputError("The training went astray; try another seed, or other weights.")
        pause.save_if_due(trainer)
    return _validate(trainer.network, lessons)


def _validate(network: Sqn, lessons: Lessons) -> dict[str, Any]:
    """A class with no label held out has no score."""
    pairs = lessons.confusion(network, held=True)
    either = pairs.sum(axis=0) + pairs.sum(axis=1) - pairs.diagonal()
    iou = [
        round(100 * int(right) / int(count), 1) if scored else None
        for right, count, scored in zip(pairs.diagonal(), either, pairs.sum(axis=1))
    ]
    known = [value for value in iou if value is not None]
    miou = round(sum(known) / len(known), 1) if known else None
    return {"validation_miou": miou, "validation_labels": int(pairs.sum()), "iou": iou}
