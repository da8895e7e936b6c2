"""The options of the feature cache, and the task that shows or clears it."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError
from .task import Task, option
from .work import new_work_folder

MAX_GIGABYTES = 1_000_000
_OPTIONS: dict[str, tuple[Any, ...]] = {
    "cache": ("Feature cache", "The folder that keeps encoded tiles between runs.", "", "path"),
    "cache_size": (
        "Size of the cache (GB)",
        "Past this, what was used longest ago is dropped. 0 adds nothing to it.",
        5.0,
        "number",
    ),
}


def cache_option(name: str) -> Any:
    return option(*_OPTIONS[name])


def check_cache_size(gigabytes: float | None) -> None:
    if gigabytes is None or not 0 <= gigabytes <= MAX_GIGABYTES:
        raise InputError(f"A cache of {gigabytes} GB is out of range; use 0 to {MAX_GIGABYTES:,}.")


@dataclass(frozen=True)
class CacheQuery(Task):
    command = "cache"

    cache: str = cache_option("cache")
    clear: bool = option("Clear", "Remove its entries. Models and other files stay.", False, "flag")

    def settled(self) -> CacheQuery:
        if self.cache and not Path(self.cache).is_dir():
            raise InputError(f"The cache {self.cache} is no folder; choose one that exists.")
        return self

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(tempfile.gettempdir()))
