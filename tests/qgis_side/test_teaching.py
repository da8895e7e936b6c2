"""Examples from an unsaved layer, through the dock's own parameters, and clearing the cache."""

from pathlib import Path

import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer
from qgis_support import GRASS, ROAD, drawn_colours, in_engine, legend

from ovsegment_plugin.gui.form import Form
from ovsegment_plugin.gui.map_layers import open_cloud_layer
from ovsegment_plugin.processing.classify import ALGORITHM

_CLICKS = """
import sys, pathlib
from benchmarks.examples import clicks
for name, code in (("road", 11), ("grass", 3)):
    for point in clicks(pathlib.Path(sys.argv[1]), [code], 0):
        print(name, point.wkt, sep=";", file=open(sys.argv[2], "a"))
"""


def test_clicks_in_a_scratch_layer_teach_with_no_words(project, town, tmp_path):
    import processing

    in_engine(_CLICKS, town / "reference.laz", tmp_path / "clicks.txt")
    layer = QgsVectorLayer("Point?crs=EPSG:32632&field=class:string", "clicks", "memory")
    layer.startEditing()
    for line in (tmp_path / "clicks.txt").read_text().splitlines():
        feature = QgsFeature(layer.fields())
        feature["class"], place = line.split(";")
        feature.setGeometry(QgsGeometry.fromWkt(place))
        layer.addFeature(feature)
    form = Form()
    project.addMapLayer(layer)
    assert form.examples.currentLayer() is None
    form.open_cloud(str(town / "cloud.laz"))
    form.examples.setLayer(layer)

    cache = tmp_path / "cache"
    result = processing.run(ALGORITHM, form.parameters() | {"CACHE": str(cache)})
    classified = open_cloud_layer(result["OUTPUT"])
    assert (legend(classified)[11], legend(classified)[3]) == ("road", "grass")
    colours = drawn_colours(classified)
    assert colours[ROAD] > 0.25 and colours[GRASS] > 0.15

    size = sum(path.stat().st_size for path in Path(cache).iterdir())
    freed = processing.run("ovsegment:clearcache", {"CACHE": str(cache)})["MEGABYTES"]
    assert freed == pytest.approx(size / 1e6) and freed > 1 and not list(cache.iterdir())
    layer.rollBack()
    form.close()
