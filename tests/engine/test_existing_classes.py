"""A run keeps the classes and marks that it cannot give itself."""

import numpy as np
import pytest
from commands import create_house, predict_cloud
from scenes import ROAD, field_points, flat_survey, make_cloud

SPECIFIC_CODES = [3, 4, 9, 14, 17, 26]


def create_supplier_cloud(codes, point_format=6):
    cloud = create_house(point_format)
    cloud.classification = np.resize(codes, len(cloud))
    cloud.gps_time = np.arange(len(cloud))
    return cloud


def test_predict_replaces_only_generic_codes_and_its_own(tmp_path):
    cloud = create_supplier_cloud([0, 1, 2, 5, 6, *SPECIFIC_CODES])
    old, new = (
        np.array(cloud.classification),
        np.array(predict_cloud(cloud, tmp_path).classification),
    )
    is_specific = np.isin(old, SPECIFIC_CODES)
    assert np.array_equal(new[is_specific], old[is_specific])
    expected = np.array(create_house().classification)
    assert np.mean(new[~is_specific] == expected[~is_specific]) > 0.99


@pytest.mark.parametrize(
    ("options", "kept_codes"),
    [
        ({"relabel": "3, 4, 26"}, {9, 14, 17}),
        ({"relabel": "all", "keep": "14"}, {14}),
        ({"rest": "clear"}, set()),
    ],
)
def test_options_release_specific_codes(tmp_path, options, kept_codes):
    result = predict_cloud(create_supplier_cloud(SPECIFIC_CODES), tmp_path, **options)
    assert set(np.unique(result.classification)) & set(SPECIFIC_CODES) == kept_codes


def test_typed_classes_refine_ground_and_vegetation_but_keep_water(tmp_path):
    cloud = make_cloud(field_points(), 6, "1.4")
    cloud.classification = old = np.resize([2, 3, 6, 9, 14], len(cloud))
    survey = flat_survey(tmp_path / "in", cloud)
    result = survey.run(tmp_path / "out.las")
    is_west = np.asarray(result.x) < 10
    assert np.array_equal(result.classification[is_west], np.where(old < 9, ROAD, old)[is_west])
    assert survey.summary["protected"] == np.sum(old >= 9)
    assert "--relabel=9,14" in survey.summary["warnings"][0]


@pytest.mark.parametrize(("point_format", "suffix"), [(1, ".laz"), (1, ".copc.laz"), (6, ".laz")])
def test_the_overlap_marking_survives(tmp_path, point_format, suffix):
    result = predict_cloud(create_supplier_cloud([1, 12], point_format), tmp_path, suffix)
    was_overlap = np.asarray(result.gps_time) % 2 == 1
    if result.point_format.id < 6:
        assert np.array_equal(result.classification == 12, was_overlap)
    else:
        assert np.array_equal(result.overlap, was_overlap)
        assert np.mean(np.isin(result.classification[was_overlap], (2, 6))) > 0.99


def test_previous_class_holds_the_suppliers_codes_after_a_second_run(tmp_path):
    first = predict_cloud(create_supplier_cloud([1, 5]), tmp_path, extra_dimensions=True)
    second = predict_cloud(first, tmp_path, ".copc.laz")
    assert np.array_equal(second.previous_class, np.where(second.gps_time % 2, 5, 1))
