"""What a view shows: a photo, a part of an orthophoto, or the cloud's own colours."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

Size = tuple[int, int]  # width and height
Window = tuple[slice, slice]  # rows and columns


class Picture(ABC):
    @property
    def files(self) -> list[Path]:
        """What it is read from, besides the cloud."""
        return []

    @abstractmethod
    def read(self, size: Size) -> np.ndarray:
        """RGB bytes (height, width, 3), laid out as the view's camera sees them."""

    def windows(self, size: Size, windows: Sequence[Window]) -> Iterator[np.ndarray]:
        """Parts of the picture at that size."""
        whole = self.read(size)
        return (whole[window] for window in windows)

    def gaps(self, size: Size) -> np.ndarray | None:
        """Where it has no data (height, width), if it can have such places."""
        return None
