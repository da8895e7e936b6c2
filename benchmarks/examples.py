"""Teaching by example. Points within a metre of an example are left out of every score."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import laspy
import numpy as np
import shapely
from scipy.spatial import KDTree

from .common import print_header, print_row
from .sites import Site, brighton, iou, lidar_sites, models_kept, towns

DRAWS, CLICKS = 10, 5
# Names that say nothing, and the reference's codes that each stands for.
THREE_CLASSES = {"a=2": (2,), "b=5": (3, 4, 5), "c=6": (6,)}


def write_examples(path: Path, shapes: Sequence[shapely.Geometry], names: Sequence[str]) -> str:
    features = [
        {"type": "Feature", "properties": {"class": name}, "geometry": shape.__geo_interface__}
        for shape, name in zip(shapes, names, strict=True)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return str(path)


def read_examples(path: Path) -> tuple[list[shapely.Geometry], list[str]]:
    features = json.loads(path.read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    return shapes, [feature["properties"]["class"] for feature in features]


def clicks(reference: Path, codes: Sequence[int], seed: int) -> np.ndarray:
    """Random places where a map shows these codes: the highest point within half a metre has one.

    They are not chosen for being typical, and may lie on an edge.
    """
    cloud = laspy.read(reference)
    xyz, shown = cloud.xyz, np.isin(cloud.classification, codes)
    tree, found = KDTree(xyz[:, :2]), []
    for row in np.random.default_rng(seed).permutation(np.flatnonzero(shown)):
        near = np.array(tree.query_ball_point(xyz[row, :2], 0.5))
        if shown[near[xyz[near, 2].argmax()]]:
            found.append(xyz[row, :2])
        if len(found) == CLICKS:
            break
    return shapely.points(found)


def without(site: Site, shapes: Sequence[shapely.Geometry], folder: Path) -> Site:
    """The site, with references that say nothing near the shapes."""
    near, references = shapely.union_all(shapely.buffer(shapes, 1)), {}
    for title, options in site.references.items():
        source = Path(options["reference"])
        copy = folder / f"reference-{title}{source.suffix}"
        if source.suffix == ".geojson":
            polygons, names = read_examples(source)
            write_examples(copy, shapely.difference(polygons, near), names)
        else:
            cloud = laspy.read(source)
            cloud.classification[shapely.contains_xy(near, cloud.x, cloud.y)] = 0
            cloud.write(copy)
        references[title] = options | {"reference": str(copy)}
    return replace(site, references=references)


def with_brightons_examples(folder: Path) -> None:
    examples = brighton().cloud.with_name("examples.geojson")
    site = without(brighton(), read_examples(examples)[0], folder)
    print_header("Brighton", *site.references)
    for title, options in {
        "Text": {},
        "Text and examples": {"examples": str(examples)},
        "Examples": {"examples": str(examples), "model": "none"},
    }.items():
        print_row([title, *(scores["miou"] for scores in site.run(**options)[1].values())])


def by_clicks_alone(site: Site, seed: int, folder: Path) -> float:
    reference = Path(site.references["truth"]["reference"])
    shapes = np.concatenate([clicks(reference, codes, seed) for codes in THREE_CLASSES.values()])
    names = [name[0] for name in THREE_CLASSES for _ in range(CLICKS)]
    examples = write_examples(folder / "clicks.geojson", shapes, names)
    truth = {"reference": str(reference), "merge": "vegetation: 3 | 4 | 5"}
    site = without(replace(site, references={"truth": truth}), shapes, folder)
    return site.run(", ".join(THREE_CLASSES), examples=examples, model="none")[1]["truth"]["miou"]


def one_class_taught(town: Site, folder: Path) -> None:
    """Five clicks for one class, under its own name and under one that the model cannot read."""
    print_header("Class", "Typed as", "Text", "With clicks", "Worst change in another class")
    for name, code in (("road", 11), ("car", 65), ("solar panel", 68), ("zebra crossing", 70)):
        shapes = clicks(Path(town.references["truth"]["reference"]), [code], 0)
        site = without(town, shapes, folder)
        examples = write_examples(folder / "clicks.geojson", shapes, [name] * len(shapes))
        for wording in (name, "xq"):
            classes = town.classes.replace(f"{name}=", f"{name}: {wording}=")
            before, after = (iou(site.run(classes, examples=e)[1]["truth"]) for e in ("", examples))
            worst = min(after[other] - before[other] for other in before if other != name)
            print_row([name, wording, before[name], after[name], worst])


def main(folder: Path) -> None:
    with_brightons_examples(folder)
    print_header(f"{CLICKS} clicks a class, no text", "Mean", "Worst", "Best")
    for name, site in lidar_sites(folder).items():
        scores = [by_clicks_alone(site, seed, folder) for seed in range(DRAWS)]
        print_row([name, float(np.mean(scores)), min(scores), max(scores)])
    one_class_taught(towns(folder, 1)[0], folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, models_kept():
        main(Path(scratch))
