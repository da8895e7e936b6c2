"""Loads models onto the right device, and runs them in batches that fit its memory."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers

from ...contract.errors import InputError
from ..running.crew import stop_if_asked
from .checkpoints import Checkpoint, check_length, damage_reported
from .devices import choose_device, has_bfloat16
from .hub import has_tokenizer
from .packing import pack_layers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

# A CPU is kept busy by one tile, and its labels then do not depend on what shared a batch.
GPU_BATCH = 16


class Runner:
    """In `half` precision, torch runs the layers that bear it in that. Calls take turns."""

    def __init__(self, device: str, precision: str) -> None:
        self.device = choose_device(device)
        on_gpu = self.device.type != "cpu"
        self.half = precision == "half" or (precision == "auto" and on_gpu)
        self._half_if_proven = self.half or (precision == "auto" and has_bfloat16(self.device))
        self.batch = GPU_BATCH if on_gpu else 1
        self._fitting: dict[str, int] = {}
        self._models: dict[tuple[str, str], Any] = {}
        self._turn = threading.RLock()
        self.busy_seconds = self.loaded_at = 0.0

    def load(self, class_name: str, checkpoint: Checkpoint, packed: str = "") -> Any:
        """Each is kept for the run, so that threads share it. A `packed` part must be `proven`."""
        with self._turn:
            if (key := (class_name, str(checkpoint.folder))) not in self._models:
                model = load_model(class_name, checkpoint)
                self._models[key] = self.map(lambda _: [model.to(self.device)], [None])[0]
                if packed and self.device.type == "cpu":
                    # There the fused attention gains nothing from bfloat16.
                    model.set_attn_implementation("eager" if self._half_if_proven else "sdpa")
                    pack_layers(model.get_submodule(packed), self._half_if_proven)
                self.loaded_at = time.perf_counter()
            return self._models[key]

    def map[Item, Result](
        self,
        function: Callable[[list[Item]], Sequence[Result]],
        items: Sequence[Item],
        proven: bool = False,
    ) -> list[Result]:
        """`function` of batches of the items. Running out of memory halves its batch for good.

        A model that is `proven` to lose no accuracy by it also gets half precision on a CPU.
        """
        name, results = function.__qualname__, list[Result]()
        while len(results) < len(items):
            batch = list(items[len(results) :][: self._fitting.get(name, self.batch)])
            try:
                with self._turn, torch.inference_mode(), self._precision(proven):
                    stop_if_asked()
                    started = time.perf_counter()
                    results += function(batch)
                    self.busy_seconds += time.perf_counter() - started
                continue
            except RuntimeError as error:
                # MPS has no class for it.
                if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(
                    error
                ):
                    raise
            # Only here, with the error gone, are the tensors of the failed call free.
            if len(batch) == 1:
                raise InputError(
                    f"The model does not fit in the memory of the {self.device.type} device; close "
                    "other programs, choose a smaller model, or set the device to cpu."
                )
            self._fitting[name] = len(batch) // 2
            if self.device.type != "cpu":
                getattr(torch, self.device.type).empty_cache()
        return results

    def _precision(self, proven: bool) -> torch.autocast:
        kind = self.device.type
        # bfloat16 cannot overflow, but older GPUs only emulate it.
        wide = kind == "cpu" or has_bfloat16(self.device)
        return torch.autocast(
            kind,
            torch.bfloat16 if wide else torch.float16,
            self._half_if_proven if proven else self.half,
        )


def load_model(class_name: str, checkpoint: Checkpoint) -> Any:
    """From safetensors only, so that nothing is unpickled. Missing weights are an error."""
    model_class = getattr(transformers, class_name)
    with damage_reported(checkpoint):
        model, info = model_class.from_pretrained(
            checkpoint.folder,
            dtype=torch.float32,
            use_safetensors=True,
            local_files_only=True,
            output_loading_info=True,
        )
        if info["missing_keys"]:
            raise ValueError(f"{len(info['missing_keys'])} of its weights are missing")
    return model.requires_grad_(False).eval()


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    with damage_reported(checkpoint):
        # Without its files, transformers makes an empty tokenizer and says nothing.
        if not has_tokenizer(checkpoint.folder):
            raise ValueError("tokenizer.json is missing")
        return transformers.AutoTokenizer.from_pretrained(  # nosec B615 (a local folder)
            checkpoint.folder, local_files_only=True, trust_remote_code=False
        )


def padded_tokens(
    tokenizer: Any, text: str, length: int, device: torch.device | None = None
) -> dict[str, torch.Tensor]:
    """One text, padded to the `length` that the model was trained on. It is never cut short."""
    tokens = tokenizer([text], padding="max_length", max_length=length, return_attention_mask=True)
    check_length(text, len(tokens["input_ids"][0]), length)
    return {
        name: torch.tensor(tokens[name], device=device) for name in ("input_ids", "attention_mask")
    }
