"""Finds the cameras and photos in a survey's folders, and tells a camera file's format."""

from __future__ import annotations

import re
from pathlib import Path

from .tables import find_header

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".tif", ".tiff", ".png", ".webp", ".bmp")
POSE_COLUMNS = {
    "name": (
        "name",
        "filename",
        "file",
        "image",
        "imagename",
        "photo",
        "photoid",
        "label",
        "nom",
        "id",
    ),
    "x": ("x", "easting", "east", "x0", "e"),
    "y": ("y", "northing", "north", "y0", "n"),
    "z": ("z", "alt", "altitude", "height", "elevation", "z0", "h"),
    "omega": ("omega", "ω", "o"),
    "phi": ("phi", "φ", "p"),
    "kappa": ("kappa", "κ", "k"),
    "camera": ("camera", "cameraid", "sensor"),
}
REQUIRED_POSE_COLUMNS = ("name", "x", "y", "z", "omega", "phi", "kappa")
_MODEL_FOLDERS = (".", "colmap", "sparse", "colmap/sparse")
_PHOTO_FOLDERS = ("images", "Images", "photos", "Photos")
_BY_SUFFIX = {".psx": "metashape", ".psz": "metashape", ".opf": "opf", ".xmlz": "blocksexchange"}
_BY_NAME = {"chunk.zip": "metashape", "project.zip": "metashape"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".opk", ".dat", ".eo")
# What a file's first lines hold, by format. Earlier formats say more, so a folder prefers them.
_SIGNS = {
    "metashape": r"<(document|chunk)\b.*<(sensors|cameras)\b",
    "opf": r"application/opf-(project|calibrated-cameras)\+json",
    "pix4d": r"^\s*fileName\s+imageWidth",
    "opensfm": r'^\s*\[\s*\{.*("projection_type"|"shots")',
    "odm": r'"FeatureCollection".*"(translation|rotation)"',
    "blocksexchange": r"<BlocksExchange\b",
    "realitycapture": r"capturingreality\.com/ns/xcr",
    "realitycapture-csv": r"(?m)^\W*(#cameras\s+\d+"
    r"|name\W+x\W+y\W+\w+\W+(heading|yaw)\W+pitch\W+roll\W+f)",
}
_RANKS = ["colmap", *_SIGNS, "opk"]
_HEAD_BYTES = 65_536
_PROJECT_FOLDERS = (
    ".",
    "opensfm",
    "odm_report",
    "1_initial/params",
    "params",
    "AT",
    "opf",
    "images",
)


def camera_format(path: Path) -> str | None:
    """A file's format, by its name and first lines. None for anything else."""
    suffix = path.suffix.lower()
    if known := _BY_SUFFIX.get(suffix) or _BY_NAME.get(path.name.lower()):
        return known
    twins = (path.with_name(name + path.suffix) for name in ("cameras", "images"))
    model_file = path.stem in ("cameras", "images", "points3D", "frames", "rigs")
    if model_file and suffix in (".txt", ".bin") and all(twin.is_file() for twin in twins):
        return "colmap"
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
    if suffix in PHOTO_SUFFIXES:
        return None
    for name, sign in _SIGNS.items():
        if re.search(sign, head, re.DOTALL | re.IGNORECASE):
            return name
    try:
        find_header(head.splitlines(), POSE_COLUMNS, ("omega", "phi", "kappa"))
    except ValueError:
        return None
    return "opk"


def camera_files(folder: Path) -> list[Path]:
    """The camera files of the best format in a project folder. Several mean a choice."""
    if models := _colmap_models(folder):
        return models
    suffixes = (*_BY_SUFFIX, *_TABLE_SUFFIXES, ".xml", ".xmp", ".json", ".geojson", ".zip")
    places = [folder / name for name in _PROJECT_FOLDERS] + sorted(
        folder.glob("*/1_initial/params")
    )
    found: dict[int, list[Path]] = {}
    for place in filter(Path.is_dir, places):
        sidecars = False
        for path in sorted(place.iterdir()):
            suffix = path.suffix.lower()
            # A folder of XMP files is one set of cameras.
            if suffix in suffixes and path.is_file() and not (sidecars and suffix == ".xmp"):
                kind = camera_format(path)
                sidecars |= kind == "realitycapture"
                if kind:
                    found.setdefault(_RANKS.index(kind), []).append(path)
    best = found[min(found)] if found else []
    projects = [path for path in best if path.suffix.lower() in (".opf", ".psx", ".psz")]
    return [path for path in best if path.name == "reconstruction.json"][:1] or projects or best


def photo_folder(cameras: Path) -> Path | None:
    """The photos of a camera file, which lies up to three levels under its project's folder."""
    folder = cameras.absolute().parent
    places = (parent / name for parent in [folder, *folder.parents][:4] for name in _PHOTO_FOLDERS)
    return next((place for place in places if place.is_dir()), None)


def _colmap_models(folder: Path) -> list[Path]:
    """Binary comes first, as in COLMAP itself."""

    def model(place: Path) -> list[Path]:
        files = (place / f"images{suffix}" for suffix in (".bin", ".txt"))
        return [f for f in files if f.is_file() and f.with_stem("cameras").is_file()][:1]

    for place in (folder / name for name in _MODEL_FOLDERS):
        numbered = sorted(path for path in place.glob("[0-9]*") if path.name.isdigit())
        if found := model(place) or [file for path in numbered for file in model(path)]:
            return found
    return []
