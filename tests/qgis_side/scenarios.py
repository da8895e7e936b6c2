"""The plugin as an analyst uses it. Each function runs inside the QGIS desktop."""

import os
import shutil

import processing
import qgis.utils
from hands import (
    OUT,
    SURVEY,
    cells,
    click,
    click_map,
    finish,
    iface,
    install,
    legend_of,
    look_at,
    message,
    named,
    open_dock,
    open_survey,
    pause,
    screenshot,
    status,
    top_layer,
)
from qgis.core import QgsApplication, QgsPointCloudLayer, QgsProject
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import QApplication, QMessageBox, QTextBrowser
from qgis_support import GRASS, ROAD, ROOF, drawn_colours, engine_processes, legend, wait_until

from support import HOSTILE_NAMES, TOWN_CLASSES


def cars_and_paving():
    """How many cars, and how much paved area? From the zip to the answer, with the real model."""
    dock = open_dock(install())
    cloud = open_survey(dock, "road, grass, beach, tree, building, car")
    assert "A run takes about" in dock.estimate.text()
    wait_until(lambda: cloud.renderer().type() == "rgb")
    iface.mapCanvas().setExtent(cloud.extent().buffered(2))
    iface.mapCanvas().refresh()
    screenshot("start")
    stages = finish(dock, dock.run_button)
    assert status(dock).startswith("Done"), status(dock)
    result = named("cloud classified")
    assert result == top_layer() and dock.form.cloud.currentLayer() == cloud
    colours = drawn_colours(result)
    assert colours[ROAD] > 0.1 and colours[GRASS] > 0.1
    assert result.renderer3D().type() == "pointcloud" and result.sync3DRendererTo2DRenderer()

    dock.results.table.selectRow(5)
    finish(dock, dock.results.buttons["objects"])
    cars = named("cloud classified objects")
    assert status(dock).startswith(f"car: {cars.featureCount()} found")
    screenshot("result")
    click(dock.results.doubt)
    assert not drawn_colours(result)[ROAD] and "0–40" in legend_of(result)
    screenshot("doubt")
    click(dock.results.doubt)
    assert drawn_colours(result)[ROAD] == colours[ROAD]
    return {
        "stages": stages,
        "legend": legend_of(result),
        "table": cells(dock.results.table),
        "cars": cars.featureCount(),
    }


def trying_ideas():
    """A preview, its votes, examples, and all of that in a project that moves."""
    dock = open_dock(install())
    x, y = open_survey(dock, "road, grass, tree, building").extent().center()
    look_at(x, y, 20)
    finish(dock, dock.preview_button)
    assert status(dock).startswith("Previewed"), status(dock)
    assert named("Preview") == top_layer() and dock.form.cloud.count() == 1
    assert dock.preview.view.photo.isVisible()

    def votes():
        click(dock.preview.votes_button)
        click_map(x, y)
        return dock.preview.view.verdict.text(), cells(dock.preview.view.table)

    verdict, cast = votes()
    screenshot("votes")
    other = "tree" if verdict.startswith("grass") else "grass"
    dock.preview.example_class.setCurrentText(other)
    click(dock.preview.example_button)
    for offset in (0, 3):
        click_map(x + offset, y)
    click_map(x + 3, y, Qt.MouseButton.RightButton)
    assert [feature["class"] for feature in named("Examples").getFeatures()] == [other]
    finish(dock)
    assert votes()[0].startswith(other) and named("Examples") == top_layer()
    screenshot("example")

    dock.form.options["trusted_revision"].setText("abc")
    dock.form.options["keep"].setText("2")
    dock.form.output.setFilePath(str(SURVEY / "out.copc.laz"))
    project = QgsProject.instance()
    assert project.write(str(SURVEY / "park.qgz"))
    iface.mainWindow().activateWindow()
    dock.form.classes.setFocus()
    wait_until(dock.form.classes.hasFocus)
    dock.form.classes.appendPlainText("car")
    assert project.isDirty()
    project.clear()
    assert not project.isDirty()
    assert not dock.form.classes.toPlainText() and not dock.form.cameras.filePath()
    moved = shutil.move(SURVEY, OUT / "moved")
    (moved / "out.copc.laz").touch()
    qgis.utils.reloadPlugin("ovsegment")
    assert project.read(str(moved / "park.qgz"))
    dock = qgis.utils.plugins["ovsegment"].dock
    assert not dock.isVisible() and not project.isDirty()
    assert sorted(layer.name() for layer in project.mapLayers().values()) == ["Examples", "cloud"]
    kept = dock.form.parameters()
    assert kept["CLASSES"] == "road, grass, tree, building" and kept["KEEP"] == "2"
    assert (moved / "colmap").samefile(kept["CAMERAS"]) and not kept["TRUSTED_REVISION"]
    assert kept["OUTPUT"] == str(moved / "out_2.copc.laz")
    assert project.mapLayer(kept["EXAMPLES"]).featureCount() == 1
    return {"verdict": verdict, "votes": cast}


def mishaps():
    """No engine, errors, a cancel, odd names, and unloading during a run."""
    dock = open_dock(install(with_engine=False))
    assert "not installed" in dock.trouble.text()
    click(dock.run_button)
    assert "No point cloud" in message()[0]
    open_survey(dock, '"<b>road')
    assert "never closed" in dock.form.editor.note.text()
    dock.form.classes.setPlainText("<b>a&lt, <b>a&lt")
    finish(dock, dock.run_button)
    assert '"<b>a&lt" is listed twice' in message()[0]
    dock.form.classes.setPlainText(TOWN_CLASSES)
    finish(dock, dock.run_button)
    pause(0.1)
    click(message()[1]["Set up engine"])
    screenshot("setup", dock.setup)
    assert "GB" in dock.setup.size_note.text() and dock.setup.install_button.text() == "Install"
    dock.setup.python.setFilePath(os.environ["DRIVER_ENGINE"])
    dock.setup.hide()
    assert not dock.trouble.isVisible()

    results = OUT / "results"
    results.mkdir()
    dock.form.output.setFilePath(str(results / "town.copc.laz"))
    dock.form.images.setFilePath(str(results))
    finish(dock, dock.run_button)
    error = message()[0]
    dock.form.advanced.setCollapsed(False)
    screenshot("error")
    assert (
        not iface.messageBar().currentItem().findChild(QTextBrowser).verticalScrollBar().maximum()
    )
    assert dock.form.options["model"].isVisible()
    dock.form.images.setFilePath(str(SURVEY / "images"))

    click(dock.run_button)
    wait_until(lambda: "Finding" in status(dock))
    assert dock.runner.progress.value() > 10 and engine_processes() and list(results.iterdir())
    finish(dock, dock.runner.cancel_button)
    assert status(dock) == "Cancelled." and not list(results.iterdir())
    assert len(QgsProject.instance().mapLayers()) == 1

    # Masks hold codes, so any names will do.
    dock.form.options["masks"].setFilePath(str(SURVEY / "masks"))
    rows = (0, 1, 2, 4, 5)  # Facades do not show from above.
    for row, name in zip(rows, HOSTILE_NAMES):
        dock.form.editor.set_cell(row, 0, name)
    finish(dock, dock.run_button)
    shown = [legend_of(named("town")), [row[0] for row in cells(dock.results.table)]]
    for row in rows:
        dock.results.table.selectRow(row)
    for name in ("polygons", "raster"):
        finish(dock, dock.results.buttons[name])
        shown.append(legend_of(named(f"town {name}")))
    screenshot("names")

    dock.form.options["masks"].setFilePath("")
    click(dock.run_button)
    wait_until(lambda: "Loading the model" in status(dock))
    assert qgis.utils.unloadPlugin("ovsegment")
    assert not engine_processes()
    assert sorted(path.name for path in results.iterdir()) == ["town.copc.laz", "town.copc.qml"]
    assert QgsApplication.processingRegistry().providerById("ovsegment") is None
    return {"error": error, "names": shown}


def quitting():
    """Try the demo, in German, and quit in the middle of it."""
    dock = open_dock(install())
    click(dock.demo_button)
    wait_until(lambda: "/13" in status(dock), 120)
    screenshot("demo")

    def agree():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            (box.button(box.StandardButton.Yes) or box.button(box.StandardButton.Discard)).click()
        elif not box:
            iface.actionExit().trigger()

    def nudge():
        QTimer.singleShot(300, nudge)
        agree()

    QTimer.singleShot(0, nudge)
    return {
        "quitting": True,
        "engines": engine_processes(),
        "texts": [dock.run_button.text(), top_layer().name(), status(dock)],
    }


def other_imagery():
    """The choices of imagery, and the cameras and the report as the toolbox gives them."""
    dock = open_dock(install())
    from ovsegment.ovsegment_plugin.gui.form import ORTHO, OWN_COLOURS

    open_survey(dock, "road, grass")
    dock.form.imagery.setCurrentIndex(ORTHO)
    assert dock.form.ortho.isVisible() and not dock.form.cameras.isVisible()
    click(dock.run_button)
    assert "No orthophoto" in status(dock)
    dock.form.imagery.setCurrentIndex(OWN_COLOURS)
    finish(dock, dock.run_button)
    assert status(dock).startswith("Done"), status(dock)
    assert drawn_colours(top_layer())[ROAD] > 0.1

    outputs = dict.fromkeys(("OUTPUT", "FOOTPRINTS"), "TEMPORARY_OUTPUT")
    inputs = {"CAMERAS": str(SURVEY), "INPUT": str(SURVEY / "cloud.laz")}
    processing.runAndLoadResults("ovsegment:loadcameras", inputs | outputs)
    iface.mapCanvas().zoomToFullExtent()
    screenshot("cameras")
    click(dock.help_button)
    assert "Set up engine" in dock.guide.toPlainText()
    screenshot("guide", dock.guide)
    return {
        "fill": named("Photo footprints").renderer().symbol().symbolLayer(0).properties()["style"]
    }


def network():
    """The built-in weights, and then a training on that result, stopped and resumed."""
    dock = open_dock(install())
    open_survey(dock, "roof, lawn")
    dock.network_group.setCollapsed(False)
    click(dock.network.train_button)
    assert "no result to learn from" in status(dock)
    finish(dock, dock.network.predict_button)
    table = cells(dock.results.table)
    assert not dock.results.unseen.isVisible() and drawn_colours(top_layer())[ROOF] > 0.03

    from ovsegment.ovsegment_plugin.gui.network import QFileDialog

    QFileDialog.getSaveFileName = lambda *_: (str(OUT / "town.safetensors"), "")
    click(dock.network.train_button)
    wait_until((OUT / "town.safetensors.unfinished").exists)
    screenshot("training")
    finish(dock, dock.runner.cancel_button)
    assert status(dock) == "Cancelled." and not dock.form.weights.filePath()

    # The default number of steps would take a minute.
    parameters = dock.network.training
    dock.network.training = lambda: parameters() | {"STEPS": 2}
    dock.form.teacher.setCurrentIndex(dock.form.teacher.findData("examples"))
    click(dock.preview.example_button)
    x, y = dock.form.cloud.currentLayer().extent().center()
    look_at(x, y, 40)
    for row, east in enumerate((12, 3)):
        dock.preview.example_class.setCurrentIndex(row)
        click_map(x + east, y + 12)
    pause(0.9)
    assert not dock.running, "such clicks start no preview"
    finish(dock, dock.network.train_button)
    trained = status(dock)
    assert dock.form.weights.filePath() == str(OUT / "town.safetensors")
    finish(dock, dock.network.predict_button)
    assert 0.03 < drawn_colours(dock.results.layer)[ROOF] < 0.3
    pause(0.1)
    dock._reveal(dock.network_group)
    screenshot("network")
    return {"built_in": table, "trained": trained, "legend": legend_of(dock.results.layer)}


def toolbox_and_batch():
    """Processing's own dialogs."""
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    install()
    parameters = {
        "INPUT": str(SURVEY / "cloud.laz"),
        "CLASSES": TOWN_CLASSES,
        "CAMERAS": str(SURVEY),
        "MASKS": str(SURVEY / "masks"),
    }
    dialog = processing.createAlgorithmDialog("ovsegment:classify", parameters)
    dialog.show()
    screenshot("toolbox", dialog)
    click(dialog.runButton())
    wait_until(dialog.wasExecuted)
    screenshot("toolbox-log", dialog)
    names = legend_of(top_layer())
    dialog.close()

    algorithm = QgsApplication.processingRegistry().createAlgorithmById("ovsegment:classify")
    batch = BatchAlgorithmDialog(algorithm, iface.mainWindow())
    batch.show()
    panel = batch.mainWidget()
    panel.addRow(1)
    outputs = [OUT / "tile1.copc.laz", OUT / "tile2.copc.laz"]
    for row, classes in enumerate(("road, grass", "roof, tree")):
        for name, value in (parameters | {"CLASSES": classes}).items():
            wrapper = panel.wrappers[row][panel.parameter_to_column[name]]
            wrapper.setParameterValue(value, batch.processingContext())
        # Named as the dialog's autofill names them.
        cell = panel.tblParameters.cellWidget(row + 1, panel.parameter_to_column["OUTPUT"])
        cell.setValue(str(OUT / f"tile.copc{row + 1}.laz"))
    click(batch.runButton())
    wait_until(lambda: all(path.exists() for path in outputs) and batch.runButton().isEnabled())
    screenshot("batch", batch)
    layers = [QgsPointCloudLayer(str(path), "", "copc") for path in outputs]
    return {"toolbox": names, "batch": [list(legend(layer).values()) for layer in layers]}
