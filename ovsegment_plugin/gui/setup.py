"""The dialog that installs, repairs or chooses the engine."""

from __future__ import annotations

import tempfile

from qgis.core import QgsSettings, QgsTask
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QDialog, QFormLayout, QVBoxLayout, QWidget

from ..contract.demo import MIN_SIZE, Demo
from ..contract.errors import InputError
from ..processing.algorithm import noted, run_in_engine
from ..runtime.environment import MODELS_SETTING
from ..runtime.installer import Cancelled, Installer
from ..runtime.interpreter import (
    FOLDER_SETTING,
    SETTING,
    chosen_python,
    engine_folder,
    engine_python,
)
from ..runtime.language import number, tr
from ..runtime.process import EngineCrash, stand_down
from ..runtime.recipe import MODEL_MEGABYTES, Recipe, condition, installed_build, recipes
from . import widgets
from .messages import copy_diagnostics
from .run import Feedback, Runner


def engine_trouble() -> str:
    """Why the engine needs setting up, or empty text."""
    state, trouble = condition(engine_folder(), recipes()), ""
    try:
        engine_python()
    except InputError:
        trouble = tr("The engine that does the work is not installed yet.")
    if chosen_python():
        return trouble and tr("The Python that was chosen for the engine is not there.")
    return {
        "broken": tr("The engine is damaged, and needs a repair."),
        "outdated": tr("The engine is from another version of the plugin, and needs an update."),
    }.get(state, trouble)


def is_engine_outdated() -> bool:
    """Return whether the engine in use was installed from other locks than this plugin's."""
    return not chosen_python() and condition(engine_folder(), recipes()) == "outdated"


class _SetUp(QgsTask):
    """Installs a `recipe`, if any, and tests the engine. The test also downloads the models and
    compiles the loops, so that the first real run does neither.
    """

    def __init__(self, recipe: Recipe | None, feedback: Feedback, outcome: list[bool]) -> None:
        super().__init__(tr("Setting up the OV Segment engine"), QgsTask.Flag.CanCancel)
        self._installer = recipe and Installer(recipe, engine_folder(), feedback)
        self._feedback, self._outcome = feedback, outcome
        feedback.progressChanged.connect(self.setProgress)

    def cancel(self) -> None:
        self._feedback.cancel()
        super().cancel()

    def run(self) -> bool:
        try:
            if self._installer:
                self._installer.install()
                QgsSettings().remove(SETTING)
            with tempfile.TemporaryDirectory() as folder:
                if run_in_engine(Demo(folder, size=MIN_SIZE), self._feedback):
                    self._outcome.append(True)
        except (InputError, OSError, EngineCrash) as error:
            self._feedback.reportError(noted(error, self._feedback))
        except Cancelled:
            pass
        return bool(self._outcome)


class SetupDialog(QDialog):
    changed = pyqtSignal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Set up engine"))
        self.setMinimumWidth(36 * self.fontMetrics().lineSpacing())
        self.state, self.size_note = widgets.plain_label(), widgets.plain_label()
        self.build = QComboBox()
        titles = {
            "cpu": tr("Processor only"),
            "cuda": tr("NVIDIA graphics card (CUDA)"),
            "apple": tr("Apple silicon"),
        }
        self._recipes = recipes()
        for build in self._recipes:
            self.build.addItem(titles[build], build)
        widgets.set_value(self.build, installed_build(engine_folder()))
        self.folder = widgets.file_picker()
        self.folder.setToolTip(tr("If you move the engine's folder, choose its new place here."))
        self.install_button = widgets.button("", self._install)
        self.python = widgets.file_picker(tr("The folder of an environment, or its python"))
        self.models = widgets.file_picker(tr("Hugging Face's usual cache"))
        self.test_button = widgets.button(tr("Test the engine"), lambda: self._start(None))
        self.runner = Runner()

        install, own = QFormLayout(), QFormLayout()
        install.addRow(tr("Runs on"), self.build)
        install.addRow(tr("Folder"), self.folder)
        install.addRow(self.size_note)
        install.addRow(self.install_button)
        own.addRow(tr("Python"), self.python)
        own.addRow(tr("Model folder"), self.models)
        own.addRow(self.test_button)
        folded = not chosen_python() and bool(self._recipes)
        self._groups = [
            widgets.group(tr("Install"), install),
            widgets.group(tr("Offline, or with your own Python"), own, folded),
        ]
        copy = widgets.button(tr("Copy diagnostics"), self._copy_diagnostics)
        close = widgets.button(tr("Close"), self.hide)
        layout = QVBoxLayout(self)
        for part in (self.state, *self._groups, self.runner):
            layout.addWidget(part)
        layout.addStretch(1)
        layout.addWidget(widgets.row(copy, QWidget(), close, stretch=1))

        self._settings = {
            self.folder: FOLDER_SETTING,
            self.python: SETTING,
            self.models: MODELS_SETTING,
        }
        self._read_settings()
        for picker in self._settings:
            picker.fileChanged.connect(lambda path, picker=picker: self._set(picker, path))
        self.build.currentIndexChanged.connect(self._refresh)
        self.runner.busy.connect(self._follow_run)
        self._refresh()

    def _read_settings(self) -> None:
        for picker, setting in self._settings.items():
            picker.setFilePath(QgsSettings().value(setting, "", str))

    def _set(self, picker: QWidget, path: str) -> None:
        QgsSettings().setValue(self._settings[picker], path)
        self._refresh()

    def _refresh(self) -> None:
        folder, recipe = engine_folder(), self._recipes.get(self.build.currentData())
        self.folder.lineEdit().setPlaceholderText(str(folder.parent))
        self.state.setText(
            engine_trouble() or tr("The engine in use is {}.").format(engine_python())
        )
        titles = {"missing": tr("Install"), "outdated": tr("Update")}
        self.install_button.setText(titles.get(condition(folder, self._recipes), tr("Repair")))
        self.install_button.setEnabled(recipe is not None)
        text = tr("PyTorch has no build for this kind of computer, so use your own Python.")
        if recipe:
            sizes = (recipe.megabytes, recipe.megabytes_on_disk, MODEL_MEGABYTES)
            text = tr(
                "This downloads about {} GB from PyPI, PyTorch and Astral, which takes {} GB on "
                "the disk. A test then downloads {} GB of models from Hugging Face, once. Your "
                "data never leaves this computer."
            ).format(*(number(size / 1000, 1) for size in sizes))
        self.size_note.setText(text)
        self.changed.emit()

    def _install(self) -> None:
        self._start(self._recipes[self.build.currentData()])

    def _start(self, recipe: Recipe | None) -> None:
        stand_down()
        feedback, outcome = Feedback(), list[bool]()
        task = _SetUp(recipe, feedback, outcome)
        self.runner.start(task, feedback, lambda: tr("The engine works."), lambda: bool(outcome))

    def _follow_run(self, running: bool) -> None:
        for group in self._groups:
            group.setEnabled(not running)
        self._read_settings()
        self._refresh()

    def _copy_diagnostics(self) -> None:
        copy_diagnostics()
        self.runner.tell(tr("Copied, without home folders, passwords or tokens."))
