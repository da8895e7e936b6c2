"""The check stage: makes a job's views, and reads their pictures before any model runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ...contract.camera_options import parse_offset
from ...contract.errors import InputError
from ...contract.job import Job
from ...contract.scale import usual_resolution
from ..cameras.camera import Camera
from ..cameras.camera_set import CameraSet
from ..cameras.formats.sources import Sources
from ..cameras.frames import to_frame
from ..cameras.reading import read_cameras
from ..cloud.blocks import IndexedCloud
from ..jit import CORES
from ..reporting import Reporter
from ..running.identity import digest
from .files import PictureFiles, find_photo_folder
from .ortho import Orthophoto, OrthoPicture, find_rasters
from .overhead import TOP, cover, looking
from .photos import Photo
from .picture import Picture
from .rendered import RenderedPicture
from .tiles import MAX_ENLARGEMENT
from .view import View, cameras_on_cloud

_SPARSE = 1.0  # metres between points
OBLIQUES = [looking(heading, 45) for heading in (0, 90, 180, 270)]


class Imagery:
    """What a job looks at. Making one reads what needs no cloud, so that faults show early."""

    def __init__(self, job: Job, report: Reporter) -> None:
        self._job, self._report = job, report
        self._offset = np.array(parse_offset(job.offset))
        self._rasters = find_rasters(job.orthophotos(), job.band_numbers())
        self.cameras: CameraSet | None = None
        self.kind = "orthophoto" if job.ortho else "photos" if job.cameras else "rendered"
        if job.cameras:
            self.cameras = found = read_cameras(job, Sources(job, job.masks))
            names = [camera.name for camera in found.cameras]
            self.folder = find_photo_folder(job.masks or job.images, found.file, names)
            if found.skipped:
                report.warn(f"{found.skipped} photos in {found.file.name} have no orientation.")

    def identity(self, views: Sequence[View]) -> str:
        """It changes with any camera or picture."""
        files = [path for raster in self._rasters for path in raster.files()]
        files += [path for view in views for path in view.picture.files]
        return digest([*files, *(view.camera.packed for view in views)])

    def resolution(self, cloud: IndexedCloud) -> float:
        """Within limits, the model sees the ground as finely as the cloud samples it."""
        if self._job.resolution or self.cameras:
            return self._job.resolution or usual_resolution(cloud.spacing, photos=True)
        # Pixels far finer than the points would cost a tile for every few of them.
        return max(usual_resolution(cloud.spacing, photos=False), _gaps(cloud) / 10)

    def views(self, cloud: IndexedCloud, work: Path, finest: float = np.inf) -> list[View]:
        """Views that are drawn get pixels fine enough for a class that wants the `finest`."""
        pixel = min(self.resolution(cloud), MAX_ENLARGEMENT * finest)
        if self.cameras:
            seen = self._photos(self.cameras, cloud)
        elif self._rasters:
            seen = [(camera, pixel, picture) for camera, picture in self._orthophotos(cloud, pixel)]
        else:
            _check_colour(cloud)
            if (gaps := _gaps(cloud)) > _SPARSE:
                self._report.warn(
                    f"The points lie about {gaps:.1f} m apart, so their colours show little; give "
                    "photos or an orthophoto."
                )
            # LiDAR takes its colours from an orthophoto, and from the side they are only streaks.
            cameras = enumerate(
                cover(cloud, [TOP] if cloud.has_echoes else [TOP, *OBLIQUES], pixel)
            )
            seen = [(c, pixel, RenderedPicture(cloud, c, work / f"view-{n}")) for n, c in cameras]
        views = [View(*parts, work / f"view-{number}") for number, parts in enumerate(seen)]
        for view in views:
            view.folder.mkdir(exist_ok=True)
        return views

    def _photos(self, found: CameraSet, cloud: IndexedCloud) -> list[tuple[Camera, float, Picture]]:
        """A camera that does not see the cloud needs no picture."""
        middle = np.median(cloud.sample, axis=0) if len(cloud.sample) else np.zeros(3)
        cameras = to_frame(found, cloud.source.crs, cloud.frame, middle - self._offset)
        cameras = [replace(camera, centre=camera.centre + self._offset) for camera in cameras]
        seeing = cameras_on_cloud(cameras, cloud, found.file)
        files = PictureFiles(self.folder, bool(self._job.masks))
        paths = files.find_all([camera.name for camera, _ in seeing])
        photos = [Photo(path, camera) for (camera, _), path in zip(seeing, paths)]
        if not self._job.masks:  # A photo that was replaced since a stop is checked anew.
            names = digest(photo.path for photo in photos)
            cloud.crew.run(
                f"photos {names}", Photo.check, photos, self._report.span("check", 0, 0.5), CORES
            )
        return [(camera, pixel, photo) for (camera, pixel), photo in zip(seeing, photos)]

    def _orthophotos(self, cloud: IndexedCloud, pixel: float) -> list[tuple[Camera, Picture]]:
        sources = [Orthophoto(raster, cloud, self._offset) for raster in self._rasters]
        views = [(camera, OrthoPicture(sources, camera)) for camera in cover(cloud, [TOP], pixel)]
        empty = [
            picture.gaps((128, 128)).all()
            for _, picture in self._report.each("check", views, 0, 0.5)
        ]
        if all(empty):
            raise InputError(
                f"The orthophoto {self._rasters[0].path} has no data over the cloud; check that "
                "they show the same place, and that each states its true CRS."
            )
        return [view for view, blank in zip(views, empty) if not blank]


def _gaps(cloud: IndexedCloud) -> float:
    """The usual metres between points in plan, which unlike `spacing` has no upper limit."""
    if cloud.spacing < _SPARSE or len(cloud.sample) < 2:
        return cloud.spacing
    wanted = sum(int(block.load("in_area").sum()) for block in cloud.blocks)
    nearest = KDTree(cloud.sample[:, :2]).query(cloud.sample[:5000, :2], 2)[0][:, 1]
    return max(cloud.spacing, 2 * float(np.median(nearest)) * (len(cloud.sample) / wanted) ** 0.5)


def _check_colour(cloud: IndexedCloud) -> None:
    if not cloud.has_colour:
        raise InputError(
            f"The cloud {cloud.source.path} has no colour to classify by; give oriented photos "
            "(--cameras) or an orthophoto (--ortho), or colour it first, as with PDAL's "
            "filters.colorization."
        )
