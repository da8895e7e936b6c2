"""Draws a cloud several times side by side, each in other colours."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

_PANEL, _BAR = 640, 34


def draw_panels(
    path: Path, xyz: np.ndarray, panels: Mapping[str, np.ndarray], legend: Mapping[str, str]
) -> None:
    """`panels` gives each title its RGB bytes (n, 3), and `legend` each name its colour."""
    turn, tilt = np.radians(25), np.radians(50)
    right = np.array([np.cos(turn), np.sin(turn), 0])
    towards = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
    screen = xyz @ np.array([right, np.cross(right, towards), towards]).T
    screen -= screen.min(axis=0)
    columns, rows = (screen[:, :2] * (_PANEL - 12) / screen[:, :2].max() + 5).astype(int).T
    height = int(rows.max()) + 7
    far_to_near = np.argsort(screen[:, 2])
    nearest = np.full((height, _PANEL), -1)
    for down, across in np.ndindex(3, 3):
        at = (rows[far_to_near] + down, columns[far_to_near] + across)
        np.maximum.at(nearest, at, np.arange(len(xyz)))

    picture = Image.new("RGB", (_PANEL * len(panels), height + 2 * _BAR), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(18)
    for number, (title, colours) in enumerate(panels.items()):
        pixels = np.where(nearest[..., None] < 0, 255, colours[far_to_near[nearest]])
        picture.paste(Image.fromarray(pixels.astype(np.uint8)), (number * _PANEL, _BAR))
        draw.text(((number + 0.5) * _PANEL, _BAR / 2), title, "black", font, "mm")
    x, y = 12.0, height + 1.5 * _BAR
    for name, colour in legend.items():
        draw.rectangle((x, y - 8, x + 16, y + 8), colour)
        draw.text((x + 22, y), name, "black", font, "lm")
        x += draw.textlength(name, font) + 46
    picture.save(path)
