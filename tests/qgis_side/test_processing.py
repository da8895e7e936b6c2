"""The algorithm in real QGIS: alone, in a batch, in a model and in qgis_process."""

import json
import os
import subprocess
import sys

import pytest
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsPointCloudLayer,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsRasterLayer,
)
from qgis_support import GRASS, ROAD, ROOF, drawn_colours, engine_processes, in_engine, legend

from ovsegment_plugin.gui.map_layers import open_cloud_layer
from ovsegment_plugin.processing.classify import ALGORITHM

pytestmark = pytest.mark.usefixtures("project")


def run(parameters, algorithm=ALGORITHM, **options):
    import processing

    return processing.run(algorithm, parameters, **options)


@pytest.mark.parametrize("suffix", [".copc.laz", ".laz", ".las"])
def test_qgis_opens_and_draws_each_format(parameters, project, tmp_path, suffix):
    import processing

    output = QgsProcessingOutputLayerDefinition(str(tmp_path / f"result{suffix}"), project)
    classes = parameters["CLASSES"].replace("tree", '"<i>Bäume & 木"')
    processing.runAndLoadResults(ALGORITHM, parameters | {"OUTPUT": output, "CLASSES": classes})
    (layer,) = project.mapLayers().values()
    assert layer.crs().authid() == "EPSG:32632"
    assert (legend(layer)[11], legend(layer)[5]) == ("road", "<i>Bäume & 木")
    colours = drawn_colours(layer)
    assert colours[ROAD] > 0.25 and colours[GRASS] > 0.15 and colours[ROOF] > 0.05


def test_confidence_filters_a_copc_result(parameters):
    layer = open_cloud_layer(run(parameters)["OUTPUT"])
    assert layer.setSubsetString("confidence > 50 AND label = 1")
    colours = drawn_colours(layer)
    assert colours[ROAD] > 0.25 and colours[GRASS] == 0


def test_an_old_format_keeps_its_crs_when_it_becomes_copc(parameters, tmp_path):
    in_engine(
        "import sys, laspy, pyproj\n"
        "old = laspy.convert(laspy.read(sys.argv[1]), point_format_id=3, file_version='1.2')\n"
        "old.header.global_encoding.wkt = False\n"
        "old.header.add_crs(pyproj.CRS(32632)); old.write(sys.argv[2])",
        parameters["INPUT"],
        tmp_path / "old.laz",
    )
    result = run(parameters | {"INPUT": str(tmp_path / "old.laz")})
    assert open_cloud_layer(result["OUTPUT"]).crs().authid() == "EPSG:32632"


@pytest.mark.parametrize(
    ("name", "second_name"), [("again.copc.laz", "again.copc.laz"), ("again.laz", "again_2.laz")]
)
def test_a_second_run_to_the_same_name_is_drawn_with_its_own_classes(
    parameters, project, tmp_path, name, second_name
):
    parameters["OUTPUT"] = str(tmp_path / name)
    assert run(parameters)["OUTPUT"] == run(parameters)["OUTPUT"] == parameters["OUTPUT"]
    first = project.addMapLayer(open_cloud_layer(parameters["OUTPUT"]))
    assert drawn_colours(first)[GRASS] > 0.15
    second = run(parameters | {"CLASSES": "road"})["OUTPUT"]
    assert second == str(tmp_path / second_name)
    added_by_hand = project.addMapLayer(QgsPointCloudLayer(second, "new", first.providerType()))
    for layer in [added_by_hand] + [first] * (name == second_name):
        colours = drawn_colours(layer)
        assert colours[ROAD] > 0.25 and colours["#c8c8c8"] > 0.4


def test_a_file_that_qgis_refuses_can_still_be_classified(parameters, tmp_path):
    refused, feedback = str(tmp_path / "extra.laz"), QgsProcessingFeedback()
    run(parameters | {"OUTPUT": refused, "EXTRA_DIMENSIONS": True}, feedback=feedback)
    assert "QGIS cannot open extra.laz" in feedback.textLog()
    assert not open_cloud_layer(refused).isValid() or Qgis.versionInt() < 34400
    assert (
        drawn_colours(open_cloud_layer(run(parameters | {"INPUT": refused})["OUTPUT"]))[ROAD] > 0.25
    )


def test_a_layer_as_input_and_a_temporary_output(parameters, project):
    options = QgsPointCloudLayer.LayerOptions()
    options.skipIndexGeneration = True
    layer = project.addMapLayer(QgsPointCloudLayer(parameters["INPUT"], "town", "pdal", options))
    result = run(parameters | {"INPUT": layer, "OUTPUT": QgsProcessing.TEMPORARY_OUTPUT})
    assert result["OUTPUT"].endswith(".copc.laz")
    assert open_cloud_layer(result["OUTPUT"]).pointCount() == result["POINTS"] == layer.pointCount()
    assert result["LABELLED"] > 0.9 * result["POINTS"]


def test_bad_input_reaches_the_user_as_its_sentence(parameters, tmp_path):
    with pytest.raises(QgsProcessingException, match=r"^The mask for nadir_0000\.jpg is missing"):
        run(parameters | {"MASKS": str(tmp_path)})
    with pytest.raises(QgsProcessingException, match="is the input"):
        run(parameters | {"OUTPUT": parameters["INPUT"]})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "not installed"),
        ("not a program", "cannot be started"),
        ("#!/bin/sh\necho 'ModuleNotFoundError: no laspy' >&2; exit 1", "incomplete"),
        ("#!/bin/sh\nkill -9 $$", "lack of memory"),
    ],
)
def test_a_failed_start_and_a_crash_are_told_apart(
    parameters, tmp_path, monkeypatch, script, message
):
    monkeypatch.setenv("OVSEGMENT_PYTHON", str(tmp_path / "python"))
    if script:
        (tmp_path / "python").write_text(script)
        (tmp_path / "python").chmod(0o755)
    with pytest.raises(QgsProcessingException, match=message):
        run(parameters)


@pytest.mark.parametrize("stage", ["Reading the cloud", "Voting"])
def test_cancel_leaves_no_process_and_no_file(parameters, tmp_path, stage):
    class Cancelling(QgsProcessingFeedback):
        def setProgressText(self, text):
            if stage in text:
                self.engines = engine_processes()
                self.cancel()

    feedback = Cancelling()
    assert not run(parameters | {"BLOCK_POINTS": 1000}, feedback=feedback)
    assert len(feedback.engines) == 1 and not engine_processes()
    assert not list(tmp_path.iterdir())


def test_a_two_step_model(parameters, project, tmp_path):
    if not QgsApplication.processingRegistry().algorithmById("pdal:density"):
        pytest.skip("this QGIS has no PDAL algorithms outside the desktop")
    Source = QgsProcessingModelChildParameterSource
    classify = QgsProcessingModelChildAlgorithm(ALGORITHM)
    classify.setChildId("classify")
    for name in parameters.keys() - {"OUTPUT"}:
        classify.addParameterSources(name, [Source.fromStaticValue(parameters[name])])
    density = QgsProcessingModelChildAlgorithm("pdal:density")
    density.setChildId("roofs")
    density.addParameterSources("INPUT", [Source.fromChildOutput("classify", "OUTPUT")])
    density.addParameterSources("FILTER_EXPRESSION", [Source.fromStaticValue("Classification = 6")])
    output = QgsProcessingModelOutput("density")
    output.setChildId("roofs")
    output.setChildOutputName("OUTPUT")
    density.setModelOutputs({"density": output})
    model = QgsProcessingModelAlgorithm("roofs", "tests")
    model.addChildAlgorithm(classify)
    model.addChildAlgorithm(density)
    assert model.toFile(str(tmp_path / "roofs.model3"))

    saved = QgsProcessingModelAlgorithm()
    assert saved.fromFile(str(tmp_path / "roofs.model3"))
    (destination,) = saved.destinationParameterDefinitions()
    context = QgsProcessingContext()
    context.setProject(project)
    run({destination.name(): str(tmp_path / "roofs.tif")}, saved, context=context)
    raster = QgsRasterLayer(str(tmp_path / "roofs.tif"))
    assert 2500 < raster.dataProvider().bandStatistics(1).sum < 12_000


def test_qgis_process_runs_the_packaged_plugin(parameters, installed):
    parameters |= {"CLASSES": "road, lawn: grass | meadow = 3\nroof", "PRESET": "paper"}
    finished = subprocess.run(
        [
            *("qgis_process", "--json", "run", ALGORITHM, "--"),
            *(f"{name}={value}" for name, value in parameters.items()),
        ],
        env=os.environ | {"QGIS_CUSTOM_CONFIG_PATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    layer = open_cloud_layer(json.loads(finished.stdout)["results"]["OUTPUT"])
    assert list(legend(layer).values()) == ["road", "lawn", "roof", "Never classified"]


def test_qgis_never_imports_the_engines_libraries(parameters):
    run(parameters)
    assert QgsApplication.processingRegistry().algorithmById(ALGORITHM).shortHelpString()
    assert not {"torch", "laspy", "numba", "ovsegment_plugin.engine"} & sys.modules.keys()
