"""The variables of the programs that QGIS starts for us: without its libraries, with its proxy."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from urllib.parse import quote

from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsSettings
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtNetwork import QNetworkProxy, QNetworkProxyFactory, QNetworkProxyQuery

MODELS_SETTING = "ovsegment/models"

# QGIS sets these for its own Python and libraries, and they would break the engine's.
_QGIS_VARIABLES = ("PYTHON", "__PYVENV", "PROJ_", "GDAL_", "GEOTIFF_", "QT_")
# These lose what lies inside QGIS. Its own bundle of certificates would hide the system's.
_PATHS = ("LD_", "DYLD_", "SSL_CERT_", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")


def engine_environment() -> dict[str, str]:
    environment = {}
    own = _qgis_folder()
    # Windows finds libraries on PATH.
    paths = (*_PATHS, "PATH") if sys.platform == "win32" else _PATHS
    for name, value in os.environ.items():
        if name.startswith(paths) and name != "PATHEXT":
            others = (part for part in value.split(os.pathsep) if not _lies_in(part, own))
            if value := os.pathsep.join(others):
                environment[name] = value
        elif not name.startswith(_QGIS_VARIABLES):
            environment[name] = value
    if models := QgsSettings().value(MODELS_SETTING, "", str):
        environment["HF_HUB_CACHE"] = str(Path.home() / Path(models).expanduser())
    return environment | _proxy_variables(environment)


def _qgis_folder() -> Path:
    """All that was installed with QGIS. In a Linux distribution, that is only its own libraries."""
    prefix = Path(os.environ.get("OSGEO4W_ROOT") or QgsApplication.prefixPath())
    if prefix in (Path("/usr"), Path("/usr/local")):
        return prefix / "lib" / "qgis"
    return next((folder for folder in prefix.parents if folder.suffix == ".app"), prefix)


def _lies_in(path: str, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _proxy_variables(environment: dict[str, str]) -> dict[str, str]:
    if not QgsSettings().value("proxy/proxyEnabled", False, bool):
        return {}
    manager, kinds = QgsNetworkAccessManager.instance(), QNetworkProxy.ProxyType
    proxy = manager.fallbackProxy()
    if manager.useSystemProxy():
        query = QNetworkProxyQuery(QUrl("https://huggingface.co"))
        proxy = QNetworkProxyFactory.systemProxyForQuery(query)[0]
    if proxy.type() in (kinds.NoProxy, kinds.DefaultProxy) or not proxy.hostName():
        return {}
    scheme = "socks5h" if proxy.type() == kinds.Socks5Proxy else "http"
    login = proxy.user() and f"{quote(proxy.user(), '')}:{quote(proxy.password(), '')}@"
    host = proxy.hostName().rpartition("://")[2]
    address = f"{scheme}://{login}{f'[{host}]' if ':' in host else host}:{proxy.port()}"
    direct = [QUrl.fromUserInput(url).host() for url in manager.noProxyList()]
    direct += environment.get("no_proxy", environment.get("NO_PROXY", "")).split(",")
    values = {
        "HTTP_PROXY": address,
        "HTTPS_PROXY": address,
        "NO_PROXY": ",".join(filter(None, direct)),
    }
    # Programs differ in which spelling they prefer. Windows has only one.
    return values | ({} if sys.platform == "win32" else {k.lower(): v for k, v in values.items()})
