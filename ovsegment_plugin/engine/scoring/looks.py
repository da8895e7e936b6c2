"""DINOv2's features of each tile, kept in the cache."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..models.checkpoints import Checkpoint
from ..models.workbench import Workbench

if TYPE_CHECKING:
    from ..models.dino import DinoEncoder


class Looks:
    def __init__(self, checkpoint: Checkpoint, bench: Workbench) -> None:
        self._checkpoint, self._bench = bench.fetch(checkpoint), bench
        self.key = ("looks", checkpoint.identity)

    @cached_property
    def _encoder(self) -> DinoEncoder:
        from ..models.dino import DinoEncoder

        return DinoEncoder(self._checkpoint, self._bench.runner)

    def of(self, tiles: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Unit features (rows, columns, d) for each of some tiles of one shape."""
        found = self._bench.cache.get(self.key, tiles, lambda new: self._encoder.encode(new))
        return [entry["features"].astype(np.float32) for entry in found]
