"""The deliverables' algorithms against QGIS's nearest own ones, on towns. Runs in QGIS."""

import os
import tempfile
from pathlib import Path

from qgis.analysis import QgsPdalAlgorithms
from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback

from ovsegment_plugin.plugin import Plugin

from .common import GENERATE, print_header, print_row
from .interfaces import engine, seconds

SIZES = (80, 200)


def timed(name: str, **parameters: object) -> float:
    algorithm = QgsApplication.processingRegistry().algorithmById(name)

    def run() -> None:
        assert algorithm.run(parameters, QgsProcessingContext(), QgsProcessingFeedback())[1], name

    return min(seconds(run) for _ in range(2))


def measure(town: Path, size: int) -> None:
    classes = engine("-c", GENERATE, town, size)
    codes = [entry.partition("=")[2].strip() for entry in classes.split(",")]
    source = str(town / "classified.copc.laz")
    given = {"CAMERAS": str(town), "MASKS": str(town / "masks"), "CLASSES": classes}
    timed("ovsegment:classify", INPUT=str(town / "cloud.laz"), OUTPUT=source, **given)

    def run(name: str, output: str, **options: object) -> float:
        return timed(name, INPUT=source, OUTPUT=str(town / output), **options)

    stock = {
        "raster": run("pdal:exportraster", "a.tif", ATTRIBUTE="Classification", RESOLUTION=0.25),
        "polygons": sum(
            run("pdal:boundary", f"{code}.gpkg", FILTER_EXPRESSION=f"Classification = {code}")
            for code in codes
        ),
        "extract": run("pdal:filter", "a.laz", FILTER_EXPRESSION="Classification = 6"),
    }
    for name, output, options in (
        ("raster", "b.tif", {"CELL": 0.25}),
        ("polygons", "b.gpkg", {}),
        ("objects", "c.gpkg", {}),
        ("extract", "b.laz", {"CLASSES": "roof"}),
        ("recode", "d.copc.laz", {"RULES": "house: roof | facade"}),
    ):
        print_row([size, name, run(f"ovsegment:{name}", output, **options), stock.get(name, "")])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": folder}
        application = QgsApplication([], True)
        application.initQgis()
        application.processingRegistry().addProvider(QgsPdalAlgorithms())
        plugin = Plugin(None)
        plugin.initProcessing()
        print_header("Town, m", "Algorithm", "Ours, s", "QGIS's, s")
        for size in SIZES:
            measure(Path(folder, f"town{size}"), size)
        plugin.unload()


if __name__ == "__main__":
    main()
