"""What an engine can do while the user is still typing. It is half of a first preview's time."""

import contextlib
import importlib
from collections.abc import Callable, Iterator

from ..contract.cache_options import MAX_GIGABYTES
from ..contract.catalogue import CATALOGUE, MODELS
from ..contract.classes import class_table, parse_classes
from ..contract.errors import InputError
from ..contract.job import Job
from .reporting import Reporter

_LIBRARIES = (".previewing.preview", "torch", ".models.siglip", "transformers.modeling_utils")


def warm_up(job_waits: Callable[[], bool]) -> None:
    """In steps, since the job that comes may need none of it. A fault is that job's to report."""
    with contextlib.suppress(InputError, OSError, ValueError):
        for _ in _steps():
            if job_waits():
                return


def _steps() -> Iterator[object]:
    """Nothing is downloaded, and nothing is dropped from the cache."""
    for library in _LIBRARIES:
        yield importlib.import_module(library, __package__)

    from .models.inventory import is_downloaded
    from .models.workbench import Workbench
    from .scoring.text_scorers import choose_checkpoints, load_text_scorer

    job, model = Job("", "", cache_size=MAX_GIGABYTES), CATALOGUE[MODELS[0]]
    if is_downloaded(model) and is_downloaded(CATALOGUE[model.family.companions[0]]):
        checkpoints, table = choose_checkpoints(job), class_table(parse_classes("road"))
        yield load_text_scorer(table, checkpoints, Workbench(job, Reporter()))
        # The system then has the weights in memory.
        for path in (path for c in checkpoints for path in c.folder.glob("*.safetensors")):
            with path.open("rb") as file:
                yield from iter(lambda file=file: file.read(2**24), b"")  # type: ignore[misc]
