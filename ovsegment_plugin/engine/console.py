"""Progress and results as text for a terminal."""

import shutil
import sys
import time
from typing import Any

from ..contract.classes import NO_CLASS
from ..contract.events import Event

_SECONDS_BETWEEN_LOG_LINES = 5.0


class ConsoleProgress:
    """On stderr: one line that is redrawn in a terminal, or an occasional line in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown = ("", False)
        self._due = 0.0

    def show(self, event: Event) -> None:
        if event.event == "warning":
            self.line(f"Warning: {event.message}")
            return
        text = f"{event.percent:3.0f}% {event.headline}"
        if self._live:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{text[:width]:{width}}", end="", file=sys.stderr, flush=True)
        elif (event.stage, bool(event.message)) != self._shown or time.monotonic() > self._due:
            self._shown = (event.stage, bool(event.message))
            self._due = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            self.line(text)

    def clear(self) -> None:
        if self._live:
            print("\r" + " " * (shutil.get_terminal_size().columns - 1), end="\r", file=sys.stderr)

    def line(self, text: str) -> None:
        self.clear()
        print(text, file=sys.stderr, flush=True)


def result_lines(result: dict[str, Any]) -> list[str]:
    rows = [
        (entry["name"], entry["code"], entry["points"], f"{entry['area']:,.0f}", entry["placement"])
        for entry in result["classes"]
    ]
    rows += [(name, "", count, "", "") for name, count in _count_unlabelled(result).items()]
    width, total = max(len(row[0]) for row in rows), result["points"]
    return [
        f"{'class':{width}}  code  {'points':>12}   share  {'m²':>10}  placement",
        *(
            f"{name:{width}}  {code:>4}  {n:12,}  {n / total:6.1%}  {area:>10}  {where}".rstrip()
            for name, code, n, area, where in rows
        ),
        f"No view shows {result['unseen'] / result['in_area']:.1%} of the points; "
        f"{result['filled'] / result['in_area']:.1%} got their class from geometry.",
        f"Wrote {result['output']} in {result['seconds']:.0f} s, from {result['photos']} views.",
    ]


def prediction_lines(result: dict[str, Any]) -> list[str]:
    counts = _count_unlabelled(result).items()
    rest = [{"name": name, "code": "", "points": count, "area": ""} for name, count in counts]
    return product_lines(result | {"classes": [*result["classes"], *rest]})


def _count_unlabelled(result: dict[str, Any]) -> dict[str, int]:
    counts = {"(noise)": result["noise"], "(kept)": result["protected"]}
    rest = {NO_CLASS: result["unlabelled"] - sum(counts.values())}
    return {name: count for name, count in counts.items() if count} | rest


def training_lines(result: dict[str, Any]) -> list[str]:
    miou, count = result["validation_miou"], result["validation_labels"]
    *table, wrote = product_lines(result)
    score = f"Validation mIoU is {miou}, on {count:,} labels that were held out."
    return [*table, score if count else "The labels are too few to hold any out.", wrote]


def product_lines(result: dict[str, Any]) -> list[str]:
    entries = result["classes"]
    titles = {"code": "code", "count": "count", "points": "points", "area": "m²"}
    titles |= {"labels": "labels", "iou": "IoU"}
    keys = [key for key in titles if entries and key in entries[0]]
    width = max(map(len, ["class", *(entry["name"] for entry in entries)]))
    return [
        f"{'class':{width}}" + "".join(f"{titles[key]:>13}" for key in keys),
        *(f"{e['name']:{width}}" + "".join(_figure(e[key]) for key in keys) for e in entries),
        f"Wrote {result['output']}.",
    ]


def _figure(value: float | str | None) -> str:
    return f"{value:13,}" if isinstance(value, int | float) else " " * 13


def evaluation_lines(result: dict[str, Any]) -> list[str]:
    width = max(len("class"), *(len(entry["name"]) for entry in result["classes"]))
    row = "{name:{width}}  {iou:5.1f}  {f1:5.1f}  {precision:9.1f}  {recall:6.1f}  {points:12,}"
    lines = [
        f"{'class':{width}}    IoU     F1  precision  recall        points",
        *(row.format(width=width, **entry) for entry in result["classes"]),
        f"{'mean':{width}}  {result['miou']:5.1f}  {result['mean_f1']:5.1f}",
        f"{result['accuracy']:.1f} % of {result['scored']:,} scored points are right.",
    ]
    if (share := result["errors_in_least_confident_tenth"]) is not None:
        lines.append(f"The least confident tenth holds {share:.0f} % of the errors.")
    return lines + [f"Wrote {result['report']}."] * bool(result["report"])


def model_lines(result: dict[str, Any]) -> list[str]:
    titles = ("name", "size", "hardware", "downloaded", "licence", "accuracy", "checkpoint")
    rows: list[tuple[str, ...]] = [titles]
    rows += [
        (
            model["name"],
            f"{model['megabytes'] / 1000:.1f} GB",
            model["hardware"],
            "yes" if model["downloaded"] else "no",
            *(model[key] for key in ("licence", "accuracy", "checkpoint")),
        )
        for model in result["models"]
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        "Accuracy is mIoU on the Brighton Beach survey, from typed words.",
    ]


def cache_lines(result: dict[str, Any]) -> list[str]:
    return [
        f"{'Removed' if result['cleared'] else 'There are'} {result['entries']:,} entries of "
        f"{result['bytes'] / 1e6:,.0f} MB in {result['folder']}."
    ]


def camera_lines(result: dict[str, Any]) -> list[str]:
    low, high = (" ".join(f"{value:.2f}" for value in corner) for corner in result["bounds"])
    lines = [
        f"{result['photos']} photos of {', '.join(result['sizes']) or 'unknown'} pixels in "
        f"{result['file']} ({result['format']})",
        f"Positions from {low} to {high}, in {result['crs'] or 'the coordinates of the cloud'}",
    ]
    if result["rms_px"] is not None:
        lines.append(
            f"{result['checks']} check points: RMS {result['rms_px']:.2f} px, "
            f"median {result['median_px']:.2f} px, largest {result['max_px']:.2f} px"
        )
    return lines
