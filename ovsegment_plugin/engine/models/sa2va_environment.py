"""Consent to Sa2VA's own code, and the environment that it runs in."""

import hashlib
import os
import shutil
import subprocess  # nosec B404
import sys
from pathlib import Path

import platformdirs

from ...contract.errors import InputError
from ..reporting import Reporter
from .checkpoints import Checkpoint

VARIABLE = "OVSEGMENT_SA2VA_PYTHON"
REQUIREMENTS = (
    "torch==2.16.0",
    "torchvision==0.29.2",
    "transformers==4.57.1",
    "accelerate==1.11.0",
    "einops==0.8.1",
    "peft==0.17.1",
    "qwen-vl-utils==0.0.14",
    "timm==1.0.21",
)
_LEAST_CONSENT = 12  # letters of the revision


def check_consent(checkpoint: Checkpoint, trusted: str) -> None:
    """Consent names a revision, so it pins the code too, and never carries over to other code."""
    trusted = trusted.strip().lower()
    if len(trusted) < _LEAST_CONSENT or not checkpoint.revision.startswith(trusted):
        raise InputError(
            f"The model {checkpoint.repository} runs its makers' Python code with all your rights, "
            "in an environment of about 6 GB that will be installed for it; if you trust that "
            f'code, give "{checkpoint.revision}" as the trusted revision (--trusted-revision).'
        )


def sa2va_python(report: Reporter) -> Path:
    """The user's own interpreter, or that of an environment which is made on first use."""
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen)
    mark = hashlib.sha256(repr((REQUIREMENTS, sys.version_info[:2])).encode()).hexdigest()[:8]
    folder = platformdirs.user_data_path("ovsegment", False) / f"sa2va-{mark}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "complete").exists():
        report.progress("model", 0, "installing Sa2VA's environment once")
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(folder)],
            [str(python), "-I", "-m", "pip", "install", "--quiet", *REQUIREMENTS],
        ):
            ran = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2)  # nosec B603
            if status := ran.returncode:
                shutil.rmtree(folder, ignore_errors=True)
                raise InputError(
                    f"Sa2VA's environment could not be installed in {folder} (status {status}); "
                    f"check the network and the disk, or set {VARIABLE} to a Python that has "
                    f"{' '.join(REQUIREMENTS)}."
                )
        (folder / "complete").touch()
    return python
