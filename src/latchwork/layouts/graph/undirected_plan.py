"""A plan in the form that the layout needs: numbered nodes, and one passage per joined pair."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from latchwork.errors import Failure, Impossible
from latchwork.graphs import distances, neighbours, reached
from latchwork.kit import ORDINARY
from latchwork.logic.plan import Edge, Plan
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, any_of
from latchwork.phrases import listing
from latchwork.tables import Data

_FREE = (None, None)
"""The `door` and `spends` of an edge that costs nothing."""


class PlanPassage(NamedTuple):
    """What it takes to go from node `a` to node `b` and back, and what opening the door uses up."""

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


OPEN = PassageEnd()


class DoorLabel(NamedTuple):
    """The `kind` and the `data` of a passage's edges."""

    kind: str | None
    data: Data | None


class UndirectedPlan:
    """Raises `Impossible`, naming the nodes, for whatever one door cannot express.

    A node's passage ends are numbered by their index in `neighbours[node]` and `ends[node]`.
    `labels` are by the two nodes of the first edge that has one.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, numbers = plan, plan.numbers
        self.names = [node.id for node in plan.nodes]
        self.start, self.goal = numbers[plan.start], numbers[plan.goal]
        self._edges: defaultdict[tuple[int, int], list[Edge]] = defaultdict(list)
        self.labels: dict[tuple[int, int], DoorLabel] = {}
        for edge in plan.edges:
            if edge.source == edge.target:
                raise Impossible(Failure("graph.self_edge", node=edge.source))
            if edge.requirement is not NEVER:
                self._edges[numbers[edge.source], numbers[edge.target]].append(edge)
                if edge.kind or edge.data is not None:
                    self._label(numbers[edge.source], numbers[edge.target], edge)
        self.pairs = [(a, b) for a, b in self._edges if a < b or (b, a) not in self._edges]
        self.neighbours = neighbours(len(plan.nodes), self.pairs)
        self._refuse_shared_doors()
        self.passages = [self._passage(a, b) for a, b in self.pairs]
        self.ends: list[list[PassageEnd]] = [[] for _ in plan.nodes]
        for a, b, forward, back, spends in self.passages:
            self.ends[a].append(PassageEnd(forward, back, spends))
            self.ends[b].append(PassageEnd(back, forward, spends))

    @cached_property
    def depths(self) -> dict[int, int]:
        """How many passages lie between the start and each node, nearest first."""
        return distances(self.start, self.neighbours.__getitem__)

    @cached_property
    def locked(self) -> list[PlanPassage]:
        """The passages that are not open both ways."""
        return [passage for passage in self.passages if passage[2:] != OPEN]

    def end(self, node: int, toward: int) -> int:
        """The number of a node's end of its passage to a neighbour."""
        return self.neighbours[node].index(toward)

    def role(self, node: int) -> str:
        usual = "start" if node == self.start else "goal" if node == self.goal else ORDINARY
        return self.plan.nodes[node].role or usual

    def named(self, nodes: Iterable[int], most: int = 6) -> str:
        return listing((repr(self.names[node]) for node in nodes), most)

    def _label(self, a: int, b: int, edge: Edge) -> None:
        pair = (b, a) if (b, a) in self.labels else (a, b)
        kind, data = self.labels.get(pair, (None, None))
        if kind and edge.kind and kind != edge.kind:
            raise Impossible(Failure("graph.kinds_differ", nodes=self.named(pair)))
        data = edge.data if data is None else (edge.data or {}) | data
        self.labels[pair] = DoorLabel(kind or edge.kind, data)

    def _passage(self, a: int, b: int) -> PlanPassage:
        there, back = self._edges[a, b], self._edges.get((b, a), [])
        needs = [any_of(*(edge.requirement for edge in edges)) for edges in (there, back)]
        costs = [{(edge.door, edge.spends) for edge in edges} for edges in (there, back)]
        paid = (costs[0] | costs[1]) - {_FREE}
        if not paid:
            return PlanPassage(a, b, needs[0], needs[1], None)
        # A door is paid for from either side, unless one side is only ever the way back.
        for cost, source, target in zip(costs, (a, b), (b, a), strict=True):
            is_way_back = cost == {_FREE} and self._only_through(target, source)
            if len(paid) > 1 or not (cost <= paid or is_way_back):
                raise Impossible(Failure("graph.edges_differ", nodes=self.named([a, b])))
        [(_, spends)] = paid
        return PlanPassage(a, b, needs[0], needs[1], spends)

    def _only_through(self, before: int, node: int) -> bool:
        """Whether every play that comes to `node` has come to it from `before`."""

        def onward(a: int) -> list[int]:
            targets = (b for b in self.neighbours[a] if (a, b) in self._edges)
            return [b for b in targets if (a, b) != (before, node)]

        return node not in reached([self.start], onward)

    def _refuse_shared_doors(self) -> None:
        pair_of: dict[str, list[int]] = {}
        for pair, edges in self._edges.items():
            for door in filter(None, (edge.door for edge in edges)):
                first = pair_of.setdefault(door, sorted(pair))
                if first != sorted(pair):
                    pairs = {"first": self.named(first), "second": self.named(pair)}
                    raise Impossible(Failure("graph.shared_door", (), door=door, **pairs))
