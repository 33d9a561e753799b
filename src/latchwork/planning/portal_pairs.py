"""Choosing the rooms that further portals join, on any graph of numbered rooms."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.graphs import distances, neighbours
from latchwork.logic.plan import Via

_PAIRS_TRIED, _JUMPS_TRIED = 60, 4
_WORK_TO_TRY, _ROOMS_FOR_ONE_WORK = 8, 8
_ONLY_BY_PIT = 0.5
"""The share of pits that are the only way into their room, where a dead end lies below."""
_LEAST_JUMP = 3
"""By how many doors the depths of a teleporter's ends differ, if the level is large enough."""


class PortalSites(NamedTuple):
    """`hosts` may have any portal, and `landings` only the lower end of a pit that is the way in.

    `below` gives the rooms under a room. No room may come nearer to the start than `least_depths`.
    """

    hosts: Sequence[int]
    landings: Collection[int]
    below: Callable[[int], Iterable[int]]
    least_depths: Mapping[int, int]


class PortalPair(NamedTuple):
    """If it `is_only_way` into room `b`, that room's one door is to lead only out."""

    a: int
    b: int
    is_only_way: bool


class PortalPairs:
    """Each portal closes a loop, so the player can always get back. `work` is what they took."""

    def __init__(
        self,
        size: int,
        edges: Iterable[tuple[int, int]],
        start: int,
        sites: PortalSites,
        chance: Chance,
    ) -> None:
        self._start, self._sites, self._chance = start, sites, chance
        self._beside, self._hosts = neighbours(size, edges), frozenset(sites.hosts)
        self._depths = distances(start, self._beside.__getitem__)
        self._busy: set[int] = set()
        self.work = 0

    def add(self, kind: Via, fits: Callable[[int, int], object]) -> PortalPair | None:
        """A pair that `fits`: one that is good to play if there is one, and else any."""
        wants_dead_end = kind == "pit" and self._chance.happens(_ONLY_BY_PIT)
        tries = [self._into_dead_ends()] * wants_dead_end
        for pairs in (
            *tries,
            self._pairs(kind, is_strict=True),
            self._pairs(kind, is_strict=False),
        ):
            for pair in islice(pairs, _PAIRS_TRIED):
                self.work += _WORK_TO_TRY
                if fits(pair.a, pair.b) and self._joins(pair.a, pair.b):
                    return pair
        return None

    def _into_dead_ends(self) -> Iterator[PortalPair]:
        for a in self._shuffled_hosts():
            for b in self._sites.below(a):
                may_land = b in self._hosts or b in self._sites.landings
                if (
                    may_land
                    and len(self._beside[b]) == 1
                    and b not in (self._start, *self._beside[a])
                ):
                    yield PortalPair(a, b, is_only_way=True)

    def _pairs(self, kind: Via, *, is_strict: bool) -> Iterator[PortalPair]:
        hosts, depths, is_jump = self._shuffled_hosts(), self._depths, kind == "teleporter"
        for a in hosts:
            jumps = (self._chance.pick(hosts) for _ in range(_JUMPS_TRIED))
            for b in jumps if is_jump else self._sites.below(a):
                is_short = is_jump and abs(depths[a] - depths[b]) < _LEAST_JUMP
                is_dull = is_short or a in self._busy or b in self._busy
                is_new = a != b and b not in self._beside[a]
                if is_new and b in self._hosts and not (is_strict and is_dull):
                    yield PortalPair(a, b, is_only_way=False)

    def _shuffled_hosts(self) -> list[int]:
        self.work += len(self._sites.hosts) // _ROOMS_FOR_ONE_WORK
        return self._chance.shuffled(self._sites.hosts)

    def _joins(self, a: int, b: int) -> bool:
        """Add a portal, unless it would bring some room nearer to the start than it may be."""
        beside = self._beside
        self.work += len(beside) // _ROOMS_FOR_ONE_WORK
        beside[a].append(b)
        beside[b].append(a)
        depths, least = distances(self._start, beside.__getitem__), self._sites.least_depths
        if any(depths[room] < min(least[room], self._depths[room]) for room in least):
            beside[a].pop()
            beside[b].pop()
            return False
        self._depths = depths
        self._busy.update((a, b))
        return True


def no_place_for_portal(kind: Via, kinds: Sequence[Via]) -> Setback:
    return Setback(Failure("planning.no_place_for_portal", kind=kind, count=kinds.count(kind)))
