"""What each step of the default adds, and the OV paper's Table 7 on our sites."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from ovsegment_plugin.engine.lifting.weights import VoteWeights
from ovsegment_plugin.engine.refining import likeness, placement, pooling, presence, terrain

from .common import print_header, print_row
from .sites import Site, brighton, lidar_sites, models_kept, towns, true_masks


def _factors(*names: str) -> list[tuple[object, str, object]]:
    return [(placement, name, 1.0) for name in names]


# What to replace in the engine to leave each step out.
WITHOUT: dict[str, list[tuple[object, str, object]]] = {
    "nothing": [],
    "ground or above": _factors(
        "OBJECT_ON_GROUND",
        "OBJECT_ON_BUMPS",
        "LEAVES_ON_BUMPS",
        "SURFACE_ALOFT",
        "SURFACE_ON_THING",
    ),
    "shrub cover": [(terrain, "_bareness", lambda spread, cell: np.ones(spread.shape))],
    "flat or upright": _factors("WRONG_STANCE"),
    "thin": _factors("NOT_THIN", "THIN_GAIN"),
    "tall or low": _factors("TOO_LOW", "TOO_HIGH"),
    "foliage": _factors("PER_FOLIAGE_ODDS"),
    "grass aloft": [(placement, "LEAVES_OF_GRASS", 0.0)],
    "view weights": [(VoteWeights, "__call__", lambda self, view, seen: np.ones(len(seen.rows)))],
    "presence": [(presence, "ABSENT", 1.0), (presence, "ABSENT_ON_GROUND", 1.0)],
    "spreading": [(pooling, "spread", lambda evidence, *_: evidence)],
    "objects": [(pooling, "join_objects", lambda beliefs, *_: beliefs)],
    "borrowing": [(pooling, "borrow", lambda evidence, *_: evidence)],
    "likeness": [(likeness, "ROUNDS", 0)],
}
THRESHOLDS = ("mean", "median", "mean-0.5sd", "mean+0.5sd", "0.5")


def mean_iou(sites: list[Site], masks: bool = False, **options: Any) -> list[float]:
    """For each reference, the mean over the sites."""
    runs = [site.run(**options, **true_masks(site) if masks else {})[1] for site in sites]
    return np.mean([[scores["miou"] for scores in run.values()] for run in runs], axis=0).tolist()


def main(folder: Path) -> None:
    real, generated, lidar = [brighton()], towns(folder), lidar_sites(folder)

    def typed(**options: Any) -> list[float]:
        groups = (real, *([site] for site in lidar.values()), generated)
        return [value for sites in groups for value in mean_iou(sites, **options)]

    print_header("Without", "Brighton", "Its polygons", *lidar, "Towns", "Towns, true masks")
    for step, changes in WITHOUT.items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(mock.patch.object(*change))
            print_row([step, *typed(), *mean_iou(generated, True)])
    print_row(["background", *typed(background="none"), ""])

    print_header("Threshold", "Brighton", "With k-NN", "Towns", "With k-NN")
    for rule in THRESHOLDS:
        row = [
            mean_iou(sites, preset="paper", threshold=rule, refinement=refinement)[0]
            for sites in (real, generated)
            for refinement in ("none", "knn")
        ]
        print_row([rule, *row])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, models_kept():
        main(Path(scratch))
