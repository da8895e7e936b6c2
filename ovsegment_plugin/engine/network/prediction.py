"""The `predict` command: labels a cloud with a trained network."""

import hashlib
import time
from pathlib import Path
from typing import Any

from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.network import Prediction
from ..cloud.area import read_area
from ..cloud.codes import GENERIC_CODES, assign_codes
from ..cloud.index import index_cloud
from ..cloud.las_writer import check_laz_can_hold
from ..cloud.opening import describe_units
from ..cloud.screening import choose_noise_candidates
from ..cloud.tile_writer import writer_for
from ..cloud.tiles import open_cloud
from ..models.devices import choose_device
from ..refining.terrain import measure_heights
from ..refining.unit_check import check_units
from ..reporting import Reporter
from ..running import room
from ..running.work import check_room, work_folder
from .cues import inputs_of
from .labelling import label_points, prepare_voxels
from .weights import BUILT_IN, load_weights

_RECORDED_OPTIONS = ("keep", "rest", "relabel", "noise", "filter")


def predict(task: Prediction, report: Reporter, work: Path | None = None) -> dict[str, Any]:
    started, job = time.perf_counter(), task.as_job()
    source = open_cloud(Path(task.cloud), CloudOptions.from_task(task), report)
    write, area = writer_for(job, source), read_area(task.area, source, report)
    path, device = Path(task.weights or BUILT_IN), choose_device(task.device)
    weights = load_weights(path)
    weights.network.to(device).freeze()

    with work_folder(work or task.new_work_folder(), task.output) as work:
        check_room(work, room.for_points(source, 0))
        cloud = index_cloud(
            source,
            work / "cloud",
            task.block_points,
            report.within("survey"),
            area,
            noise_candidate_codes=choose_noise_candidates(job),
        )
        check_laz_can_hold(cloud, Path(task.output))
        check_units(cloud)
        inputs = [name for name in inputs_of(cloud) if name in weights.inputs]
        if lacking := [name for name in weights.needs if name not in inputs]:
            raise InputError(
                f"The cloud {source.path} has no {', '.join(lacking)}, which {path.name} was "
                f"trained with; train again with the inputs set to: {', '.join(inputs)}."
            )
        measure_heights(cloud, report.within("describe", 0, 0.3))
        voxels = prepare_voxels(cloud, inputs, report.within("describe", 0.3))
        label_points(cloud, voxels, weights, report)
        run = {
            "scorer": "network",
            "weights": path.name if task.weights else "built-in",
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "inputs": inputs,
            "device": device.type,
            "options": {name: getattr(task, name) for name in _RECORDED_OPTIONS},
            **describe_units(source),
        }
        report.progress("store")
        counts = assign_codes(job, cloud, weights.classes, GENERIC_CODES, area, report)
        summary = write(job, cloud, weights.classes, run, counts, report.within("store"))
    seconds = round(time.perf_counter() - started, 2)
    return summary | run | {"warnings": report.warnings, "seconds": seconds}
