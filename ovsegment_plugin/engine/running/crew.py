"""Does the pieces of each step on this computer's cores, and leaves out those that are done.

A piece reads what earlier steps saved, and saves only its own files. So it can be repeated, or be
done elsewhere, with the same outcome. What it returns must be small, and fit JSON.
"""

import contextlib
import json
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from ..jit import CORES, sharing_cores
from .journal import Journal

Progress = Callable[[float], object]
Finished = Generator[tuple[int, Any]]

# Each block in hand takes some hundred megabytes. Further cores work within the blocks.
BLOCKS_AT_ONCE = min(CORES, 4)
_thread = threading.local()


class Stopped(Exception):
    """Ends a piece whose run has been stopped."""


def stop_if_asked() -> None:
    """For a long piece to call now and then."""
    if (stopping := getattr(_thread, "stopping", None)) and stopping.is_set():
        raise Stopped


class Crew:
    def __init__(self, journal: Journal | None = None) -> None:
        self._journal = journal

    def run[Item](
        self,
        step: str,
        function: Callable[[Item], object],
        items: Sequence[Item],
        progress: Progress = lambda fraction: None,
        at_once: int = BLOCKS_AT_ONCE,
    ) -> list[Any]:
        """What `function` returns for each item. No two steps of a run may have one name."""
        results = self._journal.finished(step) if self._journal else {}
        waiting = [number for number in range(len(items)) if number not in results]
        progress(len(results) / max(len(items), 1))
        with contextlib.closing(self._work(function, items, waiting, at_once)) as finished:
            for number, result in finished:
                results[number] = self._note(step, number, result)
                progress(len(results) / len(items))
        return [results[number] for number in range(len(items))]

    def once(self, step: str, function: Callable[[], object]) -> Any:
        """For work that is one piece, and is done in this thread."""
        results = self._journal.finished(step) if self._journal else {}
        return results[0] if results else self._note(step, 0, function())

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A piece that is sent to a worker has no use for it."""
        return Crew, ()

    def _note(self, step: str, number: int, result: object) -> Any:
        """The result as a resumed run would read it."""
        if self._journal:
            self._journal.add(step, number, result)
        return json.loads(json.dumps(result))

    def _work[Item](
        self, function: Callable[[Item], object], items: Sequence[Item], due: list[int], most: int
    ) -> Finished:
        stopping = threading.Event()

        def do(number: int) -> tuple[int, object]:
            _thread.stopping = stopping
            with sharing_cores():
                return number, function(items[number])

        pool = ThreadPoolExecutor(most)
        try:
            for future in as_completed([pool.submit(do, number) for number in due]):
                yield future.result()
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
