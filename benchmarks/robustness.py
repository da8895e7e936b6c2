"""The change in mIoU that noise, duplicates and coordinate systems cause, and false noise."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import laspy
import numpy as np

from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.contract.known_classes import NOISE_CODES
from ovsegment_plugin.contract.network import Prediction
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.tasks import run_task

from . import perturbations
from .common import print_header, print_row
from .network import TYPED, iou
from .sites import models_kept, real_data

# The noise thresholds were chosen on other clouds, but for the village and Seville.
SITES = {
    "predict": (
        "labelled/rgb_ign_village.laz",
        "labelled/rgb_pnoa_seville.laz",
        "labelled/rgb_ign_houses.laz",
        "labelled/nocolour_williams_az.laz",
        "labelled/nocolour_ahn3_delft.laz",
        "benchmark/clouds/cr_village.laz",
        "benchmark/clouds/us_florida_osbs_b.laz",
        "benchmark/clouds/fr_ign_brittany_town_sparse.laz",
    ),
    "classify": (
        "labelled/rgb_ign_village.laz",
        "labelled/rgb_pnoa_seville.laz",
        "labelled/rgb_ign_houses.laz",
    ),
}
PERTURBATIONS: dict[str, Callable[[laspy.LasData], laspy.LasData]] = {
    **{
        f"{100 * share:g} % low": partial(
            perturbations.add_noise, share=share, height_range=(-30, -1)
        )
        for share in (0.001, 0.01, 0.05)
    },
    "5 % high": partial(perturbations.add_noise, share=0.05, height_range=(1, 120)),
    "Duplicates": perturbations.add_duplicates,
    "Mercator, 60 N": partial(perturbations.reproject, crs=3857, latitude=60),
    "Mercator, 78 S": partial(perturbations.reproject, crs=3857, latitude=-78),
    "Degrees": partial(perturbations.reproject, crs=4326, latitude=45),
    "Feet": perturbations.convert_to_feet,
}


def compute_codes(command: str, cloud: laspy.LasData, directory: Path) -> np.ndarray:
    paths = str(directory / "input.las"), str(directory / "output.las")
    cloud.write(paths[0])
    run_task(Prediction(*paths) if command == "predict" else Job(*paths, TYPED), Reporter())
    return np.array(laspy.read(paths[1]).classification)


def score_site(command: str, path: Path, directory: Path) -> list[object]:
    """Return the clean mIoU, the percentage of classed points taken for noise, and each change."""
    cloud = laspy.read(path)
    reference = np.array(cloud.classification)
    cloud.classification[:] = 0
    clean_codes = compute_codes(command, cloud, directory)
    clean_miou = iou(clean_codes, reference)[0]
    is_classed = ~np.isin(reference, (0, 1, *NOISE_CODES))
    cells = [clean_miou, f"{100 * np.isin(clean_codes[is_classed], NOISE_CODES).mean():.3f}"]
    for perturb in PERTURBATIONS.values():
        codes = compute_codes(command, perturb(cloud), directory)[: len(reference)]
        cells.append(round(iou(codes, reference)[0] - clean_miou, 1) + 0.0)
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(SITES), default=list(SITES))
    with tempfile.TemporaryDirectory() as directory, models_kept():
        for command in parser.parse_args().only:
            print_header(command, "Clean", "False noise, %", *PERTURBATIONS)
            for path in map(real_data, SITES[command]):
                print_row([path.stem, *score_site(command, path, Path(directory))])


if __name__ == "__main__":
    main()
