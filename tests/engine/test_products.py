"""Rasters, polygons, objects and edited clouds, from a scene whose sizes are known."""

import json
import sqlite3
from xml.etree import ElementTree

import laspy
import numpy as np
import pyogrio
import pyproj
import pytest
import rasterio
import shapely
from scenes import field_points, make_cloud

from ovsegment_plugin.contract.classes import quoted
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.products import Extract, Objects, Polygons, Raster, Recode
from ovsegment_plugin.engine.cli import main
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task
from support import HOSTILE_NAMES

GRASS, TREE, ROAD, CAR = 3, 5, 11, 64
FOOT = 1200 / 3937


def park(path, unit=1.0, crs=32632):
    """30 m square. A road 10 m wide has three cars of 4 x 2 x 1.5 m, and a crown over its edge."""
    ground = field_points(30, 0.2)
    ground[:, :2] += np.random.default_rng(1).uniform(-0.05, 0.05, (len(ground), 2))
    x, y, _ = ground.T
    codes = np.where(x < 10, ROAD, GRASS)
    for south in (2, 8, 14):
        codes[(abs(x - 4) < 2) & (abs(y - south - 1) < 1)] = CAR
    ground[codes == CAR, 2] = 1.5
    crown = ground[(abs(x - 10) < 3) & (abs(y - 24) < 3)] + (0.03, 0.03, 8)
    xyz = (np.vstack([ground, crown]) + (500_000, 5_000_000, 100)) / unit
    cloud = make_cloud(xyz, 7, "1.4", pyproj.CRS(crs))
    cloud.classification = np.r_[codes, np.full(len(crown), TREE)]
    cloud.add_extra_dim(laspy.ExtraBytesParams("serial", "u4"))
    cloud.serial = np.arange(len(xyz))
    cloud.intensity = cloud.gps_time = cloud.red = np.arange(len(xyz)) % 60_000
    cloud.write(path)
    return path


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    return park(tmp_path_factory.mktemp("park") / "park.laz")


def make(kind, cloud, output, **options):
    return run_task(kind(str(cloud), str(output), **options), Reporter())


def areas(result):
    return {entry["code"]: entry["area"] for entry in result["classes"]}


def features(path, layer):
    info, _, wkb, columns = pyogrio.raw.read(path, layer=layer)
    return shapely.from_wkb(wkb), dict(zip(info["fields"], columns))


def test_a_raster_holds_only_codes_with_their_colours_and_names(cloud, tmp_path):
    result = make(Raster, cloud, tmp_path / "a.tif", cell=0.5)
    assert areas(result) == pytest.approx({GRASS: 582, TREE: 36, ROAD: 258, CAR: 24}, rel=0.04)
    with rasterio.open(tmp_path / "a.tif") as raster:
        assert raster.crs.to_epsg() == 32632 and raster.res == (0.5, 0.5)
        assert set(np.unique(raster.read(1))) - {raster.nodata} == {GRASS, TREE, ROAD, CAR}
        places = [(500_004, 5_000_003), (500_009, 5_000_024), (500_020, 5_000_003)]
        assert [int(cell[0]) for cell in raster.sample(places)] == [CAR, TREE, GRASS]
        assert raster.colormap(1)[ROAD][:3] == (0x55, 0x58, 0x5E)
        assert raster.tags(1)["CLASS_11"] == "Road surface"


def test_polygons_tile_the_cloud_and_a_named_class_counts_beneath_others(cloud, tmp_path):
    make(Polygons, cloud, tmp_path / "a.gpkg")
    shapes, fields = features(tmp_path / "a.gpkg", "classes")
    assert shapely.is_valid(shapes).all() and (fields["code"] == CAR).sum() == 3
    assert fields["area_m2"] == pytest.approx(shapely.area(shapes), abs=0.01)
    assert shapely.union_all(shapes).area == pytest.approx(fields["area_m2"].sum())
    assert fields["area_m2"].sum() == pytest.approx(900, rel=0.02)
    road = make(Polygons, cloud, tmp_path / "a.gpkg", classes="11")
    assert areas(road) == pytest.approx({ROAD: 276}, rel=0.03)
    half = make(Polygons, cloud, tmp_path / "a.gpkg", area="500015,4999990,500040,5000015")
    assert areas(half) == pytest.approx({GRASS: 225}, rel=0.03)


@pytest.mark.parametrize(
    ("unit", "crs"), [(1.0, 32632), (FOOT, "+proj=utm +zone=32 +datum=WGS84 +units=us-ft")]
)
def test_objects_are_counted_and_measured_in_metres(tmp_path, unit, crs):
    result = make(Objects, park(tmp_path / "park.laz", unit, crs), tmp_path / "a.gpkg")
    assert {entry["code"]: entry["count"] for entry in result["classes"]} == {TREE: 1, CAR: 3}
    _, fields = features(tmp_path / "a.gpkg", "objects")
    for name, tree, car in (("length_m", 6, 4), ("width_m", 6, 2), ("height_m", 8, 1.5)):
        assert fields[name] == pytest.approx([tree, car, car, car], abs=0.35)
    assert features(tmp_path / "a.gpkg", "totals")[1]["count"].tolist() == [1, 3]


@pytest.mark.parametrize("suffix", [".laz", ".copc.laz"])
def test_edits_keep_every_other_attribute(cloud, tmp_path, suffix):
    source, output = laspy.read(cloud), tmp_path / f"out{suffix}"
    codes = np.asarray(source.classification)
    swapped = np.select([codes == ROAD, codes == GRASS, codes == TREE], [GRASS, ROAD, 70], 70)
    for kind, options, kept, wanted in (
        (Extract, {"classes": "64, high vegetation"}, np.isin(codes, (CAR, TREE)), codes),
        (Extract, {"classes": "64", "invert": True}, codes != CAR, codes),
        (Recode, {"rules": "11 = 3, 3 = 11, things: 5 | 64 = 70"}, codes >= 0, swapped),
    ):
        make(kind, cloud, output, **options)
        result = laspy.read(output)
        points = result.points.array[np.argsort(result.serial)]
        assert np.array_equal(points["classification"], wanted[kept])
        for name in set(points.dtype.names) - {"classification"}:
            assert np.array_equal(points[name], source.points.array[name][kept]), name
        assert result.header.parse_crs().to_epsg() == 32632


def test_odd_names_stay_text_in_every_product(cloud, tmp_path):
    for number, names in enumerate((HOSTILE_NAMES[:4], [*HOSTILE_NAMES[2:], "[% 1 + 1 %]"])):
        rules = ", ".join(f"{quoted(n)}: {c}" for n, c in zip(names, (GRASS, TREE, ROAD, CAR)))
        named = tmp_path / f"named{number}.copc.laz"
        make(Recode, cloud, named, rules=rules)
        make(Polygons, named, tmp_path / "a.gpkg")
        assert features(tmp_path / "a.gpkg", "totals")[1]["class"].tolist() == list(names)
        file = sqlite3.connect(tmp_path / "a.gpkg")
        style = ElementTree.fromstring(
            *file.execute("SELECT styleQML FROM layer_styles").fetchone()
        )
        file.close()
        assert [category.get("value") for category in style.iter("category")] == list(names)
        assert not any("[%" in category.get("label") for category in style.iter("category"))
        make(Raster, named, tmp_path / "a.tif", classes=quoted(names[1]))
        (entry,) = ElementTree.parse(tmp_path / "a.qml").iter("paletteEntry")
        assert entry.get("label") == names[1]


def test_classes_that_share_a_code_are_told_apart(flat, tmp_path):
    flat.run(tmp_path / "a.copc.laz", classes="road=11, car=64, van=64")
    assert make(Extract, tmp_path / "a.copc.laz", tmp_path / "b.laz", classes="Cars")["points"] > 0
    assert make(Extract, tmp_path / "a.copc.laz", tmp_path / "c.laz", classes="van")["points"] == 0


def test_mistakes_are_explained_and_lose_nothing(cloud, flat, tmp_path):
    theirs = tmp_path / "theirs.gpkg"
    point = shapely.to_wkb([shapely.Point(1, 2)])
    pyogrio.raw.write(theirs, point, [], [], geometry_type="Point", crs="EPSG:32632")
    before = theirs.read_bytes()
    for kind, source, name, options, cause in (
        (Polygons, cloud, "theirs.gpkg", {}, "holds other data"),
        (Raster, cloud, "a.png", {}, r"ending in \.tif"),
        (Raster, cloud, "a.tif", {"cell": 0.001}, "far finer"),
        (Objects, cloud, "a.gpkg", {"classes": "unicorn"}, 'no class "unicorn"'),
        (Objects, flat.cloud, "a.gpkg", {}, "no classes yet"),
        (Recode, cloud, "a.laz", {"rules": "a: 3, b: 3 | 5"}, "in two rules"),
        (Extract, cloud, cloud, {"classes": "3"}, "is the input"),
    ):
        with pytest.raises(InputError, match=cause):
            make(kind, source, tmp_path / name, **options)
    assert theirs.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"theirs.gpkg", "flat"}


def test_the_commands(cloud, tmp_path, capsys):
    merged = str(tmp_path / "b.copc.laz")
    assert main(["merge", str(cloud), "-o", merged, "--rules", "open: 3 | 11, car: 64"]) == 0
    assert "open" in capsys.readouterr().out
    assert main(["objects", merged, "-o", str(tmp_path / "a"), "--classes", "car", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["output"].endswith("a.gpkg") and result["classes"][0]["count"] == 3
