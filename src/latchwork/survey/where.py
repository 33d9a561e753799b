"""Filters such as `route > 120 and loops >= 2`. They are parsed, and never run as Python."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.errors import BadInput
from latchwork.geometry import Mask
from latchwork.phrases import listing, suggestion

MAX_LENGTH = 2000
MAX_DEPTH = 30
Column = NDArray[np.float64]

_TOKEN = re.compile(r"""[<>=!]=|"[^"]*"|'[^']*'|[0-9]*\.?[0-9]+(?!\w)|\w+|\S""")
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
}
_SUMS = {"+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv}
WORDS = ("and", "or", "not", "uses")


class Term(NamedTuple):
    """An operator with its operands; or a "number", "measure" or "uses" with its text."""

    kind: str
    parts: tuple[Any, ...]


class Filter:
    """A condition on `measures` and on the uses of `rooms`. Raises `BadInput` if it is malformed.

    As in SQL, to compare a value that a level lacks gives neither true nor false, and no match.
    """

    def __init__(self, text: str, measures: Collection[str], rooms: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"--where is past the limit of {MAX_LENGTH:,} characters")
        parser = _Parser(text, measures, rooms)
        self.term = parser.whole()
        self.text, self.names = text, frozenset(parser.named)

    def __call__(self, columns: Mapping[str, Column], uses: Callable[[str], Column]) -> Mask:
        """Which rows match. A seed that gave no level can do so only if `failed` is named."""

        def value(term: Term) -> Column:
            match term:
                case "number", (text,):
                    return np.full_like(columns["failed"], float(text))
                case "measure", (name,):
                    return columns[name]
                case "uses", (name,):
                    return uses(name)
            return _applied(term.kind, [value(part) for part in term.parts])

        with np.errstate(all="ignore"):
            matched: Mask = _truth(value(self.term)) == 1
        return matched if "failed" in self.names else matched & (columns["failed"] == 0)


def _truth(values: Column) -> Column:
    """1 for true, 0 for false, and a half for unknown."""
    return np.where(np.isnan(values), 0.5, values != 0)


def _applied(kind: str, operands: list[Column]) -> Column:
    if kind in ("and", "or", "not"):
        truths = np.array([_truth(operand) for operand in operands])
        truth = 1 - truths[0] if kind == "not" else (np.min if kind == "and" else np.max)(truths, 0)
        return np.where(truth == 0.5, np.nan, truth)
    left, right = operands
    result = (_COMPARISONS | _SUMS | _PRODUCTS)[kind](left, right)
    return np.where(np.isnan(left) | np.isnan(right), np.nan, result)


class _Parser:
    def __init__(self, text: str, measures: Collection[str], rooms: Collection[str]) -> None:
        self._text, self._measures, self._rooms = text, measures, rooms
        self._tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.named: set[str] = set()

    def whole(self) -> Term:
        term = self._either(0)
        if self._tokens:
            raise self._expected("'and', 'or' or the end")
        return term

    def _either(self, depth: int) -> Term:
        parts = [self._both(depth)]
        while self._take("or"):
            parts.append(self._both(depth))
        return Term("or", tuple(parts)) if parts[1:] else parts[0]

    def _both(self, depth: int) -> Term:
        parts = [self._comparison(depth)]
        while self._take("and"):
            parts.append(self._comparison(depth))
        return Term("and", tuple(parts)) if parts[1:] else parts[0]

    def _comparison(self, depth: int) -> Term:
        """Comparisons chain, as in `10 < route <= 20`."""
        if self._take("not"):
            return Term("not", (self._comparison(self._deeper(depth)),))
        left, links = self._sum(depth), []
        while sign := self._take(*_COMPARISONS):
            links.append(Term(sign, (left, left := self._sum(depth := self._deeper(depth)))))
        return Term("and", tuple(links)) if links else left

    def _sum(self, depth: int) -> Term:
        term = self._product(depth)
        while sign := self._take(*_SUMS):
            term = Term(sign, (term, self._product(depth := self._deeper(depth))))
        return term

    def _product(self, depth: int) -> Term:
        term = self._value(depth)
        while sign := self._take(*_PRODUCTS):
            term = Term(sign, (term, self._value(depth := self._deeper(depth))))
        return term

    def _value(self, depth: int) -> Term:
        if self._take("-"):
            return Term("-", (Term("number", ("0",)), self._value(self._deeper(depth))))
        if self._take("("):
            return self._closed(self._either(self._deeper(depth)))
        if self._take("uses"):
            if not (self._take("(") and self._tokens):
                raise self._expected("a room's name in brackets")
            room = self._known(self._tokens.pop().strip("\"'"), self._rooms, "room")
            return self._closed(Term("uses", (room,)))
        token = self._tokens[-1] if self._tokens else ""
        if _NUMBER.fullmatch(token):
            return Term("number", (self._tokens.pop(),))
        if not token.isidentifier() or token.lower() in WORDS:
            raise self._expected("a measure or a number")
        self.named.add(name := self._known(self._tokens.pop(), self._measures, "measure"))
        return Term("measure", (name,))

    def _closed(self, term: Term) -> Term:
        if not self._take(")"):
            raise self._expected("')'")
        return term

    def _take(self, *wanted: str) -> str | None:
        is_next = self._tokens and self._tokens[-1].lower() in wanted
        return self._tokens.pop().lower() if is_next else None

    def _known(self, name: str, names: Collection[str], what: str) -> str:
        return spelt(name, names, f"--where {self._text!r}", what)

    def _deeper(self, depth: int) -> int:
        if depth >= MAX_DEPTH:
            raise BadInput(f"--where is nested past the limit of {MAX_DEPTH} operators")
        return depth + 1

    def _expected(self, what: str) -> BadInput:
        found = repr(self._tokens[-1]) if self._tokens else "the end"
        return BadInput(f"--where {self._text!r}: expected {what}, and found {found}")


def spelt(name: str, names: Collection[str], option: str, what: str = "measure") -> str:
    """One of some names, however its letters' case was typed."""
    if name in names:
        return name
    if known := {known.casefold(): known for known in names}.get(name.strip().casefold()):
        return known
    advice = suggestion(name, names) or f"; there are {listing(names, 20)}"
    raise BadInput(f"{option}: there is no {what} {name!r}{advice}")
