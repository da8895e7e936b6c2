"""Installs the engine: uv, a Python of its own, and the pinned packages inside that Python.

There is no virtual environment, which would tie the folder to its place. The new engine is built
beside the old one, which it replaces only when it has been seen to work.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import shutil
import zipfile
from pathlib import Path

from qgis.core import QgsBlockingNetworkRequest, QgsFeedback, QgsProcessingFeedback
from qgis.PyQt.QtCore import QLockFile, QUrl
from qgis.PyQt.QtNetwork import QNetworkRequest

from ..contract.errors import InputError
from .children import Child
from .diagnostics import private
from .environment import engine_environment
from .interpreter import python_in
from .language import tr
from .recipe import STAMP, Recipe

TORCH_VARIABLE = "OVSEGMENT_TORCH_INDEX"
# Of uv's settings only mirrors and time-outs get through, since others can switch checks off.
_UV_VARIABLES = (
    "UV_DEFAULT_INDEX",
    "UV_INDEX_URL",
    "UV_PYTHON_INSTALL_MIRROR",
    "UV_PYTHON_DOWNLOADS_JSON_URL",
    "UV_HTTP_",
)
_IMPORTS = "import laspy, lazrs, numba, pyogrio, pyproj, rasterio, shapely, torch, transformers"


class Cancelled(Exception):
    pass


class Installer:
    """Runs in any thread. What was downloaded before a cancel or a fault serves the next try."""

    def __init__(self, recipe: Recipe, folder: Path, feedback: QgsProcessingFeedback) -> None:
        self._recipe, self._folder, self._feedback = recipe, folder, feedback
        self._work = folder.with_name(folder.name + "-setup")
        self._environment = {
            name: value
            for name, value in engine_environment().items()
            if not name.startswith("UV_") or name.startswith(_UV_VARIABLES)
        }

    def install(self) -> None:
        """Raises InputError, OSError or Cancelled."""
        folder, work = self._folder, self._work
        if not _is_ours(folder):
            raise InputError(
                f"{folder} holds other data, which would be lost; choose another name."
            )
        work.mkdir(parents=True, exist_ok=True)
        lock = QLockFile(f"{work}.lock")
        lock.setStaleLockTime(0)
        if not lock.tryLock(0):
            raise InputError(f"Another QGIS is installing into {folder}; wait until it has ended.")
        try:
            self._free = shutil.disk_usage(work).free
            if self._free < self._recipe.megabytes_on_disk * 1e6:
                raise InputError(
                    f"The disk that holds {folder.parent} is full; free some space or write "
                    "elsewhere."
                )
            for leftover in ("new", "old", "pythons"):
                shutil.rmtree(work / leftover, ignore_errors=True)
            self._build(work / "new")
            if folder.exists():
                folder.rename(work / "old")
            (work / "new").rename(folder)
            # Whatever the user has put there, such as models, stays.
            for path in (work / "old").glob("*"):
                if not os.path.lexists(folder / path.name):
                    path.rename(folder / path.name)
            shutil.rmtree(work, ignore_errors=True)
        finally:
            lock.unlock()

    def _build(self, new: Path) -> None:
        recipe, pythons = self._recipe, self._work / "pythons"
        self._feedback.setProgressText(tr("Downloading uv"))
        self._uv_path = self._fetch_uv()

        self._feedback.setProgressText(tr("Downloading Python"))
        self._uv("python", "install", recipe.python, "-i", pythons, "--no-bin", "--no-registry")
        # The other name there is a link, which lacks the patch version.
        max(pythons.glob("cpython-*"), key=lambda path: len(path.name)).rename(new)
        python = python_in(new)

        self._feedback.setProgressText(tr("Downloading and unpacking the packages"))
        checked = ("--python", python, "--no-deps", "--no-build")
        install = ("pip", "install", *checked, "--require-hashes", "--break-system-packages")
        for lock in recipe.locks:
            # uv cuts the names of such files at a space, so they go by a plain name in its folder.
            shutil.copyfile(lock, self._work / "pins.txt")
            self._uv(*install, "-r", "pins.txt")
        if recipe.torch_index:
            index = ("--default-index", os.environ.get(TORCH_VARIABLE) or recipe.torch_index)
            (self._work / "pins.txt").write_text(recipe.torch)
            pinned = self._uv("pip", "compile", "pins.txt", *checked, "--generate-hashes", *index)
            (self._work / "pins.txt").write_bytes(pinned)
            self._uv(*install, "-r", "pins.txt", *index)

        self._feedback.setProgressText(tr("Checking the packages"))
        self._run([python, "-I", "-c", _IMPORTS])
        (new / STAMP).write_text(json.dumps(recipe.stamp()))

    def _fetch_uv(self) -> Path:
        address, _, checksum = self._recipe.uv.partition("#sha256=")
        wheel = download(address, self._feedback)
        if hashlib.sha256(wheel).hexdigest() != checksum:
            raise InputError(
                f"The download from {QUrl(address).host()} has the wrong checksum; try again, and "
                "check that no proxy changes it."
            )
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            name = next(name for name in archive.namelist() if name.endswith(("/uv", "/uv.exe")))
            path = self._work / Path(name).name
            path.write_bytes(archive.read(name))
        path.chmod(0o755)
        return path

    def _uv(self, *arguments: object) -> bytes:
        places = ("--directory", self._work, "--cache-dir", self._work / "cache")
        options = ("--no-config", "--system-certs", "--color", "never", "--no-progress")
        return self._run([self._uv_path, *arguments, *places, *options])

    def _run(self, command: list[object]) -> bytes:
        child = Child(command, self._environment)
        try:
            output = b"".join(child.lines(self._advance))
            if self._feedback.isCanceled():
                raise Cancelled
            status, log = child.ending()
        finally:
            child.stop()
        if status:
            self._feedback.pushConsoleInfo(log)
            raise _failure(_cause(log) or status)
        return output

    def _advance(self) -> bool:
        """uv tells a program nothing while it downloads, but the disk does. True if cancelled."""
        filled = (self._free - shutil.disk_usage(self._work).free) / 1e6
        percent = min(99, 100 * filled / self._recipe.megabytes_on_disk)
        self._feedback.setProgress(max(percent, self._feedback.progress()))
        return self._feedback.isCanceled()


def _is_ours(folder: Path) -> bool:
    """Empty, or an engine of this installer's, however damaged. It makes no environments."""
    names = {path.name for path in folder.glob("*")}
    bare_python = bool(python_in(folder)) and not names & {"pyvenv.cfg", "conda-meta"}
    return not names or STAMP in names or bare_python


def download(address: str, feedback: QgsFeedback) -> bytes:
    """By QGIS's own network stack, and so with its proxy and certificates."""
    request = QgsBlockingNetworkRequest()
    failed = request.get(QNetworkRequest(QUrl(address)), True, feedback)
    if feedback.isCanceled():
        raise Cancelled
    if failed != QgsBlockingNetworkRequest.ErrorCode.NoError:
        raise _failure(private(request.errorMessage())[:300])
    return bytes(request.reply().content())


def _failure(cause: object) -> InputError:
    return InputError(
        f"The engine could not be installed ({cause}); check the network, the proxy in QGIS's "
        "options and the disk, and try again."
    )


def _cause(log: str) -> str:
    """The first line of uv's complaint and its last cause."""
    lines = [
        line.strip() for line in log[max(0, log.find("error:")) :].splitlines() if line.strip()
    ]
    causes = [line for line in lines[1:] if line.lower().startswith("cause")] or lines[1:]
    ends = lines[:1] + causes[-1:] if "error:" in log else lines[-1:]
    return private(" … ".join(line[:200] for line in ends))
