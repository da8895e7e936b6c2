"""An evaluation as one HTML file that needs no other."""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image

from ....contract.errors import phrase
from .maps import RIGHT, UNSCORED, WRONG
from .scores import ScoredClass

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 1500px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3em .8em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, .text { text-align: left }
.maps { display: flex; flex-wrap: wrap; gap: 1em }
figure { margin: 0; flex: 1 1 320px } figcaption { font-weight: 600 }
img { width: 100%; max-height: 90vh; object-fit: contain; image-rendering: pixelated;
  border: 1px solid #ddd }
i { display: inline-block; width: .9em; height: .9em; margin: 0 .35em 0 .8em;
  border: 1px solid #888 }
.warning { background: #fff4d6; padding: .5em .8em }
"""
_FIGURES = {"iou": "IoU", "f1": "F1", "precision": phrase("Precision"), "recall": phrase("Recall")}


def report_page(
    summary: Mapping[str, Any], classes: Sequence[ScoredClass], maps: Mapping[str, Image.Image]
) -> str:
    """Files are named without their folders, since reports are passed on."""
    result, reference = (Path(summary[key]).name for key in ("result", "reference"))
    headline = f"<b>mIoU {summary['miou']:.1f}</b>, " + _say(
        f"mean F1 {summary['mean_f1']:.1f} and accuracy "
        f"{summary['accuracy']:.1f} % on {summary['scored']:,} of {summary['points']:,} points."
    )
    if (share := summary["errors_in_least_confident_tenth"]) is not None:
        headline += " " + _say(
            f"The least confident tenth of them holds {share:.0f} % of the errors."
        )
    keys = [(escape(entry.name), entry.colour) for entry in classes]
    verdicts = [(_say("right"), RIGHT), (_say("wrong"), WRONG), (_say("not scored"), UNSCORED)]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(result)}</title><style>{_STYLE}</style></head><body>",
            "<h1>" + _say(f"{result} against {reference}") + f"</h1><p>{headline}</p>",
            *(f'<p class="warning">{_say(text)}</p>' for text in summary["warnings"]),
            _class_table(summary["classes"]),
            f'<h2>{_say("From above, with north up")}</h2><div class="maps">',
            *(_figure(title, image) for title, image in maps.items()),
            f"</div><p>{_key(keys)}</p>",
            f"<p>{_key(verdicts)}</p>",
            f"<h2>{_say('Confusion')}</h2>",
            f"<p>{_say('Points of each reference class (rows) by result (columns).')}</p>",
            _confusion_table(summary["confusion"]),
            "</body></html>\n",
        ]
    )


def _say(text: str) -> str:
    """Our own words, marked so that the plugin can translate them."""
    return f'<span lang="en">{escape(text)}</span>'


def _table(titles: Iterable[str], rows: Iterable[tuple[str, Iterable[str]]]) -> str:
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr><th>{escape(name)}</th>{''.join(cells)}</tr>\n" for name, cells in rows)
    return f"<table><tr>{head}</tr>\n{body}</table>"


def _class_table(classes: Sequence[Mapping[str, Any]]) -> str:
    def cells(entry: Mapping[str, Any]) -> Iterable[str]:
        yield from (f"<td>{entry[name]:.1f}</td>" for name in _FIGURES)
        yield f"<td>{entry['points']:,}</td>"
        yield from (f"<td>{escape(', '.join(entry[s]))}</td>" for s in ("result", "reference"))

    titles = [_say("Class"), *map(_say, _FIGURES.values()), _say("Points")]
    titles += [_say("In the result"), _say("In the reference")]
    return _table(titles, ((entry["name"], cells(entry)) for entry in classes))


def _confusion_table(confusion: Mapping[str, Any]) -> str:
    def cells(row: int, counts: Sequence[int]) -> Iterable[str]:
        for column, count in enumerate(counts):
            tint = "46, 139, 87" if column == row else "215, 25, 28"
            depth = 0.55 * (count / sum(counts)) ** 0.5
            yield f'<td style="background: rgba({tint}, {depth:.2f})">{count:,}</td>'

    rows = (cells(row, counts) for row, counts in enumerate(confusion["points"]))
    return _table(["", *map(escape, confusion["result"])], zip(confusion["reference"], rows))


def _figure(title: str, image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG")
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return (
        f'<figure><figcaption>{_say(title)}</figcaption><img alt="{title}" src="{source}"></figure>'
    )


def _key(entries: Iterable[tuple[str, str]]) -> str:
    return " ".join(f'<i style="background: {escape(c)}"></i>{n}' for n, c in entries)
