"""`predict` with the built-in weights, and the weights' file."""

import json
import pickle
from dataclasses import replace

import laspy
import numpy as np
import pyproj
import pytest
import safetensors.torch
import torch
from scenes import make_cloud

from benchmarks.network import iou
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.network import Prediction
from ovsegment_plugin.engine.cloud.provenance import read_provenance
from ovsegment_plugin.engine.network import labelling, voxels
from ovsegment_plugin.engine.network.sqn import Sqn
from ovsegment_plugin.engine.network.weights import (
    BUILT_IN,
    load_tensors,
    load_weights,
    save_tensors,
)
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task
from support import data


def predict(cloud, output, **options):
    options = {name: v if isinstance(v, int) else str(v) for name, v in options.items()}
    return run_task(Prediction(str(cloud), str(output), **options), Reporter())


def codes_of(cloud, folder, **options):
    result = predict(cloud, folder / "out.las", **options)
    return np.array(laspy.read(result["output"]).classification)


@pytest.fixture(scope="module")
def usual(lidar, tmp_path_factory):
    return codes_of(lidar.path, tmp_path_factory.mktemp("usual"))


def test_the_built_in_weights_are_small_and_label_a_new_landscape(lidar, usual):
    assert BUILT_IN.stat().st_size < 5_000_000 and load_weights(BUILT_IN).needs == ["geometry"]
    assert iou(usual, lidar.truth)[0] > 88
    assert np.mean(usual[lidar.truth == 1] == 0) > 0.5, "cars and fences get no class"


def test_freezing_changes_no_label(lidar, usual, tmp_path, monkeypatch):
    monkeypatch.setattr(Sqn, "freeze", lambda self: None)
    assert np.mean(codes_of(lidar.path, tmp_path) != usual) < 1e-4


def test_a_real_site_that_training_never_saw(tmp_path):
    cloud = laspy.read(data("labelled/rgb_ign_houses.laz"))
    truth = np.array(cloud.classification)
    cloud.classification[:] = 0
    cloud.write(tmp_path / "cloud.laz")
    assert iou(codes_of(tmp_path / "cloud.laz", tmp_path), truth)[0] > 95


def test_blocks_have_no_say_and_pieces_leave_no_seam(lidar, usual, tmp_path, monkeypatch):
    assert np.array_equal(codes_of(lidar.path, tmp_path, block_points=5000), usual)
    monkeypatch.setattr(labelling, "PIECE", 12_000)
    assert np.mean(codes_of(lidar.path, tmp_path) != usual) < 0.001
    # Other sheets draw other lots, which changes a few doubtful points, but no more at the seam.
    monkeypatch.setattr(voxels, "SHEET", 64)
    changed = codes_of(lidar.path, tmp_path) != usual
    plan = laspy.read(lidar.path).xyz[:, :2]
    seam = (np.abs(plan - plan.min(axis=0) - 64) < 2).any(axis=1)
    assert changed.mean() < 0.02 and changed[seam].mean() < 0.02


def test_feet_and_tiles_give_the_labels_of_one_file_in_metres(lidar, usual, tmp_path):
    cloud = laspy.read(lidar.path)
    (tmp_path / "tiles").mkdir()
    west = np.asarray(cloud.x) < 50
    cloud[west].write(tmp_path / "tiles" / "a.laz")
    cloud[~west].write(tmp_path / "tiles" / "b.laz")
    files = predict(tmp_path / "tiles", tmp_path / "new.laz")["tile_files"]
    joined = np.concatenate([laspy.read(path).classification for path in files])
    assert np.mean(joined != np.r_[usual[west], usual[~west]]) < 0.002

    feet = make_cloud(cloud.xyz / 0.3048, 6, "1.4", pyproj.CRS(2992))
    feet.return_number, feet.number_of_returns = cloud.return_number, cloud.number_of_returns
    feet.write(tmp_path / "feet.laz")
    assert np.mean(codes_of(tmp_path / "feet.laz", tmp_path) != usual) < 0.02


def test_the_output_keeps_the_contract_of_classify(lidar, tmp_path):
    cloud = laspy.read(lidar.path)
    cloud.classification = np.resize([1, 1, 1, 1, 1, 1, 9, 17, 7], len(cloud))
    cloud.gps_time = np.arange(len(cloud))
    cloud.write(tmp_path / "in.laz")
    summary = predict(tmp_path / "in.laz", tmp_path / "out", keep="9", area="0,0,60,200")
    result = laspy.read(tmp_path / "out.copc.laz")
    result = result[np.argsort(result.gps_time)]
    old, new = np.array(cloud.classification), np.array(result.classification)
    untouched = np.isin(old, (7, 9)) | (np.asarray(cloud.x) > 60)
    assert np.array_equal(result.xyz, cloud.xyz) and np.array_equal(result.previous_class, old)
    assert np.array_equal(new[untouched], old[untouched]) and np.mean(new[~untouched] == 2) > 0.3
    assert np.array_equal(result.confidence > 0, result.label > 0) and not result.views.any()
    record = read_provenance(result.header)
    assert [row.name for row in record.classes] == ["ground", "vegetation", "building"]
    assert (
        record.run["weights"] == "built-in"
        and "vegetation" in (tmp_path / "out.copc.qml").read_text()
    )
    assert summary["points"] == len(cloud) and summary["classes"][0]["area"] > 1000


@pytest.mark.parametrize("xyz", [[(0, 0, 0)], [(5, 5, 5)] * 40, [(0, 0, 0), (9e5, 3e5, 4000)]])
def test_odd_clouds(xyz, tmp_path):
    make_cloud(np.array(xyz, float)).write(tmp_path / "odd.las")
    assert predict(tmp_path / "odd.las", tmp_path / "out.las")["points"] == len(xyz)


def test_weights_that_need_colour_refuse_a_cloud_without(lidar, tmp_path):
    inputs = ["geometry", "colour"]
    replace(load_weights(BUILT_IN), inputs=inputs, needs=inputs).save(tmp_path / "w.safetensors")
    with pytest.raises(InputError, match=r"has no colour, which w\.safetensors was trained with"):
        codes_of(lidar.path, tmp_path, weights=tmp_path / "w.safetensors")
    assert [path.name for path in tmp_path.iterdir()] == ["w.safetensors"]


def test_files_that_are_no_weights_are_refused(tmp_path):
    tensors, record = load_tensors(BUILT_IN)
    path, row = tmp_path / "w.safetensors", record["classes"][0]
    faults = [
        lambda: path.write_bytes(pickle.dumps(record)),
        lambda: path.write_bytes(BUILT_IN.read_bytes()[:100_000]),
        lambda: safetensors.torch.save_file(tensors, path),
        lambda: save_tensors(path, {"classifier.bias": torch.zeros(3)}, record),
        lambda: save_tensors(path, tensors | {"classifier.bias": torch.full([4], np.nan)}, record),
        lambda: save_tensors(path, tensors, record | {"classes": [row]}),
        lambda: save_tensors(path, tensors, record | {"classes": [row | {"code": 300}] * 3}),
        lambda: save_tensors(path, tensors, record | {"classes": [row | {"colour": '"/>'}] * 3}),
    ]
    for make in faults:
        make()
        with pytest.raises(InputError, match="is damaged, or holds no weights"):
            load_weights(path)
    safetensors.torch.save_file(tensors, path, {"ovsegment": json.dumps({"format": 2})})
    with pytest.raises(InputError, match="later version"):
        load_weights(path)
