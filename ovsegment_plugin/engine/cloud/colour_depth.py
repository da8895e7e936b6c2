"""Finds the bit depth of a cloud's colours, and unifies it where 8 and 16 bits are mixed."""

import numpy as np

from .blocks import Block, IndexedCloud

_MIN_VISIBLE_8_BIT_VALUE = 32
_MIN_RATIO, _MIN_POINT_COUNT = 10, 100


def count_dark_points(colour: np.ndarray) -> list[int]:
    """Return how many of `colour` (n, 3) look like 8 bits, and how many like dark 16 bits.

    True 16-bit shadows fill the values on both sides of 256 alike. Values that were scaled up from
    8 bits are multiples of 256 or 257, and say nothing.
    """
    brightest = np.maximum(np.maximum(colour[:, 0], colour[:, 1]), colour[:, 2])
    counts = np.bincount(np.minimum(brightest, 512), minlength=513)
    return [int(counts[_MIN_VISIBLE_8_BIT_VALUE:256].sum()), int(counts[258:512].sum())]


def has_mixed_depths(white: int, dark_counts: list[list[int]]) -> bool:
    """`dark_counts` has each block's result of `count_dark_points`."""
    shallow_count, deep_count = np.sum(dark_counts, axis=0)
    return white > 255 and shallow_count > _MIN_RATIO * deep_count + _MIN_POINT_COUNT


def scale_8_bit_colours(cloud: IndexedCloud, block: Block) -> None:
    """Scale the 8-bit points of the block's `colour` to the cloud's `white`."""
    colour = cloud.source.colours(cloud.active_records(block))
    is_shallow = colour.max(axis=1) <= 255
    colour[is_shallow] = np.rint(colour[is_shallow] * (cloud.white / 255))
    block.save(colour=colour)
