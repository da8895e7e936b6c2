"""A preview labels its area as a whole run does, and says which photos voted."""

import io
from dataclasses import asdict
from pathlib import Path

import laspy
import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.preview import Preview, Votes
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task


def preview(survey, output, area):
    return run_task(Preview(**asdict(survey.job(output, area=area))), Reporter())


def test_only_the_area_is_written_with_the_labels_of_a_whole_run(town, tmp_path):
    whole = town.run(tmp_path / "whole.laz")
    low, high = whole.header.mins[:2] + 10.0005, whole.header.mins[:2] + 25.0005
    result = preview(town, tmp_path / "part.copc.laz", ",".join(map(str, [*low, *high])))
    part = laspy.read(result["output"])
    inside = ((whole.xyz[:, :2] > low) & (whole.xyz[:, :2] < high)).all(axis=1)
    assert len(part) == result["points"] == inside.sum()
    same = np.asarray(whole.classification)[KDTree(whole.xyz).query(part.xyz)[1]]
    assert np.mean(same == part.classification) > 0.97


def test_votes_name_the_photo_and_the_place_in_its_masks(flat, tmp_path):
    votes = Votes(Path(preview(flat, tmp_path / "a.copc.laz", "2,2,18,18")["output"]))
    assert votes.photos == ["a.jpg"] and votes.at(100, 100) is None
    masks = Image.open(io.BytesIO(votes.pictures(0)[1]))
    for x, name, colour in ((5, "road", (0x55, 0x58, 0x5E)), (15, "car", (0x1F, 0x78, 0xFF))):
        point = votes.at(x, 10)
        (vote,) = point.votes
        assert point.name == name and vote.scores == [(name, 100)]
        assert masks.getpixel(tuple(np.multiply(vote.place, masks.size).astype(int)))[:3] == colour


@pytest.mark.parametrize(("area", "cause"), [("", "needs an area"), ("90,90,99,99", "No point")])
def test_an_area_with_no_points_is_explained(flat, tmp_path, area, cause):
    with pytest.raises(InputError, match=cause):
        preview(flat, tmp_path / "a.copc.laz", area)
    assert [path.name for path in tmp_path.iterdir()] == ["flat"]
