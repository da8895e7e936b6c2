"""The 2D quality of the scorers on labelled overhead images, against the recipe we started from.

Values are chosen on TUNING alone. Each image is treated as a photo, at the default resolution.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch.nn import functional

from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.contract.scale import usual_resolution
from ovsegment_plugin.engine.cameras.camera import Camera
from ovsegment_plugin.engine.cameras.lens import Lens
from ovsegment_plugin.engine.models.dino import DinoEncoder
from ovsegment_plugin.engine.models.siglip import SiglipEncoder
from ovsegment_plugin.engine.models.siglip_text import TextTower
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring.text_scorers import choose_checkpoints, load_text_scorer
from ovsegment_plugin.engine.views.photos import Photo
from ovsegment_plugin.engine.views.plan import ViewPlan
from ovsegment_plugin.engine.views.tiles import tile_grid
from ovsegment_plugin.engine.views.view import View

from .common import print_header, print_row
from .sites import real_data

TEMPLATES = (
    "an aerial photo of {}.",
    "a satellite image of {}.",
    "a photo of {}.",
    "a top-down view of {}.",
    "a drone photo of {}.",
    "{} seen from above.",
)


@dataclass(frozen=True)
class Labelled:
    """`classes` are the data set's own names. `rest` is its code for all else, if it has one."""

    file: str
    resolution: float
    classes: str
    rest: int | None = None

    @property
    def path(self) -> Path:
        return real_data("labelled-images") / self.file

    def truth(self) -> np.ndarray:
        return np.asarray(Image.open(self.path.with_name(f"{self.path.stem}_label.png")))

    def iou(self, found: np.ndarray) -> np.ndarray:
        """For each class that is present. Code 0 is ignored, unless it stands for the rest."""
        truth = self.truth()
        scored = (truth > 0) | (self.rest == 0)
        found, truth = found[scored], truth[scored]
        pairs = ((found == code, truth == code) for code in np.unique(truth))
        return np.array(
            [100 * (ours & theirs).sum() / (ours | theirs).sum() for ours, theirs in pairs]
        )


ISPRS = "impervious surface=1, building=2, low vegetation=3, tree=4, car=5"
BUILDINGS = "impervious surface=0, building=1, low vegetation=0, tree=0, car=0"
DUBAI = "building=1, unpaved land=2, road=3, vegetation=4, water=5"
LOVEDA = "building=2, road=3, water=4, forest=6, agriculture=7"
TUNING = (
    Labelled("potsdam_2_10.png", 0.05, ISPRS),
    Labelled("vaihingen_area1.png", 0.09, ISPRS),
    Labelled("dubai_002t4.jpg", 1.0, DUBAI),
    Labelled("dubai_005t4.jpg", 1.0, DUBAI),
    Labelled("loveda_0.png", 0.3, LOVEDA, 1),
)
HELD_OUT = (
    Labelled("potsdam_buildings_2_27.jpg", 0.25, BUILDINGS, 0),
    Labelled("potsdam_buildings_2_28.jpg", 0.25, BUILDINGS, 0),
    Labelled("dubai_005t5.jpg", 1.0, DUBAI),
    Labelled("dubai_005t7.jpg", 1.0, DUBAI),
    Labelled("loveda_2.png", 0.3, LOVEDA, 1),
)


def product(image: Labelled, **options: str) -> np.ndarray:
    """The code that the product's scorer gives each pixel."""
    job = Job("", "", image.classes, **options)
    table = class_table(parse_classes(image.classes))
    scorer = load_text_scorer(table, choose_checkpoints(job), Workbench(job, Reporter()))
    assert scorer.tiling
    height, width = image.truth().shape
    camera = Camera("", Lens(width, height, 1, 1, 0, 0), np.eye(3), np.zeros(3))
    view = View(camera, image.resolution, Photo(image.path, camera), Path())
    grid = tile_grid(view, scorer.tiling, usual_resolution(np.inf, photos=True))
    plan = ViewPlan(view, grid, tuple(range(len(grid))), tuple(range(len(scorer.traits))))
    codes = np.full(256, 255 if image.rest is None else image.rest)
    codes[1 : 1 + len(table)] = [row.code for row in table]
    raw = scorer.score(plan)
    return codes[1 + _best(torch.from_numpy(raw["scores"][raw["cells"]]), (height, width))]


@torch.inference_mode()
def first_recipe(image: Labelled) -> np.ndarray:
    """The image at its own size, plain values pooled by DINOv2 over all of it, six templates."""
    job = Job("", "", image.classes)
    bench, checkpoints = Workbench(job, Reporter()), choose_checkpoints(job)
    siglip = SiglipEncoder(bench.fetch(checkpoints[0]), bench.runner)
    pixels = np.asarray(Image.open(image.path).convert("RGB"))
    height, width, _ = pixels.shape
    pixels = np.pad(pixels, ((0, -height % 16), (0, -width % 16), (0, 0)), "symmetric")

    hidden, head = siglip.patches([pixels])[0], siglip.vision.head
    weight, bias = (
        head.attention.in_proj_weight.chunk(3)[2],
        head.attention.in_proj_bias.chunk(3)[2],
    )
    values = functional.linear(hidden.flatten(0, 1), weight, bias)
    (entry,) = DinoEncoder(bench.fetch(checkpoints[1]), bench.runner).encode([pixels])
    looks = torch.from_numpy(entry["features"]).float().flatten(0, 1)
    looks = functional.normalize(looks - 0.5 * looks.mean(dim=0))
    output = head.attention.out_proj(torch.softmax(looks @ looks.T / 0.07, dim=1) @ values)
    features = functional.normalize(output + head.mlp(head.layernorm(output)))

    # It has no background of its own, so where the data set has one, that is asked for by name.
    classes = parse_classes(image.classes + f", background={image.rest}" * bool(image.rest))
    tower = TextTower(checkpoints[0])
    texts = [[tower.embed(form.format(row.name)) for form in TEMPLATES] for row in classes]
    texts = functional.normalize(torch.from_numpy(np.mean(texts, axis=1)))
    scores = torch.softmax(100 * features @ texts.T, dim=1).unflatten(0, hidden.shape[:2])
    return np.array([row.code for row in classes])[_best(scores, pixels.shape[:2])[:height, :width]]


def _best(scores: torch.Tensor, size: tuple[int, ...]) -> np.ndarray:
    enlarged = functional.interpolate(scores.permute(2, 0, 1)[None], size, mode="bilinear")
    return enlarged[0].max(dim=0).indices.numpy()


METHODS: dict[str, Callable[[Labelled], np.ndarray]] = {
    "first": first_recipe,
    "default": product,
    "sharp": lambda image: product(image, edges="sharp"),
}


def main(halves: dict[str, tuple[Labelled, ...]], methods: list[str]) -> None:
    for title, images in halves.items():
        print_header(title, *(Path(image.file).stem for image in images), "Mean")
        for name in (name for name in methods if images is HELD_OUT or name != "sharp"):
            scores = [float(image.iou(METHODS[name](image)).mean()) for image in images]
            print_row([name, *scores, float(np.mean(scores))])


if __name__ == "__main__":
    main({"Held out": HELD_OUT, "Tuning": TUNING}, sys.argv[1:] or list(METHODS))
