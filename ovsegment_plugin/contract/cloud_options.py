"""The options that say how to read a cloud, shared by every task that reads one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .task import Task, choice, option

METRES_BY_UNIT = {"metres": 1.0, "feet": 0.3048}


def create_units_option() -> Any:
    text = "The unit of a cloud that has no CRS. If left out, metres, unless it looks like feet."
    return choice("Units of the cloud", text, *METRES_BY_UNIT)


def create_height_units_option() -> Any:
    text = "The unit of heights. If left out, the one that the cloud states, or else that of x."
    return choice("Units of heights", text, *METRES_BY_UNIT)


def create_filter_option() -> Any:
    text = (
        "Use only the points that match, as in: Classification IN (2, 6) AND Z < 120. The filter "
        "of a QGIS layer applies by itself."
    )
    return option("Filter", text)


@dataclass(frozen=True)
class CloudOptions:
    """An empty option is taken from the file."""

    cloud_crs: str = ""
    units: str = ""
    height_units: str = ""
    filter: str = ""

    @classmethod
    def from_task(cls, task: Task) -> CloudOptions:
        return cls(**{name: getattr(task, name, "") for name in cls.__dataclass_fields__})
