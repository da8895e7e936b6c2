"""What `benchmarks.panel` plays inside the desktop, on the Brighton survey."""

import compileall
import os
import shutil
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import qgis.utils
from desktop import newest_zip
from hands import OUT, SURVEY, click, click_map, finish, install, look_at, pause, status
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtTest import QTest
from qgis_support import wait_until

SQUARES = ((576715, 5188165), (576715, 5188140), (576745, 5188160))  # their middles
CLASSES = "road, grass, beach, tree, building, car"


def start() -> dict[str, float]:
    """The two calls that QGIS makes for each plugin."""
    plugins = OUT / "profiles" / "default" / "python" / "plugins"
    zipfile.ZipFile(newest_zip()).extractall(plugins)
    if os.environ["COMPILED"]:
        compileall.compile_dir(plugins, quiet=2)
    qgis.utils.updateAvailablePlugins()
    pause(2)
    started = time.perf_counter()
    assert qgis.utils.loadPlugin("ovsegment") and qgis.utils.startPlugin("ovsegment")
    return {"ms": 1000 * (time.perf_counter() - started)}


def session() -> dict[str, Any]:
    """A stall is the longest gap between the ticks of a timer in the window's thread."""
    steps, ticks, timer = [], [], QTimer()
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start(2)

    @contextmanager
    def step(title: str) -> Iterator[None]:
        ticks[:] = [time.perf_counter()]
        yield
        seconds = time.perf_counter() - ticks[0]
        pause(1)
        steps.append([title, seconds, round(1000 * max(b - a for a, b in pairwise(ticks)))])

    plugin, canvas = install(), qgis.utils.iface.mapCanvas()
    pause(2)
    with step("Open the panel"):
        plugin.action.trigger()
    dock = plugin.dock
    with step("Open the set-up dialog"):
        click(dock.setup_button)
    with step("Test the engine, as an install does"):
        finish(dock.setup, dock.setup.test_button)
    dock.setup.hide()
    with step("Open the cloud, which QGIS indexes"):
        dock.form.open_cloud(str(SURVEY / "cloud.laz"))
        pause(0.5)
        wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())
    with step("Type the classes"):
        QTest.keyClicks(dock.form.classes, CLASSES, delay=100)
    for number, (x, y) in enumerate(SQUARES, 1):
        look_at(x, y, 30)
        # The map is no square, so this one is chosen as an example's click would keep it.
        square = dock.preview.area_in_view()
        square.set(x - 15, y - 15, x + 15, y + 15)
        pause(4)
        dock.preview.area = square
        with step(f"Preview of 30 m square {number}"):
            dock.preview.examples_changed.emit()
            finish(dock)
        assert status(dock).startswith("Previewed 30 by 30"), status(dock)
    with step("Click for votes"):
        click(dock.preview.votes_button)
        click_map(x, y)
    pause(4)
    with step("Click an example, and preview again"):
        click(dock.preview.example_button)
        click_map(x, y)
        finish(dock)
    dock.form.examples.setLayer(None)
    shutil.rmtree(OUT / "cache" / "ovsegment" / "tiles")
    canvas.zoomToFullExtent()
    for _ in range(2):
        pause(4)
        with step(f"Run ({dock.estimate.text()})"):
            finish(dock, dock.run_button)
    for name, button in dock.results.buttons.items():
        pause(4)
        with step(f"Make {name}"):
            finish(dock, button)
    with step("Show low confidence"):
        click(dock.results.doubt)
    with step("Unfold Advanced"):
        dock.form.advanced.setCollapsed(False)
    with step("Open the guide"):
        click(dock.help_button)
    QgsProject.instance().clear()
    return {"steps": steps}
