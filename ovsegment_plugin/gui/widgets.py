"""Small widgets that the panel's parts share, and one way to read and set any input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsCollapsibleGroupBoxBasic, QgsFileWidget, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QToolButton,
    QWidget,
)

_MOST_ROWS = 8


def plain_label(text: str = "") -> QLabel:
    """A label that wraps, and never reads users' text as HTML."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setText(text)
    return label


def tell(label: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


def first_lines(lines: list[str]) -> str:
    return "\n".join(lines[:_MOST_ROWS] + ["…"] * (len(lines) > _MOST_ROWS))


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: action())
    return made


def tool_button(icon: str, tip: str, action: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setIcon(QgsApplication.getThemeIcon(f"/{icon}.svg"))
    made.setText(tip)
    made.setToolTip(tip)
    made.setAutoRaise(True)
    if action:
        made.clicked.connect(lambda: action())
    return made


def row(*widgets: QWidget, stretch: int | None = 0) -> QWidget:
    """Side by side. The one at `stretch` takes the spare width, or with None they share it."""
    made = QWidget()
    layout = QHBoxLayout(made)
    layout.setContentsMargins(0, 0, 0, 0)
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, int(stretch in (place, None)))
    return made


def group(title: str, layout: Any, collapsed: bool = False) -> QgsCollapsibleGroupBoxBasic:
    made = QgsCollapsibleGroupBoxBasic(title)
    made.setLayout(layout)
    made.setCollapsed(collapsed)
    return made


def file_picker(placeholder: str = "", folder: bool = True) -> QgsFileWidget:
    picker, modes = QgsFileWidget(), QgsFileWidget.StorageMode
    picker.setStorageMode(modes.GetDirectory if folder else modes.GetFile)
    picker.lineEdit().setPlaceholderText(placeholder)
    return picker


def layer_picker(kind: Any, none: str = "") -> QgsMapLayerComboBox:
    picker = QgsMapLayerComboBox()
    picker.setFilters(kind)
    narrow(picker)
    if none:
        picker.setAllowEmptyLayer(True, none)
        picker.setLayer(None)
    return picker


def narrow(box: QComboBox) -> QComboBox:
    """A long entry must not widen the panel."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(4)
    return box


def swatch(colour: str) -> QIcon:
    picture = QPixmap(12, 12)
    picture.fill(QColor(colour))
    return QIcon(picture)


def table(titles: Sequence[str]) -> QTableWidget:
    made = QTableWidget(0, len(titles))
    made.setHorizontalHeaderLabels(titles)
    made.setWordWrap(False)
    made.verticalHeader().hide()
    made.verticalHeader().setMinimumSectionSize(0)
    made.verticalHeader().setDefaultSectionSize(made.fontMetrics().lineSpacing() + 5)
    made.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    made.horizontalHeader().setMinimumSectionSize(made.fontMetrics().lineSpacing() * 2)
    return made


def set_rows(grid: QTableWidget, count: int) -> None:
    """It grows with its rows, up to where it scrolls."""
    grid.setRowCount(count)
    rows = min(count, _MOST_ROWS) * grid.verticalHeader().defaultSectionSize()
    grid.setFixedHeight(rows + grid.horizontalHeader().sizeHint().height() + 2 * grid.frameWidth())


def value_of(widget: QWidget) -> Any:
    """A layer is its id, and a choice is its item's data."""
    if isinstance(widget, QgsMapLayerComboBox):
        return widget.currentLayer().id() if widget.currentLayer() else ""
    if isinstance(widget, QComboBox):
        return widget.currentText() if widget.isEditable() else widget.currentData()
    return getattr(widget, _accessors(widget)[0])()


def set_value(widget: QWidget, value: Any) -> None:
    """Raises TypeError for a value of the wrong kind."""
    if isinstance(widget, QgsMapLayerComboBox):
        if (layer := QgsProject.instance().mapLayer(value)) or widget.allowEmptyLayer():
            widget.setLayer(layer)
    elif isinstance(widget, QComboBox) and widget.isEditable():
        widget.setCurrentText(value)
    elif isinstance(widget, QComboBox):
        widget.setCurrentIndex(max(0, widget.findData(value)))
    else:
        getattr(widget, _accessors(widget)[1])(value)


def change_signal(widget: QWidget) -> Any:
    if isinstance(widget, QComboBox):
        return widget.currentTextChanged if widget.isEditable() else widget.currentIndexChanged
    return getattr(widget, _accessors(widget)[2])


def _accessors(widget: QWidget) -> tuple[str, str, str]:
    kinds = (
        (QgsFileWidget, ("filePath", "setFilePath", "fileChanged")),
        (QCheckBox, ("isChecked", "setChecked", "toggled")),
        (QDoubleSpinBox, ("value", "setValue", "valueChanged")),
        (QLineEdit, ("text", "setText", "textChanged")),
        (QPlainTextEdit, ("toPlainText", "setPlainText", "textChanged")),
    )
    return next(names for kind, names in kinds if isinstance(widget, kind))
