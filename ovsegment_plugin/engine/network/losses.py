"""Cross-scale semantic alignment (Eqs. 5 to 12), and the total loss (Eqs. 13 and 14)."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from .recipe import Recipe


def divergence(first: Tensor, second: Tensor) -> Tensor:
    """Eq. 8: Kullback-Leibler, for each row of two sets of log-probabilities."""
    return (first.exp() * (first - second)).sum(dim=1)


def jensen_shannon(original: Tensor, augmented: Tensor) -> Tensor:
    """Eqs. 5 to 7, from logits (points, classes)."""
    first, second = original.log_softmax(dim=1), augmented.log_softmax(dim=1)
    middle = torch.logaddexp(first, second) - math.log(2)
    return (divergence(first, middle) + divergence(second, middle)).mean() / 2


def consistency_weight(progress: float, recipe: Recipe) -> float:
    """Eq. 9, at a `progress` from 0 to 1."""
    rise = min(max(progress - recipe.warm_up, 0) / (1 - recipe.warm_up), 1)
    return recipe.least_consistency + rise * (recipe.most_consistency - recipe.least_consistency)


def point_contrast(original: Tensor, augmented: Tensor, temperature: float) -> Tensor:
    """Eq. 11, from embeddings (points, channels) whose rows are the same points."""
    cosines = functional.normalize(original) @ functional.normalize(augmented).T
    return -(cosines / temperature).log_softmax(dim=1).diagonal().mean()


def alignment(logits: Tensor, embeddings: Tensor, progress: float, recipe: Recipe) -> Tensor:
    """Eqs. 10 and 12. The first axis of each holds the original view, and the augmented one."""
    consistency = consistency_weight(progress, recipe) * jensen_shannon(logits[0], logits[1])
    return consistency + point_contrast(embeddings[0], embeddings[1], recipe.temperature)


def segmentation(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """Eq. 14, as a weighted mean over the labelled points. A label of -1 is none."""
    if not (labels >= 0).any():
        return logits.sum() * 0
    return functional.cross_entropy(logits, labels, weights, ignore_index=-1)


def total(segmented: Tensor, aligned: Tensor, recipe: Recipe) -> Tensor:
    """Eq. 13."""
    return segmented + recipe.alignment_gain * aligned
