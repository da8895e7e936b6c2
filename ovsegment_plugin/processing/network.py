"""The algorithms that train the 3D network and run it."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
)

from ..contract.classes import NO_CLASS
from ..contract.errors import InputError
from ..contract.network import WEIGHTS_SUFFIX, Prediction, Training
from ..runtime.language import number, tr
from .algorithm import EngineAlgorithm, run_in_engine
from .classify import cloud_outputs, job_parameter
from .destinations import resolve_destination, run_to_layer
from .layers import area_parameters, read_area, vector_file
from .parameters import cloud_inputs, listed, option_parameter, read_options
from .products import class_figures

WEIGHTS_FILTER = f"safetensors (*{WEIGHTS_SUFFIX})"


def training_lines(result: dict[str, Any]) -> list[str]:
    """The validation score, and then a line for each class."""
    miou, count = result["validation_miou"], result["validation_labels"]
    lines = [tr("The labels are too few to hold any out.")]
    if count:
        text = tr("Validation mIoU is {}, on {} labels that were held out.")
        lines = [text.format(number(miou, 1), number(count))]
    for entry in result["classes"]:
        name = tr("No class") if entry["name"] == NO_CLASS else entry["name"]
        score = "" if entry["iou"] is None else f", IoU {number(entry['iou'], 1)}"
        lines.append(f"{name}: {tr('{} labels').format(number(entry['labels']))}{score}")
    return lines


class NetworkAlgorithm(EngineAlgorithm):
    def group(self) -> str:
        return tr("3D network")

    def groupId(self) -> str:
        return "network"


class TrainAlgorithm(NetworkAlgorithm):
    def name(self) -> str:
        return Training.command

    def displayName(self) -> str:
        return tr("Train 3D network")

    def tags(self) -> list[str]:
        return tr("lidar,deep learning,weakly supervised,labels,weights,gta").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Trains a network that classifies clouds with no imagery. It takes a few minutes.\n"
            "It learns from a partly classified cloud, from the confident points of a typed "
            "classification, or from points and polygons with a text field called class. A few "
            "hundred labelled points can be enough.\n"
            "If you cancel, run it again with the same inputs and output to go on from there."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for name in sorted(Training.options(), key=lambda name: name == "output"):
            self.addParameter(self._parameter(name))
        self.addOutput(QgsProcessingOutputNumber("MIOU", tr("Validation mIoU")))
        self.addOutput(QgsProcessingOutputString("SUMMARY", tr("Summary, as JSON")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        special = ("clouds", "examples", "output")
        plain = [option for name, option in Training.options().items() if name not in special]
        options = read_options(self, plain, parameters, context)
        clouds = [
            cloud_inputs(self, {"INPUT": each}, context, options)
            for each in listed(parameters["INPUT"])
        ]
        if parameters.get("EXAMPLES"):
            options["examples"] = vector_file(self, "EXAMPLES", parameters, context)
        # A CRS that was set on one layer says nothing of the others.
        if len(crs := {cloud["cloud_crs"] for cloud in clouds}) == 1:
            options["cloud_crs"] = crs.pop()
        if len(filters := {cloud["filter"] for cloud in clouds}) > 1:
            raise InputError("The layers have different filters; give all the same one, or none.")
        options["filter"] = filters.pop()
        return options | {"clouds": "\n".join(cloud["cloud"] for cloud in clouds)}

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        with self.inputs(feedback) as inputs:
            output = self.parameterAsFileOutput(parameters, "OUTPUT", context)
            result = run_in_engine(Training(output=output, **inputs).settled(), feedback)
        if result is None:
            return {}
        for line in training_lines(result):
            feedback.pushInfo(line)
        scores = {"MIOU": result["validation_miou"], "SUMMARY": json.dumps(result)}
        return {"OUTPUT": result["output"], **scores}

    def _parameter(self, name: str) -> QgsProcessingParameterDefinition:
        option = Training.options()[name]
        title = tr(option.metadata["title"])
        if name == "clouds":
            clouds = QgsProcessing.SourceType.TypePointCloud
            parameter = QgsProcessingParameterMultipleLayers("INPUT", title, clouds)
        elif name == "output":
            parameter = QgsProcessingParameterFileDestination("OUTPUT", title, WEIGHTS_FILTER)
        elif name == "examples":
            parameter = job_parameter(name)
        else:
            return option_parameter(option, advanced=name != "classes")
        parameter.setHelp(tr(option.metadata["help"]))
        return parameter


class PredictAlgorithm(NetworkAlgorithm):
    def name(self) -> str:
        return Prediction.command

    def displayName(self) -> str:
        return tr("Classify with 3D network")

    def tags(self) -> list[str]:
        return tr("lidar,predict,ground,vegetation,building,weights,gta").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Classifies a cloud from its points alone, so it needs no imagery and no download.\n"
            "The built-in weights find ground, vegetation and buildings. For other classes, give "
            "weights from Train 3D network.\n"
            "The input is never changed. The result keeps every point and attribute, and comes "
            "with a style that names the classes."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        options = Prediction.options()
        for name in sorted(options, key=lambda name: name == "output"):
            if name == "weights":
                self.addParameter(option_parameter(options[name]))
            else:
                for parameter in area_parameters() if name == "area" else [job_parameter(name)]:
                    self.addParameter(parameter)
        self.addOutput(QgsProcessingOutputNumber("POINTS", tr("Points")))
        self.addOutput(QgsProcessingOutputNumber("LABELLED", tr("Points given a class")))
        self.addOutput(QgsProcessingOutputString("SUMMARY", tr("Summary, as JSON")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        special = ("cloud", "area", "output")
        plain = [option for name, option in Prediction.options().items() if name not in special]
        options = read_options(self, plain, parameters, context)
        options["area"] = read_area(self, parameters, context)
        return options | cloud_inputs(self, parameters, context, options)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        destination = self.parameterAsOutputLayer(parameters, "OUTPUT", context)
        with self.inputs(feedback) as inputs:
            task = Prediction(
                output=resolve_destination(destination, "predicted", context), **inputs
            ).settled()
            result = run_to_layer(self, task, destination, context, feedback)
        if result is None:
            return {}
        for line in class_figures(result, counted=False):
            feedback.pushInfo(line)
        return cloud_outputs(result)
