"""The short proof, for a network in which the player can always get back to the start.

There it does no harm to skip an item or to leave a switch off: the player goes back, and collects
all that is in reach. So plays differ only in the key doors that they have paid for, and a `Walk`
says where each gets. Most generated levels are like that. For any other, this gives no answer.
"""

from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from latchwork.graphs import Matching
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.network import KeyCost, Network
from latchwork.logic.requirements import ALWAYS, Has, Off, Requirement, terms
from latchwork.logic.walk import Knowledge, Known, Walk
from latchwork.logic.ways_back import WaysBack

_STEPS, _STEPS_FOR_AN_ARC = 1000, 40
"""Beyond these, the full proof is likely to be the shorter one."""
_FEW_DOORS = 3
"""Each set of so few is tried sooner than their keys are matched to them."""


class Reach(NamedTuple):
    """The `regions` that some play reaches, and whether every play can still win."""

    regions: Collection[int]
    always_wins: bool


def reach_if_reversible(
    network: Network, budget: int, without: Collection[str] = (), until: Collection[int] = ()
) -> Reach | None:
    """The exact answer for a player who goes `without` some items, if this proof can give it.

    It stops early, with a part of the answer, once it has got to a region in `until`.
    """
    side_steps = _side_steps(network)
    if side_steps is None or network.start == network.goal:
        return None
    work = Budget(min(budget, _STEPS + _STEPS_FOR_AN_ARC * len(network.arcs)))
    with suppress(BudgetSpent):
        spending, regions, always_wins = _Spending(network, work, without), dict[int, None](), True
        for walk in spending.longest_walks(regions):
            regions |= walk.seen
            always_wins &= network.goal in walk.seen
            if not regions.keys().isdisjoint(until):
                break
        if WaysBack(network, spending.knowledge, work, without).lead_from(regions):
            return Reach({*regions, *(b for a, b in side_steps if a in regions)}, always_wins)
    return None


class _Spending:
    """The ways in which a player can spend keys."""

    def __init__(self, network: Network, budget: Budget, without: Collection[str]) -> None:
        self._network, self._budget, self._without = network, budget, without
        self._start = network.regions.of[network.start]
        self._doors = {door for arc in network.arcs if arc.key_cost for door in arc.key_costs}
        self._fullest = self._walk(self._start, frozenset(self._doors))
        """As if keys never ran out."""
        had = frozenset(Has(name) for name in network.has if name not in without)
        self.knowledge = Knowledge(network, self._fullest.seen, had, budget)

    def longest_walks(self, seen: Collection[int]) -> Iterator[Walk]:
        """The walks that can pay for no more doors, for each way of spending keys.

        Once the caller has `seen` all that any could see, those that are sure to win are dropped.
        """
        goal, size = self._network.goal, len(self._fullest.seen)
        least = self._fullest if not self._doors else None
        if len(self._doors) > _FEW_DOORS:
            least = self._with_own_keys()
        if least and len(least.seen) == size:
            yield least
            return
        todo: list[tuple[Walk, Collection[KeyCost]]] = [(self._walk(self._start, frozenset()), ())]
        tried, all_win = set[Known](), least and goal in least.seen
        while todo:
            walk, doors = todo.pop()
            is_settled = len(seen) == size and (all_win or goal in walk.seen)
            if not is_settled and (known := walk.known.union(doors)) not in tried:
                tried.add(known)
                walk = walk.paying(doors, self._budget) if doors else walk
                choices = walk.affordable()
                todo += [(walk, doors) for doors in choices]
                if not choices:
                    yield walk

    def _with_own_keys(self) -> Walk | None:
        """A walk that each of the longest includes, if every door can be given a key of its own.

        That is a key which whoever has paid for the door can get, before it or behind it. So a
        player who can get a door's own key has paid for that door, or still has a key for it.
        """
        matching = Matching[KeyCost, Hashable]()
        if any(matching.add(door, keys) for door, keys in self._keys_once_paid().items()):
            return None
        walk = self._walk(self._start, frozenset())
        while doors := [
            door
            for door, key in matching.assigned.items()
            if key in walk.copies and door not in walk.known
        ]:
            walk = walk.paying(doors, self._budget)
        return walk

    def _keys_once_paid(self) -> dict[KeyCost, list[Hashable]]:
        """For each door, the keys that a player can get whichever way they paid, nearest first."""
        (region_of, leaving), things = self._network.regions, self._network.things
        found: dict[KeyCost, list[Hashable]] = {}
        for source, before in self.knowledge.entering.items():
            for arc in leaving.get(source, ()):
                if unpaid := [door for door in arc.key_costs if door not in before]:
                    known = self.knowledge.after(source, arc)
                    behind = self._walk(region_of[arc.target], known).seen
                    passed = sorted(fact for fact in known if isinstance(fact, int))
                    regions = [r for r in (source, *passed, *behind) if r != self._network.goal]
                    near = [thing for region in regions for thing in things.get(region, ())]
                    for door in unpaid:
                        is_of_use = door.spends not in self._without
                        keys = [copy for copy, name in near if name == door.spends and is_of_use]
                        found[door] = [key for key in found.get(door, keys) if key in keys]
        return found

    def _walk(self, first: int, known: Known) -> Walk:
        walk = Walk(self._network, known, self._without)
        walk.spread(first, self._budget)
        return walk


def _side_steps(network: Network) -> list[tuple[int, int]] | None:
    """The arcs that need a switch to be off, as pairs of regions; None if one of them matters.

    One does not matter if it lies beside its switch, and leads only to an empty place and back.
    """
    (region_of, leaving), things, steps = network.regions, network.things, []
    for region, arcs in leaving.items():
        for arc in arcs:
            if (needs := arc.needs) is ALWAYS or not _needs_off(needs):
                continue
            if not isinstance(needs, Off) or needs.name in network.once or arc.key_cost:
                return None
            target = region_of[arc.target]
            back = [(region_of[each.target], each.is_free) for each in leaving.get(target, ())]
            is_beside = (needs.name, needs.name) in things.get(region, ())
            is_empty = target not in things and target != network.goal
            if not (is_beside and is_empty and back == [(region, True)]):
                return None
            steps.append((region, target))
    return steps


@lru_cache(maxsize=4096)
def _needs_off(needs: Requirement) -> bool:
    return any(isinstance(term, Off) for term in terms(needs))
