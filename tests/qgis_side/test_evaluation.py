"""The evaluation algorithm in real QGIS."""

import json
from pathlib import Path

import pytest
from qgis.core import (
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsRectangle,
    QgsVectorLayer,
)

from ovsegment_plugin.gui.map_layers import open_cloud_layer

pytestmark = pytest.mark.usefixtures("project")


def run(algorithm, parameters):
    import processing

    return processing.run(f"ovsegment:{algorithm}", parameters)


def test_against_a_cloud_and_against_drawn_polygons(parameters, project, town, tmp_path):
    result = open_cloud_layer(run("classify", parameters)["OUTPUT"])
    files = {"OUTPUT": "TEMPORARY_OUTPUT", "SCORES": str(tmp_path / "scores.json")}
    found = run("evaluate", {"INPUT": result, "REFERENCE": str(town / "reference.laz"), **files})
    assert found["ACCURACY"] > 95
    assert json.loads(Path(found["SCORES"]).read_text())["miou"] == found["MIOU"]
    assert "data:image/png" in Path(found["OUTPUT"]).read_text(encoding="utf-8")

    drawn = QgsVectorLayer("Polygon?crs=EPSG:32632&field=kind:string", "drawn", "memory")
    project.addMapLayer(drawn)
    drawn.startEditing()
    for name, x in (("Road", 500_018), ("tree", 500_020)):
        feature = QgsFeature(drawn.fields())
        feature.setGeometry(QgsGeometry.fromRect(QgsRectangle(x, 5_400_018, x + 2, 5_400_022)))
        feature["kind"] = name
        drawn.addFeature(feature)
    asked = {"INPUT": result, "POLYGONS": drawn, "FIELD": "kind"}
    assert 35 < run("evaluate", asked)["ACCURACY"] < 65
    assert run("evaluate", asked | {"IGNORE": "tree"})["MIOU"] == 100
    drawn.selectByExpression("kind = 'Road'")
    selection = QgsProcessingFeatureSourceDefinition(drawn.id(), selectedFeaturesOnly=True)
    assert run("evaluate", asked | {"POLYGONS": selection})["MIOU"] == 100


def test_one_reference_is_needed(town):
    with pytest.raises(QgsProcessingException, match="either a reference cloud or"):
        run("evaluate", {"INPUT": str(town / "reference.laz")})
