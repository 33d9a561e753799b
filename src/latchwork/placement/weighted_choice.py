"""Drawing among rooms by their weights."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from math import fsum
from typing import Generic, Protocol, TypeVar

from latchwork.chance import Chance
from latchwork.kit import Template

NOTICEABLE_SHARE = 1 / 16
"""A room with a smaller share of the weights cannot miss it by many points."""
OVERDUE, MOST_TURNS_OF_ONE = 2, 4
"""A room that waits with N turns is overdue. Turns past the second limit are lost."""
_COMMON, _VERY_COMMON = 0.3, 0.35
_LARGE, _VERY_LARGE = 1.5, 4
"""A room's area, against the mean of the others."""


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

    __slots__ = ("commonest", "large", "share")

    def __init__(self, rooms: Sequence[Template]) -> None:
        total = fsum(room.weight for room in rooms)
        self.share = {room: room.weight / total for room in rooms}
        very_common = [room for room in rooms if self.share[room] > _VERY_COMMON]
        heaviest = [r for r in very_common if r.weight == max(v.weight for v in very_common)]
        self.commonest = heaviest[0] if len(heaviest) == 1 else None
        """A room that cannot reach its share unless it lies beside its twins."""
        self.large = _large_rooms(self.share)
        """The rooms that may have the same need, for lack of space. Each has the number of turns
        that it must wait before it may lie beside a twin."""


def _large_rooms(share: dict[Template, float]) -> dict[Template, int]:
    area, turns = sum(room.area for room in share), {}
    for room, own in share.items():
        size = room.area * (len(share) - 1) / max(area - room.area, 1)
        if size > _VERY_LARGE:
            turns[room] = OVERDUE if own > _COMMON else MOST_TURNS_OF_ONE
        elif size > _LARGE and own > _COMMON:
            turns[room] = OVERDUE + 1
    return turns


class WeightedChoice(Generic[Choice]):
    """The ways to fill one position, such as variants with a door that fits there.

    `pool` is all the rooms that share such positions. One that cannot fill this position still has
    its turn among the `rooms`, and takes it at a later one. So does one that is `cramped`
    here, unless it has waited long.
    """

    cramped: Container[Template] = ()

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

    @cached_property
    def turns(self) -> tuple[list[tuple[Template, Choice | None]], list[float]]:
        """Each of the `rooms` with each of its choices, or with `None`; and their running totals.

        The totals end at 2³², so that 32 random bits find a turn without any arithmetic.
        """
        turns: list[tuple[Template, Choice | None]] = []
        weights = []
        for room, share in self.rooms.share.items():
            choices: Sequence[Choice | None] = self.of_room.get(room) or (None,)
            turns += [(room, choice) for choice in choices]
            weights += [2**32 * share / len(choices)] * len(choices)
        return turns, [*accumulate(weights[:-1]), 2**32]

    def draw(self, chance: Chance) -> Choice:
        """One choice by weight, with no thought of its neighbours or of other positions."""
        totals = self._totals
        return self.choices[bisect_right(totals, chance.bits() * 2.0**-32 * totals[-1])]

    @cached_property
    def _totals(self) -> list[float]:
        return list(accumulate(shares(self.choices)))
