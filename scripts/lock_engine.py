"""Writes `locks`: what the plugin's installer downloads for each system, with checksums."""

import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LOCKS, PYTHON = ROOT / "locks", "3.15"
# The plugin's name for a system, uv's name, and its builds. None means the torch that PyPI has.
# PyTorch's own index has the others, whose megabytes are rounded up from earlier releases.
SYSTEMS: dict[str, tuple[str, dict[str, tuple[str, int] | None]]] = {
    "linux-x86_64": ("x86_64-manylinux_2_28", {"cpu": ("cpu", 200), "cuda": None}),
    "linux-arm64": ("aarch64-manylinux_2_28", {"cpu": ("cpu", 200), "cuda": None}),
    "win32-x86_64": ("x86_64-pc-windows-msvc", {"cpu": None, "cuda": ("cu132", 2000)}),
    "darwin-arm64": ("aarch64-apple-darwin", {"apple": None}),
}
_WITH_TORCH = ("torch", "triton", "nvidia-", "cuda-")


def resolve(platform: str, *sources: str, text: str = "") -> list[dict[str, Any]]:
    """Each package, with the wheels that fit the system."""
    command = [sys.executable, "-m", "uv", "pip", "compile", *sources, "-", "--no-config"]
    command += ["--system-certs", "--format", "pylock.toml", "--only-binary", ":all:", "--quiet"]
    command += ["--python-platform", platform, "--python-version", PYTHON]
    command += ["--constraints", "constraints.txt"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "15.0"}
    lock = subprocess.check_output(command, input=text, text=True, cwd=ROOT, env=environment)
    return tomllib.loads(lock)["packages"]


def write(name: str, packages: list[dict[str, Any]]) -> int:
    """Returns the megabytes to download."""
    lines = (
        f"{package['name']}=={package['version']}"
        + "".join(f" --hash=sha256:{wheel['hashes']['sha256']}" for wheel in package["wheels"])
        for package in packages
    )
    (LOCKS / name).write_text("\n".join(["# Written by make locks.", *lines, ""]))
    return round(sum(max(w["size"] for w in package["wheels"]) for package in packages) / 1e6)


def main() -> None:
    systems = {}
    for system, (platform, builds) in SYSTEMS.items():
        # socksio lets the model downloads use a SOCKS proxy.
        packages = resolve(platform, "pyproject.toml", text="socksio")
        torch = [package for package in packages if package["name"].startswith(_WITH_TORCH)]
        common = write(f"{system}.txt", [package for package in packages if package not in torch])
        from_pypi = write(f"{system}-torch.txt", torch)
        wheel = resolve(platform, text=f"uv=={version('uv')}")[0]["wheels"][0]
        systems[system] = {
            "uv": f"{wheel['url']}#sha256={wheel['hashes']['sha256']}",
            "builds": {
                build: {
                    "torch_index": f"https://download.pytorch.org/whl/{other[0]}" if other else "",
                    "megabytes": common + (other[1] if other else from_pypi),
                }
                for build, other in builds.items()
            },
        }
    lock = {"python": PYTHON, "torch": f"torch=={torch_version(packages)}", "systems": systems}
    (LOCKS / "engine.lock").write_text(json.dumps(lock, indent=2) + "\n")


def torch_version(packages: list[dict[str, Any]]) -> str:
    return next(package["version"] for package in packages if package["name"] == "torch")


if __name__ == "__main__":
    main()
