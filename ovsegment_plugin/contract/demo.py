"""The task that makes a town to try things on."""

from __future__ import annotations

import tempfile
from dataclasses import MISSING, dataclass
from pathlib import Path

from .errors import InputError
from .task import Task, option
from .work import new_work_folder

MIN_SIZE, MAX_SIZE = 20, 2000


@dataclass(frozen=True)
class Demo(Task):
    command = "demo"

    folder: str = option("Folder", "A new or empty folder, or an earlier demo's.", MISSING, "path")
    seed: int = option("Seed", "Each gives another town.", 1, "count")
    size: float = option("Size (m)", "Metres a side.", 65, "number")
    survey_only: bool = option(
        "Survey only", "Write the cloud, the photos and the cameras, and stop.", False, "flag"
    )

    def settled(self) -> Demo:
        if self.seed < 0 or not MIN_SIZE <= (self.size or 0) <= MAX_SIZE:
            raise InputError(
                f"No town has seed {self.seed} and size {self.size}; use a seed from 0 and a size "
                f"from {MIN_SIZE} to {MAX_SIZE} metres."
            )
        return self

    def new_work_folder(self) -> Path:
        return new_work_folder(Path(tempfile.gettempdir()))
