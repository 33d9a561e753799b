"""Drawing among rooms by their weights."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Generic, Protocol, TypeVar

from latchwork.chance import Chance
from latchwork.kit import Template


class OfRoom(Protocol):
    @property
    def template(self) -> Template: ...


Choice = TypeVar("Choice", bound=OfRoom)


class Menu(Generic[Choice]):
    """Choices to draw from. A room's weight is shared among its choices, however many it has."""

    __slots__ = ("_per_bit", "_totals", "choices")

    def __init__(self, choices: Sequence[Choice], boosts: Sequence[float] | None = None) -> None:
        self.choices = choices
        counts = Counter(choice.template for choice in choices)
        weights = [choice.template.weight / counts[choice.template] for choice in choices]
        if boosts:
            weights = [weight * boost for weight, boost in zip(weights, boosts, strict=True)]
        self._totals = list(accumulate(weights))
        self._per_bit = self._totals[-1] * 2.0**-32 if choices else 0.0

    def draw(self, chance: Chance) -> Choice:
        return self.choices[bisect_right(self._totals, chance.bits() * self._per_bit)]
