"""The demo: generate a town, classify it from typed words, and score the result."""

import time
from pathlib import Path
from typing import Any

import laspy
import numpy as np

from ...contract.demo import Demo
from ...contract.errors import InputError
from ...contract.evaluation import Evaluation
from ...contract.job import Job
from ..pipeline import classify
from ..products.evaluation.evaluate import evaluate
from ..reporting import Reporter
from .mesh import CLASS_CODES
from .picture import draw_panels
from .survey import generate_survey

TYPED_CLASSES = ", ".join(f"{name}={code}" for name, code in CLASS_CODES.items())
_MARKER = ".ovsegment-demo"


def run_demo(demo: Demo, report: Reporter, *_: object) -> dict[str, Any]:
    started, folder = time.perf_counter(), Path(demo.folder)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise InputError(f"{folder} holds files that the demo might replace; name a new folder.")
    (folder / _MARKER).touch()
    if demo.survey_only:
        report.progress("town")
    else:
        report.progress("index", message="generating and photographing the town first")
    generate_survey(folder, demo.seed, demo.size)
    if demo.survey_only:
        cloud = str(folder / "cloud.laz")
        return {"cloud": cloud, "classes": TYPED_CLASSES, "lines": [f"Wrote {cloud}."]}

    # LAZ keeps the point order, so the result lines up with the reference.
    job = Job(
        str(folder / "cloud.laz"),
        str(folder / "classified.laz"),
        TYPED_CLASSES,
        str(folder),
        overwrite=True,
    )
    result = classify(job, report)
    reference = laspy.read(folder / "reference.laz")
    truth, found = np.asarray(reference.classification), laspy.read(job.output).classification
    scores = evaluate(Evaluation(job.output, str(folder / "reference.laz")), Reporter())
    iou, mean = {entry["name"]: entry["iou"] for entry in scores["classes"]}, scores["miou"]

    palette = np.full((256, 3), 200, np.uint8)
    for entry in result["classes"]:
        palette[entry["code"]] = list(bytes.fromhex(entry["colour"][1:]))
    panels = {
        "Point cloud": np.column_stack([reference.red, reference.green, reference.blue]) >> 8,
        f"Classified from typed words (mIoU {mean:.1f})": palette[found],
        "Truth": palette[truth],
    }
    picture = folder / "demo.png"
    legend = {entry["name"]: entry["colour"] for entry in result["classes"]}
    draw_panels(picture, reference.xyz, panels, legend)

    seconds = time.perf_counter() - started
    lines = [
        f"{'class':12}    IoU",
        *(f"{name:12}  {value:5.1f}" for name, value in iou.items()),
        f"{'mean':12}  {mean:5.1f}",
        f"{len(truth):,} points in {seconds:.0f} s. Picture: {picture}  Result: {job.output}",
    ]
    return result | {
        "iou": iou,
        "miou": mean,
        "picture": str(picture),
        "seconds": round(seconds, 2),
        "lines": lines,
    }
