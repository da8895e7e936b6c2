"""What a run found, and one click to each deliverable."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import QgsMapLayer, QgsPointCloudLayer, QgsProject
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..contract.classes import quoted
from ..processing.classify import unseen_text
from ..runtime.language import number, tr
from . import widgets
from .map_layers import confidence_of, show_doubt, shows_doubt

_SUMMARY = "ovsegment/summary"
_KEPT = ("classes", "points", "in_area", "unseen", "filled", "scorer")


def attach_summary(layer: QgsMapLayer, summary: dict[str, Any]) -> None:
    """The project saves it with the layer."""
    layer.setCustomProperty(_SUMMARY, json.dumps({key: summary[key] for key in _KEPT}))


class ResultPanel(QWidget):
    """`wanted` has the name of a deliverable's algorithm."""

    wanted = pyqtSignal(str)
    shown = pyqtSignal(bool)

    def __init__(self) -> None:
        super().__init__()
        self._layer_id = ""
        self._classes: list[dict[str, Any]] = []
        self.title = widgets.plain_label()
        self.table = widgets.table([tr("Class"), tr("Points"), tr("Area (m²)")])
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
        self.table.setToolTip(tr("Select classes to add them up, and to make a map of only those."))
        self.total, self.unseen = widgets.plain_label(), widgets.plain_label()
        self.doubt = QCheckBox(tr("Show low confidence"))
        titles = {
            "objects": tr("Count objects"),
            "polygons": tr("Polygons"),
            "raster": tr("Raster"),
        }
        self.buttons = {
            name: widgets.button(title, lambda name=name: self.wanted.emit(name))  # type: ignore[misc]
            for name, title in titles.items()
        }
        self.deliverables = widgets.row(*self.buttons.values(), stretch=None)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (
            self.title,
            self.table,
            self.total,
            self.unseen,
            self.doubt,
            self.deliverables,
        ):
            layout.addWidget(part)
        self.table.itemSelectionChanged.connect(self._add_up)
        self.doubt.clicked.connect(lambda wanted: show_doubt(self.layer, wanted))

    @property
    def layer(self) -> QgsPointCloudLayer | None:
        return QgsProject.instance().mapLayer(self._layer_id)

    def selected_classes(self) -> str:
        """As a class list."""
        return ", ".join(quoted(entry["name"]) for entry in self._selected())

    def follow(self, layer: QgsMapLayer | None = None) -> None:
        """Show `layer` if it is a result. If not, stay, or else go to the topmost result."""
        tree = QgsProject.instance().layerTreeRoot()
        for found in filter(None, (layer, self.layer, *(n.layer() for n in tree.findLayers()))):
            in_project = QgsProject.instance().mapLayer(found.id())
            if in_project and found.isValid() and found.customProperty(_SUMMARY):
                if found.id() != self._layer_id:
                    self._show(found)
                self.doubt.setChecked(shows_doubt(found))
                break
        else:
            self._layer_id = ""
        self.shown.emit(bool(self._layer_id))

    def _show(self, layer: QgsPointCloudLayer) -> None:
        summary = json.loads(layer.customProperty(_SUMMARY))
        self.table.clearSelection()
        self._layer_id, self._classes = layer.id(), summary["classes"]
        self.title.setText(layer.name())
        widgets.set_rows(self.table, len(self._classes))
        for row, entry in enumerate(self._classes):
            self.table.setItem(
                row, 0, QTableWidgetItem(widgets.swatch(entry["colour"]), entry["name"])
            )
            for column, key in enumerate(("points", "area"), 1):
                item = QTableWidgetItem(number(entry[key]))
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.table.setItem(row, column, item)
        by_network = summary.get("scorer") == "network"
        widgets.tell(self.unseen, "" if by_network else unseen_text(summary))
        self.doubt.setEnabled(bool(confidence_of(layer)))
        self._add_up()

    def _selected(self) -> list[dict[str, Any]]:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self._classes[row] for row in rows]

    def _add_up(self) -> None:
        chosen = self._selected()
        sums = (number(sum(entry[key] for entry in chosen)) for key in ("points", "area"))
        widgets.tell(self.total, tr("Selected: {} points, {} m²").format(*sums) * bool(chosen))
