"""A trained network and its classes, as a safetensors file."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from ...contract.classes import ClassRow, parse_classes, quoted
from ...contract.errors import InputError
from .cues import COLUMNS, CUES
from .sqn import Sqn
from .voxels import VOXEL_CUES

# A change to the cues, voxels or layers needs a new format, and this one must stay readable.
WEIGHTS_FORMAT = 1
BUILT_IN = Path(__file__).with_name("builtin.safetensors")
_KEY = "ovsegment"
_MAX_BYTES = 100_000_000


@dataclass(frozen=True)
class Weights:
    """The network has an output for each of the `classes`, and may have one more for no class.

    It reads the `inputs` that a cloud has, and cannot do without those that it `needs`.
    """

    network: Sqn
    classes: list[ClassRow]
    inputs: list[str]
    needs: list[str]
    training: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        classes = [{"name": c.name, "code": c.code, "colour": c.colour} for c in self.classes]
        record = {"classes": classes, "inputs": self.inputs, "needs": self.needs}
        save_tensors(path, self.network.state_dict(), record | {"training": self.training})


def load_weights(path: Path) -> Weights:
    try:
        tensors, record = load_tensors(path)
        classes = [_class_row(**row) for row in record["classes"]]
        inputs, needs = list(record["inputs"]), list(record["needs"])
        outputs = len(tensors["classifier.bias"])
        if not (0 <= outputs - len(classes) <= 1 and {*inputs, *needs} <= COLUMNS.keys()):
            raise ValueError("its record does not fit its network")
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ValueError("some of its values are not numbers")
        network = Sqn(outputs, VOXEL_CUES, CUES)
        network.load_state_dict(tensors)
        return Weights(network.eval(), classes, inputs, needs, dict(record["training"]))
    except (ValueError, LookupError, TypeError, RuntimeError) as error:
        raise InputError(
            f"{path} is damaged, or holds no weights of this program ({str(error)[:80]}); choose "
            "a file that training wrote."
        ) from error


def save_tensors(path: Path, tensors: dict[str, torch.Tensor], record: dict[str, Any]) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    text = json.dumps({"format": WEIGHTS_FORMAT, **record})
    path.write_bytes(safetensors.torch.save(tensors, {_KEY: text}))


def load_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """Raises ValueError, KeyError or TypeError for a file that `save_tensors` did not write."""
    if path.stat().st_size > _MAX_BYTES:
        raise ValueError("it is far too large")
    try:
        with safetensors.safe_open(path, "pt") as file:
            record = json.loads((file.metadata() or {})[_KEY])
            if record["format"] > WEIGHTS_FORMAT:
                raise InputError(f"{path} is from a later version of OV Segment; update this one.")
            # Copies, since a mapped file could not be replaced on Windows.
            return {name: file.get_tensor(name).clone() for name in file.keys()}, record  # noqa: SIM118
    except safetensors.SafetensorError as error:
        raise ValueError(str(error)) from error


def _class_row(name: str, code: int, colour: str) -> ClassRow:
    """Weights are passed around, so their classes get the checks of typed ones."""
    try:
        (typed,) = parse_classes(f"{quoted(str(name))} = {int(code)}")
    except InputError as error:
        raise ValueError("a class's name or code is unusable") from error
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ValueError("a class's colour is unusable")
    return ClassRow(typed.name, typed.wordings, int(code), colour)
