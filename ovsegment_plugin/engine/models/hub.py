"""Downloads from Hugging Face. Its client finds the user's token; no code here ever holds one."""

import errno
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ...contract.catalogue import SA2VA, Family
from ...contract.errors import InputError
from ..reporting import Reporter

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_TOKENIZER = (
    "tokenizer*.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
)
_CODE = ("*.py", "*.json", "*.jinja", "tokenizer.model")


def cached_snapshot(repository: str, revision: str) -> Path | None:
    """The folder of a model whose config.json is on the disk. Its name is the commit."""
    import huggingface_hub

    path = huggingface_hub.try_to_load_from_cache(repository, "config.json", revision=revision)
    return Path(path).parent if isinstance(path, str) else None


def copied_folder(repository: str) -> Path | None:
    """A model that was put among the hub's downloads by hand, in a folder of its own name."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, Path(repository).name)
    return folder if (folder / "config.json").is_file() else None


def snapshot(repository: str, revision: str) -> Path:
    """A branch is looked up once, and from then on means that commit."""
    import huggingface_hub

    if folder := cached_snapshot(repository, revision):
        return folder
    with _failure_reported(repository):
        bar = _progress_bar(lambda _: None)
        path = huggingface_hub.hf_hub_download(
            repository, "config.json", revision=revision, tqdm_class=bar
        )
    return Path(path).parent


def has_tokenizer(folder: Path) -> bool:
    forms = (["tokenizer.json"], ["vocab.json", "merges.txt"], ["vocab.txt"])
    return any(all((folder / name).is_file() for name in form) for form in forms)


def is_complete(folder: Path, family: Family) -> bool:
    """Weights come last, so with them the small files are there too."""
    index = folder / _INDEX
    weights = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else []
    return all((folder / name).is_file() for name in set(weights) or [_WEIGHTS]) and (
        has_tokenizer(folder) or not family.reads_text
    )


def fetch(repository: str, folder: Path, family: Family, report: Reporter) -> None:
    """Fill a `snapshot`. One that is complete touches no network."""
    import huggingface_hub as client

    if is_complete(folder, family):
        return
    revision = folder.name
    with _failure_reported(repository):
        listed = [
            file.rfilename
            for file in client.model_info(repository, revision=revision).siblings or []
        ]
        small = _TOKENIZER * family.reads_text + _CODE * (family == SA2VA)
        weights = (_WEIGHTS,) if _WEIGHTS in listed else (_INDEX, "model-*.safetensors")
        matching = (name for form in small + weights for name in listed if fnmatch(name, form))
        names = [n for n in dict.fromkeys(matching) if "/" not in n and not (folder / n).exists()]
        urls = (client.hf_hub_url(repository, name, revision=revision) for name in names)
        stated = [client.get_hf_file_metadata(url) for url in urls]
        sizes = [file.size or 0 for file in stated]
        total = max(sum(sizes), 1)
        for number, name in enumerate(names):

            def show(received: float, before: int = sum(sizes[:number])) -> None:
                done = (before + received) / 1e6
                message = f"downloading {repository} once, {done:,.0f} of {total / 1e6:,.0f} MB"
                report.progress("model", 0.9 * (before + received) / total, message)

            show(0)
            client.hf_hub_download(
                repository, name, revision=revision, tqdm_class=_progress_bar(show)
            )
            _verify(folder / name, stated[number].etag or "")
    if not is_complete(folder, family):
        raise InputError(
            f"The model {repository} has no safetensors weights or no tokenizer; choose another, "
            "since pickled weights can run code and are never loaded."
        )


def _verify(path: Path, etag: str) -> None:
    """The hub names a large file by its SHA-256, and a small one by its hash in git."""
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", etag):
        return
    in_git = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    good = False
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256" if len(etag) == 64 else lambda: in_git)
        good = digest.hexdigest() == etag
    finally:
        # The snapshot's file may be a link to the cache's.
        for bad in () if good else (path.resolve(), path):
            bad.unlink(missing_ok=True)
    if not good:
        raise _WrongChecksum


class _WrongChecksum(Exception):
    pass


@contextmanager
def _failure_reported(repository: str) -> Iterator[None]:
    """The hub's own messages may hold addresses and tokens, so none of their text is passed on."""
    from huggingface_hub.errors import GatedRepoError

    try:
        yield
    except Exception as error:  # The hub raises its own errors, httpx's and the system's.
        root: BaseException = error
        while not hasattr(root, "response") and root.__cause__:
            root = root.__cause__
        if isinstance(root, GatedRepoError):
            raise InputError(
                f"The model {repository} is gated; ask for access on its Hugging Face page, and "
                'once that is granted, run "hf auth login" or set HF_TOKEN to a read token.'
            ) from None
        raise InputError(
            f"The model {repository} could not be downloaded from Hugging Face ({_cause(root)}); "
            "check its name, the network and the proxy, or copy the model from another computer "
            "and give its folder as the model."
        ) from None


def _cause(error: BaseException) -> str:
    if isinstance(error, _WrongChecksum):
        return "a file had the wrong checksum"
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered {status}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"its cache folder: {error.strerror}"
    return "no connection"


def _progress_bar(show: Callable[[float], None]) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "mininterval": 0.3})

        def display(self, *args: Any, **options: Any) -> None:
            show(self.n)

    return Bar
