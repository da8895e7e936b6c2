"""How the stages tell their caller about progress and warnings."""

from collections.abc import Callable, Collection, Iterator

from ..contract.events import Event


class Reporter:
    """Sends events to a callback, and keeps the warnings for the result."""

    def __init__(self, send: Callable[[Event], None] = lambda event: None) -> None:
        self._send = send
        self.warnings: list[str] = []

    def progress(self, stage: str, fraction: float = 0.0, message: str = "") -> None:
        self._send(Event("progress", message, stage, round(min(fraction, 1.0), 4)))

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self._send(Event("warning", message))

    def within(self, stage: str, start: float = 0.0, end: float = 1.0) -> Reporter:
        """A reporter for a step that has its own stage elsewhere, and is a part of `stage` here."""

        def relay(event: Event) -> None:
            if event.event == "warning":
                self.warn(event.message)
            else:
                self.span(stage, start, end)(event.fraction)

        return Reporter(relay)

    def span(self, stage: str, start: float = 0.0, end: float = 1.0) -> Callable[[float], None]:
        """Takes how far a step is, while the stage advances from fraction `start` to `end`."""
        return lambda done: self.progress(stage, start + (end - start) * done)

    def each[Item](
        self, stage: str, items: Collection[Item], start: float = 0.0, end: float = 1.0
    ) -> Iterator[Item]:
        """Yield the items, while the stage advances from fraction `start` to `end`."""
        for done, item in enumerate(items):
            self.span(stage, start, end)(done / len(items))
            yield item
