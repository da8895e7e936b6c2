"""Teaching by example, with DINOv2's real weights, on the generated town."""

import json

import laspy
import numpy as np
import pyproj
import pytest
import shapely
from scenes import iou_by_code

from benchmarks.examples import clicks, write_examples
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cli import main
from ovsegment_plugin.engine.models.dino import DinoEncoder

CODES = {"road": 11, "grass": 3, "roof": 6, "tree": 5, "car": 65}


@pytest.fixture(scope="module")
def shown(town):
    return {name: clicks(town.folder / "reference.laz", [code], 0) for name, code in CODES.items()}


@pytest.fixture
def teach(town, tmp_path, tile_cache):
    def run(examples, **options):
        names = [name for name, shapes in examples.items() for _ in shapes]
        path = write_examples(tmp_path / "e.geojson", np.concatenate([*examples.values()]), names)
        options = {"masks": "", "cache": tile_cache, "examples": path, "model": "none"} | options
        return town.run(tmp_path / "out.las", extra_dimensions=True, **options)

    return run


def scores(town, result):
    return iou_by_code(result.classification, town.truth(), list(CODES.values()))


def test_clicks_alone_classify_the_town_whatever_the_blocks(town, teach, shown, monkeypatch):
    classes = ", ".join(f"{name}={code}" for name, code in CODES.items())
    result = teach(shown, classes=classes)
    assert min(scores(town, result).values()) > 85
    assert [entry["placement"] for entry in town.summary["classes"]] == ["ground"] * 2 + [
        "above"
    ] * 3
    assert [model["checkpoint"] for model in town.summary["models"]] == ["facebook/dinov2-small"]
    assert town.summary["examples"] == dict.fromkeys(CODES, 5)

    monkeypatch.setattr(DinoEncoder, "encode", None)
    split = teach(shown, classes=classes, block_points=5000)
    assert split.points.array.tobytes() == result.points.array.tobytes()


def test_one_class_alone_takes_only_its_like_and_needs_no_class_list(town, teach, shown):
    result = teach(
        {"Road": shown["road"][:3], "road": shown["road"][3:]}, classes="", model="siglip2"
    )
    assert [(e["name"], e["code"]) for e in town.summary["classes"]] == [("Road", 11)]
    assert town.summary["scorer"] == "examples" and scores(town, result)[11] > 80


def test_examples_of_no_class_soak_up_look_alikes(town, teach, shown):
    result = teach({"grass": shown["grass"], "other": shown["road"]}, classes="grass")
    assert "examples of other name none" in town.summary["warnings"][0]
    assert scores(town, result)[3] > 90


def test_examples_mend_a_word_that_says_nothing_and_harm_no_other_class(
    town, teach, shown, tile_cache, tmp_path
):
    classes = town.classes.replace("tree=", "tree: xq=")
    before = scores(
        town, town.run(tmp_path / "text.las", classes=classes, masks="", cache=tile_cache)
    )
    after = scores(town, teach({"tree": shown["tree"]}, classes=classes, model="siglip2"))
    assert before.pop(5) < 10 and after.pop(5) > 70
    assert all(after[code] >= before[code] - 0.5 for code in before)


def test_examples_teach_from_outside_the_area(town, teach, shown):
    x = np.asarray(laspy.read(town.cloud).x)
    middle = float(np.median(x))
    roads, lawns = (
        [
            p
            for seed in range(3)
            for p in clicks(town.folder / "reference.laz", [code], seed)
            if p.x < middle
        ]
        for code in (11, 3)
    )
    area = f"{middle},0,{x.max() + 1},1e8"
    result = teach({"road": roads, "grass": lawns}, classes="road, grass", area=area)
    assert not result.label[x < middle].any()
    east = iou_by_code(result.classification[x > middle], town.truth()[x > middle], [11, 3])
    assert min(east.values()) > 85


def test_a_point_with_a_height_shows_a_wall_and_a_polygon_the_top(town, teach, shown):
    walls = laspy.read(town.cloud).xyz[town.truth() == 64]
    walls = walls[np.abs(walls[:, 2] - np.median(walls[:, 2])) < 1]
    examples = {
        "wall": shapely.points(walls[:: len(walls) // 5]),
        "roof": shapely.buffer(shown["roof"], 0.6),
    }
    result = teach(examples, classes="wall=64, roof=6")
    assert min(iou_by_code(result.classification, town.truth(), [64, 6]).values()) > 80


def test_examples_in_degrees_under_a_title_in_capitals(town, shown, tile_cache, tmp_path, capsys):
    move = pyproj.Transformer.from_crs(32632, 4326, always_xy=True).transform
    places = shapely.transform(np.r_[shown["road"], shown["grass"]], move, interleaved=False)
    path = tmp_path / "e.geojson"
    write_examples(path, [*places, shapely.Point(0, 0)], [" ROAD "] * 5 + ["3"] * 5 + ["road"])
    path.write_text(path.read_text().replace('"class"', '"CLASS"'))
    words = [town.cloud, "-o", tmp_path / "out.laz", "--classes", "road, grass", "--examples", path]
    words += ["--model", "none", "--cameras", town.folder, "--cache", tile_cache, "--json"]
    assert main(["classify", *map(str, words)]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["examples"] == {"road": 5, "grass": 5}
    assert any("1 examples lie off the cloud" in warning for warning in summary["warnings"])


def test_unusable_examples_are_refused_with_the_cause(flat, tmp_path):
    def refused(cause, **options):
        with pytest.raises(InputError, match=cause):
            flat.run(tmp_path / "out.laz", **{"masks": "", "model": "none"} | options)

    path = tmp_path / "e.geojson"
    refused("classes need examples")
    refused("were not found", examples=path)
    write_examples(path, [shapely.Point(5, 5)], ["road"])
    refused("examples and masks", examples=path, masks=flat.folder / "masks")
    refused("no example of car", examples=path)
    write_examples(path, [shapely.Point(50, 50)], ["road"])
    refused("No example .* lies on the cloud", examples=path)
    path.write_text(path.read_text().replace('"class"', '"kind"'))
    refused('no field "class"', examples=path)
    path.write_text("{ not a map")
    refused("cannot be read", examples=path)
    assert not (tmp_path / "out.laz").exists()
