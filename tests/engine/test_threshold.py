import numpy as np
import pytest

from ovsegment_plugin.contract.threshold import parse_threshold
from ovsegment_plugin.engine.scoring.bank import DetectionBank

SCORES = np.array([0.2, 0.3, 1.0])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("mean", [0.5, 0.9, 0.1]),
        ("median", [0.3, 0.9, 0.1]),
        ("mean+0.5sd", [0.5 + 0.5 * SCORES.std(), 0.9, 0.1]),
        ("mean-2sd", [0.1, 0.9, 0.1]),
        ("fixed", [0.25] * 3),
        ("0.6", [0.6] * 3),
    ],
)
def test_each_class_gets_its_own_threshold_above_the_floor(rule, expected):
    bank = DetectionBank(3, floor=0.1)
    bank.add(np.array([0, 0, 1, 0, 2]), np.array([*SCORES[:2], 0.9, 0.01, 0.05]))
    bank.add(np.array([0]), SCORES[2:])
    assert bank.thresholds(parse_threshold(rule), 0.25) == pytest.approx(expected, abs=2e-4)


def test_a_lone_detection_passes_its_own_mean():
    for score in np.random.default_rng(0).random(50, np.float32):
        bank = DetectionBank(1, floor=0.0)
        bank.add(np.array([0]), np.array([score]))
        assert score >= bank.thresholds(parse_threshold("mean"), 0)[0]
