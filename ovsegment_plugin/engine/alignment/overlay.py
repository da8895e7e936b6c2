"""A picture that shows how the imagery lies on the cloud."""

import io
import itertools
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from ...contract.atomic_write import publish_files
from ...contract.outputs import STYLE_MARK, split_name
from .ground import CELLS, Draper, Ground

_ZOOM, _BAR = 4, 30


def unused_name(output: Path) -> Path:
    stem = split_name(output)[0].removesuffix(".vpc")
    names = (output.with_name(f"{stem}.alignment{n or ''}.png") for n in itertools.count())
    return next(name for name in names if not name.exists())


def draw_overlay(
    path: Path, ground: Ground, drapers: Sequence[Draper], coloured: bool, offset: np.ndarray | None
) -> None:
    """One source is magenta and the other green, so what agrees is grey."""
    panels = {"As given": np.zeros(3)}
    if offset is not None:
        panels["Moved by {:.1f}, {:.1f}, {:.1f} m".format(*offset)] = offset
    side = CELLS * _ZOOM
    picture = Image.new("RGB", (side * len(panels), side + 2 * _BAR), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(16)
    for number, (title, move) in enumerate(panels.items()):
        draped = [draper.drape(move) for draper in drapers]
        first, second = (
            ([ground.grey], draped) if coloured else (draped[::2], draped[1::2] or draped)
        )
        magenta, green = _stretched(first), _stretched(second)
        pixels = np.rot90(np.dstack([magenta, green, magenta]))
        picture.paste(Image.fromarray(pixels).resize((side, side)), (number * side, _BAR))
        draw.text(((number + 0.5) * side, _BAR / 2), title, "black", font, "mm")
    key = "the cloud, green is the imagery" if coloured else "half of the photos, green the rest"
    text = f"Magenta is {key}. {CELLS * ground.cell:.0f} m a side, north up."
    draw.text((8, side + 1.5 * _BAR), text, "black", font, "lm")
    buffer, metadata = io.BytesIO(), PngImagePlugin.PngInfo()
    metadata.add_text("Software", STYLE_MARK)
    picture.save(buffer, "PNG", pnginfo=metadata)
    publish_files({path: buffer.getvalue()})


def _stretched(grids: Sequence[np.ndarray]) -> np.ndarray:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # for cells that no picture shows
        mean = np.nanmean(grids, axis=0)
        low, high = np.nanpercentile(mean, (2, 98))
    return np.nan_to_num(255 * np.clip((mean - low) / max(high - low, 1e-6), 0, 1)).astype(np.uint8)
