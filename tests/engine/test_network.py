"""SQN and GTA: each of the paper's equations against a value worked by hand, and training."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from plyfile import PlyData, PlyElement
from scenes import field_points, make_cloud

from benchmarks import gta
from benchmarks.gta_data import Scans, read_tile
from ovsegment_plugin.engine.network import augmentation, losses, sqn
from ovsegment_plugin.engine.network.inference import predict
from ovsegment_plugin.engine.network.pyramid import build_pyramid
from ovsegment_plugin.engine.network.recipe import Recipe
from ovsegment_plugin.engine.network.samples import Scan, thin
from ovsegment_plugin.engine.network.sqn import Sqn
from ovsegment_plugin.engine.network.training import class_weights, train

TINY = Recipe(sample_points=256, batch=1, steps=2, paired_points=32, grid=0.5)
FIRST, SECOND = torch.tensor([[0.5, 0.5]]).log(), torch.tensor([[0.9, 0.1]]).log()
# The middle is (0.7, 0.3).
JS = (0.5 * math.log(5 / 7) + 0.5 * math.log(5 / 3) + 0.9 * math.log(9 / 7) - 0.1 * math.log(3)) / 2


def grove(seed=0):
    """Ground (0) with a crown (1) above it."""
    ground = field_points(8, 0.5)
    crown = np.random.default_rng(seed).uniform((2, 2, 3), (6, 6, 5), (200, 3))
    return np.vstack([ground, crown]), np.repeat([0, 1], [len(ground), len(crown)])


def scan_of(xyz, labels, every=15):
    return Scan(thin(xyz, TINY.grid)[0], xyz[::every], labels[::every], np.zeros(3))


def test_eq_1_distance_weights():
    xyz = np.array([[4.0, 5, 9], [7, 9, 0], [1, 1, 3]])
    assert augmentation.distance_weights(xyz, np.array([1, 1, 0])).tolist() == [0.5, 1, 0]


def test_eq_2_saliency():
    xyz = np.array([[0.0, 0, 0], [10, 0, 1], [20, 0, 5]])
    assert augmentation.saliency(xyz, 2).tolist() == [3, 1.5, 4.5]


def test_eqs_3_and_4_copies():
    weights, salient = np.array([0, 0.5, 1, 1, 1]), np.array([0, 0, 0, 0.5, 0.6])
    # At the end, 1.718 times 0, 0.75, 1.5 and 2.5. The last point is masked.
    assert augmentation.copies(weights, salient, 1, Recipe()).tolist() == [1, 2, 3, 5, 1]
    assert augmentation.copies(weights, salient, 0.5, Recipe()).tolist() == [1, 1, 1, 2, 1]


def test_eq_8_divergence():
    assert losses.divergence(FIRST, SECOND).item() == pytest.approx(math.log(5 / 3))


def test_eqs_5_to_7_jensen_shannon():
    pairs = torch.cat([FIRST, FIRST]), torch.cat([SECOND, FIRST + 4])
    assert losses.jensen_shannon(*pairs).item() == pytest.approx(JS / 2, rel=1e-4)


def test_eq_9_schedule():
    found = [losses.consistency_weight(progress, Recipe()) for progress in (0, 0.2, 0.6, 1, 2)]
    assert found == pytest.approx([0.5, 0.5, 2.75, 5, 5])


def test_eq_11_point_contrast():
    original, augmented = torch.tensor([[2.0, 0], [0, 1]]), torch.tensor([[1.0, 0], [3, 4]])
    # The cosines are (1, 0.6) and (0, 0.8).
    wanted = (math.log(1 + math.exp(-0.8)) + math.log(1 + math.exp(-1.6))) / 2
    assert losses.point_contrast(original, augmented, 0.5).item() == pytest.approx(wanted)


def test_eqs_10_12_and_13_sums():
    logits, alike = torch.stack([FIRST, SECOND]).repeat(1, 2, 1), torch.ones(2, 2, 4)
    aligned = losses.alignment(logits, alike, 0.6, Recipe())
    assert aligned.item() == pytest.approx(2.75 * JS + math.log(2), rel=1e-4)
    assert losses.total(torch.tensor(3.0), aligned, Recipe()) == pytest.approx(3 + aligned / 10)


def test_eq_14_counts_only_labelled_points():
    logits, weights = torch.cat([FIRST, SECOND, SECOND]), torch.tensor([1.0, 3])
    found = losses.segmentation(logits, torch.tensor([0, 1, -1]), weights)
    assert found.item() == pytest.approx((math.log(2) + 3 * math.log(10)) / 4)
    assert losses.segmentation(logits, torch.full([3], -1), weights) == 0


def test_a_view_from_above_keeps_the_ground_and_thins_a_facade():
    ground, wall = field_points(20, 0.4), field_points(10, 0.1)[:, [0, 2, 1]] + (5, 10, 0)
    seen = augmentation.seen_from_above(np.vstack([ground, wall]), 0.32, np.random.default_rng(1))
    assert seen[: len(ground)].mean() > 0.85 and 0.1 < seen[len(ground) :].mean() < 0.25


def test_copies_wait_for_the_second_stage_and_queries_move_with_the_points():
    xyz, random, sensor = grove()[0], np.random.default_rng(0), np.zeros(3)
    early, queries = augmentation.augment(xyz, xyz, sensor, 0.3, Recipe(), random)
    assert 0 < np.abs(early - queries).max() < 0.12 and np.array_equal(queries[:, 2], xyz[:, 2])
    assert len(augmentation.augment(xyz, xyz, sensor, 0.9, Recipe(), random)[0]) > 1.5 * len(xyz)


def test_the_network_has_sqns_size_and_keeps_the_samples_of_a_batch_apart():
    network, xyz = Sqn(7).eval(), grove()[0]
    assert sum(weights.numel() for weights in network.parameters()) == pytest.approx(1e6, rel=0.01)
    with torch.no_grad():
        alone, together = (
            network(build_pyramid(samples, [xyz[:9]] * len(samples), np.random.default_rng(0)))[1]
            for samples in ([xyz], [xyz, xyz[:5]])
        )
    assert torch.allclose(alone, together[:9], atol=1e-5) and together.isfinite().all()


def test_each_switch_changes_the_training_and_a_seed_repeats_it():
    def weights(**switches):
        return train([scan_of(*grove())], 2, replace(TINY, **switches)).stem[0].weight

    found = [weights(**switches) for switches in gta.VARIANTS.values()]
    assert len({tuple(each.flatten().tolist()) for each in [*found, weights(seed=1)]}) == 6
    assert torch.equal(weights(), found[3])
    with pytest.raises(ValueError, match="two classes"):
        class_weights([scan_of(grove()[0], np.zeros(456, int))], 2)


def test_it_learns_from_few_labels_and_predicts_at_map_coordinates(monkeypatch):
    monkeypatch.setattr(sqn, "_MOMENTUM", 0.3)  # Batch norm must settle in these few steps.
    network = train([scan_of(*grove())], 2, replace(TINY, steps=80))
    xyz, truth = grove(seed=1)
    assert np.mean(predict(network, xyz + (500_000, 5_000_000, 300), TINY) == truth) > 0.9


def write_scan(folder, ids):
    for name in ("velodyne", "labels"):
        (folder / name).mkdir(parents=True)
    xyz = np.random.default_rng(0).uniform(0, 20, (len(ids), 4))
    xyz.astype("<f4").tofile(folder / "velodyne" / "0.bin")
    (ids.astype("<u4") + (7 << 16)).tofile(folder / "labels" / "0.label")


def test_scans_have_a_fixed_share_of_labels_and_leave_out_the_validation_sequence(tmp_path):
    for sequence in ("00", "08"):
        write_scan(tmp_path / "sequences" / sequence, np.tile([40, 252, 18], 3000))
    (first,), (again,) = (Scans(tmp_path, "semantickitti", 1.0) for _ in range(2))
    assert len(first.labels) == 9 and set(first.labels) == {0, 2, 3}
    assert np.array_equal(first.places, again.places)
    # In SynLiDAR, only 18 is one of the seven.
    synthetic = Scans(tmp_path, "synlidar", 1.0)
    assert len(synthetic) == 2 and 15 < len(synthetic[0].labels) < 45
    assert set(synthetic[0].labels) == {6}
    (tmp_path / "sequences" / "00" / "labels" / "0.label").write_bytes(bytes(8))
    with pytest.raises(ValueError, match="9000 points, but 2 labels"):
        Scans(tmp_path, "semantickitti", 1.0)[0]


def test_dales_reads_alike_from_las_and_ply_and_is_scored(tmp_path):
    xyz = field_points(3, 1.0)
    cloud = make_cloud(xyz)
    cloud.classification = np.arange(9)
    cloud.write(tmp_path / "a.las")
    rows = np.rec.fromarrays([*xyz.T, np.arange(9, dtype="u1")], names="x,y,z,sem_class")
    PlyData([PlyElement.describe(rows, "testing")]).write(tmp_path / "a.ply")
    for path in (tmp_path / "a.las", tmp_path / "a.ply"):
        points, classes = read_tile(path, "dales")
        assert np.allclose(points, xyz) and classes.tolist() == [-1, 0, 1, 2, 3, -1, 4, 5, 6]
    write_scan(tmp_path / "00", np.tile([8, 20], 500))
    outcome = gta.run(gta.Experiment(tmp_path, "synlidar", [path], "dales"), TINY, embed=True)
    assert np.isfinite(outcome.iou).all() and outcome.embeddings[0].shape == (7, 928)
