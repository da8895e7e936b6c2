"""What can be made from a classified cloud: maps, a list of objects, and edited clouds."""

from __future__ import annotations

from dataclasses import MISSING, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from .camera_options import camera_option
from .classes import TypedClass, parse_classes
from .cloud_options import create_filter_option, create_height_units_option, create_units_option
from .errors import InputError
from .job import parse_extent
from .outputs import check_cloud, check_cloud_output, check_map_output, create_overwrite_option
from .task import Task, option
from .work import new_work_folder

MAX_CELL, MAX_AREA = 100, 1_000_000  # metres, and square metres


def _cloud() -> Any:
    text = "A classified cloud file, an ept.json, a virtual point cloud, or a folder of tiles."
    return option("Classified cloud", text, MISSING, "path")


def _cloud_output() -> Any:
    text = "The file to write: .copc.laz (default), .laz or .las. For tiles, a folder."
    return option("New cloud", text, MISSING, "path")


def _cell() -> Any:
    return option("Cell size (m)", "If left out, it suits the points' spacing.", None, "number")


def names_in(text: str) -> list[str]:
    """The names or codes in a list such as "car, tree, 6"."""
    return [entry.name for entry in parse_classes(text)] if text.strip() else []


@dataclass(frozen=True)
class Product(Task):
    cloud: str = _cloud()
    output: str = _cloud_output()

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(self.output).parent)


@dataclass(frozen=True)
class Map(Product):
    """A product that shows the cloud from above. Its file ends in one of `suffixes`."""

    suffixes: ClassVar[tuple[str, ...]] = (".gpkg",)

    output: str = option("GeoPackage", "The .gpkg file to write.", MISSING, "path")
    classes: str = option(
        "Classes",
        "Names or codes, such as: road, path. They count even beneath others, as under a tree. If "
        "left out, whatever is on top.",
    )
    area: str = option(
        "Area of interest",
        "A file of polygons, or xmin,ymin,xmax,ymax in the cloud's coordinates.",
        kind="file",
    )
    cloud_crs: str = camera_option("cloud_crs")
    units: str = create_units_option()
    height_units: str = create_height_units_option()
    filter: str = create_filter_option()
    overwrite: bool = create_overwrite_option()

    def settled(self) -> Map:
        self.check_choices()
        names_in(self.classes)
        parse_extent(self.area)
        cell, least = vars(self).get("cell"), vars(self).get("min_area")
        if cell is not None and not 0.001 <= cell <= MAX_CELL:
            raise InputError(f"A cell of {cell} m is out of range; use 0.001 to {MAX_CELL}.")
        if least is not None and not 0 <= least <= MAX_AREA:
            raise InputError(f"An area of {least} m² is out of range; use 0 to {MAX_AREA:,}.")
        check_cloud(self.cloud)
        output = check_map_output(Path(self.output), self.suffixes, self.area)
        return replace(self, output=str(output))


@dataclass(frozen=True)
class Raster(Map):
    command = "raster"
    suffixes = (".tif", ".tiff")

    output: str = option("Class raster", "The GeoTIFF file to write.", MISSING, "path")
    cell: float | None = _cell()


@dataclass(frozen=True)
class Polygons(Map):
    command = "polygons"

    cell: float | None = _cell()
    min_area: float | None = option(
        "Smallest patch (m²)", "A smaller patch joins its largest neighbour.", 1.0, "number"
    )


@dataclass(frozen=True)
class Objects(Map):
    command = "objects"

    classes: str = option(
        "Classes",
        "Names or codes, such as: car, tree. If left out, those that stand above the ground.",
    )
    min_area: float | None = option(
        "Smallest object (m²)",
        "If left out, a quarter of the class's usual footprint, and at most 2 m².",
        None,
        "number",
    )


@dataclass(frozen=True)
class Extract(Product):
    command = "extract"

    classes: str = option("Classes", "The names or codes to keep, such as: car, tree.", MISSING)
    invert: bool = option("Keep all but these", "Remove these classes instead.", False, "flag")
    filter: str = create_filter_option()
    overwrite: bool = create_overwrite_option()

    def settled(self) -> Extract:
        parse_classes(self.classes)
        return replace(self, output=str(check_cloud_output(self.output, self.cloud)))


@dataclass(frozen=True)
class Recode(Product):
    command = "recode"

    rules: str = option(
        "Rules",
        "Merge with paved: road | path, recode with car=70, or rename with vehicle: car.",
        MISSING,
    )
    filter: str = create_filter_option()
    overwrite: bool = create_overwrite_option()

    def parsed(self) -> list[TypedClass]:
        """Each rule's wordings are the names or codes that it takes in."""
        return parse_classes(self.rules)

    def settled(self) -> Recode:
        self.parsed()
        return replace(self, output=str(check_cloud_output(self.output, self.cloud)))
