"""The OV paper's k-NN refinement, on scipy's KD-tree and numpy."""

import numpy as np
from scipy.spatial import KDTree

from ovsegment_plugin.engine.refining import knn
from ovsegment_plugin.engine.refining.neighbours import PAPER_NEIGHBOURS

_ALIKE = (knn.ALIKE_LINEARITY, knn.ALIKE_VERTICALITY, knn.ALIKE_SURFACE_CHANGE)
_PART = 20_000  # points, which stay in the cache


def refine_by_tree(xyz: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = KDTree(xyz, balanced_tree=False).query(xyz, PAPER_NEIGHBOURS + 1, workers=-1)[1]
    parts = [rows[start : start + _PART] for start in range(0, len(rows), _PART)]
    shape = np.concatenate([_shape(xyz.take(part, axis=0)) for part in parts]).T.copy()
    smoothed, classes = [], int(labels.max()) + 1
    for part in parts:
        alike = np.all(
            [np.abs(own[part] - own[part[:, :1]]) <= most for own, most in zip(shape, _ALIKE)],
            axis=0,
        )
        places = np.arange(len(part))[:, None] * classes + labels[part]
        counts = np.bincount(places[alike], minlength=len(part) * classes).astype(float)
        counts[places[:, 0]] += 0.5
        smoothed.append(counts.reshape(-1, classes).argmax(axis=1))
    return np.concatenate(smoothed)


def _shape(around: np.ndarray) -> np.ndarray:
    around -= around.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(around.mT @ around)
    small, middle, large = values.T + 1e-12
    shape = [
        (large - middle) / large,
        1 - np.abs(vectors[:, 2, 0]),
        small / (small + middle + large),
    ]
    return np.column_stack(shape).astype(np.float32)
