"""`train`: from few labels, drawn examples and typed results, stopped and resumed."""

import json

import laspy
import numpy as np
import pytest
import shapely
from scenes import field_points, flat_survey, make_cloud
from test_prediction import codes_of

from benchmarks.network import iou
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.network import Training
from ovsegment_plugin.engine import cli
from ovsegment_plugin.engine.network import schooling
from ovsegment_plugin.engine.network.weights import load_weights
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task


def train(cloud, output, report=None, **options):
    options = {name: v if isinstance(v, int) else str(v) for name, v in options.items()}
    return run_task(
        Training(str(cloud), str(output), **{"steps": 1} | options), report or Reporter()
    )


def learnt(result):
    return [(entry["name"], entry["code"]) for entry in result["classes"]]


def striped(path, codes, crs=None):
    """A field of 24 m with as many stripes as `codes`, each of another colour."""
    cloud = make_cloud(field_points(24, 0.4), 7, "1.4", crs)
    stripe = (np.asarray(cloud.x) * len(codes) // 24).astype(int)
    cloud.classification = np.take(codes, stripe)
    cloud.red, cloud.green, cloud.blue = (
        90 + 100 * (stripe % 2),
        160 - 60 * (stripe % 2),
        90 + 0 * stripe,
    )
    cloud.write(path)
    return path


def drawn(path, shapes):
    features = [
        {"type": "Feature", "properties": {"class": name}, "geometry": shape.__geo_interface__}
        for name, shape in shapes.items()
    ]
    local = {"type": "name", "properties": {"name": 'LOCAL_CS["x",UNIT["metre",1]]'}}
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": local, "features": features}))
    return path


def test_few_labels_at_the_command_line(lidar, tmp_path, capsys):
    cloud = laspy.read(lidar.path)
    cloud.classification[::200] = lidar.truth[::200]
    cloud.write(tmp_path / "few.laz")
    weights = tmp_path / "mine.safetensors"
    assert (
        cli.main(["train", str(tmp_path / "few.laz"), "-o", str(tmp_path / "mine"), "--steps", "5"])
        == 0
    )
    assert "Validation mIoU is" in capsys.readouterr().out
    assert [row.name for row in load_weights(weights).classes] == [
        "Ground",
        "High vegetation",
        "Building",
    ]
    assert (
        cli.main(
            ["predict", str(lidar.path), "-o", str(tmp_path / "a.las"), "--weights", str(weights)]
        )
        == 0
    )
    assert "Building" in capsys.readouterr().out
    assert iou(laspy.read(tmp_path / "a.las").classification, lidar.truth)[0] > 85


def test_drawn_examples_teach_classes_that_only_colour_tells_apart(tmp_path):
    cloud = striped(tmp_path / "field.laz", [2] * 6)
    shapes = {"lawn": shapely.box(0.5, 2, 3.5, 20), "track": shapely.Point(6, 12)}
    examples = drawn(tmp_path / "examples.geojson", shapes)
    result = train(
        cloud, tmp_path / "w", examples=examples, classes="lawn, track=70, pond", steps=60
    )
    assert learnt(result) == [("lawn", 3), ("track", 70)] and "pond" in result["warnings"][0]
    assert result["inputs"] == ["geometry", "colour"] and result["validation_miou"] is None
    truth = np.where(np.asarray(laspy.read(cloud).x) // 4 % 2, 70, 3)
    assert np.mean(codes_of(cloud, tmp_path, weights=result["output"]) == truth) > 0.9
    both = train(cloud, tmp_path / "w", examples=examples, with_codes=True)
    assert learnt(both) == [("Ground", 2), ("lawn", 3), ("track", 64)]


def test_a_typed_result_teaches_its_confident_points_and_what_has_no_class(tmp_path):
    survey = flat_survey(tmp_path / "flat")
    typed = survey.run(
        tmp_path / "typed.laz", classes="car=64", extra_dimensions=True, area="0,0,20,10"
    )
    cars = np.flatnonzero(typed.label == 1)
    typed.confidence[cars[::4]] = 30
    typed.write(tmp_path / "typed.laz")
    result = train(tmp_path / "typed.laz", tmp_path / "w")
    assert learnt(result) == [("car", 64), ("(no class)", None)]
    # Each fills a quarter of the field, since nothing was asked outside the area.
    counts = [entry["labels"] for entry in result["classes"]]
    assert counts == pytest.approx([0.75 * len(cars), len(typed) / 4], rel=0.05)
    assert set(codes_of(survey.cloud, tmp_path, weights=result["output"])) <= {0, 64}


def test_a_folder_of_sites_and_a_choice_of_classes(tmp_path):
    (tmp_path / "sites").mkdir()
    striped(tmp_path / "sites" / "a.laz", [2, 3, 4, 12, 7])
    striped(tmp_path / "sites" / "b.laz", [0, 1])
    plain = make_cloud(field_points(10, 0.5) + 5000, 1)
    plain.classification[:] = 6
    plain.write(tmp_path / "sites" / "c.las")
    result = train(tmp_path / "sites", tmp_path / "w")
    assert [code for _, code in learnt(result)] == [2, 3, 4, 6] and result["inputs"] == ["geometry"]
    chosen = train(tmp_path / "sites", tmp_path / "w", classes="vegetation: 3 | 4, roof=6, 2")
    assert learnt(chosen) == [("vegetation", 5), ("roof", 6), ("Ground", 2)]


@pytest.mark.parametrize(
    ("codes", "options", "message"),
    [
        ([0, 1], {}, "has no labels, since codes 0 and 1 are none"),
        ([7], {}, "has no labels"),
        ([1, 6], {}, 'only one class, "Building"'),
        ([2, 6], {"inputs": "colour, intensity"}, "has no intensity"),
        ([2, 6], {"inputs": "smell"}, "no list of inputs"),
        ([2, 6], {"classes": "ground, boat"}, 'no class "boat"'),
        ([2, 6], {"steps": 0}, "out of range"),
    ],
)
def test_clear_errors_leave_nothing(codes, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        train(striped(tmp_path / "a.laz", codes), tmp_path / "w", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["a.laz"]


def test_a_stopped_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(schooling, "_SECONDS_BETWEEN_SAVES", 0)
    cloud, output = striped(tmp_path / "a.laz", [2, 11]), tmp_path / "w.safetensors"

    def stop(event):
        if event.stage == "train" and event.fraction >= 0.5:
            raise KeyboardInterrupt

    def stopped_and_again(**options):
        with pytest.raises(KeyboardInterrupt):
            train(cloud, output, Reporter(stop), steps=4)
        return train(cloud, output, steps=4, **options)

    train(cloud, output, steps=4)
    unbroken = output.read_bytes()
    assert stopped_and_again()["resumed_at"] == 2 and output.read_bytes() == unbroken
    other = stopped_and_again(seed=1)
    assert not other["resumed_at"] and "starts anew" in other["warnings"][0]
    assert output.read_bytes() != unbroken
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.laz", "w.safetensors"]
