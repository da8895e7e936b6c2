"""What an analyst does with mouse and keyboard, for scenarios that run inside the desktop."""

import os
from pathlib import Path

import pyplugin_installer
import qgis.utils
from desktop import newest_zip
from qgis.core import QgsPointXY, QgsProject, QgsRectangle, QgsSettings
from qgis.PyQt.QtCore import QEventLoop, QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QPushButton, QTextBrowser
from qgis_support import ENGINE_PYTHON, wait_until

SURVEY, OUT = Path(os.environ["DRIVER_SURVEY"]), Path(os.environ["DRIVER_OUT"])
iface = qgis.utils.iface


def click(button):
    assert button.isEnabled() and button.isVisible()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def click_map(x, y, button=Qt.MouseButton.LeftButton):
    place = iface.mapCanvas().getCoordinateTransform().transform(QgsPointXY(x, y))
    QTest.mouseClick(iface.mapCanvas().viewport(), button, pos=place.toQPointF().toPoint())


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def look_at(x, y, side):
    iface.mapCanvas().setExtent(QgsRectangle.fromCenterAndSize(QgsPointXY(x, y), side, side))
    iface.mapCanvas().refresh()


def screenshot(name, widget=None):
    pause(0.4)
    wait_until(lambda: not iface.mapCanvas().isDrawing())
    (widget or iface.mainWindow()).grab().save(str(OUT / f"{name}.png"))


def install(with_engine=True):
    """By QGIS's own Install from ZIP."""
    assert "ovsegment" not in qgis.utils.plugins
    pyplugin_installer.instance().installFromZipFile(str(newest_zip()))
    iface.messageBar().clearWidgets()
    if with_engine:
        QgsSettings().setValue("ovsegment/python", str(ENGINE_PYTHON.parents[1]))
    return qgis.utils.plugins["ovsegment"]


def open_dock(plugin):
    assert not iface.mainWindow().findChild(object, "ovsegmentDock")
    plugin.action.trigger()
    assert plugin.dock.isVisible()
    iface.mainWindow().resizeDocks([plugin.dock], [440], Qt.Orientation.Horizontal)
    return plugin.dock


def open_survey(dock, classes):
    dock.form.open_cloud(str(SURVEY / "cloud.laz"))
    wait_until(lambda: dock.form.cameras.filePath() == str(SURVEY / "colmap"))
    assert dock.form.images.filePath() == str(SURVEY / "images")
    dock.form.classes.setFocus()
    QTest.keyClicks(dock.form.classes, classes)
    wait_until(dock.form.cloud.currentLayer().dataProvider().hasValidIndex)
    return dock.form.cloud.currentLayer()


def finish(part, button=None):
    """Wait for the run that a button starts. Returns each status that it showed."""
    stages = []
    if button:
        click(button)
    wait_until(lambda: part.runner.running, 5)
    wait_until(lambda: stages.append(status(part)) or not part.runner.running, 800)
    return list(dict.fromkeys(stages))


def status(part):
    return part.runner.status.text()


def message():
    """The text in the message bar as it shows, and its buttons by title."""
    item = iface.messageBar().currentItem()
    buttons = {button.text(): button for button in item.findChildren(QPushButton)}
    return item.findChild(QTextBrowser).toPlainText(), buttons


def cells(table):
    columns = range(table.columnCount())
    return [[table.item(row, n).text() for n in columns] for row in range(table.rowCount())]


def named(name):
    (layer,) = QgsProject.instance().mapLayersByName(name)
    return layer


def legend_of(layer):
    node = QgsProject.instance().layerTreeRoot().findLayer(layer)
    rows = iface.layerTreeView().layerTreeModel().layerLegendNodes(node)
    return [row.data(Qt.ItemDataRole.DisplayRole) for row in rows]


def top_layer():
    return QgsProject.instance().layerTreeRoot().findLayers()[0].layer()
