"""The size of a CRS's units on the ground."""

from __future__ import annotations

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsCsException,
    QgsDistanceArea,
    QgsPointXY,
    QgsUnitTypes,
    QgsVector,
)


def measure_unit(crs: QgsCoordinateReferenceSystem, position: QgsPointXY) -> tuple[float, float]:
    """Return the metres on the ground in one unit of x and of y. With no CRS, they are 1."""
    nominal = QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), Qgis.DistanceUnit.Meters)
    calculator, step = QgsDistanceArea(), 1 / nominal
    calculator.setSourceCrs(crs, QgsCoordinateTransformContext())
    if not crs.isValid() or not calculator.setEllipsoid(crs.ellipsoidAcronym()):
        return nominal, nominal
    ends = (position + QgsVector(step, 0), position + QgsVector(0, step))
    try:
        x, y = (calculator.measureLine(position, end) / step for end in ends)
    except QgsCsException:
        return nominal, nominal
    return (x, y) if x > 0 and y > 0 else (nominal, nominal)
