"""The "Create demo survey" algorithm."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputFile,
    QgsProcessingOutputString,
    QgsProcessingParameterFolderDestination,
)

from ..contract.demo import Demo
from ..runtime.language import tr
from .algorithm import EngineAlgorithm, run_in_engine
from .parameters import option_parameter, read_options

_OPTIONS = [Demo.options()[name] for name in ("size", "seed")]


class DemoAlgorithm(EngineAlgorithm):
    def name(self) -> str:
        return "demo"

    def displayName(self) -> str:
        return tr("Create demo survey")

    def shortHelpString(self) -> str:
        return tr(
            "Generates a small town with a point cloud, photos, cameras and true classes, to try "
            "the other algorithms on."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for option in _OPTIONS:
            self.addParameter(option_parameter(option))
        self.addParameter(QgsProcessingParameterFolderDestination("OUTPUT", tr("Folder")))
        self.addOutput(QgsProcessingOutputFile("CLOUD", tr("Point cloud")))
        self.addOutput(QgsProcessingOutputString("CLASSES", tr("Classes")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        return read_options(self, _OPTIONS, parameters, context)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        folder = self.parameterAsFileOutput(parameters, "OUTPUT", context)
        with self.inputs(feedback) as inputs:
            result = run_in_engine(Demo(folder, survey_only=True, **inputs).settled(), feedback)
        if result is None:
            return {}
        return {"OUTPUT": folder, "CLOUD": result["cloud"], "CLASSES": result["classes"]}
