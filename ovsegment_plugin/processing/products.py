"""The algorithms that make deliverables from a classified cloud."""

from __future__ import annotations

import json
from dataclasses import MISSING
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterPointCloudLayer,
    QgsProcessingParameterString,
)

from ..contract.products import Extract, Map, Objects, Polygons, Product, Raster, Recode
from ..runtime.language import number, tr
from .algorithm import EngineAlgorithm
from .destinations import (
    CloudDestination,
    GeoPackageDestination,
    GeoTiffDestination,
    resolve_destination,
    run_to_layer,
)
from .layers import area_parameters, read_area
from .parameters import cloud_inputs, option_parameter, read_options

_ADVANCED_OPTIONS = ("cloud_crs", "units", "height_units", "filter", "overwrite")
_TOTALS = {"TOTAL_AREA": "area", "COUNT": "count"}


def class_figures(result: dict[str, Any], counted: bool) -> list[str]:
    """A line for each class. The number of its shapes matters only if things were `counted`."""
    units = {"count": tr("{} found")} if counted else {}
    units |= {"points": tr("{} points"), "area": "{} m²"}
    return [
        f"{entry['name']}: "
        + ", ".join(text.format(number(entry[key])) for key, text in units.items() if key in entry)
        for entry in result["classes"]
    ]


class ProductAlgorithm(EngineAlgorithm):
    task: ClassVar[type[Product]]
    destination: ClassVar[Any]

    def name(self) -> str:
        return self.task.command

    def group(self) -> str:
        return tr("Deliverables")

    def groupId(self) -> str:
        return "deliverables"

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        options = self.task.options()
        for name in sorted(options, key=lambda name: (name == "output", name in _ADVANCED_OPTIONS)):
            for parameter in area_parameters() if name == "area" else [self._parameter(name)]:
                self.addParameter(parameter)
        self.addOutput(QgsProcessingOutputString("SUMMARY", tr("Summary, as JSON")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        plain = [
            o for o in self.task.options().values() if o.name not in ("cloud", "output", "area")
        ]
        options = read_options(self, plain, parameters, context)
        if issubclass(self.task, Map):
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
            output = resolve_destination(destination, self.name(), context)
            task = self.task(output=output, **inputs).settled()
            result = run_to_layer(self, task, destination, context, feedback)
        if result is None:
            return {}
        for line in class_figures(result, counted=self.task is Objects):
            feedback.pushInfo(line)
        totals = {
            output.name(): sum(entry[_TOTALS[output.name()]] for entry in result["classes"])
            for output in self.outputDefinitions()
            if output.name() in _TOTALS
        }
        return {"OUTPUT": result["output"], "SUMMARY": json.dumps(result), **totals}

    def _parameter(self, name: str) -> QgsProcessingParameterDefinition:
        option = self.task.options()[name]
        title = tr(option.metadata["title"])
        if name == "cloud":
            parameter = QgsProcessingParameterPointCloudLayer("INPUT", title)
        elif name == "output":
            parameter = self.destination("OUTPUT", title)
        elif option.default is MISSING:
            parameter = QgsProcessingParameterString(name.upper(), title)
        else:
            return option_parameter(option, advanced=name in _ADVANCED_OPTIONS)
        parameter.setHelp(tr(option.metadata["help"]))
        return parameter


class RasterAlgorithm(ProductAlgorithm):
    task, destination = Raster, GeoTiffDestination

    def displayName(self) -> str:
        return tr("Class raster")

    def tags(self) -> list[str]:
        return tr("geotiff,land cover,categorical,map").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Makes a GeoTIFF whose cells hold LAS codes, with the classes' names and colours.\n"
            "A cell takes the class that covers most of it from above. Codes are never averaged, "
            "and small gaps between points are filled."
        )


class PolygonsAlgorithm(ProductAlgorithm):
    task, destination = Polygons, GeoPackageDestination

    def displayName(self) -> str:
        return tr("Class polygons")

    def tags(self) -> list[str]:
        return tr("vectorize,area,land cover,paved").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Makes polygons of the classes as seen from above, each with its area in square "
            "metres. They neither overlap nor leave slivers.\n"
            "The GeoPackage also holds their style, and a table of totals for each class."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        super().initAlgorithm(configuration)
        self.addOutput(QgsProcessingOutputNumber("TOTAL_AREA", tr("Total area (m²)")))


class ObjectsAlgorithm(ProductAlgorithm):
    task, destination = Objects, GeoPackageDestination

    def displayName(self) -> str:
        return tr("Count objects")

    def tags(self) -> list[str]:
        return tr("footprints,instances,height,cars,trees,buildings").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Finds each car, tree, building or other object, with its footprint, length, width and "
            "height above the ground. Things of one class that touch count as one.\n"
            "The GeoPackage also holds their style, and a table of totals for each class."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        super().initAlgorithm(configuration)
        self.addOutput(QgsProcessingOutputNumber("COUNT", tr("Objects")))


class ExtractAlgorithm(ProductAlgorithm):
    task, destination = Extract, CloudDestination

    def displayName(self) -> str:
        return tr("Extract classes")

    def tags(self) -> list[str]:
        return tr("filter,select,remove").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Writes the points of some classes, or of all but those, to a new cloud.\n"
            "Every attribute is kept, extra dimensions included, and so are the names and colours."
        )


class RecodeAlgorithm(ProductAlgorithm):
    task, destination = Recode, CloudDestination

    def displayName(self) -> str:
        return tr("Merge or recode classes")

    def tags(self) -> list[str]:
        return tr("reclassify,rename,combine").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Writes a new cloud with classes merged, renamed or given other codes. Separate rules "
            "with commas, as in: paved: road | path = 11, car = 70, vehicle: truck.\n"
            "Every other attribute is kept, extra dimensions included."
        )
