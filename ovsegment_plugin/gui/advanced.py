"""An input for any option of a job, made from its description."""

from __future__ import annotations

from dataclasses import Field
from typing import Any

from qgis.gui import QgsDoubleSpinBox, QgsFileWidget
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from ..contract.catalogue import MODELS, NO_MODEL
from ..runtime.language import tr
from .widgets import file_picker, narrow, set_value, value_of


def option_widget(option: Field[Any]) -> QWidget:
    kind = option.metadata["kind"]
    if option.name == "model":
        widget = narrow(QComboBox())
        widget.setEditable(True)
        widget.addItems([*MODELS, NO_MODEL])
    elif kind == "choice":
        widget = narrow(QComboBox())
        if not option.default:
            widget.addItem(tr("Automatic"), "")
        for choice in option.metadata["choices"]:
            widget.addItem(choice, choice)
    elif kind in ("path", "file"):
        widget = file_picker(folder=kind == "path")
        if option.name == "overlay":
            widget.setStorageMode(QgsFileWidget.StorageMode.SaveFile)
    elif kind == "flag":
        widget = QCheckBox()
    elif kind in ("number", "count"):
        widget = QgsDoubleSpinBox()
        widget.setDecimals(3 if kind == "number" else 0)
        widget.setMaximum(10_000 if kind == "number" else 1e8)
        widget.setSingleStep(0.01 if option.default is None else 1)
        widget.setClearValue(option.default or 0, tr("Automatic") * (option.default is None))
    else:
        widget = QLineEdit()
    set_value(widget, 0 if option.default is None else option.default)
    return widget


def option_value(option: Field[Any], widget: QWidget) -> Any:
    """As Processing takes it, where None leaves the option to the engine."""
    value = value_of(widget)
    if option.default is None or option.metadata["kind"] in ("choice", "crs"):
        return value or None
    return int(value) if option.metadata["kind"] == "count" else value
