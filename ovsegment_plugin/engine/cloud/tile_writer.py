"""Writes the labels of a set of tiles into matching tiles, with a virtual point cloud of them."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import laspy
import numpy as np
import pyproj

from ...contract.atomic_write import publish_files
from ...contract.classes import ClassRow
from ...contract.errors import InputError
from ...contract.job import Job
from ...contract.outputs import (
    VPC,
    check_output,
    get_fallback_style_path,
    split_name,
    style_path,
    tile_layout,
)
from ..ownership import check_replaceable, is_own_output
from ..qml import choose_style_path
from ..reporting import Reporter
from .blocks import IndexedCloud
from .codes import Counts
from .index import index_cloud
from .las_writer import check_laz_can_hold, in_source_order
from .layout import RESULT
from .source import Source
from .tiles import TileSet, find_directory_tiles, read_vpc_links
from .write import create_style, find_stale_index, summarise, write_cloud, write_result

_MAX_TILE_WARNINGS = 3


def writer_for(job: Job, source: Source) -> Callable[..., dict[str, Any]]:
    """`write_result` or `write_tiles`. A clash of names is an error now, and not after the work."""
    resolve_outputs(Path(job.output), source, job.overwrite)
    return write_tiles if isinstance(source, TileSet) else write_result


def resolve_outputs(output: Path, source: Source, overwrite: bool) -> list[Path]:
    """Return the output path of each input file. Raises InputError if a file would be lost."""
    if not isinstance(source, TileSet):
        check_replaceable(output, overwrite)
        return [output]
    directory, suffix, vpc = tile_layout(output)
    outputs = [directory / (split_name(tile.path)[0] + suffix) for tile in source.tiles]
    if len({path.name.casefold() for path in outputs}) < len(outputs):
        raise InputError(f"Two tiles of {source.path} have the same name; rename one.")
    check_replaceable(vpc, overwrite)
    if directory.is_dir():
        if any(map(directory.samefile, {tile.path.parent for tile in source.tiles})):
            raise InputError(
                f"The folder {directory} holds the input tiles; choose another output."
            )
        for path, tile in zip(outputs, source.tiles):
            check_output(path, tile.path)
        # Any other cloud there would be replaced, or be read as a tile of the result.
        for path in find_directory_tiles(directory):
            if not (overwrite or is_own_output(path)):
                raise InputError(
                    f"The tiles would go into {directory}, whose {path.name} was written or "
                    "edited by another program; choose another output, or use --overwrite."
                )
    return outputs


def write_tiles(
    job: Job,
    cloud: IndexedCloud,
    table: Sequence[ClassRow],
    run: dict[str, Any],
    counts: Counts,
    report: Reporter,
) -> dict[str, Any]:
    """As `write.write_result`. Nothing is put in place until every tile is written."""
    tiles, name = cast(TileSet, cloud.source), Path(job.output)
    everything = cloud.folder / "results"
    with everything.open("wb") as file:
        for _, results in in_source_order(cloud):
            file.write(results.data)

    outputs, drafts, start = resolve_outputs(name, tiles, job.overwrite), cloud.folder / "tiles", 0
    drafts.mkdir(exist_ok=True)
    tile_report = Reporter()
    for tile, output in report.each("write", list(zip(tiles.tiles, outputs))):
        shutil.rmtree(cloud.folder / "tile", ignore_errors=True)
        part = index_cloud(
            tile, cloud.folder / "tile", job.block_points, tile_report, describe=False
        )
        check_laz_can_hold(part, output)
        results = np.fromfile(
            everything, RESULT, tile.header.point_count, offset=start * RESULT.itemsize
        )
        start += len(results)
        for block in part.all_blocks.values():
            block.save(results=results[block.numbers()])
        # Every tile gets the same dimensions, so that they open as one layer.
        part = replace(part, codes_in_use=cloud.codes_in_use)
        write_cloud(
            part, table, run, job.extra_dimensions, drafts / output.name, output, tile_report
        )
    for warning in tile_report.warnings[:_MAX_TILE_WARNINGS]:
        report.warn(warning)
    style = create_style(cloud, table, counts)
    return publish_tiles(drafts, outputs, name, tiles.crs, style, report) | summarise(table, counts)


def publish_tiles(
    drafts: Path,
    outputs: Sequence[Path],
    name: Path,
    crs: pyproj.CRS | None,
    style: bytes,
    report: Reporter,
) -> dict[str, Any]:
    """Replace an earlier result with the `drafts`, and return the summary's keys for the files."""
    directory, _, vpc = tile_layout(name)
    items = [_item(drafts / output.name, output, vpc, crs) for output in outputs]
    directory.mkdir(exist_ok=True)
    tile_report, stale_files = Reporter(), _find_stale_files(directory, [*outputs, vpc])
    tile_styles = [choose_style_path(output, tile_report) for output in outputs]
    vpc_style = choose_style_path(vpc, report)
    contents: dict[Path, Path | bytes] = {path: style for path in (*tile_styles, vpc_style) if path}
    contents |= {output: drafts / output.name for output in outputs}
    contents[vpc] = json.dumps({"type": "FeatureCollection", "features": items}).encode()
    indexes = [index for output in outputs for index in find_stale_index(output, tile_report)]
    publish_files(contents, [*stale_files, *indexes])
    for warning in tile_report.warnings[:_MAX_TILE_WARNINGS]:
        report.warn(warning)
    if stale_tiles := [path.name for path in stale_files if split_name(path)[1]]:
        report.warn(
            f"{len(stale_tiles)} tiles of the earlier result in {directory} are no part of this "
            f"one and were deleted, such as {stale_tiles[0]}."
        )
    return {
        "output": str(vpc),
        "style": str(vpc_style or style_path(vpc)),
        "tile_files": list(map(str, outputs)),
    }


def _find_stale_files(directory: Path, new_outputs: Sequence[Path]) -> list[Path]:
    """Return the unedited files of an earlier result in `directory` that will not be replaced."""
    paths = []
    for vpc in (directory / (directory.name + VPC), directory.with_name(directory.name + VPC)):
        if vpc.is_file() and is_own_output(vpc):
            tiles = [vpc.parent / link for link in read_vpc_links(vpc)]
            if all(tile.parent == directory for tile in tiles):
                paths += [vpc, *tiles]
    stale_files = []
    for path in sorted(set(paths) - set(new_outputs)):
        if path.is_file() and is_own_output(path):
            styles = (style_path(path), get_fallback_style_path(path))
            stale_files += [
                path,
                *(style for style in styles if style.is_file() and is_own_output(style)),
            ]
            stale_files += find_stale_index(path, Reporter()) if split_name(path)[1] else []
    return stale_files


def _item(draft: Path, output: Path, vpc: Path, crs: pyproj.CRS | None) -> dict[str, Any]:
    """A tile as a STAC item, which is what a virtual point cloud lists."""
    with laspy.open(draft) as reader:
        header = reader.header
    (west, south, low), (east, north, high) = header.mins.tolist(), header.maxs.tolist()
    ring = globe = [(west, south), (west, north), (east, north), (east, south), (west, south)]
    if crs and not crs.is_engineering:
        move = pyproj.Transformer.from_crs(crs.to_2d(), 4326, always_xy=True)
        globe = [move.transform(x, y) for x, y in ring]
    link = Path(os.path.relpath(output, vpc.parent)).as_posix()
    return {
        "type": "Feature",
        "stac_version": "1.0.0",
        "stac_extensions": [
            f"https://stac-extensions.github.io/{name}/schema.json"
            for name in ("pointcloud/v1.0.0", "projection/v1.1.0")
        ],
        "id": split_name(output)[0],
        "geometry": {"type": "Polygon", "coordinates": [globe]},
        "bbox": [*np.min(globe, axis=0).tolist(), low, *np.max(globe, axis=0).tolist(), high],
        "properties": {
            "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "pc:count": header.point_count,
            "pc:type": "lidar",
            "pc:encoding": "?",
            "pc:schemas": list(_schema(header)),
            "proj:bbox": [west, south, low, east, north, high],
            "proj:geometry": {"type": "Polygon", "coordinates": [ring]},
            "proj:wkt2": crs.to_wkt() if crs else "",
        },
        "links": [],
        "assets": {"data": {"href": f"./{link}", "roles": ["data"]}},
    }


def _schema(header: laspy.LasHeader) -> Iterator[dict[str, Any]]:
    """Standard dimensions go by PDAL's names."""
    for dimension in header.point_format.dimensions:
        name = dimension.name.title().replace("_", "") if dimension.is_standard else dimension.name
        floating = name in "XYZ" or dimension.kind.name == "FloatingPoint"
        kind = (
            "floating"
            if floating
            else "signed"
            if dimension.kind.name == "SignedInteger"
            else "unsigned"
        )
        yield {
            "name": name,
            "size": 8 if name in "XYZ" else max(1, dimension.num_bytes),
            "type": kind,
        }
