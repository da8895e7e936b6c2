"""What the engine reports while it runs: one JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

# In the order of a run: the title, and about what percentage of the time it takes on a CPU.
STAGES = {
    "index": ("Reading the cloud", 3),
    "check": ("Checking the photos", 2),
    "model": ("Loading the model", 8),
    "terrain": ("Finding terrain and surfaces", 5),
    "visibility": ("Finding what each photo sees", 4),
    "plan": ("Choosing tiles", 1),
    "score": ("Scoring the photos", 62),
    "threshold": ("Applying thresholds", 2),
    "vote": ("Voting", 4),
    "looks": ("Describing each point's looks", 1),
    "refine": ("Refining", 4),
    "teach": ("Learning from the examples", 1),
    "write": ("Writing the result", 3),
}
EVALUATION_STAGES = {
    "result": ("Reading the result", 25),
    "reference": ("Reading the reference", 25),
    "compare": ("Comparing", 50),
}
PRODUCT_STAGES = {
    "read": ("Reading the cloud", 45),
    "make": ("Sorting the points", 35),
    "save": ("Writing the result", 20),
}
DEMO_STAGES = {"town": ("Generating and photographing a town", 100)}
TRAINING_STAGES = {"labels": ("Reading the labels", 10), "train": ("Training", 90)}
PREDICTION_STAGES = {
    "survey": ("Reading the cloud", 15),
    "describe": ("Finding terrain and surfaces", 30),
    "network": ("Running the network", 40),
    "store": ("Writing the result", 15),
}
RUNS = (STAGES, EVALUATION_STAGES, PRODUCT_STAGES, DEMO_STAGES, TRAINING_STAGES, PREDICTION_STAGES)


@dataclass(frozen=True)
class Event:
    """`event` is progress, warning, error or result.

    Progress has a `stage` and the `fraction` of it that is done; a result has `result`.
    """

    event: str
    message: str = ""
    stage: str = ""
    fraction: float = 0.0
    result: dict[str, Any] = field(default_factory=dict)

    @property
    def _stages(self) -> dict[str, tuple[str, int]]:
        return next(stages for stages in RUNS if self.stage in stages)

    @property
    def percent(self) -> float:
        """How far the whole run is."""
        shares = [share for _, share in self._stages.values()]
        step = list(self._stages).index(self.stage)
        return sum(shares[:step]) + shares[step] * self.fraction

    @property
    def headline(self) -> str:
        """The step, as in "7/13 Scoring the photos: 40 tiles"."""
        return self.worded(str, str)

    def worded(self, title: Callable[[str], str], message: Callable[[str], str]) -> str:
        """The headline, with its parts passed through a translation."""
        stages = self._stages
        step = f"{list(stages).index(self.stage) + 1}/{len(stages)} {title(stages[self.stage][0])}"
        return f"{step}: {message(self.message)}" if self.message else step

    def to_json(self) -> str:
        return json.dumps({key: value for key, value in asdict(self).items() if value})

    @classmethod
    def from_json(cls, line: str) -> Event:
        return cls(**json.loads(line))
