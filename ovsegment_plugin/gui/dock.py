"""The panel: lays out its parts, and joins them to the runs that they ask for."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsProcessing, QgsProject
from qgis.gui import QgsDockWidget, QgsScrollArea
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QApplication, QFrame, QVBoxLayout, QWidget

from ..contract.errors import InputError
from ..contract.outputs import split_name
from ..processing.products import class_figures
from ..processing.replaced_outputs import load_style
from ..runtime.language import number, tr
from ..runtime.process import stand_by, stand_down
from . import map_layers, state, widgets
from .estimate import Estimate
from .form import FROM_EXAMPLES, Form
from .guide import Guide
from .messages import Messages
from .network import NetworkPanel
from .preview import PreviewPanel
from .results import ResultPanel, attach_summary
from .run import Results, Runner
from .setup import SetupDialog, engine_trouble, is_engine_outdated

_IDLE = 10 * 60_000  # milliseconds, after which the engine that stands by gives its memory back
_SETTLED = 700  # milliseconds after a click, in case more follow
_TEMPORARY = QgsProcessing.TEMPORARY_OUTPUT


class Dock(QgsDockWidget):
    def __init__(self, iface: Any) -> None:
        super().__init__("OV Segment", iface.mainWindow())
        self.setObjectName("ovsegmentDock")
        self._iface = iface
        self.form = Form(self)
        self.preview = PreviewPanel(iface.mapCanvas(), self.form)
        self.results, self.runner = ResultPanel(), Runner()
        self.network = NetworkPanel(self.form, self.results)
        self.messages = Messages(
            iface.messageBar(), self.set_up, self.update_engine, self._run_shifted
        )
        self.setup: SetupDialog | None = None
        self.guide: Guide | None = None
        self.trouble, self.estimate = widgets.plain_label(), widgets.plain_label()
        self.demo_button = widgets.button(tr("Try the demo"), self._demo)
        self.demo_button.setToolTip(tr("Generate a small town with photos, and classify it."))
        self.setup_button = widgets.button(tr("Set up engine"), self.set_up)
        self.update_button = widgets.button(tr("Update engine"), self.update_engine)
        self.help_button = widgets.tool_button("mActionHelpContents", tr("Guide"), self._help)
        tip = tr("Classify what the map shows now, or the middle of it.")
        self.preview_button = widgets.button(tr("Preview"), self._preview_map, tip)
        self.run_button = widgets.button(tr("Run"), self._classify)
        self._lay_out()

        self._scored: set[str] = set()
        self._previewing = self._stale = False
        self._idle, self._rerun = self._timer(_IDLE, stand_down), self._timer(_SETTLED, self._redo)
        self._refresh = self._timer(100, self._show_estimate)
        for part in (self.runner, self.preview, self.form.editor):
            part.failed.connect(self._fail)
        self.runner.warned.connect(self.messages.warning)
        self.runner.busy.connect(self._follow_run)
        self.form.changed.connect(self._follow_form)
        self.form.cloud.layerChanged.connect(self._follow_cloud)
        self.preview.examples_changed.connect(self._follow_examples)
        self.preview.explained.connect(lambda: self._reveal(self.preview.view))
        self.results.wanted.connect(self._deliver)
        self.network.training_wanted.connect(self._train)
        self.network.prediction_wanted.connect(self._predict)
        self.visibilityChanged.connect(self._follow_visibility)
        project = QgsProject.instance()
        self._outside = [
            (project.writeProject, self._save),
            (project.cleared, self._clear),
            (project.layersRemoved, self._follow_removal),
            (iface.currentLayerChanged, self.results.follow),
        ]
        for signal, slot in self._outside:
            signal.connect(slot)
        self._cloud_id = widgets.value_of(self.form.cloud)
        self.results.follow()
        self._show_engine()
        self._show_estimate()

    @property
    def running(self) -> bool:
        return self.runner.running

    def restore(self) -> None:
        self.form.restore(state.stored())
        self.results.follow()

    def set_up(self) -> None:
        if self.setup is None:
            self.setup = SetupDialog(self)
            self.setup.changed.connect(self._show_engine)
            self.setup.runner.failed.connect(self.messages.error)
            self.setup.runner.busy.connect(self._follow_run)
        self.messages.clear()
        self.setup.show()
        self.setup.raise_()

    def update_engine(self) -> None:
        """Open the setup dialog and reinstall the engine with its current build and directory."""
        self.set_up()
        if self.setup and not self.running:
            self.setup.install_button.click()

    def shut_down(self) -> None:
        for signal, slot in self._outside:
            signal.disconnect(slot)
        for timer in (self._idle, self._rerun, self._refresh):
            timer.timeout.disconnect()
        dirty = QgsProject.instance().isDirty()
        self._save()
        QgsProject.instance().setDirty(dirty)
        for runner in [self.runner, *([self.setup.runner] if self.setup else [])]:
            runner.shut_down()
        self.preview.forget()
        self.messages.clear()
        self.form.close()

    def _lay_out(self) -> None:
        def grouped(title: str, part: QWidget, collapsed: bool = False) -> QWidget:
            layout = QVBoxLayout()
            layout.addWidget(part)
            return widgets.group(title, layout, collapsed)

        self._result_group = grouped(tr("Result"), self.results)
        self.results.shown.connect(self._result_group.setVisible)
        page, body = QWidget(), QWidget()
        self._scroll = QgsScrollArea()
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setWidgetResizable(True)
        self._scroll.setVerticalOnly(True)
        self._scroll.setWidget(page)
        inputs, frame = QVBoxLayout(page), QVBoxLayout(body)
        inputs.setContentsMargins(0, 0, 0, 0)
        classes, ideas = (
            grouped(tr("Classes"), self.form.editor),
            grouped(tr("Preview"), self.preview),
        )
        self.network_group = network = grouped(tr("3D network"), self.network, collapsed=True)
        for part in (
            self.form.data,
            classes,
            ideas,
            self._result_group,
            network,
            self.form.advanced,
        ):
            inputs.addWidget(part)
        inputs.addStretch(1)
        # A translation says here how it was made, as in "Machine-translated".
        if (credit := tr("Original English text")) != "Original English text":
            inputs.addWidget(widgets.plain_label(credit))
        self._buttons = widgets.row(self.estimate, self.preview_button, self.run_button)
        tools = widgets.row(
            self.demo_button, self.setup_button, QWidget(), self.help_button, stretch=2
        )
        for part in (
            tools,
            self.trouble,
            self.update_button,
            self._scroll,
            self.runner,
            self._buttons,
        ):
            frame.addWidget(part, int(part is self._scroll))
        self.setWidget(body)

    def _timer(self, milliseconds: int, action: Callable[[], None]) -> QTimer:
        timer = QTimer(self)
        timer.setSingleShot(True)
        timer.setInterval(milliseconds)
        timer.timeout.connect(action)
        return timer

    def _start(
        self, name: str, parameters: Callable[[], Results], then: Callable[[Results], str]
    ) -> None:
        self.messages.clear()
        try:
            values = parameters()
        except InputError as error:
            self._fail(str(error))
            return
        if values:
            self._previewing = name == "preview"
            self.runner.run(name, values, then, quiet=self._previewing)

    def _classify(self, **instead: Any) -> None:
        estimate, show = Estimate(self.form, self._scored), self._result_shower(bool(instead))

        def learn_and_show(results: Results) -> str:
            if not instead:
                estimate.learn(json.loads(results["SUMMARY"]))
            return show(results)

        self._start("classify", lambda: instead or self.form.parameters(), learn_and_show)

    def _train(self) -> None:
        self._start("train", self.network.training, self.network.show_training)

    def _predict(self) -> None:
        self._start("predict", self.network.prediction, self._result_shower())

    def _result_shower(self, temporary: bool = False) -> Callable[[Results], str]:
        """For the cloud that is chosen now, whatever is by the end of the run."""
        source = self.form.cloud.currentLayer()
        crs = source.crs() if source else QgsCoordinateReferenceSystem()
        name = source.name() if source else split_name(Path(self.form.cloud.currentText()))[0]
        named_by_file = self.form.output.filePath() and not temporary

        def show(results: Results) -> str:
            title = "" if named_by_file else tr("{} classified").format(name)
            layer = map_layers.open_cloud_layer(results["OUTPUT"], title)
            if not layer.isValid():
                return tr("Saved {}.").format(results["OUTPUT"])
            if not layer.crs().isValid():
                layer.setCrs(crs)
            summary = json.loads(results["SUMMARY"])
            load_style(layer, summary["style"])
            attach_summary(layer, summary)
            map_layers.remove_earlier_results(layer)
            self.preview.forget()
            map_layers.add_on_top(layer, map_layers.RESULT)
            self.results.follow(layer)
            self._reveal(self._result_group)
            counts = (number(results[key]) for key in ("LABELLED", "POINTS"))
            return tr("Done: {} of {} points got a class.").format(*counts)

        return show

    def _run_shifted(self, offset: str) -> None:
        self.form.options["offset"].setText(offset)
        if self._buttons.isEnabled():
            (self._preview_map if self._previewing else self._classify)()

    def _preview_map(self) -> None:
        self.preview.area = None
        self._redo()

    def _redo(self) -> None:
        """Preview the same area again, once the engine is free."""
        self._stale = not self._buttons.isEnabled()
        if self._stale:
            return
        estimate, asked = Estimate(self.form, set()), Results()

        def parameters() -> Results:
            asked.update(self.form.parameters(), AREA=None, OVERLAY=None, OUTPUT=_TEMPORARY)
            asked["EXTENT"] = self.preview.area or self.preview.area_in_view()
            return asked

        def show(results: Results) -> str:
            estimate.learn(json.loads(results["SUMMARY"]))
            self._reveal(self.preview)
            return self.preview.show_result(asked["EXTENT"], results)

        self._start("preview", parameters, show)

    def _deliver(self, name: str) -> None:
        source, classes = self.results.layer, self.results.selected_classes()
        if source is None:
            return
        titles = {
            "objects": tr("{} objects"),
            "polygons": tr("{} polygons"),
            "raster": tr("{} raster"),
        }
        title = titles[name].format(source.name())
        given = {"INPUT": source.id(), "CLASSES": classes, "OUTPUT": _TEMPORARY}

        def show(results: Results) -> str:
            layer = map_layers.open_map_layer(results["OUTPUT"], title)
            map_layers.add_on_top(layer, map_layers.DELIVERABLE)
            lines = class_figures(json.loads(results["SUMMARY"]), counted=name == "objects")
            return widgets.first_lines(lines)

        self._start(name, lambda: given | {"AREA": self.form.area_parameter()}, show)

    def _demo(self) -> None:
        def classify(results: Results) -> str:
            form = self.form
            form.open_cloud(results["CLOUD"], tr("Demo town"))
            form.editor.replace(results["CLASSES"])
            form.show_survey(results["OUTPUT"])
            if layer := form.cloud.currentLayer():
                self._iface.setActiveLayer(layer)
                self._iface.zoomToActiveLayer()
            given = {"INPUT": results["CLOUD"], "CAMERAS": results["OUTPUT"]}
            self._classify(**given, CLASSES=results["CLASSES"], OUTPUT=_TEMPORARY)
            return ""

        self._start("demo", lambda: {"OUTPUT": _TEMPORARY}, classify)

    def _help(self) -> None:
        self.guide = self.guide or Guide(self)
        self.guide.open()

    def _fail(self, message: str) -> None:
        if not self.running:
            self.runner.tell(message)
        self.messages.error(message)

    def _reveal(self, part: QWidget) -> None:
        """Once it has its new size."""
        timer = self._timer(50, lambda: self._scroll.ensureWidgetVisible(part, 0, 0))
        timer.timeout.connect(timer.deleteLater)
        timer.start()

    def _show_engine(self) -> None:
        widgets.tell(self.trouble, engine_trouble())
        self.update_button.setVisible(is_engine_outdated())

    def _show_estimate(self) -> None:
        self.estimate.setText(Estimate(self.form, self._scored).text())

    def _follow_run(self) -> None:
        busy = self.running or bool(self.setup and self.setup.runner.running)
        for part in (self._buttons, self.demo_button, self.results.deliverables, self.network):
            part.setEnabled(not busy)
        self.setup_button.setEnabled(not self.running)
        self.update_button.setEnabled(not busy)
        self._refresh.start()
        if self._stale and not busy:
            self._redo()
        self._warm_up()

    def _follow_form(self) -> None:
        """With the focus here, it is the user who changed it."""
        if not self.form.restoring and self.isAncestorOf(QApplication.focusWidget()):
            QgsProject.instance().setDirty()
        self._refresh.start()
        self._warm_up()

    def _warm_up(self) -> None:
        """While the user thinks, the engine loads its libraries."""
        if self.isVisible() and self._buttons.isEnabled() and self.form.cloud.currentText():
            stand_by()
            self._idle.start()

    def _follow_visibility(self, visible: bool) -> None:
        if visible:
            self._show_engine()
            self._warm_up()
        else:
            self.preview.release_tools()
            stand_down()

    def _follow_cloud(self) -> None:
        if (chosen := widgets.value_of(self.form.cloud)) != self._cloud_id:
            self._cloud_id, self.preview.area = chosen, None

    def _follow_examples(self) -> None:
        """Examples for the network need no imagery, which a preview does."""
        if self.form.teacher.currentData() != FROM_EXAMPLES:
            self._rerun.start()

    def _follow_removal(self) -> None:
        self.results.follow()

    def _save(self) -> None:
        """A preview's file is temporary, so it stays out of the project."""
        self.preview.remove_layer()
        if self.form.cloud.currentText() or self.form.classes.toPlainText() or state.is_stored():
            state.store(self.form.values())

    def _clear(self) -> None:
        """What is running belongs to the project that has gone."""
        self._stale = False
        self._rerun.stop()
        self.runner.abandon()
        self.preview.forget()
        self.form.restore({})
