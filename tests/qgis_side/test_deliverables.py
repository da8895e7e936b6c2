"""The deliverables' algorithms and the example model, as QGIS loads their results."""

import pytest
from qgis.core import (
    QgsApplication,
    QgsCoordinateTransform,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from qgis_support import legend

from ovsegment_plugin.gui.map_layers import open_cloud_layer
from ovsegment_plugin.processing.classify import ALGORITHM


@pytest.fixture
def load(project):
    import processing

    def run(name, parameters, output):
        before = set(project.mapLayers())
        wanted = QgsProcessingOutputLayerDefinition(str(output), project)
        result = processing.runAndLoadResults(f"ovsegment:{name}", parameters | {"OUTPUT": wanted})
        return result, project.mapLayer((set(project.mapLayers()) - before).pop())

    return run


def test_each_is_loaded_with_its_style(parameters, load, tmp_path):
    import processing

    given = {"INPUT": processing.run(ALGORITHM, parameters)["OUTPUT"]}
    _, raster = load("raster", given, tmp_path / "a.tif")
    assert {entry.value: entry.label for entry in raster.renderer().classes()}[11] == "road"
    result, polygons = load("polygons", given, tmp_path / "a.gpkg")
    assert legend(polygons)["road"] == "road" and polygons.crs().authid() == "EPSG:32632"
    assert result["TOTAL_AREA"] == pytest.approx(40 * 40, rel=0.03)
    result, cars = load("objects", given | {"CLASSES": "car"}, tmp_path / "b.gpkg")
    assert cars.featureCount() == result["COUNT"] > 0
    _, merged = load("recode", given | {"RULES": "house: roof | facade"}, tmp_path / "b.copc.laz")
    _, part = load("extract", {"INPUT": merged, "CLASSES": "house"}, tmp_path / "c.copc.laz")
    assert legend(part) == {6: "house"} and part.attributes().indexOf("confidence") >= 0


def test_an_area_is_taken_as_qgis_shows_it(parameters, project):
    """Its selection, in another CRS, unsaved, with a bow tie and a field of equal fids."""
    import processing

    cloud = open_cloud_layer(processing.run(ALGORITHM, parameters)["OUTPUT"])
    area = project.addMapLayer(QgsVectorLayer("Polygon?crs=EPSG:4326&field=fid:int", "a", "memory"))
    x, y = cloud.extent().center()
    corners = (
        [(0, 0), (10, 10), (10, 0), (0, 10)],
        *([(0, 0), (-n, 0), (0, -n)] for n in (10, 19)),
    )
    area.startEditing()
    for ring in corners:
        shape = QgsGeometry.fromPolygonXY([[QgsPointXY(x + a, y + b) for a, b in ring]])
        shape.transform(QgsCoordinateTransform(cloud.crs(), area.crs(), project))
        feature = QgsVectorLayerUtils.createFeature(area, shape, {0: 1})
        area.addFeature(feature)
        if ring != corners[-1]:
            area.select(feature.id())
    given = {"INPUT": cloud, "AREA": QgsProcessingFeatureSourceDefinition(area.id(), True)}
    result = processing.run("ovsegment:polygons", given | {"OUTPUT": "TEMPORARY_OUTPUT"})
    area.rollBack()
    assert result["TOTAL_AREA"] == pytest.approx(100, rel=0.08)


def test_the_example_model_chains_classify_objects_and_raster(town, project):
    import processing

    outputs = dict.fromkeys(("classified_cloud", "objects", "class_raster"), "TEMPORARY_OUTPUT")
    outputs["classified_cloud"] = QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project)
    inputs = {
        "INPUT": str(town / "cloud.laz"),
        "CAMERAS": str(town),
        "CLASSES": "road, tree, building",
    }
    result = processing.runAndLoadResults("ovsegment:classifycountmap", inputs | outputs)
    assert sorted(layer.providerType() for layer in project.mapLayers().values()) == [
        *("copc", "gdal", "ogr")
    ]
    (objects,) = (layer for layer in project.mapLayers().values() if layer.providerType() == "ogr")
    assert objects.source().startswith(result["objects"]) and "tree" in legend(objects)
    assert {"building", "tree"} <= {feature["class"] for feature in objects.getFeatures()}


def test_every_algorithm_has_help(app):
    algorithms = QgsApplication.processingRegistry().providerById("ovsegment").algorithms()
    assert len(algorithms) == 14
    assert all(len(algorithm.shortHelpString()) > 80 for algorithm in algorithms)
