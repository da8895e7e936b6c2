"""The Processing provider."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..runtime.interpreter import PLUGIN_FOLDER
from .classify import ClassifyAlgorithm
from .clear_cache import ClearCacheAlgorithm
from .demo import DemoAlgorithm
from .evaluate import EvaluateAlgorithm
from .example_model import ExampleModel
from .load_cameras import LoadCamerasAlgorithm
from .network import PredictAlgorithm, TrainAlgorithm
from .preview import PreviewAlgorithm
from .products import ProductAlgorithm


def icon() -> QIcon:
    return QIcon(str(PLUGIN_FOLDER / "resources" / "icon.svg"))


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "ovsegment"

    def name(self) -> str:
        return "OV Segment"

    def icon(self) -> QIcon:
        return icon()

    def loadAlgorithms(self) -> None:
        self.addAlgorithm(ClassifyAlgorithm())
        for algorithm in (PreviewAlgorithm, EvaluateAlgorithm, *ProductAlgorithm.__subclasses__()):
            self.addAlgorithm(algorithm())
        for algorithm in (TrainAlgorithm, PredictAlgorithm):
            self.addAlgorithm(algorithm())
        for algorithm in (LoadCamerasAlgorithm, DemoAlgorithm, ClearCacheAlgorithm):
            self.addAlgorithm(algorithm())
        self.add_example_model()

    def add_example_model(self) -> None:
        """Its steps are looked up in the registry, so this waits until the provider is there."""
        if QgsApplication.processingRegistry().providerById(self.id()):
            self.addAlgorithm(ExampleModel())
            self.algorithmsLoaded.emit()

    def isSupportedOutputValue(self, value: Any, parameter: Any, context: Any) -> tuple[bool, str]:
        """QGIS would refuse site.v2.laz, and its own batch names. The job checks the name."""
        return True, ""

    # A model's temporary outputs take their format from these.
    def defaultVectorFileExtension(self, hasGeometry: bool = True) -> str:
        return "gpkg"

    def defaultRasterFileExtension(self) -> str:
        return "tif"

    def defaultPointCloudFileExtension(self) -> str:
        return "copc.laz"

    def supportedOutputPointCloudLayerExtensions(self) -> list[str]:
        return ["copc.laz", "laz", "las"]
