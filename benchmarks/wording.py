"""How wording, look-alikes, scale and the choice of model change Brighton Beach's result."""

from .common import print_header, print_row
from .sites import brighton, brighton_classes, iou, models_kept

USUAL = brighton_classes()


def reworded(**wordings: str) -> str:
    classes = USUAL
    for name, wording in wordings.items():
        classes = classes.replace(f"{name}=", f"{name}{wording}=")
    return classes


# A title, the classes, and other options.
TRIALS: list[tuple[str, str, dict[str, str]]] = [
    ("The six nouns", USUAL, {}),
    ("beach: gravel beach", reworded(beach=": gravel beach"), {}),
    ("beach: beach, gravel, pebbles", reworded(beach=": beach | gravel | pebbles"), {}),
    ("beach: a phrase", reworded(beach=": grey pebbles and stones on the shore of a lake"), {}),
    ("tree: tree, shrub, tall weeds", reworded(tree=": tree | shrub | tall weeds"), {}),
    ("car: a phrase", reworded(car=": a parked car seen from above"), {}),
    ("Background none", USUAL, {"background": "none"}),
    ("Background + shadow", USUAL, {"background": "+ shadow"}),
    ("building @ 16cm", reworded(building=" @ 16cm"), {}),
    ("car @ 16cm", reworded(car=" @ 16cm"), {}),
    ("OWL-ViT", USUAL, {"model": "owl-vit"}),
]


def main() -> None:
    site = brighton()
    print_header("Typed", "Vegetation", "Building", "Car", "mIoU", "Road", "Beach", "Polygons")
    for title, classes, options in TRIALS:
        dense, polygons = site.run(classes, **options)[1].values()
        ious = [*list(iou(dense).values())[1:], dense["miou"]]
        print_row([title, *ious, *map(iou(polygons).get, ("road", "beach")), polygons["miou"]])


if __name__ == "__main__":
    with models_kept():
        main()
