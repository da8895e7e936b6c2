"""SAM 3 and SAM3-LiteText, as tiny random checkpoints of their real architectures."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import tiny_models
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from tiny_models import scorer_for

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.scoring.sam3 import Sam3Scorer, fuse_heads


@pytest.fixture(scope="module", params=["Sam3", "Sam3LiteText"])
def tiny(request, tmp_path_factory):
    return tiny_models.sam3(tmp_path_factory.mktemp("sam3"), request.param)


@torch.inference_mode()
def test_one_encoding_for_all_prompts_matches_the_librarys_call(tiny, town, tmp_path, monkeypatch):
    """The library adds Meta's geometry token if it is given a box, even one marked as padding."""
    scorer = scorer_for(tiny, "Car, light pole", tmp_path)
    photo = Image.open(town.folder / "images/nadir_0000.jpg").crop((300, 300, 700, 600))
    stretched = np.asarray(photo.resize((112, 112), Image.Resampling.BILINEAR)) / 127.5 - 1
    pixels = scorer.prepare([np.asarray(photo)])
    assert np.abs(pixels[0].permute(1, 2, 0).numpy() - stretched).max() < 0.02

    ours = scorer.ask(scorer.encode([np.asarray(photo)])[0]["features"], ["car", "light pole"])
    pooling = SimpleNamespace(roi_align=lambda *_: torch.zeros(1, 32, 7, 7))
    library = sys.modules[type(scorer.model).__module__]
    monkeypatch.setattr(library, "torchvision", SimpleNamespace(ops=pooling), raising=False)
    for row, text in enumerate(["car", "light pole"]):
        tokens = tiny_models.clip_tokenizer(32)(text, padding="max_length", return_tensors="pt")
        box = {"input_boxes": torch.zeros(1, 1, 4), "input_boxes_labels": torch.tensor([[-10]])}
        theirs = scorer.model(pixel_values=pixels, **tokens, **box)
        for head in ("semantic_seg", "pred_masks", "pred_logits", "presence_logits"):
            error = (ours[head][row] - theirs[head][0]).abs().max()
            assert error < 0.05 * (ours[head][0] - ours[head][1]).abs().max(), head


def test_the_heads_are_fused_as_published():
    def logits(*values):
        return torch.logit(torch.tensor(values))

    semantic = logits([[0.2, 0.2, 0.9]])
    masks = logits([[0.99, 0.5, 0.01]], [[0.01, 0.99, 0.01]])
    fused = fuse_heads(semantic, masks, logits(0.9, 0.3), logits(0.8), (1, 3))
    # The second instance has 0.3 x 0.8, which is under the least that counts.
    expected = 0.8 * np.array([0.72 * 0.99, 0.72 * 0.5, 0.9])
    assert fused[0].numpy() == pytest.approx(expected, abs=1e-5)


def test_it_runs_through_the_pipeline_and_a_new_word_needs_no_encoder(
    flat, tiny, tmp_path, monkeypatch
):
    options = {"masks": "", "model": tiny, "cache": tmp_path / "cache", "preset": "paper"}
    result = flat.run(tmp_path / "out.copc.laz", **options)
    assert flat.summary["scorer"] == "sam3" and (result.views == 1).all() and result.label.any()

    asked, ask = [], Sam3Scorer.ask
    monkeypatch.setattr(Sam3Scorer, "prepare", None)
    monkeypatch.setattr(Sam3Scorer, "ask", lambda *args: asked.extend(args[2]) or ask(*args))
    flat.run(tmp_path / "more.laz", classes="road, car: car | van", **options)
    assert asked == ["van"]
    with pytest.raises(InputError, match="32 tokens"):
        flat.run(tmp_path / "long.laz", classes="x" * 31, **options)


def test_the_detector_loads_from_a_video_checkpoint_as_meta_publishes_it(tmp_path):
    folder = tiny_models.sam3(tmp_path / "model", "Sam3")
    tile = np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)
    (plain,) = scorer_for(folder, "car", tmp_path / "cache").answer([tile], ["car"])

    weights = load_file(folder / "model.safetensors")
    weights = {f"detector_model.{name}": value.clone() for name, value in weights.items()}
    save_file(weights | {"tracker_model.any": torch.zeros(1)}, folder / "model.safetensors")
    detector = json.loads((folder / "config.json").read_text())
    config = {"model_type": "sam3_video", "detector_config": detector}
    (folder / "config.json").write_text(json.dumps(config))
    (video,) = scorer_for(folder, "car", tmp_path / "cache").answer([tile], ["car"])
    assert plain.shape == (16, 24, 1) and np.ptp(plain) > 0 and (plain == video).all()
