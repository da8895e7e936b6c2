"""The algorithm behind the panel's preview."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingContext

from ..contract.outputs import index_path
from ..contract.preview import Preview
from ..runtime.language import tr
from .classify import ClassifyAlgorithm
from .parameters import cloud_layer, names_a_path

_SLOW_TO_READ = 3_000_000  # points


class PreviewAlgorithm(ClassifyAlgorithm):
    task = Preview

    def name(self) -> str:
        return "preview"

    def displayName(self) -> str:
        return tr("Preview classification")

    def shortHelpString(self) -> str:
        return tr(
            "Classifies a small area from one view of each surface, and writes only its points. "
            "It is for trying wordings before a full run."
        )

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        """A large LAS or LAZ is read from QGIS's index of it, if that is current."""
        inputs = super().read_inputs(parameters, context)
        if names_a_path(parameters["INPUT"]):
            return inputs
        layer, cloud = cloud_layer(self, "INPUT", parameters, context), Path(inputs["cloud"])
        if layer and layer.providerType() == "pdal" and layer.dataProvider().hasValidIndex():
            index = index_path(cloud)
            current = index.exists() and index.stat().st_mtime >= cloud.stat().st_mtime
            if current and layer.pointCount() > _SLOW_TO_READ:
                inputs["cloud"] = str(index)
        return inputs
