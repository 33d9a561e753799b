"""Keeping the doors of a whole plan in the placement state, so that `apart` can look ahead."""

from collections.abc import Sequence
from itertools import pairwise

from latchwork.layouts.graph.placement_steps import GraphPosition, PlacementStep, PlacementSteps
from latchwork.placement.state import PlacementState


class DoorRecord:
    """A passage that is not placed yet is recorded with the fewest corridors that it can have."""

    def __init__(self, steps: PlacementSteps, state: PlacementState) -> None:
        self._undirected, self._state = steps.undirected, state
        self._paths: dict[tuple[int, int], list[GraphPosition]] = {}
        """The positions from a host to a node, both included."""
        for step in steps.order:
            for number, join in enumerate(step.joins):
                self._record(step, number, join.least)
        for portal in steps.undirected.portals:
            state.join(portal.a, portal.b)

    def reset(self, step: PlacementStep) -> None:
        self.set_corridors(step, step.least_corridors)

    def set_corridors(self, step: PlacementStep, counts: Sequence[int]) -> None:
        """Give the joins of a step that is not placed other numbers of corridors."""
        paths = [self._paths[join.host, step.node] for join in step.joins]
        if [len(path) - 2 for path in paths] == list(counts):
            return
        # The state forgets doors only together with a position, so these are recorded afresh.
        state, positions = self._state, [step.node, *(at for path in paths for at in path[1:-1])]
        preassigned = {at: state.room_at[at] for at in positions if at in state.room_at}
        for at in positions:
            state.remove(at)
        for at, template in preassigned.items():
            state.put(at, template)
        for number, count in enumerate(counts):
            self._record(step, number, count)
        for other in self._undirected.by_doors(step.node):
            if other not in step.hosts:
                state.join(step.node, self._paths[step.node, other][1])
        for portal in self._undirected.portals_at.get(step.node, ()):
            state.join(portal.a, portal.b)

    def _record(self, step: PlacementStep, number: int, count: int) -> None:
        host, node = step.joins[number].host, step.node
        self._paths[host, node] = [host, *((node, number, n) for n in range(count)), node]
        for a, b in pairwise(self._paths[host, node]):
            self._state.join(a, b)
