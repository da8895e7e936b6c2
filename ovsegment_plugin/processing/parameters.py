"""A task's options as Processing parameters, and back."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import MISSING, Field
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsPointCloudLayer,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
    QgsProject,
)

from ..contract.errors import InputError
from ..runtime.language import tr
from .layers import crs_text

_FROM_PRESET = "preset"


def option_parameter(
    option: Field[Any], advanced: bool = False
) -> QgsProcessingParameterDefinition:
    """The parameter for a task's option. It has the option's name, in capitals."""
    parameter = _make_parameter(option)
    parameter.setHelp(tr(option.metadata["help"]))
    if advanced:
        parameter.setFlags(parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return parameter


def read_options(
    algorithm: QgsProcessingAlgorithm,
    wanted: Iterable[Field[Any]],
    values: dict[str, Any],
    context: QgsProcessingContext,
) -> dict[str, Any]:
    """The values of those parameters, as keywords for the task."""
    options: dict[str, Any] = {}
    for option in wanted:
        name, kind = option.name, option.metadata["kind"]
        where = (values, name.upper(), context)
        text = algorithm.parameterAsString(*where).strip()
        if kind == "crs":
            options[name] = crs_text(algorithm.parameterAsCrs(*where))
            if text and not options[name] and isinstance(values.get(name.upper()), str):
                options[name] = text  # The engine says what is wrong with it.
        elif not text or (kind == "choice" and text == _FROM_PRESET):
            options[name] = "" if option.default is MISSING else option.default
        elif kind == "flag":
            options[name] = algorithm.parameterAsBoolean(*where)
        elif kind == "number":
            options[name] = algorithm.parameterAsDouble(*where)
        elif kind == "count":
            options[name] = algorithm.parameterAsInt(*where)
        else:
            options[name] = text
    return options


def names_a_file(value: object) -> bool:
    return isinstance(value, str) and os.path.isfile(value)  # noqa: PTH113 (Path raises on long text)


def names_a_path(value: object) -> bool:
    """A file, or a folder of tiles."""
    if not isinstance(value, str) or not os.path.isdir(value):  # noqa: PTH112
        return names_a_file(value)
    # The name of a layer may also be that of a directory.
    return Path(value).is_absolute() or not QgsProject.instance().mapLayersByName(value)


def listed(value: Any) -> list[Any]:
    """A parameter for several layers also takes a single one."""
    return list(value) if isinstance(value, (list, tuple)) else [value]


def cloud_layer(
    algorithm: QgsProcessingAlgorithm,
    name: str,
    values: dict[str, Any],
    context: QgsProcessingContext,
) -> QgsPointCloudLayer | None:
    no_index = QgsProcessing.LayerOptionsFlag.SkipIndexGeneration
    return algorithm.parameterAsPointCloudLayer(values, name, context, no_index)


def cloud_path(
    algorithm: QgsProcessingAlgorithm,
    name: str,
    values: dict[str, Any],
    context: QgsProcessingContext,
) -> str:
    # A path is taken as it is: QGIS refuses some valid files, and would index the others.
    if names_a_path(values.get(name)):
        return str(Path(values[name]).absolute())
    layer = cloud_layer(algorithm, name, values, context)
    if layer is None:
        raise InputError(f"The cloud {values.get(name)} was not found; choose a layer or a file.")
    if layer.providerType() not in ("copc", "pdal", "vpc", "ept") or not names_a_file(
        layer.source()
    ):
        raise InputError(
            f'The layer "{layer.name()}" is not on this computer; save it as LAS, LAZ or COPC '
            "and choose that."
        )
    return str(Path(layer.source()).absolute())


def read_filter(
    algorithm: QgsProcessingAlgorithm,
    name: str,
    values: dict[str, Any],
    context: QgsProcessingContext,
    expression: str = "",
) -> str:
    """Return `expression`, combined with the filter of the layer in the parameter `name`."""
    layer = None if names_a_path(values[name]) else cloud_layer(algorithm, name, values, context)
    subset = layer.subsetString().strip() if layer else ""
    return f"({subset}) AND ({expression})" if subset and expression else subset or expression


def cloud_inputs(
    algorithm: QgsProcessingAlgorithm,
    values: dict[str, Any],
    context: QgsProcessingContext,
    options: dict[str, Any],
) -> dict[str, str]:
    """Return the cloud in INPUT, and those of `options` that its layer adds to: CRS and filter."""
    inputs = {"cloud": cloud_path(algorithm, "INPUT", values, context)}
    if "filter" in options:
        inputs["filter"] = read_filter(algorithm, "INPUT", values, context, options["filter"])
    if "cloud_crs" in options:
        inputs["cloud_crs"] = options["cloud_crs"]
        if not (options["cloud_crs"] or names_a_path(values["INPUT"])):
            inputs["cloud_crs"] = _read_assigned_crs(
                cloud_layer(algorithm, "INPUT", values, context)
            )
    return inputs


def _read_assigned_crs(layer: QgsPointCloudLayer) -> str:
    """QGIS may give a layer with no CRS that of the project, which is in degrees by default."""
    crs, extent = layer.crs(), layer.extent()
    is_plausible = not crs.isGeographic() or max(extent.width(), extent.height()) < 1
    return crs_text(crs) if crs != layer.dataProvider().crs() and is_plausible else ""


def _make_parameter(option: Field[Any]) -> QgsProcessingParameterDefinition:
    kind, choices = option.metadata["kind"], list(option.metadata["choices"])
    named = (option.name.upper(), tr(option.metadata["title"]))
    if kind in ("path", "file"):
        kinds = QgsProcessingParameterFile.Behavior
        behavior = kinds.Folder if kind == "path" else kinds.File
        return QgsProcessingParameterFile(*named, behavior=behavior, optional=True)
    if kind == "crs":
        return QgsProcessingParameterCrs(*named, optional=True)
    if kind == "choice":
        return QgsProcessingParameterEnum(
            *named,
            options=choices if option.default else [_FROM_PRESET, *choices],
            defaultValue=option.default or _FROM_PRESET,
            usesStaticStrings=True,
        )
    if kind == "flag":
        return QgsProcessingParameterBoolean(*named, defaultValue=option.default)
    if kind in ("number", "count"):
        types = QgsProcessingParameterNumber.Type
        return QgsProcessingParameterNumber(
            *named,
            type=types.Double if kind == "number" else types.Integer,
            defaultValue=option.default,
            optional=True,
            minValue=0,
        )
    return QgsProcessingParameterString(*named, defaultValue=option.default or None, optional=True)
