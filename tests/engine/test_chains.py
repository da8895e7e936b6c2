"""One command's output as the next one's input, and filters."""

import laspy
import numpy as np
import pyogrio
import pytest
import rasterio
from commands import create_house, predict_cloud, run_command, write_tiles
from hypothesis import given
from hypothesis import strategies as st

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.evaluation import Evaluation
from ovsegment_plugin.contract.products import Extract, Objects, Polygons, Raster, Recode
from ovsegment_plugin.engine.cloud.point_filter import PointFilter
from support import data

HOUSE = create_house()
HOUSE.intensity = np.arange(len(HOUSE))


@pytest.fixture
def cloud(tmp_path):
    HOUSE.write(tmp_path / "house.laz")
    return tmp_path / "house.laz"


def read_heights(cloud_path, **options):
    output = run_command(Objects, cloud_path, cloud_path.with_name("heights.gpkg"), **options)[
        "output"
    ]
    return pyogrio.raw.read(output, layer="objects", columns=["height_m"])[3][0]


def test_objects_have_no_height_where_the_ground_was_removed(tmp_path):
    whole = tmp_path / "whole.laz"
    laspy.read(data("benchmark/clouds/nl_delft_campus_rgb.laz")).write(whole)
    expected = read_heights(whole, classes="6")
    assert expected == pytest.approx([15.3], abs=0.2)
    run_command(Extract, whole, tmp_path / "roofs.laz", classes="6")
    heights = read_heights(tmp_path / "roofs.laz")
    assert len(heights) and np.isnan(heights).all()
    run_command(Extract, whole, tmp_path / "both.laz", classes="2, 6")
    assert read_heights(tmp_path / "both.laz") == pytest.approx(expected, abs=0.3)


def test_unclassified_ground_gives_heights(tmp_path):
    house = create_house()
    house.classification = np.where(house.classification == 6, 64, 0)
    house.write(tmp_path / "in.laz")
    assert read_heights(tmp_path / "in.laz") == pytest.approx([6], abs=0.05)


@pytest.mark.parametrize("name", ["empty.las", "empty.laz", "empty.copc.laz", "tiles"])
def test_an_absent_class_gives_empty_results_along_a_chain(cloud, tmp_path, name):
    source = (
        write_tiles(tmp_path / "in", a=HOUSE, b=create_house(east=40)) if name == "tiles" else cloud
    )
    summary = run_command(Extract, source, tmp_path / name, classes="water")
    assert summary["points"] == 0 and "empty" in summary["warnings"][0]
    empty = laspy.read(summary.get("tile_files", [summary["output"]])[0])
    assert len(empty) == 0 and empty.header.parse_crs().to_epsg() == 32632
    for path in (source, summary["output"]):
        for task_type, layer in ((Polygons, "classes"), (Objects, "objects")):
            run_command(task_type, path, tmp_path / f"{layer}.gpkg", classes="9")
            info = pyogrio.read_info(tmp_path / f"{layer}.gpkg", layer=layer)
            assert info["features"] == 0 and "area_m2" in info["fields"]
        run_command(Raster, path, tmp_path / "a.tif", classes="9")
        with rasterio.open(tmp_path / "a.tif") as raster:
            assert not raster.read_masks(1).any()
    assert run_command(Recode, summary["output"], tmp_path / "b.laz", rules="9 = 2")["points"] == 0


def test_a_well_known_name_selects_its_code(tmp_path):
    create_house(roof_code=5).write(tmp_path / "in.laz")
    assert read_heights(tmp_path / "in.laz", classes="trees") == pytest.approx([6], abs=0.05)


def test_every_command_applies_a_filter(cloud, tmp_path):
    roof = {"filter": "Z > 103"}
    tiles = write_tiles(tmp_path / "tiles", a=HOUSE[:3000], b=HOUSE[3000:])
    for source in (cloud, tiles):
        (entry,) = run_command(Polygons, source, tmp_path / "a.gpkg", **roof)["classes"]
        assert (entry["code"], entry["area"]) == (6, pytest.approx(144, rel=0.1))
    assert read_heights(cloud, **roof) == pytest.approx([6], abs=0.05)
    assert run_command(Extract, cloud, tmp_path / "a.laz", classes="2, 6", **roof)["points"] == 576
    run_command(Recode, cloud, tmp_path / "a.laz", rules="2 = 11", filter="Intensity < 100")
    assert np.bincount(laspy.read(tmp_path / "a.laz").classification)[[2, 11]].tolist() == [
        5724,
        100,
    ]
    assert run_command(Evaluation, cloud, cloud, **roof)["scored"] == 576

    unclassified = create_house()
    unclassified.classification[:] = 0
    assert np.unique(predict_cloud(unclassified, tmp_path, **roof).classification).tolist() == [
        0,
        6,
    ]
    with pytest.raises(InputError, match="passes the filter"):
        predict_cloud(unclassified, tmp_path, filter="Z > 1e3")


@pytest.mark.parametrize(
    ("expression", "expected_count"),
    [
        ("Classification = 6", 576),
        ('"Classification" <> 6 and intensity < 10', 10),
        ("Classification IN (6)", 576),
        ("Classification NOT IN (2, 9) OR Intensity = 0", 577),
        ("NOT Intensity >= 2 ^ 3 + -1", 7),
        ("Intensity % 100 = 0 AND ReturnNumber = NumberOfReturns AND ScanAngleRank = 0", 64),
    ],
)
def test_filter_syntax(expression, expected_count):
    point_filter = PointFilter.parse(expression, HOUSE.header)
    assert point_filter.select(HOUSE.points.array, HOUSE.header).sum() == expected_count


@given(st.lists(st.sampled_from(["Z", "Red", "1", "(", ")", ",", "=", "IN", "NOT", "-", "'", "."])))
def test_any_filter_gives_a_mask_or_an_input_error(tokens):
    try:
        point_filter = PointFilter.parse(" ".join(tokens), HOUSE.header)
    except InputError as error:
        assert str(error).startswith("The filter")
    else:
        assert point_filter.select(HOUSE.points.array[:5], HOUSE.header).shape == (5,)
