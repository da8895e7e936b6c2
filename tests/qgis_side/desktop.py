"""Starts the real QGIS desktop on a virtual screen, in a fresh profile."""

import json
import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SETTINGS = """
[core]
httpsfeedqgisorg\\disabled=true
[plugin-manager]
automatically-check-for-updates=false
[fonts]
downloadMissingFonts=false
"""


def newest_zip():
    packages = sorted(ROOT.glob("dist/ovsegment-*.zip"), key=lambda path: path.stat().st_mtime)
    assert packages, "run make package first"
    return packages[-1]


def new_profile(folder, settings=""):
    profile = folder / "profiles" / "default"
    shutil.rmtree(profile, ignore_errors=True)
    (profile / "QGIS").mkdir(parents=True)
    (profile / "QGIS" / "QGIS3.ini").write_text(SETTINGS + settings)
    return profile


def run_desktop(scenario, survey, out, *options, profiles=None, **variables):
    """The profile starts without the plugin. Returns what the scenario found.

    Compiled loops are cached by their source's path, so runs save time if they share `profiles`.
    """
    # QGIS writes an index beside a cloud that it opens, so it gets a copy.
    copy = out / survey.name
    copy.mkdir()
    shutil.copyfile(survey / "cloud.laz", copy / "cloud.laz")
    for name in ("colmap", "images", "masks"):
        if (survey / name).exists():
            (copy / name).symlink_to(survey / name)
    new_profile(profiles or out)
    environment = os.environ | {
        "QT_QPA_PLATFORM": "xcb",
        "XDG_DATA_HOME": str(out / "data"),
        "DRIVER_SCENARIO": scenario,
        "DRIVER_SURVEY": str(copy),
        "DRIVER_OUT": str(out),
        "DRIVER_PATH": os.pathsep.join(map(str, [HERE, HERE.parent, ROOT])),
        **variables,
    }
    environment.pop("QGIS_CUSTOM_CONFIG_PATH", None)
    finished = subprocess.run(
        [
            *("xvfb-run", "-a", "-s", "-screen 0 1400x900x24"),
            *("timeout", "-k", "5", "900", "qgis", "--noversioncheck", "--nologo", *options),
            *("--profiles-path", profiles or out, "--code", HERE / "desktop_driver.py"),
        ],
        env=environment,
        capture_output=True,
        text=True,
    )
    failed = out / "failed.txt"
    assert not failed.exists(), failed.read_text()
    assert (out / "done.json").exists(), finished.stdout + finished.stderr
    return json.loads((out / "done.json").read_text()) | {"status": finished.returncode}
