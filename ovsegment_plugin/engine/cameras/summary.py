"""What `ovsegment cameras` reports."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.camera_options import CameraQuery, parse_offset
from ...contract.cloud_options import CloudOptions
from ..cloud.crs import Frame
from ..cloud.tiles import open_cloud
from ..cloud.units import compute_ground_scale, get_crs_units
from ..reporting import Reporter
from .camera_set import CameraSet
from .checks import residuals
from .footprints import map_cameras
from .formats.sources import Sources
from .frames import likely_crs, to_frame
from .reading import read_cameras


def describe_cameras(query: CameraQuery, report: Reporter, *_: object) -> dict[str, Any]:
    """Bounds and check points are in the cameras' own frame."""
    sources = Sources(query, lenient=not query.check)
    found = read_cameras(query, sources)
    if sources.fault:
        report.warn(str(sources.fault))
    cameras = found.cameras
    centres = np.array([camera.centre for camera in cameras])
    lenses = {camera.lens for camera in cameras if camera.lens.width}
    name = found.crs and (":".join(found.crs.to_authority() or ()) or found.crs.name)
    return {
        "format": found.format,
        "file": str(found.file),
        "photos": len(cameras),
        "unoriented": found.skipped,
        "sizes": sorted({f"{lens.width} x {lens.height}" for lens in lenses}),
        "bounds": [centres.min(axis=0).tolist(), centres.max(axis=0).tolist()],
        "crs": f"a Cartesian frame on {name}"
        if found.to_geodetic and found.crs and not found.crs.is_geocentric
        else name,
        **(residuals(cameras, Path(query.check)) if query.check else {"rms_px": None}),
        **(_on_map(found, query, report) if query.footprints else {}),
        "warnings": report.warnings,
    }


def _on_map(found: CameraSet, query: CameraQuery, report: Reporter) -> dict[str, Any]:
    ground, middle = query.ground, np.zeros(3)
    crs = likely_crs(found)[0] or (None if found.to_geodetic else found.crs)
    scale = get_crs_units(crs)
    if not found.to_geodetic:
        scale = compute_ground_scale(crs, scale, found.cameras[0].centre)
    frame = Frame(np.zeros(3), scale)
    if query.cloud:
        cloud = open_cloud(Path(query.cloud), CloudOptions.from_task(query), report)
        sample = cloud.world(next(cloud.chunks()))
        if cloud.crs:
            crs, frame = cloud.crs, Frame(np.zeros(3), cloud.metres_per_unit)
        ground = float(np.median(sample[:, 2])) if ground is None else ground
    if ground is None:
        report.warn("Footprints need the height of the ground; give a cloud or that height.")
    offset = np.array(parse_offset(query.offset))
    cameras = [replace(c, centre=c.centre + offset) for c in to_frame(found, crs, frame, middle)]
    height = None if ground is None else ground * frame.metres_per_unit[2]
    return {"map_crs": crs and crs.to_wkt(), "cameras": map_cameras(cameras, frame, height)}
