"""The "Classify point cloud" algorithm."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterPointCloudLayer,
    QgsProcessingParameterString,
)

from ..contract.class_file import read_classes
from ..contract.job import OPTIONS, Job
from ..contract.scale import metres_per_pixel
from ..runtime.language import number, tr
from .algorithm import EngineAlgorithm
from .camera_inputs import camera_parameters, with_cameras
from .destinations import CloudDestination, resolve_destination, run_to_layer
from .layers import area_parameters, read_area, vector_file
from .ortho_inputs import OrthoInputs
from .parameters import cloud_inputs, option_parameter, read_options
from .rasters import PIXEL

ALGORITHM = "ovsegment:classify"
_MAIN = ("cameras", "images")
_SPECIAL = ("cloud", "output", "ortho", "area", "examples", "overlay")


class ClassifyAlgorithm(EngineAlgorithm):
    task = Job

    def name(self) -> str:
        return "classify"

    def displayName(self) -> str:
        return tr("Classify point cloud")

    def tags(self) -> list[str]:
        return tr("lidar,photogrammetry,segmentation,open vocabulary,text,las").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Labels the points of an aerial cloud from the classes that you type. It needs no "
            "training data.\n"
            "Separate classes with commas, as in: road, grass, tree, building, car. To set a LAS "
            "code, other wordings or a placement, write: grass=3, vehicle: car | truck @ above.\n"
            "For imagery, give oriented photos (a project or camera file of Metashape, "
            "OpenDroneMap, Pix4D, COLMAP and others) or any raster layers as an orthophoto. With "
            "neither, the cloud's own colours serve. The first run downloads 1.6 GB of model "
            "weights.\n"
            "To mend a class, or to teach one that has no word, give points or polygons as "
            "examples, with the class's name in a text field called class.\n"
            "The input is never changed. The result keeps every point and attribute, and comes "
            "with a style that names the classes."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for name in sorted(OPTIONS, key=lambda name: (name == "output", name == "overlay")):
            for parameter in area_parameters() if name == "area" else [job_parameter(name)]:
                self.addParameter(parameter)
            for parameter in camera_parameters() if name == "cameras" else ():
                self.addParameter(parameter)
        self.addOutput(QgsProcessingOutputNumber("POINTS", tr("Points")))
        self.addOutput(QgsProcessingOutputNumber("LABELLED", tr("Points given a class")))
        self.addOutput(QgsProcessingOutputNumber("UNSEEN", tr("Points that no view shows")))
        self.addOutput(QgsProcessingOutputString("SUMMARY", tr("Summary, as JSON")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        plain = [option for name, option in OPTIONS.items() if name not in _SPECIAL]
        options = with_cameras(
            read_options(self, plain, parameters, context), self, parameters, context
        )
        options |= cloud_inputs(self, parameters, context, options)
        options["area"] = read_area(self, parameters, context)
        if parameters.get("EXAMPLES"):
            options["examples"] = vector_file(self, "EXAMPLES", parameters, context)
        self._ortho = OrthoInputs(self, parameters, context, options["cloud_crs"])
        return options

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        # This also asks for the layer to be loaded, which only counts on the task's own context.
        destination = self.parameterAsOutputLayer(parameters, "OUTPUT", context)
        with self.inputs(feedback) as inputs:
            overlay = self.parameterAsFileOutput(parameters, "OVERLAY", context)
            ortho = "\n".join(self._ortho.paths)
            output = resolve_destination(destination, "classified", context)
            job = self.task(output=output, ortho=ortho, overlay=overlay, **inputs).settled()
            with self._ortho.drawn(_finest(job), feedback):
                result = run_to_layer(self, job, destination, context, feedback)
        if result is None:
            return {}
        for entry in result["classes"]:
            text = tr("{name} (code {code}, {placement}): {0} points, {1} m²")
            feedback.pushInfo(text.format(number(entry["points"]), number(entry["area"]), **entry))
        feedback.pushInfo(unseen_text(result))
        drawn = {"OVERLAY": overlay} if overlay and Path(overlay).exists() else {}
        return cloud_outputs(result) | drawn | {"UNSEEN": result["unseen"]}


def cloud_outputs(result: dict[str, Any]) -> dict[str, Any]:
    return {
        "OUTPUT": result["output"],
        "POINTS": result["points"],
        "LABELLED": result["points"] - result["unlabelled"],
        "SUMMARY": json.dumps(result),
    }


def unseen_text(result: dict[str, Any]) -> str:
    shares = (number(100 * result[key] / result["in_area"], 1) for key in ("unseen", "filled"))
    text = tr("No view shows {} % of the points; {} % got their class from geometry.")
    return text.format(*shares)


def _finest(job: Job) -> float:
    """The metres per pixel that imagery must be drawn at."""
    classes = read_classes(job.classes) if job.classes.strip() else []
    return min(
        [job.resolution or PIXEL, *filter(None, (metres_per_pixel(c.scale) for c in classes))]
    )


def job_parameter(name: str) -> QgsProcessingParameterDefinition:
    option, title = OPTIONS[name], tr(OPTIONS[name].metadata["title"])
    if name == "cloud":
        parameter = QgsProcessingParameterPointCloudLayer("INPUT", title)
    elif name == "output":
        parameter = CloudDestination("OUTPUT", title)
    elif name == "classes":
        parameter = QgsProcessingParameterString("CLASSES", title, multiLine=True, optional=True)
    elif name == "examples":
        shapes = [QgsProcessing.SourceType.TypeVectorAnyGeometry]
        parameter = QgsProcessingParameterFeatureSource("EXAMPLES", title, shapes, optional=True)
    elif name == "ortho":
        rasters = QgsProcessing.SourceType.TypeRaster
        parameter = QgsProcessingParameterMultipleLayers("ORTHO", title, rasters, optional=True)
    elif name == "overlay":
        parameter = QgsProcessingParameterFileDestination(
            "OVERLAY", title, "PNG (*.png)", optional=True, createByDefault=False
        )
    else:
        return option_parameter(option, advanced=name not in _MAIN)
    parameter.setHelp(tr(option.metadata["help"]))
    return parameter
