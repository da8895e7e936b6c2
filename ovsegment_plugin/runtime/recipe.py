"""What the installer fetches for this computer, and what it finds in place."""

from __future__ import annotations

import contextlib
import hashlib
import json
import platform
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from ..contract.catalogue import CATALOGUE, MODELS
from .interpreter import PLUGIN_FOLDER, python_in

LOCKS = PLUGIN_FOLDER / "locks"
STAMP = "ovsegment.json"
_DEFAULT_MODEL = CATALOGUE[MODELS[0]]
MODEL_MEGABYTES = (
    _DEFAULT_MODEL.megabytes + CATALOGUE[_DEFAULT_MODEL.family.companions[0]].megabytes
)
_TOOL_MEGABYTES = 50  # uv and Python
_UNPACKED = 3.5  # times the download


@dataclass(frozen=True)
class Recipe:
    """`uv` is the address of its wheel, with the checksum after `#sha256=`.

    With a `torch_index`, `torch` comes from there. Otherwise the `locks` have it.
    """

    build: str
    uv: str
    python: str
    locks: tuple[Path, ...]
    torch: str
    torch_index: str
    megabytes: int

    @property
    def megabytes_on_disk(self) -> int:
        return round(_UNPACKED * self.megabytes)

    def stamp(self) -> dict[str, str]:
        """It changes with the pinned packages, and not with the plugin's version."""
        pins = [self.python, self.torch, *(path.read_text().split() for path in self.locks)]
        return {"build": self.build, "pins": hashlib.sha256(repr(pins).encode()).hexdigest()}


def recipes(locks: Path = LOCKS) -> dict[str, Recipe]:
    """By build, with the likeliest first. There is none for a system that torch has left."""
    machine = platform.machine().lower().replace("amd64", "x86_64").replace("aarch64", "arm64")
    # QGIS may be running under Rosetta, which the engine need not.
    if sys.platform == "darwin" and "ARM64" in platform.version():
        machine = "arm64"
    system, lock = f"{sys.platform}-{machine}", json.loads((locks / "engine.lock").read_bytes())
    entry, found = lock["systems"].get(system, {"builds": {}}), {}
    for build, spec in entry["builds"].items():
        names = [f"{system}.txt"] + [f"{system}-torch.txt"] * (not spec["torch_index"])
        found[build] = Recipe(
            *(build, entry["uv"], lock["python"], tuple(locks / name for name in names)),
            *(lock["torch"], spec["torch_index"], spec["megabytes"] + _TOOL_MEGABYTES),
        )
    likeliest = "cuda" if "cuda" in found and shutil.which("nvidia-smi") else "cpu"
    return dict(sorted(found.items(), key=lambda entry: entry[0] != likeliest))


def installed_build(folder: Path) -> str:
    return str(_stamp_in(folder).get("build", ""))


def condition(folder: Path, known: dict[str, Recipe]) -> str:
    """One of missing, broken, outdated and ready."""
    if not (stamp := _stamp_in(folder)) or not python_in(folder):
        return "broken" if stamp or python_in(folder) else "missing"
    return "ready" if any(stamp == recipe.stamp() for recipe in known.values()) else "outdated"


def _stamp_in(folder: Path) -> dict[str, object]:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / STAMP).read_bytes()))
    return {}
