import ast
import sys

import pytest

from support import ROOT

PACKAGE = ROOT / "ovsegment_plugin"
QGIS_SIDE = {"plugin", "gui", "processing", "runtime"}


def imports(path):
    """The outside packages, and the parts of ours, that a file imports."""
    outside, ours = set(), set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            outside |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            outside.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            target = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            ours.add(target.relative_to(PACKAGE).as_posix())
    return outside - sys.stdlib_module_names, ours


@pytest.mark.parametrize("part", sorted({*QGIS_SIDE, "contract", "engine"}))
def test_import_rules(part):
    files = [*(PACKAGE / part).rglob("*.py"), *PACKAGE.glob(f"{part}.py")]
    assert files
    for path in files:
        outside, ours = imports(path)
        parts = {name.split("/")[0] for name in ours}
        if part == "engine":
            assert not outside & {"qgis", "PyQt5", "PyQt6", "ovsegment_plugin"}, path
            assert parts <= {"engine", "contract"}, path
        else:
            assert outside <= (set() if part == "contract" else {"qgis"}), path
            assert parts <= ({"contract"} if part == "contract" else {*QGIS_SIDE, "contract"}), path
            ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 9))


def test_the_town_is_drawn_without_the_engines_projection():
    for path in (PACKAGE / "engine" / "demo").glob("*.py"):
        if path.name != "run.py":
            assert all(name.startswith(("engine/demo", "engine/jit")) for name in imports(path)[1])
