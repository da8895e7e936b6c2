"""What a report of a fault needs, without what is private."""

from __future__ import annotations

import collections
import configparser
import os
import platform
import re
from pathlib import Path

from qgis.core import Qgis, QgsSettings
from qgis.PyQt.QtCore import qVersion

from ..contract.errors import InputError
from .interpreter import PLUGIN_FOLDER, engine_folder, engine_python
from .language import language
from .recipe import condition, installed_build, recipes

_HIDDEN = "***"
_SECRET_NAME = re.compile("token|secret|passw|credential|key|auth", re.IGNORECASE)
_SECRETS = (
    r"(?<=://)[^/\s]+(?=@)",  # a login in an address
    r"(?<=[?&])(?=[\w.-]+=)[^\s'\")]+",  # a query
    r"\bhf_[A-Za-z0-9]{16,}",
    r"(?<=Bearer )\S+|(?<=Basic )\S{8,}",
)
_NAMED_SECRET = re.compile(
    r"""(?i)((?:token|secret|password|api_?key)['"]?\s*[=:]\s*)('[^']*'|"[^"]*"|\S+)"""
)
_HOMES = re.compile(r"(?i)((?:/home|/Users|[A-Z]:[\\/]+Users)[\\/]+)[^\\/\n'\"]+")
_PACKAGES = ("torch", "transformers", "numpy", "numba", "laspy", "rasterio")
_recent: collections.deque[str] = collections.deque(maxlen=30)


def note(text: str) -> None:
    """Keep a warning, an error or a log for the next report."""
    _recent.append(text)


def diagnostics() -> str:
    metadata = configparser.ConfigParser()
    metadata.read(PLUGIN_FOLDER / "metadata.txt", encoding="utf-8")
    folder = engine_folder()
    facts = {
        "OV Segment": metadata["general"]["version"],
        "QGIS": f"{Qgis.version()}, Qt {qVersion()}, Python {platform.python_version()}",
        "System": f"{platform.system()} {platform.release()} {platform.machine()}",
        "Cores": os.cpu_count(),
        "Language": language(),
        "Proxy": QgsSettings().value("proxy/proxyEnabled", False, bool),
        "Installed engine": f"{folder} ({condition(folder, recipes())} {installed_build(folder)})",
        "Engine in use": _engine_in_use(),
    }
    return private("\n".join([*(f"{name}: {fact}" for name, fact in facts.items()), "", *_recent]))


def private(text: str) -> str:
    """Without home folders, logins, tokens, or the value of any variable that holds a secret."""
    secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    secrets.append(QgsSettings().value("proxy/proxyPassword", "", str))
    for secret in sorted((secret for secret in secrets if len(secret) > 5), key=len, reverse=True):
        text = text.replace(secret, _HIDDEN)
    text = _NAMED_SECRET.sub(rf"\1{_HIDDEN}", re.sub("|".join(_SECRETS), _HIDDEN, text))
    if len(parts := Path.home().parts) > 1:
        home = r"[\\/]+".join(re.escape(part.rstrip("\\/")) for part in parts)
        text = re.sub(rf"(?i){home}(?!\w)", "~", text)
    return _HOMES.sub(rf"\1{_HIDDEN}", text)


def _engine_in_use() -> str:
    """Versions come from folders' names, since a broken engine cannot be asked."""
    try:
        python = engine_python()
    except InputError as error:
        return str(error)
    found = (
        path.stem
        for root in (python.parent, python.parent.parent)
        for pattern in ("lib/python*/site-packages", "Lib/site-packages")
        for path in root.glob(f"{pattern}/*.dist-info")
        if path.name.partition("-")[0] in _PACKAGES
    )
    return f"{python} ({', '.join(sorted(set(found)))})"
