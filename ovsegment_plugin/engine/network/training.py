"""Trains SQN, with or without GTA's two modules."""

import json
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from . import losses
from .augmentation import augment, random_turn, turned
from .cues import vary_inputs
from .pyramid import build_pyramid
from .recipe import Recipe
from .samples import Scan, draw_sample, moved, plan_distances
from .sqn import FEATURES, Sqn

EMBEDDING = 64
_COUNTED_SCANS = 200


class Trainer:
    """On one CPU, a seed always gives the same network. `scans` may load each when it is asked."""

    def __init__(
        self,
        scans: Sequence[Scan],
        classes: int,
        recipe: Recipe,
        device: str = "cpu",
        counts: np.ndarray | None = None,
    ) -> None:
        self._scans, self._recipe, self._device, self.done = scans, recipe, device, 0
        self._dice, first = np.random.default_rng(recipe.seed), scans[0]
        with torch.random.fork_rng([]):
            torch.manual_seed(recipe.seed)
            self.network = Sqn(classes, first.grid.shape[1] - 3, first.places.shape[1] - 3)
            # The projection serves only Eq. 11, so it is no part of the result.
            self._project = nn.Linear(FEATURES, EMBEDDING)
        self.network.eval()
        self._parts = nn.ModuleList([self.network, self._project]).to(device)
        self._weights = class_weights(scans, classes, counts).to(device)
        head = [*self.network.point_head.parameters(), *self.network.classifier.parameters()]
        rest = [own for own in self._parts.parameters() if not any(own is each for each in head)]
        self._optimiser = torch.optim.Adam([{"params": rest}, {"params": head}])
        self._views = 2 if recipe.pda or recipe.csa or recipe.cross_view else 1

    def step(self) -> float:
        """Learn from one batch, and return its loss."""
        recipe = self._recipe
        progress = self.done / recipe.steps
        self.network.train(progress < recipe.settled)
        for group, times in zip(self._optimiser.param_groups, (1, recipe.head_rate)):
            group["lr"] = times * recipe.learning_rate * recipe.decay**progress
        clouds, queries, labels = self._batch(progress)
        own = torch.from_numpy(np.vstack(queries)[:, 3:].astype(np.float32)).to(self._device)
        levels = build_pyramid(clouds, queries, self._dice, self._device)
        with torch.autocast(self._device, torch.bfloat16, recipe.half):
            logits, features = (each.float() for each in self.network(levels, own))
        loss = losses.segmentation(logits, labels.repeat(self._views), self._weights)
        if recipe.csa:
            pairs = [part.unflatten(0, (2, -1))[:, labels < 0] for part in (logits, features)]
            aligned = losses.alignment(pairs[0], self._project(pairs[1]), progress, recipe)
            loss = losses.total(loss, aligned, recipe)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self.network.eval()
        self.done += 1
        return loss.item()

    def state(self) -> tuple[dict[str, Tensor], str]:
        """All that `restore` needs to go on as if nothing had happened."""
        tensors = dict(self._parts.state_dict())
        for number, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"adam.{number}.{name}": value for name, value in moments.items()}
        return tensors, json.dumps([self.done, self._dice.bit_generator.state])

    def restore(self, tensors: dict[str, Tensor], text: str) -> None:
        moments: dict[int, dict[str, Tensor]] = {}
        for key in [key for key in tensors if key.startswith("adam.")]:
            _, number, name = key.split(".")
            moments.setdefault(int(number), {})[name] = tensors.pop(key)
        self._parts.load_state_dict(tensors)
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
        self.done, self._dice.bit_generator.state = json.loads(text)

    def _batch(self, progress: float) -> tuple[Sequence[np.ndarray], Sequence[np.ndarray], Tensor]:
        """The samples and then their second views, their queries, and one view's labels.

        Queries with a label of -1 are for pairing. Every recipe asks those too, so that the head's
        batch norm sees more than a few labels.
        """
        recipe, dice = self._recipe, self._dice
        originals, seconds, labels = [], [], []
        for _ in range(recipe.batch):
            scan = self._scans[int(dice.integers(len(self._scans)))]
            centres = scan.places if recipe.at_labels else scan.grid
            centre = centres[dice.integers(len(centres))]
            sample = draw_sample(scan.grid, centre, recipe.sample_points)
            inside = plan_distances(scan.places, centre) <= sample.radius
            known = dice.permutation(np.flatnonzero(inside))[: recipe.most_labels]
            # A voxel's first cues are the means of its points' own, so it can stand for one.
            others = dice.permutation(sample.points)[: recipe.paired_points, : scan.places.shape[1]]
            queries = np.vstack([moved(scan.places[known], sample.origin), others])
            labels += [scan.labels[known], np.full(len(others), -1)]
            if self.network.cued:
                vary_inputs(sample.points, queries, dice)
            turn = random_turn(dice)
            originals.append((turned(sample.points, turn), turned(queries, turn)))
            if self._views == 2:
                sensor = np.zeros(3) if scan.sensor is None else scan.sensor - sample.origin
                seconds.append(augment(sample.points, queries, sensor, progress, recipe, dice))
        clouds, asked = zip(*originals, *seconds)
        return clouds, asked, torch.from_numpy(np.concatenate(labels)).long().to(self._device)


def train(scans: Sequence[Scan], classes: int, recipe: Recipe, device: str = "cpu") -> Sqn:
    trainer = Trainer(scans, classes, recipe, device)
    for _ in range(recipe.steps):
        trainer.step()
    return trainer.network


def class_weights(scans: Sequence[Scan], classes: int, counts: np.ndarray | None = None) -> Tensor:
    """One over the root of each class's count, as in SQN. Raises ValueError without two classes."""
    if counts is None:
        counted = range(0, len(scans), -(-len(scans) // _COUNTED_SCANS))
        counts = np.sum([np.bincount(scans[n].labels, minlength=classes) for n in counted], axis=0)
    if np.count_nonzero(counts) < 2:
        raise ValueError("training needs labels of two classes or more")
    return torch.tensor(np.where(counts > 0, counts, 1) ** -0.5, dtype=torch.float32)
