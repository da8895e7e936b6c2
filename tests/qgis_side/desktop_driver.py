"""Runs inside the QGIS desktop (qgis --code), and plays the scenario that `run_desktop` names.

A scenario that ends without an error writes `done.json`.
"""

import importlib
import json
import os
import sys
import traceback
from pathlib import Path

import qgis.utils
from qgis.PyQt.QtCore import QTimer

sys.path[:0] = os.environ["DRIVER_PATH"].split(os.pathsep)


def main():
    faults, out = [], Path(os.environ["DRIVER_OUT"])
    sys.excepthook = lambda *fault: faults.append("".join(traceback.format_exception(*fault)))
    try:
        qgis.utils.iface.mainWindow().setGeometry(0, 0, 1400, 900)
        module, _, name = os.environ["DRIVER_SCENARIO"].rpartition(".")
        found = getattr(importlib.import_module(module), name)()
        assert not faults, faults
        (out / "done.json").write_text(json.dumps(found))
        if found.get("quitting"):
            return
    except BaseException:
        (out / "failed.txt").write_text("\n".join([traceback.format_exc(), *faults]))
    os._exit(0)


QTimer.singleShot(500, main)
