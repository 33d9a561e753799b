"""The language of filters, as in `route > 120 and loops >= 2`. They are never run as Python."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import reduce
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from latchwork.errors import BadInput
from latchwork.geometry import Mask
from latchwork.phrases import as_spelt, listing, suggestion

MAX_LENGTH = 2000
MAX_DEPTH = 30
WORDS = ("and", "or", "not", "uses")
Column = NDArray[np.float64]
"""One value for each level, with NaN where a level has no such value."""

_TOKEN = re.compile(r"""[<>=!]=|"[^"]*"|'[^']*'|[0-9]*\.?[0-9]+(?!\w)|\w+|\S""")
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_SIGNS = ("<", "<=", ">", ">=", "==", "!=", "+", "-", "*", "/", "(", ")")
_OPERATORS: dict[type[ast.AST], Callable[[Column, Column], Column]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ALLOWED_NODES = (ast.BoolOp, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Name, ast.Constant)
_UNKNOWN = 0.5
"""The truth of a comparison with a missing value. False is 0, and true is 1."""


class Filter:
    """A condition on `measures` and on the uses of `rooms`. Raises `BadInput` if it is malformed.

    As in SQL, a comparison with a value that a level lacks is neither true nor false, and does not
    match. `label` begins each message. `names` and `rooms` are those that the filter reads.
    """

    def __init__(
        self, text: str, measures: Collection[str], rooms: Collection[str], label: str = "--where"
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"{label} is past the limit of {MAX_LENGTH:,} characters")
        self.text = text
        reader = _FilterReader(text, measures, rooms, label)
        self._tree = reader.tree()
        self._measures, self._rooms = reader.measures, reader.rooms
        self.names, self.rooms = frozenset(self._measures.values()), frozenset(self._rooms.values())

    def __call__(self, columns: Mapping[str, Column], uses: Callable[[str], Column]) -> Mask:
        """Which rows match. A seed that gave no level can match only if `failed` is named."""
        with np.errstate(all="ignore"):
            is_true = _truth(_value(self._tree, self._variables(columns, uses))) == 1
        matched: Mask = is_true & ((columns["failed"] == 0) | ("failed" in self.names))
        return matched

    def miss(self, columns: Mapping[str, Column], uses: Callable[[str], Column]) -> float:
        """For a single row that does not match, by how much its comparisons miss in all."""
        with np.errstate(all="ignore"):
            return _miss(self._tree, self._variables(columns, uses), wanted=True)

    def _variables(
        self, columns: Mapping[str, Column], uses: Callable[[str], Column]
    ) -> dict[str, Column]:
        measured = {variable: columns[name] for variable, name in self._measures.items()}
        return measured | {variable: uses(room) for variable, room in self._rooms.items()}


def spelt(name: str, names: Collection[str], option: str, what: str = "measure") -> str:
    """One of some names, in whatever letter case it was typed."""
    if (known := as_spelt(name, names)) in names:
        return known
    advice = suggestion(name, names) or f"; there are {listing(names, 20)}"
    raise BadInput(f"{option}: there is no {what} {name!r}{advice}")


class _FilterReader:
    """Spells a filter as Python would, with a variable for each measure and room, and parses it."""

    def __init__(
        self, text: str, measures: Collection[str], rooms: Collection[str], label: str
    ) -> None:
        self._label = f"{label} {text[:200]!r}"
        self.measures: dict[str, str] = {}
        self.rooms: dict[str, str] = {}
        self._words = list(self._translated(iter(_TOKEN.findall(text)), measures, rooms))

    def tree(self) -> ast.expr:
        spelling = [python for _, python in self._words]
        brackets = [0, *accumulate((word == "(") - (word == ")") for word in spelling)]
        if max(brackets) > MAX_DEPTH:
            raise self._too_deep()
        if brackets[-1] > 0:
            raise self._expected("')'", None)
        try:
            tree = ast.parse(" ".join(spelling), mode="eval").body
        except SyntaxError as error:
            raise self._misplaced((error.offset or 0) - 1) from None
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        self._check(tree, 0)
        return tree

    def _translated(
        self, tokens: Iterator[str], measures: Collection[str], rooms: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """Each word as it was typed, and in Python."""
        for number, token in enumerate(tokens):
            word, variable = "==" if token == "=" else token.lower(), f"v{number}"
            if word == "uses":
                opening, room, closing = (next(tokens, "") for _ in range(3))
                if (opening, closing) != ("(", ")"):
                    raise self._expected("a room's name in brackets", closing or None)
                self.rooms[variable] = spelt(room.strip("\"'"), rooms, self._label, "room")
                yield token, variable
            elif word in WORDS or word in _SIGNS:
                yield token, word
            elif _NUMBER.fullmatch(token):
                yield token, token if "." in token else f"{token}.0"
            elif token.isidentifier():
                self.measures[variable] = spelt(token, measures, self._label)
                yield token, variable
            else:
                raise self._expected("a measure, a number or an operator", token)

    def _check(self, node: ast.expr, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._too_deep()
        if not isinstance(node, _ALLOWED_NODES):  # Such as `route(1)`, `()` or `(* route)`.
            raise self._misplaced(node.col_offset)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self._check(child, depth + 1)

    def _misplaced(self, column: int) -> BadInput:
        """The error for the word at a column of the Python spelling, or else for the end."""
        starts = accumulate((len(python) + 1 for _, python in self._words), initial=0)
        typed_at = {start: typed for start, (typed, _) in zip(starts, self._words, strict=False)}
        if column in typed_at:
            return self._expected("an operator between each two values", typed_at[column])
        return self._expected("a measure or a number", None)

    def _expected(self, what: str, token: str | None) -> BadInput:
        found = repr(token) if token else "the end"
        return BadInput(f"{self._label}: expected {what}, and found {found}")

    def _too_deep(self) -> BadInput:
        return BadInput(f"{self._label} is nested past the limit of {MAX_DEPTH} operators")


def _value(node: ast.expr, variables: Mapping[str, Column]) -> Column:
    match node:
        case ast.Name(name):
            return variables[name]
        case ast.Constant(number):
            return np.array([number], np.float64)
        case ast.UnaryOp(ast.Not(), operand):
            return _known(1 - _truth(_value(operand, variables)))
        case ast.UnaryOp(sign, operand):
            return _value(operand, variables) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            a, b = _value(left, variables), _value(right, variables)
            return np.where(np.isnan(a) | np.isnan(b), np.nan, _OPERATORS[type(sign)](a, b))
    needs_all, parts = _parts(node)
    truths = (_truth(_value(part, variables)) for part in parts)
    return _known(reduce(np.minimum if needs_all else np.maximum, truths))


def _miss(node: ast.expr, variables: Mapping[str, Column], *, wanted: bool) -> float:
    """How far a condition is from being as `wanted`."""
    if _truth(_value(node, variables)).item() == wanted:
        return 0
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return _miss(operand, variables, wanted=not wanted)
        case ast.Compare(left, [_], [right]):
            gap = _value(left, variables) - _value(right, variables)
        case ast.BoolOp() | ast.Compare():
            needs_all, parts = _parts(node)
            misses = [_miss(part, variables, wanted=wanted) for part in parts]
            return sum(misses) if needs_all == wanted else min(misses)
        case _:
            gap = _value(node, variables)
    return np.inf if np.isnan(gap.item()) else abs(gap.item())


def _parts(node: ast.expr) -> tuple[bool, list[ast.expr]]:
    """Of `and`, `or` or a chain such as `1 < route < 9`: whether all must hold, and the parts."""
    if isinstance(node, ast.BoolOp):
        return isinstance(node.op, ast.And), node.values
    assert isinstance(node, ast.Compare)
    links = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
    return True, [ast.Compare(left, [sign], [right]) for sign, (left, right) in links]


def _truth(values: Column) -> Column:
    return np.where(np.isnan(values), _UNKNOWN, values != 0)


def _known(truths: Column) -> Column:
    return np.where(truths == _UNKNOWN, np.nan, truths)
