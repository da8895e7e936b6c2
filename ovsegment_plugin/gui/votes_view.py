"""The photos of a preview, and what each said of a point."""

from __future__ import annotations

from pathlib import Path

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QSlider,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..contract.preview import Vote, Votes
from ..runtime.language import tr
from . import widgets
from .photo_view import PhotoView


class VotesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._votes: Votes | None = None
        self._cast: list[Vote] = []
        self.photo = PhotoView()
        self.photos = widgets.narrow(QComboBox())
        opacity = QSlider(Qt.Orientation.Horizontal)
        opacity.setToolTip(tr("How strongly the masks show"))
        opacity.setMaximum(100)
        self.verdict = widgets.plain_label()
        self.table = widgets.table([tr("Photo"), tr("Weight"), tr("Scores")])
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        for column in (0, 1):
            fitted = QHeaderView.ResizeMode.ResizeToContents
            self.table.horizontalHeader().setSectionResizeMode(column, fitted)
        self._pictures = QWidget()
        for parent, parts in (
            (self._pictures, (self.photo, widgets.row(self.photos, opacity, stretch=None))),
            (self, (self._pictures, self.verdict, self.table)),
        ):
            layout = QVBoxLayout(parent)
            layout.setContentsMargins(0, 0, 0, 0)
            for part in parts:
                layout.addWidget(part)
        opacity.valueChanged.connect(self.photo.set_opacity)
        opacity.setValue(50)
        self.photos.currentIndexChanged.connect(self._show_photo)
        self.table.currentCellChanged.connect(self._follow_row)
        self.open(None)

    def open(self, cloud: Path | None) -> None:
        """The preview that wrote `cloud`, or none."""
        self._votes, self._cast = None, []
        self.photos.clear()
        self._votes = Votes(cloud) if cloud else None
        for number, name in enumerate(self._votes.photos if self._votes else [], 1):
            self.photos.addItem(name or tr("View {}").format(number))
        self._pictures.setVisible(self.photos.count() > 0)
        widgets.tell(self.verdict, "")
        self.table.hide()

    def explain(self, x: float, y: float) -> bool:
        """Show the votes for the point at a place. False if the preview has none there."""
        point = self._votes.at(x, y) if self._votes else None
        if point is None:
            return False
        text = tr("{}, with confidence {}.") if point.name else tr("This point has no class.")
        text = text.format(point.name, point.confidence)
        if not point.votes:
            text += " " + tr("No photo voted on it.")
        widgets.tell(self.verdict, text)
        self._cast = point.votes
        self.table.setCurrentCell(-1, -1)
        widgets.set_rows(self.table, len(point.votes))
        total = sum(vote.weight for vote in point.votes) or 1
        for row, vote in enumerate(point.votes):
            scores = ", ".join(f"{name} {score}" for name, score in vote.scores) or tr("No class")
            cells = (self.photos.itemText(vote.photo), f"{vote.weight / total:.0%}", scores)
            for column, cell in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(cell))
        self.table.setVisible(bool(point.votes))
        self.table.setCurrentCell(0, 0)
        self._show_photo()
        return True

    def _follow_row(self, row: int, *_: int) -> None:
        if 0 <= row < len(self._cast):
            self.photos.setCurrentIndex(self._cast[row].photo)

    def _show_photo(self) -> None:
        photo = self.photos.currentIndex()
        if self._votes and photo >= 0:
            mark = next((vote.place for vote in self._cast if vote.photo == photo), None)
            self.photo.show_photo(*self._votes.pictures(photo), mark)
