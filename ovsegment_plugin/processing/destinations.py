"""Where results go, and which file QGIS then loads."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingParameterPointCloudDestination,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterVectorDestination,
)

from ..contract.errors import InputError
from ..contract.outputs import is_tiled
from ..contract.products import Map
from ..runtime.language import tr
from .algorithm import EngineAlgorithm, run_in_engine
from .layers import temporary_file
from .replaced_outputs import choose_output_path, load_style

FILE_FILTER = "COPC (*.copc.laz);;LAZ (*.laz);;LAS (*.las);;VPC (*.vpc)"


def _destination(stock: Any, extension: str, file_filter: str) -> Any:
    """The stock parameters offer formats that the engine does not write, and for clouds only .las,
    which QGIS cannot draw until it has indexed it.
    """

    class Destination(stock):
        def clone(self) -> Destination:
            twin = Destination(self.name(), self.description())
            twin.setHelp(self.help())
            return twin

        def defaultFileExtension(self) -> str:
            return extension

        def createFileFilter(self) -> str:
            return file_filter

    return Destination


CloudDestination = _destination(
    QgsProcessingParameterPointCloudDestination, "copc.laz", FILE_FILTER
)
GeoTiffDestination = _destination(QgsProcessingParameterRasterDestination, "tif", "GeoTIFF (*.tif)")
GeoPackageDestination = _destination(
    QgsProcessingParameterVectorDestination, "gpkg", "GeoPackage (*.gpkg)"
)


class _Afterwards(QgsProcessingLayerPostProcessorInterface):
    # QGIS keeps only the C++ half, and the algorithm is gone by the time that a layer loads.
    waiting: ClassVar[set[_Afterwards]] = set()

    def __init__(self, action: Callable[[Any], object]) -> None:
        super().__init__()
        self._action = action
        self.waiting.add(self)

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        self._action(layer)
        self.waiting.discard(self)


def after_loading(
    context: QgsProcessingContext, output: str, action: Callable[[Any], object]
) -> None:
    """Call `action` with the layer of `output`, if QGIS is to load it."""
    if context.willLoadLayerOnCompletion(output):
        context.layerToLoadOnCompletionDetails(output).setPostProcessor(_Afterwards(action))


def load_instead(context: QgsProcessingContext, destination: str, written: str | None) -> None:
    """If QGIS is to load `destination`, have it load what was `written`, or nothing."""
    to_load = context.layersToLoadOnCompletion()
    details = to_load.pop(destination, None)
    if written and details is not None:
        to_load[written] = details
    context.setLayersToLoadOnCompletion(to_load)


def resolve_destination(destination: str, name: str, context: QgsProcessingContext) -> str:
    """Return the path for Processing's `destination`. A memory layer becomes a temporary file."""
    if destination.startswith("memory:"):
        return str(temporary_file(name, context))
    if re.match(r"[a-z]{2,}:", destination):
        raise InputError(
            f"The output {destination.partition(':')[0]}:… is a database or service; choose a file."
        )
    return destination


def run_to_layer(
    algorithm: EngineAlgorithm,
    task: Any,
    destination: str,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> dict[str, Any] | None:
    """Run a settled task that has a `cloud` and an `output`, and have QGIS load that styled."""
    requested = Path(task.output)
    writes_tiles = is_tiled(Path(task.cloud)) and not (
        task.command == "preview" or isinstance(task, Map)
    )
    output = choose_output_path(requested, writes_tiles, algorithm.open_paths)
    is_replacement = output.is_file()
    result = run_in_engine(replace(task, output=str(output)), feedback)
    is_loadable = result is not None and result.get("points") != 0
    load_instead(context, destination, result["output"] if result and is_loadable else None)
    if result is None:
        return None
    # Processing loads no style for maps and virtual clouds, and QGIS finds only a.qml by itself.
    after_loading(context, result["output"], lambda layer: load_style(layer, result.get("style")))
    if is_replacement:
        algorithm.replaced_result = result
    if output != requested:
        text = tr("QGIS would show the earlier content of {}, so the result is named {}.")
        feedback.pushWarning(text.format(requested.name, output.name))
    return result
