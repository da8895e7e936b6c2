"""Replaces output files atomically. Every output is written through `publish_files`."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


def publish_files(contents: Mapping[Path, Path | bytes], obsolete: Iterable[Path] = ()) -> None:
    """Give each output path its content: bytes, or a complete temporary file, which is moved.

    No output changes until every content is on the output's disk and every existing output is
    writable. The `obsolete` files are then deleted. An OSError names the output that failed.
    """
    staged_paths = {path: path.with_name(f".{secrets.token_hex(6)}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            with _attribute_errors_to(path):
                if path.exists():  # Fails for a read-only file, or a locked one on Windows.
                    path.open("r+b").close()
                if isinstance(content, Path):
                    shutil.move(content, staged_paths[path])
                else:
                    staged_paths[path].write_bytes(content)
                with staged_paths[path].open("r+b") as file:
                    os.fsync(file.fileno())
        for path, staged_path in staged_paths.items():
            with _attribute_errors_to(path):
                staged_path.replace(path)
    finally:
        for staged_path in staged_paths.values():
            staged_path.unlink(missing_ok=True)
    for path in set(obsolete) - set(contents):
        # Where letter case is ignored, another spelling may name a file that was just written.
        same_name_paths = (other for other in contents if other.name.lower() == path.name.lower())
        if path.exists() and not any(map(path.samefile, same_name_paths)):
            path.unlink()


@contextmanager
def _attribute_errors_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
