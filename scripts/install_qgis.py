"""Installs QGIS from conda-forge into a folder, for the tests. Needs no conda."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Platform, VirtualPackage, install, solve
from rattler.shell import ActivationVariables, PathModificationBehavior, Shell, activate

PACKAGES = ["qgis 3.44.*", "python 3.11.*", "pytest"]


async def main(prefix: Path) -> None:
    records = await solve(["conda-forge"], PACKAGES, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, execute_link_scripts=True, show_progress=sys.stderr.isatty())
    variables = ActivationVariables(None, None, PathModificationBehavior.Prepend)
    script = activate(prefix, variables, Shell.bash, Platform.current()).script
    # PROJ would otherwise fetch grids from the network while the tests run.
    run = prefix / "run"
    run.write_text(f'#!/usr/bin/env bash\n{script}\nexport PROJ_NETWORK=OFF\nexec "$@"\n')
    run.chmod(0o755)


if __name__ == "__main__":
    asyncio.run(main(Path(os.path.realpath(sys.argv[1]))))
