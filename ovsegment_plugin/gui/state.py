"""The panel's state, as entries of the project."""

from __future__ import annotations

import contextlib
import json
from typing import Any

from qgis.core import QgsProject

FORMAT = 1
_ENTRY = ("ovsegment", "panel")


def is_stored() -> bool:
    return QgsProject.instance().readEntry(*_ENTRY)[1]


def store(values: dict[str, Any]) -> None:
    QgsProject.instance().writeEntry(*_ENTRY, json.dumps({"format": FORMAT, **values}))


def stored() -> dict[str, Any]:
    with contextlib.suppress(ValueError, TypeError):
        return dict(json.loads(QgsProject.instance().readEntry(*_ENTRY)[0]))
    return {}
