"""A survey of any size: one generated town with its cameras and masks, repeated side by side."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import laspy
import numpy as np

from ovsegment_plugin.engine.demo.survey import generate_survey, write_colmap

SIDE = 200  # metres. A town has 2.5 M points.


def generate_city(folder: Path, columns: int, rows: int, nadir_step: float, seed: int = 4) -> None:
    """Each mask shows only its own town, and so says nothing past that town's edge."""
    town = folder / "town"
    shots = generate_survey(town, seed, SIDE, nadir_step=nadir_step, photos=False)
    cloud, placed = laspy.read(town / "cloud.laz"), []
    (folder / "masks").mkdir()
    with laspy.open(folder / "cloud.laz", "w", header=cloud.header) as writer:
        for column, row in np.ndindex(columns, rows):
            shift, points = SIDE * np.array([column, row, 0]), cloud.points.copy()
            for name, steps in zip("XY", shift / cloud.header.scales):
                points.array[name] += round(steps)
            writer.write_points(points)
            for shot in shots:
                placed.append(
                    replace(shot, name=f"{column}_{row}_{shot.name}", eye=shot.eye + shift)
                )
                os.link(
                    town / "masks" / f"{shot.name}.png", folder / "masks" / f"{placed[-1].name}.png"
                )
    write_colmap(folder / "colmap", placed)


if __name__ == "__main__":
    generate_city(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))
