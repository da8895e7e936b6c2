"""SQN: a RandLA-Net encoder with no decoder, whose levels are queried at any point."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_linear_bn_eval

from ..models.packing import pack_layers
from .cues import LOOKS
from .pyramid import NEIGHBOURS, Level

WIDTHS = (16, 64, 128, 256)
FEATURES, CONTEXT = 2 * sum(WIDTHS), 32
_HEAD = (FEATURES, 256, 128, 64, 64, CONTEXT)
_POINT_HEAD = (64, CONTEXT)
_STEM, _CUED_STEM, _SLOPE, _MOMENTUM = 8, 32, 0.2, 0.01
_CACHED = 2**19  # values, which stay in a core's cache from one layer to the next


def _layer(inputs: int, outputs: int, activated: bool = True) -> nn.Sequential:
    norm = nn.BatchNorm1d(outputs, eps=1e-6, momentum=_MOMENTUM)
    parts = [nn.Linear(inputs, outputs, bias=False), norm]
    return nn.Sequential(*parts, *[nn.LeakyReLU(_SLOPE, inplace=True)] * activated)


def _layers(widths: Sequence[int]) -> nn.Sequential:
    return nn.Sequential(*(_layer(*pair) for pair in pairwise(widths)))


def _gather(features: Tensor, rows: Tensor) -> Tensor:
    """(n, k, channels). Unlike indexing, this has a backward pass that is quick on a CPU."""
    return features.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def in_parts(rows: Tensor, width: int) -> Sequence[Tensor]:
    """Rows that will each take `width` values. Batch norm, while it learns, must see them all."""
    if torch.is_grad_enabled():
        return [rows]
    return rows.split(_CACHED * (1 if rows.is_cpu else 64) // width)


class _AttentivePooling(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.score, self.mix = nn.Linear(inputs, inputs, bias=False), _layer(inputs, outputs)

    def forward(self, features: Tensor, positions: Tensor, neighbours: Tensor) -> Tensor:
        around = torch.cat(
            [_gather(features, neighbours), positions.unflatten(0, neighbours.shape)], dim=2
        )
        return self.mix((around * self.score(around).softmax(dim=1)).sum(dim=1))


class _Block(nn.Module):
    """Two rounds of position encoding and pooling, beside a shortcut. It gives twice its width."""

    def __init__(self, inputs: int, width: int, anchored: bool) -> None:
        super().__init__()
        half, self.anchored, self.width = width // 2, anchored, width
        self.reduce = _layer(inputs, half)
        self.encode = nn.ModuleList([_layer(10 if anchored else 4, half), _layer(half, half)])
        self.pool = nn.ModuleList([_AttentivePooling(width, half), _AttentivePooling(width, width)])
        self.widen = _layer(width, 2 * width, activated=False)
        self.shortcut = _layer(inputs, 2 * width, activated=False)

    def forward(self, features: Tensor, level: Level) -> Tensor:
        size = NEIGHBOURS * self.width
        parts, pooled = in_parts(level.neighbours, size), self.reduce(features)
        positions = [
            self._position_code(own, _gather(level.xyz, rows))
            for own, rows in zip(in_parts(level.xyz, size), parts)
        ]
        for encode, pool in zip(self.encode, self.pool):
            positions = list(map(encode, positions))
            pooled = torch.cat([pool(pooled, *part) for part in zip(positions, parts)])
        return nn.functional.leaky_relu(self.widen(pooled) + self.shortcut(features), _SLOPE)

    def _position_code(self, own: Tensor, others: Tensor) -> Tensor:
        own = own[:, None].expand_as(others)
        offsets = own - others
        code = [offsets.norm(dim=2, keepdim=True), offsets, *[own, others] * self.anchored]
        return torch.cat(code, dim=2).flatten(0, 1)


class Sqn(nn.Module):
    """With no cues it is the paper's network, which reads coordinates from the sample's centre.

    With them it reads only offsets, so that no answer depends on where a sample was cut. Each
    query then brings `own_cues`, which tell apart the points that share a voxel.
    """

    def __init__(self, classes: int, cues: int = 0, own_cues: int = 0) -> None:
        super().__init__()
        self.cued, stem = cues > 0, _CUED_STEM if cues else _STEM
        self.stem = _layer(cues or 3, stem)
        inputs = (stem, *(2 * width for width in WIDTHS))
        self.blocks = nn.ModuleList(_Block(*pair, not cues) for pair in zip(inputs, WIDTHS))
        self.head = _layers(_HEAD)
        self.point_head = _layers((CONTEXT + own_cues, *_POINT_HEAD) if cues else ())
        self.classifier = nn.Linear(CONTEXT, classes)
        if cues:
            # A cue that was always 0 in training, such as colour, then means nothing at first.
            nn.init.zeros_(self.get_parameter("stem.0.weight")[:, LOOKS])
            nn.init.zeros_(self.get_parameter("point_head.0.0.weight")[:, CONTEXT:][:, LOOKS])

    def forward(self, levels: Sequence[Level], own: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each query's logits (q, classes), and its features from all levels (q, FEATURES)."""
        joined = _query(self._encode(levels), [level.nearest for level in levels])
        return self.decide(self.head(joined), own), joined

    def context(self, levels: Sequence[Level]) -> Tensor:
        """What `decide` needs to know of each query's surroundings (q, CONTEXT)."""
        encoded = self._encode(levels)
        parts = zip(*(in_parts(level.nearest, FEATURES) for level in levels))
        return torch.cat([self.head(_query(encoded, nearest)) for nearest in parts])

    def decide(self, context: Tensor, own: Tensor | None) -> Tensor:
        joined = context if own is None else torch.cat([context, own], dim=1)
        return self.classifier(self.point_head(joined))

    def freeze(self) -> None:
        """Make it quicker, after which it can no longer be trained or saved."""
        for layer in list(self.modules()):
            if isinstance(layer, nn.Sequential) and len(layer) > 1:
                linear, norm = layer[0], layer[1]
                if isinstance(linear, nn.Linear) and isinstance(norm, nn.BatchNorm1d):
                    layer[0], layer[1] = fuse_linear_bn_eval(linear, norm), nn.Identity()
        if self.classifier.weight.is_cpu:
            for part in (self.blocks[1:], self.head):
                pack_layers(part, half=False)

    def _encode(self, levels: Sequence[Level]) -> list[Tensor]:
        features, found = self.stem(levels[0].cues if self.cued else levels[0].xyz), []
        for block, level in zip(self.blocks, levels, strict=True):
            found.append(block(features, level))
            if level is not levels[-1]:
                parts = in_parts(level.neighbours[level.kept], NEIGHBOURS * found[-1].shape[1])
                features = torch.cat([_gather(found[-1], rows).amax(dim=1) for rows in parts])
        return found


def _query(encoded: Sequence[Tensor], nearest: Sequence[Tensor]) -> Tensor:
    return torch.cat([_gather(*pair).mean(dim=1) for pair in zip(encoded, nearest)], dim=1)
