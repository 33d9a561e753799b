"""Drawing among rooms by their weights."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from math import fsum
from typing import Generic, Protocol, TypeVar

from latchwork.chance import Chance
from latchwork.kit import Template

NOTICEABLE_SHARE = 1 / 16
"""A room with a smaller share of the weights cannot miss it by many points."""


class OfRoom(Protocol):
    @property
    def template(self) -> Template: ...


Choice = TypeVar("Choice", bound=OfRoom)


def shares(choices: Sequence[OfRoom]) -> list[float]:
    """A weight for each choice. A room's is shared among its choices, however many it has."""
    counts = Counter(choice.template for choice in choices)
    return [choice.template.weight / counts[choice.template] for choice in choices]


class RoomWheel:
    """Rooms on a circle, each with an arc as long as its `share` of the weights.

    To draw a room that differs from its neighbour, take a point on the neighbour's arc and turn on
    by at least the longest arc. A turn keeps points evenly spread, so every room keeps its share.
    The same room comes up again only if it has more than half of the circle, and then as seldom as
    its share allows.
    """

    __slots__ = ("_ends", "_least_turn", "_rooms", "_starts", "share")

    def __init__(self, rooms: Sequence[Template]) -> None:
        total = fsum(room.weight for room in rooms)
        self.share = {room: room.weight / total for room in rooms}
        self._rooms = [*rooms, *rooms[-1:]]  # Rounding may leave a gap after the last arc.
        self._ends = list(accumulate(self.share.values()))
        self._starts = dict(zip(rooms, [0.0, *self._ends], strict=False))
        self._least_turn = min(max(self.share.values(), default=0), 0.5)

    def draw(self, chance: Chance, unlike: Template | None = None) -> Template:
        bits = chance.bits()
        if unlike not in self._starts:
            return self._rooms[bisect_right(self._ends, bits * 2.0**-32)]
        on_arc, extra_turn = (bits & 0xFFFF) * 2.0**-16, (bits >> 16) * 2.0**-16
        point = self._starts[unlike] + on_arc * self.share[unlike]
        point += self._least_turn + extra_turn * (1 - 2 * self._least_turn)
        return self._rooms[bisect_right(self._ends, point % 1)]


class WeightedChoice(Generic[Choice]):
    """The ways to fill one position, such as variants with a door that fits there.

    `pool` is all the rooms that share such positions. One that cannot fill this position still has
    its turn on the `wheel`, and takes it at a later one.
    """

    def __init__(self, choices: Sequence[Choice], pool: Iterable[Template] = ()) -> None:
        self.choices, self._pool = choices, pool
        self.of_room: dict[Template, list[Choice]] = {}
        for choice in choices:
            self.of_room.setdefault(choice.template, []).append(choice)

    @cached_property
    def wheel(self) -> RoomWheel:
        pool = dict.fromkeys([*self._pool, *self.of_room])
        least = NOTICEABLE_SHARE * fsum(room.weight for room in pool)
        return RoomWheel([room for room in pool if room in self.of_room or room.weight > least])

    def draw(self, chance: Chance) -> Choice:
        """One choice by weight, with no thought of its neighbours or of other positions."""
        totals = self._totals
        return self.choices[bisect_right(totals, chance.bits() * 2.0**-32 * totals[-1])]

    @cached_property
    def _totals(self) -> list[float]:
        return list(accumulate(shares(self.choices)))
