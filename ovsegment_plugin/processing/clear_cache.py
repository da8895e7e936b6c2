"""The "Clear feature cache" algorithm."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingFeedback, QgsProcessingOutputNumber

from ..contract.cache_options import CacheQuery
from ..runtime.language import tr
from .algorithm import EngineAlgorithm, run_in_engine
from .parameters import option_parameter, read_options

_FOLDER = CacheQuery.options()["cache"]


class ClearCacheAlgorithm(EngineAlgorithm):
    def name(self) -> str:
        return "clearcache"

    def displayName(self) -> str:
        return tr("Clear feature cache")

    def shortHelpString(self) -> str:
        return tr(
            "Frees the disk space of the encoded tiles that make a second run fast. Downloaded "
            "models, results and any other files stay. Leave the folder empty for the usual cache."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.addParameter(option_parameter(_FOLDER))
        self.addOutput(QgsProcessingOutputNumber("MEGABYTES", tr("Megabytes freed")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        return read_options(self, [_FOLDER], parameters, context)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        with self.inputs(feedback) as inputs:
            result = run_in_engine(CacheQuery(clear=True, **inputs).settled(), feedback)
        if result is None:
            return {}
        megabytes = result["bytes"] / 1e6
        feedback.pushInfo(tr("Freed {:,.0f} MB in {}.").format(megabytes, result["folder"]))
        return {"MEGABYTES": megabytes}
