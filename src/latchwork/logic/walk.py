"""A flood of a network's regions, by a player who takes every item and turns every switch on."""

from collections.abc import Collection, Container, Hashable

from latchwork.logic.budget import Budget
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS, Has, Requirement

Known = frozenset[Requirement | KeyCost]
"""Requirements that are met, and doors that are paid for."""
NOTHING: Known = frozenset()


class Walk:
    """The regions `seen` by a player of whom something is `known`, and the arcs that `blocked` it.

    It pays for no door, and leaves the items that it is to go `without`. It forgets where the
    player stands, which is right only where there is a way back.
    """

    def __init__(self, network: Network, known: Known, without: Container[str]) -> None:
        self._network, self.known, self._without = network, known, without
        self.seen: dict[int, None] = {}
        self.blocked: list[Arc] = []
        self._copies: set[Hashable] = set()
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

    def unpaid(self) -> list[tuple[KeyCost, ...]]:
        """The doors of each arc that lacks only payment."""
        held, arcs = self._held, [arc for arc in self.blocked if arc.key_cost]
        return [arc.key_costs for arc in arcs if arc.needs is ALWAYS or arc.needs.met(held)]

    def can_pay(self, doors: Collection[KeyCost]) -> bool:
        spent = self._spent + [door.spends for door in doors if door not in self.known]
        return all(spent.count(item) <= self._found.get(item, 0) for _, item in doors)

    def paying(self, doors: Collection[KeyCost], budget: Budget) -> "Walk":
        """A longer walk that has also paid for some doors."""
        budget.spend(len(self.seen) // 4)
        other = Walk(self._network, NOTHING, self._without)
        other.known = self.known.union(doors)
        other._spent = self._spent + [door.spends for door in doors if door not in self.known]
        other.seen, other.blocked, other._held = {**self.seen}, [*self.blocked], {**self._held}
        other._copies, other._found = {*self._copies}, {**self._found}
        other.spread(None, budget)
        return other

    def _enter(self, region: int, todo: list[Arc]) -> None:
        network = self._network
        self.seen[region] = None
        if region == network.goal:
            return
        for copy, name in network.things.get(region, ()):
            if copy not in self._copies and name not in self._without:
                self._copies.add(copy)
                self._found[name] = count = self._found.get(name, 0) + 1
                self._held[name] = max(self._held.get(name, 0), count)
                todo += self.blocked
                self.blocked.clear()
        todo += network.regions.leaving.get(region, ())
