"""Opens a run that can be stopped, resumed and spread over a cluster."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from ...contract.errors import InputError
from ...contract.job import OPTIONS, Job
from ...contract.task import PATH_KINDS
from ...contract.work import KEPT, say_kept
from ..cloud.source import Source
from ..reporting import Reporter
from .crew import Crew
from .identity import digest, engine_digest
from .journal import Journal
from .work import work_folder

_NO_EFFECT = ("scheduler", "cache_size", "classes", "overwrite")


@dataclass(frozen=True)
class Run:
    folder: Path
    crew: Crew
    journal: Journal


@contextlib.contextmanager
def open_run(
    job: Job, source: Source, inputs: Iterable[object], work: Path | None, report: Reporter
) -> Iterator[Run]:
    """`inputs` stand for the job's other files, whose names alone say nothing."""
    options = {
        name: value
        for name, value in asdict(job).items()
        if OPTIONS[name].metadata["kind"] not in PATH_KINDS and name not in _NO_EFFECT
    }
    input_digest = digest([engine_digest(), job.command, options, *source.files, *inputs])
    work = work or job.new_work_folder()
    try:
        with contextlib.ExitStack() as stack:
            if job.scheduler:
                from .cluster import Cluster, connected

                client = stack.enter_context(connected(job.scheduler, work.parent, report))
            journal = Journal(
                stack.enter_context(work_folder(work, job.output, digest=input_digest))
            )
            yield Run(work, Cluster(journal, client) if job.scheduler else Crew(journal), journal)
    except ConnectionError as error:
        if not job.scheduler:
            raise
        raise InputError(
            f"The cluster at {job.scheduler} was lost, or its workers keep dying; check their logs "
            "and memory, and run this again."
        ) from error
    finally:
        if (work / KEPT).exists():
            report.warn(say_kept(work))
