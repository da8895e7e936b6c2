"""A categorical GeoTIFF: each cell holds a LAS code, with a name and a colour."""

from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.enums import Resampling
from rasterio.windows import Window

from ...contract.atomic_write import publish_files
from ...contract.errors import InputError
from ...contract.outputs import STYLE_MARK, style_path
from ...contract.products import Raster
from ..cloud.style import Legend
from ..cloud.top_view import EMPTY, OTHER, SIDE, TopView
from ..ownership import check_replaceable
from ..qml import Element, add, choose_style_path, new_style, to_text
from ..reporting import Reporter
from .census import entry, legend_of, read_for_map, warn_of_empty_result

MAX_CELLS = 4_000_000_000


def make_raster(task: Raster, report: Reporter, work: Path | None) -> dict[str, Any]:
    output = Path(task.output)
    check_replaceable(output, task.overwrite)
    with read_for_map(task, report, work) as (cloud, census, wanted):
        report.progress("make")
        top = TopView(cloud, task.cell, wanted)
        areas = top.areas(len(census.all))
        shown = census.in_order(np.flatnonzero(areas).tolist())
        if not shown:
            warn_of_empty_result(task, report)
        codes = [category.code or 0 for category in census.all]
        entries = legend_of([census.all[row] for row in shown])

        report.progress("save")
        crs = cloud.source.crs
        contents = {
            output: _encode_geotiff(top, codes, entries, crs.to_2d().to_wkt() if crs else None),
            Path(f"{output}.aux.xml"): _names_for_gdal(entries).encode(),
        }
        check_replaceable(output, task.overwrite)
        if style := choose_style_path(output, report):
            contents[style] = _style(entries).encode()
        # GDAL would show these with the new cells.
        publish_files(contents, (Path(f"{output}{end}") for end in (".ovr", ".msk", ".vat.dbf")))
    classes = [entry(census.all[row], area=round(areas[row], 1)) for row in shown]
    return {
        "output": str(output),
        "style": str(style or style_path(output)),
        "cell": top.metres,
        "classes": classes,
    }


def _encode_geotiff(top: TopView, codes: list[int], entries: Legend, crs: str | None) -> bytes:
    """In memory, because GDAL does not report a write that fails while it closes a file.

    With no `entries`, the raster covers the cloud and has no data.
    """
    nodata = max(set(range(256)) - entries.keys())  # Noise is never shown, so a code is free.
    values = np.array([nodata, nodata, *codes], np.uint8)
    corners = [
        start + pick(cells, axis=0)
        for start, sheet in top.each()
        if len(cells := np.argwhere(sheet > (OTHER if entries else EMPTY)))
        for pick in (np.min, np.max)
    ] or [np.zeros(2, int)]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0) + 1
    width, height = (high - low).tolist()
    if width * height > MAX_CELLS:
        raise InputError(
            f"The raster would have {width:,} by {height:,} cells; choose larger cells or a "
            "smaller area."
        )
    west, north = top.origin + np.array([low[0], high[1]]) * top.cell
    grid = rasterio.Affine(top.cell[0], 0, west, 0, -top.cell[1], north)
    storage = {"tiled": True, "compress": "deflate", "bigtiff": "if_safer"}
    with rasterio.MemoryFile() as file:
        with file.open("GTiff", width, height, 1, crs, grid, "uint8", nodata, **storage) as raster:
            colours = {
                code: tuple(bytes.fromhex(colour[1:])) for code, (_, colour) in entries.items()
            }
            raster.write_colormap(1, colours)
            raster.set_band_description(1, "class")
            raster.update_tags(TIFFTAG_SOFTWARE=STYLE_MARK)
            raster.update_tags(1, **{f"CLASS_{code}": name for code, (name, _) in entries.items()})
            for start, sheet in top.each():
                first, last = np.maximum(start, low), np.minimum(start + SIDE, high)
                if (first < last).all():
                    cells = sheet[tuple(map(slice, first - start, last - start))]
                    window = Window(first[0] - low[0], high[1] - last[1], *cells.shape)
                    raster.write(values[cells].T[::-1], 1, window=window)
            factors = [2**step for step in range(1, 20) if max(width, height) >> step >= 512]
            raster.build_overviews(factors, Resampling.mode)
        return bytes(file.getbuffer())


def _names_for_gdal(entries: Legend) -> str:
    """GeoTIFF has no place for category names, so GDAL and ArcGIS read them from beside it."""
    root = Element("PAMDataset")
    band = add(root, "PAMRasterBand", band=1)
    names = add(band, "CategoryNames")
    for code in range(max(entries, default=0) + 1):
        add(names, "Category", entries.get(code, [""])[0])
    table = add(band, "GDALRasterAttributeTable", tableType="thematic")
    # The numbers are GDAL's for a column's type and use.
    columns = (("Value", 0, 5), ("Class", 2, 2), ("Red", 0, 6), ("Green", 0, 7), ("Blue", 0, 8))
    for index, column in enumerate(columns):
        field = add(table, "FieldDefn", index=index)
        for tag, value in zip(("Name", "Type", "Usage"), column):
            add(field, tag, value)
    for index, (code, (name, colour)) in enumerate(entries.items()):
        row = add(table, "Row", index=index)
        for value in (code, name, *bytes.fromhex(colour[1:])):
            add(row, "F", value)
    return to_text(root)


def _style(entries: Legend) -> str:
    root = new_style(styleCategories="Symbology")
    renderer = add(add(root, "pipe"), "rasterrenderer", type="paletted", band=1, opacity=1)
    palette = add(renderer, "colorPalette")
    for code, (name, colour) in entries.items():
        add(palette, "paletteEntry", value=code, label=name, color=colour, alpha=255)
    return to_text(root)
