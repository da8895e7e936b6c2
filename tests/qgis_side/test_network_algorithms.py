"""Training and prediction through Processing, from a layer and from a path."""

import json

from qgis_support import ROOF, drawn_colours, legend

from ovsegment_plugin.gui.map_layers import open_cloud_layer


def test_the_built_in_weights_and_then_weights_from_a_classified_cloud(project, town, tmp_path):
    import processing

    inputs = {"INPUT": str(town / "cloud.laz"), "OUTPUT": "TEMPORARY_OUTPUT"}
    first = open_cloud_layer(processing.run("ovsegment:predict", inputs)["OUTPUT"])
    assert legend(first)[5] == "vegetation" and drawn_colours(first)[ROOF] > 0.03

    project.addMapLayer(first)
    given = {
        "INPUT": [first.id(), str(town / "reference.laz")],
        "STEPS": 2,
        "CLASSES": "2, tall: 5 | 6 = 80",
    }
    trained = processing.run("ovsegment:train", given | {"OUTPUT": "TEMPORARY_OUTPUT"})
    assert trained["OUTPUT"].endswith(".safetensors") and trained["MIOU"] > 50
    second = processing.run("ovsegment:predict", inputs | {"WEIGHTS": trained["OUTPUT"]})
    assert [entry["code"] for entry in json.loads(second["SUMMARY"])["classes"]] == [2, 80]
    assert second["LABELLED"] == second["POINTS"]
