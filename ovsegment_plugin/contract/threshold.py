"""The threshold rules that a job can name."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .errors import InputError

_NUMBER = r"\d*\.?\d+"


@dataclass(frozen=True)
class ThresholdRule:
    """`kind` is fixed, median or mean.

    `value` is the fixed score (None: the model's own), or the deviations added to the mean.
    """

    kind: str
    value: float | None = None


def parse_threshold(text: str) -> ThresholdRule:
    """Read fixed, median, mean, mean+0.5sd, mean-0.5sd or a score from 0 to 1."""
    rule = "".join(text.lower().split())
    if rule in ("fixed", "median", "mean"):
        return ThresholdRule(rule)
    offset = re.fullmatch(rf"mean([+-]{_NUMBER})(?:sd|sigma|σ)?", rule)
    if offset:
        return ThresholdRule("mean", float(offset[1]))
    if re.fullmatch(_NUMBER, rule) and float(rule) <= 1:
        return ThresholdRule("fixed", float(rule))
    raise InputError(
        f'"{text[:40]}" is not a threshold; use fixed, mean, median, mean+0.5sd, mean-0.5sd '
        "or a score from 0 to 1."
    )
