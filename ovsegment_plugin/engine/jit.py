"""Compiles the per-point loops, and spreads them over the cores."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import numba
import numpy as np
import platformdirs

CORES: int = numba.config.NUMBA_NUM_THREADS
_SLICE = (4096, 131_072)  # points. More would not stay in a core's cache.
_sharers: list[None] = []


def _compiled_code_folder() -> str:
    """numba does not notice a change to a callee in another file, so key by all their source."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"@kernel" in source))
    folder = platformdirs.user_cache_path("ovsegment") / "compiled" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return tempfile.mkdtemp(prefix="ovsegment-compiled-")
    return str(folder)


# numba reads its environment again before it compiles, so both must be set.
os.environ["NUMBA_CACHE_DIR"] = numba.config.CACHE_DIR = _compiled_code_folder()


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first use. The result releases the GIL, and divides by zero as numpy does."""
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
    return cast(Function, compile_(function))


@contextmanager
def sharing_cores() -> Iterator[None]:
    """For work that runs beside other such work, and should take only its share of the cores."""
    _sharers.append(None)
    try:
        yield
    finally:
        _sharers.pop()


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """`function` of each item, in order, on all the cores that are ours."""
    if (cores := _free_cores()) == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(function, items))


def in_slices(function: Callable[[int, int], object], count: int, points_each: int = 1) -> None:
    """Call `function(start, stop)` on those cores until range(count) is covered."""
    step = np.clip(count * points_each // (4 * _free_cores()), *_SLICE) // points_each + 1
    in_threads(lambda start: function(start, min(start + int(step), count)), range(0, count, step))


def _free_cores() -> int:
    return -(-CORES // max(len(_sharers), 1))
