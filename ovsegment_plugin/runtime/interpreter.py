"""Which Python runs the engine."""

from __future__ import annotations

import os
from pathlib import Path

from qgis.core import QgsSettings
from qgis.PyQt.QtCore import QStandardPaths

from ..contract.errors import InputError

PLUGIN_FOLDER = Path(__file__).resolve().parents[2]
SETTING, FOLDER_SETTING = "ovsegment/python", "ovsegment/folder"
VARIABLE = "OVSEGMENT_PYTHON"
ENGINE = "ovsegment-engine"


def engine_folder() -> Path:
    """Where the installer puts the engine. The setting names this folder or its parent."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(QgsSettings().value(FOLDER_SETTING, "", str) or Path(data, "ovsegment"))
    folder = Path.home() / folder.expanduser()
    return folder if folder.name == ENGINE else folder / ENGINE


def chosen_python() -> str:
    """The user's own interpreter or its environment's folder, or else empty text."""
    return os.environ.get(VARIABLE) or QgsSettings().value(SETTING, "", str)


def python_in(path: Path) -> Path | None:
    names = ("", "bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
    return next((path / name for name in names if os.path.isfile(path / name)), None)  # noqa: PTH113 (Path raises if unreadable)


def engine_python() -> Path:
    """The user's own, else the installed one, else a .venv in the plugin's folder.

    It is never `sys.executable`, which on Windows is QGIS.
    """
    chosen = chosen_python()
    places = (
        [Path(chosen).expanduser().absolute()]
        if chosen
        else [engine_folder(), PLUGIN_FOLDER / ".venv"]
    )
    if python := next(filter(None, map(python_in, places)), None):
        return python
    raise InputError(
        f"The engine is not installed at {places[0]}; choose Set up engine in the OV Segment panel."
    )
