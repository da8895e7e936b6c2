"""The panel's parts, without the desktop."""

import html
import shutil

import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.gui import QgsMessageBar
from qgis.PyQt.QtWidgets import QPushButton
from qgis_support import wait_until

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.gui import examples
from ovsegment_plugin.gui.class_editor import CODE, COLOUR, NAME, PLACEMENT, WORDING, ClassEditor
from ovsegment_plugin.gui.estimate import Estimate
from ovsegment_plugin.gui.form import ORTHO, OWN_COLOURS, PHOTOS, Form
from ovsegment_plugin.gui.messages import Messages
from ovsegment_plugin.processing.evaluate import translate_report
from ovsegment_plugin.runtime import language
from support import HOSTILE_NAMES

pytestmark = pytest.mark.usefixtures("project")
SHIFTED = (
    "The photos of /north and south and the cloud a.laz do not align, as the imagery lies about "
    "47.5 m too low (see a.png), most likely because their CRS, datum or local offset differs; "
    "export them in one frame, correct it with --offset=0.0,-1.0,47.5, or go on with "
    "--skip-alignment."
)


@pytest.fixture
def form(project):
    made = Form()
    yield made
    made.close()


@pytest.fixture
def german(monkeypatch):
    monkeypatch.setattr(QgsApplication, "locale", lambda: "de_DE")
    language.install()
    yield
    language.remove()


def test_the_table_and_the_text_rewrite_each_other():
    editor = ClassEditor()
    editor.text.setPlainText("road, car")
    assert [editor.table.item(row, CODE).text() for row in (0, 1)] == ["11", "64"]
    for cell in ((1, WORDING, "car | van"), (1, CODE, "70"), (1, COLOUR, "#112233")):
        editor.set_cell(*cell)
    editor.set_cell(0, PLACEMENT, "ground")
    editor.set_cell(2, NAME, "a, b")
    text = 'road @ ground, car: car | van @ #112233 = 70, "a, b"'
    assert editor.text.toPlainText() == text
    editor.set_cell(0, CODE, "300")
    assert "not a LAS code" in editor.note.text() and editor.text.toPlainText() == text
    editor.table.selectRow(1)
    editor.remove.click()
    assert editor.text.toPlainText() == 'road @ ground, "a, b"'
    editor.presets.actions()[-1].trigger()
    assert editor.rows[0].name == "facade"
    editor.text.undo()
    assert editor.rows[0].name == "road"


def test_a_table_is_exported_and_imported_and_a_bad_one_changes_nothing(tmp_path):
    editor, other, errors = ClassEditor(), ClassEditor(), []
    for row, name in enumerate(HOSTILE_NAMES):
        editor.set_cell(row, NAME, name)
    editor.export_table(str(tmp_path / "a.csv"))
    other.import_table(str(tmp_path / "a.csv"))
    (tmp_path / "b.csv").write_text("x,y\n1,2\n")
    other.failed.connect(errors.append)
    other.import_table(str(tmp_path / "b.csv"))
    assert tuple(row.name for row in other.rows) == HOSTILE_NAMES and "b.csv" in errors[0]


def test_imagery_is_suggested_for_each_cloud_until_the_user_chooses(form, town, project, tmp_path):
    for name in ("with", "without"):
        (tmp_path / name).mkdir()
        shutil.copyfile(town / "cloud.laz", tmp_path / name / "cloud.laz")
    (tmp_path / "with" / "colmap").symlink_to(town / "colmap")
    form.open_cloud(str(tmp_path / "with" / "cloud.laz"))
    first = form.cloud.currentLayer()
    assert form.parameters()["CAMERAS"] == str(tmp_path / "with" / "colmap")
    form.open_cloud(str(tmp_path / "without" / "cloud.laz"))
    assert not form.parameters()["CAMERAS"] and form.imagery.currentIndex() == OWN_COLOURS

    for name, east, pixel in (("far", 900, 0.1), ("fine", 0, 0.1), ("coarse", 0, 5)):
        raster = gdal.GetDriverByName("GTiff").Create(str(tmp_path / f"{name}.tif"), 500, 500, 3)
        corner = (first.extent().xMinimum() + east, first.extent().yMaximum())
        raster.SetGeoTransform((corner[0], pixel, 0, corner[1], 0, -pixel))
        raster.SetProjection(first.crs().toWkt())
        del raster
        project.addMapLayer(QgsRasterLayer(str(tmp_path / f"{name}.tif"), name))
    assert project.mapLayer(form.parameters()["ORTHO"][0]).name() == "fine"
    form.cloud.setLayer(first)
    wait_until(lambda: form.imagery.currentIndex() == PHOTOS)
    form.imagery.setCurrentIndex(ORTHO)
    form.cloud.setCurrentIndex(1 - form.cloud.currentIndex())
    form.cloud.setLayer(first)
    assert form.parameters()["ORTHO"] and not form.parameters()["CAMERAS"]


def test_the_estimate_follows_the_area_the_cache_and_this_computer(form, town, project, tmp_path):
    form.open_cloud(shutil.copy(str(town / "cloud.laz"), str(tmp_path)))
    cloud, scored = form.cloud.currentLayer(), set()
    form.options["resolution"].setValue(0.01)
    whole = Estimate(form, scored)
    area = QgsVectorLayer(f"Polygon?crs={cloud.crs().authid()}", "area", "memory")
    feature = QgsFeature()
    feature.setGeometry(QgsGeometry.fromRect(cloud.extent().scaled(0.25)))
    area.dataProvider().addFeature(feature)
    area.updateExtents()
    form.area.setLayer(project.addMapLayer(area))
    part = Estimate(form, scored)
    whole.learn({"tiles": 100, "seconds_per_tile": 0.1})
    assert whole.seconds > 4 * part.seconds and part.seconds > Estimate(form, scored).seconds
    form.area.setLayer(None)
    assert Estimate(form, scored).seconds < 10 < Estimate(form, set()).seconds
    form.options["model"].setCurrentText("sam3")
    assert "A preview will measure" in Estimate(form, scored).text()
    form.area.setLayer(area)
    form.selected_only.setChecked(True)
    with pytest.raises(InputError, match="No polygon of the area is selected"):
        form.parameters()


def test_a_stored_state_of_format_1_opens_and_a_strangers_gives_no_consent(form):
    stored = {"format": 1, "classes": "car", "imagery": PHOTOS, "preset": "paper", "fill": 2.0}
    form.restore(stored | {"trusted_revision": "abc", "overlay": "a.png", "keep": [], "new": 1})
    assert stored.items() - {("format", 1)} <= form.values().items()
    assert not form.options["trusted_revision"].text() and not form.options["overlay"].filePath()


def test_our_examples_are_saved_at_once_and_a_users_layer_is_not(project):
    theirs = QgsVectorLayer("Point?crs=EPSG:32632&field=Class:string", "theirs", "memory")
    examples.add_example(theirs, QgsPointXY(1, 2), "car")
    assert theirs.featureCount() == 1 and theirs.dataProvider().featureCount() == 0
    ours = examples.start_examples(theirs, QgsPointXY(1, 2), "12")
    for name in HOSTILE_NAMES:
        examples.add_example(ours, QgsPointXY(500_000.125, 5_000_000.5), name)
    assert examples.remove_example(ours, QgsRectangle(0, 0, 5, 5))
    saved = list(QgsVectorLayer(ours.source()).getFeatures())
    assert tuple(feature["class"] for feature in saved) == HOSTILE_NAMES
    assert saved[0].geometry().asPoint() == QgsPointXY(500_000.125, 5_000_000.5)
    while examples.remove_example(ours, QgsRectangle(0, 0, 1e7, 1e7)):
        assert project.count() == 1
    assert examples.drop_if_empty(ours) and project.count() == 0
    with pytest.raises(InputError, match="editable layer of points"):
        examples.add_example(QgsVectorLayer("Polygon", "", "memory"), QgsPointXY(1, 2), "car")


def test_a_message_is_translated_in_its_parts_and_offers_its_remedy(german):
    text, bar, offsets = language.translated(SHIFTED), QgsMessageBar(), []
    assert text.startswith("Die Fotos von /north and south und die Wolke a.laz passen nicht")
    assert "47.5 m zu tief" in text and '"Prüfung der Ausrichtung überspringen"' in text
    Messages(bar, list, list, offsets.append).error(text)
    bar.currentItem().findChild(QPushButton).click()
    assert offsets == ["0.0,-1.0,47.5"]


def test_a_report_is_translated_but_not_its_classes(german, tmp_path):
    name = html.escape('<span lang="en">Points</span>')
    (tmp_path / "a.html").write_text(f'<span lang="en">Points</span> Points {name}')
    translate_report(tmp_path / "a.html")
    assert (tmp_path / "a.html").read_text() == f"Punkte Points {name}"
