"""About how long a run will take, from the cloud's header and this computer's earlier runs."""

from __future__ import annotations

import hashlib
import math
from typing import Any

from qgis.core import QgsSettings

from ..contract.catalogue import MODELS, NO_MODEL
from ..contract.job import PRESETS
from ..contract.scale import usual_resolution
from ..processing.units import measure_unit
from ..runtime.language import number, tr
from .form import PHOTOS, Form
from .map_layers import extent_in, share_covered
from .widgets import value_of

# Seconds with the default model on two cores. A run on this computer replaces the tile's.
_START, _MODEL_START, _PER_TILE, _PER_MILLION = 2.0, 4.0, 0.8, 4.0
_FILLED = 0.75  # of a cloud's bounding box
_TILE_CORE = 384  # pixels
_VIEWS, _ALL_VIEWS = 1.7, 8  # photos of each place, when the best are chosen and when all are
_READ_ONLY = 0.25  # of the time, for a point outside the area


class Estimate:
    """Of the form as it is now. `scored` stands for the runs whose tiles are in the cache.

    `seconds` is None if there is nothing to go by.
    """

    def __init__(self, form: Form, scored: set[str]) -> None:
        self.seconds: float | None = None
        self._scored, self._pace_setting, self._run = scored, "", ""
        cloud, area = form.cloud.currentLayer(), form.area.currentLayer()
        if not cloud or cloud.extent().isEmpty() or cloud.pointCount() <= 0:
            return
        options = {name: value_of(field) for name, field in form.options.items()}
        kind, extent = form.imagery.currentIndex(), cloud.extent()
        if area:
            own = area.boundingBoxOfSelected() if form.selected_only.isChecked() else area.extent()
            extent = extent_in(cloud.crs(), own, area.crs())
        share = share_covered(cloud, extent)
        ground = (
            cloud.extent().area()
            * _FILLED
            * math.prod(measure_unit(cloud.crs(), cloud.extent().center()))
        )
        spacing = math.sqrt(ground / cloud.pointCount())
        pixel = options["resolution"] or usual_resolution(spacing, kind == PHOTOS)
        tiles = (math.sqrt(share * ground) / (_TILE_CORE * pixel) + 0.5) ** 2
        if kind == PHOTOS:
            best = (options["tiles"] or PRESETS[options["preset"]]["tiles"]) == "best"
            tiles *= _VIEWS if best else _ALL_VIEWS

        model = [options[name] for name in ("model", "companion", "edges", "device", "precision")]
        views = (value_of(field) for field in (form.cloud, form.imagery, form.cameras, form.ortho))
        self._pace_setting = "ovsegment/pace/" + _key(model)
        self._run = _key([*model, *views, extent.toString(), options["cache"], tiles])
        millions = (_READ_ONLY + (1 - _READ_ONLY) * share) * cloud.pointCount() / 1e6
        self.seconds = _START + millions * _PER_MILLION
        if not ((kind == PHOTOS and options["masks"]) or self._run in scored):
            known = options["model"] in (MODELS[0], NO_MODEL) and options["edges"] == "fast"
            pace = QgsSettings().value(self._pace_setting, _PER_TILE * known, float)
            self.seconds = self.seconds + _MODEL_START + tiles * pace if pace else None

    def learn(self, summary: dict[str, Any]) -> None:
        """From the run that it was made for."""
        if self._run and summary["tiles"]:
            self._scored.add(self._run)
            if summary["seconds_per_tile"]:
                QgsSettings().setValue(self._pace_setting, summary["seconds_per_tile"])

    def text(self) -> str:
        if self.seconds is None:
            return tr("A preview will measure this model's speed.") if self._run else ""
        if self.seconds < 100:
            return tr("A run takes about {} s.").format(number(5 * math.ceil(self.seconds / 5)))
        if self.seconds < 100 * 60:
            return tr("A run takes about {} min.").format(number(self.seconds / 60))
        return tr("A run takes about {} h.").format(number(self.seconds / 3600, 1))


def _key(values: list[Any]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
