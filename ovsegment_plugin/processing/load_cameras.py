"""The "Load cameras" algorithm: positions and footprints as layers."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsFillSymbol,
    QgsGeometry,
    QgsMapLayer,
    QgsPoint,
    QgsPointXY,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterPointCloudLayer,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

from ..contract.camera_options import CameraQuery
from ..runtime.language import tr
from .algorithm import EngineAlgorithm, run_in_engine
from .camera_inputs import camera_parameters, with_cameras
from .destinations import after_loading
from .parameters import cloud_inputs, option_parameter, read_options

_OPTIONS = [o for name, o in CameraQuery.options().items() if name not in ("cloud", "footprints")]
_MAIN = ("cameras", "ground")
# QgsField takes QMetaType from QGIS 3.38 on, and only that in QGIS 4.
_TEXT, _NUMBER = (
    (QMetaType.Type.QString, QMetaType.Type.Double)
    if Qgis.versionInt() >= 33800
    else (QVariant.String, QVariant.Double)
)


class LoadCamerasAlgorithm(EngineAlgorithm):
    def name(self) -> str:
        return "loadcameras"

    def displayName(self) -> str:
        return tr("Load cameras")

    def tags(self) -> list[str]:
        return tr("photos,footprints,orientation,metashape,pix4d,odm,colmap").split(",")

    def shortHelpString(self) -> str:
        return tr(
            "Puts the position and the footprint of each oriented photo on the map, to show "
            "whether the cameras lie over the cloud.\n"
            "Footprints are drawn on level ground: at the height of the cloud, or at the one that "
            "you give. With check points, the log says how far they fall from their pixels."
        )

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        first, *rest = (option_parameter(option, option.name not in _MAIN) for option in _OPTIONS)
        kinds = QgsProcessing.SourceType
        for parameter in (
            first,
            *camera_parameters(),
            QgsProcessingParameterPointCloudLayer("INPUT", tr("Point cloud"), optional=True),
            *rest,
            QgsProcessingParameterFeatureSink(
                "OUTPUT", tr("Camera positions"), kinds.TypeVectorPoint
            ),
            QgsProcessingParameterFeatureSink(
                "FOOTPRINTS", tr("Photo footprints"), kinds.TypeVectorPolygon, optional=True
            ),
        ):
            self.addParameter(parameter)
        self.addOutput(QgsProcessingOutputNumber("PHOTOS", tr("Oriented photos")))

    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        options = read_options(self, _OPTIONS, parameters, context)
        if parameters.get("INPUT"):
            options |= cloud_inputs(self, parameters, context, options)
        return with_cameras(options, self, parameters, context)

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        with self.inputs(feedback) as inputs:
            result = run_in_engine(CameraQuery(footprints=True, **inputs).settled(), feedback)
        if result is None:
            return {}
        if result["rms_px"] is not None:
            feedback.pushInfo(tr("{checks} check points: RMS {rms_px:.2f} px").format(**result))

        fields, crs = QgsFields(), QgsCoordinateReferenceSystem.fromWkt(result["map_crs"] or "")
        for name, kind in (("photo", _TEXT), ("height", _NUMBER), ("tilt", _NUMBER)):
            fields.append(QgsField(name, kind))
        outputs = {"PHOTOS": result["photos"]}
        for name, shape in (("OUTPUT", Qgis.WkbType.PointZ), ("FOOTPRINTS", Qgis.WkbType.Polygon)):
            sink, layer = self.parameterAsSink(parameters, name, context, fields, shape, crs)
            if sink is None:
                continue
            outputs[name] = layer
            for camera in result["cameras"]:
                if (geometry := _geometry(camera, name == "OUTPUT")) is not None:
                    feature = QgsFeature(fields)
                    feature.setGeometry(geometry)
                    feature.setAttributes([camera["name"], camera["position"][2], camera["tilt"]])
                    if not sink.addFeature(feature):
                        raise QgsProcessingException(self.writeFeatureError(sink, parameters, name))
        after_loading(context, outputs.get("FOOTPRINTS", ""), _outline)
        return outputs


def _outline(layer: QgsMapLayer) -> None:
    """Filled footprints would hide each other and the cloud."""
    symbol = QgsFillSymbol.createSimple({"style": "no", "outline_color": "#1f78ff"})
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))


def _geometry(camera: dict[str, Any], position: bool) -> QgsGeometry | None:
    if position:
        return QgsGeometry(QgsPoint(*camera["position"]))
    ring = camera["footprint"]
    return ring and QgsGeometry.fromPolygonXY([[QgsPointXY(*corner) for corner in ring]])
