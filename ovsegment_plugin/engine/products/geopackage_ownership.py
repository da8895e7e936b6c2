"""Tells an unedited GeoPackage of ours from one that holds anything of the user's."""

import contextlib
import hashlib
import sqlite3
from pathlib import Path

from ...contract.errors import InputError
from ...contract.outputs import STYLE_MARK

TOTALS_TABLE, STYLES_TABLE = "totals", "layer_styles"
FIGURE_DTYPES: dict[str, dict[str, type]] = {
    "classes": {"area_m2": float},
    "objects": {
        "area_m2": float,
        "height_m": float,
        "length_m": float,
        "width_m": float,
        "points": int,
    },
}


def check_geopackage_replaceable(path: Path, layer: str, overwrite: bool) -> None:
    """People gather many layers in one GeoPackage, so even `overwrite` replaces only our own."""
    if not path.exists() or not path.stat().st_size:
        return
    if Path(f"{path}-wal").exists():
        raise InputError(f"{path} is open in another program; close it, or choose another name.")
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database,
    ):
        tables = {name for (name,) in database.execute("SELECT table_name FROM gpkg_contents")}
        has_project = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'qgis_projects'")
        if tables <= {layer, TOTALS_TABLE, STYLES_TABLE} and not has_project.fetchall():
            if overwrite or _is_unedited(database, layer):
                return
            raise InputError(
                f"{path} was written by another program, or was edited after OV Segment wrote it; "
                "choose another name, or replace it with --overwrite."
            )
    raise InputError(f"{path} holds other data, which would be lost; choose another name.")


def sign_geopackage(path: Path, layer: str) -> None:
    """Store a digest of the content as the style's owner. Raises OSError if the file is damaged."""
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        # GDAL does not report a write that fails while it closes the file.
        if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise OSError(0, "the written file is damaged", str(path))
        database.execute("UPDATE layer_styles SET owner = ?", [_compute_digest(database, layer)])


def _is_unedited(database: sqlite3.Connection, layer: str) -> bool:
    query = "SELECT owner FROM layer_styles WHERE description = ?"
    match database.execute(query, [STYLE_MARK]).fetchall():
        case [("",)]:  # Release 0.5.0 stored no digest, so only its columns can be checked.
            columns = database.execute("SELECT name FROM pragma_table_info(?)", [layer])
            expected_columns = {"fid", "geom", "class", "code", *FIGURE_DTYPES[layer]}
            return {name for (name,) in columns} == expected_columns
        case [(digest,)]:
            return bool(digest == _compute_digest(database, layer))
    return False


def _compute_digest(database: sqlite3.Connection, layer: str) -> str:
    digest = hashlib.sha256()
    features = f"SELECT * FROM {layer}"  # nosec B608 (a key of FIGURE_DTYPES)
    for query in (features, "SELECT * FROM totals", "SELECT styleQML FROM layer_styles"):
        cursor = database.execute(query)
        digest.update(repr([column[0] for column in cursor.description]).encode())
        for row in cursor:
            for value in row:
                digest.update(value if isinstance(value, bytes) else f"{value!r},".encode())
    return digest.hexdigest()
