"""Helpers for tests that run in QGIS's own Python."""

import contextlib
import os
import subprocess
import time
from collections import Counter
from pathlib import Path

from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings
from qgis.PyQt.QtCore import QCoreApplication, QSize
from qgis.PyQt.QtGui import QImage

from support import ROOT

ENGINE_PYTHON = ROOT / ".venv" / "bin" / "python"
ROAD, GRASS, ROOF = "#55585e", "#a6d96a", "#d7402b"


def in_engine(code, *arguments):
    """Run Python in the engine's environment, which has laspy."""
    command = [ENGINE_PYTHON, "-I", "-c", code, *map(str, arguments)]
    own = {name: text for name, text in os.environ.items() if not name.startswith(("PROJ", "GDAL"))}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=own).stdout


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "still waiting"
        QCoreApplication.processEvents()
        time.sleep(0.005)


def drawn_colours(layer):
    """The share of the picture that each colour takes, once the layer has its index."""
    wait_until(lambda: layer.dataProvider().hasValidIndex())
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setExtent(layer.extent())
    settings.setOutputSize(QSize(200, 200))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage().convertToFormat(QImage.Format.Format_RGB32)
    counts = Counter(image.pixelColor(x, y).name() for x in range(200) for y in range(200))
    return Counter({colour: count / 200**2 for colour, count in counts.items()})


def legend(layer):
    return {category.value(): category.label() for category in layer.renderer().categories()}


def engine_processes():
    """The engines that this process has started and that still run."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == os.getpid() and b"run_engine.py" in (process / "cmdline").read_bytes():
                found.append(process.name)
    return found
