"""Floods of a network's regions: where a player gets, and what is known of whoever is there."""

from collections import deque
from collections.abc import Collection, Container, Hashable
from functools import lru_cache

from latchwork.logic.budget import Budget
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS, All, Has, Requirement, names_of

Known = frozenset[Requirement | KeyCost | int]
"""Requirements that are met, doors that are paid for, and regions with things that were entered."""


class Walk:
    """The regions `seen` by a player of whom something is `known`, and the arcs that `blocked` it.

    It turns every switch on, takes every item but those to go `without`, and pays for no door. It
    forgets where the player stands, which is right only where there is a way back.
    """

    def __init__(self, network: Network, known: Known, without: Container[str]) -> None:
        self._network, self.known, self._without = network, known, without
        self.seen: dict[int, None] = {}
        self.blocked: list[Arc] = []
        self.copies: set[Hashable] = set()
        self._found: dict[str, int] = {}
        self._spent: list[str] = []
        # What is known to be held may be the very copies that are found, so they do not add up.
        self._held: dict[str, int] = {}
        for fact in known:
            if isinstance(fact, Has):
                self._held[fact.name] = max(self._held.get(fact.name, 0), fact.count)

    def spread(self, first: int | None, budget: Budget, ends: Container[int] = ()) -> bool:
        """Enter a region, go on as far as possible, and say whether that is one of the `ends`."""
        region_of, seen, known = self._network.regions.of, self.seen, self.known
        todo, self.blocked, has_ended = self.blocked, [], False
        if first is not None:
            self._enter(first, todo)
        for arc in todo:
            target, needs = region_of[arc.target], arc.needs
            if target in seen and not arc.key_cost:
                continue
            is_met = needs is ALWAYS or needs.met(self._held) or needs in known
            if not is_met or (arc.key_cost and not known.issuperset(arc.key_costs)):
                self.blocked.append(arc)
            elif has_ended := target in ends:
                break
            elif target not in seen:
                self._enter(target, todo)
        budget.spend(len(todo))
        return has_ended

    def affordable(self) -> list[tuple[KeyCost, ...]]:
        """The doors of each arc that lacks only payment, where the keys have been found."""
        held, found, choices = self._held, self._found, []
        for arc in self.blocked:
            if arc.key_cost and (arc.needs is ALWAYS or arc.needs.met(held)):
                price = [door.spends for door in arc.key_costs if door not in self.known]
                spent = self._spent + price
                if all(spent.count(item) <= found.get(item, 0) for item in price):
                    choices.append(arc.key_costs)
        return choices

    def paying(self, doors: Collection[KeyCost], budget: Budget) -> "Walk":
        """A longer walk that has also paid for some doors."""
        budget.spend(len(self.seen) // 4 + len(self.blocked))
        other = Walk(self._network, frozenset(), self._without)
        other.known = self.known.union(doors)
        other._spent = self._spent + [door.spends for door in doors if door not in self.known]
        other.seen, other.blocked, other._held = {**self.seen}, [*self.blocked], {**self._held}
        other.copies, other._found = {*self.copies}, {**self._found}
        other.spread(None, budget)
        return other

    def _enter(self, region: int, todo: list[Arc]) -> None:
        network = self._network
        self.seen[region] = None
        if region == network.goal:
            return
        for copy, name in network.things.get(region, ()):
            if copy not in self.copies and name not in self._without:
                self.copies.add(copy)
                self._found[name] = count = self._found.get(name, 0) + 1
                self._held[name] = max(self._held.get(name, 0), count)
                todo += self.blocked
                self.blocked.clear()
        todo += network.regions.leaving.get(region, ())


class Knowledge:
    """What is known of all who are `entering` each of some regions, and of all who cross an arc."""

    def __init__(
        self, network: Network, regions: Container[int], had: Known, budget: Budget
    ) -> None:
        (region_of, leaving), switches = network.regions, dict[int, set[str]]()
        for place, name in network.toggles.items():
            switches.setdefault(region_of[place], set()).add(name)
        self.entering = entering = {region_of[network.start]: had}
        self._leaving: dict[int, Known] = {}
        todo = deque(entering)
        while todo:
            known = entering[region := todo.popleft()]
            if own := switches.get(region):  # The player may turn them off again.
                needs = (fact for fact in known if isinstance(fact, Requirement))
                known = known.difference(each for each in needs if own & names_of(each))
            self._leaving[region] = known | {region} if region in network.things else known
            budget.spend(len(arcs := leaving.get(region, ())))
            for arc in arcs:
                if (target := region_of[arc.target]) in regions and target != network.goal:
                    old, new = entering.get(target), self.after(region, arc)
                    if old is None or not old <= new:
                        entering[target] = new if old is None else old & new
                        todo.append(target)

    def after(self, source: int, arc: Arc) -> Known:
        known = self._leaving[source]
        known = known if arc.needs is ALWAYS else known | _implied(arc.needs)
        return known.union(arc.key_costs) if arc.key_cost else known


@lru_cache(maxsize=4096)
def _implied(needs: Requirement) -> Known:
    """A requirement, and the parts that must be met with it."""
    parts = needs.parts if isinstance(needs, All) else ()
    return frozenset([needs]).union(*map(_implied, parts))
