"""A small ray caster. It draws the photos, and is the truth that projection is tested against."""

import math

import numpy as np

from ..jit import in_slices, kernel
from .flight import Shot

_LEAF = 4


class RayCaster:
    """Triangles in a complete binary tree of boxes, where node i has children 2i and 2i + 1."""

    def __init__(self, corners: np.ndarray) -> None:
        leaves = 2 ** max(0, math.ceil(math.log2(len(corners) / _LEAF)))
        order = np.linspace(0, len(corners) - 1, leaves * _LEAF).round().astype(np.int64)
        centres = corners.mean(axis=1)
        for level in range(int(math.log2(leaves))):
            nodes = order.reshape(2**level, -1)
            longest = np.ptp(centres[nodes], axis=1).argmax(axis=1)
            order = np.take_along_axis(nodes, centres[nodes, longest[:, None]].argsort(), 1).ravel()
        self._order, self._corners = order, corners[order]
        points = self._corners.reshape(leaves, -1, 3)
        levels = [np.hstack([points.min(axis=1), points.max(axis=1)])]
        while len(levels[0]) > 1:
            pairs = levels[0].reshape(-1, 2, 6)
            levels.insert(0, np.hstack([pairs[..., :3].min(axis=1), pairs[..., 3:].max(axis=1)]))
        self._boxes = np.concatenate([levels[0], *levels])

    def cast(self, origins: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The triangle that each ray meets first (n,), or -1, and its corners' weights (n, 3)."""
        origins, directions = (np.array(a, float) for a in np.broadcast_arrays(origins, directions))
        hits, weights = np.full(len(origins), -1), np.zeros((len(origins), 3))
        in_slices(
            lambda a, b: _cast(
                self._boxes, self._corners, origins[a:b], directions[a:b], hits[a:b], weights[a:b]
            ),
            len(origins),
        )
        return np.where(hits < 0, -1, self._order[hits]), weights

    def is_clear(
        self, points: np.ndarray, directions: np.ndarray, skip: float = 0.03
    ) -> np.ndarray:
        """Whether nothing lies in these unit directions, beyond the first `skip` metres."""
        return self.cast(points + skip * directions, directions)[0] < 0

    def sees(self, shot: Shot, points: np.ndarray, skip: float = 0.005) -> np.ndarray:
        """Whether each point is in a photo, with nothing in front of it."""
        seen = shot.frames(points)
        towards = shot.eye - points[seen]
        towards /= np.linalg.norm(towards, axis=1, keepdims=True)
        seen[seen] = self.is_clear(points[seen], towards, skip)
        return seen


@kernel
def _cast(
    boxes: np.ndarray,
    corners: np.ndarray,
    origins: np.ndarray,
    directions: np.ndarray,
    hits: np.ndarray,
    weights: np.ndarray,
) -> None:
    leaves, stack, inverse = len(boxes) // 2, np.empty(64, np.int64), np.empty(3)
    for ray in range(len(origins)):
        for axis in range(3):
            inverse[axis] = 1 / (directions[ray, axis] + 1e-30)
        dx, dy, dz = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        nearest, stack[0], waiting = np.inf, 1, 1
        while waiting:
            waiting -= 1
            node, enter, leave = stack[waiting], 0.0, nearest
            for axis in range(3):
                low = (boxes[node, axis] - origins[ray, axis]) * inverse[axis]
                high = (boxes[node, 3 + axis] - origins[ray, axis]) * inverse[axis]
                enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
            if enter > leave + 1e-9:
                continue
            if node < leaves:
                stack[waiting], stack[waiting + 1], waiting = 2 * node, 2 * node + 1, waiting + 2
                continue
            for t in range((node - leaves) * _LEAF, (node - leaves + 1) * _LEAF):
                # Möller and Trumbore's test.
                x, y, z = corners[t, 0, 0], corners[t, 0, 1], corners[t, 0, 2]
                ax, ay, az = corners[t, 1, 0] - x, corners[t, 1, 1] - y, corners[t, 1, 2] - z
                bx, by, bz = corners[t, 2, 0] - x, corners[t, 2, 1] - y, corners[t, 2, 2] - z
                sx, sy, sz = origins[ray, 0] - x, origins[ray, 1] - y, origins[ray, 2] - z
                px, py, pz = dy * bz - dz * by, dz * bx - dx * bz, dx * by - dy * bx
                qx, qy, qz = sy * az - sz * ay, sz * ax - sx * az, sx * ay - sy * ax
                scale = 1 / (ax * px + ay * py + az * pz)
                u, v = (sx * px + sy * py + sz * pz) * scale, (dx * qx + dy * qy + dz * qz) * scale
                distance = (bx * qx + by * qy + bz * qz) * scale
                if u >= -1e-9 and v >= -1e-9 and u + v <= 1 + 1e-9 and 0 < distance < nearest:
                    nearest, hits[ray] = distance, t
                    weights[ray, 0], weights[ray, 1], weights[ray, 2] = 1 - u - v, u, v
