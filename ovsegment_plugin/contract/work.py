"""Work folders, which the engine makes, and which the plugin clears up after a kill."""

from __future__ import annotations

import contextlib
import secrets
import shutil
from pathlib import Path

from .errors import phrase

WORK_FOLDERS = ".ovsegment-" + "[0-9a-f]" * 12 + "*"
# Marks in a folder: it holds enough work to be worth resuming, and its run ended in good order.
KEPT, SETTLED = "kept", "settled"


def new_work_folder(parent: Path) -> Path:
    return parent / f".ovsegment-{secrets.token_hex(6)}"


def remove_work(folder: Path) -> None:
    """Renamed first, so that a stage still running cannot add files behind the removal."""
    with contextlib.suppress(OSError):
        folder = folder.rename(folder.with_suffix(".ended"))
    shutil.rmtree(folder, ignore_errors=True)


def leave_work(folder: Path) -> bool:
    """After a stop, keep the folder if that is worth it, and else remove it."""
    with contextlib.suppress(OSError):
        if (folder / KEPT).exists():
            (folder / SETTLED).touch()
            return True
    remove_work(folder)
    return False


def say_kept(folder: Path) -> str:
    return phrase(
        f"Run this again within a week to go on from here; the work so far is in {folder}."
    )
