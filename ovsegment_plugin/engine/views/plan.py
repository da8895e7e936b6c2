"""The plan stage: chooses, from geometry alone, the tiles that the model will score."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import cast

import numpy as np

from ..arrays import load_arrays, save_arrays
from ..cloud.blocks import Block, IndexedCloud
from ..grids import groups, pack
from ..lifting.visibility import sightings
from ..reporting import Reporter
from ..running.crew import stop_if_asked
from .tiles import TileGrid, Tiling, tile_grid
from .view import View, views_of_blocks

# A patch is covered once the quality of its views adds up to this, where its best view has 100.
# That takes two good views, or more poor ones.
COVERED = 200
# Views drawn from the cloud all repeat its colours, so a second one adds little.
COVERED_ONCE = 100
COVERED_HASTILY = 50
BATCH = 25
_CANDIDATE_VIEWS = 6  # per patch
# A tile is worth scoring if it adds as much as a best view of this many bare patches, if it is
# the first view of several, or if it is the first view of most of what little it shows.
# Fewer are slivers under eaves and crowns, which are left to refinement.
_LEAST_GAIN, _LEAST_UNSEEN = 36, 14
# Where one view must do, a tile is the only word on what it shows, be that a single wall.
_LEAST_GAIN_ONCE, _LEAST_UNSEEN_ONCE = 8, 4
# In haste, a tile must be the first view of this share of the patches, or of this many.
_SLIVER, _SLIVER_PATCHES = 0.02, 25


@dataclass(frozen=True)
class ViewPlan:
    """The tiles to score in one view, for some `classes`. Masks come whole, and have no grid."""

    view: View
    grid: TileGrid | None = None
    tiles: tuple[int, ...] = ()
    classes: tuple[int, ...] = ()
    sweep: str = "0"
    pixels: tuple[np.ndarray, ...] = ()

    @property
    def tiled(self) -> TileGrid:
        """The grid, for a scorer that has a tiling."""
        return cast(TileGrid, self.grid)

    @property
    def resolution(self) -> float:
        """The metres that a pixel of its tiles covers."""
        return self.view.resolution * self.view.camera.lens.width / self.tiled.width

    def file(self, name: str) -> Path:
        """Where a stage keeps its result for this plan."""
        return self.view.file(f"{self.sweep}-{name}")

    def batches(self) -> Iterator[tuple[list[int], list[np.ndarray]]]:
        """The tiles with their pixels, in even lots of up to BATCH. All have one shape."""
        tiles = self.read()
        for lot in np.array_split(self.tiles, -(-len(self.tiles) // BATCH)):
            stop_if_asked()
            yield lot.tolist(), [pixels for _, pixels in islice(tiles, len(lot))]

    def read(self) -> Iterator[tuple[int, np.ndarray]]:
        """Each tile with its pixels."""
        grid = self.tiled
        size, windows = (grid.width, grid.height), list(map(grid.window, self.tiles))
        return zip(self.tiles, self.pixels or self.view.picture.windows(size, windows), strict=True)

    def decoded(self) -> ViewPlan:
        """With the `pixels` of its tiles in memory."""
        return replace(self, pixels=tuple(np.array(pixels) for _, pixels in self.read()))


def plan_tiles(
    cloud: IndexedCloud,
    views: Sequence[View],
    tiling: Tiling,
    resolution: float,
    covered: int,
    report: Reporter,
) -> list[ViewPlan]:
    """Views of each patch of surface until it is `covered`, or with 0 every tile with points."""
    grids = [tile_grid(view, tiling, resolution) for view in views]
    first_tile = np.cumsum([0, *map(len, grids)])
    step = f"plan-{tiling.size}-{tiling.overlap}-{resolution!r}"
    offer = partial(_offer, step, list(zip(views, grids, first_tile)), resolution, covered)
    pieces = list(zip(cloud.blocks, views_of_blocks(cloud, views)))
    offering = compress(cloud.blocks, cloud.crew.run(step, offer, pieces, report.span("plan")))
    offers = [load_arrays(block.folder / f"{step}.npz").values() for block in offering]
    columns = list(map(np.concatenate, zip(*offers)))
    chosen = (
        set() if not offers else _cover(covered, *columns) if covered else set(columns[0].tolist())
    )

    plans = [
        ViewPlan(view, grid, tuple(tile for tile in range(len(grid)) if first + tile in chosen))
        for view, grid, first in zip(views, grids, first_tile)
    ]
    return [plan for plan in plans if plan.tiles]


def _offer(
    step: str,
    views: Sequence[tuple[View, TileGrid, int]],
    resolution: float,
    covered: int,
    piece: tuple[Block, list[int]],
) -> bool:
    """Save what the tiles offer a block's patches, if any. A view comes with its first tile."""
    block, numbers = piece
    probes, found = np.flatnonzero(block.mapped("probe") & block.mapped("wanted")), []
    xyz, surfels, ids = (block.rows(name, probes) for name in ("xyz", "surfels", "ids"))
    for number in numbers:
        view, grid, first_tile = views[number]
        seen = sightings(view, xyz, surfels)
        off_centre = (seen.across - 0.5) ** 2 + (seen.down - 0.5) ** 2
        quality = seen.facing * (1 - off_centre) * min(1.0, resolution / view.resolution)
        rows, tiles = grid.tiles_at(seen.across, seen.down)
        sighting = pack(ids[seen.rows], np.array(number))
        found.append((sighting[rows], first_tile + tiles, quality[rows]))
    if found:
        columns = list(map(np.concatenate, zip(*found)))
        kept = _best_views(*columns) if covered else [np.unique(columns[1])]
        save_arrays(block.folder / f"{step}.npz", {str(n): own for n, own in enumerate(kept)})
    return bool(found)


def _best_views(
    sighting: np.ndarray, tiles: np.ndarray, quality: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keep each patch's best views, with their quality as a share of the very best.

    A `sighting` packs a patch and a view. It has a row for each tile that holds it.
    """
    order = np.lexsort((sighting, -quality, sighting >> 32))
    sighting, tiles, quality = sighting[order], tiles[order], quality[order]
    best = np.searchsorted(sighting >> 32, sighting >> 32)
    count = np.cumsum(np.diff(sighting, prepend=sighting[:1]) != 0)
    kept = count - count[best] < _CANDIDATE_VIEWS
    # Whole numbers sum alike in any order, so the plan does not depend on the blocks.
    share = np.ceil(100 * (quality / quality[best]) ** 2).astype(np.uint8)
    return sighting[kept], tiles[kept].astype(np.int32), share[kept]


def _cover(covered: int, sighting: np.ndarray, tiles: np.ndarray, share: np.ndarray) -> set[int]:
    """Take the tile that adds most, again and again, while any is worth scoring."""
    patches = np.unique(sighting >> 32, return_inverse=True)[1]
    sighting = np.unique(sighting, return_inverse=True)[1]
    missing = np.full(patches.max(initial=0) + 1, covered, np.int32)
    # Tiles overlap, but one view counts once for a patch.
    unused = np.ones(sighting.max(initial=0) + 1, bool)
    members = dict(groups(tiles))
    sliver = _SLIVER * len(missing) * (covered == COVERED_HASTILY)

    once = covered <= COVERED_ONCE
    least_gain = _LEAST_GAIN_ONCE if once else _LEAST_GAIN
    least_unseen = _LEAST_UNSEEN_ONCE if once else _LEAST_UNSEEN

    def offer(tile: int) -> np.ndarray:
        rows = members[tile]
        return np.minimum(missing[patches[rows]], share[rows] * unused[sighting[rows]])

    def gain(tile: int) -> int:
        lacking = missing[patches[members[tile]]]
        if np.count_nonzero(lacking == covered) < min(sliver, _SLIVER_PATCHES):
            return 0
        added = int((offer(tile) * lacking).sum(dtype=np.int64))
        needed = np.count_nonzero(lacking == covered) >= min(least_unseen, len(lacking) / 2)
        return added if needed or added >= least_gain * 100 * covered else 0

    queue = [(-gain(tile), tile) for tile in members]
    heapq.heapify(queue)
    chosen = set()
    while queue:
        # Gains only fall, so a tile that still leads after a recount is the best.
        stale, tile = heapq.heappop(queue)
        fresh = gain(tile)
        if fresh and fresh < -stale:
            heapq.heappush(queue, (-fresh, tile))
        elif fresh:
            chosen.add(tile)
            missing[patches[members[tile]]] -= offer(tile)
            unused[sighting[members[tile]]] = False
    return chosen
