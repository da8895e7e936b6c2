"""Digests of all that a run's labels depend on, so that it never resumes from other inputs."""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path


@functools.cache
def engine_digest() -> str:
    sources = sorted(Path(__file__).parents[2].glob("[ce]*/**/*.py"), key=Path.as_posix)
    return digest(path.read_text(encoding="utf-8") for path in sources)


def digest(parts: Iterable[object]) -> str:
    """A file counts by its place, size and time. Anything else must have an exact repr."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            status = part.stat()
            part = (part.resolve(), status.st_size, status.st_mtime_ns)
        total.update(repr(part).encode(errors="replace"))
    return total.hexdigest()
