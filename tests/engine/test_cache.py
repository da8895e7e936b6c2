import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tiny_models
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ovsegment_plugin.engine.cli import main
from ovsegment_plugin.engine.models.cache import FeatureCache


def encodings(folder, values, model="a", gigabytes=1.0):
    """How many of the values had to be encoded, in one run."""
    cache, calls = FeatureCache(str(folder), gigabytes), []
    for value in values:
        (entry,) = cache.get(
            model, [np.full(1000, value)], lambda new: calls.append(1) or [{"x": new[0] + 1}]
        )
        assert (entry["x"] == value + 1).all()
    return len(calls)


def size(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_it_serves_only_the_same_pixels_and_model(tmp_path):
    assert encodings(tmp_path, [1, 1, 2]) == 2
    assert (encodings(tmp_path, [1, 2]), encodings(tmp_path, [1], "b")) == (0, 1)


@settings(max_examples=200)
@given(st.one_of(st.integers(0, 200), st.integers(-100, -1), st.integers(0, 8000)), st.booleans())
def test_a_damaged_entry_is_never_served(tmp_path_factory, place, cut):
    folder = tmp_path_factory.mktemp("cache")
    encodings(folder, [1])
    (path,) = folder.iterdir()
    data = bytearray(path.read_bytes())
    data[place] ^= 0x55
    path.write_bytes(data[:place] if cut else data)
    encodings(folder, [1])
    assert encodings(folder, [1]) == 0


def test_it_keeps_to_its_limit_and_to_its_own_files(tmp_path):
    (tmp_path / "theirs.npz").write_bytes(b"x")
    os.utime(tmp_path / "theirs.npz", (0, 0))
    for start in range(0, 40, 4):
        encodings(tmp_path, range(start, start + 4), gigabytes=1e-4)
        assert size(tmp_path) <= 100_000
    assert size(tmp_path) > 70_000 and (tmp_path / "theirs.npz").exists()
    assert encodings(tmp_path, range(36, 40), gigabytes=1e-4) == 0
    before = size(tmp_path)
    assert encodings(tmp_path, [36, 99, 99], gigabytes=0) == 2 and size(tmp_path) == before


def test_a_survey_larger_than_the_cache_still_gains_from_it(tmp_path):
    assert [encodings(tmp_path, range(20), gigabytes=1e-4) for _ in range(3)] == [20, 8, 8]


def test_runs_at_once_and_a_clearing_disturb_nothing(tmp_path):
    def run(seed):
        if seed % 4 == 3:
            FeatureCache(str(tmp_path), 0).clear()
        return encodings(tmp_path, np.random.default_rng(seed).integers(0, 30, 60), "a", 2e-4)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(run, range(12)))
    assert size(tmp_path) <= 250_000


def test_the_command_shows_and_clears_it(tmp_path, capsys):
    encodings(tmp_path, range(3))
    (tmp_path / "theirs.txt").write_text("x")
    assert main(["cache", "--cache", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["entries"] == 3
    assert main(["cache", "--cache", str(tmp_path), "--clear"]) == 0
    assert "Removed 3 entries" in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["theirs.txt"]
    assert main(["cache", "--cache", str(tmp_path / "mistyped")]) == 2


@pytest.mark.parametrize("changed", ["nothing", "images/a.jpg", "dinov2-small/model.safetensors"])
def test_a_changed_photo_or_model_is_encoded_again(flat, tmp_path, changed):
    """Even with its old time stamp, as some tools leave it."""
    options = {"masks": "", "model": tiny_models.siglip(flat.folder), "cache": tmp_path / "cache"}
    flat.run(tmp_path / "out.laz", **options)
    if changed != "nothing":
        path, copy = flat.folder / changed, tmp_path / "old"
        shutil.copy2(path, copy)
        if path.suffix == ".jpg":
            Image.open(copy).rotate(180).save(path)
        else:
            path.write_bytes(copy.read_bytes()[:-4] + bytes(3) + b"?")
        shutil.copystat(copy, path)
    flat.run(tmp_path / "out.laz", **options)
    assert (flat.summary["device"] == "none") == (changed == "nothing")
