"""A plan as a builder reads it: numbered nodes, and one passage for each pair that is joined."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from latchwork.errors import Impossible
from latchwork.graphs import distances, neighbours, reached
from latchwork.logic.plan import Edge, Plan
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, any_of
from latchwork.phrases import listing


class PlanPassage(NamedTuple):
    """What it takes to go from node `a` to node `b` and back, and what opening the way uses up."""

    a: int
    b: int
    forward: Requirement
    back: Requirement
    spends: str | None


class PassageEnd(NamedTuple):
    """A passage as one of its two rooms sees it."""

    leaving: Requirement = ALWAYS
    entering: Requirement = ALWAYS
    spends: str | None = None

    def reversed(self) -> "PassageEnd":
        return PassageEnd(self.entering, self.leaving, self.spends)


class UndirectedPlan:
    """Raises `Impossible`, naming the nodes, for whatever one door cannot express.

    A node's passages are numbered by their place in `neighbours[node]` and `ways[node]`.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, numbers = plan, plan.numbers
        self.names = [node.id for node in plan.nodes]
        self.start, self.goal = numbers[plan.start], numbers[plan.goal]
        self._edges: defaultdict[tuple[int, int], list[Edge]] = defaultdict(list)
        for edge in plan.edges:
            if edge.source == edge.target:
                raise Impossible(f"plan: no door can lead from {edge.source!r} to itself")
            if edge.requirement is not NEVER:
                self._edges[numbers[edge.source], numbers[edge.target]].append(edge)
        pairs = [(a, b) for a, b in self._edges if a < b or (b, a) not in self._edges]
        self.neighbours = neighbours(len(plan.nodes), pairs)
        self._refuse_shared_doors()
        self.passages = [self._passage(a, b) for a, b in pairs]
        self.ways: list[list[PassageEnd]] = [[] for _ in plan.nodes]
        for a, b, forward, back, spends in self.passages:
            self.ways[a].append(way := PassageEnd(forward, back, spends))
            self.ways[b].append(way.reversed())

    @cached_property
    def depths(self) -> dict[int, int]:
        """How many passages lie between the start and each node."""
        return distances(self.start, self.neighbours.__getitem__)

    def named(self, nodes: Sequence[int], most: int = 6) -> str:
        return listing((repr(self.names[node]) for node in nodes), most)

    def _passage(self, a: int, b: int) -> PlanPassage:
        there, back = self._edges[a, b], self._edges.get((b, a), [])
        needs = [any_of(*(edge.requirement for edge in edges)) for edges in (there, back)]
        key_costs = [{(edge.door, edge.spends) for edge in edges} for edges in (there, back)]
        paid = (key_costs[0] | key_costs[1]) - {(None, None)}
        if not paid:
            return PlanPassage(a, b, needs[0], needs[1], None)
        # A door takes its price from either side, unless one side is only ever the way back.
        for key_cost, source, target in zip(key_costs, (a, b), (b, a), strict=True):
            way_back = key_cost == {(None, None)} and self._only_through(target, source)
            if len(paid) > 1 or not (key_cost <= paid or way_back):
                raise Impossible(
                    f"plan: the edges between {self.named([a, b])} differ in `door` or `spends`, "
                    "but one door joins two rooms, and is paid for from either side"
                )
        return PlanPassage(a, b, needs[0], needs[1], paid.pop()[1])

    def _only_through(self, gate: int, node: int) -> bool:
        """Whether every play that comes to `node` has come to it from `gate`."""

        def onward(a: int) -> list[int]:
            return [
                b for b in self.neighbours[a] if (a, b) in self._edges and (a, b) != (gate, node)
            ]

        return node not in reached([self.start], onward)

    def _refuse_shared_doors(self) -> None:
        places: dict[str, list[int]] = {}
        for ends, edges in self._edges.items():
            for door in filter(None, (edge.door for edge in edges)):
                if (first := places.setdefault(door, sorted(ends))) != sorted(ends):
                    raise Impossible(
                        f"plan: the door {door!r} lies between {self.named(first)} and also "
                        f"between {self.named(ends)}; give each pair a door of its own"
                    )
