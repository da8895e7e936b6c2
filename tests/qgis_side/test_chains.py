"""Batches, models and repeated runs in Processing."""

import shutil
from pathlib import Path

import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingParameterFile,
    QgsProcessingParameterPointCloudLayer,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis_support import in_engine, legend, wait_until

from ovsegment_plugin.gui.map_layers import open_cloud_layer
from ovsegment_plugin.processing.units import measure_unit
from support import copy_release_fixtures


@pytest.fixture
def run(project):
    import processing

    def run_algorithm(name, **parameters):
        values = {key: str(v) if isinstance(v, Path) else v for key, v in parameters.items()}
        return processing.run(f"ovsegment:{name}" if isinstance(name, str) else name, values)

    return run_algorithm


@pytest.fixture
def result_path(tmp_path):
    """Half of it is road (11), and the rest the class "car, parked" (64)."""
    return copy_release_fixtures(tmp_path) / "result.copc.laz"


def test_a_second_run_replaces_open_maps(run, project, result_path, tmp_path):
    polygons_path, raster_path = tmp_path / "a.gpkg", tmp_path / "a.tif"
    run("polygons", INPUT=result_path, OUTPUT=polygons_path, CLASSES="11")
    run("raster", INPUT=result_path, OUTPUT=raster_path, CLASSES="11")
    polygons = project.addMapLayer(QgsVectorLayer(str(polygons_path)))
    raster = project.addMapLayer(QgsRasterLayer(str(raster_path)))
    assert {feature["code"] for feature in polygons.getFeatures()} == {11}
    assert raster.dataProvider().sample(QgsPointXY(500_005, 5_000_005), 1)[0] == 11

    for name, path in (("polygons", polygons_path), ("raster", raster_path)):
        assert run(name, INPUT=result_path, OUTPUT=path, CLASSES="64")["OUTPUT"] == str(path)
    assert {feature["code"] for feature in polygons.getFeatures()} == {64}
    assert list(legend(polygons)) == ["car, parked"]
    assert raster.dataProvider().sample(QgsPointXY(500_020, 5_000_005), 1)[0] == 64


def test_a_layers_filter_applies(run, project, result_path):
    layer = project.addMapLayer(open_cloud_layer(str(result_path)))
    assert layer.setSubsetString("Classification = 11 AND Y < 5000012")
    assert run("polygons", INPUT=layer, OUTPUT="TEMPORARY_OUTPUT")["TOTAL_AREA"] == pytest.approx(
        146, rel=0.05
    )
    narrowed = run("polygons", INPUT=layer, OUTPUT="TEMPORARY_OUTPUT", FILTER="X < 500006")
    assert narrowed["TOTAL_AREA"] == pytest.approx(72, rel=0.05)


def test_a_memory_output_is_temporary_and_a_database_is_refused(
    run, result_path, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    output = run("polygons", INPUT=result_path, OUTPUT="memory:")["OUTPUT"]
    assert QgsVectorLayer(output).featureCount() == 2 and not list(tmp_path.glob("*.gpkg"))
    with pytest.raises(QgsProcessingException, match="database"):
        run("polygons", INPUT=result_path, OUTPUT="ogr:dbname='a.gpkg' table=\"b\" (geom)")


def test_a_relative_directory_of_tiles_is_read(run, result_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiles").mkdir()
    shutil.copy(result_path, "tiles")
    assert run("polygons", INPUT="tiles", OUTPUT="TEMPORARY_OUTPUT")["TOTAL_AREA"] > 500


@pytest.mark.parametrize(
    "input_type", [QgsProcessingParameterPointCloudLayer, QgsProcessingParameterFile]
)
def test_a_model_continues_past_an_absent_class(run, result_path, input_type):
    model, sources = QgsProcessingModelAlgorithm(), QgsProcessingModelChildParameterSource
    model.addModelParameter(
        input_type("CLOUD", "Cloud"),
        QgsProcessingModelParameter("CLOUD"),
    )
    for name, source in (
        ("extract", sources.fromModelParameter("CLOUD")),
        ("objects", sources.fromChildOutput("extract", "OUTPUT")),
    ):
        child = QgsProcessingModelChildAlgorithm(f"ovsegment:{name}")
        child.setChildId(name)
        child.addParameterSources("INPUT", [source])
        child.addParameterSources("CLASSES", [sources.fromStaticValue("9")])
        output = QgsProcessingModelOutput(name)
        output.setChildId(name)
        output.setChildOutputName("OUTPUT")
        child.setModelOutputs({name: output})
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    outputs = {
        output.name(): "TEMPORARY_OUTPUT" for output in model.destinationParameterDefinitions()
    }
    results = run(model, CLOUD=result_path, **outputs)
    objects = QgsVectorLayer(next(path for path in results.values() if str(path).endswith(".gpkg")))
    assert objects.isValid() and objects.featureCount() == 0


def test_the_example_model_runs_on_a_file_that_qgis_cannot_open(run, town, tmp_path):
    in_engine(
        "import sys, laspy\n"
        "cloud = laspy.read(sys.argv[1])\n"
        "cloud = laspy.convert(cloud[cloud.X < cloud.X.mean()], point_format_id=7)\n"
        "cloud.add_extra_dim(laspy.ExtraBytesParams('deviation', 'u2'))\n"
        "cloud.write(sys.argv[2])",
        town / "cloud.laz",
        tmp_path / "extra.laz",
    )
    outputs = dict.fromkeys(("classified_cloud", "objects", "class_raster"), "TEMPORARY_OUTPUT")
    results = run(
        "classifycountmap", INPUT=tmp_path / "extra.laz", CLASSES="road, tree, building", **outputs
    )
    assert QgsVectorLayer(results["objects"]).featureCount() > 0


@pytest.mark.parametrize(
    ("crs", "position", "expected"),
    [
        ("EPSG:4326", (10, 60), (55_800, 111_412)),
        ("EPSG:3857", (0, 8_399_738), (0.501, 0.5)),
        ("EPSG:2992", (1_300_000, 800_000), (0.3048, 0.3048)),
        ("", (5, 5), (1, 1)),
    ],
)
def test_units_are_measured_on_the_ground(app, crs, position, expected):
    units = measure_unit(QgsCoordinateReferenceSystem(crs), QgsPointXY(*position))
    assert units == pytest.approx(expected, rel=0.005)


def test_the_index_that_qgis_made_of_a_replaced_output_is_deleted(run, result_path, tmp_path):
    source, output = result_path.with_name("cloud.laz"), tmp_path / "part.laz"
    run("extract", INPUT=source, OUTPUT=output, CLASSES="6")
    layer = open_cloud_layer(str(output))
    wait_until(layer.dataProvider().hasValidIndex)
    assert (tmp_path / "part.copc.laz").exists()
    assert run("extract", INPUT=source, OUTPUT=output, CLASSES="2")["OUTPUT"] == str(output)
    assert not (tmp_path / "part.copc.laz").exists()
