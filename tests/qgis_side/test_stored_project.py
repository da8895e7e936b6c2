"""A project saved with release 0.5.0 opens without loss."""

from qgis_support import legend

from ovsegment_plugin.gui import state
from ovsegment_plugin.gui.form import Form
from ovsegment_plugin.gui.results import ResultPanel
from support import copy_release_fixtures


def test_project_restores_the_panel_the_result_and_its_style(project, tmp_path):
    release_directory = copy_release_fixtures(tmp_path)
    assert project.read(str(release_directory / "project.qgz"))
    stored_values, form, results = state.stored(), Form(), ResultPanel()
    form.restore(stored_values)
    results.follow()
    assert stored_values.pop("format") == 1 and len(stored_values) == 16
    assert form.values() == stored_values
    assert form.parameters()["MASKS"] == str(release_directory / "survey" / "masks")
    assert results.table.item(1, 0).text() == "car, parked"
    assert legend(form.cloud.currentLayer()) == {11: "road", 64: "car, parked", 70: "=屋根"}
    form.close()
