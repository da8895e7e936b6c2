"""The panel's part for the 3D network: what it learns from, and which weights it runs with."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import QgsProject
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QFileDialog, QFormLayout, QWidget

from ..contract.errors import InputError
from ..contract.network import WEIGHTS_SUFFIX, Prediction
from ..processing.network import WEIGHTS_FILTER, training_lines
from ..runtime.language import tr
from . import widgets
from .form import FROM_EXAMPLES, FROM_RESULT, Form
from .results import ResultPanel
from .run import Results


class NetworkPanel(QWidget):
    training_wanted = pyqtSignal()
    prediction_wanted = pyqtSignal()

    def __init__(self, form: Form, results: ResultPanel) -> None:
        super().__init__()
        self._form, self._results, self._unfinished = form, results, ""
        tip = tr("Learn the classes, and save the weights in a file.")
        self.train_button = widgets.button(tr("Train…"), self.training_wanted.emit, tip)
        tip = tr("Classify the cloud from its points alone, with these weights.")
        self.predict_button = widgets.button(tr("Predict"), self.prediction_wanted.emit, tip)
        form.weights.setFilter(WEIGHTS_FILTER)
        form.weights.setToolTip(tr(Prediction.options()["weights"].metadata["help"]))
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addRow(tr("Learn from"), widgets.row(form.teacher, self.train_button))
        layout.addRow(tr("Weights"), widgets.row(form.weights, self.predict_button))

    def training(self) -> Results:
        """The algorithm's parameters, or none if the user names no file. Raises InputError."""
        form, teacher = self._form, self._form.teacher.currentData()
        given = form.shared_parameters("device", "cloud_crs", "units", "height_units", "overwrite")
        if teacher == FROM_RESULT:
            if self._results.layer is None:
                raise InputError(
                    tr("There is no result to learn from; type classes and run first.")
                )
            given |= {"INPUT": self._results.layer.id(), "CLOUD_CRS": None, "UNITS": None}
        else:
            given["INPUT"] = form.cloud_parameter()
        if teacher == FROM_EXAMPLES:
            given |= {"EXAMPLES": form.examples_parameter(), "CLASSES": form.classes.toPlainText()}
            if not given["EXAMPLES"]:
                raise InputError(tr("There are no examples; click some, or choose their layer."))
        home = Path(QgsProject.instance().homePath() or Path.home())
        usual = self._unfinished or str(home / f"weights{WEIGHTS_SUFFIX}")
        path = QFileDialog.getSaveFileName(self, tr("Save the weights"), usual, WEIGHTS_FILTER)[0]
        self._unfinished = path or self._unfinished
        return given | {"INPUT": [given["INPUT"]], "OUTPUT": path} if path else {}

    def show_training(self, results: Results) -> str:
        self._unfinished = ""
        self._form.weights.setFilePath(results["OUTPUT"])
        return widgets.first_lines(training_lines(json.loads(results["SUMMARY"])))

    def prediction(self) -> dict[str, Any]:
        form = self._form
        shared = (name for name in Prediction.options() if name not in ("cloud", "area"))
        where = {"INPUT": form.cloud_parameter(), "AREA": form.area_parameter()}
        return form.shared_parameters(*shared) | where
