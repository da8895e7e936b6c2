"""The default scorer, with its real weights."""

import numpy as np
import pytest
import tiny_models
import torch
import transformers
from PIL import Image, ImageDraw
from safetensors.numpy import load_file
from scenes import iou_by_code

from benchmarks import sites
from ovsegment_plugin.contract.background import parse_background
from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.models.checkpoints import choose_model
from ovsegment_plugin.engine.models.dino import DinoEncoder
from ovsegment_plugin.engine.models.runner import load_model, load_tokenizer
from ovsegment_plugin.engine.models.siglip import SiglipEncoder
from ovsegment_plugin.engine.models.siglip_text import TextTower
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring import siglip
from ovsegment_plugin.engine.scoring.meanings import TRAITS, Meanings
from ovsegment_plugin.engine.scoring.siglip import SiglipScorer
from ovsegment_plugin.engine.scoring.vocabulary import build_vocabulary
from support import data


@pytest.fixture(scope="module")
def cache(tile_cache):
    return tile_cache


@pytest.fixture(scope="module")
def scorer(cache):
    return tiny_models.scorer_for("siglip2", "car", cache)


def test_patches_pass_through_the_models_own_head(scorer):
    """Pooled with even weights, our patches give the library's embedding of the picture."""
    tile = np.random.default_rng(0).integers(0, 255, (224, 224, 3), np.uint8)
    encoder = scorer.encoder
    with torch.inference_mode():
        theirs = encoder.vision(torch.tensor(tile).permute(2, 0, 1)[None] / 127.5 - 1).pooler_output
        ours = encoder.pool(
            encoder.patches([tile]).flatten(1, 2), torch.ones(1, 1, 196), attend=True
        )
    assert ours[0, 0] @ theirs[0] / theirs.norm() > 0.9999


@pytest.mark.parametrize("dtype", [None, torch.bfloat16, torch.float16])
def test_our_text_tower_gives_the_librarys_embedding(tmp_path, dtype):
    """With the real weights, and with a tiny model that was saved in half precision, in shards."""
    folder = "siglip2"
    if dtype:
        folder = tiny_models.siglip(tmp_path)
        model = transformers.SiglipModel.from_pretrained(folder, dtype=dtype)
        model.save_pretrained(tmp_path / "half", max_shard_size="40KB")
        load_tokenizer(choose_model(str(folder))).save_pretrained(folder := tmp_path / "half")
    checkpoint = Workbench(Job("", ""), Reporter()).fetch(choose_model(str(folder)))
    tower, model = TextTower(checkpoint), load_model("SiglipTextModel", checkpoint)
    texts = ["car", "a grey gravel beach, from above.", "straße 屋根 🚗"]
    ids = load_tokenizer(checkpoint)(texts, padding="max_length", max_length=64)["input_ids"]
    theirs = torch.nn.functional.normalize(model(torch.tensor(ids)).pooler_output).numpy()
    assert np.array([tower.embed(text) for text in texts]) == pytest.approx(theirs, abs=1e-5)


def test_a_tile_of_any_shape_keeps_its_layout(scorer, town):
    photo = np.asarray(Image.open(town.folder / "images/nadir_0000.jpg"))[380:684, 500:900]
    mask = np.asarray(Image.open(town.folder / "masks/nadir_0000.png"))[388:684:16, 508:900:16]
    (features,) = scorer.features([photo], scorer._looks.of([photo]))
    found = np.array([11, 3])[(features @ scorer.embed(["road", "grass"]).T).argmax(axis=-1)]
    assert min(iou_by_code(found, mask, [11, 3]).values()) > 55


def test_the_shipped_embeddings_are_the_models_own_and_spare_a_first_run(scorer):
    shipped = load_file(siglip.EMBEDDED)
    assert scorer.embeddings.keys() - shipped.keys() <= {"road", "grass"}, "embed them again"
    tower = TextTower(scorer._checkpoint)
    for word in sorted(shipped)[::20]:
        assert shipped[word] == pytest.approx(tower.embed(word), abs=1e-4)


def vocabulary(scorer, classes, background=""):
    table = class_table(parse_classes(classes))
    return build_vocabulary(table, parse_background(background), scorer.embed)


def test_the_background_joins_a_synonym_in_any_case_or_language(scorer):
    found = vocabulary(scorer, "Automobile, Dach, LAWN, 道路")
    assert [prompts[-1] for prompts in found.prompts[:4]] == ["car", "roof", "grass", "road"]
    rivals = {entry.name for entry in found.background}
    assert {"facade", "tree"} <= rivals and not rivals & {"car", "roof", "grass", "road"}


def test_a_broad_class_leaves_a_narrow_one_its_word(scorer):
    assert vocabulary(scorer, "Gebäude").prompts[0] == ["gebäude", "building", "roof", "facade"]
    assert vocabulary(scorer, "building, roof").prompts[:2] == [["building", "facade"], ["roof"]]


@pytest.mark.parametrize("word", ["lorry", "Gehweg", "palm tree", "swimming pool", "tent"])
def test_a_related_thing_is_no_synonym(scorer, word):
    assert vocabulary(scorer, word).prompts[0] == [word.lower()]


def test_the_background_can_be_replaced_or_dropped(scorer):
    found = vocabulary(scorer, "sheep", "snow, pasture @ ground")
    assert found.prompts == [["sheep"], ["snow"], ["pasture"]]
    assert found.background[1].placement == "ground"
    assert vocabulary(scorer, "sheep", "none").prompts == [["sheep"]]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Strand, runway, tennis court", set()),
        ("césped, 芝生", {"grassy"}),
        ("tractor, 車", {"above", "low"}),
        ("Solarmodul, photovoltaics", {"above", "flat"}),
        ("Zaun, clôture, billboard", {"above", "upright"}),
        ("lampadaire, flagpole", {"above", "upright", "thin"}),
        ("Stromleitung, wire", {"above", "flat", "thin"}),
        ("toit, 屋根", {"above", "flat", "tall"}),
        ("conifer, Baum", {"above", "leafy"}),
    ],
)
def test_placement_is_read_from_words_that_are_no_anchors(scorer, words, expected):
    meanings = Meanings(scorer.embed)
    for word in words.lower().split(", "):
        traits = dict(zip(TRAITS, meanings.traits([word])))
        assert {trait for trait, value in traits.items() if value > 0.27} == expected, word
        assert "above" in expected or traits["above"] < -0.27, word


def test_a_wording_of_too_many_tokens_is_refused(scorer):
    with pytest.raises(InputError, match="64 tokens"):
        scorer.embed(["1 " * 90])


def test_typed_words_classify_the_town_whatever_the_blocks(town, tmp_path, cache, monkeypatch):
    options = {"masks": "", "cache": cache, "extra_dimensions": True}
    result = town.run(tmp_path / "out.laz", **options)
    iou = iou_by_code(np.asarray(result.classification), town.truth(), [11, 3, 5, 6, 64, 65])
    assert len(iou) == 6 and min(iou.values()) > 88
    assert [entry["placement"] for entry in town.summary["classes"][:3]] == [
        *["ground"] * 2,
        "above flat",
    ]

    for encoder in (SiglipEncoder, DinoEncoder):  # From here on, tiles come from the cache.
        monkeypatch.setattr(encoder, "encode", None)
    split = town.run(tmp_path / "split.laz", block_points=5000, **options)
    assert split.points.array.tobytes() == result.points.array.tobytes()
    assert town.summary["device"] == "none"

    alone = town.run(tmp_path / "alone.laz", classes="car=65", **options)
    assert iou_by_code(np.asarray(alone.classification), town.truth(), range(256))[65] > 80


def test_local_folders_work_offline(flat, tmp_path, scorer, cache, monkeypatch):
    for checkpoint in scorer._bench.checkpoints:
        (tmp_path / checkpoint.repository.split("/")[1]).symlink_to(checkpoint.folder)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", None)
    model = tmp_path / "siglip2-base-patch16-224"
    flat.run(tmp_path / "out.laz", masks="", model=model, cache=cache, preset="paper")
    assert [model["revision"][:6] for model in flat.summary["models"]] == ["local-"] * 2
    assert all(entry["threshold"] >= SiglipScorer.floor for entry in flat.summary["classes"])


@pytest.mark.parametrize(("size", "patch"), [(256, 16), (384, 14)])
def test_other_sizes_of_siglip_run(flat, tmp_path, size, patch):
    model = tiny_models.siglip(tmp_path, image_size=size, patch_size=patch)
    result = flat.run(tmp_path / "out.copc.laz", masks="", model=model, cache=tmp_path / "cache")
    assert (result.views == 1).all() and result.label.any()


def test_sharp_edges_give_a_thing_one_score(flat, tmp_path, cache):
    """A pool in a lawn. Without refinement, the labels are the picture's own."""
    grass = np.random.default_rng(0).normal((80, 125, 55), 14, (75, 100, 3)).astype(np.uint8)
    photo = Image.fromarray(grass).resize((800, 600), Image.Resampling.BICUBIC)
    ImageDraw.Draw(photo).rounded_rectangle((300, 220, 520, 330), 12, (70, 170, 215), "white", 5)
    photo.save(flat.folder / "images/a.jpg")
    options = {"masks": "", "classes": "grass, swimming pool=64", "cache": cache}
    found = {
        edges: flat.run(
            tmp_path / "out.las", edges=edges, extra_dimensions=True, refinement="none", **options
        )
        for edges in ("fast", "sharp")
    }
    assert "sam2.1" in flat.summary["models"][-1]["checkpoint"]
    metres, fast = 1.5 * 19.75 / 800, found["fast"]
    across, down = 400 + (fast.x - 10) / metres, 300 - (fast.y - 10) / metres
    pool = (np.abs(across - 410) < 100) & (np.abs(down - 275) < 45)
    assert (found["sharp"].classification[pool] == 64).all()
    assert np.std(found["sharp"].confidence[pool]) < 0.8 * np.std(fast.confidence[pool])


def test_brighton_from_typed_words(cache):
    data("brighton")
    site = sites.brighton()
    classes = sites.brighton_classes("Straße, Gras, Strand, Baum, Gebäude, Auto") + ", boat"
    summary, scores = site.run(classes, cache=str(cache))
    assert scores["dense"]["miou"] >= 78 and scores["polygons"]["miou"] >= 96
    assert scores["dense"]["errors_in_least_confident_tenth"] >= 50
    assert summary["classes"][-1]["points"] < 0.001 * summary["points"]
