"""Moves cameras from their own frame into a cloud's."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyproj
from pyproj.crs import GeographicCRS

from ...contract.errors import InputError
from ..cloud.crs import Frame
from ..cloud.units import compute_ground_scale, get_crs_units
from .camera import Camera
from .camera_set import CameraSet, utm_crs

Move = Callable[[np.ndarray], np.ndarray]


def to_frame(
    found: CameraSet, crs: pyproj.CRS | None, frame: Frame, middle: np.ndarray
) -> list[Camera]:
    """The cameras in the local `frame` of a cloud in `crs`.

    A cloud with no CRS is taken to be in whichever likely one brings the cameras to its `middle`.
    """
    centres = np.array([camera.centre for camera in found.cameras])
    choices = [_move(found, target, frame) for target in ([crs] if crs else likely_crs(found))]
    move, units = min(
        choices,
        key=lambda choice: np.nan_to_num(
            np.linalg.norm(np.median(choice[0](centres), axis=0) - middle), nan=np.inf
        ),
    )
    moved = move(centres)
    if not np.isfinite(moved).all():
        raise InputError(
            f"The cameras in {found.file} lie outside the area of the cloud's CRS; give their own "
            "CRS."
        )
    if units is None:
        return [replace(camera, centre=centre) for camera, centre in zip(found.cameras, moved)]
    # A map turns and stretches a little, so each camera takes that on as it is where it stands.
    steps = [(move(centres + step) - move(centres - step)) / 2 for step in np.diag(1 / units)]
    undo = np.linalg.inv(np.stack(steps, axis=-1))
    return [
        replace(camera, rotation=camera.rotation @ turn, centre=centre)
        for camera, turn, centre in zip(found.cameras, undo, moved)
    ]


def likely_crs(found: CameraSet) -> list[pyproj.CRS | None]:
    """What a cloud made with these cameras is usually in, best first. None is their own frame."""
    if not found.to_geodetic or not found.crs:
        return [None]
    longitude, latitude, _ = found.to_geodetic(found.cameras[0].centre[None])[0]
    zone = [utm_crs(longitude, latitude)] if np.isfinite(longitude) else []
    return [*[found.crs] * found.crs.is_projected, *zone, None]


def _move(
    found: CameraSet, target: pyproj.CRS | None, frame: Frame
) -> tuple[Move, np.ndarray | None]:
    """From the cameras' frame to the local one, and the metres in the former's units.

    Those are None if the two frames have the same axes.
    """
    source, to_geodetic = found.crs, found.to_geodetic
    if source is None and target and target.is_geographic:
        raise InputError(
            f"The cloud is in degrees, and the cameras in {found.file} state no CRS; give theirs "
            "with --crs."
        )
    if source is None or target is None:
        return frame.world_to_local, None
    plan, units = _plan(source), get_crs_units(source)
    if not to_geodetic:
        units = compute_ground_scale(source, units, found.cameras[0].centre)
    same = not to_geodetic and _unbound(plan).equals(
        _unbound(_plan(target)), ignore_axis_order=True
    )
    # Heights change only between two stated datums. Else they are taken to be the cloud's kind.
    spatial = source if len(source.axis_info) > 2 and source != target else None
    if to_geodetic:
        plan = plan if plan.is_geographic else GeographicCRS(datum=_unbound(plan).datum)
        units, spatial = np.ones(3), plan.to_3d()
    elif same and len(source.axis_info) == 2:
        units[2] = frame.metres_per_unit[2]
    try:
        across = pyproj.Transformer.from_crs(plan, _plan(target), always_xy=True)
        upward = None
        if spatial and target.is_compound:
            upward = pyproj.Transformer.from_crs(spatial, target, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise InputError(
            f"The cameras in {found.file} cannot be moved from {source.name} to {target.name}; "
            "export them in the cloud's CRS."
        ) from error

    def move(xyz: np.ndarray) -> np.ndarray:
        x, y, z = (to_geodetic(xyz) if to_geodetic else xyz).T
        z = (
            upward.transform(x, y, zz=z)[-1]
            if upward
            else z * (units[2] / frame.metres_per_unit[2])
        )
        x, y = (x, y) if same else across.transform(x, y)
        return frame.world_to_local(np.column_stack([x, y, z]))

    return move, None if same else units


def _plan(crs: pyproj.CRS) -> pyproj.CRS:
    """The horizontal part, with any shift to WGS 84 that comes with it."""
    crs = crs.sub_crs_list[0] if crs.is_compound else crs
    return crs if crs.is_geocentric else crs.to_2d()


def _unbound(crs: pyproj.CRS) -> pyproj.CRS:
    return crs.source_crs if crs.is_bound and crs.source_crs else crs
