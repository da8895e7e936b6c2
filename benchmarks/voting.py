"""The OV paper's Table 6: how majority voting recovers from wrong 2D labels."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import laspy
import numpy as np
from PIL import Image
from scipy import ndimage

from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.demo.flight import Shot
from ovsegment_plugin.engine.demo.mesh import CLASS_CODES
from ovsegment_plugin.engine.demo.run import TYPED_CLASSES
from ovsegment_plugin.engine.demo.survey import generate_survey, write_colmap
from ovsegment_plugin.engine.pipeline import classify
from ovsegment_plugin.engine.reporting import Reporter

from .common import print_header, print_row

SEEDS = (1, 2, 3)
NOISE = (0, 5, 10, 15, 20, 25, 30, 40, 50)
PATCH_PIXELS = 32
CODES = np.array(list(CLASS_CODES.values()), np.uint8)


def connected_regions(mask: np.ndarray) -> np.ndarray:
    """A number for each connected area of one class: a whole roof, a lawn, all the streets."""
    regions = np.zeros(mask.shape, np.int64)
    for code in CODES:
        found, _ = ndimage.label(mask == code)
        regions += np.where(found > 0, found + regions.max(), 0)
    return regions


def patches(mask: np.ndarray) -> np.ndarray:
    """Those areas, cut along a grid."""
    rows, columns = np.indices(mask.shape) // PATCH_PIXELS
    keys = (connected_regions(mask) * 1000 + rows) * 1000 + columns
    return np.unique(keys, return_inverse=True)[1].reshape(mask.shape)


def flip(mask: np.ndarray, regions: np.ndarray, share: float, seed: list[int]) -> np.ndarray:
    """Give each region, with probability `share`, one of the other classes at random."""
    random, count = np.random.default_rng(seed), regions.max() + 1
    steps = random.integers(1, len(CODES), count) * (random.random(count) < share)
    row_of_code = np.zeros(256, np.int64)
    row_of_code[CODES] = range(len(CODES))
    return np.where(mask > 0, CODES[(row_of_code[mask] + steps[regions]) % len(CODES)], 0)


def lift(town: Path, cameras: Path, masks: Path, refinement: str = "") -> tuple[np.ndarray, ...]:
    """For each point: whether `--preset paper` labels it rightly, and its views."""
    job = Job(
        str(town / "cloud.laz"),
        str(town / "result.las"),
        TYPED_CLASSES,
        str(cameras),
        masks=str(masks),
        preset="paper",
        refinement=refinement,
        extra_dimensions=True,
    )
    result = laspy.read(classify(job, Reporter())["output"])
    truth = laspy.read(town / "reference.laz").classification
    return np.asarray(result.classification == truth), np.asarray(result.views)


def pixels_read(town: Path, shot: Shot) -> Callable[[np.ndarray], np.ndarray]:
    """What one view alone gives the points that it sees, as a test of any mask for that view.

    The engine tells which pixel each point reads: it lifts masks that spell out, seven bits at a
    time, each pixel's number.
    """
    write_colmap(town / "single", [shot])
    path = town / "single" / f"{shot.name}.png"
    shape = np.asarray(Image.open(town / "masks" / path.name)).shape
    numbers = np.arange(np.prod(shape)).reshape(shape)
    classes = ", ".join(f"c{code}={code}" for code in range(1, 129))
    job = Job(
        str(town / "cloud.laz"),
        str(town / "result.las"),
        classes,
        str(path.parent),
        masks=str(path.parent),
        preset="paper",
        refinement="none",
    )
    pixel = 0
    for shift in (0, 7, 14):
        Image.fromarray((1 + (numbers >> shift) % 128).astype(np.uint8)).save(path)
        digit = np.asarray(laspy.read(classify(job, Reporter())["output"]).classification, int) - 1
        pixel += digit << shift
    truth = np.asarray(laspy.read(town / "reference.laz").classification)[digit >= 0]
    pixel = pixel[digit >= 0]
    return lambda mask: mask.ravel()[pixel] == truth


def sweep(photogrammetric: bool, noises: tuple[int, ...]) -> None:
    kinds = {"Whole regions": connected_regions, f"{PATCH_PIXELS} px patches": patches}
    rows, coverage = defaultdict(list), []
    # A whole road is one region, so one draw decides much. The hardest level gets several.
    trials = [(noise, draw) for noise in noises for draw in range(4 if noise == 50 else 1)]
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            town = Path(folder)
            shots = generate_survey(
                town, seed, nadir_step=27, photogrammetric=photogrammetric, photos=False
            )
            names = [f"{shot.name}.png" for shot in shots]
            masks = [np.asarray(Image.open(town / "masks" / name)) for name in names]
            singles = [pixels_read(town, shot) for shot in shots]
            noisy = Path(shutil.copytree(town / "masks", town / "noisy"))
            for kind, find_regions in kinds.items():
                regions = [find_regions(mask) for mask in masks]
                for noise, draw in trials:
                    single = []
                    for view, name in enumerate(names):
                        dice = [seed, view, noise, draw]
                        mask = flip(masks[view], regions[view], noise / 100, dice)
                        Image.fromarray(mask).save(noisy / name, compress_level=1)
                        single.append(singles[view](mask))
                    voted, voters = lift(town, town, noisy, "none")
                    refined, views = lift(town, town, noisy)
                    shares = [
                        np.concatenate(single),
                        voted[voters > 0],
                        refined[views > 0],
                        refined,
                    ]
                    rows[kind, noise].append([100 * share.mean() for share in shares])
            coverage.append((views.mean(), 100 * np.mean(views == 0)))

    cloud = "Photogrammetric" if photogrammetric else "LiDAR-like"
    print("\n{} cloud: {:.1f} views a point, {:.1f} % unseen.".format(cloud, *np.mean(coverage, 0)))
    for kind in kinds:
        print_header(f"{kind} flipped", "Single view", "Majority", "With k-NN", "Of all", "Spread")
        for noise in noises:
            found = np.array(rows[kind, noise])
            print_row([f"{noise} %", *found.mean(axis=0).tolist(), float(found[:, 2].std())])


if __name__ == "__main__":
    sweep(True, NOISE)
    sweep(False, (0, 50))
