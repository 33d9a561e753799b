"""The short proof, for a network in which the player can always get back to the start.

There it does no harm to skip an item or to leave a switch off: the player goes back, and collects
all that is in reach. So plays differ only in the key doors that they have paid for, and a `Walk`
says where each gets. Most generated levels are like that. For any other, this gives no answer.
"""

from collections import deque
from collections.abc import Collection, Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.network import KeyCost, Network
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import ALWAYS, All, Has, Off, Requirement, names_of, terms
from latchwork.logic.walk import NOTHING, Known, Walk

_STEPS, _STEPS_FOR_AN_ARC = 1000, 40
"""Beyond these, the full proof is likely to be the shorter one."""


class Reach(NamedTuple):
    """The `regions` that some play reaches, and whether every play can still win."""

    regions: Collection[int]
    always_wins: bool


def reach_if_reversible(
    network: Network, budget: int, without: Container[str] = (), until: Collection[int] = ()
) -> Reach | None:
    """The exact answer for a player who goes `without` some items, if this proof can give it.

    It stops early, with a part of the answer, once it has got to a region in `until`.
    """
    work = Budget(min(budget, _STEPS + _STEPS_FOR_AN_ARC * len(network.arcs)))
    side_steps = _side_steps(network)
    if side_steps is None or network.start == network.goal:
        return None
    regions: dict[int, None] = {}
    always_wins = True
    try:
        for walk in _longest_walks(network, work, without):
            regions |= walk.seen
            always_wins &= network.goal in walk.seen
            if not regions.keys().isdisjoint(until):
                break
        if not _WaysBack(network, regions, work, without).exist():
            return None
    except BudgetSpent:
        return None
    return Reach({*regions, *(b for a, b in side_steps if a in regions)}, always_wins)


def _longest_walks(network: Network, budget: Budget, without: Container[str]) -> Iterator[Walk]:
    """The walks that can pay for no more doors, for each way of spending keys.

    Once a walk has paid for every door, no other sees more. Then those that have won are dropped.
    """
    first = Walk(network, NOTHING, without)
    first.spread(network.regions.of[network.start], budget)
    todo, tried, has_seen_all = [first], set[Known](), False
    while todo:
        walk = todo.pop()
        if has_seen_all and network.goal in walk.seen:
            continue
        unpaid = walk.unpaid()
        has_seen_all |= not unpaid
        if not (choices := list(filter(walk.can_pay, unpaid))):
            yield walk
        budget.spend(len(unpaid) * len(walk.known))
        for doors in choices:
            if (paid := walk.known.union(doors)) not in tried:
                tried.add(paid)
                todo.append(walk.paying(doors, budget))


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


class _WaysBack:
    """Shows that each of some regions leads to an earlier one, for whoever is in it.

    A player who goes on long enough ends in a part that they cannot leave, with all that lies
    there. A walk from any of its regions stays inside it. So that part holds the start.
    """

    def __init__(
        self, network: Network, regions: Collection[int], budget: Budget, without: Container[str]
    ) -> None:
        self._network, self._regions, self._budget = network, regions, budget
        self._without, self._earlier = without, {network.regions.of[network.start]}

    def exist(self) -> bool:
        network, earlier, known = self._network, self._earlier, self._known()
        region_of, leaving = network.regions
        doubts: dict[int, frozenset[str | KeyCost]] = {}
        for region in self._regions:
            if region in earlier or region == network.goal:
                continue
            for arc in leaving.get(region, ()):
                is_open = arc.needs is ALWAYS or arc.needs in known[region]
                if is_open and not arc.key_cost and region_of[arc.target] in earlier:
                    break
            else:
                walk = Walk(network, known[region], self._without)
                if not walk.spread(region, self._budget, earlier):
                    if locks := frozenset(self._locks_in_the_way(region, walk)):
                        doubts[region] = locks
                    elif self._is_last_stretch(region, walk):
                        continue
                    else:
                        return False
            earlier.add(region)
        if not doubts:
            return True
        needs = Prerequisites(network, doubts.values())
        return all(locks in needs.needed([region]) for region, locks in doubts.items())

    def _locks_in_the_way(self, region: int, walk: Walk) -> Iterator[str | KeyCost]:
        """The items and doors of which any one would let a walk get back."""
        names = {name for arc in walk.blocked for name in names_of(arc.needs)}
        items = sorted(names.difference(self._network.toggles.values()))
        doors = dict.fromkeys(door for arc in walk.blocked for door in arc.key_costs)
        locks: list[str | KeyCost] = [*items, *doors]
        for lock in locks:
            if lock not in self._without:
                known = walk.known | {Has(lock) if isinstance(lock, str) else lock}
                further = Walk(self._network, known, self._without)
                if further.spread(region, self._budget, self._earlier):
                    yield lock

    def _is_last_stretch(self, region: int, walk: Walk) -> bool:
        """A region needs no way back if it leads to the goal, and has nothing to take or pay."""
        network = self._network
        has_doors = any(arc.key_cost for arc in network.regions.leaving.get(region, ()))
        return network.goal in walk.seen and region not in network.things and not has_doors

    def _known(self) -> dict[int, Known]:
        """What is true of all who enter each region. A switch is forgotten where it lies."""
        network, switches = self._network, dict[int, set[str]]()
        region_of, leaving = network.regions
        for place, name in network.toggles.items():
            switches.setdefault(region_of[place], set()).add(name)
        had: Known = frozenset(Has(name) for name in network.has if name not in self._without)
        known, todo = dict.fromkeys(self._earlier, had), deque(self._earlier)
        while todo:
            before = known[region := todo.popleft()]
            if own := switches.get(region):
                before = frozenset(
                    f for f in before if isinstance(f, KeyCost) or own.isdisjoint(names_of(f))
                )
            self._budget.spend(len(arcs := leaving.get(region, ())))
            for arc in arcs:
                if (target := region_of[arc.target]) in self._regions and target != network.goal:
                    after = before if arc.needs is ALWAYS else before | _implied(arc.needs)
                    after = after.union(arc.key_costs) if arc.key_cost else after
                    if target not in known or not known[target] <= after:
                        known[target] = after & known.get(target, after)
                        todo.append(target)
        return known


@lru_cache(maxsize=4096)
def _needs_off(needs: Requirement) -> bool:
    return any(isinstance(term, Off) for term in terms(needs))


@lru_cache(maxsize=4096)
def _implied(needs: Requirement) -> Known:
    """A requirement, and the parts that must be met with it."""
    parts = needs.parts if isinstance(needs, All) else ()
    return frozenset([needs]).union(*map(_implied, parts))
