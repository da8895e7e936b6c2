"""Paths that both test suites need. Standard library only, since QGIS's Python imports it."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("OVSEGMENT_TEST_DATA", ROOT.parent / "shared" / "data"))
TOWN_CLASSES = (
    "road=11, grass=3, roof=6, facade=64, tree=5, car=65, pole=66, fence=67, solar panel=68"
)
HOSTILE_NAMES = ('say "hi", it\'s', "<b>a</b> &amp; b", "=1+1", "屋根 крыша", "a|b: c@above")


def data(name):
    """A path in the real test data, which is no part of the project. Skips if it is absent."""
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not in {DATA}; set OVSEGMENT_TEST_DATA")
    return DATA / name


def copy_release_fixtures(parent_directory):
    """Return a writable copy of the files that release 0.5.0 wrote."""
    return shutil.copytree(ROOT / "tests/fixtures/release-0.5.0", parent_directory / "release")
