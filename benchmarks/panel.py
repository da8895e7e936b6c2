"""The panel in the real desktop: its cost at start-up, its longest stalls, and a preview's time."""

import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from .common import DATA, ROOT, print_header, print_row

sys.path.append(str(ROOT / "tests" / "qgis_side"))


def play(name: str, **variables: str) -> dict[str, Any]:
    from desktop import run_desktop

    with tempfile.TemporaryDirectory() as folder:
        scenario = f"benchmarks.panel_scenarios.{name}"
        # Only the weights are there: no tile is cached, and no loop is compiled.
        variables["HF_HOME"] = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
        variables["XDG_CACHE_HOME"] = str(Path(folder, "cache"))
        return run_desktop(scenario, DATA / "brighton", Path(folder), **variables)


def main() -> None:
    print_header("Start of QGIS", "Added, ms")
    for title, compiled in (("First", ""), ("Later", "yes")):
        print_row(
            [title, statistics.median(play("start", COMPILED=compiled)["ms"] for _ in range(3))]
        )
    print_header("Step", "Time, s", "Longest stall, ms")
    for step in play("session")["steps"]:
        print_row(step)


if __name__ == "__main__":
    main()
