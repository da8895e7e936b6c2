"""The class list, as text and as a table. The text is what counts, and the table rewrites it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProject
from qgis.gui import QgsColorDialog
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QTextCursor
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHeaderView,
    QMenu,
    QPlainTextEdit,
    QStyledItemDelegate,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..contract.class_file import COLUMNS, from_rows, read_classes, to_cells, write_classes
from ..contract.class_lists import CLASS_LISTS
from ..contract.classes import TABLE_SUFFIXES, ClassRow, TypedClass, class_list, class_table
from ..contract.errors import InputError, explain
from ..contract.job import OPTIONS
from ..contract.placement import LEVELS, STANCES, THIN
from ..contract.tables import Row
from ..runtime.language import tr, translated
from . import widgets

NAME, WORDING, CODE, COLOUR, PLACEMENT, SCALE = range(len(COLUMNS))
_PLACEMENTS = ("", *LEVELS, *(f"above {word}" for word in (*STANCES, THIN)))
_GIVEN = Qt.ItemDataRole.UserRole


class _Cells(QStyledItemDelegate):
    """A cell shows what will be used, but is edited as what the user gave, which may be nothing."""

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget | None:
        if index.column() == COLOUR:
            return None
        if index.column() != PLACEMENT:
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent)
        editor.setEditable(True)
        editor.addItems(_PLACEMENTS)
        editor.setMinimumWidth(editor.sizeHint().width())
        return editor

    def setEditorData(self, editor: QWidget, index: Any) -> None:
        widgets.set_value(editor, index.data(_GIVEN))

    def setModelData(self, editor: QWidget, model: Any, index: Any) -> None:
        model.setData(index, widgets.value_of(editor).strip(), _GIVEN)


class ClassEditor(QWidget):
    """`rows` are the classes with the codes and colours that a cloud with no classes would get."""

    failed = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ClassRow] = []
        self._typed: list[TypedClass] = []
        self.text = QPlainTextEdit()
        self.text.setPlaceholderText(tr("Type what to find, as in: road, grass, tree, car"))
        self.text.setToolTip(tr(OPTIONS["classes"].metadata["help"]))
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(round(3.7 * self.fontMetrics().lineSpacing()))
        self.note = widgets.plain_label()
        titles = [tr("Name"), tr("Wording"), tr("Code"), tr("Colour"), tr("Placement"), tr("Scale")]
        self.table = widgets.table(titles)
        self.table.setItemDelegate(_Cells(self.table))
        self.table.setToolTip(tr("Double-click a cell to change it. Grey values are automatic."))
        for column in (CODE, COLOUR, PLACEMENT, SCALE):
            fitted = QHeaderView.ResizeMode.ResizeToContents
            self.table.horizontalHeader().setSectionResizeMode(column, fitted)

        self.presets = QMenu(self)
        for title, classes in CLASS_LISTS.items():
            self.presets.addAction(tr(title), lambda classes=classes: self.replace(classes))
        presets = widgets.tool_button("mActionOpenTable", tr("Presets"))
        presets.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        presets.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        presets.setMenu(self.presets)
        self.remove = widgets.tool_button("symbologyRemove", tr("Remove the selected classes"))
        load = widgets.tool_button("mActionFileOpen", tr("Import a class table"), self._import)
        save = widgets.tool_button("mActionFileSave", tr("Export the class table"), self._export)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        tools = widgets.row(presets, QWidget(), self.remove, load, save, stretch=1)
        for widget in (self.text, self.note, self.table, tools):
            layout.addWidget(widget)
        self.text.textChanged.connect(self._read_text)
        self.table.itemChanged.connect(lambda: self._read_table(set()))
        self.table.cellDoubleClicked.connect(self._pick_colour)
        self.remove.clicked.connect(
            lambda: self._read_table({index.row() for index in self.table.selectedIndexes()})
        )
        self._read_text()

    def replace(self, text: str) -> None:
        """As if it were typed, so that Undo brings the earlier list back."""
        cursor = self.text.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)

    def set_cell(self, row: int, column: int, text: str) -> None:
        self.table.item(row, column).setData(_GIVEN, text)

    def import_table(self, path: str) -> None:
        try:
            self.replace(class_list(read_classes(path)))
        except (InputError, OSError) as error:
            self.failed.emit(translated(explain(error)))

    def export_table(self, path: str) -> None:
        try:
            write_classes(Path(path), read_classes(self.text.toPlainText()))
        except (InputError, OSError) as error:
            self.failed.emit(translated(explain(error)))

    def _read_text(self) -> None:
        """While the text cannot be read, the table stays as it was, but cannot overwrite it."""
        text, note = self.text.toPlainText(), ""
        try:
            typed = read_classes(text) if text.strip() else []
            self.rows, self._typed = class_table(typed), typed
        except (InputError, OSError) as error:
            note = translated(explain(error))
        widgets.tell(self.note, note)
        self.table.setEnabled(not note)
        self.remove.setEnabled(not note)
        self._fill()

    def _read_table(self, dropped: set[int]) -> None:
        rows = []
        for number in range(self.table.rowCount()):
            cells = (self.table.item(number, column).data(_GIVEN) for column in range(len(COLUMNS)))
            row = Row(number + 1, dict(zip(COLUMNS, cells)), ";")
            if number not in dropped and any(row.cells.values()):
                rows.append(row)
        try:
            self.replace(class_list(from_rows(rows)) if rows else "")
        except (InputError, ValueError) as error:
            self._fill()
            widgets.tell(self.note, tr("That was not changed: {}").format(translated(str(error))))

    def _fill(self) -> None:
        """With an empty row at the end, for a new class. Items are reused, since one may be in
        the middle of its edit.
        """
        grey = QColor("gray")  # A theme's own is too dark in Night Mapping.
        self.table.blockSignals(True)
        widgets.set_rows(self.table, len(self.rows) + 1)
        given = [*map(to_cells, self._typed), dict.fromkeys(COLUMNS, "")]
        for number, (cells, row) in enumerate(zip(given, [*self.rows, None])):
            used = {WORDING: row.name, CODE: str(row.code)} if row else {NAME: tr("New class")}
            for column, text in enumerate(cells.values()):
                if not (item := self.table.item(number, column)):
                    self.table.setItem(number, column, item := QTableWidgetItem())
                item.setData(_GIVEN, text)
                item.setText("" if column == COLOUR else text or used.get(column, ""))
                item.setData(Qt.ItemDataRole.ForegroundRole, None if text else grey)
                colour = QColor(row.colour) if row and column == COLOUR else None
                item.setData(Qt.ItemDataRole.DecorationRole, colour)
        self.table.blockSignals(False)

    def _pick_colour(self, row: int, column: int) -> None:
        if column == COLOUR and row < len(self.rows):
            colour = QgsColorDialog.getColor(QColor(self.rows[row].colour), self)
            if colour.isValid():
                self.set_cell(row, column, colour.name())

    def _import(self) -> None:
        tables = f"{tr('Class tables')} ({' '.join(f'*{suffix}' for suffix in TABLE_SUFFIXES)})"
        home = QgsProject.instance().homePath()
        if path := QFileDialog.getOpenFileName(self, tr("Import a class table"), home, tables)[0]:
            self.import_table(path)

    def _export(self) -> None:
        home = QgsProject.instance().homePath()
        dialog = QFileDialog(self, tr("Export the class table"), home, "CSV (*.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        if dialog.exec():
            self.export_table(dialog.selectedFiles()[0])
