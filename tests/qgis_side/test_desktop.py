"""The packaged plugin in the real QGIS desktop, on a virtual screen."""

from pathlib import Path

import pytest
from desktop import run_desktop
from qgis_support import ENGINE_PYTHON

from support import DATA, HOSTILE_NAMES


@pytest.fixture
def desktop(town, tmp_path, profiles):
    def drive(scenario, *options, survey=town):
        engine = str(ENGINE_PYTHON)
        return run_desktop(
            f"scenarios.{scenario}",
            survey,
            tmp_path,
            *options,
            profiles=profiles,
            DRIVER_ENGINE=engine,
        )

    return drive


def test_from_the_zip_to_a_count_of_cars(desktop, town):
    """On the Brighton survey if it is there."""
    survey = DATA / "brighton" if (DATA / "brighton").exists() else town
    found = desktop("cars_and_paving", survey=survey)
    names = ["road", "grass", "beach", "tree", "building", "car"]
    assert found["legend"][:6] == [row[0] for row in found["table"]] == names
    steps = [int(stage.split("/")[0]) for stage in found["stages"] if "/13 " in stage]
    assert steps == sorted(steps) and len(set(steps)) >= 5
    if survey != town:
        assert 5 <= found["cars"] <= 7
        assert 1500 < int(found["table"][0][2].replace(",", "")) < 2000


def test_a_preview_its_votes_examples_and_a_saved_project(desktop):
    found = desktop("trying_ideas")
    assert "with confidence" in found["verdict"]
    assert found["votes"] and all(photo.endswith(".jpg") for photo, _, _ in found["votes"])


def test_errors_a_cancel_odd_names_and_an_unload(desktop):
    found = desktop("mishaps")
    assert "The photo for nadir_0000.jpg is missing" in found["error"]
    assert [set(names) >= set(HOSTILE_NAMES) for names in found["names"]] == [True] * 4


def test_quitting_during_the_demo_in_german_leaves_no_process(desktop):
    found = desktop("quitting", "--lang", "de")
    assert found["status"] == 0 and found["engines"]
    assert not any(Path("/proc", engine).exists() for engine in found["engines"])
    assert found["texts"][:2] == ["Starten", "Demostadt"]


def test_the_toolbox_dialog_and_a_batch(desktop):
    found = desktop("toolbox_and_batch")
    assert found["toolbox"][:3] == ["road", "grass", "roof"]
    assert [legend[:2] for legend in found["batch"]] == [["road", "grass"], ["roof", "tree"]]


def test_the_network_predicts_and_trains(desktop):
    found = desktop("network")
    assert [row[0] for row in found["built_in"]] == ["ground", "vegetation", "building"]
    assert "roof: " in found["trained"] and found["legend"][:2] == ["roof", "lawn"]


def test_no_imagery_and_loading_cameras(desktop):
    assert desktop("other_imagery")["fill"] == "no"
