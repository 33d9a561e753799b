"""A plan in the form that the layout needs: numbered nodes, and one passage per joined pair."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, get_args

from latchwork.errors import Failure, Impossible
from latchwork.graphs import DisjointSets, distances, neighbours, reached
from latchwork.kit import ORDINARY
from latchwork.logic.plan import Edge, Plan, Via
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


class PlanPortal(NamedTuple):
    """A passage that has a portal instead of a door. A pit leads down from `a` to `b`."""

    a: int
    b: int
    via: Via
    passage: PlanPassage
    data: Data | None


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

    `pairs`, `passages` and `ends` are those of doors. In `neighbours`, `portals` come last.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, numbers = plan, plan.numbers
        self.names = [node.id for node in plan.nodes]
        self.start, self.goal = numbers[plan.start], numbers[plan.goal]
        self._edges: defaultdict[tuple[int, int, Via | None], list[Edge]] = defaultdict(list)
        self.labels: dict[tuple[int, int], DoorLabel] = {}
        for edge in plan.edges:
            if edge.source == edge.target:
                raise Impossible(Failure("graph.self_edge", node=edge.source))
            if edge.requirement is not NEVER:
                self._edges[numbers[edge.source], numbers[edge.target], edge.via].append(edge)
                if (edge.kind or edge.data is not None) and not edge.via:
                    self._label(numbers[edge.source], numbers[edge.target], edge)
        ways = [(a, b, via) for a, b, via in self._edges if a < b or (b, a, via) not in self._edges]
        self.pairs = [(a, b) for a, b, via in ways if not via]
        joined = self.pairs + [(a, b) for a, b, via in ways if via]
        self.neighbours = neighbours(len(plan.nodes), joined)
        self._refuse_shared_doors()
        self.passages = [self._passage(a, b) for a, b in self.pairs]
        self.portals = [self._portal(a, b, via) for a, b, via in ways if via]
        self.portals_at: dict[int, list[PlanPortal]] = {}
        for portal in self.portals:
            for node in portal.a, portal.b:
                self.portals_at.setdefault(node, []).append(portal)
        self.floors = [node.floor or 0 for node in plan.nodes]
        self.ends: list[list[PassageEnd]] = [[] for _ in plan.nodes]
        for a, b, forward, back, spends in self.passages:
            self.ends[a].append(PassageEnd(forward, back, spends))
            self.ends[b].append(PassageEnd(back, forward, spends))

    @cached_property
    def depths(self) -> dict[int, int]:
        """How many passages lie between the start and each node, nearest first."""
        return distances(self.start, self.neighbours.__getitem__)

    @cached_property
    def depths_with_corridors(self) -> dict[int, int]:
        """The doors and portals from the start to each node, if each door has one corridor."""
        size = len(self.names)
        halves = [(end, n) for n, pair in enumerate(self.pairs, size) for end in pair]
        beside = neighbours(size + len(self.pairs), halves + [(p.a, p.b) for p in self.portals])
        return distances(self.start, beside.__getitem__)

    @cached_property
    def all_passages(self) -> list[PlanPassage]:
        """Those of the doors, and then those of the portals."""
        return [*self.passages, *(portal.passage for portal in self.portals)]

    @cached_property
    def spanning_portals(self) -> list[PlanPortal]:
        """As few as join all nodes, with the doors. Stairs and pits come before teleporters."""
        groups = DisjointSets(len(self.names), self.pairs if self.portals else ())
        in_order = sorted(self.portals, key=lambda each: get_args(Via).index(each.via))
        return [portal for portal in in_order if groups.join(portal.a, portal.b)]

    def check_joined(self) -> None:
        """Raise `Impossible` unless passages join all nodes, whatever their locks."""
        if nodes := [node for node in range(len(self.names)) if node not in self.depths]:
            raise Impossible(Failure("graph.node_not_reached", nodes=self.named(nodes)))

    def by_doors(self, node: int) -> list[int]:
        """The neighbour at each of a node's `ends`."""
        return self.neighbours[node][: len(self.ends[node])]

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

    def _portal(self, a: int, b: int, via: Via) -> PlanPortal:
        edges = (*self._edges.get((b, a, via), ()), *self._edges[a, b, via])
        data = {key: value for edge in edges for key, value in (edge.data or {}).items()}
        return PlanPortal(a, b, via, self._passage(a, b, via), data or None)

    def _passage(self, a: int, b: int, via: Via | None = None) -> PlanPassage:
        there, back = self._edges[a, b, via], self._edges.get((b, a, via), [])
        needs = [any_of(*(edge.requirement for edge in edges)) for edges in (there, back)]
        costs = [{(edge.door, edge.spends) for edge in edges} for edges in (there, back)]
        paid = (costs[0] | costs[1]) - {_FREE}
        if not paid:
            return PlanPassage(a, b, needs[0], needs[1], None)
        # A door is paid for from either side, unless one side is only ever the way back.
        for cost, source, target in zip(costs, (a, b), (b, a), strict=True):
            is_way_back = cost == {_FREE} and self._only_through(target, source, via)
            if len(paid) > 1 or not (cost <= paid or is_way_back):
                raise Impossible(Failure("graph.edges_differ", nodes=self.named([a, b])))
        [(_, spends)] = paid
        return PlanPassage(a, b, needs[0], needs[1], spends)

    def _only_through(self, before: int, node: int, via: Via | None) -> bool:
        """Whether every play that comes to `node` has come to it from `before`."""

        def onward(a: int) -> list[int]:
            ways = ((a, b, each) for b in self.neighbours[a] for each in (None, *get_args(Via)))
            return [way[1] for way in ways if way in self._edges and way != (before, node, via)]

        return node not in reached([self.start], onward)

    def _refuse_shared_doors(self) -> None:
        pair_of: dict[str, tuple[list[int], Via | None]] = {}
        for (a, b, via), edges in self._edges.items():
            for door in filter(None, (edge.door for edge in edges)):
                first = pair_of.setdefault(door, (sorted([a, b]), via))
                if first != (sorted([a, b]), via):
                    pairs = {"first": self.named(first[0]), "second": self.named([a, b])}
                    raise Impossible(Failure("graph.shared_door", (), door=door, **pairs))
