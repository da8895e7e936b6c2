"""The score and threshold stages."""

import contextlib
import functools
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...contract.classes import ClassRow
from ...contract.job import Job
from ...contract.threshold import parse_threshold
from ..arrays import load_arrays, save_arrays
from ..lifting.evidence import save_evidence
from ..models.workbench import Workbench
from ..reporting import Reporter
from ..running.crew import Crew
from ..views.plan import ViewPlan
from .bank import DetectionBank
from .scorer import TextScorer
from .text_scorers import choose_checkpoints, load_text_scorer

# While the model has one view, the next is decoded and the last is sharpened.
_VIEWS_AT_ONCE = 3
_loading = threading.Lock()


@dataclass(frozen=True)
class Scoring:
    """Each class's threshold. A model that ran here was `busy` for that share of the stage."""

    thresholds: np.ndarray
    seconds_per_tile: float | None = None
    busy: float | None = None


class Desk:
    """A scorer at work. A worker that is sent one loads its own, and keeps it for the job."""

    def __init__(self, scorer: TextScorer, table: Sequence[ClassRow], bench: Workbench) -> None:
        self._scorer, self._table, self._bench = scorer, tuple(table), bench
        self._turn = contextlib.nullcontext() if scorer.thread_safe else threading.Lock()

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return _RemoteDesk, (self._bench.job, self._table)

    def lift(self, crew: Crew, plans: Sequence[ViewPlan]) -> Scoring:
        """Save each view's evidence."""
        job, report, started = self._bench.job, self._bench.report, time.perf_counter()
        rule, busy = parse_threshold(job.threshold), self._bench.busy_seconds

        def progress(done: float) -> None:
            report.progress("score", done, f"{round(done * len(plans))} of {len(plans)}")

        devices = crew.run(
            "score", functools.partial(_ask, self, "score"), plans, progress, _VIEWS_AT_ONCE
        )
        seconds, busy = time.perf_counter() - started, self._bench.busy_seconds - busy
        bank = self._new_bank()
        for plan in plans if rule.kind != "fixed" else ():
            bank.merge(load_arrays(plan.file("bank.npz")))
        thresholds = np.maximum(bank.thresholds(rule, self._scorer.threshold), job.floor or 0.0)
        accept = functools.partial(_ask, self, "accept", thresholds)
        devices += crew.run("threshold", accept, plans, report.span("threshold"), _VIEWS_AT_ONCE)
        for plan in plans:
            plan.file("raw.npz").unlink(missing_ok=True)
        self._bench.device = next((own for own in devices if own != "none"), self._bench.device)
        pace = self._bench.pace(started, seconds, sum(len(plan.tiles) for plan in plans))
        return Scoring(thresholds, pace, round(busy / seconds, 2) if busy else None)

    def score(self, plan: ViewPlan) -> str:
        plan = plan.decoded()
        with self._turn:
            raw = self._scorer.score(plan)
        save_arrays(plan.file("raw.npz"), raw)
        if parse_threshold(self._bench.job.threshold).kind != "fixed":
            (classes, scores), bank = self._scorer.detections(raw), self._new_bank()
            own = np.isin(classes, plan.classes)
            bank.add(classes[own], scores[own])
            save_arrays(plan.file("bank.npz"), bank.entries())
        return self._bench.device

    def accept(self, thresholds: np.ndarray, plan: ViewPlan) -> str:
        with self._turn:
            evidence = self._scorer.accept(plan, load_arrays(plan.file("raw.npz")), thresholds)
        save_evidence(plan, evidence)
        return self._bench.device

    def _new_bank(self) -> DetectionBank:
        floor = self._bench.job.floor
        return DetectionBank(
            len(self._scorer.traits), self._scorer.floor if floor is None else floor
        )


@dataclass(frozen=True)
class _RemoteDesk:
    """It loads when it is first asked, since the scheduler also unpacks what it passes on."""

    job: Job
    table: tuple[ClassRow, ...]


_open: dict[_RemoteDesk, Desk] = {}


def _ask(desk: Desk | _RemoteDesk, question: str, *given: object) -> str:
    if isinstance(desk, _RemoteDesk):
        with _loading:
            if desk not in _open:
                while _open:
                    _open.popitem()[1]._scorer.close()
                bench = Workbench(desk.job, Reporter())
                scorer = load_text_scorer(desk.table, choose_checkpoints(desk.job), bench)
                _open[desk] = Desk(scorer, desk.table, bench)
            desk = _open[desk]
    return getattr(desk, question)(*given)
