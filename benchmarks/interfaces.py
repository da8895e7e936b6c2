"""One job through the command, Processing and the dock, and how fast Cancel is. Runs in QGIS."""

import gc
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback, QgsProject
from qgis.gui import QgsMapCanvas, QgsMessageBar
from qgis.PyQt.QtWidgets import QMainWindow

from ovsegment_plugin.gui.dock import Dock
from ovsegment_plugin.plugin import Plugin
from ovsegment_plugin.processing.classify import ALGORITHM
from ovsegment_plugin.runtime.environment import engine_environment
from ovsegment_plugin.runtime.interpreter import engine_python

from .common import GENERATE, ROOT, print_header, print_row

SIZES, REPEATS = (40, 200), 3


def engine(*arguments: object) -> str:
    command = [str(engine_python()), "-I", *map(str, arguments)]
    environment = engine_environment()
    return subprocess.check_output(command, env=environment, text=True, stderr=subprocess.DEVNULL)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        QgsApplication.processEvents()
        time.sleep(0.01)


def measure(town: Path, size: int) -> list[object]:
    classes = engine("-c", GENERATE, town, size)
    cloud, masks, output = (str(town / name) for name in ("cloud.laz", "masks", "out.copc.laz"))
    iface = mock.Mock()
    iface.mainWindow.return_value, iface.mapCanvas.return_value = QMainWindow(), QgsMapCanvas()
    iface.messageBar.return_value = QgsMessageBar()
    dock = Dock(iface)
    dock.form.open_cloud(cloud)
    dock.form.classes.setPlainText(classes)
    dock.form.options["masks"].setFilePath(masks)
    dock.form.output.setFilePath(output)
    parameters = dock.form.parameters() | {"INPUT": cloud}

    def command() -> None:
        options = ("--classes", classes, "--cameras", town, "--masks", masks)
        engine(ROOT / "run_engine.py", "classify", cloud, "-o", town / "cli.copc.laz", *options)

    def processing() -> None:
        algorithm = QgsApplication.processingRegistry().algorithmById(ALGORITHM)
        assert algorithm.run(parameters, QgsProcessingContext(), QgsProcessingFeedback())[1]

    def through_dock() -> None:
        dock.run_button.click()
        wait_until(lambda: not dock.running)
        assert dock.runner.status.text().startswith("Done")

    def cancel() -> None:
        dock.runner.cancel_button.click()
        wait_until(lambda: not dock.running)

    command()
    times = []
    for _ in range(REPEATS):
        times.append([])
        for action in (command, processing, through_dock):
            wait_until(lambda: QgsApplication.taskManager().countActiveTasks() == 0)
            times[-1].append(seconds(action))
    dock.run_button.click()
    wait_until(lambda: "Voting" in dock.runner.status.text())
    stopped = seconds(cancel)
    points = dock.form.cloud.currentLayer().pointCount()
    dock.shut_down()
    QgsProject.instance().clear()
    medians = (f"{statistics.median(column):.2f}" for column in zip(*times))
    return [f"{points:,}", *medians, f"{stopped:.2f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": folder}
        application = QgsApplication([], True)
        application.initQgis()
        plugin = Plugin(None)
        plugin.initProcessing()
        print_header("Points", "Command, s", "Processing, s", "Dock, s", "Cancel, s")
        for size in SIZES:
            print_row(measure(Path(folder, f"town{size}"), size))
        plugin.unload()
        gc.collect()  # Widgets must go before the application does.


if __name__ == "__main__":
    main()
