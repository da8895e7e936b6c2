"""Sa2VA, the OV paper's best model, with its threshold taken out. It runs in its own process."""

import contextlib
import json
import os
import shutil
import subprocess  # nosec B404
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

import numpy as np

from ...contract.classes import ClassRow, TypedClass
from ...contract.errors import InputError
from ..models.cache import Entry
from ..models.checkpoints import Checkpoint
from ..models.sa2va_environment import sa2va_python
from ..models.workbench import Workbench
from ..views.tiles import Tiling
from .maps import PromptScorer

_WORKER = Path(__file__).parents[1] / "models" / "sa2va_worker.py"
# Its code is given no more of the user's environment than it needs, and so no token.
_PASSED_ON = (
    "PATH",
    "HOME",
    "USER",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "LD_",
    "CUDA_",
    "NVIDIA_",
    "LANG",
)


class Sa2vaScorer(PromptScorer):
    threshold, floor, tiling = 0.5, 0.1, Tiling(1024, 256)

    def __init__(
        self,
        table: Sequence[ClassRow],
        background: Sequence[TypedClass],
        checkpoints: Sequence[Checkpoint],
        bench: Workbench,
    ) -> None:
        super().__init__(table, background)
        if bench.job.device != "cpu" and not shutil.which("nvidia-smi"):
            raise InputError("Sa2VA needs an NVIDIA GPU, and none was found; choose another model.")
        self._python = sa2va_python(bench.report)
        self._checkpoint, self._bench = bench.fetch(checkpoints[0]), bench
        self._closing = contextlib.ExitStack()
        self.description = {"scorer": "sa2va"}

    def answer(self, tiles: list[np.ndarray], prompts: list[str]) -> Iterable[np.ndarray]:
        keys = [(self._checkpoint.identity, self.step, text) for text in prompts]
        for tile in tiles:
            entries = self._bench.cache.get_each(keys, tile, partial(self._ask, tile, prompts))
            yield np.stack([entry["scores"] for entry in entries], axis=-1)

    def close(self) -> None:
        self._closing.close()

    @cached_property
    def _worker(self) -> tuple[subprocess.Popen[str], Path]:
        """It also ends when its stdin closes, as it does if this process is killed."""
        folder = Path(self._closing.enter_context(tempfile.TemporaryDirectory(prefix="ovsegment")))
        passed = {k: v for k, v in os.environ.items() if k.upper().startswith(_PASSED_ON)}
        self._bench.device = "cpu" if self._bench.job.device == "cpu" else "cuda"
        process = subprocess.Popen(  # nosec B603 (no shell, and our own script)
            [
                str(self._python),
                "-I",
                str(_WORKER),
                str(self._checkpoint.folder),
                self._bench.device,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=passed | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder)},
        )
        self._closing.callback(process.communicate)
        self._closing.callback(process.kill)
        return process, folder / "tile.npy"

    def _ask(self, tile: np.ndarray, prompts: list[str], rows: list[int]) -> Iterable[Entry]:
        process, file = self._worker
        requests, replies = cast(IO[str], process.stdin), cast(IO[str], process.stdout)
        for row in rows:
            np.save(file, tile)
            # It would take these for its own tokens, such as <image> and [SEG].
            prompt = prompts[row].translate(str.maketrans("<>[]", "    "))
            with contextlib.suppress(OSError):  # Then its reply says why it ended.
                request = {"file": str(file), "prompt": prompt, "step": self.step}
                print(json.dumps(request), file=requests, flush=True)
            reply = json.loads(replies.readline() or '{"error": "it ended without a word"}')
            if "error" in reply:
                raise InputError(
                    f"Sa2VA failed ({reply['error'].splitlines()[0][:200]}); check the GPU's "
                    "memory and the checkpoint, or choose another model."
                )
            yield {"scores": np.load(file).astype(np.float16)}
