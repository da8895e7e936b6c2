"""The engine as the plugin runs it: a job on stdin, and JSON lines on stdout."""

import contextlib
import json
import os
import select
import sys
import threading
import time
from pathlib import Path

from ..contract.errors import InputError, explain
from ..contract.events import Event
from ..contract.task import read_task
from ..contract.work import leave_work
from .reporting import Reporter
from .standby import warm_up
from .tasks import KINDS, run_task

_ending = threading.Lock()


def run_for_plugin(work: Path | None, stand_by: bool = False) -> int:
    """The job is the first line of stdin. If stdin closes, the caller is gone and the run ends."""
    # Keep the real stdout for events, and send whatever libraries print there to stderr.
    events = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def send(event: Event) -> None:
        events.write(event.to_json() + "\n")

    if stand_by:
        warm_up(_input_waits)
    try:
        try:
            job = read_task(sys.stdin.readline(), *KINDS).settled()
            work = Path(json.loads(sys.stdin.readline())) if stand_by else work
        except (ValueError, TypeError) as error:
            raise InputError(f"The job cannot be read ({error}); write it again.") from error
        work = work or job.new_work_folder()
        if work.exists():
            raise InputError(f"The work folder {work} exists and would be removed; name a new one.")
        threading.Thread(target=_exit_with_caller, args=(work,), daemon=True).start()
        send(Event("result", result=run_task(job, Reporter(send), work)))
    except (InputError, OSError) as error:
        send(Event("error", explain(error)))
        return 2
    finally:
        _ending.acquire()  # A run that fails because its folder has gone waits for the removal.
    return 0


def _input_waits() -> bool:
    """Without reading it. On Windows, raises OSError once the caller has gone."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(0), 0)[0])
    return bool(select.select([0], [], [], 0)[0])


def _exit_with_caller(work: Path) -> None:
    if sys.platform == "win32":
        # There, a read that waits on a pipe blocks every library load that touches stdin.
        with contextlib.suppress(OSError):
            while True:
                _input_waits()
                time.sleep(0.2)
    else:
        while os.read(0, 4096):
            pass
    _ending.acquire()
    leave_work(work)
    os._exit(1)
