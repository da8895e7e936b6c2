"""Runs the paper's network, which reads no cues, over a cloud that fits in memory."""

from collections.abc import Iterator

import numpy as np
import torch

from .pyramid import build_pyramid
from .recipe import Recipe
from .samples import draw_sample, thin
from .sqn import Sqn

_INNER = 0.7  # of a sample's points. Those at its rim lack neighbours, so they are not asked.


@torch.no_grad()
def sweep(
    network: Sqn, grid: np.ndarray, recipe: Recipe
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Samples until each row of the grid has been asked once: rows, logits and features."""
    dice, waiting = np.random.default_rng(0), np.ones(len(grid), bool)
    device = str(network.classifier.weight.device)
    for row in dice.permutation(len(waiting)):
        if waiting[row]:
            sample = draw_sample(grid, grid[row], recipe.sample_points)
            asked = waiting[sample.rows]
            asked[max(1, round(_INNER * len(asked))) :] = False
            # More points than a sample holds may lie straight above one another.
            rows = np.union1d(sample.rows[asked], row)
            levels = build_pyramid([sample.points], [grid[rows] - sample.origin], dice, device)
            logits, features = network(levels)
            waiting[rows] = False
            yield rows, logits.cpu().numpy(), features.cpu().numpy()


def predict(network: Sqn, points: np.ndarray, recipe: Recipe) -> np.ndarray:
    """A class from 0 for each of `points` (n, 3), which are in metres."""
    grid, row_of = thin(points, recipe.grid)
    classes = np.zeros(len(grid), np.int64)
    for rows, logits, _ in sweep(network, grid, recipe):
        classes[rows] = logits.argmax(axis=1)
    return classes[row_of]
