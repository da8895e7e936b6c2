"""Orthophotos, views drawn from the cloud, and the alignment check.

A stand-in scorer reads classes from paint, so that these test geometry and need no model.
"""

import re
import shutil

import laspy
import numpy as np
import pyproj
import pytest
import rasterio
from commands import write_tiles
from PIL import Image
from rasterio.transform import from_origin
from scenes import Survey, field_points, make_cloud, read_set

from benchmarks import camera_writers
from benchmarks.orthophotos import write_orthophoto
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine import pipeline
from ovsegment_plugin.engine.demo.survey import CRS
from ovsegment_plugin.engine.lifting.evidence import UNSCORED, LabelMap
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring.meanings import listed_traits
from ovsegment_plugin.engine.scoring.scorer import TextScorer
from ovsegment_plugin.engine.views.tiles import Tiling
from support import DATA, data

CORNER = np.array([500_000, 5_400_000, 100])
RED, GREEN, BLUE = np.eye(3, dtype=np.uint8) * 200
CLASSES = "roof=6, grass=3, facade=64"  # red, green and blue


class PaintScorer(TextScorer):
    def __init__(self, table):
        self.description, self.traits = {"scorer": "paint"}, listed_traits(table)

    def detections(self, raw):
        return np.zeros(0, np.intp), np.zeros(0)

    def score(self, plan):
        labels = np.full((plan.grid.height, plan.grid.width), UNSCORED, np.uint8)
        for tile, pixels in plan.read():
            labels[plan.grid.window(tile)] = 1 + pixels.argmax(axis=2)
        return {"labels": labels}

    def accept(self, plan, raw, thresholds):
        return LabelMap(raw["labels"], np.full((1, 1), 255, np.uint8))


@pytest.fixture(autouse=True)
def by_paint(monkeypatch):
    def load(table, checkpoints, bench):
        scorer = PaintScorer(table)
        scorer.tiling = Tiling(448, 64)
        return scorer

    monkeypatch.setattr(pipeline, "load_text_scorer", load)


@pytest.fixture
def house(tmp_path):
    """A lawn, and a roof from 10 to 20 m with ground beneath it and a wall on the south."""
    lawn, roof = field_points(30), field_points(10, z=6) + (10, 10, 0)
    wall = field_points(10)[field_points(10)[:, 1] < 6][:, [0, 2, 1]] + (10, 10, 0)
    counts = [len(lawn), len(roof), len(wall)]
    cloud = make_cloud(np.vstack([lawn, roof, wall]) + CORNER, 3, crs=pyproj.CRS(CRS))
    cloud.red, cloud.green, cloud.blue = np.repeat([GREEN, RED, BLUE], counts, axis=0).T
    cloud.write(tmp_path / "cloud.laz")
    survey = Survey(tmp_path, tmp_path / "cloud.laz", CLASSES)
    return survey, np.repeat([3, 6, 64], counts)


def run(survey, **options):
    options = {"cameras": "", "masks": "", "extra_dimensions": True} | options
    return survey.run(survey.folder / "out.las", **options)


def picture(lean=0):
    pixels = np.tile(GREEN, (300, 300, 1))
    pixels[100:200, 100 + lean : 200 + lean] = RED
    return pixels


def save(path, pixels, west=0, **profile):
    place = from_origin(CORNER[0] + west, CORNER[1] + 30, 0.1, 0.1)
    height, width, count = pixels.shape
    profile = {"crs": CRS} | profile
    with rasterio.open(
        path, "w", "GTiff", width, height, count, transform=place, dtype=pixels.dtype, **profile
    ) as file:
        file.write(pixels.transpose(2, 0, 1))
    return str(path)


def test_only_the_top_takes_an_orthophotos_label_and_a_leaning_roof_spares_the_lawn(
    house, tmp_path
):
    survey, truth = house
    result = run(survey, ortho=save(tmp_path / "a.tif", picture(lean=20)), skip_alignment=True)
    beneath = (truth == 3) & (np.abs(result.xyz[:, :2] - CORNER[:2] - 15) < 4.5).all(axis=1)
    assert not result.views[beneath].any() and result.views[truth == 6].all()
    assert np.mean(result.classification[truth == 3] == 3) > 0.995
    assert np.mean(result.classification[truth == 6] == 6) > 0.95


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:31467"])
def test_an_orthophoto_in_another_crs(house, tmp_path, crs):
    survey, truth = house
    write_orthophoto(survey.cloud, tmp_path / "a.tif", crs, 0.1)
    found = run(survey, ortho=tmp_path / "a.tif", refinement="none").classification
    assert np.mean(found[truth == 6] == 6) > 0.97 and np.mean(found[truth == 3] == 6) < 0.005


@pytest.mark.parametrize("form", ["mosaic", "folder", "16-bit", "bands", "float", "no CRS"])
def test_forms_of_orthophoto_give_the_same_labels(house, tmp_path, form):
    survey, pixels = house[0], picture()
    plain = run(survey, ortho=save(tmp_path / "plain.tif", pixels)).classification
    (tmp_path / "parts").mkdir()
    Image.new("RGB", (9, 9)).save(tmp_path / "parts/_preview.png")
    options, path = {}, tmp_path / "parts/a.tif"
    if form in ("mosaic", "folder"):
        west = pixels * (np.arange(300) < 160)[:, None].astype(np.uint8)
        both = [save(path, west, nodata=0), save(path.with_stem("b"), pixels[:, 160:], 16)]
        options["ortho"] = "\n".join(both) if form == "mosaic" else path.parent
    elif form == "bands":
        options = {
            "ortho": save(path, pixels[..., [2, 2, 1, 0]], photometric="minisblack"),
            "bands": "4,3,2",
        }
    else:
        deep = {"16-bit": pixels.astype("u2") * 9, "float": pixels.astype("f4") / 999}
        options["ortho"] = save(
            path, deep.get(form, pixels), **{"crs": None} if form == "no CRS" else {}
        )
    assert np.mean(run(survey, **options).classification == plain) > 0.999


@pytest.mark.parametrize("hole", ["alpha", "nodata"])
def test_where_an_orthophoto_has_no_data_nothing_is_seen(house, tmp_path, hole):
    pixels = np.dstack([picture(), np.full((300, 300), 255, np.uint8)])
    pixels[:, 220:] = 0
    options = {"alpha": "yes", "photometric": "rgb"} if hole == "alpha" else {"nodata": 0}
    result = run(
        house[0], ortho=save(tmp_path / "a.tif", pixels[..., : 3 + (hole == "alpha")], **options)
    )
    east = result.x - CORNER[0]
    assert not result.views[east > 22.3].any() and result.views[east < 9].all()
    assert not result.classification[east > 28].any()


def test_an_alpha_band_after_infrared_is_honoured(house, tmp_path):
    pixels = np.dstack([picture(), np.full((300, 300, 2), 255, np.uint8)])
    pixels[:, 220:, 4] = 0
    path = save(tmp_path / "a.tif", pixels, photometric="rgb")
    with rasterio.open(path, "r+") as raster:
        names = ("red", "green", "blue", "undefined", "alpha")
        raster.colorinterp = [rasterio.enums.ColorInterp[name] for name in names]
    result = run(house[0], ortho=path)
    east = result.x - CORNER[0]
    assert not result.views[east > 22.3].any() and result.views[east < 9].all()


@pytest.mark.parametrize("layout", ["tiles", "one file"])
def test_8_bit_colour_beside_16_bit_colour_gives_the_same_labels(house, tmp_path, layout):
    survey, _ = house
    expected, cloud = run(survey).classification, laspy.read(survey.cloud)
    is_deep = np.arange(len(cloud)) < 9000
    for channel in ("red", "green", "blue"):
        cloud[channel] = cloud[channel] * np.where(is_deep, 257, 1)
    cloud.write(tmp_path / "mixed.laz")
    tiles = write_tiles(tmp_path / "tiles", a=cloud[is_deep], b=cloud[~is_deep])
    job = survey.job(
        tmp_path / "new.las",
        cameras="",
        masks="",
        cloud=tiles if layout == "tiles" else tmp_path / "mixed.laz",
    )
    summary = pipeline.classify(job, Reporter())
    paths = summary.get("tile_files", [summary["output"]])
    codes = np.concatenate([laspy.read(path).classification for path in paths])
    assert np.mean(codes == expected) > 0.999


def test_a_part_with_no_colour_is_unseen(house):
    survey, _ = house
    cloud = laspy.read(survey.cloud)
    east = np.asarray(cloud.x) - CORNER[0]
    cloud.green = cloud.green * (east < 21)
    cloud.return_number[:], cloud.number_of_returns[:] = 1, 2  # LiDAR, which gets one top view
    cloud.write(survey.cloud)
    result = run(survey, fill=0)
    assert not result.classification[east > 25].any() and result.views[east < 9].all()


def test_options_that_the_run_cannot_use_are_named(house):
    survey, _ = house
    run(survey, bands="3,2,1", offset="1,0,0", extra_dimensions=False)
    assert [text.split()[0] for text in survey.summary["warnings"]] == ["--bands", "--offset"]
    with pytest.raises(InputError, match="--edges=sharp works only"):
        run(survey, edges="sharp", model="owl-vit")


def test_an_orthophoto_of_another_place_is_refused(house, tmp_path):
    with pytest.raises(InputError, match="no data over the cloud"):
        run(house[0], ortho=save(tmp_path / "a.tif", picture(), 5000))
    with pytest.raises(InputError, match="has 3 bands"):
        run(house[0], ortho=tmp_path / "a.tif", bands="4")


def test_without_imagery_oblique_views_show_the_wall_whatever_the_blocks(house):
    survey, truth = house
    result = run(survey)
    assert survey.summary["imagery"] == "rendered"
    assert np.mean(result.views[truth == 64] > 0) > 0.9
    for code in (3, 6, 64):
        assert np.mean(result.classification[truth == code] == code) > 0.9
    assert run(survey, block_points=2000).points.array.tobytes() == result.points.array.tobytes()


@pytest.mark.parametrize(
    ("offset", "says"), [("4,-3,0", r"5\.\d m sideways"), ("0,0,30", r"m too high.*ellipsoidal")]
)
def test_shifted_photos_are_stopped_and_the_advised_offset_mends_them(town, tmp_path, offset, says):
    survey, moved = Survey(tmp_path, town.cloud, CLASSES), np.array(offset.split(","), float)
    cameras = read_set(town.folder)
    for camera in cameras:
        camera.centre[:] += moved
    options = {
        "cameras": camera_writers.opk(tmp_path, cameras, CRS),
        "images": town.folder / "images",
    }
    with pytest.raises(InputError, match=f"do not align.*{says}") as stop:
        run(survey, **options)
    assert not (tmp_path / "out.las").exists()
    assert Image.open(tmp_path / "out.alignment.png").width > 1000
    advice = re.search(r"--offset=(\S+),", str(stop.value))[1]
    assert np.array(advice.split(","), float) == pytest.approx(-moved, abs=0.4)
    run(survey, offset=advice, overlay=tmp_path / "mine.png", **options)
    assert survey.summary["alignment"]["verdict"] == "aligned" and (tmp_path / "mine.png").exists()
    run(survey, skip_alignment=True, **options)
    assert survey.summary["alignment"] == {"verdict": "not checked"}


def test_a_shifted_orthophoto_is_stopped(town, tmp_path):
    survey = Survey(tmp_path, town.cloud, CLASSES)
    write_orthophoto(town.cloud, tmp_path / "a.tif", "EPSG:3857", 0.2)
    run(survey, ortho=tmp_path / "a.tif")
    assert survey.summary["alignment"]["verdict"] == "aligned"
    with pytest.raises(InputError, match=r"do not align.*about [56]\.\d m sideways"):
        run(survey, ortho=tmp_path / "a.tif", offset="0,5.5,0")


def test_without_colour_height_is_still_checked(town, tmp_path):
    make_cloud(laspy.read(town.cloud).xyz, 1).write(tmp_path / "grey.laz")
    survey = Survey(tmp_path, tmp_path / "grey.laz", CLASSES)
    run(survey, cameras=town.folder)
    assert "sideways shift cannot be ruled out" in survey.summary["warnings"][0]
    with pytest.raises(InputError, match=r"do not align.*m too low"):
        run(survey, cameras=town.folder, offset="0,0,-20")


def test_blank_photos_only_warn_and_other_photos_stop(town, tmp_path):
    survey = Survey(tmp_path, town.cloud, CLASSES)
    images = shutil.copytree(town.folder / "images", tmp_path / "photos")
    for path in images.iterdir():
        Image.new("RGB", (400, 300), "grey").save(path)
    run(survey, cameras=town.folder, images=images)
    assert "could not be checked" in survey.summary["warnings"][0]
    for number, path in enumerate(sorted(images.iterdir())):
        Image.fromarray(np.random.default_rng(number).integers(0, 255, (300, 400), "u1")).save(path)
    with pytest.raises(InputError, match="do not align at any nearby offset"):
        run(survey, cameras=town.folder, images=images)


@pytest.mark.parametrize("offset", ["5,0,0", "0,0,30", "0,0,-30"])
def test_brighton_shifted_is_stopped(tmp_path, offset):
    site = data("brighton")
    with pytest.raises(InputError, match="do not align, as the imagery lies about"):
        run(Survey(tmp_path, site / "cloud.laz", CLASSES), cameras=site, offset=offset)


@pytest.mark.parametrize(
    ("site", "dem"), [("odm/orthority", "odm_dem/dsm.tif"), ("opk/orthority_ngi", "dem.tif")]
)
def test_real_photos_over_their_own_terrain_model_pass(tmp_path, site, dem):
    site = data(f"cameras/{site}")
    with rasterio.open(site / dem) as file:
        heights = file.read(1, masked=True)
        rows, columns = np.nonzero(~heights.mask & np.isfinite(heights.data))
        xyz = np.column_stack([*file.xy(rows, columns), heights.data[rows, columns]])
    make_cloud(xyz, 1).write(tmp_path / "dem.laz")
    survey = Survey(tmp_path, tmp_path / "dem.laz", CLASSES)
    run(survey, cameras=site, refinement="none")
    assert survey.summary["alignment"]["verdict"] == "height only"


@pytest.mark.parametrize("path", sorted(DATA.glob("las-files/*.la[sz]")), ids=lambda p: p.name)
def test_other_softwares_files_run_on_their_colours_or_name_the_options(tmp_path, path):
    survey, before = Survey(tmp_path, path, CLASSES), laspy.read(path)
    names = set(before.point_format.dimension_names)
    if "red" in names and np.ptp(before.red):
        assert len(run(survey)) == len(before) and survey.summary["tiles"] < 60
    else:
        with pytest.raises(InputError, match=r"--cameras.*--ortho"):
            run(survey)


@pytest.mark.parametrize("xyz", [[(0, 0, 0), (2, 0, 3)], [(x, 0, 0) for x in range(9)]])
def test_a_cloud_of_a_few_points(tmp_path, xyz):
    cloud = make_cloud(np.array(xyz, float))
    cloud.red[0] = 200
    cloud.write(tmp_path / "a.las")
    assert len(run(Survey(tmp_path, tmp_path / "a.las", CLASSES))) == len(xyz)
