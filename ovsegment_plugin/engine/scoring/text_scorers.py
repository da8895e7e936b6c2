"""Builds the text scorer that a job names."""

import importlib
from collections.abc import Sequence

from ...contract.background import parse_background
from ...contract.catalogue import GROUNDING_DINO, NO_MODEL, OWL, SA2VA, SAM3, SIGLIP
from ...contract.classes import ClassRow
from ...contract.errors import InputError
from ...contract.job import Job
from ..models.checkpoints import Checkpoint, choose_companion, choose_model, choose_sam
from ..models.sa2va_environment import check_consent
from ..models.workbench import Workbench
from .scorer import TextScorer

# Each is imported only when it is chosen, since most bring torch with them.
_SCORERS = {
    SIGLIP: ("siglip", "SiglipScorer"),
    GROUNDING_DINO: ("grounding_dino", "GroundingDinoScorer"),
    OWL: ("owl", "OwlScorer"),
    SAM3: ("sam3", "Sam3Scorer"),
    SA2VA: ("sa2va", "Sa2vaScorer"),
}


def choose_checkpoints(job: Job) -> list[Checkpoint]:
    """The job's text model, if it has one, and the companion that it needs."""
    model = None if job.masks or job.model == NO_MODEL else choose_model(job.model)
    if job.edges == "sharp" and not (model and model.family == SIGLIP):
        raise InputError(
            "--edges=sharp works only with a siglip2 model; choose one, or leave it out."
        )
    if not model:
        return []
    if model.family == SA2VA:
        check_consent(model, job.trusted_revision)
    chosen = [model]
    if model.family.companions:
        chosen.append(choose_companion(model, job.companion))
    if job.edges == "sharp":
        chosen.append(choose_sam(model))
    return chosen


def load_text_scorer(
    table: Sequence[ClassRow], checkpoints: Sequence[Checkpoint], bench: Workbench
) -> TextScorer:
    bench.report.progress("model", 0, checkpoints[0].repository)
    family = checkpoints[0].family
    module, name = _SCORERS[family]
    # Only a model that ranks words against each other needs rivals for everything.
    background = parse_background(bench.job.background, built_in=family == SIGLIP)
    scorer = getattr(importlib.import_module(f".{module}", __package__), name)
    return scorer(table, background, checkpoints, bench)
