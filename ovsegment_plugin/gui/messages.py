"""Errors and warnings in QGIS's message bar, with a button for the remedy where there is one."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Callable
from typing import Any

from qgis.core import Qgis
from qgis.gui import QgsMessageBarItem
from qgis.PyQt import sip
from qgis.PyQt.QtWidgets import QApplication, QTextBrowser

from ..contract.job import OPTIONS
from ..runtime.diagnostics import diagnostics
from ..runtime.language import tr
from .widgets import button

_TALLEST = 150  # pixels


def copy_diagnostics() -> None:
    QApplication.clipboard().setText(diagnostics())


class Messages:
    def __init__(
        self,
        bar: Any,
        set_up: Callable[[], None],
        update_engine: Callable[[], None],
        shift: Callable[[str], None],
    ) -> None:
        self._bar, self._set_up, self._shift = bar, set_up, shift
        self._update_engine = update_engine
        self._shown: list[QgsMessageBarItem] = []

    def error(self, text: str) -> None:
        remedies = {
            tr("Set up engine"): self._set_up,
            tr("Update engine"): self._update_engine,
            tr("Copy diagnostics"): copy_diagnostics,
        }
        remedies = {title: action for title, action in remedies.items() if title in text}
        field = re.escape(tr(OPTIONS["offset"].metadata["title"]))
        if offset := re.search(rf'"{field}" = ([-\d.,]+\d)', text):
            remedies[tr("Run with this offset")] = lambda: self._shift(offset[1])
        self._push(text, Qgis.MessageLevel.Critical, remedies)

    def warning(self, text: str) -> None:
        self._push(text, Qgis.MessageLevel.Warning, {})

    def clear(self) -> None:
        """They were about an earlier run."""
        while self._shown:
            if not sip.isdeleted(item := self._shown.pop()):
                self._bar.popWidget(item)

    def _push(self, text: str, level: Any, remedies: dict[str, Callable[[], None]]) -> None:
        """The bar reads its text as HTML. With a duration of 0, it stays until it is closed."""
        item = QgsMessageBarItem("OV Segment", html.escape(text), level, 0)
        for title, action in remedies.items():
            item.layout().addWidget(button(title, action))
        self._shown.append(item)
        self._bar.pushItem(item)

        # Its style sheet would show one line, and the remedy comes last.
        view = item.findChild(QTextBrowser)
        view.setStyleSheet(re.sub(r"(min|max)-height:[^;}]*;?", "", view.styleSheet()))

        def fit() -> None:
            height = math.ceil(view.document().size().height()) + view.fontMetrics().height() // 2
            view.setFixedHeight(min(height, _TALLEST))

        view.document().documentLayout().documentSizeChanged.connect(fit)
        fit()
