"""Other ways to run SigLIP 2's image tower on one tile, and a probe that stands in for it.

With --avx2, torch and OpenVINO are held to what a CPU without bfloat16 has.
"""

import os
import sys

if "--avx2" in sys.argv:
    os.environ |= {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}

import copy
import importlib.util
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from PIL import Image

from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.models.packing import pack_layers
from ovsegment_plugin.engine.models.runner import load_model
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.running.memory import keep_freed_memory
from ovsegment_plugin.engine.scoring import stages
from ovsegment_plugin.engine.scoring.siglip import SiglipScorer
from ovsegment_plugin.engine.scoring.text_scorers import choose_checkpoints

from .common import print_header, print_row
from .sites import brighton

_TEACHERS = 3  # One view in this many goes to the real model.


class Tower(torch.nn.Module):
    def __init__(self, vision: torch.nn.Module) -> None:
        super().__init__()
        self.encoder, self.norm = vision.encoder, vision.post_layernorm

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        return self.norm(self.encoder(patches).last_hidden_state)


def ways(tower: Tower, patches: torch.Tensor, folder: Path) -> Iterator[tuple[str, Callable]]:
    import openvino

    def packed(half: bool) -> Callable:
        own = copy.deepcopy(tower)
        pack_layers(own, half)
        return torch.autocast("cpu", enabled=half)(lambda: own(patches).float())

    yield "torch, full", lambda: tower(patches)
    yield "torch, full, packed", packed(False)
    if "--avx2" not in sys.argv:
        yield "torch, bfloat16, packed", packed(True)
    narrow = torch.ao.quantization.quantize_dynamic(tower, {torch.nn.Linear})
    yield "torch, int8", lambda: narrow(patches)
    torch.onnx.export(tower, (patches,), folder / "a.onnx", input_names=["in"], dynamo=False)
    if not importlib.util.find_spec("onnxruntime"):
        print("ONNX Runtime is not installed, so its row is left out.", file=sys.stderr)
    elif "--avx2" not in sys.argv:
        import onnxruntime

        session = onnxruntime.InferenceSession(folder / "a.onnx")
        yield "ONNX Runtime", lambda: session.run(None, {"in": patches.numpy()})[0]
    hint = {"INFERENCE_PRECISION_HINT": "f32"} if "--avx2" in sys.argv else {}
    compiled = openvino.Core().compile_model(folder / "a.onnx", "CPU", hint)
    yield "OpenVINO", lambda: compiled(patches.numpy())[0]


@torch.no_grad()
def towers(folder: Path) -> None:
    job = Job("", "")
    vision = load_model(
        "SiglipVisionModel", Workbench(job, Reporter()).fetch(choose_checkpoints(job)[0])
    )
    photo = Image.open(sorted((brighton().cloud.parent / "images").iterdir())[5]).reduce(4)
    windows = np.array([photo.crop((x, 100, x + 224, 324)) for x in range(0, 800, 200)])
    patches = vision.embeddings(
        torch.from_numpy(windows).permute(0, 3, 1, 2) / 127.5 - 1
    ).contiguous()
    truth = Tower(vision)(patches)
    print_header("Way", "Milliseconds", "Mean cosine with full")
    for title, run in ways(Tower(vision).eval(), patches, folder):
        found, started = torch.as_tensor(run()), time.perf_counter()
        for _ in range(3):
            run()
        seconds, alike = (
            (time.perf_counter() - started) / 3,
            torch.cosine_similarity(found, truth, 2),
        )
        print_row([title, round(1000 * seconds), f"{alike.mean():.4f}"])


def probe() -> None:
    """A ridge regression from DINOv2's features to SigLIP's, fitted on the views that have both."""
    real, pairs, calls = SiglipScorer.features, [], []

    def features(self: SiglipScorer, tiles: list, looks: list, coarse: bool = False) -> list:
        calls.append(None)
        if len(calls) % _TEACHERS == 1:
            found = real(self, tiles, looks, coarse)
            pairs.extend(np.dstack(pair).reshape(-1, 384 + 768) for pair in zip(looks, found))
            return found
        given, wanted = np.split(np.concatenate(pairs), [384], axis=1)
        fit = np.linalg.solve(given.T @ given + np.eye(384, dtype="f4"), given.T @ wanted)
        return [(own := look @ fit) / np.linalg.norm(own, axis=2, keepdims=True) for look in looks]

    with (
        mock.patch.object(SiglipScorer, "features", features),
        mock.patch.object(stages, "_VIEWS_AT_ONCE", 1),
    ):
        print("\nWith the probe, mIoU:", [own["miou"] for own in brighton().run()[1].values()])


if __name__ == "__main__":
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as scratch:
        towers(Path(scratch))
    if "--avx2" not in sys.argv:
        probe()
