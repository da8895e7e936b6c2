"""Linear layers that run on oneDNN with their weights laid out once, as torch's compiler has them.

torch's usual layer lays them out at each call, and in full precision on AMD's CPUs runs at half
the speed. These operators are no public part of torch, which is why its version is pinned.
"""

import platform

import torch
from torch import nn


class _Packed(nn.Module):
    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self._dtype, self._bias = dtype, None if layer.bias is None else layer.bias.data.to(dtype)
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data.to(dtype))

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        given = (values.to(self._dtype).contiguous(), self._weight, self._bias)
        return torch.ops.mkldnn._linear_pointwise(*given, "none", [], "")


def pack_layers(model: nn.Module, half: bool) -> None:
    """For inference. It changes nothing but on an x86 CPU that runs that precision itself."""
    if (
        platform.machine().lower() not in ("x86_64", "amd64")
        or not torch.backends.mkldnn.is_available()
    ):
        return
    if half and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return
    for parent in list(model.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) is nn.Linear:
                setattr(parent, name, _Packed(layer, torch.bfloat16 if half else torch.float32))
