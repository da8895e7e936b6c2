from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings
from scenes import Survey, flat_survey

from ovsegment_plugin.engine.demo.survey import generate_survey
from pretraining.scanner import survey
from support import TOWN_CLASSES

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A generated town of 40 m, with photos and true masks."""
    folder = tmp_path_factory.mktemp("town")
    shots = generate_survey(folder, seed=11, size=40, density=30)
    return Survey(folder, folder / "cloud.laz", TOWN_CLASSES, shots)


@pytest.fixture(scope="session")
def lidar(tmp_path_factory):
    """A generated scan with no colour and no classes, that the built-in weights never saw."""
    (cloud, labels), path = survey(1003), tmp_path_factory.mktemp("lidar") / "cloud.laz"
    cloud.write(path)
    return SimpleNamespace(path=path, truth=np.array([2, 5, 6, 1])[labels])


@pytest.fixture
def flat(tmp_path):
    """A level field under one photo, whose mask says road in the west and car in the east."""
    return flat_survey(tmp_path / "flat")


@pytest.fixture(scope="session")
def tile_cache(tmp_path_factory):
    """Shared, so that the town's tiles are encoded once."""
    return tmp_path_factory.mktemp("tiles")
