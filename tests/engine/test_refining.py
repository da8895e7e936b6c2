import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import field_points, make_cloud

from benchmarks import landscapes
from ovsegment_plugin.engine.cloud.index import index_cloud
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.refining import terrain
from ovsegment_plugin.engine.refining.knn import follow_majority
from ovsegment_plugin.engine.refining.neighbours import (
    describe_surfaces,
    nearest_neighbours,
    principal_axes,
)
from ovsegment_plugin.engine.refining.planes import fit_planes
from ovsegment_plugin.engine.reporting import Reporter


def described(folder, xyz, block_points=10**6):
    make_cloud(xyz).write(folder / "in.las")
    source = open_source(folder / "in.las", Reporter())
    cloud = index_cloud(source, folder / "work", block_points, Reporter(), noise_candidate_codes=())
    for block in cloud.blocks:
        describe_surfaces(cloud, block)
    terrain.measure_heights(cloud, Reporter())
    return cloud


def gathered(cloud, name):
    """In the order of the file. A duplicate has the value of the first point at its position."""
    ids = np.concatenate([block.load("ids") for block in cloud.blocks])
    rows = np.empty(cloud.source.header.point_count, int)
    rows[ids] = np.arange(len(ids))
    for block in cloud.blocks:
        duplicates, originals = block.numbers()[block.load("duplicates")]
        rows[duplicates] = rows[originals]
    return np.concatenate([block.load(name) for block in cloud.blocks])[rows]


@given(st.integers(0, 999), st.integers(1, 200), st.floats(0.6, 4))
def test_neighbours_match_brute_force_even_in_ties(seed, count, reach):
    random = np.random.default_rng(seed)
    xyz, ids = random.integers(0, 8, (count, 3)) / 2, random.permutation(count)
    found = nearest_neighbours(xyz, ids, count, 6, reach)
    for i in range(count):
        distance = ((xyz - xyz[i]) ** 2).sum(axis=1)
        near = [
            j for j in np.lexsort((ids, distance)) if j != i and distance[j] <= (0.999 * reach) ** 2
        ]
        assert found[i].tolist() == [*near, *[-1] * 6][:6]


@given(st.integers(0, 999))
def test_principal_axes_match_numpy(seed):
    random = np.random.default_rng(seed)
    matrix = np.cov(random.normal(size=(3, 3)) @ random.normal(size=(3, 12)))
    found = principal_axes(*matrix[np.triu_indices(3)])
    values, vectors = np.linalg.eigh(matrix)
    assert found[:3] == pytest.approx(values[::-1], abs=1e-7)
    assert abs(vectors[:, 0] @ found[3:]) == pytest.approx(1, abs=1e-6)


def test_the_papers_features_on_a_floor_a_wall_and_a_wire(tmp_path):
    floor = field_points(10)
    wall, wire = floor[:, [0, 2, 1]] + (0, 20, 0), np.outer(np.arange(0, 10, 0.1), (1, 0, 0))
    shape = gathered(described(tmp_path, np.vstack([floor, wall, wire + (0, 15, 8)])), "shape")
    assert np.median(shape[:1600], axis=0) == pytest.approx([0, 0, 0], abs=0.01)
    assert np.median(shape[1600:3200], axis=0) == pytest.approx([0, 1, 0], abs=0.01)
    assert np.median(shape[3200:, 0]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("verticality", "seen", "expected"), [(0.1, True, 2), (0.9, True, 1), (0.1, False, 1)]
)
def test_a_point_follows_only_seen_neighbours_of_its_own_shape(verticality, seen, expected):
    labels, shape = np.array([1, 2, 2, 2, 3], np.uint8), np.zeros((5, 3), np.float32)
    shape[1:4, 1] = verticality
    smoothed, neighbours = np.zeros(1, np.uint8), np.array([[1, 2, 3, 4, -1]], np.int32)
    follow_majority(labels, np.array([True, *[seen] * 4]), shape, neighbours, 0, 1, smoothed)
    assert smoothed[0] == expected


@pytest.mark.parametrize("sheet", [1024, 100])
@pytest.mark.parametrize("slope", [0.0, 0.12, 0.35])
def test_terrain_under_roofs_on_slopes_and_past_low_outliers(tmp_path, monkeypatch, slope, sheet):
    monkeypatch.setattr(terrain, "SHEET", sheet)
    xyz = field_points(140, 0.4)
    xyz[:, 2] = slope * xyz[:, 0]
    hall = (np.abs(xyz[:, :2] - (70, 45)) < (25, 25)).all(axis=1)
    car = (np.abs(xyz[:, :2] - (60, 110)) < (1, 2.2)).all(axis=1)
    xyz[hall, 2] = slope * 95 + 6
    xyz[car, 2] += 1.4
    low = np.flatnonzero(~hall & ~car)[::5003]
    xyz[low, 2] -= 8
    height = gathered(described(tmp_path, xyz), "height")
    assert (height[hall] > 3).all() and (height[car] > 0.8).all()
    assert np.mean(height[~hall & ~car] < 0.15) > 0.98


@pytest.mark.parametrize("landscape", landscapes.LANDSCAPES)
def test_terrain_on_hard_landscapes(tmp_path, landscape):
    xyz, ground = landscape(3)
    cloud = described(tmp_path, xyz, 100_000)
    height, bare = gathered(cloud, "height"), gathered(cloud, "bare")
    assert np.mean(height[ground] < 0.2) > 0.94
    assert np.mean((height[~ground] < 0.2) & (bare[~ground] > 127)) < 0.15


@given(st.integers(0, 999))
def test_a_fitted_plane_carries_points_to_their_cells_centres(seed):
    random = np.random.default_rng(seed)
    slope, places = random.uniform(-1, 1, 2), random.uniform(-0.5, 0.5, (7, 6, 2))
    centres = np.stack(np.indices((7, 6)), axis=-1)
    grid = np.dstack([places, (centres + places) @ slope])
    level, above, spread = fit_planes(grid, np.ones((7, 6), bool), 2)
    assert np.abs([level - centres @ slope, above, spread]).max() < 0.05  # the fit is damped
