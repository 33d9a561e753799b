"""Whether a player can always get back to the start, whatever they have skipped.

A player who goes on long enough, and turns switches only on, ends in a part of the network that
they cannot leave, with all that lies there. A walk from any of its regions stays inside it.
If that part did not hold the start, the player came into it by some arc, for the last time.
So it is enough that a walk can undo each arc, with what is known of those who cross it.
"""

from collections.abc import Collection, Iterator

from latchwork.graphs import reached
from latchwork.logic.budget import Budget
from latchwork.logic.network import KeyCost, Network
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import ALWAYS, Has, names_of
from latchwork.logic.walk import Knowledge, Known, Walk

Lock = str | KeyCost


class WaysBack:
    def __init__(
        self, network: Network, knowledge: Knowledge, budget: Budget, without: Collection[str]
    ) -> None:
        self._network, self._knowledge, self._budget = network, knowledge, budget
        self._without = without
        self._homeward = {network.regions.of[network.start]}
        """The regions from which every player can get back to the start."""
        self._assumed: list[tuple[int, frozenset[Lock]]] = []
        """Regions, each with some locks of which all who get there must have opened one."""

    def lead_from(self, regions: Collection[int]) -> bool:
        """Whether that can be shown for a player who stays in some regions, nearest first."""
        network, homeward = self._network, self._homeward
        region_of, leaving = network.regions
        for region in regions:
            if region != network.goal and self._gets_back(region, self._knowledge.entering[region]):
                homeward.add(region)
        doubtful = {*regions} - homeward - {network.goal}
        for source in regions if doubtful else ():
            for arc in leaving.get(source, ()) if source != network.goal else ():
                target, known = region_of[arc.target], self._knowledge.after(source, arc)
                if target in doubtful and not self._can_undo(source, target, known):
                    return False
        if not self._assumed:
            return True
        needs = Prerequisites(network, (locks for _, locks in self._assumed))
        return all(locks in needs.needed([region]) for region, locks in self._assumed)

    def _can_undo(self, source: int, target: int, known: Known) -> bool:
        if source == target or self._gets_back(target, known, source):
            return True
        if locks := [*self._locks_in_the_way(source, target, known)]:
            self._assumed.append((source, frozenset([*locks, *self._without])))
            return True
        return self._is_last_stretch(target, known)

    def _gets_back(self, region: int, known: Known, source: int | None = None) -> bool:
        """Whether a walk from a region gets to the `source`, or to one that is homeward."""
        (region_of, leaving), homeward = self._network.regions, self._homeward
        if region in homeward:
            return True
        for arc in leaving.get(region, ()):  # Most ways back are one step.
            is_back = region_of[arc.target] in homeward or region_of[arc.target] == source
            is_open = is_back and (arc.needs is ALWAYS or arc.needs in known)
            if is_open and (not arc.key_cost or known.issuperset(arc.key_costs)):
                return True
        walk = Walk(self._network, known, self._without)
        return walk.spread(region, self._budget, homeward) or source in walk.seen

    def _locks_in_the_way(self, source: int, target: int, known: Known) -> Iterator[Lock]:
        """The items and doors of which any one would let a walk get back."""
        walk = Walk(self._network, known, self._without)
        walk.spread(target, self._budget)
        names = {name for arc in walk.blocked for name in names_of(arc.needs)}
        for name in sorted(names.difference(self._network.toggles.values(), self._without)):
            if self._gets_back(target, known | {Has(name)}, source):
                yield name
        for door in dict.fromkeys(door for arc in walk.blocked for door in arc.key_costs):
            if self._gets_back(target, known | {door}, source):
                yield door

    def _is_last_stretch(self, region: int, known: Known) -> bool:
        """No way back is needed where there is nothing left to take or to pay, only to win."""
        network, (region_of, leaving) = self._network, self._network.regions

        def onward(each: int) -> list[int]:
            return [region_of[arc.target] for arc in leaving.get(each, ()) if each != network.goal]

        beyond = reached([region], onward) - {network.goal}
        self._budget.spend(len(beyond))
        has_doors = any(arc.key_cost for each in beyond for arc in leaving.get(each, ()))
        if has_doors or not beyond.isdisjoint(network.things):
            return False
        return Walk(network, known, self._without).spread(region, self._budget, [network.goal])
