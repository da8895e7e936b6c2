"""Keeps what models work out on disk, so that other words or examples need no image encoder."""

import contextlib
import hashlib
import io
import os
import secrets
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import platformdirs

from ...contract.errors import InputError

Entry = dict[str, np.ndarray]
Encode = Callable[[list[np.ndarray]], Sequence[Entry]]
Make = Callable[[list[int]], Iterable[Entry]]
_SUFFIX = ".ovtile"


class FeatureCache:
    """Entries are keyed by their input's bytes and their encoder, and checksummed by their zip.

    Each appears whole by a rename, so any number of runs can share a folder with no lock.
    """

    def __init__(self, folder: str, gigabytes: float, precision: str = "auto") -> None:
        self._precision = b"" if precision == "auto" else precision.encode()
        self.folder = Path(folder or platformdirs.user_cache_path("ovsegment") / "tiles")
        self._limit = int(gigabytes * 1e9)
        self._room, self._full = 0, False
        self._used: set[Path] = set()
        self.made = 0
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if folder:
                raise InputError(
                    f"The cache {folder} cannot be made ({error.strerror}); choose another folder."
                ) from error

    def get(self, encoder: object, inputs: Sequence[np.ndarray], encode: Encode) -> list[Entry]:
        """An entry for each input. `encoder` holds, as its repr, all else that they depend on."""
        paths = [self._path(encoder, given) for given in inputs]
        return self._fill(paths, lambda rows: encode([inputs[row] for row in rows]))

    def get_each(self, encoders: Sequence[object], given: np.ndarray, make: Make) -> list[Entry]:
        """An entry for each encoder of one input. `make` is given the rows of those missing."""
        return self._fill([self._path(encoder, given) for encoder in encoders], make)

    def entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Other files in the folder are none of ours."""
        for path in self.folder.glob("*" + _SUFFIX):
            with contextlib.suppress(FileNotFoundError):  # Another run has dropped it.
                yield path, path.stat()

    def clear(self) -> None:
        for path, _ in list(self.entries()):
            path.unlink(missing_ok=True)

    def _path(self, encoder: object, given: np.ndarray) -> Path:
        key = hashlib.sha256(
            repr((encoder, given.shape)).encode() + self._precision + given.tobytes()
        )
        return self.folder / (key.hexdigest() + _SUFFIX)

    def _fill(self, paths: list[Path], make: Make) -> list[Entry]:
        self._used.update(paths)
        found = {path: _read(path) for path in paths}
        if missing := {path: row for row, path in enumerate(paths) if not found[path]}:
            for path, entry in zip(missing, make(list(missing.values())), strict=True):
                found[path] = entry
                self.made += 1
                self._write(path, entry)
        return [found[path] for path in paths]

    def _write(self, path: Path, entry: Entry) -> None:
        draft = path.with_stem(secrets.token_hex(8))
        # A full or read-only disk only costs time.
        with contextlib.suppress(OSError):
            try:
                if self._make_room(sum(array.nbytes + 512 for array in entry.values())):
                    with draft.open("wb") as file:
                        np.savez(file, allow_pickle=False, **entry)
                    draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _make_room(self, size: int) -> bool:
        """Drop what was used longest ago, but nothing that this run has used.

        Else a survey too large for the cache would push out its own start, and never get a hit.
        """
        if self._room < size and not self._full:
            entries = sorted(self.entries(), key=lambda entry: entry[1].st_mtime)
            free = self._limit - sum(status.st_size for _, status in entries)
            # Only a little is claimed at a time, since other runs fill the folder too.
            wanted = size + self._limit // 50
            for path, status in entries:
                if free < wanted and path not in self._used and size <= self._limit:
                    path.unlink(missing_ok=True)
                    free += status.st_size
            self._room, self._full = min(free, wanted), free < size
        if self._room < size:
            return False
        self._room -= size
        return True


def _read(path: Path) -> Entry:
    """Empty if it is missing or damaged."""
    # A damaged header raises anything from zlib's errors to the tokenizer's.
    with contextlib.suppress(Exception), zipfile.ZipFile(path) as file:
        entry = {name[:-4]: np.load(io.BytesIO(file.read(name))) for name in file.namelist()}
        with contextlib.suppress(OSError):
            os.utime(path)
        return entry
    return {}
