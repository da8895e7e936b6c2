"""The list of a run's finished pieces, from which a stopped run goes on."""

import json
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from ...contract.work import KEPT

_WORTH_KEEPING = 30.0  # seconds of work


class Journal:
    """A line of JSON for each piece: its step, its number and its result.

    `resumed` counts the pieces that an earlier run had finished.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._started, self.resumed = folder / "journal", time.monotonic(), 0
        self._path.touch()
        # A kill may have cut the last line short.
        self._lines = self._path.read_bytes().split(b"\n")[:-1]
        self._keep_lines(len(self._lines))

    def finished(self, step: str) -> dict[int, Any]:
        self.resumed += len(self._steps[step])
        return self._steps.pop(step)

    def add(self, step: str, number: int, result: Any) -> None:
        with self._path.open("a") as file:
            file.write(json.dumps([step, number, result]) + "\n")
        if time.monotonic() - self._started > _WORTH_KEEPING:
            self._path.with_name(KEPT).touch()

    def expect(self, step: str, digest: str) -> None:
        """Forget all that came after this point, if it was worked out from other inputs."""
        if (earlier := self._steps[step].get(0)) != digest:
            if earlier is not None:
                self._keep_lines([json.loads(line)[0] for line in self._lines].index(step))
            self.add(step, 0, digest)

    def _keep_lines(self, count: int) -> None:
        self._lines = self._lines[:count]
        with self._path.open("r+b") as file:
            file.truncate(sum(len(line) + 1 for line in self._lines))
        self._steps: dict[str, dict[int, Any]] = defaultdict(dict)
        for step, number, result in map(json.loads, self._lines):
            self._steps[step][number] = result
