"""Grounding DINO tiny and SAM 2.1 tiny, once on each photo. Prints the seconds, without loading.

The detector has random weights, which take as long as trained ones, and its best boxes are used.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image

from ovsegment_plugin.engine.models.devices import has_bfloat16
from ovsegment_plugin.engine.running.memory import keep_freed_memory

_BOXES = 10
_PROMPT = [101, *[2346, 1012] * 6, 102]  # Six words, each with its full stop.


def _pixels(photo: Image.Image, size: tuple[int, int]) -> torch.Tensor:
    return torch.from_numpy(np.array(photo.resize(size))).permute(2, 0, 1)[None] / 127.5 - 1


@torch.inference_mode()
def main(folder: Path) -> None:
    keep_freed_memory()
    detector = transformers.GroundingDinoForObjectDetection(
        transformers.GroundingDinoConfig()
    ).eval()
    segmenter = transformers.Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny")
    started = time.perf_counter()
    with torch.autocast("cpu", enabled=has_bfloat16(torch.device("cpu"))):
        for path in sorted(folder.iterdir()):
            photo = Image.open(path)
            scale = min(800 / min(photo.size), 1333 / max(photo.size))
            size = (round(scale * photo.width), round(scale * photo.height))
            photo.draft("RGB", (1024, 1024))
            found = detector(_pixels(photo, size), torch.tensor([_PROMPT]))
            centre, sides = (
                found.pred_boxes[:, found.logits[0].amax(1).topk(_BOXES).indices]
                .float()
                .chunk(2, 2)
            )
            boxes = 1024 * torch.cat([centre - sides / 2, centre + sides / 2], 2)
            segmenter(_pixels(photo, (1024, 1024)), input_boxes=boxes, multimask_output=False)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
