"""Projection, voting and independence from blocks, on the generated town."""

import shutil

import laspy
import numpy as np
import pyproj
import pytest
from PIL import Image
from scenes import CAR, ROAD, make_cloud
from scipy.spatial import KDTree

from ovsegment_plugin.engine.demo.flight import Shot
from ovsegment_plugin.engine.demo.rays import RayCaster
from ovsegment_plugin.engine.demo.survey import ORIGIN, write_colmap
from ovsegment_plugin.engine.demo.town import Town


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_true_masks_give_true_labels(town, tmp_path, preset):
    result = town.run(tmp_path / "out.laz", preset=preset, extra_dimensions=True)
    right, truth = result.classification == town.truth(), town.truth()
    assert right[result.views > 0].mean() > 0.98
    assert np.mean(result.views > 0) > 0.85
    for code in np.unique(truth):
        assert right[(truth == code) & (result.views > 0)].mean() > 0.9, code


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_labels_do_not_depend_on_block_size(town, tmp_path, preset):
    # Wrong labels make ties and split objects, where a dependence would show.
    masks = shutil.copytree(town.folder / "masks", tmp_path / "masks")
    random = np.random.default_rng(1)
    for path in sorted(masks.iterdir()):
        mask = np.asarray(Image.open(path))[::25, ::25]
        wrong = random.choice([0, *np.unique(mask)], mask.shape)
        Image.fromarray(np.where(random.random(mask.shape) < 0.5, wrong, mask).astype("u1")).save(
            path
        )
    options = {"preset": preset, "masks": masks, "extra_dimensions": True}
    whole = town.run(tmp_path / "whole.las", **options)
    for size in (1000, 30_000):
        split = town.run(tmp_path / "split.las", block_points=size, **options)
        assert split.points.array.tobytes() == whole.points.array.tobytes()


def test_with_one_oblique_view_hidden_points_get_no_vote(town, tmp_path):
    shot = town.shots[-1]
    write_colmap(tmp_path / "one", [shot])
    options = {"cameras": tmp_path / "one", "extra_dimensions": True}
    result = town.run(tmp_path / "out.laz", preset="paper", **options)
    rays, xyz = RayCaster(Town(11, 40).mesh.corners), result.xyz - ORIGIN

    # Hidden from an eye moved a little each way too, so not on the very edge of a shadow.
    eyes = [shot.eye + step for step in np.vstack([2 * shot.axes[:2], -2 * shot.axes[:2]])]
    hidden = ~np.any([rays.sees(Shot("", eye, shot.axes), xyz, 0.6) for eye in eyes], axis=0)
    assert hidden.mean() > 0.1
    # What slips through is within the depth tolerance of a visible point, as round a corner.
    leaked = hidden & (result.views > 0)
    assert KDTree(xyz[~hidden]).query(xyz[leaked])[0].max(initial=0) < 0.6
    assert leaked.sum() < 0.005 * hidden.sum()
    assert np.mean(result.classification[hidden] > 0) < 0.01
    assert np.mean(result.views[rays.sees(shot, xyz, 0.15)] > 0) > 0.85  # gaps in foliage close


def test_a_survey_in_feet_gets_the_same_labels(town, tmp_path):
    metric = town.run(tmp_path / "metres.laz")
    make_cloud(metric.xyz / 0.3048, 6, "1.4", pyproj.CRS(2994)).write(tmp_path / "feet.laz")
    shots = [Shot(s.name, (s.eye + ORIGIN) / 0.3048 - ORIGIN, s.axes) for s in town.shots]
    write_colmap(tmp_path / "colmap", shots)
    feet = town.run(tmp_path / "out.laz", cloud=tmp_path / "feet.laz", cameras=tmp_path)
    assert np.mean(feet.classification == metric.classification) > 0.995


@pytest.mark.parametrize(
    ("voting", "marks", "code", "confidence"),
    [
        ("majority", [ROAD, CAR, CAR, 0, 0, 0], CAR, 67),
        ("soft", [ROAD, CAR, CAR, 0, 0, 0], CAR, 53),
        ("majority", [CAR, 0, 0, 0, 0, 0], CAR, 100),
        ("soft", [CAR, 0, 0, 0, 0, 0], 0, 0),
    ],
)
def test_votes_are_counted(flat, tmp_path, voting, marks, code, confidence):
    images = flat.folder / "colmap" / "images.txt"
    line = images.read_text()
    images.write_text("".join(line.replace("a.jpg", f"{n}.jpg") for n in range(len(marks))))
    for number, mark in enumerate(marks):
        Image.new("L", (8, 6), mark).save(flat.folder / "masks" / f"{number}.png")
    result = flat.run(tmp_path / "out.copc.laz", voting=voting, refinement="none")
    found = {*zip(result.classification, result.confidence, result.views)}
    assert found == {(code, confidence, len(marks))}


def test_existing_classes_do_not_steer_the_labels(town, tmp_path):
    fresh = town.run(tmp_path / "fresh.laz")
    again = town.run(tmp_path / "again.laz", cloud=town.folder / "reference.laz", rest="clear")
    assert (np.maximum(fresh.classification, 1) == again.classification).all()
    assert not np.any(laspy.read(town.cloud).classification)
