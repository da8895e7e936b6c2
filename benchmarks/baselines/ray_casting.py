"""The OV paper's visibility and voting: rays find voxels, whose points then read their pixels."""

import os
from collections.abc import Sequence
from multiprocessing import get_context

import numpy as np
from embreex import mesh_construction, rtcore_scene

from ovsegment_plugin.engine.grids import voxel_keys
from ovsegment_plugin.engine.views.photos import read_mask
from ovsegment_plugin.engine.views.view import View

VOXEL = 0.3  # metres. The paper uses 0.2 to 0.5.
_shared: dict[str, object] = {}


def vote_by_rays(
    xyz: np.ndarray, views: Sequence[View], codes: list[int], stride: int
) -> np.ndarray:
    """Votes (points, codes), with rays `stride` pixels apart, on all cores. Lenses are plain."""
    keys, *steps = voxel_keys(xyz, VOXEL)
    keys, first, voxel_of = np.unique(keys, return_index=True, return_inverse=True)
    beside = np.column_stack([_rows(keys, way * step) for step in (*steps, 1) for way in (-1, 1)])
    owner, side = np.nonzero(beside < 0)
    corners = (np.floor(xyz[first] / VOXEL)[owner, None] + _faces()[side]) * VOXEL
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, corners.reshape(-1, 3, 3).astype(np.float32))
    scene.run(np.zeros((1, 3), np.float32), np.ones((1, 3), np.float32))  # This builds its tree.
    order, starts = np.argsort(voxel_of), np.r_[0, np.cumsum(np.bincount(voxel_of))]
    _shared.update(locals())
    with get_context("fork").Pool() as pool:
        return sum(pool.map(_vote, range(os.cpu_count() or 1)))


def _vote(share: int) -> np.ndarray:
    names = ("xyz", "views", "codes", "stride", "scene", "owner", "beside", "order", "starts")
    xyz, views, codes, stride, scene, owner, beside, order, starts = map(_shared.get, names)
    votes, column = np.zeros((len(xyz), 1 + len(codes)), np.uint8), np.zeros(256, np.intp)
    column[codes] = np.arange(len(codes)) + 1
    for view in views[share :: os.cpu_count()]:
        camera, lens = view.camera, view.camera.lens
        v, u = np.mgrid[0 : lens.height : stride, 0 : lens.width : stride].reshape(2, -1) + 0.5
        ways = np.column_stack([(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones(len(u))])
        origins = np.tile(camera.centre.astype(np.float32), (len(u), 1))
        hits = scene.run(origins, (ways @ camera.rotation).astype(np.float32))
        seen = np.zeros(len(beside) + 1, bool)
        seen[owner[hits[hits >= 0] // 2]] = True
        seen[beside[seen[:-1]]] = True
        voxels = np.flatnonzero(seen[:-1])
        counts = starts[voxels + 1] - starts[voxels]
        rows = order[
            np.arange(counts.sum()) + (starts[voxels] - counts.cumsum() + counts).repeat(counts)
        ]
        mask = read_mask(view)
        u, v = (camera.world_to_pixel(xyz[rows])[:, :2] / (lens.width, lens.height)).T
        inside = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
        found = mask[
            (v[inside] * mask.shape[0]).astype(int), (u[inside] * mask.shape[1]).astype(int)
        ]
        votes[rows[inside], column[found]] += 1
    return votes[:, 1:]


def _rows(keys: np.ndarray, step: int) -> np.ndarray:
    rows = np.searchsorted(keys, keys + step) % len(keys)
    return np.where(keys[rows] == keys + step, rows, -1)


def _faces() -> np.ndarray:
    """Two triangles' corners (6 sides, 6, 3) on a unit cube."""
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    return np.array([np.insert(square, axis, far, axis=1) for axis in range(3) for far in (0, 1)])
