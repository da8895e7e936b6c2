"""Which device a model runs on, and what that device is quick at."""

import torch

from ...contract.errors import InputError


def choose_device(wanted: str) -> torch.device:
    """With "auto": CUDA, else MPS, else the CPU. A named device must be there."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if wanted == "auto":
        wanted = next(name for name, there in present.items() if there)
    if not present[wanted]:
        raise InputError(f"torch finds no {wanted} device here; set the device to auto or cpu.")
    return torch.device(wanted)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Others emulate it, which is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
