"""Choosing which rooms to take down when a node finds no place.

A room's price is the work that it took to place, and it falls with all that stands on it. A node
may spend about as much as its failures have cost so far: mostly little, and now and then a great
deal. So a small mistake is mended on the spot, and a deep one before long.
"""

from collections import Counter
from collections.abc import Iterable

from latchwork.chance import Chance
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps

PRICELESS = 1 << 60
_LEAST_PRICE = 8
_TRIES_TO_SPEND = 3
_BLOCKERS_PRICED = 4
_EVICT, _BLAME_A_BLOCKER = 0.25, 0.15
"""The chances of clearing a blocked place, and else of going back from a blocker, not a host."""
_CLIMB, _CLIMB_FAR, _SIDESTEP = 0.3, 0.8, 0.3
"""The chances of going one more room back, at most failures and at each fourth; and by any host."""


class Backtracker:
    """`failures` counts the failures of each ear, or node that is in none."""

    def __init__(self, jobs: PlacementSteps, layout: PartialLayout, chance: Chance) -> None:
        self._jobs, self._layout, self._chance = jobs, layout, chance
        self.failures = Counter[int]()
        size = len(jobs.order)
        self.prices = [_LEAST_PRICE] * size
        # The work and the failures of each ear since it last stood whole.
        self._work, self._streak = [0] * size, [0] * size

    def note(self, job: PlacementStep, work: int, *, failed: bool) -> None:
        ear = job.step.ear
        self._work[ear] += work
        if failed:
            self.failures[ear] += 1
            self._streak[ear] += 1
        elif job.step.node == ear:
            self.prices[ear] = _LEAST_PRICE + self._work[ear]
            self._work[ear] = self._streak[ear] = 0

    def blockers(self, job: PlacementStep) -> list[int]:
        """The cheapest rooms that were in a node's way, if any can go and leave it its hosts."""
        best: list[int] = []
        if self._layout.blockers and self._chance.happens(_EVICT):
            most, needed = self._allowance(job), {job.step.node, *self._jobs.needs[job.step.node]}
            choices = dict.fromkeys(map(tuple, self._layout.blockers))
            for nodes in self._chance.sample(choices, _BLOCKERS_PRICED):
                doomed, price = self.falling(nodes, most)
                if doomed and needed.isdisjoint(doomed):
                    best, most = doomed, price - 1
        return best

    def supports(self, job: PlacementStep) -> list[int]:
        """Some of what a node hangs on, or of what was in its way, from a random depth."""
        chance, needs, most = self._chance, self._jobs.needs, self._allowance(job)
        victim = job.step.node
        doomed: list[int] = []
        if self._layout.blockers and chance.happens(_BLAME_A_BLOCKER):
            blocker = chance.pick(chance.pick(self._layout.blockers))
            if blocker != victim and (doomed := self.falling([blocker], most)[0]):
                victim = blocker
        climb = _CLIMB if self.failures[job.step.ear] % 4 else _CLIMB_FAR
        while needs[victim] and (not doomed or chance.happens(climb)):
            victim = chance.pick(needs[victim]) if chance.happens(_SIDESTEP) else needs[victim][0]
            if not (more := self.falling([*doomed, victim], most)[0]):
                break
            doomed = more
        return doomed

    def falling(self, nodes: Iterable[int], most: int = PRICELESS) -> tuple[list[int], int]:
        """These nodes and all that stands on them, with the price; or none if that is too high."""
        rooms, dependents, prices = self._layout.rooms, self._jobs.dependents, self.prices
        queue, price = list(dict.fromkeys(nodes)), 0
        seen = set(queue)
        for node in queue:
            price += prices[node]
            if price > most:
                return [], price
            for other in dependents[node]:
                if other in rooms and other not in seen:
                    seen.add(other)
                    queue.append(other)
        return queue, price

    def _allowance(self, job: PlacementStep) -> int:
        """The work of a few tries, times 1, 2, 1, 4, 1, 2, 1, 8 and so on."""
        ear = job.step.ear
        failures = self.failures[ear]
        return _TRIES_TO_SPEND * (failures & -failures) * self._work[ear] // self._streak[ear]
