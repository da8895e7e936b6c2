"""Starts, reads and stops the plugin's child processes."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import subprocess  # nosec B404
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import IO, cast

_POLL_SECONDS = 0.05
_LOG_TAIL = 4000
_running: set[Child] = set()


class Child:
    """A program with no window, in a group of its own. Raises OSError if it cannot start."""

    def __init__(self, command: Sequence[object], environment: dict[str, str]) -> None:
        self.command, self.environment = list(map(str, command)), environment
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        self._process = subprocess.Popen(  # nosec B603 (a list of arguments, and no shell)
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._input = cast(IO[bytes], self._process.stdin)
        _running.add(self)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, line: str) -> None:
        """Stdin then stays open: the engine takes its closing to mean that QGIS has gone."""
        with contextlib.suppress(OSError, ValueError):
            self._input.write(line.encode() + b"\n")
            self._input.flush()

    def lines(self, cancelled: Callable[[], bool]) -> Iterator[bytes]:
        """A thread does the reading, so that a cancel need not wait for the next line."""
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def read() -> None:
            with cast(IO[bytes], self._process.stdout) as stream:
                for line in stream:
                    lines.put(line)
            lines.put(b"")

        threading.Thread(target=read, daemon=True).start()
        while not cancelled():
            try:
                line = lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if not line:
                return
            yield line

    def ending(self) -> tuple[int, str]:
        """Waits for its exit status, and the end of its stderr."""
        status = self._process.wait()
        if self._log.closed:  # The plugin was unloaded meanwhile.
            return status, ""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL))
        return status, self._log.read().decode(errors="replace")

    def kill(self) -> None:
        """With whatever it started. That is safe: outputs only appear whole."""
        with contextlib.suppress(OSError):
            if self.alive and sys.platform == "win32":
                self._process.kill()
            elif self.alive:
                os.killpg(self._process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        with contextlib.suppress(OSError):
            self._input.close()
        self._process.wait()
        self._log.close()
        _running.discard(self)


def stop_all() -> None:
    """For when the plugin is unloaded."""
    for child in list(_running):
        child.stop()
