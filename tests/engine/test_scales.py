"""A scale for each class."""

import numpy as np
import pytest
import tiny_models
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ovsegment_plugin.contract.class_file import read_classes
from ovsegment_plugin.contract.classes import parse_classes
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cloud.provenance import read_provenance
from ovsegment_plugin.engine.lifting.voting import overlay
from ovsegment_plugin.engine.scoring.sam3 import Sam3Scorer


@pytest.mark.parametrize(
    ("text", "name", "placement", "scale"),
    [
        ("pole @ 3cm", "pole", "", "0.03m"),
        ("pole @ 30 MM above thin = 70", "pole", "above thin", "0.03m"),
        ("roof = 6 @ flat Whole", "roof", "flat", "whole"),
        ("field: crop | pasture @.5m", "field", "", "0.5m"),
        ("pipe @ 3cm depth", "pipe @ 3cm depth", "", ""),
        ('"pipe @ 3cm"', "pipe @ 3cm", "", ""),
    ],
)
def test_a_scale_stands_with_the_placement(text, name, placement, scale):
    (typed,) = parse_classes(text)
    assert (typed.name, typed.placement, typed.scale) == (name, placement, scale)


def test_scales_come_from_a_table_and_bad_ones_are_refused(tmp_path):
    path = tmp_path / "classes.csv"
    path.write_text("Name;Scale;Placement\npole;2,5 cm;thin\nroof;whole;\nroad;;\n")
    assert read_classes(str(path)) == parse_classes("pole @ thin 25mm, roof @ whole, road")
    path.write_text("name,scale\npole,3\n")
    many = ",".join(f"c{n} @ {n}cm" for n in range(1, 10))
    for text, cause in ((str(path), "no scale"), ("a @ 0cm", "out of range"), (many, "over 8")):
        with pytest.raises(InputError, match=cause):
            read_classes(text)


def test_each_class_is_asked_for_at_its_own_scale_only(flat, tmp_path, monkeypatch):
    """The stand-in sees road everywhere, and a car in the east if the picture is large."""
    asked = set()

    def answer(self, tiles, prompts):
        for tile in tiles:
            asked.add((tile.shape[1], *prompts))
            scores = np.full((tile.shape[0] // 4, tile.shape[1] // 4, len(prompts)), 0.9)
            if "car" in prompts:
                scores[:, : scores.shape[1] // 2] = 0
            yield scores

    monkeypatch.setattr(Sam3Scorer, "answer", answer)
    options = {
        "masks": "",
        "model": tiny_models.sam3(tmp_path / "model", "Sam3"),
        "resolution": 0.1,
    }
    for preset in ("default", "paper"):
        classes = "road=11, car @ 4cm anywhere = 64"
        result = flat.run(tmp_path / "out.laz", classes=classes, preset=preset, **options)
        assert np.mean(result.classification == np.where(result.x > 10, 64, 11)) > 0.97
    assert {names[1:] for names in asked} == {("road",), ("car",)} and flat.summary["tiles"] == 2
    assert max(asked)[0] / min(asked)[0] == pytest.approx(2.5, rel=0.1)
    assert read_provenance(result.header).classes[1].scale == "0.04m"

    asked.clear()
    flat.run(tmp_path / "out.laz", classes="road @ whole", background="lawn", **options)
    ((width, *prompts),) = asked
    assert prompts == ["road", "lawn"] and 950 < width <= 1008 and flat.summary["tiles"] == 1


VOTES = arrays(np.float32, (6, 4), elements=st.sampled_from([0, 0, 0.25, 1, 3]))


@given(VOTES, VOTES)
def test_a_sweep_sets_its_own_classes_shares_and_keeps_the_rest_in_proportion(votes, others):
    cast, before = others.sum(axis=1), votes.sum(axis=1)
    merged = overlay(votes, others, cast, np.array([3]))
    both = (cast > 0) & (before > 0)
    assert merged[both].sum(axis=1) == pytest.approx(before[both], rel=1e-5)
    assert merged[both, 3] / before[both] == pytest.approx(others[both, 3] / cast[both], abs=1e-5)
    assert merged[both, 1] * votes[both, 2] == pytest.approx(
        merged[both, 2] * votes[both, 1], rel=1e-4
    )
    assert (merged[cast == 0] == votes[cast == 0]).all()
    assert (merged[before == 0] == others[before == 0]).all()
