"""Runs tasks as the command does, with paths as options."""

from pathlib import Path

import laspy
import numpy as np
import pyproj
from scenes import field_points, make_cloud

from ovsegment_plugin.contract.network import Prediction
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task

ORIGIN = (500_000, 5_000_000, 100)


def run_command(task_type, *paths, **options):
    options = {k: str(v) if isinstance(v, Path) else v for k, v in options.items()}
    return run_task(task_type(*map(str, paths), **options), Reporter())


def predict_cloud(cloud, directory, suffix=".las", **options):
    """Write `cloud` into `directory`, and return the cloud that `predict` makes of it."""
    cloud.write(directory / "input.las")
    summary = run_command(
        Prediction, directory / "input.las", directory / f"output{suffix}", **options
    )
    return laspy.read(summary["output"])


def create_house(point_format=6, crs=32632, east=0.0, roof_code=6):
    """Return 40 x 40 m of ground (2) with a roof of 12 x 12 m at a height of 6 m."""
    xyz = field_points(40, 0.5)
    is_roof = (np.abs(xyz[:, :2] - 20) < 6).all(axis=1)
    xyz[is_roof, 2] = 6
    version = "1.4" if point_format >= 6 else "1.2"
    cloud = make_cloud(xyz + ORIGIN + (east, 0, 0), point_format, version, crs and pyproj.CRS(crs))
    cloud.classification = np.where(is_roof, roof_code, 2)
    cloud.return_number[:] = cloud.number_of_returns[:] = 1
    return cloud


def write_tiles(directory, **clouds):
    directory.mkdir()
    for name, cloud in clouds.items():
        cloud.write(directory / f"{name}.laz")
    return directory


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}
