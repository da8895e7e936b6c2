"""Runs a task of any kind. Each imports what it needs late, so that mistakes answer at once."""

import importlib
from pathlib import Path
from typing import Any

from ..contract.cache_options import CacheQuery
from ..contract.camera_options import CameraQuery
from ..contract.demo import Demo
from ..contract.evaluation import Evaluation
from ..contract.job import Job
from ..contract.network import Prediction, Training
from ..contract.preview import Preview
from ..contract.products import Extract, Objects, Polygons, Product, Raster, Recode
from ..contract.task import Task
from .reporting import Reporter

# The module and the function of each kind. It takes the task, a reporter and a work folder.
KINDS: dict[type[Task], tuple[str, str]] = {
    Job: ("pipeline", "classify"),
    Preview: ("previewing.preview", "preview"),
    Demo: ("demo.run", "run_demo"),
    Evaluation: ("products.evaluation.evaluate", "evaluate"),
    Raster: ("products.raster", "make_raster"),
    Polygons: ("products.polygons", "make_polygons"),
    Objects: ("products.objects", "make_objects"),
    Extract: ("products.editing", "edit_classes"),
    Recode: ("products.editing", "edit_classes"),
    Training: ("network.schooling", "train_weights"),
    Prediction: ("network.prediction", "predict"),
    CameraQuery: ("cameras.summary", "describe_cameras"),
    CacheQuery: ("models.inventory", "describe_cache"),
}


def run_task(task: Task, report: Reporter, work: Path | None = None) -> dict[str, Any]:
    task = task.settled()
    module, function = KINDS[type(task)]
    result = getattr(importlib.import_module(f".{module}", __package__), function)(
        task, report, work
    )
    return result | {"warnings": report.warnings} if isinstance(task, Product) else result
