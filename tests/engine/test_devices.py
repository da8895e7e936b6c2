"""Devices, precision and batches, with tiny random checkpoints of the real architectures."""

import numpy as np
import pytest
import tiny_models
import torch

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.models.devices import choose_device
from ovsegment_plugin.engine.models.runner import Runner


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_device_is_chosen_by_itself(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    runner = Runner("auto", "auto")
    assert runner.device.type == expected
    assert runner.half == (runner.batch > 1) == (expected != "cpu")
    if not cuda:
        with pytest.raises(InputError, match="no cuda"):
            choose_device("cuda")


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), RuntimeError("MPS out of memory")])
def test_running_out_of_memory_shrinks_the_batch_and_goes_on(error):
    runner, sizes, room = Runner("cpu", "full"), [], 3
    runner.batch = 16

    def double(batch):
        sizes.append(len(batch))
        if len(batch) > room:
            raise error
        return [2 * item for item in batch]

    assert runner.map(double, range(10)) == list(range(0, 20, 2))
    assert runner.map(double, range(3)) == [0, 2, 4]
    assert sizes == [10, 5, 2, 2, 2, 2, 2, 2, 1]
    room = 0
    with pytest.raises(InputError, match="does not fit"):
        runner.map(double, range(3))
    with pytest.raises(RuntimeError, match="shape"):
        runner.map(lambda _: torch.zeros(2).reshape(3), [0])


BUILDERS = {
    "siglip": tiny_models.siglip,
    "sam3": lambda folder: tiny_models.sam3(folder, "Sam3"),
    "owlv2": lambda folder: tiny_models.owl(folder, "Owlv2"),
}


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("name", BUILDERS)
def test_half_precision_in_batches_gives_the_scores_of_full(name, device, tmp_path):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("torch finds no CUDA device")
    model = BUILDERS[name](tmp_path / "model")
    tiles = list(np.random.default_rng(0).integers(0, 255, (3, 96, 128, 3), np.uint8))

    def scores(batch, **options):
        scorer = tiny_models.scorer_for(model, "car, road", tmp_path / str(batch), **options)
        scorer._bench.runner.batch = batch
        if name == "siglip":
            return np.array(scorer.features(tiles, scorer._looks.of(tiles)))
        if name == "sam3":
            return np.array(list(scorer.answer(tiles, ["car", "road"])))
        return np.array([np.hstack(found) for found in scorer.find(tiles)])

    full, half = (
        scores(1, device="cpu", precision="full"),
        scores(4, device=device, precision="half"),
    )
    assert 0 < np.abs(full - half).mean() < 0.1 * np.abs(full - full[::-1]).mean() + 0.002
