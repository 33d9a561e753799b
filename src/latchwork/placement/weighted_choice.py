"""Drawing among rooms by their weights."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Generic, Protocol, TypeVar

from latchwork.chance import Chance
from latchwork.kit import Template


class OfRoom(Protocol):
    @property
    def template(self) -> Template: ...


Choice = TypeVar("Choice", bound=OfRoom)


def shares(choices: Sequence[OfRoom]) -> list[float]:
    """A weight for each choice. A room's is shared among its choices, however many it has."""
    counts = Counter(choice.template for choice in choices)
    return [choice.template.weight / counts[choice.template] for choice in choices]


class WeightedChoice(Generic[Choice]):
    """Choices to draw from: by their `shares`, unless they are given other weights."""

    __slots__ = ("_per_bit", "_totals", "choices")

    def __init__(self, choices: Sequence[Choice], weights: Iterable[float] | None = None) -> None:
        self.choices = choices
        self._totals = list(accumulate(shares(choices) if weights is None else weights))
        self._per_bit = self._totals[-1] * 2.0**-32 if choices else 0.0

    def draw(self, chance: Chance) -> Choice:
        return self.choices[bisect_right(self._totals, chance.bits() * self._per_bit)]
