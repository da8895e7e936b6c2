"""Evaluates the filter expression of a QGIS point cloud layer on LAS records."""

import ast
import functools
import re
from dataclasses import dataclass
from typing import Any

import laspy
import numpy as np

from ...contract.tables import faults_reported

MAX_EXPRESSION_LENGTH = 5000
_TOKEN = re.compile(
    r"""\s*(?:'?(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)'?"""
    r'|"(?P<quoted>(?:[^"]|"")+)"|(?P<word>\w+)|(?P<symbol><>|[<>!=]=|//|[-+*/%^<>=(),]))'
)
_PYTHON_SYMBOLS = {"=": "==", "<>": "!=", "^": "**"}
_KEYWORDS = ("and", "or", "not", "in")
_OPERATORS: dict[type, Any] = {
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.fmod,
    ast.Pow: np.power,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.In: np.isin,
    ast.NotIn: functools.partial(np.isin, invert=True),
}
_QGIS_NAMES = {"infrared": "nir", "scananglerank": "scan_angle", "x": "x", "y": "y", "z": "z"}
SCAN_ANGLE_STEP_DEGREES = 0.006


@dataclass(frozen=True)
class PointFilter:
    """`tree` is never executed. Its string constants are laspy's names of dimensions."""

    tree: ast.expr

    @classmethod
    def parse(cls, expression: str, header: laspy.LasHeader) -> PointFilter:
        """Raises InputError for bad syntax, or a dimension that `header` does not have."""
        names = {_fold_name(name): name for name in header.point_format.dimension_names}
        names = _QGIS_NAMES | names | {axis: axis for axis in "xyz"}
        subject = f'The filter "{expression[:80]}"'
        with faults_reported(subject, "write it as in: Classification IN (2, 6) AND Z < 120"):
            if len(expression) > MAX_EXPRESSION_LENGTH or _TOKEN.sub("", expression).strip():
                raise ValueError("it is too long, or has an unknown symbol")
            tokens = []
            for token in _TOKEN.finditer(expression):
                name = token["word"] or (token["quoted"] or "").replace('""', '"')
                if token["word"] and name.lower() in _KEYWORDS:
                    tokens.append(name.lower())
                elif name:
                    dimension = names.get(_fold_name(name))
                    if dimension not in {*"xyz", *header.point_format.dimension_names}:
                        raise ValueError(f"the cloud has no dimension {name}")
                    tokens.append(f"({dimension!r})")
                elif token["number"]:
                    tokens.append(repr(float(token["number"])))
                else:
                    tokens.append(_PYTHON_SYMBOLS.get(token["symbol"], token["symbol"]))
            try:
                point_filter = cls(ast.parse(" ".join(tokens), mode="eval").body)
                point_filter.select(np.zeros(1, header.point_format.dtype()), header)
            except (SyntaxError, TypeError, MemoryError) as error:
                raise ValueError("its syntax is invalid") from error
        return point_filter

    def select(self, records: np.ndarray, header: laspy.LasHeader) -> np.ndarray:
        """Return which of the raw `records` match, bool (n,)."""
        points = laspy.ScaleAwarePointRecord(
            records, header.point_format, header.scales, header.offsets
        )
        with np.errstate(all="ignore"):
            return np.broadcast_to(_evaluate_node(self.tree, points) != 0, len(records))


def _fold_name(name: str) -> str:
    return name.replace("_", "").casefold()


def _evaluate_node(node: ast.expr, points: laspy.ScaleAwarePointRecord) -> Any:
    evaluate = functools.partial(_evaluate_node, points=points)
    match node:
        case ast.Constant(value=str(name)):
            values = np.array(points[name], float)
            return values * SCAN_ANGLE_STEP_DEGREES if name == "scan_angle" else values
        case ast.Constant(value=float(number)):
            return number
        case ast.Tuple(elts=items) if all(np.ndim(evaluate(item)) == 0 for item in items):
            return np.array([evaluate(item) for item in items])
        case ast.BoolOp(op=operator, values=operands):
            return functools.reduce(_OPERATORS[type(operator)], map(evaluate, operands))
        case ast.UnaryOp(op=operator, operand=operand):
            return _OPERATORS[type(operator)](evaluate(operand))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
            type(operator) in _OPERATORS
        ):
            return _OPERATORS[type(operator)](evaluate(left), evaluate(right))
    raise SyntaxError
