"""Runs Sa2VA, in the environment that its code needs. It imports nothing else of this project.

Each line of stdin is a JSON request for a tile and a prompt, and gets a line in reply. The tile
and the scores pass through the file that the request names.
"""

import json
import os
import sys
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from torch.nn import functional

# Sa2VA resizes its logits in bfloat16, so a few pixels on a mask's edge fall the other way.
_LEAST_AGREEMENT = 0.98


class Sa2va:
    def __init__(self, folder: str, device: str) -> None:
        if device != "cpu" and not torch.cuda.is_available():
            raise RuntimeError("torch finds no CUDA device in its environment")
        trusted = {"trust_remote_code": True, "local_files_only": True}
        model, info = transformers.AutoModel.from_pretrained(  # nosec B615 (a local folder)
            folder, dtype=torch.bfloat16, use_safetensors=True, output_loading_info=True, **trusted
        )
        if info["missing_keys"]:
            raise RuntimeError(f"{len(info['missing_keys'])} of its weights are missing")
        self._model = model.eval().to("cpu" if device == "cpu" else "cuda")
        self._reader = (
            {"processor": transformers.AutoProcessor.from_pretrained(folder, **trusted)}  # nosec B615
            if "Qwen" in type(model).__name__
            else {"tokenizer": transformers.AutoTokenizer.from_pretrained(folder, **trusted)}  # nosec B615
        )
        # Its threshold follows this method, which is no module and so takes no forward hook.
        self._logits: list[torch.Tensor] = []
        infer = model.grounding_encoder.language_embd_inference

        def keep(*args: Any, **options: Any) -> torch.Tensor:
            self._logits.append(infer(*args, **options))
            return self._logits[-1]

        model.grounding_encoder.language_embd_inference = keep

    @torch.inference_mode()
    def scores(self, tile: np.ndarray, prompt: str, step: int) -> np.ndarray:
        """The highest score among the masks that it answers with, for each `step` pixels."""
        self._logits.clear()
        masks = self._model.predict_forward(
            image=Image.fromarray(tile),
            text=f"<image>Please segment {prompt} in this image.",
            past_text="",
            mask_prompts=None,
            **self._reader,
        )["prediction_masks"]
        best = torch.zeros(1, 1, *tile.shape[:2])
        for logits, mask in zip(self._logits, masks, strict=True):
            resized = functional.interpolate(logits.float().cpu(), tile.shape[:2], mode="bilinear")
            if np.mean((resized[0] > 0).numpy() == mask) < _LEAST_AGREEMENT:
                raise RuntimeError("its masks do not follow from the scores that were read")
            best = torch.maximum(best, resized.sigmoid())
        return functional.avg_pool2d(best, step)[0, 0].numpy()


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        model = Sa2va(*sys.argv[1:])
        for request in map(json.loads, sys.stdin):
            tile = np.load(request["file"])
            np.save(request["file"], model.scores(tile, request["prompt"], request["step"]))
            print("{}", file=replies)
    except Exception as error:  # Whatever its code raises is the user's to see.
        print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=replies)


if __name__ == "__main__":
    main()
