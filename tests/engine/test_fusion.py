"""The default refinement, on small scenes under one photo whose mask each test paints."""

import laspy
import numpy as np
import pytest
from PIL import Image
from scenes import Survey, field_points, flat_survey, iou_by_code, make_cloud, read_set

from benchmarks.ablation import WITHOUT
from benchmarks.sites import TOWN_CLASSES
from ovsegment_plugin.engine.cloud.provenance import read_provenance
from ovsegment_plugin.engine.demo.survey import generate_survey
from ovsegment_plugin.engine.refining import patches
from ovsegment_plugin.engine.scoring.masks import MaskScorer

ROAD, ROOF, WALL, CAR, POOL = 11, 6, 64, 65, 66


def inside(xyz, west, south, east, north):
    return ((xyz[:, :2] >= (west, south)) & (xyz[:, :2] < (east, north))).all(axis=1)


def painted(folder, xyz, boxes, colours=None):
    """`boxes` are a code, a height and bounds. They are painted in turn over a mask of road."""
    cloud = make_cloud(xyz)
    if colours is not None:
        cloud.red, cloud.green, cloud.blue = np.transpose(colours)
    survey = flat_survey(folder, cloud)
    (camera,) = read_set(folder)
    mask = np.full((600, 800), ROAD, np.uint8)
    for code, z, (west, south, east, north) in boxes:
        corners = camera.world_to_pixel(np.array([[west, north, z], [east, south, z]]))
        (left, top), (right, bottom) = np.maximum(corners[:, :2].round().astype(int), 0)
        mask[top:bottom, left:right] = code
    Image.fromarray(mask).save(folder / "masks/a.png")
    return survey


def house():
    """Ground, a flat roof with wide eaves, and walls that no photo from above sees."""
    ground, roof = field_points(30), field_points(10, z=6) + (10, 10, 0)
    along, up = field_points(8)[field_points(8)[:, 1] < 5.7, :2].T
    sides = [(11 + along, np.full(len(up), at), up + 0.2) for at in (11, 19)]
    walls = np.vstack(
        [np.transpose(side)[:, order] for side in sides for order in ([0, 1, 2], [1, 0, 2])]
    )
    ground = ground[~inside(ground, 11, 11, 19, 19)]
    parts = (ground, roof, walls)
    return np.vstack(parts), np.repeat([ROAD, ROOF, WALL], [len(part) for part in parts])


@pytest.mark.parametrize(("classes", "wall"), [("building=6", ROOF), ("roof=6, facade=64", WALL)])
def test_unseen_walls_and_ground_are_filled_marked_and_counted(tmp_path, classes, wall):
    xyz, truth = house()
    survey = painted(tmp_path, xyz, [(ROOF, 6, (10, 10, 20, 20))])
    result = survey.run(tmp_path / "out.las", classes=f"road, {classes}", extra_dimensions=True)
    unseen = result.views == 0
    assert unseen[truth == WALL].mean() > 0.95 and unseen[truth == ROAD].sum() > 500
    assert np.mean(result.classification[truth == WALL] == wall) > 0.9
    assert np.mean(result.classification[unseen & (truth == ROAD)] == ROAD) > 0.95
    assert survey.summary["unseen"] == unseen.sum()
    assert survey.summary["filled"] == np.sum(unseen & (result.classification > 0))


@pytest.mark.parametrize("fill", [0, 3, 8])
def test_filling_stops_at_its_distance(flat, tmp_path, fill):
    make_cloud(np.vstack([field_points() + (x, 0, 0) for x in (0, 20, 40)])).write(flat.cloud)
    result = flat.run(tmp_path / "out.las", fill=fill, extra_dimensions=True)
    beyond = result.xyz[result.classification > 0, 0].max() - result.xyz[result.views > 0, 0].max()
    assert beyond == pytest.approx(fill, abs=0.6)


def test_a_car_that_has_left_does_not_mark_the_road_but_a_pool_stays(tmp_path):
    xyz = field_points(30)
    parked, pool = inside(xyz, 5, 5, 9.5, 7), inside(xyz, 20, 5, 24, 8)
    xyz[parked, 2] = 1.4
    boxes = [(CAR, 1.4, (5, 5, 9.5, 7)), (CAR, 0, (5, 20, 9.5, 22)), (POOL, 0, (20, 5, 24, 8))]
    survey = painted(tmp_path, xyz, boxes)
    # Names that say nothing, so that only the votes can.
    found = survey.run(tmp_path / "out.las", classes="a=11, b=65, c=66").classification
    assert [entry["placement"] for entry in survey.summary["classes"]] == [
        "ground",
        "above",
        "ground",
    ]
    assert ((found == CAR) == parked).all()
    assert iou_by_code(found, np.where(pool, POOL, ROAD), [POOL, ROAD])[POOL] > 90

    result = survey.run(tmp_path / "out.las", classes="a=11, b=65 @ anywhere, c=66")
    assert np.mean(result.classification[inside(xyz, 5, 20, 9.5, 22)] == CAR) > 0.9
    assert read_provenance(result.header).classes[1].placement == "anywhere"


def test_a_road_on_a_deck_keeps_its_class(tmp_path):
    xyz = field_points(60, 0.4)
    deck, roof = inside(xyz, 5, 5, 45, 15), inside(xyz, 30, 35, 42, 45)
    xyz[deck | roof, 2] = 5
    survey = painted(tmp_path, xyz, [(ROOF, 5, (30, 35, 42, 45))])
    found = survey.run(tmp_path / "out.las", classes="road, building").classification
    assert np.mean(found[deck] == ROAD) > 0.98 and np.mean(found[roof] == ROOF) > 0.98


@pytest.mark.parametrize("depth", [1, 257])
def test_colour_sharpens_a_blurred_edge_at_any_bit_depth(tmp_path, monkeypatch, depth):
    monkeypatch.setattr(MaskScorer, "blur", 14)
    xyz = field_points(30, 0.15)
    pool = inside(xyz, 10, 10, 16, 14)
    colours = np.where(pool[:, None], (40, 160, 210), (110, 110, 115)) * depth
    survey = painted(tmp_path, xyz, [(POOL, 0, (9.5, 9.5, 16.5, 14.5))], colours)
    truth, classes = np.where(pool, POOL, ROAD), "road, pool=66"
    plain = survey.run(tmp_path / "out.las", classes=classes, refinement="knn").classification
    fused = survey.run(tmp_path / "out.las", classes=classes).classification
    assert iou_by_code(plain, truth, [POOL, ROAD])[POOL] < 72
    assert iou_by_code(fused, truth, [POOL, ROAD])[POOL] > 95


def test_a_hard_town_from_true_masks_whatever_the_sheets(tmp_path, monkeypatch):
    generate_survey(tmp_path, 12, 40, photos=False, hard=True)
    town = Survey(tmp_path, tmp_path / "cloud.laz", TOWN_CLASSES)
    result, truth = town.run(tmp_path / "out.las", extra_dimensions=True), town.truth()
    iou = iou_by_code(result.classification, truth, range(256))
    assert len(iou) >= 11 and min(iou.values()) > 60, iou
    doubtful = np.argsort(result.confidence, kind="stable")[: len(truth) // 10]
    wrong = result.classification != truth
    assert wrong[doubtful].sum() > wrong.sum() / 2

    monkeypatch.setattr(patches, "_SHEET_VOXELS", 32)
    split = town.run(tmp_path / "split.las", block_points=20_000)
    assert np.mean(split.classification == result.classification) > 0.998


def test_a_result_of_the_first_release_opens(flat, tmp_path):
    """Its classes have no placement."""
    result = flat.run(tmp_path / "out.las")
    (record,) = result.header.vlrs.get_by_id("ovsegment")
    record.record_data = record.record_data.replace(b', "placement": ""', b"")
    result.write(tmp_path / "old.las")
    with laspy.open(tmp_path / "old.las") as reader:
        assert [row.name for row in read_provenance(reader.header).classes] == ["road", "car"]


def test_the_ablation_names_steps_that_exist():
    assert all(hasattr(owner, name) for changes in WITHOUT.values() for owner, name, _ in changes)
