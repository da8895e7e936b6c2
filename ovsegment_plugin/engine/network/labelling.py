"""Runs a network over a survey: the encoder sheet by sheet, and then the head block by block."""

from collections.abc import Collection
from functools import partial

import numpy as np
import torch

from ..arrays import mapped_array
from ..cloud.blocks import IndexedCloud
from ..reporting import Reporter
from .cues import UNIT, describe_points
from .pyramid import pyramid_by_lots
from .sqn import CONTEXT, in_parts
from .voxels import Voxels
from .weights import Weights

PIECE = 400_000  # voxels


def prepare_voxels(cloud: IndexedCloud, inputs: Collection[str], report: Reporter) -> Voxels:
    """The blocks must hold `height`."""
    cloud.each_block("cues", partial(describe_points, inputs=inputs), report.span("describe"))
    return Voxels(cloud)


@torch.inference_mode()
def label_points(cloud: IndexedCloud, voxels: Voxels, weights: Weights, report: Reporter) -> None:
    """Save `label`, `confidence` and `views` in each block."""
    network, done = weights.network, 0
    device = network.classifier.weight.device
    for sheet, count in voxels.counts.items():
        context = np.empty((count, CONTEXT), np.float32)
        for piece in voxels.pieces(sheet, PIECE):
            report.progress("network", 0.9 * done / sum(voxels.counts.values()))
            asked = [piece.points[piece.inner, :3]]
            levels = pyramid_by_lots([piece.points], [piece.lots], asked, str(device))
            context[piece.rows] = network.context(levels).cpu().numpy()
            done += len(piece.rows)
        np.save(voxels.file(sheet, "context"), context)

    for block in report.each("network", cloud.blocks, 0.9):
        cues = torch.from_numpy(block.load("cues"))
        label, confidence = torch.empty((2, len(cues)), dtype=torch.uint8)
        for sheet, rows, voxel in voxels.locate(block):
            around = torch.from_numpy(mapped_array(voxels.file(sheet, "context")))
            parts = (in_parts(torch.from_numpy(each), 2 * CONTEXT) for each in (rows, voxel))
            for own, voxels_of in zip(*parts):
                given = around.index_select(0, voxels_of), cues.index_select(0, own) / UNIT
                logits = network.decide(*(part.to(device) for part in given))
                sure, best = logits.T.contiguous().softmax(dim=0).max(dim=0)
                label[own] = ((best + 1) % (len(weights.classes) + 1)).byte().cpu()
                confidence[own] = (100 * sure).round().byte().cpu()
        block.save(label=label.numpy(), confidence=confidence.numpy())
        block.save(views=np.zeros(len(cues), np.uint8))
