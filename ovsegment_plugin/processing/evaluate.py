"""The "Evaluate classification" algorithm."""

from __future__ import annotations

import html
import re
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterPointCloudLayer,
)

from ..contract.atomic_write import publish_files
from ..contract.errors import InputError
from ..contract.evaluation import Evaluation
from ..runtime.language import tr, translated
from .algorithm import EngineAlgorithm, run_in_engine
from .layers import vector_file
from .parameters import cloud_path, option_parameter, read_filter, read_options

_OPTIONS = [
    Evaluation.options()[name]
    for name in ("merge", "ignore", "distance", "filter", "reference_filter", "overwrite")
]


class EvaluateAlgorithm(EngineAlgorithm):
    def name(self) -> str:
        return "evaluate"

    def displayName(self) -> str:
        return tr("Evaluate classification")

    def tags(self) -> list[str]:
        return tr("accuracy,assessment,iou,f1,confusion matrix,validation").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Compares a classified cloud with a reference cloud or with reference polygons. It "
            "gives IoU, F1, precision and recall for each class, a confusion matrix, and a report "
            "with maps of the result, the reference and the errors.\n"
            "A reference cloud may be in any point order, and is compared by LAS code. Polygons "
            "hold a class name or code, and apply to every point above or below them.\n"
            "If the reference has one class for several of yours, merge them, as in: "
            "ground: road | grass."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        polygons = [QgsProcessing.SourceType.TypeVectorPolygon]
        for parameter in (
            QgsProcessingParameterPointCloudLayer("INPUT", tr("Classified cloud")),
            QgsProcessingParameterPointCloudLayer(
                "REFERENCE", tr("Reference cloud"), optional=True
            ),
            QgsProcessingParameterFeatureSource(
                "POLYGONS", tr("Reference polygons"), polygons, optional=True
            ),
            QgsProcessingParameterField(
                "FIELD",
                tr("Class field"),
                Evaluation.field,
                parentLayerParameterName="POLYGONS",
                optional=True,
            ),
            *(
                option_parameter(option, option.name not in ("merge", "ignore"))
                for option in _OPTIONS
            ),
            QgsProcessingParameterFileDestination(
                "OUTPUT", tr("Report"), "HTML (*.html)", optional=True
            ),
            QgsProcessingParameterFileDestination(
                "SCORES", tr("Scores"), "JSON (*.json)", optional=True, createByDefault=False
            ),
        ):
            self.addParameter(parameter)
        self.addOutput(QgsProcessingOutputNumber("MIOU", tr("Mean IoU (%)")))
        self.addOutput(QgsProcessingOutputNumber("ACCURACY", tr("Accuracy (%)")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        inputs = read_options(self, _OPTIONS, parameters, context)
        inputs["result"] = cloud_path(self, "INPUT", parameters, context)
        inputs["filter"] = read_filter(self, "INPUT", parameters, context, inputs["filter"])
        if bool(parameters.get("REFERENCE")) == bool(parameters.get("POLYGONS")):
            raise InputError("Choose either a reference cloud or reference polygons.")
        if parameters.get("REFERENCE"):
            arguments = (self, "REFERENCE", parameters, context)
            inputs["reference_filter"] = read_filter(*arguments, inputs["reference_filter"])
            return inputs | {"reference": cloud_path(*arguments)}
        path = vector_file(self, "POLYGONS", parameters, context)
        field = self.parameterAsString(parameters, "FIELD", context) or Evaluation.field
        return inputs | {"reference": path, "field": field}

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        report, scores = (
            self.parameterAsFileOutput(parameters, name, context) for name in ("OUTPUT", "SCORES")
        )
        with self.inputs(feedback) as inputs:
            task = Evaluation(report=report, scores=scores, **inputs).settled()
            result = run_in_engine(task, feedback)
        if result is None:
            return {}
        for entry in result["classes"]:
            feedback.pushInfo(tr("{name}: IoU {iou:.1f}, F1 {f1:.1f}").format(**entry))
        if report:
            translate_report(Path(report))
        files = {name: path for name, path in (("OUTPUT", report), ("SCORES", scores)) if path}
        return {**files, "MIOU": result["miou"], "ACCURACY": result["accuracy"]}


def translate_report(report: Path) -> None:
    """The engine marks its own words as English. Users' text is escaped, so it has no such mark."""

    def in_own_language(span: re.Match[str]) -> str:
        english = html.unescape(span[1])
        own = tr(english) if tr(english) != english else translated(english)
        return span[0] if own == english else html.escape(own)

    page = re.sub('<span lang="en">([^<]*)</span>', in_own_language, report.read_bytes().decode())
    publish_files({report: page.encode()})
