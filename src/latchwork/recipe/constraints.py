"""The recipe's own rules about a finished level: `require`, and `Recipe(constraints=...)`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

import numpy as np

from latchwork.errors import BadInput, Failure, Fault, Setback
from latchwork.filters.columns import LEVEL_COLUMNS, level_values
from latchwork.filters.language import Column, Filter
from latchwork.level import Level
from latchwork.phrases import listing
from latchwork.placement.constraints import Constraint

LevelCheck = Callable[[Level], str | Setback | None]
"""Gives the cause for which it rejects a level, or `None` if it accepts the level."""
OwnConstraint = Constraint | LevelCheck

_LARGEST_MISS = 1e15
_STEPS_IN_A_UNIT = 10_000
"""A miss may be a fraction, and a setback's progress is a whole number."""


class Require(Constraint):
    """The key `require`. Raises `BadInput` if the filter is malformed."""

    def __init__(self, text: str, rooms: Collection[str]) -> None:
        self.filter = Filter(
            " ".join(text.strip().splitlines()), LEVEL_COLUMNS, rooms, "the filter"
        )

    def check(self, level: Level) -> Setback | None:
        values = level_values(level, self.filter.names)
        counts = Counter(room.template for room in level.rooms)
        columns = {name: _column(value) for name, value in (values | {"failed": 0}).items()}

        def uses(room: str) -> Column:
            return _column(counts[room])

        if self.filter(columns, uses).item():
            return None
        rooms = sorted(self.filter.rooms)
        values |= {f"uses({room})": counts[room] for room in rooms}
        found = [f"no {k}" if v is None else f"{k} = {v:.10g}" for k, v in values.items()]
        miss = min(self.filter.miss(columns, uses), _LARGEST_MISS)
        return Setback(
            Failure("recipe.require_not_met", rooms, text=self.filter.text),
            Failure("recipe.nearest_level", values=listing(found, 20)) if found else "",
            -round(miss * _STEPS_IN_A_UNIT),
        )


class NamedCheck(Constraint):
    """A user's function, or the `check` of a user's `Constraint`. Its name joins each cause."""

    def __init__(self, own: OwnConstraint) -> None:
        self._check = own.check if isinstance(own, Constraint) else own
        named = getattr(own, "func", own)  # A `partial` is known by its function.
        self._name = getattr(named, "__name__", type(named).__name__)

    def check(self, level: Level) -> Setback | None:
        answer = self._check(level)
        if answer is None:
            return None
        if answer and isinstance(answer, str):
            answer = Setback(answer)
        if not isinstance(answer, Setback):
            problem = f"{self._name} must return a cause as text, or None to accept the level"
            raise BadInput(Fault(f"{problem}; it returned {answer!r:.80}", key="constraints"))
        cause = Failure("recipe.constraint_not_met", name=self._name, why=answer.args[0])
        return Setback(cause, answer.detail, answer.progress, room=answer.room)


def own_constraints(given: Iterable[OwnConstraint]) -> tuple[OwnConstraint, ...]:
    """The argument `constraints`, or `BadInput` if it holds anything else."""
    problem = "give a list of functions of a level, or of `Constraint` objects"
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise BadInput(Fault(f"{problem}, and not {given!r:.80}", key="constraints"))
    constraints = tuple(given)
    for each in constraints:
        if isinstance(each, type) or not (isinstance(each, Constraint) or callable(each)):
            advice = "; a filter in text goes in `require`" if isinstance(each, str) else ""
            raise BadInput(Fault(f"{problem}, and not {each!r:.80}{advice}", key="constraints"))
    return constraints


def checks_levels(constraint: OwnConstraint) -> bool:
    return not isinstance(constraint, Constraint) or type(constraint).check is not Constraint.check


def _column(value: float | None) -> Column:
    return np.array([value], np.float64)
