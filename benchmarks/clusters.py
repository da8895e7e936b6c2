"""A real Dask scheduler with worker processes, on this computer's loopback address."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client

from .common import ROOT


@contextmanager
def local_cluster(count: int) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """The scheduler's address, and the workers. One that is killed does not come back."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def start(*words: object) -> subprocess.Popen[bytes]:
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *map(str, words), *local]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        note = Path(folder, "scheduler.json")
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", note)
        while scheduler.poll() is None and not (note.exists() and note.read_text().endswith("}")):
            time.sleep(0.05)
        address = json.loads(note.read_text())["address"]
        options = ("--nthreads", 1, "--no-nanny", "--memory-limit", 0, "--local-directory", folder)
        workers = [start("worker", address, *options) for _ in range(count)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(count, 60)
        yield address, workers
