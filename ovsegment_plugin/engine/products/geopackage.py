"""Writes polygons by class into a GeoPackage, with their totals and their style."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import shapely

from ...contract.atomic_write import publish_files
from ...contract.classes import legend_label
from ...contract.outputs import STYLE_MARK
from ..cloud.blocks import IndexedCloud
from ..qml import add, new_style, rgba, to_text
from .categories import Category
from .geopackage_ownership import (
    FIGURE_DTYPES,
    STYLES_TABLE,
    TOTALS_TABLE,
    check_geopackage_replaceable,
    sign_geopackage,
)

Columns = dict[str, np.ndarray]


def write_geopackage(
    path: Path,
    layer: str,
    cloud: IndexedCloud,
    parts: Sequence[tuple[Category, np.ndarray, Columns]],
    overwrite: bool,
    bold: bool = False,
) -> list[dict[str, Any]]:
    """`parts` has each category's shapes and columns, `area_m2` among them. Returns the totals.

    `bold` outlines stand out from a cloud of the same colours.
    """
    categories, shapes, columns = zip(*parts) if parts else ((), (), ())
    counts = np.array([len(own) for own in shapes], np.int64)
    areas = np.round([own["area_m2"].sum() for own in columns], 1)
    named = {
        "class": np.array([category.name for category in categories], object),
        "code": np.array([category.code for category in categories], np.int32),
    }
    table = {name: values.repeat(counts) for name, values in named.items()}
    table |= {
        name: np.concatenate([np.empty(0, dtype), *(own[name] for own in columns)])
        for name, dtype in FIGURE_DTYPES[layer].items()
    }
    style = {"f_table_catalog": "", "f_table_schema": "", "f_table_name": layer}
    style |= {"f_geometry_column": "geom", "styleName": layer, "styleQML": _style(categories, bold)}
    style |= {"styleSLD": "", "description": STYLE_MARK, "owner": "", "ui": "", "update_time": ""}
    styles = {name: np.array([text], object) for name, text in style.items()}

    draft, crs = cloud.folder / "draft.gpkg", cloud.source.crs
    place = {"crs": crs and crs.to_2d().to_wkt(), "geometry_type": "MultiPolygon"}
    wkb = shapely.to_wkb(np.concatenate([np.empty(0, object), *shapes]))
    _write(draft, layer, wkb, table, promote_to_multi=True, **place)
    _write(draft, TOTALS_TABLE, None, named | {"count": counts, "area_m2": areas})
    _write(draft, STYLES_TABLE, None, styles | {"useAsDefault": np.array([True])})
    sign_geopackage(draft, layer)
    check_geopackage_replaceable(path, layer, overwrite)
    publish_files({path: draft})
    return [{"count": count, "area": area} for count, area in zip(counts.tolist(), areas.tolist())]


def _write(path: Path, layer: str, wkb: Any, table: Columns, **options: Any) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        pyogrio.raw.write(
            path,
            wkb,
            list(table.values()),
            list(table),
            layer=layer,
            driver="GPKG",
            dataset_options={"VERSION": "1.2"},  # Older GDAL warns of anything later.
            **options,
        )


def _style(categories: Sequence[Category], bold: bool) -> str:
    """Classes are matched as values, so no name ever enters an expression."""
    root = new_style(styleCategories="Symbology")
    renderer = add(root, "renderer-v2", type="categorizedSymbol", attr="class")
    listed, symbols = add(renderer, "categories"), add(renderer, "symbols")
    for number, (name, colour) in enumerate({c.name: c.colour for c in categories}.items()):
        label = legend_label(name)
        add(
            listed, "category", value=name, label=label, symbol=number, type="string", render="true"
        )
        symbol = add(symbols, "symbol", type="fill", name=number, alpha=1)
        options = add(add(symbol, "layer", **{"class": "SimpleFill"}), "Option", type="Map")
        look = {
            "color": rgba(colour),
            "outline_color": "0,0,0,255",
            "outline_width": 0.5 if bold else 0.1,
        }
        for key, value in look.items():
            add(options, "Option", name=key, value=value, type="QString")
    return to_text(root)
