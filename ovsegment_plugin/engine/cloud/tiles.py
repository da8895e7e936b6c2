"""A folder of tiles or a virtual point cloud, read as one cloud."""

import itertools
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import laspy
import numpy as np

from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.outputs import VPC, ZIPPED_VPC, index_path, is_tiled, split_name
from ...contract.tables import faults_reported, read_text
from ..reporting import Reporter
from .crs import is_same_crs
from .opening import open_source
from .source import MAX_POINTS, Source

MAX_TILES = 100_000
_MAX_VPC_BYTES = 2_000_000_000
_FINEST_STEP_METRES = 1e-4
_COPIED = ("classification", "withheld", "return_number", "number_of_returns", "intensity")


@dataclass(frozen=True)
class TileSet(Source):
    """Its records hold just what classifying needs of each of the `tiles`, in their order.

    `mark` gives a number for each of a tile's records, which is kept as `point_source_id`.
    Whether a record passes the user's filter is kept as `key_point`.
    """

    tiles: tuple[Source, ...]
    mark: Callable[[Source, np.ndarray], np.ndarray] | None = None

    @property
    def files(self) -> list[Path]:
        return [path for tile in self.tiles for path in tile.files]

    def select(self, records: np.ndarray) -> np.ndarray:
        return np.asarray(self.fields(records)["key_point"], bool)

    def chunks(self) -> Iterator[np.ndarray]:
        for tile in self.tiles:
            for records in tile.chunks():
                points = laspy.PackedPointRecord.zeros(len(records), self.header.point_format)
                steps = np.rint((tile.world(records) - self.header.offsets) / self.header.scales)
                if np.abs(steps).max() >= 2**31:
                    raise InputError(
                        f"The tile {tile.path} lies too far from the others; classify it apart."
                    )
                points["X"], points["Y"], points["Z"] = steps.T
                points["red"], points["green"], points["blue"] = tile.colours(records).T
                for name in _COPIED:
                    points[name] = np.asarray(tile.fields(records)[name])
                points["key_point"] = tile.select(records).astype(np.uint8)
                points.array["point_source_id"] = self.mark(tile, records) if self.mark else 0
                yield points.array


def open_cloud(
    path: Path, options: CloudOptions, report: Reporter, may_be_empty: bool = False
) -> Source:
    """Open one file, or all the tiles of a directory or a virtual point cloud."""
    tiles = open_tiles(path, options, report, may_be_empty)
    if not is_tiled(path):
        return tiles[0]
    _check_one_frame(path, tiles)
    return join_tiles(path, tiles)


def open_tiles(
    path: Path, options: CloudOptions, report: Reporter, may_be_empty: bool = False
) -> list[Source]:
    """As `open_cloud`, but each file for itself. If all tiles are empty, one is returned."""
    if not is_tiled(path):
        return [open_source(path, report, options, may_be_empty)]
    paths = find_directory_tiles(path) if path.is_dir() else _find_vpc_tiles(path)
    if not 0 < len(paths) <= MAX_TILES:
        raise InputError(f"{path} has {len(paths):,} LAS or LAZ tiles; give 1 to {MAX_TILES:,}.")
    tiles = [open_source(tile, report, options, may_be_empty=True) for tile in paths]
    count = sum(tile.header.point_count for tile in tiles)
    if may_be_empty and not count:
        return tiles[:1]
    if not 0 < count <= MAX_POINTS:
        raise InputError(f"The tiles of {path} have {count:,} points; give 1 to {MAX_POINTS:,}.")
    if empty := [tile.path.name for tile in tiles if not tile.header.point_count]:
        report.warn(f"{len(empty)} tiles have no points and are left out, such as {empty[0]}.")
    return [tile for tile in tiles if tile.header.point_count]


def join_tiles(path: Path, tiles: Sequence[Source]) -> TileSet:
    """Tiles that state no CRS or no unit of heights take those of the others."""
    first = max(tiles, key=lambda tile: (bool(tile.crs), bool(tile.units.vertical)))
    georeferenced = [tile for tile in tiles if bool(tile.crs) == bool(first.crs)]
    horizontal_scale = np.median([tile.metres_per_unit[:2] for tile in georeferenced], axis=0)
    scale = np.r_[horizontal_scale, first.metres_per_unit[2]]
    header = laspy.LasHeader(version="1.4", point_format=7)
    finest_steps = np.min([np.abs(tile.header.scales) for tile in tiles], axis=0)
    min_steps = _FINEST_STEP_METRES / 10 ** np.round(np.log10(scale.clip(min=1)))
    header.scales = np.maximum(finest_steps, min_steps)
    # An offset on the first tile's own steps moves no point.
    steps = np.rint((first.position - first.header.offsets) / first.header.scales)
    header.offsets = first.header.offsets + steps * first.header.scales
    header.point_count = sum(tile.header.point_count for tile in tiles)
    header.vlrs.extend(first.header.vlrs.get_by_id("ovsegment"))
    return TileSet(
        path,
        header,
        first.crs,
        scale,
        first.units,
        first.position,
        first.reader,
        tiles=tuple(tiles),
        point_filter=first.point_filter,
    )


def _check_one_frame(path: Path, tiles: Sequence[Source]) -> None:
    # Comparing is slow, and there are few spellings.
    spellings = list({tile.crs.srs: tile for tile in tiles if tile.crs}.values())
    for first, other in itertools.combinations(spellings, 2):
        if first.crs and other.crs and not is_same_crs(first.crs, other.crs, other.position):
            raise InputError(
                f"The tiles {first.path.name} and {other.path.name} in {path} state different "
                "CRSs; reproject one, or give the true one with --cloud-crs."
            )
    by_unit = {round(tile.units.vertical, 4): tile for tile in tiles if tile.units.vertical}
    if len(by_unit) > 1:
        first, other, *_ = by_unit.values()
        raise InputError(
            f"The tiles {first.path.name} and {other.path.name} in {path} state different units "
            "of heights; convert one, or give the true one with --height-units."
        )


def find_directory_tiles(folder: Path) -> list[Path]:
    """QGIS leaves a COPC index beside each LAS or LAZ that it has drawn, which is no tile."""
    files = sorted(
        p for p in folder.iterdir() if split_name(p)[1] and p.is_file() and p.name[0] != "."
    )
    indexes = {
        index_path(path) for path in files if index_path(path).name.lower() != path.name.lower()
    }
    return [path for path in files if path not in indexes]


def read_vpc_links(path: Path) -> list[str]:
    """Return the address of each tile that a virtual point cloud lists."""
    with faults_reported(path, "build the virtual point cloud again"):
        try:
            features = json.loads(_read_vpc_text(path))["features"]
            return [str(feature["assets"]["data"]["href"]) for feature in features]
        except (LookupError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError("it is no list of tiles") from error


def _read_vpc_text(path: Path) -> str:
    if path.suffix.lower() != ZIPPED_VPC:
        return read_text(path, _MAX_VPC_BYTES)
    with zipfile.ZipFile(path) as archive:
        members = [entry for entry in archive.infolist() if entry.filename.lower().endswith(VPC)]
        if len(members) != 1 or members[0].file_size > _MAX_VPC_BYTES:
            raise ValueError("it must hold one .vpc file of at most 2 GB")
        return archive.read(members[0]).decode("utf-8-sig")


def _find_vpc_tiles(path: Path) -> list[Path]:
    tiles = []
    for link in read_vpc_links(path):
        tile = path.parent / (unquote(link[7:]) if link.startswith("file://") else link)
        if (
            "://" in link.removeprefix("file://")
            or link[:2] in ("//", "\\\\")
            or not tile.is_file()
        ):
            raise InputError(
                f"The tile {link[:200]} of {path} is not on this computer; put it there, or build "
                "the virtual point cloud again."
            )
        tiles.append(tile)
    return list(dict.fromkeys(tiles))
