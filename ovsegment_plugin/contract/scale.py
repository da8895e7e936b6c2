"""The scale that a class is looked for at, as a user states it."""

from __future__ import annotations

import re

from .errors import InputError

WHOLE = "whole"
FINEST, COARSEST = 0.001, 100.0  # metres per pixel
MAX_SCALES = 8
_SCALE = re.compile(rf"(?<!\S)(?:(\d*\.?\d+) ?(mm|cm|m)|{WHOLE})(?!\S)", re.IGNORECASE)
_METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0}


def usual_resolution(spacing: float, photos: bool) -> float:
    """Metres per pixel: within limits, as fine as the points. Finer costs more tiles and robs the
    model of context, and coarser loses thin things.
    """
    return min(max(spacing, 0.06), 0.08 if photos else 0.125)


def split_scale(text: str) -> tuple[str, str]:
    """The scale in a text such as "above 3 cm", written as "0.03m" or WHOLE, and the rest of it."""
    found = _SCALE.search(text)
    if not found:
        return "", text
    scale = f"{float(found[1]) * _METRES[found[2].lower()]:.6g}m" if found[1] else WHOLE
    return scale, text[: found.start()] + text[found.end() :]


def metres_per_pixel(scale: str) -> float | None:
    """None for no scale, and for WHOLE."""
    if scale in ("", WHOLE):
        return None
    if not FINEST <= float(scale[:-1]) <= COARSEST:
        raise InputError(f"A scale of {scale} a pixel is out of range; use 1mm to 100m.")
    return float(scale[:-1])
