"""Our side of Sa2VA: consent, its own process, and scores read from before its threshold.

The model here is a stand-in, so nothing in this file shows that the real one runs.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tiny_models
import torch
from PIL import Image
from safetensors.torch import save_file
from scenes import CAR, ROAD

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.models import sa2va_environment
from ovsegment_plugin.engine.models.checkpoints import choose_model
from ovsegment_plugin.engine.reporting import Reporter


@pytest.fixture
def options(tmp_path, monkeypatch):
    folder = tmp_path / "stand_in"
    tiny_models.bert_tokenizer().save_pretrained(folder)
    shutil.copy(Path(__file__).parent / "data/sa2va/stand_in.py", folder)
    code = {"AutoConfig": "stand_in.Config", "AutoModel": "stand_in.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "sa2va_chat", "auto_map": code}))
    save_file({"gain": torch.ones(1)}, folder / "model.safetensors", {"format": "pt"})
    python = os.environ.get(sa2va_environment.VARIABLE, sys.executable)
    monkeypatch.setenv(sa2va_environment.VARIABLE, python)
    monkeypatch.setenv("HF_TOKEN", "not-a-token")
    return {"masks": "", "model": folder, "device": "cpu", "cache": tmp_path / "cache"}


def test_no_code_runs_without_consent_to_that_very_revision(flat, options, tmp_path, monkeypatch):
    revision = choose_model(str(options["model"])).revision
    (options["model"] / "stand_in.py").write_text("changed = True")
    monkeypatch.setattr(subprocess, "Popen", None)
    for consent in ("", "yes", "local-", revision):
        with pytest.raises(InputError, match="runs its makers' Python code"):
            flat.run(tmp_path / "out.laz", trusted_revision=consent, **options)


def test_scores_are_continuous_and_reach_their_points(flat, options, tmp_path):
    photo = np.full((600, 800, 3), (60, 160, 60), np.uint8)
    photo[:, 400:] = (200, 40, 40)
    Image.fromarray(photo).save(flat.folder / "images/a.jpg")
    options["trusted_revision"] = choose_model(str(options["model"])).revision
    classes = f"road={ROAD}, Car={CAR}, boat"
    result = flat.run(tmp_path / "out.laz", classes=classes, threshold="median", **options)
    assert np.mean(result.classification == np.where(result.x > 10, CAR, ROAD)) > 0.97
    # The better of the two masks for "car", whose logit is 1, and not that mask's 0 or 1.
    assert flat.summary["classes"][0]["threshold"] == pytest.approx(0.953, abs=0.005)
    assert 0.26 < flat.summary["classes"][1]["threshold"] < 0.74
    assert not flat.summary["classes"][2]["points"]
    with pytest.raises(InputError, match=r"Sa2VA failed \(TypeError"):
        flat.run(tmp_path / "fault.laz", classes="fault", **options)


def test_its_environment_is_made_once_and_a_failed_one_is_removed(tmp_path, monkeypatch):
    monkeypatch.delenv(sa2va_environment.VARIABLE, raising=False)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_: tmp_path)
    commands, status = [], 1

    def run(command, **_):
        commands.append(command)
        if "venv" in command:
            Path(command[-1]).mkdir()
        return subprocess.CompletedProcess(command, status * ("pip" in command))

    monkeypatch.setattr(subprocess, "run", run)
    with pytest.raises(InputError, match="could not be installed"):
        sa2va_environment.sa2va_python(Reporter())
    assert not list(tmp_path.iterdir())
    status = 0
    assert len({sa2va_environment.sa2va_python(Reporter()) for _ in range(2)}) == 1
    assert len(commands) == 4 and "transformers==4.57.1" in commands[-1]
