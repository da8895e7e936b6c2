"""What a run's models share. Nothing imports torch until something is missing from the cache."""

import threading
from typing import TYPE_CHECKING

from ...contract.job import Job
from ..reporting import Reporter
from . import hub
from .cache import FeatureCache
from .checkpoints import Checkpoint

if TYPE_CHECKING:
    from .runner import Runner


class Workbench:
    def __init__(self, job: Job, report: Reporter) -> None:
        self.job, self.report = job, report
        self.cache = FeatureCache(job.cache, job.cache_size, job.precision)
        self.checkpoints: list[Checkpoint] = []
        self.device = "none"
        self._runner: Runner | None = None
        self._loading = threading.RLock()

    @property
    def runner(self) -> Runner:
        with self._loading:
            from .runner import Runner

            self._runner = self._runner or Runner(self.job.device, self.job.precision)
            self.device = self._runner.device.type
            return self._runner

    def fetch(self, checkpoint: Checkpoint) -> Checkpoint:
        """Make sure that its files are on the disk, and note it for the result's record."""
        if not checkpoint.local:
            hub.fetch(checkpoint.repository, checkpoint.folder, checkpoint.family, self.report)
        if checkpoint not in self.checkpoints:
            self.checkpoints.append(checkpoint)
        return checkpoint

    @property
    def busy_seconds(self) -> float:
        """How long the models have been at work."""
        return self._runner.busy_seconds if self._runner else 0.0

    def pace(self, started: float, seconds: float, tiles: int) -> float | None:
        """The seconds a tile in a step, without loading, unless the cache had some of them."""
        if not self._runner or self.cache.made < tiles:
            return None
        return round((started + seconds - max(started, self._runner.loaded_at)) / tiles, 3)

    def describe(self) -> dict[str, object]:
        models = [checkpoint.identity for checkpoint in self.checkpoints]
        return {"models": models, "device": self.device} if models else {}
