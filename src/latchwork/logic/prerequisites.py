"""What a player must have had in order to get to each place.

A lock is *needed* for a place if the place is out of reach while that lock stays shut. The search
is generous to the player: keys never run out, a switch can be on and off at once, and what is
found anywhere counts everywhere. So a lock that it calls needed is needed in every real play.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from functools import reduce
from operator import and_, or_

from latchwork.bitsets import at_least
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS, All, Has, Off, Requirement, names_of

LockId = str | KeyCost | frozenset[str | KeyCost]
"""The name of an item or a switch, a door that takes a key, or several that are shut together."""

_NONE_SHUT = 1


class Prerequisites:
    """One search for each of the `locks` with that lock shut, and one with none shut.

    They all run at once. Each has a bit, and a place keeps the bits of the searches that reach it.
    """

    def __init__(self, network: Network, locks: Iterable[LockId]) -> None:
        self._bits = {lock: 2 << number for number, lock in enumerate(dict.fromkeys(locks))}
        self._all = (2 << len(self._bits)) - 1
        self._shut_in: defaultdict[str | KeyCost, int] = defaultdict(int)
        for lock, bit in self._bits.items():
            for part in lock if isinstance(lock, frozenset) else (lock,):
                self._shut_in[part] |= bit
        self._region = network.regions.of
        self._reached = [0] * network.size
        self._copies: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)
        """For each copy of an item or switch, the searches that have found it."""
        self._search(network)

    def needed(self, places: Iterable[int]) -> list[LockId]:
        """The locks without which none of these places is reached: all, if none ever is."""
        searches = self._searches_at(places)
        return [lock for lock, bit in self._bits.items() if not searches & bit]

    def reaches(self, places: Iterable[int]) -> bool:
        return bool(self._searches_at(places) & _NONE_SHUT)

    def _searches_at(self, places: Iterable[int]) -> int:
        return reduce(or_, [self._reached[self._region[place]] for place in places], 0)

    def _search(self, network: Network) -> None:
        (region, leaving), reached, pickups = network.regions, self._reached, network.things
        readers: defaultdict[str, dict[Arc, None]] = defaultdict(dict)
        """For each item or switch, the arcs that some search could not pass for lack of it."""
        todo: deque[Arc] = deque()

        def enter(target: int, searches: int) -> None:
            reached[target] |= searches
            if target != network.goal:
                todo.extend(leaving.get(target, ()))
            for copy, name in pickups.get(target, ()):
                copies = self._copies[name]
                finders = searches & ~self._shut_in.get(name, 0)
                copies[copy] = copies.get(copy, 0) | finders
                todo.extend(readers.pop(name, ()))

        enter(region[network.start], self._all)
        while todo:
            arc = todo.popleft()
            target = region[arc.target]
            searches = arrived = reached[region[arc.source]] & ~reached[target]
            if searches and arc.needs is not ALWAYS:
                searches &= self._meeting(arc.needs)
            if searches and arc.key_cost:
                for cost in arc.key_costs:
                    searches &= self._meeting(Has(cost.spends)) & ~self._shut_in.get(cost, 0)
            if searches != arrived:
                for name in (*names_of(arc.needs), *(cost.spends for cost in arc.key_costs)):
                    readers[name][arc] = None
            if searches:
                enter(target, searches)

    def _meeting(self, needs: Requirement) -> int:
        """The searches in which a requirement can be met."""
        if isinstance(needs, Off):
            return self._all
        if isinstance(needs, Has):
            return at_least(needs.count, self._copies[needs.name].values())
        parts = map(self._meeting, needs.parts)
        return reduce(and_, parts, self._all) if isinstance(needs, All) else reduce(or_, parts, 0)
