"""The installer with the real uv, against a local server that has a Python and tiny packages."""

import functools
import hashlib
import io
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from qgis.core import QgsNetworkAccessManager, QgsProcessingFeedback, QgsSettings
from qgis.gui import QgsMapCanvas, QgsMessageBar
from qgis.PyQt.QtWidgets import QMainWindow
from qgis_support import ENGINE_PYTHON, in_engine, wait_until

from ovsegment_plugin.contract.cache_options import CacheQuery
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.gui import setup
from ovsegment_plugin.gui.dock import Dock
from ovsegment_plugin.runtime import children, installer
from ovsegment_plugin.runtime.diagnostics import diagnostics, note
from ovsegment_plugin.runtime.environment import engine_environment
from ovsegment_plugin.runtime.installer import Cancelled, Installer
from ovsegment_plugin.runtime.interpreter import python_in
from ovsegment_plugin.runtime.process import run_job
from ovsegment_plugin.runtime.recipe import Recipe, condition, recipes

pytestmark = pytest.mark.usefixtures("app")


def sha(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def publish(index, name):
    """A wheel of one empty module. Returns its pin."""
    path = index / name / f"{name}-1.0-py3-none-any.whl"
    path.parent.mkdir(parents=True)
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}.py", "")
        about = f"{name}-1.0.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")
    (path.parent / "index.html").write_text(f'<a href="{path.name}#sha256={sha(path)}">{name}</a>')
    return f"{name}==1.0 --hash=sha256:{sha(path)}"


def pack_python(path):
    """The engine's own interpreter, laid out as uv's downloads are. Returns its version."""
    code = "import os, sys; print(os.path.realpath(sys.executable), os.path.dirname(os.__file__))"
    python, library = map(Path, in_engine(code).split())
    version = in_engine("import platform; print(platform.python_version())").strip()

    def wanted(entry):
        unused = ("site-packages", "test", "__pycache__", "idlelib", "ensurepip", "config-")
        return None if Path(entry.name).name.startswith(unused) else entry

    with tarfile.open(path, "w:gz", compresslevel=0, dereference=True) as archive:
        archive.add(python, f"python/bin/{library.name}")
        archive.add(library, f"python/lib/{library.name}", filter=wanted)
        if not any(library.glob("_sysconfigdata_*")):
            pytest.skip("this Python keeps no build settings in its library")
        link = tarfile.TarInfo("python/bin/python3")
        link.type, link.linkname = tarfile.SYMTYPE, library.name
        archive.addfile(link, io.BytesIO())
    return version


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It also answers as a proxy does, and lists what was asked for."""
    root, asked = tmp_path_factory.mktemp("served"), []

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            asked.append(path)
            return super().translate_path("/" + path.split("/", 3)[3] if "://" in path else path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=root)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{http.server_port}"
        with zipfile.ZipFile(root / "uv.whl", "w") as wheel:
            wheel.write(ENGINE_PYTHON.with_name("uv"), "uv.data/scripts/uv")
        version = pack_python(root / "python.tar.gz")
        entry = dict(zip(("major", "minor", "patch"), map(int, version.split("."))))
        entry |= {"name": "cpython", "os": sys.platform, "libc": "gnu", "prerelease": ""}
        entry |= {"arch": {"family": platform.machine(), "variant": None}, "variant": None}
        entry |= {"url": f"{address}/python.tar.gz", "sha256": sha(root / "python.tar.gz")}
        (root / "pythons.json").write_text(json.dumps({"python": entry}))
        (root / "pins é.txt").write_text(publish(root / "simple", "laspy"))
        publish(root / "cpu", "torch")
        uv = f"{address}/uv.whl#sha256={sha(root / 'uv.whl')}"
        recipe = Recipe(
            "cpu", uv, version, (root / "pins é.txt",), "torch==1.0", f"{address}/cpu", 1
        )
        yield SimpleNamespace(root=root, address=address, asked=asked, recipe=recipe)
        http.shutdown()


@pytest.fixture
def folder(server, tmp_path, monkeypatch):
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS_JSON_URL", str(server.root / "pythons.json"))
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{server.address}/simple")
    monkeypatch.setattr(installer, "_IMPORTS", "import laspy, torch")
    return tmp_path / "mes données" / "ovsegment-engine"


@pytest.fixture
def proxy():
    settings = QgsSettings()

    def use(**values):
        for name, value in {"Enabled": True, "Type": "HttpProxy", **values}.items():
            settings.setValue(f"proxy/proxy{name}", value)
        QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()

    yield use
    settings.remove("proxy")
    QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()


def install(recipe, folder, feedback=None):
    Installer(recipe, folder, feedback or QgsProcessingFeedback()).install()


def test_it_installs_is_repaired_and_updated_and_can_be_moved(server, folder):
    known = {"cpu": server.recipe}
    assert condition(folder, known) == "missing"
    install(server.recipe, folder)
    assert condition(folder, known) == "ready"
    assert condition(folder, {"cpu": replace(server.recipe, torch="torch==2.0")}) == "outdated"
    shutil.rmtree(folder / "bin")
    assert condition(folder, known) == "broken"
    (folder / "my models").mkdir()
    install(server.recipe, folder)
    (folder / "ovsegment.json").unlink()
    assert condition(folder, known) == "broken"
    install(server.recipe, folder)
    assert list(folder.parent.iterdir()) == [folder] and (folder / "my models").exists()
    moved = folder.rename(folder.with_name("déplacé ici"))
    command = [python_in(moved), "-I", "-c", "import laspy, torch; print(torch.__file__)"]
    assert subprocess.check_output(command, text=True).startswith(str(moved))


@pytest.mark.parametrize("changed", ["uv.whl", "python.tar.gz", "simple/*/*.whl", "cpu/*/*.whl"])
def test_a_changed_download_is_refused_and_the_old_engine_stays(server, folder, changed):
    folder.mkdir(parents=True)
    (folder / "ovsegment.json").write_text("old")
    (path,) = server.root.glob(changed)
    whole = path.read_bytes()
    # This changes a time stamp, so the archive is still a good one.
    place = 4 if changed.endswith(".gz") else 10
    path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
    try:
        with pytest.raises(InputError, match=r"(?i)checksum|hash"):
            install(server.recipe, folder)
    finally:
        path.write_bytes(whole)
    assert (folder / "ovsegment.json").read_text() == "old"


def test_a_cancel_leaves_no_process_and_no_engine(server, folder):
    class Cancelling(QgsProcessingFeedback):
        def setProgressText(self, text):
            if "packages" in text:
                self.cancel()

    with pytest.raises(Cancelled):
        install(server.recipe, folder, Cancelling())
    assert not children._running and not folder.exists()


def test_other_data_is_never_replaced_and_a_missing_file_is_explained(server, folder):
    with pytest.raises(InputError, match="could not be installed"):
        install(replace(server.recipe, uv=f"{server.address}/gone.whl#sha256=0"), folder)
    (folder / "thesis").mkdir(parents=True)
    with pytest.raises(InputError, match="holds other data"):
        install(server.recipe, folder)
    assert (folder / "thesis").exists()


def test_downloads_go_through_the_proxy_that_qgis_has(server, folder, proxy, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    proxy(Host="127.0.0.1", Port=server.address.rpartition(":")[2])
    server.asked.clear()
    install(server.recipe, folder)
    by_proxy = {Path(path).suffix for path in server.asked if path.startswith("http://")}
    assert {".gz", ".whl"} <= by_proxy


def test_the_engine_gets_nothing_of_qgis_own_python_and_libraries(monkeypatch, proxy):
    for name in ("PYTHONHOME", "PYTHONPATH", "PROJ_LIB", "GDAL_DATA"):
        monkeypatch.setenv(name, sys.prefix)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{sys.prefix}/lib{os.pathsep}/opt/cuda/lib")
    proxy(Host="127.0.0.1", Port="3128", User="a@b", Password="p:w/d 123")
    environment = engine_environment()
    assert not [name for name in environment if name.startswith(("PYTHON", "PROJ_", "GDAL_"))]
    assert environment["LD_LIBRARY_PATH"] == "/opt/cuda/lib"
    assert environment["HTTPS_PROXY"] == "http://a%40b:p%3Aw%2Fd%20123@127.0.0.1:3128"


def test_diagnostics_hide_home_folders_and_secrets(monkeypatch, proxy):
    monkeypatch.setenv("HF_TOKEN", "from-the-environment")
    proxy(Host="127.0.0.1", Port="3128", Password="proxy-word")
    note(f"{Path.home()}/a.laz C:\\Users\\Someone Else\\b.laz from-the-environment proxy-word")
    note(f"https://me:login-word@example.invalid/a?sig=signed hf_{'x' * 30} api_key='typed'")
    text = diagnostics()
    assert "~/a.laz" in text and "b.laz" in text and "torch-2." in text
    hidden = ("Someone", "from-the", "proxy-word", "login-word", "signed", "hf_x", "typed")
    assert [word for word in (*hidden, f"{Path.home()}/") if word in text] == []


@pytest.mark.parametrize(
    ("system", "machine", "builds"),
    [
        ("win32", "AMD64", {"cpu", "cuda"}),
        ("linux", "aarch64", {"cpu", "cuda"}),
        ("darwin", "arm64", {"apple"}),
        ("darwin", "x86_64", set()),
    ],
)
def test_each_system_has_its_builds(monkeypatch, system, machine, builds):
    monkeypatch.setattr("ovsegment_plugin.runtime.recipe.sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(platform, "machine", lambda: machine)
    found = recipes()
    assert set(found) == builds
    for recipe in found.values():
        pins = "".join(lock.read_text() for lock in recipe.locks)
        assert recipe.uv.startswith("https://") and recipe.megabytes > 250
        assert "\nlaspy==" in pins and ("\ntorch==" in pins) != bool(recipe.torch_index)


def test_an_engine_of_an_earlier_python_asks_for_an_update(app):
    """QGIS's own Python stands in for the one that release 0.5.0 installed."""
    with pytest.raises(InputError, match=r"requires Python 3\.15.*Update engine"):
        run_job(Path(sys.executable), CacheQuery(), print, lambda: False)


def test_an_outdated_engine_is_updated_in_one_click(server, folder, project, monkeypatch):
    install(replace(server.recipe, locks=(*server.recipe.locks,) * 2), folder)
    monkeypatch.setattr(setup, "recipes", lambda: {"cpu": server.recipe})
    monkeypatch.setattr(setup, "engine_folder", lambda: folder)
    monkeypatch.setattr(setup, "run_in_engine", lambda *_: True)
    window, canvas, message_bar = QMainWindow(), QgsMapCanvas(), QgsMessageBar()
    iface = SimpleNamespace(
        mainWindow=lambda: window,
        mapCanvas=lambda: canvas,
        messageBar=lambda: message_bar,
        currentLayerChanged=canvas.currentLayerChanged,
    )
    dock = Dock(iface)
    assert not dock.update_button.isHidden()
    dock.update_button.click()
    wait_until(lambda: not dock.setup.runner.running)
    assert condition(folder, {"cpu": server.recipe}) == "ready" and dock.update_button.isHidden()
    dock.shut_down()
