"""The 3D network as analysts use it: built-in weights, few labels, teaching by text, and speed.

No site is scored with weights that have seen it. Those are trained first, unless `--work` has them.
"""

import argparse
import json
import tempfile
from pathlib import Path

import laspy
import numpy as np
import pyproj

from pretraining.train import SITES, WORK, weights_for

from .common import ROOT, classify, measured, ovsegment, print_header, print_row
from .sites import real_data

OTHER_SITES = {
    "seville": "rgb_pnoa_seville.laz",
    "williams": "nocolour_williams_az.laz",
    "houses": "rgb_ign_houses.laz",
    "delft": "nocolour_ahn3_delft.laz",
    "brighton": "rgb_drone_brighton_beach.laz",
}
CLASSES = ("ground", "vegetation", "building")
TYPED = "road=2, grass=2, bare soil=2, tree=5, building=6"
RULES = [
    {"type": "filters.smrf", "threshold": 0.25},
    {"type": "filters.hag_nn"},
    {"type": "filters.approximatecoplanar", "knn": 20},
    {
        "type": "filters.assign",
        "value": [
            "Classification = 5 WHERE Classification != 2",
            "Classification = 6 WHERE Classification != 2 && Coplanar == 1 "
            "&& HeightAboveGround > 2",
        ],
    },
    {"type": "filters.neighborclassifier", "k": 20},
]
_MERGED = np.array([-1, -1, 0, 1, 1, 1, 2] + [-1] * 249)


def iou(found: np.ndarray, truth: np.ndarray) -> list[float | str]:
    """The mean, and then each class's. Only points whose true code is of the three are scored."""
    found, truth = (_MERGED[np.asarray(codes)][_MERGED[truth] >= 0] for codes in (found, truth))
    own = [
        100 * np.mean((found == truth)[(found == n) | (truth == n)]) if n in truth else ""
        for n in range(len(CLASSES))
    ]
    return [float(np.mean([value for value in own if value != ""])), *own]


def read_site(name: str) -> laspy.LasData:
    return laspy.read(real_data(f"labelled/{(SITES | OTHER_SITES)[name]}"))


def wiped(cloud: laspy.LasData, path: Path, kept: np.ndarray | bool = False) -> np.ndarray:
    """Write it with no classes but on the `kept` points. Returns the true codes."""
    truth = np.array(cloud.classification)
    cloud.classification = np.where(kept, truth, 0)
    cloud.write(path)
    cloud.classification = truth
    return truth


def predicted(cloud: Path, weights: Path | None) -> tuple[np.ndarray, dict]:
    output = cloud.with_name("predicted.laz")
    result = ovsegment("predict", cloud, "-o", output, *(["--weights", weights] if weights else []))
    return np.asarray(laspy.read(output).classification), result


def by_rules(cloud: Path) -> tuple[np.ndarray, dict]:
    output, pipeline = cloud.with_name("rules.laz"), cloud.with_name("rules.json")
    pipeline.write_text(json.dumps([str(cloud), *RULES, str(output)]))
    _, usage = measured([ROOT / ".qgis" / "run", "pdal", "pipeline", pipeline])
    return np.asarray(laspy.read(output).classification), usage


def without(site: str, work: Path) -> Path | None:
    return weights_for([name for name in SITES if name != site], work) if site in SITES else None


def built_in(folder: Path, work: Path) -> None:
    print_header("Site", "mIoU", *CLASSES, "Generated data alone", "PDAL rules")
    path = folder / "cloud.laz"
    for site in SITES | OTHER_SITES:
        truth = wiped(read_site(site), path)
        ours, generated = (
            predicted(path, w)[0] for w in (without(site, work), weights_for([], work))
        )
        print_row(
            [site, *iou(ours, truth), iou(generated, truth)[0], iou(by_rules(path)[0], truth)[0]]
        )


def hardships(folder: Path, work: Path) -> None:
    def sparse(cloud: laspy.LasData) -> laspy.LasData:
        area = np.prod(np.ptp(cloud.xyz[:, :2], axis=0))
        return cloud[np.random.default_rng(0).random(len(cloud)) < 4 * area / len(cloud)]

    def hills(cloud: laspy.LasData) -> laspy.LasData:
        x, y, _ = (cloud.xyz - cloud.xyz.min(axis=0)).T
        cloud.z = cloud.z + 0.2 * x + 10 * np.sin(x / 30) * np.cos(y / 40)
        return cloud

    def no_returns(cloud: laspy.LasData) -> laspy.LasData:
        cloud.return_number[:] = cloud.number_of_returns[:] = 1
        return cloud

    def feet(cloud: laspy.LasData) -> laspy.LasData:
        cloud.xyz = cloud.xyz[0] + (cloud.xyz - cloud.xyz[0]) / 0.3048
        cloud.header.add_crs(pyproj.CRS(2992))
        return cloud

    changes = (sparse, hills, no_returns, feet)
    print_header("Site", *(change.__name__ for change in changes))
    path = folder / "cloud.laz"
    for site in SITES:
        cells = []
        for change in changes:
            truth = wiped(change(read_site(site)), path)
            cells.append(iou(predicted(path, without(site, work))[0], truth)[0])
        print_row([site, *cells])


def few_labels(folder: Path, work: Path) -> None:
    """0.1 % of Montpellier's points keep their class, and the rest are scored."""
    print_header("Training", "Seed", "Labels", "mIoU", *CLASSES, "Seconds")
    cloud, weights = read_site("montpellier"), folder / "few.safetensors"
    onward = ["--start", without("montpellier", work)]
    runs = [("default", onward, seed) for seed in range(3)]
    runs += [("sqn", [*onward, "--method", "sqn"], 0), ("from scratch", ["--from-scratch"], 0)]
    truth = wiped(cloud, folder / "cloud.laz")
    for title, options, seed in runs:
        kept = np.random.default_rng(seed).permutation(len(cloud)) < len(cloud) // 1000
        wiped(cloud, folder / "few.laz", kept)
        result = ovsegment("train", folder / "few.laz", "-o", weights, "--seed", seed, *options)
        scores = iou(predicted(folder / "cloud.laz", weights)[0][~kept], truth[~kept])
        print_row([title, seed, int(np.sum(truth[kept] > 1)), *scores, result["wall"]])


def by_text(folder: Path, work: Path) -> None:
    """Each half of the village's typed result teaches in turn, and the other half is scored."""
    print_header("Scored half", "Typed", "Taught", "Typed, s", "Taught, s", "Ratio", "Training, s")
    cloud, weights = read_site("village"), folder / "text.safetensors"
    truth, middle = wiped(cloud, folder / "cloud.laz"), np.median(cloud.x)
    classify(folder / "cloud.laz", folder / "typed.laz", TYPED, "--extra-dimensions")
    typed = laspy.read(folder / "typed.laz")
    for side, scored in (("east", cloud.x >= middle), ("west", cloud.x < middle)):
        scored = np.asarray(scored)
        typed[~scored].write(folder / "teacher.laz")
        wiped(cloud[scored], folder / "half.laz")
        start = without("village", work)
        training = ovsegment("train", folder / "teacher.laz", "-o", weights, "--start", start)
        found, ours = predicted(folder / "half.laz", weights)
        theirs = classify(
            folder / "half.laz", folder / "again.laz", TYPED, "--cache", folder / side
        )
        scores = (iou(codes, truth[scored])[0] for codes in (typed.classification[scored], found))
        times = (theirs["wall"], ours["wall"], theirs["wall"] / ours["wall"], training["wall"])
        print_row([side, *scores, *times])


def repeated(cloud: laspy.LasData, points: int, path: Path) -> None:
    """Copies side by side, with no classes."""
    copies, steps = -(-points // len(cloud)), (np.ptp(cloud.X) + 1, np.ptp(cloud.Y) + 1)
    columns = int(np.ceil(np.sqrt(copies)))
    cloud.classification[:] = 0
    with laspy.open(path, "w", header=cloud.header) as writer:
        for number in range(copies):
            copy = cloud.points.copy()
            copy.array["X"] += number % columns * steps[0]
            copy.array["Y"] += number // columns * steps[1]
            writer.write_points(copy)


def speed(folder: Path, work: Path) -> None:
    """Whole commands, from LAZ to LAZ."""
    print_header("Cloud", "M points", "Ours, s", "PDAL rules, s", "Ratio", "Ours, MB", "PDAL, MB")
    path = folder / "cloud.laz"
    for site, points in (
        ("village", 1),
        ("montpellier", 1),
        ("williams", 2 * 10**6),
        ("montpellier", 2 * 10**7),
    ):
        repeated(read_site(site), points, path)
        (found, ours), (_, theirs) = predicted(path, None), by_rules(path)
        times = (ours["wall"], theirs["wall"], f"{theirs['wall'] / ours['wall']:.2f}")
        print_row(
            [site, len(found) / 1e6, *times, round(ours["megabytes"]), round(theirs["megabytes"])]
        )


def main() -> None:
    parts = {part.__name__: part for part in (built_in, hardships, few_labels, by_text, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--work", type=Path, default=WORK)
    given = parser.parse_args()
    for name in given.only:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), given.work)


if __name__ == "__main__":
    main()
