"""Noise, duplicates and coordinate systems leave the labels as on the clean cloud in metres."""

import laspy
import numpy as np
import pyogrio
import pyproj
import pytest
import rasterio
from commands import create_house, predict_cloud, run_command, write_tiles
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import CAR, ROAD, field_points, flat_survey, make_cloud

from benchmarks import perturbations
from benchmarks.network import iou
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.products import Extract, Objects, Raster
from ovsegment_plugin.engine.cloud.noise.detection import VALID, detect_noise
from support import data

PERTURBATIONS = {
    "1 % low noise": lambda cloud: perturbations.add_noise(cloud, 0.01, (-30, -1)),
    "5 % low noise": lambda cloud: perturbations.add_noise(cloud, 0.05, (-30, -1)),
    "5 % high noise": lambda cloud: perturbations.add_noise(cloud, 0.05, (30, 120)),
    "duplicates": perturbations.add_duplicates,
    "Web Mercator at 60 N": lambda cloud: perturbations.reproject(cloud, 3857, 60),
    "Web Mercator at 78 S": lambda cloud: perturbations.reproject(cloud, 3857, -78),
    "degrees": lambda cloud: perturbations.reproject(cloud, 4326, 52),
    "feet": perturbations.convert_to_feet,
}


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    """The central 60 x 60 m without classes, their reference, and the mIoU of `predict` there."""
    cloud = laspy.read(data("labelled/rgb_ign_village.laz"))
    centre = (cloud.header.mins + cloud.header.maxs) / 2
    cloud = cloud[(np.abs(cloud.xyz - centre)[:, :2] < 30).all(axis=1)]
    reference = np.array(cloud.classification)
    cloud.classification[:] = 1
    result = predict_cloud(cloud, tmp_path_factory.mktemp("village"))
    return cloud, reference, iou(result.classification, reference)[0]


@pytest.mark.parametrize("name", PERTURBATIONS)
def test_prediction_stays_within_one_miou(village, tmp_path, name):
    cloud, reference, clean_miou = village
    codes = predict_cloud(PERTURBATIONS[name](cloud), tmp_path).classification
    assert iou(codes[: len(reference)], reference)[0] > clean_miou - 1 > 92


def test_noise_gets_its_codes_whatever_the_blocks(lidar, tmp_path):
    cloud = laspy.read(lidar.path)
    low = perturbations.add_noise(cloud[lidar.truth == 2], 0.03, (-25, -5))[
        np.sum(lidar.truth == 2) :
    ]
    high = perturbations.add_noise(cloud, 0.01, (50, 120))[len(cloud) :]
    noisy = cloud[np.zeros(len(cloud) + len(low) + len(high), int)]
    noisy.points.array[:] = np.concatenate([part.points.array for part in (cloud, low, high)])
    codes = np.array(predict_cloud(noisy, tmp_path).classification)
    clean_codes, low_codes, high_codes = np.split(codes, [len(cloud), len(cloud) + len(low)])
    assert np.mean(low_codes == 7) > 0.99 and np.mean(high_codes == 18) > 0.99
    assert np.mean(np.isin(clean_codes, (7, 18))) < 0.002
    assert np.array_equal(predict_cloud(noisy, tmp_path, block_points=5000).classification, codes)
    assert not np.isin(predict_cloud(noisy, tmp_path, noise="ignore").classification, (7, 18)).any()


@settings(max_examples=15)
@given(slope=st.floats(0, 0.7), spacing=st.floats(0.15, 1.2), seed=st.integers(0, 1000))
def test_wires_and_sparse_ground_under_a_canopy_are_no_noise(slope, spacing, seed):
    rng, side = np.random.default_rng(seed), 70 * spacing
    xyz = rng.uniform(0, side, (4900, 3)) * (1, 1, 0)
    xyz[:, 2] = np.where(rng.random(4900) < 0.15, 0, rng.uniform(12, 20, 4900))
    along = np.arange(0, side, max(1.0, spacing))
    wire = np.column_stack([along, np.full(len(along), side / 2), np.full(len(along), 45.0)])
    xyz = np.vstack([xyz, wire])
    xyz[:, 2] += slope * xyz[:, 1]
    status = detect_noise(xyz, spacing)
    assert np.mean(status != VALID) < 0.002 and (status[4900:] == VALID).all()


def test_classify_marks_noise_only_in_the_area_and_labels_every_duplicate(tmp_path):
    strays = np.array([(5.0, 5, -12), (15, 5, -12), (5, 15, 60)])
    cloud = make_cloud(np.vstack([field_points(), field_points(), strays]))
    survey = flat_survey(tmp_path / "in", make_cloud(field_points()))
    cloud.write(survey.cloud)
    codes = np.array(survey.run(tmp_path / "out.las", area="0,0,12,20").classification)
    assert codes[-3:].tolist() == [7, 0, 18] and survey.summary["noise"] == 2
    assert np.array_equal(codes[:6400], codes[6400:-3]) and {ROAD, CAR} < set(codes)


@pytest.mark.parametrize("crs", [3857, 4326])
def test_products_are_in_true_metres(tmp_path, crs):
    perturbations.reproject(create_house(), crs, 60).write(tmp_path / "in.laz")
    run_command(Objects, tmp_path / "in.laz", tmp_path / "a.gpkg")
    info, _, _, columns = pyogrio.raw.read(tmp_path / "a.gpkg", layer="objects")
    fields = dict(zip(info["fields"], columns))
    for name, expected in (("length_m", 12), ("width_m", 12), ("height_m", 6), ("area_m2", 144)):
        assert fields[name] == pytest.approx([expected], rel=0.1)
    run_command(Raster, tmp_path / "in.laz", tmp_path / "a.tif", cell=1)
    with rasterio.open(tmp_path / "a.tif") as raster:
        assert raster.crs.to_epsg() == crs and raster.shape == pytest.approx((40, 40), abs=2)


def test_tiles_in_degrees_keep_their_coordinates_in_a_valid_copc(lidar, tmp_path):
    cloud = perturbations.reproject(laspy.read(lidar.path), 4326, 45)
    result = predict_cloud(cloud, tmp_path, ".copc.laz", block_points=5000)
    assert result.header.parse_crs().to_epsg() == 4326
    assert np.array_equal(np.sort(result.X), np.sort(cloud.X))
    with laspy.CopcReader.open(tmp_path / "output.copc.laz") as reader:
        low, high = np.quantile(cloud.xyz, (0.2, 0.7), axis=0)
        expected_count = ((cloud.xyz >= low) & (cloud.xyz <= high)).all(axis=1).sum()
        assert len(reader.query(laspy.copc.Bounds(low, high))) == pytest.approx(
            expected_count, abs=5
        )

    house = perturbations.reproject(create_house(), 4326, 45)
    tiles = write_tiles(tmp_path / "tiles", west=house[:3200], east=house[3200:])
    assert run_command(Objects, tiles, tmp_path / "a.gpkg")["classes"][0]["count"] == 1


@pytest.mark.parametrize("crs", [3857, 4326])
def test_photos_give_the_same_labels_on_a_reprojected_cloud(town, tmp_path, crs):
    cloud = laspy.read(town.cloud)
    x, y = pyproj.Transformer.from_crs(32632, crs, always_xy=True).transform(cloud.x, cloud.y)
    xyz, step = np.column_stack([x, y, cloud.z]), 1e-9 if crs == 4326 else 1e-3
    perturbations.replace_coordinates(cloud, xyz, crs, step).write(tmp_path / "in.las")
    expected = town.run(tmp_path / "a.las").classification
    result = town.run(tmp_path / "b.las", cloud=tmp_path / "in.las", crs="EPSG:32632")
    assert np.mean(result.classification == expected) > 0.99


def test_coordinates_that_contradict_the_crs_name_the_option(tmp_path):
    house = create_house()
    with pytest.raises(InputError, match=r"no longitude and latitude.*--cloud-crs"):
        predict_cloud(house, tmp_path, cloud_crs="EPSG:4326")
    with pytest.raises(InputError, match="--units=feet contradicts"):
        predict_cloud(house, tmp_path, units="feet")
    degrees = perturbations.reproject(house, 4326, 45)
    with pytest.raises(InputError, match=r"seems to be in degrees.*--cloud-crs"):
        predict_cloud(perturbations.replace_coordinates(degrees, degrees.xyz, None, 1e-9), tmp_path)


@pytest.mark.parametrize("option", ["units", "height_units"])
def test_unstated_feet_stop_the_run_until_the_option_is_given(village, tmp_path, option):
    cloud, reference, clean_miou = village
    feet = perturbations.convert_heights_to_feet(cloud)
    if option == "units":
        feet = perturbations.convert_to_feet(cloud, None)
    with pytest.raises(InputError, match=f"--{option.replace('_', '-')}=feet"):
        predict_cloud(feet, tmp_path)
    result = predict_cloud(feet, tmp_path, **{option: "feet"})
    assert iou(result.classification, reference)[0] > clean_miou - 1


def test_a_result_remembers_the_units_of_its_run(tmp_path):
    predict_cloud(perturbations.convert_to_feet(create_house(), None), tmp_path, units="feet")
    run_command(Extract, tmp_path / "output.las", tmp_path / "part.laz", classes="2, 6")
    summary = run_command(Objects, tmp_path / "part.laz", tmp_path / "a.gpkg")
    assert summary["classes"][0]["area"] == pytest.approx(144, rel=0.1)
