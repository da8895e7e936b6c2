"""The `ovsegment` command."""

import argparse
import atexit
import gc
import json
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import MISSING
from pathlib import Path
from typing import Any, NoReturn

from ..contract.cache_options import CacheQuery
from ..contract.camera_options import CameraQuery
from ..contract.demo import Demo
from ..contract.errors import InputError, explain
from ..contract.evaluation import Evaluation
from ..contract.job import Job
from ..contract.network import Prediction, Training
from ..contract.preview import Preview
from ..contract.products import Extract, Objects, Polygons, Raster, Recode
from ..contract.task import Task
from .console import (
    ConsoleProgress,
    cache_lines,
    camera_lines,
    evaluation_lines,
    model_lines,
    prediction_lines,
    product_lines,
    result_lines,
    training_lines,
)
from .reporting import Reporter
from .running.memory import keep_freed_memory
from .tasks import run_task
from .worker import run_for_plugin

_TYPES = {"number": float, "count": int}
_PRODUCTS: dict[type[Task], str] = {
    Raster: "make a GeoTIFF of the classes",
    Polygons: "make polygons of the classes, with their areas",
    Objects: "count and measure objects",
    Extract: "keep or remove the points of some classes",
    Recode: "merge, rename or recode classes",
}
Lines = Callable[[dict[str, Any]], list[str]]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 2 bad input, 130 or 143 interrupted, 1 a fault of ours."""
    argv = sys.argv[1:] if argv is None else argv
    # Exiting by exception lets the work folder be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # The libraries make millions of lasting objects, which the usual setting inspects for seconds.
    gc.set_threshold(200_000)
    progress = ConsoleProgress()
    try:
        arguments = _parser().parse_args(_with_negatives_joined(argv))
        if arguments.command == "run":
            return run_for_plugin(arguments.work, arguments.stand_by)
        result = arguments.run(arguments, Reporter(progress.show))
    except (InputError, OSError) as error:
        message = explain(error)
        progress.line(f"Error: {message}")
        if "--json" in argv:
            print(json.dumps({"error": message}))
        return 2
    except KeyboardInterrupt:
        progress.line("Stopped.")
        return 130
    progress.clear()
    print(json.dumps(result) if arguments.json else "\n".join(arguments.lines(result)))
    return 0


def program() -> NoReturn:
    """`main`, with the settings that suit a process of its own."""
    # Our pieces keep the cores busy, and OpenBLAS's threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    keep_freed_memory()
    statuses: list[int] = []
    atexit.register(_skip_finalisation, statuses)  # Registered first, so it runs last.
    statuses.append(main())
    sys.exit(statuses[0])


def _skip_finalisation(statuses: list[int]) -> None:
    """Exit with the status, if `main` returned one. Freeing torch's objects takes a second."""
    if statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(statuses[0])


def _with_negatives_joined(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--offset -5,0,0` for an option."""
    words: list[str] = []
    for word in argv:
        if words and re.fullmatch(r"--[\w-]+", words[-1]) and re.match(r"-\.?\d", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ovsegment", description="Classify aerial point clouds by typed words.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    classify = commands.add_parser("classify", help="classify a cloud by typed words")
    _add_task(classify, Job, result_lines, "output")

    preview = commands.add_parser("preview", help="classify a small area quickly, with its votes")
    _add_task(preview, Preview, result_lines, "output")

    train = commands.add_parser(
        "train", help="train the 3D network on few labels or a typed result"
    )
    _add_task(train, Training, training_lines, "output")

    predict = commands.add_parser("predict", help="classify a cloud with the 3D network")
    _add_task(predict, Prediction, prediction_lines, "output")

    for product, text in _PRODUCTS.items():
        aliases = ["merge"] * (product is Recode)
        command = commands.add_parser(product.command, help=text, aliases=aliases)
        _add_task(command, product, product_lines, "output")

    evaluate = commands.add_parser("evaluate", help="score a classified cloud against a reference")
    _add_task(evaluate, Evaluation, evaluation_lines, "report")

    cameras = commands.add_parser("cameras", help="describe a camera file, and test it")
    _add_task(cameras, CameraQuery, camera_lines, "")

    models = commands.add_parser("models", help="list the models, and which are downloaded")
    models.set_defaults(run=_models, lines=model_lines)

    cache = commands.add_parser("cache", help="show or clear the feature cache")
    _add_task(cache, CacheQuery, cache_lines, "")

    demo = commands.add_parser("demo", help="generate a town, classify it and score the result")
    _add_task(demo, Demo, lambda result: result["lines"], "")

    for command in dict.fromkeys(commands.choices.values()):
        command.add_argument("--json", action="store_true", help="Print one JSON object.")

    run = commands.add_parser("run", help="run a JSON job from stdin, as the plugin does")
    run.add_argument("--work", type=Path, help="The work folder to make and remove.")
    run.add_argument(
        "--stand-by",
        action="store_true",
        help="Load the libraries first. The work folder is then a JSON string on the next line.",
    )
    return parser


def _add_task(parser: argparse.ArgumentParser, task: type[Task], lines: Lines, output: str) -> None:
    """The task's first option needs no flag if it must be given, and `output` is also -o."""
    options = task.options()

    def run(arguments: argparse.Namespace, report: Reporter) -> dict[str, Any]:
        values = {name: getattr(arguments, name) for name in options}
        lists = {
            name: "\n".join(paths) for name, paths in values.items() if isinstance(paths, list)
        }
        return run_task(task(**values | lists), report)

    parser.set_defaults(run=run, lines=lines)
    for place, (name, option) in enumerate(options.items()):
        kind, choices, text = (option.metadata[key] for key in ("kind", "choices", "help"))
        flags = ["-o"] * (name == output) + ["--" + name.replace("_", "-")]
        if place == 0 and option.default is MISSING:
            parser.add_argument(name, nargs="+" if kind == "paths" else None, help=text)
        elif kind == "paths":
            parser.add_argument(*flags, nargs="+", action="extend", default=[], help=text)
        elif kind == "flag":
            parser.add_argument(*flags, action="store_true", help=text)
        else:
            required = option.default is MISSING
            parser.add_argument(
                *flags,
                type=_TYPES.get(kind, str),
                choices=choices or None,
                required=required,
                default=option.default,
                help=text + (" Default: %(default)s." if option.default and not required else ""),
            )


# The commands import what they need, so that --help and mistakes answer at once.
def _models(arguments: argparse.Namespace, report: Reporter) -> dict[str, Any]:
    from .models.inventory import describe_models

    return describe_models()
