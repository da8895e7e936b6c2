"""A classification job. Each option, its default and its help are stated here, once."""

from __future__ import annotations

import os
import re
from dataclasses import MISSING, dataclass, replace
from pathlib import Path
from typing import Any

from .background import parse_background
from .cache_options import cache_option, check_cache_size
from .camera_options import GET_ORIENTATION, camera_option, parse_offset
from .catalogue import MODELS, NO_MODEL
from .class_file import read_classes
from .classes import parse_codes, parse_relabel_codes
from .cloud_options import create_filter_option, create_height_units_option, create_units_option
from .errors import InputError
from .outputs import check_cloud_output, create_overwrite_option
from .scale import COARSEST, FINEST
from .task import PATH_KINDS, Task, choice, option
from .threshold import parse_threshold
from .work import new_work_folder

PRESETS: dict[str, dict[str, Any]] = {
    "default": {"tiles": "best", "threshold": "fixed", "voting": "soft", "refinement": "objects"},
    "paper": {"tiles": "all", "threshold": "mean", "voting": "majority", "refinement": "knn"},
}
MAX_FILL = 50  # metres


@dataclass(frozen=True)
class Job(Task):
    """Everything that one run needs. An empty option is left to the preset or worked out."""

    command = "classify"

    cloud: str = option(
        "Point cloud",
        "A LAS, LAZ, COPC or PLY file, an ept.json, a virtual point cloud, or a folder of tiles.",
        MISSING,
        "path",
    )
    output: str = option(
        "Classified cloud",
        "The file to write: .copc.laz (default), .laz or .las. For tiles, a folder.",
        MISSING,
        "path",
    )
    classes: str = option(
        "Classes",
        "The classes, such as: road, grass=3, vehicle: car | truck, solar panel. Or a CSV file. "
        "If left out, those of the examples, with no text model.",
    )
    cameras: str = camera_option("cameras")
    images: str = camera_option("images")
    ortho: str = option(
        "Orthophotos",
        "Rasters in any CRS, or a folder of them, in place of cameras. With neither, views are "
        "drawn from the cloud's own colours.",
        kind="paths",
    )
    area: str = option(
        "Area of interest",
        "A file of polygons, or xmin,ymin,xmax,ymax in the cloud's coordinates. Points outside "
        "it stay as they are.",
        kind="file",
    )
    bands: str = option("Bands", "The orthophotos' red, green and blue bands, such as 3, 2, 1.")
    lens: str = camera_option("lens")
    crs: str = camera_option("crs")
    columns: str = camera_option("columns")
    angles: str = camera_option("angles")
    cloud_crs: str = camera_option("cloud_crs")
    offset: str = camera_option("offset")
    skip_alignment: bool = option(
        "Skip the alignment check",
        "Go on even if the imagery does not lie on the cloud.",
        False,
        "flag",
    )
    overlay: str = option(
        "Alignment picture",
        "A PNG file to write, that shows the imagery on the cloud.",
        kind="file",
    )
    examples: str = option(
        "Examples",
        "Points or polygons that show the classes, each with a class's name in its field: class.",
        kind="file",
    )
    masks: str = option(
        "Masks",
        "A folder with one PNG of LAS codes per photo, used in place of a model.",
        kind="path",
    )
    model: str = option(
        "Model",
        f"{', '.join(MODELS)}, or the hub id or folder of a checkpoint of the same type. Or "
        f"{NO_MODEL}, to go by the examples alone.",
        MODELS[0],
    )
    companion: str = option(
        "Companion model",
        "The model's partner, by name, hub id or folder: sam2.1 or sam for a detector, and "
        "otherwise dinov2.",
    )
    trusted_revision: str = option(
        "Trusted revision",
        "Consent to run the code that comes with a model such as Sa2VA, at this one revision.",
    )
    edges: str = choice(
        "Edges",
        "For siglip2. sharp also outlines things with SAM 2.1, which takes several times as long.",
        "fast",
        "sharp",
        default="fast",
    )
    preset: str = choice(
        "Preset",
        "default uses the geometry of the cloud; paper follows the published method.",
        *PRESETS,
        default="default",
    )
    background: str = option(
        "Background",
        "What else the photos may show, as a class list. Start with + to add to the built-in "
        "list, as in: + rock, boat. Or type none.",
    )
    keep: str = option("Codes to keep", "Existing codes that are never relabelled, such as 2, 9.")
    rest: str = choice(
        "Points that match no class",
        "They keep their code, or are cleared to 1.",
        "keep",
        "clear",
        default="keep",
    )
    extra_dimensions: bool = option(
        "Add dimensions to .las and .laz",
        "Add confidence, views and label to a .las or .laz too. QGIS cannot open such a file.",
        False,
        "flag",
    )
    resolution: float | None = option(
        "Ground resolution (m)",
        "Metres per pixel that the model sees. If left out, worked out from cameras and cloud.",
        None,
        "number",
    )
    tiles: str = choice(
        "Tiles", "Score the best views of each surface, or every tile with points.", "best", "all"
    )
    threshold: str = option(
        "Threshold",
        "fixed (the model's own), a score from 0 to 1, median, mean, mean+0.5sd or mean-0.5sd.",
    )
    floor: float | None = option(
        "Threshold floor",
        "Scores under this are dropped, and take no part in a mean or median.",
        None,
        "number",
    )
    voting: str = choice("Voting", "Sum the scores, or count labels.", "soft", "majority")
    refinement: str = choice(
        "Refinement",
        "By terrain and objects, by the paper's nearest neighbours, or not at all.",
        "objects",
        "knn",
        "none",
    )
    fill: float = option(
        "Fill distance (m)",
        "A point that no photo sees gets a class from geometry if it lies this near, in plan, to "
        "one that is seen.",
        5.0,
        "number",
    )
    device: str = choice(
        "Device", "Where the model runs.", "auto", "cpu", "cuda", "mps", default="auto"
    )
    precision: str = choice(
        "Precision",
        "auto is half on a GPU, and for siglip2 on a CPU that has bfloat16.",
        "auto",
        "full",
        "half",
        default="auto",
    )
    cache: str = cache_option("cache")
    cache_size: float = cache_option("cache_size")
    scheduler: str = option(
        "Dask scheduler",
        "An address such as tcp://host:8786. Its workers must have the imagery and the output's "
        "folder at the same paths. If left out, this computer does the work.",
    )
    block_points: int = option(
        "Points per block",
        "About how many points are worked on at once, for each core. Labels do not depend on it.",
        1_000_000,
        "count",
    )
    relabel: str = option(
        "Codes to relabel",
        "Existing codes that may be replaced although this run has no such class, such as 9, 14. "
        "Or all.",
    )
    noise: str = choice(
        "Noise",
        "detect finds stray points under and over the cloud, and gives them the codes 7 and 18.",
        "detect",
        "ignore",
        default="detect",
    )
    units: str = create_units_option()
    height_units: str = create_height_units_option()
    filter: str = create_filter_option()
    overwrite: bool = create_overwrite_option()

    def settled(self) -> Job:
        self.check_choices()
        preset = PRESETS[self.preset]
        job = replace(self, **{name: getattr(self, name) or preset[name] for name in preset})
        if job.examples and (not job.classes.strip() or job.model.casefold() == NO_MODEL):
            job = replace(job, model=NO_MODEL)
        if job.classes.strip() or not job.examples:
            read_classes(job.classes)
        job._check_examples()
        check_cache_size(job.cache_size)
        parse_background(job.background)
        parse_threshold(job.threshold)
        if job.resolution is not None and not FINEST <= job.resolution <= COARSEST:
            raise InputError(f"A resolution of {job.resolution} is out of range; use 0.001 to 100.")
        if job.floor is not None and not 0 <= job.floor <= 1:
            raise InputError(f"A floor of {job.floor} is not a score; use a number from 0 to 1.")
        if job.fill is None or not 0 <= job.fill <= MAX_FILL:
            raise InputError(f"A fill distance of {job.fill} is out of range; use 0 to {MAX_FILL}.")
        job.check_reading()
        job._check_imagery()
        job = job._with_full_paths() if job.scheduler else job
        return replace(job, output=str(job.checked_output()))

    def _with_full_paths(self) -> Job:
        """A worker has another working folder."""
        names = [name for name, own in OPTIONS.items() if own.metadata["kind"] in PATH_KINDS]
        paths: dict[str, Any] = {
            name: "\n".join(
                os.path.abspath(line) if os.path.exists(line) or name == "cache" else line  # noqa: PTH100, PTH110 (Path raises on long text)
                for line in getattr(self, name).splitlines()
            )
            for name in (*names, "model", "companion")
        }
        return replace(self, **paths)

    def check_reading(self) -> None:
        parse_extent(self.area)
        parse_codes(self.keep)
        parse_relabel_codes(self.relabel)
        if self.block_points < 1000:
            raise InputError(
                f"Blocks of {self.block_points} points are too small; use 1000 or more."
            )

    def checked_output(self) -> Path:
        return check_cloud_output(self.output, self.cloud)

    def orthophotos(self) -> list[str]:
        return [line for line in self.ortho.splitlines() if line.strip()]

    def band_numbers(self) -> list[int]:
        words = self.bands.replace(",", " ").replace(";", " ").split()
        if len(words) not in (0, 1, 3) or not all(re.fullmatch(r"[1-9]\d{0,3}", w) for w in words):
            raise InputError(
                f'"{self.bands[:40]}" is no choice of bands; give one or three numbers from 1, as '
                "in 3, 2, 1."
            )
        return list(map(int, words))

    def find_unused_options(self) -> list[str]:
        """Return the flags that were given, but that this imagery and model do not read."""
        is_aligned = (self.cameras or self.ortho) and not (self.masks or self.skip_alignment)
        has_text_model = not self.masks and self.model.casefold() != NO_MODEL
        conditions = {
            ("lens", "crs", "columns", "angles"): self.cameras,
            ("bands",): self.ortho,
            ("offset",): self.cameras or self.ortho,
            ("overlay",): is_aligned,
            ("background", "floor", "trusted_revision"): has_text_model,
            ("companion",): has_text_model or self.examples,
        }
        return [
            "--" + name.replace("_", "-")
            for names, is_read in conditions.items()
            for name in names
            if not is_read and getattr(self, name) != OPTIONS[name].default
        ]

    def _check_examples(self) -> None:
        if self.examples and not Path(self.examples).exists():
            raise InputError(f"The examples {self.examples} were not found; choose a vector file.")
        if self.examples and self.masks:
            raise InputError("Both examples and masks were given; choose one of the two.")
        if self.model.casefold() == NO_MODEL and not (self.examples or self.masks):
            raise InputError("With no model, classes need examples; give some, or choose a model.")

    def _check_imagery(self) -> None:
        self.band_numbers()
        parse_offset(self.offset)
        if self.cameras and self.ortho:
            raise InputError("Both cameras and an orthophoto were given; choose one of the two.")
        if (self.images or self.masks) and not self.cameras:
            raise InputError(
                f"No cameras were given for {self.images or self.masks}, and GPS and gimbal tags "
                f"are degrees off; {GET_ORIENTATION} as the cameras."
            )
        overlay = Path(self.overlay)
        if self.overlay and (overlay.suffix.lower() != ".png" or not overlay.parent.is_dir()):
            raise InputError(
                f"{overlay} cannot be written; give a .png name in a folder that exists."
            )
        if (
            self.overlay
            and overlay.exists()
            and any(Path(path).exists() and overlay.samefile(path) for path in self.orthophotos())
        ):
            raise InputError(f"{overlay} is an input, which is never changed; choose another name.")

    def new_work_folder(self) -> Path:
        """On the output's disk, so that the result moves in at once."""
        return new_work_folder(Path(self.output).parent)


def parse_extent(text: str) -> tuple[float, ...] | None:
    """xmin, ymin, xmax and ymax, or None for text that is no list of numbers."""
    try:
        extent = tuple(map(float, re.split(r"[,;\s]+", text.strip())))
    except ValueError:
        return None
    if len(extent) != 4 or not (extent[0] < extent[2] and extent[1] < extent[3]):
        raise InputError(f'"{text[:80]}" is no extent; give xmin,ymin,xmax,ymax in that order.')
    return extent


OPTIONS = Job.options()
