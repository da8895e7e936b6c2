"""Preparing pictures for a model, as the library's processors do with torchvision."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

IMAGENET = ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
CLIP = ((0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711))


def to_pixels(images: Sequence[np.ndarray], device: torch.device) -> torch.Tensor:
    """RGB bytes, each (height, width, 3), as (n, 3, height, width) from 0 to 1."""
    return torch.from_numpy(np.stack(images)).to(device).permute(0, 3, 1, 2) / 255


def resize(pixels: torch.Tensor, height: int, width: int, mode: str = "bilinear") -> torch.Tensor:
    """As Pillow does it. MPS has no antialiasing, and enlarging bilinearly needs none."""
    smooth = height < pixels.shape[-2] or width < pixels.shape[-1] or mode != "bilinear"
    on_cpu = smooth and pixels.device.type == "mps"
    return functional.interpolate(
        (pixels.cpu() if on_cpu else pixels).float(), (height, width), mode=mode, antialias=smooth
    ).to(pixels.device)


def normalise(pixels: torch.Tensor, statistics: Sequence[Sequence[float]]) -> torch.Tensor:
    mean, deviation = pixels.new_tensor(statistics)[:, :, None, None]
    return (pixels - mean) / deviation


def to_half(values: torch.Tensor) -> np.ndarray:
    """As the cache keeps them."""
    return values.half().cpu().numpy()
