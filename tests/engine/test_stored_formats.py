"""Files written by release 0.5.0 open without loss."""

import json
from dataclasses import asdict
from pathlib import Path

import laspy
import numpy as np
import pytest

from ovsegment_plugin.contract.class_file import read_classes
from ovsegment_plugin.contract.classes import TypedClass
from ovsegment_plugin.contract.network import Prediction
from ovsegment_plugin.contract.products import Extract, Objects, Raster
from ovsegment_plugin.contract.task import read_task
from ovsegment_plugin.engine.cloud.provenance import read_provenance
from ovsegment_plugin.engine.cloud.style import read_legend
from ovsegment_plugin.engine.network.weights import load_weights
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import KINDS, run_task
from support import copy_release_fixtures


@pytest.fixture(autouse=True)
def release_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(copy_release_fixtures(tmp_path))


def test_class_table_keeps_every_column():
    assert read_classes("classes.csv") == [
        TypedClass("road", ("street", "asphalt"), 11, placement="ground"),
        TypedClass(
            "car, parked",
            ("car, parked",),
            64,
            colour="#1f78ff",
            placement="anywhere",
            scale="0.05m",
        ),
        TypedClass("=屋根", ("=屋根",), 70),
    ]


def test_record_keeps_every_key():
    header = laspy.read("result.copc.laz").header
    stored = json.loads(header.vlrs.get_by_id("ovsegment")[0].record_data)
    assert stored.pop("format") == 1
    assert json.loads(json.dumps(asdict(read_provenance(header)))) == stored


def test_style_keeps_names_and_colours():
    legend = read_legend(Path("result.copc.qml"))
    assert list(legend) == [11, 64, 70]
    assert legend[64] == ("car, parked", "#1f78ff") and legend[70][0] == "=屋根"


def test_result_is_selected_by_name_and_keeps_its_dimensions():
    run_task(Extract("result.copc.laz", "cars.laz", classes='"car, parked"'), Reporter())
    result, extracted = laspy.read("result.copc.laz"), laspy.read("cars.laz")
    assert len(extracted) == 1770
    assert np.array_equal(extracted.points.array, result.points.array[result.label == 2])


def test_weights_give_the_same_labels():
    weights = load_weights(Path("weights.safetensors"))
    assert [(row.name, row.code) for row in weights.classes] == [("lawn", 3), ("hall", 70)]
    assert weights.training["steps"] == 12
    cloud = laspy.read("cloud.laz")
    cloud.classification[:] = 0
    cloud.write("unclassified.laz")
    run_task(Prediction("unclassified.laz", "new.laz", weights="weights.safetensors"), Reporter())
    expected = laspy.read("predicted.laz").classification
    assert np.array_equal(laspy.read("new.laz").classification, expected)


def test_every_job_keeps_its_options():
    lines = Path("jobs.jsonl").read_text().splitlines()
    assert len(lines) == 13
    for line in lines:
        task = read_task(line, *KINDS)
        assert json.loads(line).items() <= json.loads(task.to_json()).items()
        task.settled()


def test_classify_job_reproduces_the_stored_result():
    job = read_task(Path("jobs.jsonl").read_text().splitlines()[0], *KINDS)
    summary = run_task(job, Reporter())
    assert [entry["points"] for entry in summary["classes"]] == [1830, 1770, 0]


@pytest.mark.parametrize(
    "task",
    [
        Raster("cloud.laz", "classes.tif"),
        Objects("cloud.laz", "objects.gpkg", classes="6"),
        Extract("cloud.laz", "result.copc.laz", classes="6"),
    ],
    ids=lambda task: task.command,
)
def test_earlier_outputs_are_replaced_by_a_new_run(task):
    previous_content = Path(task.output).read_bytes()
    run_task(task, Reporter())
    assert Path(task.output).read_bytes() != previous_content
