"""What the algorithms share: they run a task in the engine, and relay what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterPointCloudLayer,
)

from ..contract.errors import InputError, explain
from ..contract.events import Event
from ..contract.task import Task
from ..runtime.diagnostics import note
from ..runtime.interpreter import engine_python
from ..runtime.language import tr, translated
from ..runtime.process import EngineCrash, run_job
from .parameters import listed, names_a_path
from .replaced_outputs import find_open_paths, reload_layers


class EngineAlgorithm(QgsProcessingAlgorithm):
    def read_inputs(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> dict[str, Any]:
        """The task's options, but for its outputs. Runs in the main thread, where layers live."""
        raise NotImplementedError

    def createInstance(self) -> EngineAlgorithm:
        return type(self)()

    def checkParameterValues(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> tuple[bool, str]:
        return check_parameter_values(self, parameters, context)

    def prepareAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> bool:
        """Faults wait for the run itself, which can report them."""
        self._fault: InputError | None = None
        self.unwritten: list[Callable[[], None]] = []
        self.open_paths = find_open_paths(context.project())
        self.replaced_result: dict[str, Any] | None = None
        try:
            self._inputs = self.read_inputs(parameters, context)
        except InputError as error:
            self._fault = error
        return True

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        """Runs in the main thread. An empty result leaves that of the run as it is."""
        if result := self.replaced_result:
            reload_layers(result["output"], result.get("style"), context.project())
        return {}

    @contextmanager
    def inputs(self, feedback: QgsProcessingFeedback) -> Iterator[dict[str, Any]]:
        """What `read_inputs` gave. Faults inside the block become Processing's own."""
        try:
            if self._fault:
                raise self._fault
            while self.unwritten:
                self.unwritten.pop()()
            yield self._inputs
        except (InputError, OSError, EngineCrash) as error:
            raise QgsProcessingException(noted(error, feedback)) from None


def check_parameter_values(
    algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any], context: QgsProcessingContext
) -> tuple[bool, str]:
    """Let any cloud file through, since the engine reads some that QGIS cannot."""
    for parameter in algorithm.parameterDefinitions():
        value = parameters.get(parameter.name())
        is_cloud = parameter.type() == QgsProcessingParameterPointCloudLayer.typeName()
        if isinstance(parameter, QgsProcessingParameterMultipleLayers):
            is_cloud = parameter.layerType() == QgsProcessing.SourceType.TypePointCloud
        by_path = is_cloud and any(map(names_a_path, listed(value)))
        if not by_path and not parameter.checkValueIsAcceptable(value, context):
            return False, tr("{} is missing or not valid.").format(parameter.description())
    return True, ""


def noted(error: InputError | OSError | EngineCrash, feedback: QgsProcessingFeedback) -> str:
    """The sentence for the user. The fault is kept for the diagnostics."""
    if isinstance(error, EngineCrash):
        feedback.pushConsoleInfo(error.log)
        note(error.log or str(error))
        return translated(str(error))
    note(explain(error))
    return translated(explain(error))


def run_in_engine(task: Task, feedback: QgsProcessingFeedback) -> dict[str, Any] | None:
    """The result, or None if cancelled."""
    headline = ""

    def relay(event: Event) -> None:
        nonlocal headline
        if event.event == "warning":
            note(event.message)
            feedback.pushWarning(translated(event.message))
            return
        feedback.setProgress(event.percent)
        if event.headline != headline:
            headline = event.headline
            feedback.setProgressText(event.worded(tr, translated))

    result = run_job(engine_python(), task, relay, feedback.isCanceled)
    if result is not None:
        feedback.setProgress(100)
    return result
