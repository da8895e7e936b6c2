"""Does the pieces of each step on a Dask cluster, whose workers share the work folder."""

import contextlib
import queue
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import distributed

from ...contract.errors import InputError
from ..jit import sharing_cores
from ..reporting import Reporter
from .crew import Crew, Finished
from .identity import engine_digest
from .journal import Journal
from .memory import keep_freed_memory

CONNECT_TIMEOUT_SECONDS, WORKER_TIMEOUT_SECONDS, _POLL_SECONDS = 10, 60, 1
_CLUSTER_ERRORS = (
    distributed.KilledWorker,
    distributed.CancelledError,
    distributed.comm.CommClosedError,
    distributed.client.ClosedClientError,
    TimeoutError,
)


@contextlib.contextmanager
def connected(address: str, folder: Path, report: Reporter) -> Iterator[distributed.Client]:
    """Raises InputError unless workers with this engine are there, and can see `folder`."""
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address[:100]}; start one with: dask scheduler, or "
            "leave the scheduler out."
        ) from error
    with client:
        report.progress("index", 0, "waiting for workers")
        try:
            client.wait_for_workers(1, WORKER_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"The scheduler at {address} has no workers; start some with: dask worker."
            ) from error
        for worker, answer in client.run(_describe, folder, on_error="return").items():
            if answer == (engine_digest(), False):
                raise InputError(
                    f"The worker {worker} cannot see {folder}; write to a folder that all of the "
                    "cluster has at the same path."
                )
            if answer != (engine_digest(), True):
                raise InputError(
                    f"The worker {worker} has no OV Segment, or another version; install this one."
                )
        yield client


class Cluster(Crew):
    def __init__(self, journal: Journal, client: distributed.Client) -> None:
        super().__init__(journal)
        self._client = client

    def _work[Item](
        self, function: Callable[[Item], object], items: Sequence[Item], due: list[int], most: int
    ) -> Finished:
        if not due:
            return
        futures = []
        try:
            # As a task, unlike scattered data, the step is made again if its worker is lost.
            step = self._client.submit(_Step(function, items).itself, pure=False)
            futures = self._client.map(_Step.do, [step] * len(due), due, pure=False, key="piece")
            yield from self._collect_results(futures)
        except Exception as error:
            # A client that has lost its scheduler raises errors of many types.
            if self._client.status == "running" and not isinstance(error, _CLUSTER_ERRORS):
                raise
            raise ConnectionError(f"the cluster failed: {str(error)[:200]}") from error
        finally:
            for future in futures:  # Unlike cancelling, this waits for no answer.
                future.release()

    def _collect_results(self, futures: list[distributed.Future]) -> Finished:
        """Yield each result. Dask itself would wait forever for a lost scheduler or for workers."""
        completed: queue.SimpleQueue[distributed.Future] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(completed.put)
        pending_count, last_seen_worker = len(futures), time.monotonic()
        while pending_count:
            try:
                future = completed.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if self._count_workers():
                    last_seen_worker = time.monotonic()
                elif time.monotonic() - last_seen_worker > WORKER_TIMEOUT_SECONDS:
                    raise ConnectionError("the cluster has no workers") from None
            else:
                pending_count, last_seen_worker = pending_count - 1, time.monotonic()
                yield future.result(timeout=WORKER_TIMEOUT_SECONDS)

    def _count_workers(self) -> int:
        if self._client.status != "running":
            raise ConnectionError("the scheduler closed the connection")
        request = self._client.scheduler.ncores
        return len(self._client.sync(request, callback_timeout=WORKER_TIMEOUT_SECONDS))


class _Step[Item]:
    """Sent to each worker once. Dask does not look inside it, as it would in a list."""

    def __init__(self, function: Callable[[Item], object], items: Sequence[Item]) -> None:
        self._function, self._items = function, items

    def itself(self) -> _Step:
        return self

    def do(self, number: int) -> tuple[int, object]:
        with sharing_cores():
            return number, self._function(self._items[number])


def _describe(folder: Path) -> tuple[str, bool]:
    keep_freed_memory()
    return engine_digest(), folder.is_dir()
