"""A undirected turned into a list of jobs, one for each node, in the order of placing."""

from typing import NamedTuple

from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.candidates import CandidateList, NodeCandidates
from latchwork.layouts.graph.configuration_spaces import Chain, ConfigurationSpaces
from latchwork.layouts.graph.node_requirements import NodeRequirements
from latchwork.layouts.graph.order import OrderedNode, Skeleton, steps
from latchwork.layouts.graph.settings import CORRIDOR, Graph
from latchwork.layouts.graph.terrain_locks import Tunnels
from latchwork.layouts.graph.undirected_plan import PassageEnd, UndirectedPlan
from latchwork.logic.requirements import ALWAYS, NEVER

_MOST_ROOMS_AHEAD = 4
_ATTEMPTS_WITH_ONE_CORRIDOR = 4


class Join(NamedTuple):
    """A passage from a `host` that stands to the node being placed, and its number in each.

    A corridor's way 0 is toward the host. The passage takes at least `least` of them, and more as
    needed from attempt number `adds_from`.
    """

    host: int
    host_way: int
    way: int
    corridors: CandidateList | None
    least: int
    adds_from: int = UNLIMITED


class LoopTarget(NamedTuple):
    """A node's `way` must lead, through a chain of rooms yet to come, to a way of `end`."""

    end: int
    end_way: int
    way: int
    chain: Chain


class PlacementStep(NamedTuple):
    step: OrderedNode
    candidate_list: CandidateList
    joins: tuple[Join, ...]
    lead: LoopTarget | None


class PlacementSteps:
    """`needs[node]` must stand before a node can, and `dependents[node]` fall with it."""

    def __init__(
        self,
        undirected: UndirectedPlan,
        parts: list[NodeRequirements],
        candidates: NodeCandidates,
        reach: ConfigurationSpaces,
        settings: Graph,
        tunnels: Tunnels,
    ) -> None:
        self.undirected, self.parts, self._tunnels = undirected, parts, tunnels
        self._candidates, self._reach, self._corridors = candidates, reach, settings.corridors
        self.candidate_lists = [candidates.candidate_list(part) for part in parts]
        self.skeleton = Skeleton(undirected.neighbours)
        self.order = [self._job(step) for step in steps(self.skeleton)]
        self.turn = {job.step.node: turn for turn, job in enumerate(self.order)}
        self.needs = {job.step.node: (*job.step.hosts, *job.step.ahead[-1:]) for job in self.order}
        self.dependents: list[list[int]] = [[] for _ in parts]
        for node, needed in self.needs.items():
            for other in needed:
                self.dependents[other].append(node)

    def of(self, node: int) -> PlacementStep:
        return self.order[self.turn[node]]

    def _job(self, step: OrderedNode) -> PlacementStep:
        joins = tuple(self._join(host, step.node) for host in step.hosts)
        return PlacementStep(step, self.candidate_lists[step.node], joins, self._lead(step))

    def _join(self, host: int, node: int) -> Join:
        neighbours = self.undirected.neighbours
        host_way, way = neighbours[host].index(node), neighbours[node].index(host)
        if self._corridors == "never" or not self._candidates.pool(CORRIDOR):
            return Join(host, host_way, way, None, 0)
        if tunnel := self._tunnels.get((host, node)):
            return Join(host, host_way, way, self._candidates.candidate_list(tunnel), 1)
        corridors = self._candidates.candidate_list(
            corridor_part(self.parts[host], host_way, self.parts[node])
        )
        if self._corridors == "always":
            return Join(host, host_way, way, corridors, 1, _ATTEMPTS_WITH_ONE_CORRIDOR)
        if not corridors.choices:
            return Join(host, host_way, way, None, 0)
        direct = (
            not self.candidate_lists[host]
            .mates(host_way)
            .isdisjoint(self.candidate_lists[node].fits(way))
        )
        return Join(host, host_way, way, corridors, 0 if direct else 1, adds_from=0)

    def _lead(self, step: OrderedNode) -> LoopTarget | None:
        if not step.ahead or len(step.ahead) > _MOST_ROOMS_AHEAD + 1:
            return None
        *between, end = step.ahead
        chain: Chain = ()
        for node, after in zip([*between[::-1], step.node], step.ahead[::-1], strict=True):
            chain += (CORRIDOR,) * self._join(after, node).least
            chain += (self.parts[node].role,) * (node != step.node)
        if not self._reach.knows(chain):
            return None
        neighbours = self.undirected.neighbours
        ways = neighbours[end].index(between[-1]), neighbours[step.node].index(between[0])
        return LoopTarget(end, *ways, chain)


def corridor_part(
    host: NodeRequirements, host_way: int, other: NodeRequirements
) -> NodeRequirements:
    """A corridor leads the ways that its passage does. The lock, if any, is on one of its doors."""
    leaving, entering, _ = host.ways[host_way]
    onward = PassageEnd(
        NEVER if leaving is NEVER else ALWAYS, NEVER if entering is NEVER else ALWAYS
    )
    held = tuple(item for item in host.held if item in other.held)
    depth = min(host.depth, other.depth) + 1
    return NodeRequirements(
        CORRIDOR, (onward.reversed(), onward), depth=depth, held=held, named=host.named
    )
