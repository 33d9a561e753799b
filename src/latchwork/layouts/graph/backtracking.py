"""Choosing which rooms to remove when a node finds no place.

A room's cost is the work that it took to place, and all that depends on it is removed with it. A
node may spend about as much as its failures have cost so far: mostly little, and sometimes a lot.
So a small mistake is repaired on the spot, and a deep one before long.
"""

from collections.abc import Iterable

from latchwork.chance import Chance
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps

NEVER_REMOVED = 1 << 60
"""A cost that no node can pay."""
_LEAST_COST = 8
_TRIES_TO_SPEND = 3
_BLOCKERS_COMPARED = 4
_CLEAR_PLACE, _BLAME_A_BLOCKER = 0.25, 0.15
"""The chances of clearing a blocked place, and else of going back from a blocker, not a host."""
_GO_BACK, _GO_FAR_BACK, _BY_ANY_HOST = 0.3, 0.8, 0.3
"""The chances of going one more room back, at most failures and at each fourth; and by any host."""


class Backtracker:
    """`failures` counts the failures of each ear, and of each node that is in no ear."""

    def __init__(self, steps: PlacementSteps, layout: PartialLayout, chance: Chance) -> None:
        self._steps, self._layout, self._chance = steps, layout, chance
        self.failures: dict[int, int] = {}
        size = len(steps.order)
        self.costs = [_LEAST_COST] * size
        # The work and the failures of each ear since it was last complete.
        self._work, self._streak = [0] * size, [0] * size

    def note(self, step: PlacementStep, work: int, *, failed: bool) -> None:
        ear = step.ear
        self._work[ear] += work
        if failed:
            self.failures[ear] = self.failures.get(ear, 0) + 1
            self._streak[ear] += 1
        elif step.node == ear:
            self.costs[ear] = _LEAST_COST + self._work[ear]
            self._work[ear] = self._streak[ear] = 0

    def blockers(self, step: PlacementStep) -> list[int]:
        """The cheapest rooms that were in a node's way, if any can go and leave it its hosts."""
        best: list[int] = []
        if self._layout.blockers and self._chance.happens(_CLEAR_PLACE):
            most, needed = self._allowance(step), {step.node, *self._steps.needs[step.node]}
            choices = dict.fromkeys(map(tuple, self._layout.blockers))
            for nodes in self._chance.sample(choices, _BLOCKERS_COMPARED):
                removed, cost = self.with_dependents(nodes, most)
                if removed and needed.isdisjoint(removed):
                    best, most = removed, cost - 1
        return best

    def supports(self, step: PlacementStep) -> list[int]:
        """Some of what a node depends on, or of what was in its way, from a random depth."""
        chance, needs, most = self._chance, self._steps.needs, self._allowance(step)
        node = step.node
        removed: list[int] = []
        if self._layout.blockers and chance.happens(_BLAME_A_BLOCKER):
            blocker = chance.pick(chance.pick(self._layout.blockers))
            if blocker != node:
                removed, _ = self.with_dependents([blocker], most)
                node = blocker if removed else node
        go_back = _GO_BACK if self.failures[step.ear] % 4 else _GO_FAR_BACK
        while needs[node] and (not removed or chance.happens(go_back)):
            node = chance.pick(needs[node]) if chance.happens(_BY_ANY_HOST) else needs[node][0]
            more, _ = self.with_dependents([*removed, node], most)
            if not more:
                break
            removed = more
        return removed

    def with_dependents(
        self, nodes: Iterable[int], most: int = NEVER_REMOVED
    ) -> tuple[list[int], int]:
        """These nodes and all that depends on them, with the cost; or none if that is too high."""
        rooms, dependents, costs = self._layout.rooms, self._steps.dependents, self.costs
        queue, cost = list(dict.fromkeys(nodes)), 0
        seen = set(queue)
        for node in queue:
            cost += costs[node]
            if cost > most:
                return [], cost
            for other in dependents[node]:
                if other in rooms and other not in seen:
                    seen.add(other)
                    queue.append(other)
        return queue, cost

    def _allowance(self, step: PlacementStep) -> int:
        """The work of a few tries, times 1, 2, 1, 4, 1, 2, 1, 8 and so on."""
        ear = step.ear
        return _TRIES_TO_SPEND * ruler(self.failures[ear]) * self._work[ear] // self._streak[ear]


def ruler(number: int) -> int:
    """The largest power of two that divides a number: 1, 2, 1, 4, 1, 2, 1, 8 and so on."""
    return number & -number
