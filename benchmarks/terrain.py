"""Our terrain against PDAL's ground filters. `pdal` comes with the tests' QGIS."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import laspy
import numpy as np

from ovsegment_plugin.engine.cloud.index import index_cloud
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.refining.patches import GROUNDED, RAISED
from ovsegment_plugin.engine.refining.terrain import measure_heights
from ovsegment_plugin.engine.reporting import Reporter

from .common import ROOT, print_header, print_row
from .landscapes import LANDSCAPES
from .sites import real_data

SEED = 1  # The terrain was tuned on seed 7, and on the houses and Delft clouds.
REAL = ("nocolour_ign_montpellier", "rgb_ign_village", "rgb_drone_brighton_beach")
FILTERS = {
    "SMRF": [{"type": "filters.smrf", "threshold": 0.25}],
    "SMRF, 100 m, ELM": [
        {"type": "filters.elm"},
        {"type": "filters.smrf", "threshold": 0.25, "window": 100, "ignore": "Classification[7:7]"},
    ],
    "CSF": [{"type": "filters.csf", "threshold": 0.25}],
}


def clouds() -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """A name, points, which are ground, and which are scored."""
    for make in LANDSCAPES:
        xyz, ground = make(SEED)
        yield make.__name__, xyz, ground, np.ones(len(xyz), bool)
    for name in REAL:
        cloud = laspy.read(real_data(f"labelled/{name}.laz"))
        codes = np.asarray(cloud.classification)
        yield name, cloud.xyz, codes == 2, codes > 1


def ours(folder: Path) -> np.ndarray:
    cloud = index_cloud(open_source(folder / "in.las", Reporter()), folder / "w", 10**7, Reporter())
    measure_heights(cloud, Reporter())
    (block,) = cloud.blocks
    is_ground = np.zeros(cloud.source.header.point_count, bool)
    is_low = block.load("height") < (GROUNDED + RAISED) / 2
    is_ground[block.load("ids")] = is_low & (block.load("bare") > 127)
    duplicates, originals = block.numbers()[block.load("duplicates")]
    is_ground[duplicates] = is_ground[originals]
    return is_ground


def pdal(folder: Path, stages: list[dict[str, object]]) -> np.ndarray:
    pipeline = json.dumps([str(folder / "in.las"), *stages, str(folder / "out.las")])
    command = [ROOT / ".qgis" / "run", "pdal", "pipeline", "--stdin"]
    subprocess.run(command, input=pipeline.encode(), check=True, capture_output=True, cwd=folder)
    result = laspy.read(folder / "out.las")
    return np.asarray(result.classification)[np.argsort(result.gps_time)] == 2


def main() -> None:
    """The mean of the IoU of ground and of the rest, and the seconds taken."""
    print_header("Cloud", "Ours", *FILTERS)
    for name, xyz, ground, scored in clouds():
        with tempfile.TemporaryDirectory() as folder:
            cloud = laspy.LasData(laspy.LasHeader(version="1.2", point_format=1))
            cloud.xyz, cloud.gps_time = xyz - xyz.min(axis=0), np.arange(len(xyz))
            cloud.return_number[:] = cloud.number_of_returns[:] = 1
            cloud.write(Path(folder, "in.las"))
            cells = []
            for stages in (None, *FILTERS.values()):
                started = time.perf_counter()
                found = (pdal(Path(folder), stages) if stages else ours(Path(folder)))[scored]
                wrong = np.sum(found != ground[scored])
                right = np.array([np.sum(found & ground[scored]), np.sum(~found & ~ground[scored])])
                score = 100 * np.mean(right / (right + wrong))
                cells.append(f"{score:.1f} ({time.perf_counter() - started:.1f} s)")
            print_row([name, *cells])


if __name__ == "__main__":
    main()
