"""Agisoft Metashape and PhotoScan: exported XML, and projects (.psx, .psz, chunk.zip)."""

import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

from ...safe_xml import Element, number, numbers, parse_xml
from ..camera import Camera
from ..camera_set import CameraSet, geocentric, parse_crs
from ..lens import FISHEYE, PERSPECTIVE, Lens
from .sources import Sources

_KINDS = {"frame": PERSPECTIVE, "fisheye": FISHEYE}


def read(path: Path, sources: Sources) -> CameraSet:
    chunk, paths, version = _find_chunk(path)
    components = chunk.find("components")
    active = None if components is None else components.get("active_id")
    aligned = [
        (group, camera)
        for group in chunk.findall("cameras") + chunk.findall("cameras/group")
        for camera in group.findall("camera")
        if camera.find("transform") is not None
        and camera.get("enabled") not in ("false", "0")
        and active in (None, camera.get("component_id", active))
    ]
    sensors = {sensor.get("id"): sensor for sensor in chunk.findall("sensors/sensor")}
    used = {camera.get("sensor_id") for _, camera in aligned}
    lenses = {key: _sensor_lens(sensors[key], version) for key in used}
    placed = _chunk_transform(chunk, active)
    labels = Counter(camera.get("label") for _, camera in aligned)

    cameras = []
    for group, camera in aligned:
        matrix = (np.eye(4) if placed is None else placed) @ numbers(camera, "transform").reshape(
            4, 4
        )
        axes = matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0)
        name = camera.get("label", "")
        if labels[name] > 1 and group.get("label"):
            name = f"{group.get('label')}/{name}"
        name = paths.get(camera.get("id", ""), name)
        cameras.append(Camera(name, lenses[camera.get("sensor_id")], axes.T, matrix[:3, 3]))
    skipped = len(chunk.findall("cameras//camera")) - len(cameras)
    # Whatever the chunk's CRS, a chunk that is placed on the earth is geocentric.
    stated = (chunk.findtext("reference") or "").strip()
    crs = parse_crs(stated) if stated and placed is not None else None
    return CameraSet(cameras, crs, geocentric(crs) if crs else None, skipped)


def calibration_lens(calibration: Element, version: str = "2") -> Lens:
    """From a `calibration` in a chunk, or in a file of its own."""
    kind = calibration.get("type") or calibration.findtext("projection") or "frame"
    if kind not in _KINDS:
        raise ValueError(f"{kind[:40]} cameras are not supported")
    size = calibration.find("resolution")
    width, height = (
        int(number(calibration, side) if size is None else size.attrib[side])
        for side in ("width", "height")
    )

    def terms(names: str) -> tuple[float, ...]:
        return tuple(number(calibration, name, 0.0) for name in names.split())

    cx, cy, b1, skew = terms("cx cy b1 b2")
    tangential = terms("p2 p1")
    if calibration.find("f") is not None:
        fy, cx, cy = number(calibration, "f"), cx + width / 2, cy + height / 2
        fx = fy + b1
    else:
        fx, fy, (skew,) = number(calibration, "fx"), number(calibration, "fy"), terms("skew")
        # PhotoScan's manuals gave OpenCV's order up to version 1.1.
        tangential = terms("p1 p2") if version < "1.2" else tangential
    return Lens(
        width,
        height,
        fx,
        fy,
        cx,
        cy,
        _KINDS[kind],
        radial=terms("k1 k2 k3 k4"),
        tangential=tangential + terms("p3 p4"),
        skew=skew,
    ).checked()


def _sensor_lens(sensor: Element, version: str) -> Lens:
    if sensor.find("fiducials") is not None:
        raise ValueError("scanned film is not supported")
    for path in ("calibration[@class='adjusted']", "calibration"):
        if (calibration := sensor.find(path)) is not None:
            return calibration_lens(calibration, version)
    values = {entry.get("name"): entry.get("value", "") for entry in sensor.findall("property")}
    size = sensor.findall("resolution")[0]
    width, height = int(size.attrib["width"]), int(size.attrib["height"])
    focal = float(values["focal_length"]) / float(values["pixel_width"])
    return Lens(width, height, focal, focal, width / 2, height / 2).checked()


def _chunk_transform(chunk: Element, component: str | None) -> np.ndarray | None:
    """From the chunk's internal frame to the world (4, 4), if it has been placed."""
    parts = [part for part in chunk.findall("components/component") if part.get("id") == component]
    for transform in (t for parent in (chunk, *parts) for t in parent.findall("transform")):
        if (transform.text or "").strip():
            return numbers(transform, ".").reshape(4, 4)
        if len(transform):
            matrix, turn, shift = (
                np.eye(4),
                *(numbers(transform, n) for n in ("rotation", "translation")),
            )
            matrix[:3, :3] = turn.reshape(3, 3) if len(turn) else np.eye(3)
            matrix[:3, :3] *= number(transform, "scale", 1.0)
            matrix[:3, 3] = shift if len(shift) else 0
            return matrix
    return None


def _find_chunk(path: Path) -> tuple[Element, dict[str, str], str]:
    """The active chunk, its photos' paths by camera id, and the file's version."""
    if path.suffix.lower() == ".psx":
        path = path.with_suffix(".files") / "project.zip"
    chunk = root = _document(path)
    if root.tag != "chunk":
        chunks = root.findall("chunk") + root.findall("chunks/chunk")
        active = [c.get("active_id") for c in root.findall("chunks")]
        chunks = [c for c in chunks if c.get("id") in active] or chunks
        if len(chunks) != 1:
            raise ValueError(f"it has {len(chunks)} chunks, and none is the active one")
        chunk = chunks[0]
        if linked := chunk.get("path"):
            path = path.parent / linked
            chunk = _document(path)

    paths = {}
    for frame in chunk.findall("frames/frame")[:1]:
        folder = path.parent
        if linked := frame.get("path"):
            # Unpacked projects keep the frame beside the chunk.
            files = [file for file in (folder / linked, folder / "frame.xml") if file.is_file()]
            if not files:
                break
            frame, folder = _document(files[0]), files[0].parent
        climb = "../" * (len(folder.parts) - len(_project_folder(folder).parts))
        for camera in frame.findall("cameras/camera"):
            for photo in camera.findall("photo[@path]"):
                paths[camera.get("camera_id", "")] = photo.attrib["path"].removeprefix(climb)
    return chunk, paths, root.get("version", "2")


def _project_folder(folder: Path) -> Path:
    """The folder of the .psx file, from one inside its .files folder."""
    return next((p.parent for p in (folder, *folder.parents) if p.suffix == ".files"), folder)


def _document(path: Path) -> Element:
    if not path.is_file():
        raise ValueError(f"its part {path} is missing")
    if path.suffix.lower() in (".zip", ".psz"):
        with zipfile.ZipFile(path) as archive, archive.open("doc.xml") as file:
            return parse_xml(file)
    with path.open("rb") as file:
        return parse_xml(file)
