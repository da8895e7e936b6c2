"""Runs one task in the engine's process."""

from __future__ import annotations

import collections
import contextlib
import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingUtils

from ..contract.errors import InputError
from ..contract.events import Event
from ..contract.task import Task
from ..contract.work import leave_work, say_kept
from .children import Child
from .environment import engine_environment
from .interpreter import PLUGIN_FOLDER, engine_python

_BROKEN = (
    "ModuleNotFoundError",
    "ImportError",
    "SyntaxError",
    "OSError: lib",
    "OSError: [WinError",
)
_waiting: collections.deque[Child] = collections.deque()


class EngineCrash(Exception):
    """The engine ended with neither a result nor a reason. `log` is the end of its stderr."""

    def __init__(self, status: int, log: str) -> None:
        cause = log.strip().rpartition("\n")[2][:200]
        if cause.startswith(_BROKEN) or "Fatal Python error: init" in log:
            message = (
                f"The engine is incomplete ({cause}); choose Set up engine in the OV Segment "
                "panel, and repair it."
            )
        elif status == -9:
            message = "The engine was killed, most likely for lack of memory; free some and retry."
        else:
            message = (
                f"The engine failed ({cause or status}); please report it, with Copy diagnostics "
                "from the OV Segment panel."
            )
        super().__init__(message)
        self.log = log


def run_job(
    python: Path, job: Task, on_event: Callable[[Event], None], cancelled: Callable[[], bool]
) -> dict[str, Any] | None:
    """The result, or None if cancelled. Raises InputError or EngineCrash. Blocks until the end."""
    work, temporary = job.new_work_folder(), Path(QgsProcessingUtils.tempFolder())
    if temporary in work.parents:  # Each such output has a new folder, where no run would resume.
        work = temporary / work.name
    standing_by = _take_waiting(python)
    engine = standing_by or _start(python, "--work", str(work))
    try:
        engine.send(job.to_json())
        if standing_by:
            engine.send(json.dumps(str(work)))
        for line in engine.lines(cancelled):
            if line.startswith(b'{"event"') and line.endswith(b"\n"):
                event = Event.from_json(line.decode())
                if event.event == "result":
                    return event.result
                if event.event == "error":
                    raise InputError(event.message)
                on_event(event)
        if cancelled():
            return None
        raise EngineCrash(*engine.ending())
    finally:
        engine.stop()
        if leave_work(work):
            on_event(Event("warning", say_kept(work)))


def stand_by() -> None:
    """Have an engine load its libraries for the next task. Any fault is that task's to report."""
    if not _waiting:
        with contextlib.suppress(InputError):
            _waiting.append(_start(engine_python(), "--stand-by"))


def stand_down() -> None:
    """Free the memory of the engine that stands by, without waiting for it."""
    with contextlib.suppress(IndexError):
        engine = _waiting.pop()
        engine.kill()
        threading.Thread(target=engine.stop, daemon=True).start()


def _take_waiting(python: Path) -> Child | None:
    with contextlib.suppress(IndexError):
        engine = _waiting.pop()
        same = engine.command[0] == str(python) and engine.environment == engine_environment()
        if same and engine.alive:
            return engine
        engine.stop()
    return None


def _start(python: Path, *options: str) -> Child:
    command = [python, "-I", "-u", "-X", "utf8", PLUGIN_FOLDER / "run_engine.py", "run", *options]
    try:
        return Child(command, engine_environment())
    except OSError as error:
        raise InputError(
            f"{python} cannot be started ({error.strerror}); choose Set up engine in the OV "
            "Segment panel, and repair it."
        ) from error
