"""A run replaces only its own unedited outputs, atomically, and leaves nothing stale."""

import contextlib
import errno
import json
import os
import resource
import sqlite3
import subprocess
import sys

import laspy
import numpy as np
import pytest
import rasterio
from commands import create_house, read_files, run_command, write_tiles

from ovsegment_plugin.contract.atomic_write import publish_files
from ovsegment_plugin.contract.errors import InputError, explain
from ovsegment_plugin.contract.evaluation import Evaluation
from ovsegment_plugin.contract.network import Prediction, Training
from ovsegment_plugin.contract.products import Extract, Objects, Raster
from support import ROOT

OWN_STYLE = "<qgis><pipe><rasterrenderer/></pipe></qgis>"


@pytest.fixture
def cloud(tmp_path):
    create_house().write(tmp_path / "house.laz")
    return tmp_path / "house.laz"


@pytest.fixture
def tiles(tmp_path):
    west, east = create_house(roof_code=5), create_house(east=40, roof_code=9)
    return write_tiles(tmp_path / "tiles", west=west, east=east)


def write_foreign_file(path):
    if path.suffix == ".laz":
        create_house(east=100).write(path)
    elif path.suffix == ".tif":
        transform = rasterio.Affine(1, 0, 0, 0, -1, 4)
        with rasterio.open(path, "w", "GTiff", 4, 4, 1, None, transform, "uint8") as raster:
            raster.write(np.ones((1, 4, 4), np.uint8))
    else:
        path.write_text("{}")


@pytest.mark.parametrize(
    ("task_type", "name", "options"),
    [
        (Raster, "ortho.tif", {}),
        (Extract, "survey.laz", {"classes": "6"}),
        (Prediction, "survey.laz", {}),
        (Training, "model.safetensors", {"steps": 1}),
    ],
)
def test_a_foreign_file_needs_overwrite_and_keeps_its_style(
    cloud, tmp_path, task_type, name, options
):
    output, style = tmp_path / name, (tmp_path / name).with_suffix(".qml")
    write_foreign_file(output)
    style.write_text(OWN_STYLE)
    files_before = read_files(tmp_path)
    with pytest.raises(InputError, match=f"{name}.*--overwrite"):
        run_command(task_type, cloud, output, **options)
    assert read_files(tmp_path) == files_before
    run_command(task_type, cloud, output, overwrite=True, **options)
    run_command(task_type, cloud, output, **options)
    assert output.read_bytes() != files_before[output] and style.read_text() == OWN_STYLE


@pytest.mark.parametrize(("option", "name"), [("report", "index.html"), ("scores", "ept.json")])
def test_an_evaluation_replaces_only_its_own_files(cloud, tmp_path, option, name):
    for _ in range(2):
        run_command(Evaluation, cloud, cloud, **{option: tmp_path / name})
    write_foreign_file(tmp_path / name)
    with pytest.raises(InputError, match="--overwrite"):
        run_command(Evaluation, cloud, cloud, **{option: tmp_path / name})


def test_a_result_that_was_edited_in_place_is_kept(cloud, tmp_path):
    run_command(Extract, cloud, tmp_path / "roof.las", classes="6")
    edited = laspy.read(tmp_path / "roof.las")
    edited.classification[0] = 5
    edited.write(tmp_path / "roof.las")
    with pytest.raises(InputError, match="was edited"):
        run_command(Extract, cloud, tmp_path / "roof.las", classes="6")


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER TABLE objects ADD COLUMN owner TEXT",
        "DELETE FROM objects",
        "UPDATE layer_styles SET styleQML = '<qgis/>'",
    ],
)
def test_an_edited_geopackage_is_kept(cloud, tmp_path, statement):
    output = tmp_path / "objects.gpkg"
    for _ in range(2):
        run_command(Objects, cloud, output)
    with contextlib.closing(sqlite3.connect(output)) as database, database:
        database.execute(statement)
    with pytest.raises(InputError, match="was edited"):
        run_command(Objects, cloud, output)
    assert run_command(Objects, cloud, output, overwrite=True)["classes"][0]["count"] == 1


@pytest.mark.parametrize("step", [1, -1])
def test_outputs_with_one_stem_each_keep_a_style(cloud, tmp_path, step):
    runs = [(Raster, "res.tif", "6"), (Extract, "res.laz", "2"), (Extract, "res.las", "6")][::step]
    styles = {}
    for task_type, name, classes in runs * 2:
        style = run_command(task_type, cloud, tmp_path / name, classes=classes)["style"]
        assert styles.setdefault(name, style) == style
    texts = {name: (tmp_path / path).read_text() for name, path in styles.items()}
    assert "rasterrenderer" in texts["res.tif"] and "Ground" in texts["res.laz"]
    assert "Building" in texts["res.las"] and "rasterrenderer" not in texts["res.las"]


@pytest.mark.parametrize("second_name", ["ex.laz", "ex.copc.laz", "ex"])
def test_tiles_of_an_earlier_run_are_deleted(tiles, tmp_path, second_name):
    run_command(Extract, tiles, tmp_path / "ex.laz", classes="5")
    (tmp_path / "ex" / "notes.txt").touch()
    summary = run_command(Extract, tiles, tmp_path / second_name, classes="9")
    names = {path.name.split(".")[0] for path in (tmp_path / "ex").iterdir()}
    assert names - {"ex"} == {"east", "notes"}
    assert list(map(str, tmp_path.rglob("*.vpc"))) == [summary["output"]]


def test_a_directory_of_foreign_tiles_is_never_written_to(tiles, tmp_path):
    write_tiles(tmp_path / "raw2023", west=create_house())
    files_before = read_files(tmp_path)
    for task_type, options in ((Extract, {"classes": "5"}), (Prediction, {})):
        with pytest.raises(InputError, match=r"raw2023, whose west\.laz"):
            run_command(task_type, tiles, tmp_path / "raw2023.laz", **options)
    assert read_files(tmp_path) == files_before


def test_a_failed_write_changes_no_output(tmp_path, monkeypatch):
    first, second = tmp_path / "a.tif", tmp_path / "a.qml"
    publish_files({first: b"old", second: b"old"})
    outcomes = iter([None, OSError(errno.ENOSPC, "No space left on device")])

    def sync_until_full(_):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", sync_until_full)
    with pytest.raises(OSError) as failure:
        publish_files({first: b"new", second: b"new"})
    assert explain(failure.value).startswith(f"{second} cannot be written")
    assert read_files(tmp_path) == {first: b"old", second: b"old"}


def test_a_file_size_limit_names_the_output_and_keeps_the_old_one(cloud, tmp_path):
    output = tmp_path / "classes.tif"
    run_command(Raster, cloud, output)
    files_before = read_files(tmp_path)
    process = subprocess.run(
        [sys.executable, "-B", ROOT / "run_engine.py", "raster", cloud, "-o", output, "--json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
    )
    assert process.returncode == 2 and str(output) in json.loads(process.stdout)["error"]
    assert read_files(tmp_path) == files_before
