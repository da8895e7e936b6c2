"""Trains the perceptron of `unit_check`, after scoring it by cross-validation over surveys."""

from dataclasses import dataclass
from pathlib import Path

import laspy
import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.spatial import KDTree

from benchmarks.common import print_header, print_row
from benchmarks.sites import real_data
from ovsegment_plugin.engine.refining import unit_check
from ovsegment_plugin.engine.refining.unit_check import Hypothesis

from .scanner import survey

# Name prefixes of the clouds whose terms allow shipping weights that were trained on them.
TRAINABLE_PREFIXES = (
    *("fr_ign", "rgb_ign", "nocolour_ign", "nl_", "es_seville", "rgb_pnoa", "isprs"),
    *("us_florida", "us_california", "us_washington", "us_rmnp"),
)
SURVEY_NAMES = ("loiret", "seville", "osbs", "brittany", "samp1", "samp2", "samp5")
SCALES = np.array([(1, 1, 1), (1 / 0.3048,) * 3, (1, 1, 1 / 0.3048)])
GENERATED_COUNT, CROPS_PER_SITE, CELLS_PER_CROP = 120, 14, 256
FOLD_COUNT, STEP_COUNT, HIDDEN_SIZE = 5, 3000, 64
type Bag = tuple[np.ndarray, int]


@dataclass(frozen=True)
class Site:
    """`bags` are training crops, and `features` has the whole site under each hypothesis."""

    name: str
    bags: list[Bag]
    features: list[np.ndarray]

    @property
    def survey_name(self) -> str:
        return next((name for name in SURVEY_NAMES if name in self.name), self.name)


def compute_spacing(xyz: np.ndarray) -> float:
    counts = np.unique(xyz[:, 0] // 2 * 1e7 + xyz[:, 1] // 2, return_counts=True)[1]
    return float(2 / np.sqrt(np.median(counts)))


def compute_window_features(xyz: np.ndarray) -> np.ndarray:
    spacing = compute_spacing(xyz)
    half_width = unit_check.WINDOW_CELLS * unit_check.compute_cell_size(spacing) / 2
    offsets = np.abs(xyz - np.median(xyz, axis=0))[:, :2].max(axis=1)
    return unit_check.compute_features(xyz[offsets <= max(half_width, offsets.min())], spacing)


def augment_crop(xyz: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Thin and crop a cloud, and vary its trees and hills, whose heights say little of the unit."""
    offsets = np.abs(xyz - xyz[rng.integers(len(xyz))])[:, :2].max(axis=1)
    is_kept = offsets < rng.uniform(1, 2) * max(30, 50 * compute_spacing(xyz))
    is_kept &= rng.random(len(xyz)) < 10 ** rng.uniform(-1, 0.5)
    xyz, codes = xyz[is_kept], codes[is_kept]
    if len(ground := xyz[codes == 2]):
        level = ground[KDTree(ground[:, :2]).query(xyz[:, :2])[1], 2]
        height_over_shrubs = (xyz[:, 2] - level - 2).clip(0) * np.isin(codes, (1, 4, 5))
        xyz[:, 2] += height_over_shrubs * rng.uniform(-0.3, 1.5)
    if np.mean(codes == 6) < 0.01 and not np.any(codes == 0):
        wavelength, direction = rng.uniform(10, 60), rng.normal(size=2) / np.sqrt(2)
        xyz[:, 2] += rng.uniform(0, 1) * wavelength * np.sin(xyz[:, :2] @ direction / wavelength)
    return xyz * rng.uniform(0.85, 1.2)


def create_bags(
    xyz: np.ndarray, codes: np.ndarray, count: int, rng: np.random.Generator
) -> list[Bag]:
    bags = []
    for _ in range(count):
        crop = augment_crop(xyz, codes, rng)
        for hypothesis, scale in enumerate(SCALES):
            if (
                len(features := compute_window_features(crop * scale))
                >= unit_check.MIN_CELL_COUNT / 2
            ):
                bags.append(
                    (features[rng.integers(len(features), size=CELLS_PER_CROP)], hypothesis)
                )
    return bags


def read_site(path: Path, rng: np.random.Generator) -> Site:
    cloud = laspy.read(path)
    cloud = cloud[~np.isin(cloud.classification, (7, 18))]
    xyz, codes = cloud.xyz - cloud.header.mins, np.asarray(cloud.classification)
    bags = create_bags(xyz, codes, CROPS_PER_SITE * path.name.startswith(TRAINABLE_PREFIXES), rng)
    return Site(path.stem, bags, [compute_window_features(xyz * scale) for scale in SCALES])


def train_weights(bags: list[Bag]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    features, labels = (
        torch.tensor(np.stack([bag[0] for bag in bags])),
        torch.tensor([bag[1] for bag in bags]),
    )
    hidden = torch.nn.Linear(features.shape[2], HIDDEN_SIZE)
    output = torch.nn.Linear(HIDDEN_SIZE, len(Hypothesis))
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), output)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=STEP_COUNT)
    for _ in range(STEP_COUNT):
        rows, cells = torch.randint(len(bags), (64, 1)), torch.randint(CELLS_PER_CROP, (64, 48))
        logits = network(features[rows, cells]).mean(dim=1)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, labels[rows[:, 0]]).backward()
        optimizer.step()
        schedule.step()
    return {
        f"{layer_name}_{name}": np.ascontiguousarray(parameter.detach().numpy().T)
        for layer_name, layer in (("hidden", hidden), ("output", output))
        for name, parameter in layer.named_parameters()
    }


def main() -> None:
    rng, generated = np.random.default_rng(0), []
    for seed in range(GENERATED_COUNT):
        cloud, labels = survey(seed)
        generated += create_bags(cloud.xyz, np.array([2, 5, 6, 64])[labels], 1, rng)
    paths = [*real_data("labelled").glob("*.laz"), *real_data("benchmark/clouds").rglob("*.laz")]
    sites = [read_site(path, rng) for path in sorted(paths) if "objects" not in path.name]
    survey_names = sorted({site.survey_name for site in sites})

    print_header("Site, left out", "Metres, no CRS", "Metres", "Feet", "Heights in feet")
    for fold in range(FOLD_COUNT):
        held_out = [site for site in sites if site.survey_name in survey_names[fold::FOLD_COUNT]]
        names = {site.name for site in held_out}
        weights = train_weights(
            generated + [bag for site in sites if site.name not in names for bag in site.bags]
        )
        for site in held_out:
            metres, feet, heights = (
                unit_check.compute_log_odds(features, weights) for features in site.features
            )
            z = Hypothesis.HEIGHTS_IN_FEET
            print_row(
                [site.name, *map(float, (metres[1:].max(), metres[z], feet[1:].max(), heights[z]))]
            )
    save_file(
        train_weights(generated + [bag for site in sites for bag in site.bags]),
        unit_check.WEIGHTS_PATH,
    )


if __name__ == "__main__":
    main()
