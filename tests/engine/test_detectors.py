"""The detection route: tiny random detectors, and SAM and OWL-ViT with their real weights."""

import numpy as np
import pytest
import tiny_models
import torch
import transformers
from PIL import Image, ImageDraw
from tiny_models import scorer_for

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.models.checkpoints import choose_companion, choose_model
from ovsegment_plugin.engine.models.runner import load_model
from ovsegment_plugin.engine.models.sam import Segmenter
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring.boxes import BoxScorer, distinct_boxes
from ovsegment_plugin.engine.scoring.grounding_dino import build_prompts
from ovsegment_plugin.engine.scoring.owl import OwlScorer

CLASSES = "Car, light pole, road: St. road? | roads"
KINDS = ("GroundingDino", "MMGroundingDino", "Owlv2", "OwlViT")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return {
        kind: (tiny_models.owl if "Owl" in kind else tiny_models.grounding_dino)(
            tmp_path_factory.mktemp(kind), kind
        )
        for kind in KINDS
    }


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def photo(town):
    return np.asarray(Image.open(town.folder / "images/nadir_0000.jpg"))[:768, :1024]


def test_each_class_owns_its_tokens_and_long_lists_are_split():
    tokenizer = tiny_models.bert_tokenizer()
    classes = [["Car"], ["light pole"], ["St. road?", "roads"]]
    (prompt,) = build_prompts(classes, tokenizer, 256)
    assert prompt.text == "car. light pole. st road. roads."
    tokens = np.array(tokenizer.convert_ids_to_tokens(prompt.inputs["input_ids"][0]))
    owned = [" ".join(tokens[columns > 0]) for columns in prompt.columns]
    assert owned == ["car", "light pole", "st road road ##s"]
    split = build_prompts(classes, tokenizer, 8)
    assert [prompt.text for prompt in split] == ["car. light pole.", "st road. roads."]


@pytest.mark.parametrize("kind", KINDS[:2])
def test_grounding_dino_matches_the_librarys_own_call(tiny, kind, photo, cache):
    scorer = scorer_for(tiny[kind], CLASSES, cache)
    assert type(scorer.model).__name__ == f"{kind}ForObjectDetection"
    processor = transformers.GroundingDinoProcessor(
        transformers.GroundingDinoImageProcessorPil(), tiny_models.bert_tokenizer()
    )
    inputs = processor(images=photo, text=scorer.prompts[0].text, return_tensors="pt")
    assert (scorer.prepare([photo]) - inputs["pixel_values"]).abs().max() < 0.03

    inputs["pixel_values"] = scorer.prepare([photo])
    with torch.inference_mode():
        output = scorer.model(**inputs)
    (theirs,) = processor.post_process_grounded_object_detection(
        output, inputs["input_ids"], threshold=0.0, target_sizes=[photo.shape[:2]]
    )
    scorer._runner.batch = 2
    _, (boxes, classes, scores) = scorer.detect([photo[::-1], photo])
    assert boxes == pytest.approx(np.clip(theirs["boxes"].numpy(), 0, [1024, 768] * 2), abs=0.05)
    tokens = ([1], [3, 4], [6, 7, 9, 10])
    by_class = np.array([output.logits[0][:, at].sigmoid().amax(dim=1).numpy() for at in tokens])
    assert np.ptp(by_class) > 0.05
    assert scores == pytest.approx(by_class.max(axis=0), abs=1e-4)
    assert (classes == by_class.argmax(0)).all()


@pytest.mark.parametrize("kind", [*KINDS[2:], "owl-vit"])
def test_owl_matches_the_librarys_own_call(tiny, kind, photo, cache):
    scorer = scorer_for(tiny.get(kind, kind), "Car, pole: light pole | mast", cache)
    name, photo = "Owlv2" if kind == "Owlv2" else "OwlViT", photo[:500, :700]
    processor = getattr(transformers, f"{name}Processor")(
        getattr(transformers, f"{name}ImageProcessorPil")(),
        transformers.AutoTokenizer.from_pretrained(scorer._checkpoint.folder),
    )
    inputs = processor(images=photo, text=[["car", "light pole", "mast"]], return_tensors="pt")
    assert (scorer.prepare([photo]) - inputs["pixel_values"]).abs().mean() < 0.005

    inputs["pixel_values"] = scorer.prepare([photo])
    with torch.inference_mode():
        output = scorer.model(**inputs)
    (theirs,) = processor.post_process_grounded_object_detection(output, -1, [photo.shape[:2]])
    ((boxes, classes, scores),) = scorer.detect([photo])
    assert boxes == pytest.approx(np.clip(theirs["boxes"].numpy(), 0, [700, 500] * 2), abs=0.05)
    assert scores == pytest.approx(theirs["scores"].numpy(), rel=0.02) and np.ptp(scores) > 0.002
    assert np.mean(classes == np.minimum(theirs["labels"].numpy(), 1)) > 0.99


def test_a_wording_too_long_for_owl_is_refused(tiny, cache):
    with pytest.raises(InputError, match="16 tokens"):
        scorer_for(tiny["Owlv2"], "abcdefghijklmnopq", cache)


def test_repeats_of_a_box_are_dropped_within_a_class():
    boxes = np.array(
        [[0, 0, 10, 10], [0, 0, 10, 11], [0, 0, 10, 10], [20, 0, 30, 10], [5, 5, 9, 9.0]]
    )
    classes, scores = np.array([0, 0, 1, 0, 0]), np.array([0.5, 0.9, 0.4, 0.3, 0.05])
    assert distinct_boxes(boxes, classes, scores, 0.1).tolist() == [1, 2, 3]


@pytest.mark.parametrize("name", ["sam2.1", "sam"])
def test_sam_outlines_what_is_in_a_box(name, cache):
    image = Image.new("RGB", (640, 320), (90, 140, 60))
    boxes = np.array([[420.0, 180, 600, 280], [40, 30, 120, 200]])
    for box in boxes:
        ImageDraw.Draw(image).ellipse(box.tolist(), (200, 30, 30))
    pixels = np.asarray(image)
    bench = Workbench(Job("", "", cache=str(cache)), Reporter())
    checkpoint = bench.fetch(choose_companion(choose_model("owl-vit"), name))
    masks = list(Segmenter(checkpoint, bench).masks(pixels, boxes))
    for mask, half in zip(masks, (np.arange(640) > 320, np.arange(640) < 320), strict=True):
        truth = (pixels[..., 0] == 200) & half
        assert (mask & truth).sum() / (mask | truth).sum() > 0.93


@pytest.mark.parametrize("kind", KINDS)
def test_a_random_detector_runs_through_the_pipeline(flat, tiny, kind, tmp_path, cache):
    options = {"masks": "", "model": tiny[kind], "preset": "paper", "cache": cache, "floor": 0.01}
    result = flat.run(tmp_path / "out.copc.laz", **options)
    assert flat.summary["tiles"] == 1 and len(flat.summary["models"]) == 2
    assert max(entry["threshold"] for entry in flat.summary["classes"]) > 0.01
    assert (result.views == 1).all() and result.label.any()


def test_a_new_word_needs_neither_owls_encoder_nor_sams(flat, tiny, tmp_path, cache, monkeypatch):
    options = {"masks": "", "model": tiny["Owlv2"], "cache": cache}
    flat.run(tmp_path / "first.laz", **options)
    monkeypatch.setattr(OwlScorer, "_encode", None)
    monkeypatch.setattr(transformers.Sam2Model, "get_image_embeddings", None)
    assert np.any(flat.run(tmp_path / "out.laz", classes="boat", **options).classification == 64)


def test_only_boxes_over_the_mean_reach_their_points(flat, tiny, tmp_path, cache, monkeypatch):
    """Known boxes stand in for the detector's; SAM and all that follows are real."""
    photo = Image.new("RGB", (800, 600), (90, 140, 60))
    discs = np.array([[180.0, 100, 340, 260], [460, 340, 620, 500]])
    for box in discs:
        ImageDraw.Draw(photo).ellipse(box.tolist(), (200, 30, 30))
    photo.save(flat.folder / "images/a.jpg")
    monkeypatch.setattr(
        BoxScorer,
        "detect",
        lambda _, tiles: [
            (discs * tiles[0].shape[1] / 800, np.array([1, 1]), np.array([0.8, 0.4]))
        ],
    )
    options = {"masks": "", "model": tiny["GroundingDino"], "cache": cache}
    result = flat.run(tmp_path / "out.laz", preset="paper", **options)
    assert flat.summary["classes"][1]["threshold"] == pytest.approx(0.6, abs=1e-3)
    metres = 1.5 * 19.75 / 800
    inside = np.hypot(result.x - (10 - 140 * metres), result.y - (10 + 120 * metres)) < 80 * metres
    found = result.classification == 64
    assert (found & inside).sum() / (found | inside).sum() > 0.9

    # A look-alike in the background takes its boxes away from the classes.
    result = flat.run(tmp_path / "out.laz", classes="road", background="+ ball", **options)
    assert not flat.summary["classes"][0]["points"]


def test_missing_weights_are_an_error(tiny):
    with pytest.raises(InputError, match="cannot be loaded"):
        load_model("Dinov2Model", choose_model(str(tiny["GroundingDino"])))
