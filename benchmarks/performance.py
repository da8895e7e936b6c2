"""Each ratio of docs/performance.md. The largest city needs 50 GB of disk.

This process loads no cloud and no model, since a child's peak memory starts at its parent's.
"""

import argparse
import filecmp
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .clusters import local_cluster
from .common import DATA, ROOT, classify, measured, ovsegment, print_header, print_row

BRIGHTON = "road=11, grass=3, beach=65, tree=5, building=6, car=64"
TOWN = "road=11, grass=3, roof=6, facade=64, tree=5, car=65, pole=66, fence=67, solar panel=68"
_COPY = """
import laspy, sys, time
started = time.perf_counter()
laspy.read(sys.argv[1]).write(sys.argv[2])
print(time.perf_counter() - started)
"""
_CROWDED = """
import laspy, pathlib, sys
from ovsegment_plugin.engine.demo.survey import generate_survey
generate_survey(pathlib.Path(sys.argv[1]), 1, nadir_step=11)
"""
_VIEWS = "import laspy, numpy, sys; print(numpy.mean(laspy.read(sys.argv[1]).views))"


def python(*words: object) -> str:
    return measured([sys.executable, *words])[0].decode()


def city(folder: Path, columns: int, rows: int, views: int = 64) -> Path:
    """Of towns with 2.5 M points, and 64 or 115 `views` each."""
    place = folder / f"city-{columns}-{rows}-{views}"
    if not place.exists():
        python("-m", "benchmarks.city", place, columns, rows, {64: 25.5, 115: 17.5}[views])
    return place


def with_masks(place: Path) -> list[object]:
    return [TOWN, "--cameras", place, "--masks", place / "masks"]


def brighton(folder: Path) -> None:
    survey, output = DATA / "brighton", folder / "out.laz"
    more, runs, caches = f"{BRIGHTON}, kayak", {}, Path(tempfile.mkdtemp(dir=folder))
    print_header("Brighton", "Tiles", "Seconds", "MB", "Model busy")
    for title, cache, *words in (
        ("Empty cache", "a", BRIGHTON),
        ("Again, with a new class", "a", more),
        ("Again, with examples", "a", more, "--examples", survey / "examples.geojson"),
        ("paper", "b", BRIGHTON, "--preset", "paper"),
    ):
        options = ("--cameras", survey, "--cache", caches / cache)
        runs[title] = run = classify(survey / "cloud.laz", output, *words, *options)
        print_row(
            [title, run["tiles"], run["wall"], round(run["megabytes"]), str(run["model_busy"])]
        )
    detectors = float(python("-m", "benchmarks.baselines.detectors", survey / "images"))
    ours = runs["Empty cache"]["wall"]
    print(f"\npaper / ours: {runs['paper']['wall'] / ours:.2f}")
    print(f"Detectors: {detectors:.1f} s. Over ours: {detectors / ours:.2f}")


def crowded_town(folder: Path) -> None:
    town, walls = Path(tempfile.mkdtemp(dir=folder)), []
    python("-c", _CROWDED, town)
    print_header("Preset", "Views a point", "Tiles", "Seconds", "mIoU")
    for preset in ("default", "paper"):
        options = ("--cameras", town, "--cache", town / preset, "--preset", preset)
        run = classify(town / "cloud.laz", town / "out.copc.laz", TOWN, *options)
        score = ovsegment("evaluate", run["output"], "--reference", town / "reference.laz")["miou"]
        print_row(
            [preset, float(python("-c", _VIEWS, run["output"])), run["tiles"], run["wall"], score]
        )
        walls.append(run["wall"])
    print(f"\npaper / ours: {walls[1] / walls[0]:.2f}")


def stages(folder: Path) -> None:
    print(python("-m", "benchmarks.stages", city(folder, 2, 2) / "town"))


def files(folder: Path) -> None:
    """Against merely copying the LAZ, and against untwine."""
    place = city(folder, 2, 2)
    cloud, plain, copc = place / "cloud.laz", folder / "out.laz", folder / "out.copc.laz"
    runs = [classify(cloud, plain, *with_masks(place)) for _ in range(2)]
    ours = min(run["wall"] for run in runs)
    copy = min(float(python("-c", _COPY, cloud, plain)) for _ in range(2))
    print_header("Work", "Ours, s", "Baseline, s", "Ratio")
    print_row([f"Masks of {runs[0]['photos']} views, over a copy", ours, copy, ours / copy])
    untwine = [ROOT / ".qgis" / "run", ROOT / ".qgis/lib/qgis/untwine"]
    python("-c", _COPY, cloud, folder / "cloud.las")
    for source in (folder / "cloud.las", cloud):
        ours = min(
            ovsegment("extract", source, "--classes", 0, "-o", copc)["wall"] for _ in range(2)
        )
        theirs = measured([*untwine, "-i", source, "-o", folder / "u.copc.laz"])[1]["wall"]
        print_row([f"{source.suffix} to COPC, against untwine", ours, theirs, theirs / ours])


def scale(folder: Path) -> None:
    print_header("M points", "Views", "Seconds", "Seconds a million", "Peak MB")
    for size in ((2, 2), (8, 5)):
        place = city(folder, *size, views=115)
        run = classify(place / "cloud.laz", folder / "out.laz", *with_masks(place))
        millions = run["points"] / 1e6
        print_row(
            [
                millions,
                run["photos"],
                run["wall"],
                f"{run['wall'] / millions:.2f}",
                round(run["megabytes"]),
            ]
        )


def mishaps(folder: Path) -> None:
    """Each time, the output must be that of an unbroken run, byte for byte."""
    town, outputs = folder / "small", folder / "outputs"
    ovsegment("demo", town, "--survey-only")
    outputs.mkdir()
    options = [*with_masks(town), "--block-points", 50_000, "--extra-dimensions"]
    given = (town / "cloud.laz", outputs / "out.las", *options)
    wall = min(
        classify(town / "cloud.laz", folder / "unbroken.las", *options)["wall"] for _ in range(2)
    )
    command = [
        sys.executable,
        ROOT / "run_engine.py",
        "classify",
        given[0],
        "-o",
        given[1],
        "--classes",
        *options,
    ]

    def start(*more: object) -> subprocess.Popen[bytes]:
        given[1].unlink(missing_ok=True)
        words = list(map(str, [*command, *more]))
        return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def same() -> bool:
        clean = not list(outputs.glob(".*"))
        return clean and filecmp.cmp(given[1], folder / "unbroken.las", shallow=False)

    dice, alike, resumed = random.Random(0), 0, 0
    for _ in range(20):
        with start() as engine:
            time.sleep(dice.uniform(0.2, 0.95) * wall)
            engine.kill()
        resumed += bool(classify(*given)["resumed_pieces"])
        alike += same()
    print(f"\nOf 20 killed runs, {resumed} resumed and {alike} ended as the unbroken one.")
    with local_cluster(2) as (address, workers), start("--scheduler", address) as engine:
        next(line for line in engine.stderr if b"Voting" in line)
        workers[0].kill()
        engine.communicate()
    print(f"With a Dask worker lost, it ended as the unbroken one: {same()}")


def cluster(folder: Path) -> None:
    place = city(folder, 2, 2)
    with local_cluster(2) as (address, _):
        run = classify(
            place / "cloud.laz", folder / "out.laz", *with_masks(place), "--scheduler", address
        )
    print(f"\n10 M points on two Dask workers: {run['wall']:.1f} s")


def main() -> None:
    parts = {
        part.__name__: part
        for part in (mishaps, brighton, crowded_town, stages, files, cluster, scale)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--work", type=Path, help="A folder in which to keep the generated cities.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only:
            parts[name](given.work or Path(scratch))


if __name__ == "__main__":
    main()
