"""Runs an algorithm in the background, and shows how it goes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsTask,
)
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from ..runtime.language import tr
from . import widgets

Results = dict[str, Any]


class Feedback(QgsProcessingFeedback):
    """Called in the task's thread. The signal carries its news to the main one."""

    stage_changed = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__(False)
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def setProgressText(self, text: str) -> None:
        self.stage_changed.emit(text)

    def pushWarning(self, warning: str) -> None:
        self.warnings.append(warning)

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.errors.append(error)


class Runner(QWidget):
    """One task at a time, with its progress, its status and a button to cancel it."""

    busy = pyqtSignal(bool)
    failed = pyqtSignal(str)
    warned = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.status = widgets.plain_label()
        self.progress = QProgressBar()
        self.cancel_button = widgets.button(tr("Cancel"), self.cancel)
        self._bar = widgets.row(self.progress, self.cancel_button)
        self._task: QgsTask | None = None
        self._then: Callable[[], str] | None = None
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.status)
        layout.addWidget(self._bar)
        self.tell("")
        self._bar.hide()

    @property
    def running(self) -> bool:
        return self._task is not None

    def tell(self, text: str) -> None:
        widgets.tell(self.status, text)

    def run(
        self, name: str, parameters: Results, then: Callable[[Results], str], quiet: bool = False
    ) -> None:
        """Run one of our algorithms. `then` takes its results, and returns the status to show."""
        feedback, context, results = Feedback(), QgsProcessingContext(), Results()
        context.setProject(QgsProject.instance())
        algorithm = QgsApplication.processingRegistry().algorithmById(f"ovsegment:{name}")
        flags = QgsTask.Flag.CanCancel
        if quiet:
            flags = flags | QgsTask.Flag.CancelWithoutPrompt | QgsTask.Flag.Silent
        task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback, flags)
        task.executed.connect(lambda _, found: results.update(found))
        self._context = context
        self.start(task, feedback, lambda: then(results), lambda: bool(results.get("OUTPUT")))

    def start(
        self, task: QgsTask, feedback: Feedback, then: Callable[[], str], done: Callable[[], bool]
    ) -> None:
        self._task, self._feedback, self._then, self._done = task, feedback, then, done
        feedback.stage_changed.connect(self.tell)
        feedback.progressChanged.connect(self._advance)
        task.taskCompleted.connect(self._finish)
        task.taskTerminated.connect(self._finish)
        self.progress.setValue(0)
        self._bar.show()
        self.tell(tr("Starting"))
        self.busy.emit(True)
        if task.isCanceled():  # It could not even be prepared.
            self._finish()
        else:
            QgsApplication.taskManager().addTask(task)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def abandon(self) -> None:
        """Cancel, and drop whatever comes of it."""
        self._then = None
        self.cancel()

    def shut_down(self) -> None:
        """The task uses this object's context and feedback, so it must end before they go."""
        if task := self._task:
            task.taskCompleted.disconnect(self._finish)
            task.taskTerminated.disconnect(self._finish)
            task.cancel()
            task.waitForFinished()

    def _advance(self, percent: float) -> None:
        self.progress.setValue(round(percent))

    def _finish(self) -> None:
        feedback, then, self._task = self._feedback, self._then, None
        self._bar.hide()
        for warning in feedback.warnings if then else ():
            self.warned.emit(warning)
        if then and self._done():
            status = then()
            if not self.running:
                self.tell(status)
        elif then and feedback.errors:
            self.tell("\n".join(feedback.errors))
            self.failed.emit(self.status.text())
        else:
            self.tell(tr("Cancelled."))
        self.busy.emit(self.running)
