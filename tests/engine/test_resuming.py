"""Runs that are stopped, killed, short of disk, or spread over a Dask cluster."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import laspy
import numpy as np
import psutil
import pytest
import tiny_models
from PIL import Image
from scenes import field_points, make_cloud

from benchmarks.clusters import local_cluster
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cloud import las_writer
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.pipeline import classify
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.running import cluster, crew, journal, work
from support import ROOT

SMALL = {"block_points": 15_000, "extra_dimensions": True}


def results(path):
    cloud = laspy.read(path)
    return np.array([cloud.classification, cloud.confidence, cloud.views])


def leftovers(folder):
    return list(folder.glob(".ovsegment*"))


@pytest.fixture(scope="module")
def unbroken(town, tmp_path_factory):
    output = tmp_path_factory.mktemp("unbroken") / "out.las"
    town.run(output, **SMALL)
    return results(output)


@pytest.fixture
def stopped(monkeypatch):
    """Runs a job until it has finished a piece of some step, as if that had taken a long time."""
    monkeypatch.setattr(journal, "_WORTH_KEEPING", 0)

    def run(job, step):
        add, report = journal.Journal.add, Reporter()

        def add_and_stop(self, name, *rest):
            add(self, name, *rest)
            if name == step:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(journal.Journal, "add", add_and_stop)
            classify(job, report)
        return report.warnings

    return run


def test_a_run_stopped_in_every_step_ends_as_an_unbroken_one(town, unbroken, stopped, tmp_path):
    job = town.job(tmp_path / "out.las", **SMALL)
    steps = "copy sort duplicates noise blocks masks surfaces ground heights depth vote sums"
    steps += " patches judge settle"
    for step in steps.split():
        assert "Run this again" in stopped(job, step)[-1]
        assert [path.name[:10] for path in tmp_path.iterdir()] == [".ovsegment"]
    lines = (leftovers(tmp_path)[0] / "journal").read_text().splitlines()
    assert len({tuple(json.loads(line)[:2]) for line in lines}) == len(lines), "no piece twice"
    assert classify(job, Reporter())["resumed_pieces"] == len(lines) - 1
    assert np.array_equal(results(job.output), unbroken) and not leftovers(tmp_path)


def test_kills_lose_nothing_and_leave_nothing(town, unbroken, tmp_path):
    job = town.job(tmp_path / "out.las", **SMALL)
    for stage in ("visibility", "refine"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, ROOT / "run_engine.py", "run"], **pipes) as engine:
            engine.stdin.write(job.to_json().encode() + b"\n")
            engine.stdin.flush()
            next(line for line in engine.stdout if json.loads(line).get("stage") == stage)
            engine.kill()
        assert len(leftovers(tmp_path)) == len(list(tmp_path.iterdir())) == 1
    with (leftovers(tmp_path)[0] / "journal").open("a") as file:
        file.write('["judge", 0, nu')
    assert classify(job, Reporter())["resumed_pieces"] > 20
    assert np.array_equal(results(job.output), unbroken) and not leftovers(tmp_path)


def test_changed_inputs_are_never_mixed_with_earlier_work(flat, stopped, tmp_path):
    job, mask = flat.job(tmp_path / "out.las"), flat.folder / "masks" / "a.png"
    stopped(job, "judge")
    Image.fromarray(np.full((600, 800), 64, np.uint8)).save(mask)
    assert classify(job, Reporter())["classes"][0]["points"] == 0

    stopped(job, "judge")
    assert not classify(replace(job, area="0,0,5,5"), Reporter())["resumed_pieces"]
    assert not leftovers(tmp_path), "a finished output makes its earlier work useless"

    stopped(job, "judge")
    make_cloud(field_points(10)).write(flat.cloud)
    assert classify(job, Reporter())["points"] == 1600


def test_work_is_kept_a_week_and_distrusted_after_a_power_cut(flat, stopped, tmp_path, monkeypatch):
    job, other = flat.job(tmp_path / "out.las"), flat.job(tmp_path / "other.las", fill=1)
    stopped(job, "vote")
    classify(other, Reporter())
    (kept,) = leftovers(tmp_path)
    os.utime(kept, (time.time() - 8 * 86_400,) * 2)
    classify(other, Reporter())
    assert not leftovers(tmp_path)

    for orderly in (True, False):
        stopped(job, "vote")
        if not orderly:
            (leftovers(tmp_path)[0] / "settled").unlink()
        with monkeypatch.context() as patch:
            patch.setattr(work, "_boot_time", time.time)
            assert bool(classify(job, Reporter())["resumed_pieces"]) == orderly


def test_an_error_in_a_resumed_run_loses_no_work(flat, stopped, tmp_path, monkeypatch):
    job = flat.job(tmp_path / "out.las")
    stopped(job, "judge")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="needs about"):
        patch.setattr(work, "_free", lambda _: -(10**9))
        classify(job, Reporter())
    assert classify(job, Reporter())["resumed_pieces"] > 10


def test_a_folder_in_use_is_left_alone(flat, tmp_path):
    job, inner = flat.job(tmp_path / "out.las"), []

    def run_beside(event):
        if event.stage == "vote" and not inner:
            inner.append(classify(job, Reporter()))

    assert classify(job, Reporter(run_beside))["classes"] == inner[0]["classes"]
    assert not inner[0]["resumed_pieces"] and not leftovers(tmp_path)


def test_too_little_room_and_a_full_disk_are_clear_errors(flat, tmp_path, monkeypatch):
    free = [500_000]
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free[0]))
    with pytest.raises(InputError, match=r"needs about 0\.0\d+ GB in"):
        flat.run(tmp_path / "out.laz")

    def fill_up(_):
        free[0] = 0
        raise RuntimeError("as lazrs words it")

    free[0] = 10**10
    monkeypatch.setattr(las_writer, "in_source_order", fill_up)
    with pytest.raises(InputError, match="is full"):
        flat.run(tmp_path / "out.laz")
    assert [path.name for path in tmp_path.iterdir()] == ["flat"]


@pytest.mark.parametrize("name", ["a.las", "a.laz"])
def test_a_header_that_claims_more_than_its_file_holds_is_refused_at_once(name, tmp_path):
    make_cloud(field_points()).write(tmp_path / name)
    with (tmp_path / name).open("r+b") as file:
        file.seek(107)
        file.write((10**9).to_bytes(4, "little"))
    with pytest.raises(InputError, match="fewer points than its header says"):
        open_source(tmp_path / name, Reporter())


def test_a_long_piece_ends_when_another_fails():
    def piece(number):
        while number:
            time.sleep(0.01)
            crew.stop_if_asked()
        raise InputError("the first")

    with pytest.raises(InputError, match="the first"):
        crew.Crew().run("step", piece, range(2), at_once=2)


def test_a_cluster_gives_the_same_labels_though_a_worker_is_lost(town, unbroken, flat, tmp_path):
    with local_cluster(2) as (address, workers):

        def lose_one(event):
            if event.stage == "vote" and event.fraction:
                workers[0].kill()

        job = town.job(tmp_path / "out.las", scheduler=address, **SMALL)
        classify(job, Reporter(lose_one))
        assert workers[0].poll() and np.array_equal(results(job.output), unbroken)
        assert address.encode() not in (tmp_path / "out.las").read_bytes()

        model = {"masks": "", "model": tiny_models.siglip(tmp_path / "m"), "threshold": "mean"}
        there = flat.run(tmp_path / "there.las", scheduler=address, cache=tmp_path / "a", **model)
        assert flat.summary["device"] == "cpu" and flat.summary["model_busy"] is None
        here = flat.run(tmp_path / "here.las", cache=tmp_path / "b", **model)
        assert np.array_equal(there.classification, here.classification)

        (flat.folder / "masks" / "a.png").write_bytes(b"no picture")
        with pytest.raises(InputError, match="damaged or not a picture"):
            flat.run(tmp_path / "out.las", scheduler=address)
    assert not leftovers(tmp_path)

    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(InputError, match="No Dask scheduler"),
    ):
        patch.setattr(cluster, "CONNECT_TIMEOUT_SECONDS", 0.3)
        classify(job, Reporter())


@pytest.mark.parametrize("lost_part", ["scheduler", "worker"])
def test_a_lost_cluster_is_an_error_and_no_hang(town, tmp_path, monkeypatch, lost_part):
    with local_cluster(1) as (address, _):

        def kill_part(event):
            if event.stage == "visibility":
                monkeypatch.setattr(cluster, "WORKER_TIMEOUT_SECONDS", 2)
                for process in psutil.Process().children():
                    if process.status() != psutil.STATUS_ZOMBIE and lost_part in process.cmdline():
                        process.kill()

        job = town.job(tmp_path / "out.las", scheduler=address, **SMALL)
        with pytest.raises(InputError, match="was lost"):
            classify(job, Reporter(kill_part))
