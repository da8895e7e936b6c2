"""Decides from up to three squares of the cloud whether the imagery lies on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ...contract.camera_options import parse_offset
from ...contract.errors import InputError, phrase
from ...contract.job import Job
from ..cloud.blocks import IndexedCloud
from ..jit import in_threads
from ..reporting import Reporter
from ..views.view import View
from .ground import CELLS, LARGEST_THUMBNAIL, Draper, Ground, look_down
from .overlay import draw_overlay, unused_name
from .search import NONE, Finding, against_colours, against_each_other

_SQUARES, _VIEWS = 3, 8
_USUAL_CELL = 0.5  # metres
_LOOKS_DOWN = 0.6  # the cosine of the tilt


@dataclass(frozen=True)
class _Trial:
    ground: Ground
    drapers: list[Draper]
    finding: Finding
    by_colour: bool


def check_alignment(
    job: Job, cloud: IndexedCloud, views: Sequence[View], report: Reporter
) -> dict[str, Any]:
    """Raises InputError on evidence of a misfit, unless some square shows that they do fit."""
    trials: list[_Trial] = []
    for number, trial in enumerate(_trials(cloud, views, bool(job.cameras))):
        report.progress("check", min(1, 0.6 + 0.1 * number), "alignment")
        trials.append(trial)
        if trial.finding.aligned and (trial.by_colour or not cloud.has_colour):
            break
    # Photos can agree with each other and still lie to one side, so colour has the first word.
    for by_colour in (True, False):
        some = [trial for trial in trials if trial.by_colour == by_colour]
        if fitting := next((trial for trial in some if trial.finding.aligned), None):
            if not by_colour:
                report.warn(
                    "The photos agree with each other through the cloud, but without matching "
                    "colours in it a sideways shift cannot be ruled out."
                )
            return _pass(job, fitting, "aligned" if by_colour else "height only")
        if shifted := [trial for trial in some if trial.finding.shifted]:
            _stop(job, cloud, max(shifted, key=lambda trial: trial.finding.best), True)
    if _nothing_fits(trials, views):
        _stop(job, cloud, trials[0], False)
    report.warn(
        "The alignment of imagery and cloud could not be checked, for lack of colour, detail or "
        "overlap; look over the result for a shift."
    )
    return _pass(job, trials[0], "undecided") if trials else {"verdict": "undecided"}


def _trials(cloud: IndexedCloud, views: Sequence[View], photos: bool) -> Iterator[_Trial]:
    if not len(cloud.sample) or not (cloud.has_colour or (photos and len(views) > 1)):
        return
    pixels = [
        view.resolution
        * max(1, max(view.camera.lens.width, view.camera.lens.height) / LARGEST_THUMBNAIL)
        for view in views
    ]
    fitted = min(_USUAL_CELL, np.ptp(cloud.sample[:, :2], axis=0).max() / CELLS)
    cell = float(max(fitted, 1.5 * cloud.spacing, 1.5 * np.median(pixels)))
    for centre in _centres(cloud.sample, CELLS * cell):
        ground = look_down(cloud, centre, cell)
        nearest = sorted(views, key=lambda view: _remoteness(view, centre))[
            : _VIEWS if photos else 4
        ]
        drapers = in_threads(lambda view, ground=ground: Draper(view, ground), nearest)  # type: ignore[misc]
        found = against_colours(ground, drapers, photos) if cloud.has_colour else None
        if found:
            yield _Trial(ground, drapers, found, True)
        if photos and not (found and found.shifted):
            yield _Trial(ground, drapers, against_each_other(ground, drapers), False)


def _centres(sample: np.ndarray, side: float) -> Iterator[np.ndarray]:
    """The middle of the points, and then of those that no square has covered."""
    left = sample
    for number in range(_SQUARES):
        if len(left) < len(sample) / 4:
            return
        # The rest lies round the first square, so later ones keep to one side of it.
        part = left if not number else left[np.argsort(left[:, number % 2])[: len(left) // 2 + 1]]
        distances = np.linalg.norm(part[:, :2] - np.median(part[:, :2], axis=0), axis=1)
        centre = part[distances.argmin()]
        yield centre
        left = left[np.abs(left[:, :2] - centre[:2]).max(axis=1) > side / 2]


def _remoteness(view: View, centre: np.ndarray) -> float:
    """How far from `centre` a camera looks, and more if it looks aslant."""
    ahead, drop = view.camera.rotation[2], max(view.camera.centre[2] - centre[2], 0)
    aslant = ahead[:2] * drop / max(-ahead[2], 0.1)
    miss = np.linalg.norm(view.camera.centre[:2] + aslant - centre[:2])
    return float(miss + 0.5 * np.linalg.norm(aslant))


def _nothing_fits(trials: Sequence[_Trial], views: Sequence[View]) -> bool:
    """Whether photos from above, with plenty to compare, match neither colours nor each other."""
    from_above = np.median([-view.camera.rotation[2, 2] for view in views]) > _LOOKS_DOWN
    compared = [trial for trial in trials if not np.isnan(trial.finding.as_given)]
    both_ways = {trial.by_colour for trial in compared} == {True, False}
    return bool(from_above and both_ways and len(views) > 2) and all(
        trial.finding.as_given < NONE for trial in compared
    )


def _pass(job: Job, trial: _Trial, verdict: str) -> dict[str, Any]:
    if job.overlay:
        draw_overlay(Path(job.overlay), trial.ground, trial.drapers, trial.by_colour, None)
    fit = trial.finding.as_given
    return {"verdict": verdict, "correlation": None if np.isnan(fit) else round(fit, 2)}


def _stop(job: Job, cloud: IndexedCloud, trial: _Trial, by_offset: bool) -> NoReturn:
    offset = trial.finding.offset
    picture = Path(job.overlay) if job.overlay else unused_name(Path(job.output))
    draw_overlay(
        picture, trial.ground, trial.drapers, trial.by_colour, offset if by_offset else None
    )
    what = phrase(
        f"The photos of {job.cameras}" if job.cameras else f"The orthophoto {job.orthophotos()[0]}"
    )
    start = f"{what} and the cloud {cloud.source.path.name} do not align"
    if not by_offset:
        raise InputError(
            f"{start} at any nearby offset (see {picture}), most likely because of a wrong unit, "
            "angle convention or set of photos; export the cameras again, or go on with "
            "--skip-alignment."
        )
    sideways, upward = float(np.hypot(*offset[:2])), float(offset[2])
    amounts = []
    if sideways > trial.ground.cell:
        amounts.append(phrase(f"{sideways:.1f} m sideways"))
    if abs(upward) > 2 * trial.ground.cell or not amounts:
        far = f"{abs(upward):.1f}"
        amounts.append(phrase(f"{far} m too low" if upward > 0 else f"{far} m too high"))
    amount = phrase(f"{sideways:.1f} m sideways and {amounts[1]}") if amounts[1:] else amounts[0]
    cause = "their CRS, datum or local offset differs"
    if abs(upward) > 2 * sideways:
        cause = "one has ellipsoidal heights and the other heights above sea level"
    total = ",".join(f"{value:.1f}" for value in offset + parse_offset(job.offset) + 0.0)
    raise InputError(
        f"{start}, as the imagery lies about {amount} (see {picture}), most likely "
        f"because {cause}; export them in one frame, correct it with --offset={total}, or go on "
        "with --skip-alignment."
    )
