"""The model that ships with the plugin, as an algorithm of its provider."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingModelAlgorithm

from ..runtime.interpreter import PLUGIN_FOLDER
from ..runtime.language import tr
from .algorithm import check_parameter_values


class ExampleModel(QgsProcessingModelAlgorithm):
    def __init__(self) -> None:
        super().__init__()
        self.fromFile(str(PLUGIN_FOLDER / "resources" / "classify_count_map.model3"))
        for parameter in self.parameterDefinitions():
            parameter.setDescription(tr(parameter.description()))

    def createInstance(self) -> ExampleModel:
        return ExampleModel()

    def checkParameterValues(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> tuple[bool, str]:
        return check_parameter_values(self, parameters, context)

    def name(self) -> str:
        return "classifycountmap"

    def displayName(self) -> str:
        return tr("Classify, count and map")

    def group(self) -> str:
        return tr("Deliverables")

    def groupId(self) -> str:
        return "deliverables"

    def shortHelpString(self) -> str:
        return tr(self.helpContent()["ALG_DESC"])
