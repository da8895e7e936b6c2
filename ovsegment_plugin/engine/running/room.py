"""About how many bytes a classification keeps in its work folder."""

import math
from collections.abc import Sequence

from ..cloud.blocks import IndexedCloud
from ..cloud.source import Source
from ..lifting.visibility import depth_shape
from ..views.view import View

# For a point: its arrays, and its share of the patches; and the same for each column of votes.
_POINT, _VOTE = 145, 5.5
_DEPTH_CELL = 8  # with its share of the view's scores or mask


def for_points(source: Source, columns: int) -> float:
    """With a copy of the records, and the output, which may be as large."""
    size = 2 * source.header.point_format.size + _POINT + _VOTE * columns
    return source.expected_points * size


def for_views(cloud: IndexedCloud, views: Sequence[View]) -> float:
    return _DEPTH_CELL * sum(math.prod(depth_shape(view, cloud.spacing)) for view in views)
