"""The folder that holds a run's passing files, and those that stopped runs have left."""

import contextlib
import errno
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from ...contract.errors import InputError
from ...contract.work import KEPT, SETTLED, WORK_FOLDERS, leave_work, remove_work
from ..arrays import written_whole

_LONGEST_KEPT = 7 * 86_400  # seconds
_BEING_MADE = 2.0  # seconds
_FULL = 20_000_000  # bytes


@dataclass(frozen=True)
class Claim:
    """The output that a folder's work is for, and the digest of its inputs if it can be resumed."""

    output: str = ""
    digest: str = ""


@contextlib.contextmanager
def work_folder(
    folder: Path, output: str = "", private: bool = False, digest: str = ""
) -> Iterator[Path]:
    """Make `folder` for the work on `output`, and remove it afterwards.

    Other users cannot read a `private` one. With the `digest` of the inputs, it takes over the
    folder of a stopped run, and may leave it for the next one.
    """
    claim = Claim(output, digest)
    _clear_up(folder, claim, False)
    try:
        folder.mkdir(0o700 if private else 0o777, exist_ok=bool(claim.digest))
    except OSError as error:
        raise InputError(
            f"The folder {folder.parent} cannot be written to ({error.strerror}); choose another "
            "place for the output."
        ) from error
    try:
        with FileLock(folder / "lock"):
            (folder / SETTLED).unlink(missing_ok=True)
            with written_whole(folder / "claim") as file:
                file.write(json.dumps([asdict(claim), _boot_time()]).encode())
            yield folder
    except BaseException as error:
        # numpy, lazrs and GDAL each have their own error for it, without the system's number.
        is_full = getattr(error, "errno", 0) == errno.ENOSPC or _free(folder.parent) < _FULL
        is_limited = getattr(error, "errno", 0) == errno.EFBIG or _has_reached_size_limit(folder)
        if not (is_full or is_limited) or isinstance(
            error, InputError | KeyboardInterrupt | SystemExit
        ):
            leave_work(folder)
            raise
        remove_work(folder)
        if is_limited:
            raise InputError(
                f"{output or folder.parent} cannot be written, because a file reached this "
                "system's size limit; raise the limit or write elsewhere."
            ) from error
        raise InputError(
            f"The disk that holds {output or folder.parent} is full; free some space or write "
            "elsewhere."
        ) from error
    remove_work(folder)
    _clear_up(folder, claim, True)


def check_room(folder: Path, needed: float) -> None:
    """Raises InputError unless the work `folder` can grow to that many bytes."""
    room = _free(folder)
    if room < needed:
        room += sum(path.stat().st_size for path in folder.rglob("*"))
    if room < needed:
        raise InputError(
            f"This needs about {needed / 1e9:.3g} GB in {folder.parent}, which has "
            f"{room / 1e9:.3g} GB free; free some space, write elsewhere, or split the cloud."
        )


def _has_reached_size_limit(directory: Path) -> bool:
    """Return whether a file in `directory` is as large as the process's limit (ulimit -f)."""
    if sys.platform == "win32":
        return False
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return limit != resource.RLIM_INFINITY and any(
        path.stat().st_size >= limit for path in directory.rglob("*")
    )


def _free(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def _boot_time() -> float:
    return time.time() - time.monotonic()


def _clear_up(folder: Path, claim: Claim, done: bool) -> None:
    """Of the folders beside `folder` whose run has ended, take over or remove what we may."""
    for other in folder.parent.glob(WORK_FOLDERS):
        # Another run may be doing the same.
        with contextlib.suppress(OSError, ValueError, TypeError):
            status = other.lstat()
            mine = sys.platform == "win32" or status.st_uid == os.getuid()
            if mine and other.is_dir() and not other.is_symlink():
                _settle(other, time.time() - status.st_mtime, folder, claim, done)


def _settle(other: Path, age: float, folder: Path, claim: Claim, done: bool) -> None:
    if not (other / "claim").exists() or other.suffix == ".ended":
        unused = all(path.name == "lock" or path.suffix == ".draft" for path in other.iterdir())
        if other.suffix == ".ended" or age > (_BEING_MADE if unused else _LONGEST_KEPT):
            remove_work(other)
        return
    values, booted = json.loads((other / "claim").read_bytes())
    theirs = Claim(**values)
    with FileLock(other / "lock", timeout=0):
        # After a power cut, files that the journal lists may never have reached the disk.
        sound = (other / SETTLED).exists() or abs(booted - _boot_time()) < 60
    if theirs.digest and theirs.digest == claim.digest and sound and not (done or folder.exists()):
        other.rename(folder)
    elif not (sound and (other / KEPT).exists() and age < _LONGEST_KEPT) or (
        done and theirs.output == claim.output
    ):
        remove_work(other)
