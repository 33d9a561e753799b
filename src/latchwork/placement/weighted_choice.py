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
_LARGE_SHARE, _LARGE = 0.35, 2


class OfRoom(Protocol):
    @property
    def template(self) -> Template: ...


Choice = TypeVar("Choice", bound=OfRoom)


def shares(choices: Sequence[OfRoom]) -> list[float]:
    """A weight for each choice. A room's is shared among its choices, however many it has."""
    counts = Counter(choice.template for choice in choices)
    return [choice.template.weight / counts[choice.template] for choice in choices]


class RoomShares:
    """Some rooms, each with its `share` of their weights."""

    __slots__ = ("_rooms", "_totals", "hard_to_keep_apart", "share")

    def __init__(self, rooms: Sequence[Template]) -> None:
        total = fsum(room.weight for room in rooms)
        self.share = {room: room.weight / total for room in rooms}
        self._rooms = [*rooms, *rooms[-1:]]  # Rounding may leave the last total just below 1.
        self._totals = [total * 2**32 for total in accumulate(self.share.values())]
        shares = sorted(self.share.values())
        smallest = min((room.area for room in rooms), default=0)
        self.hard_to_keep_apart = frozenset(
            room
            for room, share in self.share.items()
            if (share > _LARGE_SHARE and share > shares[-2:][0]) or room.area > _LARGE * smallest
        )
        """The rooms that may not reach their share unless they lie beside their twins: the
        commonest one, and those that need much more space than others."""

    def draw(self, chance: Chance) -> Template:
        return self._rooms[bisect_right(self._totals, chance.bits())]


class WeightedChoice(Generic[Choice]):
    """The ways to fill one position, such as variants with a door that fits there.

    `pool` is all the rooms that share such positions. One that cannot fill this position still has
    its turn among the `rooms`, and takes it at a later one.
    """

    def __init__(self, choices: Sequence[Choice], pool: Iterable[Template] = ()) -> None:
        self.choices, self._pool = choices, pool
        self.of_room: dict[Template, list[Choice]] = {}
        for choice in choices:
            self.of_room.setdefault(choice.template, []).append(choice)

    @cached_property
    def rooms(self) -> RoomShares:
        pool = dict.fromkeys([*self._pool, *self.of_room])
        least = NOTICEABLE_SHARE * fsum(room.weight for room in pool)
        return RoomShares([room for room in pool if room in self.of_room or room.weight > least])

    def draw(self, chance: Chance) -> Choice:
        """One choice by weight, with no thought of its neighbours or of other positions."""
        totals = self._totals
        return self.choices[bisect_right(totals, chance.bits() * 2.0**-32 * totals[-1])]

    @cached_property
    def _totals(self) -> list[float]:
        return list(accumulate(shares(self.choices)))
