import gc
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from desktop import new_profile, newest_zip

os.environ["QT_QPA_PLATFORM"] = "offscreen"
_profile = tempfile.TemporaryDirectory(prefix="ovsegment-qgis-")
os.environ["QGIS_CUSTOM_CONFIG_PATH"] = os.environ["XDG_DATA_HOME"] = _profile.name

from qgis.core import QgsApplication, QgsProject  # noqa: E402
from qgis_support import ENGINE_PYTHON, in_engine, wait_until  # noqa: E402

from support import TOWN_CLASSES  # noqa: E402


@pytest.fixture(scope="session")
def app():
    application = QgsApplication([], True)
    application.initQgis()
    sys.path.append(str(Path(QgsApplication.pkgDataPath(), "python", "plugins")))
    from processing.core.Processing import Processing

    from ovsegment_plugin.plugin import Plugin

    Processing.initialize()
    plugin = Plugin(None)
    plugin.initProcessing()
    yield application
    plugin.unload()
    gc.collect()  # Widgets must go before the application does.


@pytest.fixture
def project(app):
    yield QgsProject.instance()
    wait_until(lambda: app.taskManager().countActiveTasks() == 0)
    QgsProject.instance().clear()


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A small town, in a folder whose name has a space and an accent."""
    folder = tmp_path_factory.mktemp("survey") / "petite ville é"
    in_engine(
        "import sys, pathlib\n"
        "from ovsegment_plugin.engine.demo.survey import generate_survey\n"
        "generate_survey(pathlib.Path(sys.argv[1]), 11, 40, density=20)",
        folder,
    )
    return folder


@pytest.fixture
def parameters(town, tmp_path):
    return {
        "INPUT": str(town / "cloud.laz"),
        "CLASSES": TOWN_CLASSES,
        "CAMERAS": str(town),
        "MASKS": str(town / "masks"),
        "OUTPUT": str(tmp_path / "result.copc.laz"),
    }


@pytest.fixture
def profiles(tmp_path_factory):
    return tmp_path_factory.getbasetemp() / "qgis"


@pytest.fixture
def installed(profiles):
    """A fresh folder of profiles, with the plugin unpacked from the zip that users get."""
    settings = f"[PythonPlugins]\novsegment=true\n[ovsegment]\npython={ENGINE_PYTHON.parents[1]}\n"
    zipfile.ZipFile(newest_zip()).extractall(new_profile(profiles, settings) / "python" / "plugins")
    return profiles
