"""What the benchmarks share: running the command, and printing tables."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("OVSEGMENT_TEST_DATA", ROOT.parent / "shared" / "data"))
# For the engine's Python, given a folder and a size.
GENERATE = """
import pathlib, sys
from ovsegment_plugin.engine.demo.run import TYPED_CLASSES, generate_survey
generate_survey(pathlib.Path(sys.argv[1]), 4, float(sys.argv[2]), photos=False)
print(TYPED_CLASSES)
"""


def measured(command: Iterable[object]) -> tuple[bytes, dict[str, float]]:
    """Run a program. Returns what it printed, and its `wall` seconds and peak `megabytes`."""
    started = time.perf_counter()
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{process.args} failed: {printed.decode()}")
    return printed, {"wall": time.perf_counter() - started, "megabytes": usage.ru_maxrss / 1024}


def ovsegment(*arguments: object) -> dict[str, Any]:
    """Run the command afresh. Its result gains what was `measured`."""
    printed, usage = measured([sys.executable, ROOT / "run_engine.py", *arguments, "--json"])
    return json.loads(printed) | usage


def classify(cloud: Path, output: Path, classes: str, *options: object) -> dict[str, Any]:
    return ovsegment("classify", cloud, "-o", output, "--classes", classes, *options)


def print_header(*titles: object) -> None:
    print()
    print_row(titles)
    print("|" + "---|" * len(titles))


def print_row(cells: Iterable[object]) -> None:
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)
