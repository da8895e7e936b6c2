"""The zip against the plugin repository's rules, the translations, and pip's two routes."""

import configparser
import json
import re
import shutil
import site
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from scripts import extract_texts
from support import ROOT

BIN = Path(sys.executable).parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SHIPPED = {
    ".py",
    ".txt",
    ".md",
    ".toml",
    ".svg",
    ".png",
    ".ts",
    ".qm",
    ".lock",
    ".model3",
    ".safetensors",
}


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def metadata():
    parser = configparser.ConfigParser()
    parser.read(ROOT / "metadata.txt", encoding="utf-8")
    return parser["general"]


@pytest.fixture(scope="module")
def package(metadata):
    return ROOT / "dist" / f"ovsegment-{metadata['version']}.zip"


def test_the_zip_is_small_and_holds_no_binary_script_or_cache(package, metadata):
    entries = [entry for entry in zipfile.ZipFile(package).infolist() if not entry.is_dir()]
    names = {entry.filename for entry in entries}
    assert package.stat().st_size < 25e6
    assert {name.split("/")[0] for name in names} == {"ovsegment"}
    assert {f"ovsegment/{name}" for name in ("LICENSE", "__init__.py", metadata["icon"])} <= names
    assert {name for name in names if Path(name).suffix not in SHIPPED} == {"ovsegment/LICENSE"}
    assert not any(re.search(r"/\.|__pycache__", name) for name in names)
    assert not any(entry.external_attr >> 16 & 0o111 for entry in entries)


def test_the_metadata_names_every_dependency(metadata):
    for requirement in PROJECT["dependencies"]:
        assert re.match(r"[\w-]+", requirement)[0] in metadata["about"].lower()
    assert (metadata["qgisMinimumVersion"], metadata["qgisMaximumVersion"]) == ("3.34", "4.99")
    assert metadata["hasProcessingProvider"] == "yes"
    assert {"author", "email", "repository", "tracker", "homepage"} <= set(metadata)


def test_the_zip_is_clean_under_bandit_and_detect_secrets(package, tmp_path):
    zipfile.ZipFile(package).extractall(tmp_path)
    bandit = output(BIN / "bandit", "--quiet", "--recursive", "--exit-zero", "-f", "json", tmp_path)
    assert json.loads(bandit)["results"] == []
    secrets = output(BIN / "detect-secrets", "scan", "--no-verify", "--all-files", cwd=tmp_path)
    assert json.loads(secrets)["results"] == {}


def test_the_locks_pin_what_the_tests_run_on():
    pins = re.findall(r"(?m)^([\w-]+)==(\S+)", (ROOT / "constraints.txt").read_text().lower())
    for lock in ROOT.glob("locks/*.txt"):
        lines = lock.read_text().splitlines()[1:]
        assert all("--hash=sha256:" in line for line in lines)
        locked = dict(line.split()[0].split("==") for line in lines)
        assert all(locked.get(name, version) == version for name, version in pins), "make locks"


def test_german_has_every_text_with_the_same_gaps():
    german = extract_texts.translations(ROOT / "i18n" / "ovsegment_de.ts")
    wanted = {("Interface", text) for text in extract_texts.interface_texts()}
    wanted |= {("Messages", text) for text in extract_texts.message_templates()}
    assert wanted == set(german), "run make translations"
    for (_, source), text in german.items():
        assert text and sorted(re.findall("{.*?}", text)) == sorted(re.findall("{.*?}", source))


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_pip_installs_an_engine_that_runs_outside_the_checkout(flat, tmp_path, route):
    """The new environment borrows this one's libraries, but not its copy of the engine."""
    source, home = tmp_path / "source", tmp_path / "env"
    shutil.copytree(ROOT / "ovsegment_plugin", source / "ovsegment_plugin")
    for name in ("pyproject.toml", "metadata.txt", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin" / "python")
    output(sys.executable, "-m", "venv", "--without-pip", home)
    if route == "wheel":
        output(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=source)
        (wanted,) = source.glob("dist/*.whl")
    else:
        git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for command in ("init", "add .", "commit -m all"):
            output(*git, *command.split())
        wanted = f"git+{source.as_uri()}"
    (libraries,) = home.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(site.getsitepackages()[0])
    output(*pip, "install", "--no-deps", "--no-build-isolation", "--ignore-installed", wanted)
    shutil.rmtree(source)
    assert (libraries / "ovsegment_plugin").is_dir()
    options = ("--classes", flat.classes, "--cameras", ".", "--masks", "masks", "--json")
    command = (home / "bin" / "ovsegment", "classify", "cloud.laz", "-o", "out.laz", *options)
    result = json.loads(output(*command, cwd=flat.folder))
    assert all(entry["points"] > 3000 for entry in result["classes"])
