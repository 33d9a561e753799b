"""A plan as a list of steps, one for each node, in the order of placing."""

from itertools import pairwise
from math import fsum
from typing import NamedTuple

from msgspec import structs

from latchwork.graphs import neighbours
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.candidates import CandidateList, CandidateTable, do_meet
from latchwork.layouts.graph.configuration_spaces import Chain, ConfigurationSpaces
from latchwork.layouts.graph.order import Neighbours, OrderedNode, Skeleton, placing_order
from latchwork.layouts.graph.room_requests import RequestMaker
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.terrain_locks import RequestedPlan

GraphPosition = int | tuple[int, int, int]
"""A node's number, for its own room. For a corridor: the node that it leads to, the number of the
join, and the corridor's number counted from the host."""

_MOST_ROOMS_AHEAD = 4
_MOST_ROOMS_AIMED, _PULL = 6, 4
"""How many rooms turn toward the other end of a portal, and its weight as the last one's guide."""
_ATTEMPTS_WITH_ONE_CORRIDOR = 4


class HostJoin(NamedTuple):
    """A passage from a `host`, which is placed already, to a new node; and its end in each.

    A corridor's end 0 is toward the host. The passage takes at least `least` corridors, and more as
    needed from attempt number `adds_from`.
    """

    host: int
    host_end: int
    end: int
    corridors: CandidateList | None = None
    least: int = 0
    adds_from: int = UNLIMITED


class LoopTarget(NamedTuple):
    """An `end` that must lead, through a chain of rooms that come later, to a placed `node`."""

    node: int
    node_end: int
    end: int
    chain: Chain


class PlacementStep(OrderedNode, frozen=True):
    """A node with its candidates, and a join for each of its hosts that a door leads to.

    `guides` are the placed nodes from which it is aimed, each with its weight.
    """

    options: CandidateList
    joins: tuple[HostJoin, ...]
    least_corridors: tuple[int, ...]
    target: LoopTarget | None
    guides: tuple[tuple[int, float], ...]


class PlacementSteps:
    """`needs[node]` must be placed before a node, and `dependents[node]` are removed with it."""

    def __init__(
        self,
        plan: RequestedPlan,
        maker: RequestMaker,
        table: CandidateTable,
        spaces: ConfigurationSpaces,
    ) -> None:
        self._plan, self._maker, self._table, self._spaces = plan, maker, table, spaces
        self.undirected, self.requests, self.doors = plan.undirected, plan.requests, table.doors
        self.options = [table.of(request) for request in self.requests]
        self.skeleton = Skeleton(self._joined_once())
        self.order = [self._step(node) for node in placing_order(self.skeleton)]
        self.turn = {step.node: turn for turn, step in enumerate(self.order)}
        self.needs = {step.node: (*step.hosts, *step.ahead[-1:]) for step in self.order}
        for portal in self.undirected.portals:
            if portal.via != "teleporter":
                self._aim_at_each_other(*sorted([portal.a, portal.b], key=self.turn.__getitem__))
        self.dependents: list[list[int]] = [[] for _ in self.requests]
        for node, needed in self.needs.items():
            for other in needed:
                self.dependents[other].append(node)

    def of(self, node: int) -> PlacementStep:
        return self.order[self.turn[node]]

    def _joined_once(self) -> Neighbours:
        """The neighbours without the portals that close loops, since those need no door to meet."""
        undirected = self.undirected
        if not undirected.portals:
            return undirected.neighbours
        portals = ((portal.a, portal.b) for portal in undirected.spanning_portals)
        return neighbours(len(self.requests), [*undirected.pairs, *portals])

    def _aim_at_each_other(self, anchor: int, node: int) -> None:
        """A node lies above or below an earlier one, so the rooms that lead to it turn there."""
        for distance in range(1, _MOST_ROOMS_AIMED + 1):
            step = self.of(node)
            if self.turn[node] <= self.turn[anchor] or (anchor in step.hosts and not step.joins):
                return
            guides = _weighted([*step.guides, (anchor, _PULL / distance**2)])
            self.order[self.turn[node]] = structs.replace(step, guides=guides, on_loop=True)
            self.needs[node] += (anchor,)
            node = step.hosts[0]

    def _step(self, node: OrderedNode) -> PlacementStep:
        hosts = node.hosts
        if node.node in self.undirected.portals_at:
            hosts = tuple(host for host in hosts if host in self.undirected.by_doors(node.node))
        joins = tuple([self._join(host, node.node) for host in hosts])
        guides = [(host, 1.0) for host in node.hosts]
        if node.on_loop:
            guides += [(last, 1 / len(node.ahead)) for last in node.ahead[-1:]]
        return PlacementStep(
            **structs.asdict(node),
            options=self.options[node.node],
            joins=joins,
            least_corridors=tuple([join.least for join in joins]),
            target=self._target(node),
            guides=_weighted(guides) if node.on_loop else tuple(guides),
        )

    def _join(self, host: int, node: int) -> HostJoin:
        table, undirected = self._table, self.undirected
        host_end, end = undirected.end(host, node), undirected.end(node, host)
        if not table.has_corridors:
            return HostJoin(host, host_end, end, least=int(table.settings.carves))
        if gated := self._plan.gated_corridors.get((host, node)):
            return HostJoin(host, host_end, end, table.of(gated), 1)
        corridors = table.of(self._maker.for_corridor(undirected, self.requests, host, node))
        if table.least_corridors:
            return HostJoin(host, host_end, end, corridors, 1, _ATTEMPTS_WITH_ONE_CORRIDOR)
        ways = ((host, node), (node, host)) if undirected.labels else ()
        if any(self.doors.needs_corridor(undirected, *way) for way in ways):
            return HostJoin(host, host_end, end, corridors, 1, adds_from=0)
        if not corridors.choices:
            return HostJoin(host, host_end, end)
        is_direct = do_meet(self.options[host].fits(host_end), self.options[node].fits(end))
        return HostJoin(host, host_end, end, corridors, 0 if is_direct else 1, adds_from=0)

    def _target(self, node: OrderedNode) -> LoopTarget | None:
        if not 0 < len(node.ahead) <= _MOST_ROOMS_AHEAD + 1 or self._table.settings.carves:
            return None
        *between, last = node.ahead
        chain: list[str] = []
        for host, other in pairwise([last, *reversed(between), node.node]):
            chain += [CORRIDOR] * self._join(host, other).least
            if other != node.node:
                chain.append(self.requests[other].slot.role)
        if not self._spaces.knows(tuple(chain)):
            return None
        end = self.undirected.end
        return LoopTarget(last, end(last, between[-1]), end(node.node, between[0]), tuple(chain))


def _weighted(guides: list[tuple[int, float]]) -> tuple[tuple[int, float], ...]:
    """The same guides, with weights that come to 1."""
    total = fsum(weight for _, weight in guides)
    return tuple([(other, weight / total) for other, weight in guides])
