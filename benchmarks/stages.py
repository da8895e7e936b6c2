"""Two of the engine's steps against the paper's own, on one generated town. Run as a program."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import laspy
import numpy as np

from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.cloud.blocks import IndexedCloud
from ovsegment_plugin.engine.cloud.index import index_cloud
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.demo.run import TYPED_CLASSES
from ovsegment_plugin.engine.lifting.visibility import draw_depth_maps
from ovsegment_plugin.engine.lifting.voting import vote
from ovsegment_plugin.engine.refining.knn import smooth_labels
from ovsegment_plugin.engine.refining.neighbours import describe_surfaces
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.running.memory import keep_freed_memory
from ovsegment_plugin.engine.scoring.masks import MaskScorer
from ovsegment_plugin.engine.views.imagery import Imagery
from ovsegment_plugin.engine.views.sweeps import Planner

from .baselines.kd_tree import refine_by_tree
from .baselines.ray_casting import vote_by_rays
from .common import print_header, print_row

QUIET = Reporter()


def timed(work: Callable[[], np.ndarray | None]) -> tuple[np.ndarray | None, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def joined(cloud: IndexedCloud, name: str) -> np.ndarray:
    return np.concatenate([block.load(name) for block in cloud.blocks])


def main(town: Path, work: Path) -> None:
    keep_freed_memory()
    table = class_table(parse_classes(TYPED_CLASSES))
    codes = [row.code for row in table]
    job = Job("", "", cameras=str(town), masks=str(town / "masks"))
    cloud = index_cloud(
        open_source(town / "cloud.laz", QUIET), work / "cloud", job.block_points, QUIET
    )
    views, xyz = Imagery(job, QUIET).views(cloud, work), joined(cloud, "xyz")
    truth = np.asarray(laspy.read(town / "reference.laz").classification)[joined(cloud, "ids")]

    def surfaces(paper: bool) -> None:
        cloud.each_block("", lambda *own: describe_surfaces(*own, paper), QUIET.span("terrain"))

    def lift() -> None:
        MaskScorer(table, cloud).read(cloud, views, town, QUIET)
        draw_depth_maps(cloud, views, QUIET)
        vote(cloud, Planner(cloud, views, 1, 0, QUIET).sweeps(None, [""] * len(table)), None, QUIET)

    def refine() -> None:
        surfaces(True)
        smooth_labels(cloud, QUIET)

    def right(labels: np.ndarray) -> float:
        return 100 * float(np.mean(np.take([0, *codes], labels) == truth))

    def winners(votes: np.ndarray) -> np.ndarray:
        return ((1 + votes.argmax(axis=1)) * votes.any(axis=1)).astype(np.uint8)

    surfaces(False)  # These two compile.
    lift()
    normals = timed(lambda: surfaces(False))[1]
    print(f"The normals, which refinement also needs, take {normals:.2f} s more.")
    print_header("Work", "Ours, s", "Baseline, s", "Ratio", "Ours, % right", "Baseline, % right")
    ours, labels = timed(lift)[1], winners(joined(cloud, "votes")[:, 1:])
    for stride in (1, 2):
        votes, theirs = timed(lambda stride=stride: vote_by_rays(xyz, views, codes, stride))
        title = f"Visibility and voting, a ray for {stride}² pixels"
        print_row([title, ours, theirs, theirs / ours, right(labels), right(winners(votes))])
    for block in cloud.blocks:
        block.save(winner=winners(block.load("votes")[:, 1:]))
    refine()
    ours, (smoothed, theirs) = timed(refine)[1], timed(lambda: refine_by_tree(xyz, labels))
    print_row(
        [
            "k-NN refinement",
            ours,
            theirs,
            theirs / ours,
            right(joined(cloud, "smoothed")),
            right(smoothed),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
