"""A sweep is one look at the survey, at one scale, for the classes that have that scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ...contract.errors import InputError
from ...contract.scale import WHOLE, metres_per_pixel
from ..cloud.blocks import IndexedCloud
from ..reporting import Reporter
from .plan import ViewPlan, plan_tiles
from .tiles import Tiling
from .view import View


@dataclass(frozen=True)
class Sweep:
    """`resolution` is in metres per pixel, and `classes` count from 0."""

    resolution: float
    classes: tuple[int, ...]
    plans: list[ViewPlan]


class Planner:
    """Plans each tiling once. `usual` is the run's resolution, and `covered` as in `plan_tiles`."""

    def __init__(
        self,
        cloud: IndexedCloud,
        views: Sequence[View],
        usual: float,
        covered: int,
        report: Reporter,
    ) -> None:
        self.usual = usual
        self._cloud, self._views, self._covered, self._report = cloud, views, covered, report
        self._plans: dict[tuple[Tiling, float], list[ViewPlan]] = {}

    def sweeps(self, tiling: Tiling | None, scales: Sequence[str]) -> list[Sweep]:
        """`scales` has one for each class. The sweep of those that state none comes first."""
        resolutions = [self._resolution(tiling, scale) for scale in scales]
        sweeps: list[Sweep] = []
        for resolution in sorted(dict.fromkeys(resolutions), key=lambda own: own != self.usual):
            classes = tuple(row for row, own in enumerate(resolutions) if own == resolution)
            plans = self.plan(tiling, resolution) if tiling else list(map(ViewPlan, self._views))
            plans = [replace(plan, classes=classes, sweep=str(len(sweeps))) for plan in plans]
            sweeps.append(Sweep(resolution, classes, plans))
        return sweeps

    def plan(self, tiling: Tiling, resolution: float = 0.0) -> list[ViewPlan]:
        key = (tiling, resolution or self.usual)
        if key not in self._plans:
            self._plans[key] = plan_tiles(
                self._cloud, self._views, *key, self._covered, self._report
            )
        if not self._plans[key]:
            raise InputError(
                f"The imagery shows {self._cloud.source.path.name} only edge-on or not at all; "
                "check that it covers the cloud, in the cloud's coordinates."
            )
        return self._plans[key]

    def describe(self) -> dict[str, Any]:
        """What was planned, and the usual metres per pixel that the model saw."""
        plans = list(chain(*self._plans.values()))
        first = [plan.resolution for plan in next(iter(self._plans.values()), [])]
        return {
            "photos": len({plan.view.folder for plan in plans} or self._views),
            "tiles": sum(len(plan.tiles) for plan in plans),
            "resolution": round(float(np.median(first)), 4) if first else None,
        }

    def _resolution(self, tiling: Tiling | None, scale: str) -> float:
        if tiling and scale == WHOLE:
            lenses = ((view.resolution, view.camera.lens) for view in self._views)
            return max(pixel * max(lens.width, lens.height) for pixel, lens in lenses) / tiling.size
        return (metres_per_pixel(scale) if tiling else None) or self.usual
