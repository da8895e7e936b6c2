"""Which checkpoints a job means: by name, by hub id or by folder."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...contract.catalogue import (
    CATALOGUE,
    DINO,
    LATEST,
    MODELS,
    SAM2,
    TEXT_FAMILIES,
    Family,
    Model,
)
from ...contract.errors import InputError, phrase
from . import hub

_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?", re.ASCII)


@dataclass(frozen=True)
class Checkpoint:
    """A model at one `revision`. A `local` one is the user's own folder, and is never fetched."""

    family: Family
    repository: str
    revision: str
    folder: Path
    local: bool = False

    @property
    def identity(self) -> dict[str, str]:
        return {"checkpoint": self.repository, "revision": self.revision}

    @property
    def config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())


@contextmanager
def damage_reported(checkpoint: Checkpoint) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # safetensors, tokenizers and transformers share no narrower base.
        cause = str(error).partition("\n")[0].partition(". ")[0][:120]
        raise InputError(
            f"The model in {checkpoint.folder} cannot be loaded ({cause}); delete that folder and "
            "download or copy it again."
        ) from error


def check_length(text: str, tokens: int, most: int) -> None:
    if tokens > most:
        raise InputError(f'"{text[:40]}…" is over the model\'s {most} tokens; shorten it.')


def choose_model(text: str) -> Checkpoint:
    return _choose(text, TEXT_FAMILIES, phrase("text model"), MODELS)


def choose_companion(model: Checkpoint, text: str) -> Checkpoint:
    """The partner that `model` needs. It may lie beside a local model's folder."""
    return _partner(
        model, text, model.family.companions, phrase(f"companion for {model.family.name}")
    )


def choose_dino(model: Checkpoint | None, text: str) -> Checkpoint:
    """For examples. The companion's `text` names it, unless the model has a use for that."""
    taken = model and model.family.companions not in ((), (DINO.name,))
    return _partner(model, "" if taken else text, (DINO.name,), phrase("companion for examples"))


def choose_sam(model: Checkpoint) -> Checkpoint:
    """For sharp edges."""
    return _partner(model, "", (SAM2.name,), "SAM 2.1")


def _partner(model: Checkpoint | None, text: str, names: Sequence[str], role: str) -> Checkpoint:
    partners = [CATALOGUE[name] for name in names]
    if not text and model and model.local:
        beside = (model.folder.parent / Path(partner.repository).name for partner in partners)
        text = next((str(folder) for folder in beside if folder.is_dir()), "")
    return _choose(text or names[0], [partner.family for partner in partners], role, names)


def _choose(text: str, allowed: Sequence[Family], role: str, names: Sequence[str]) -> Checkpoint:
    """Only a model's config.json is downloaded here."""
    listed = _listed(text)
    if listed and listed.family in allowed and (copy := hub.copied_folder(listed.repository)):
        return _choose(str(copy), allowed, role, names)
    if listed and listed.family in allowed:
        folder = hub.snapshot(listed.repository, listed.revision)
        return Checkpoint(listed.family, listed.repository, folder.name, folder)
    # What starts with a folder that exists is a path, even a mistyped one, and stays off the hub.
    hub_id = None if listed or Path(text.partition("/")[0]).exists() else _HUB_ID.fullmatch(text)
    folder = hub.snapshot(hub_id[1], hub_id[2] or LATEST) if hub_id else Path(text).absolute()
    try:
        model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    except OSError, ValueError, KeyError, TypeError:
        model_type = None
    for family in allowed:
        if model_type in family.model_types and hub_id:
            return Checkpoint(family, hub_id[1], folder.name, folder)
        if model_type in family.model_types:
            return Checkpoint(family, folder.name, _fingerprint(folder), folder, local=True)
    what = phrase(f"{role} (its type is {model_type})") if model_type else role
    raise InputError(
        f'"{text}" is no {what}; use {", ".join(names)}, or the hub id or folder of a '
        "checkpoint of the same type."
    )


def _listed(text: str) -> Model | None:
    models = CATALOGUE.values()
    return next((m for m in models if text.casefold() in (m.name, m.repository.casefold())), None)


def _fingerprint(folder: Path) -> str:
    """Stands in for a revision, so that changed files miss the cache."""
    files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.is_file()}
    marks = [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in files.items()]
    return "local-" + hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
