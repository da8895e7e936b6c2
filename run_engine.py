"""Starts the engine from the plugin's folder, where the package is not installed.

An engine installed by an earlier release has an earlier Python, which must parse this file.
"""

import json
import platform
import sys
from pathlib import Path

REQUIRED_PYTHON = (3, 15)

if __name__ == "__main__":
    if sys.version_info < REQUIRED_PYTHON:
        message = (
            f"The engine requires Python {'.'.join(map(str, REQUIRED_PYTHON))}, but "
            f"{sys.executable} is {platform.python_version()}; choose Update engine in the OV "
            "Segment panel."
        )
        print(json.dumps({"event": "error", "message": message}))
        sys.exit(2)
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from ovsegment_plugin.engine.cli import program

    program()
