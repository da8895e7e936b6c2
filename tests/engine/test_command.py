"""The command line: its streams and exit status, bad input, and being stopped."""

import json
import os
import shutil
import signal
import subprocess
import sys

import laspy
import numpy as np
import pyproj
import pytest
import tiny_models
from PIL import Image
from scenes import field_points, make_cloud

from ovsegment_plugin.engine import cli, pipeline
from ovsegment_plugin.engine.ownership import sign_cloud
from support import ROOT

ENGINE = [sys.executable, str(ROOT / "run_engine.py")]


def arguments(survey, **changes):
    options = {
        "output": survey.folder / "out.laz",
        "classes": "road, car",
        "cameras": survey.folder,
    }
    words = [f"--{name}={value}" for name, value in (options | changes).items()]
    return ["classify", str(survey.cloud), *words]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


def cut_in_half(path):
    rewrite(path, lambda content: content[: len(content) // 2])


def truncated_las(survey):
    cloud = laspy.read(survey.cloud)
    survey.cloud = survey.cloud.with_suffix(".las")
    cloud.write(survey.cloud)
    rewrite(survey.cloud, lambda content: content[: -34 * 100])


def in_degrees(survey, crs):
    cloud = laspy.LasData(laspy.LasHeader(version="1.4", point_format=6))
    cloud.header.scales = np.array([1e-7, 1e-7, 0.01])
    if crs:
        cloud.header.add_crs(pyproj.CRS(crs))
    cloud.xyz = np.random.default_rng(0).random((500, 3)) * (0.001, 0.001, 20) + (8, 47, 400)
    cloud.write(survey.cloud)


def moved(survey):
    make_cloud(field_points() + (5000, 0, 0)).write(survey.cloud)


def linked(survey):
    (survey.folder / "link.laz").symlink_to(survey.cloud)
    return {"output": survey.folder / "link.laz"}


def write_foreign_output(survey):
    (survey.folder / "roads.laz").write_bytes(survey.cloud.read_bytes())
    return {"output": survey.folder / "roads.laz"}


def photo(survey):
    return survey.folder / "images" / "a.jpg"


BAD_INPUT = {
    "missing photo": (lambda s: photo(s).unlink(), "a.jpg is missing"),
    "truncated photo": (lambda s: cut_in_half(photo(s)), "a.jpg is damaged"),
    "text as photo": (lambda s: rewrite(photo(s), lambda _: b"hello"), "a.jpg is damaged"),
    "wrong photo size": (lambda s: Image.new("RGB", (800, 500)).save(photo(s)), "800 x 500"),
    "no photo folder": (lambda s: {"images": s.folder / "none"}, "not a folder"),
    "cameras elsewhere": (moved, "5,000 m beside"),
    "no cameras": (lambda s: {"cameras": "", "images": s.folder}, "No cameras"),
    "not cameras": (lambda s: {"cameras": s.folder / "images"}, "GPS and gimbal"),
    "no colour": (lambda s: {"cameras": ""}, "--ortho"),
    "two kinds of imagery": (lambda s: {"ortho": photo(s)}, "one of the two"),
    "a photo as orthophoto": (lambda s: {"cameras": "", "ortho": photo(s)}, "no map position"),
    "bad offset": (lambda s: {"offset": "1,2"}, "no offset"),
    "area elsewhere": (lambda s: {"area": "100,100,110,110"}, "lies in the area"),
    "QGIS's order of extent": (lambda s: {"area": "0,9,5,8"}, "no extent"),
    "unknown CRS": (lambda s: {"cloud-crs": "EPSG:1"}, "not a known CRS"),
    "missing class table": (lambda s: {"classes": "none.csv"}, "not found"),
    "degrees, and cameras with no CRS": (lambda s: in_degrees(s, 4326), "--crs"),
    "degrees without a CRS": (lambda s: in_degrees(s, None), "in degrees"),
    "truncated LAZ": (lambda s: rewrite(s.cloud, lambda old: old[:-150]), "truncated"),
    "truncated LAS": (truncated_las, "truncated"),
    "not a cloud": (lambda s: rewrite(s.cloud, lambda _: b"x,y,z\n"), "signature"),
    "empty cloud": (lambda s: laspy.create().write(s.cloud), "no points"),
    "missing cloud": (lambda s: s.cloud.unlink(), "not a file"),
    "no classes": (lambda s: {"classes": " , "}, "No classes"),
    "too many classes": (lambda s: {"classes": ",".join(map(str, range(300)))}, "too many"),
    "missing folder": (lambda s: {"output": s.folder / "none/out.laz"}, "does not exist"),
    "unwritable folder": (lambda s: {"output": "/proc/out.laz"}, "cannot be written to"),
    "output is input": (lambda s: {"output": s.cloud}, "is the input"),
    "output links to input": (linked, "is the input"),
    "output is input's index": (lambda s: {"output": s.folder / "cloud.copc.laz"}, "index"),
    "another program's cloud": (write_foreign_output, "--overwrite"),
    "output is no cloud": (lambda s: {"output": s.folder / "out.tif"}, "not a point cloud"),
    "unknown model": (lambda s: {"model": "clip"}, "is no text model"),
    "unknown option": (lambda s: {"colour": "red"}, "--help"),
    "masks of other codes": (lambda s: {"masks": s.folder / "masks", "classes": "tree"}, "11, 64"),
}


@pytest.mark.parametrize("case", BAD_INPUT)
def test_bad_input_gets_one_sentence_before_any_model_and_loses_nothing(
    flat, capsys, monkeypatch, case
):
    monkeypatch.setattr(pipeline, "load_text_scorer", None)
    spoil, cause = BAD_INPUT[case]
    shutil.copyfile(flat.cloud, flat.folder / "out.laz")
    sign_cloud(flat.folder / "out.laz")
    changes = spoil(flat) or {}
    before = contents(flat.folder)
    assert cli.main([*arguments(flat, **changes), "--json"]) == 2
    out, err = capsys.readouterr()
    message = json.loads(out)["error"]
    assert cause in message and "; " in message and message.endswith(".")
    assert ". " not in message and "\n" not in message
    assert err.endswith(f"Error: {message}\n")
    assert contents(flat.folder) == before


def test_no_network_for_the_model(flat, tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    run = subprocess.run([*ENGINE, *arguments(flat)], env=offline, capture_output=True, text=True)
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert "could not be downloaded" in run.stderr.splitlines()[-1]
    assert not list(flat.folder.glob(".ovsegment*"))


def test_a_run_with_a_model_prints_only_its_progress(flat, tmp_path):
    options = {"model": tiny_models.siglip(tmp_path / "model"), "cache": tmp_path / "cache"}
    command = [*ENGINE, *arguments(flat, **options), "--skip-alignment"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Writing the result" in run.stderr.splitlines()[-1] and "Wrote" in run.stdout


def test_json_is_one_object_and_masks_load_no_model(flat):
    command = [*arguments(flat, masks=flat.folder / "masks"), "--json"]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *ENGINE[1:], *command], capture_output=True, text=True
    )
    assert [entry["points"] for entry in json.loads(run.stdout)["classes"]] == [3200, 3200]
    assert "Writing the result" in run.stderr
    assert " laspy" in run.stderr and " torch" not in run.stderr


def test_a_failure_while_writing_keeps_the_earlier_result(flat, monkeypatch, capsys):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("ovsegment_plugin.engine.cloud.write.sign_cloud", full_disk)
    shutil.copyfile(flat.cloud, flat.folder / "out.laz")
    sign_cloud(flat.folder / "out.laz")
    before = contents(flat.folder)
    assert cli.main(arguments(flat, masks=flat.folder / "masks")) == 2
    assert "is full" in capsys.readouterr().err and contents(flat.folder) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, "caller gone"])
def test_a_stopped_run_leaves_nothing(town, tmp_path, stop):
    job = town.job(tmp_path / "out.laz", block_points=1000)
    with subprocess.Popen(
        [*ENGINE, "run"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as engine:
        engine.stdin.write(job.to_json().encode() + b"\n")
        engine.stdin.flush()
        next(line for line in engine.stdout if json.loads(line)["stage"] == "terrain")
        assert list(tmp_path.iterdir())
        if stop == "caller gone":
            engine.stdin.close()
        else:
            engine.send_signal(stop)
        engine.stdout.read()
        assert engine.wait() != 0
    assert not list(tmp_path.iterdir())


def test_the_demo_spares_a_folder_in_use(flat, capsys):
    assert cli.main(["demo", str(flat.folder)]) == 2
    assert "might replace" in capsys.readouterr().err


def test_the_demo_scores_and_draws(tmp_path, capsys):
    assert cli.main(["demo", str(tmp_path / "demo"), "--size=24", "--seed=5", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["scorer"] == "siglip2" and result["iou"]["road"] > 70
    assert len(Image.open(result["picture"]).getcolors(10**6)) > 1000
