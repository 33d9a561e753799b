"""A blueprint turned into a list of jobs, one for each node, in the order of placing."""

from typing import NamedTuple

from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.blueprint import Blueprint, Way
from latchwork.layouts.graph.gates import Tunnels
from latchwork.layouts.graph.order import Skeleton, Step, steps
from latchwork.layouts.graph.parts import Part
from latchwork.layouts.graph.reach import Chain, Reach
from latchwork.layouts.graph.settings import CORRIDOR, Graph
from latchwork.layouts.graph.troupe import Roster, Troupe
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
    corridors: Roster | None
    least: int
    adds_from: int = UNLIMITED


class Lead(NamedTuple):
    """A node's `way` must lead, through a chain of rooms yet to come, to a way of `end`."""

    end: int
    end_way: int
    way: int
    chain: Chain


class Job(NamedTuple):
    step: Step
    roster: Roster
    joins: tuple[Join, ...]
    lead: Lead | None


class Jobs:
    """`needs[node]` must stand before a node can, and `bears[node]` fall with it."""

    def __init__(
        self,
        blueprint: Blueprint,
        parts: list[Part],
        troupe: Troupe,
        reach: Reach,
        settings: Graph,
        tunnels: Tunnels,
    ) -> None:
        self.blueprint, self.parts, self._tunnels = blueprint, parts, tunnels
        self._troupe, self._reach, self._corridors = troupe, reach, settings.corridors
        self.rosters = [troupe.roster(part) for part in parts]
        self.skeleton = Skeleton(blueprint.neighbours)
        self.order = [self._job(step) for step in steps(self.skeleton)]
        self.turn = {job.step.node: turn for turn, job in enumerate(self.order)}
        self.needs = {job.step.node: (*job.step.hosts, *job.step.ahead[-1:]) for job in self.order}
        self.bears: list[list[int]] = [[] for _ in parts]
        for node, needed in self.needs.items():
            for other in needed:
                self.bears[other].append(node)

    def of(self, node: int) -> Job:
        return self.order[self.turn[node]]

    def _job(self, step: Step) -> Job:
        joins = tuple(self._join(host, step.node) for host in step.hosts)
        return Job(step, self.rosters[step.node], joins, self._lead(step))

    def _join(self, host: int, node: int) -> Join:
        neighbours = self.blueprint.neighbours
        host_way, way = neighbours[host].index(node), neighbours[node].index(host)
        if self._corridors == "never" or not self._troupe.pool(CORRIDOR):
            return Join(host, host_way, way, None, 0)
        if tunnel := self._tunnels.get((host, node)):
            return Join(host, host_way, way, self._troupe.roster(tunnel), 1)
        corridors = self._troupe.roster(corridor_part(self.parts[host], host_way, self.parts[node]))
        if self._corridors == "always":
            return Join(host, host_way, way, corridors, 1, _ATTEMPTS_WITH_ONE_CORRIDOR)
        if not corridors.choices:
            return Join(host, host_way, way, None, 0)
        direct = not self.rosters[host].mates(host_way).isdisjoint(self.rosters[node].fits(way))
        return Join(host, host_way, way, corridors, 0 if direct else 1, adds_from=0)

    def _lead(self, step: Step) -> Lead | None:
        if not step.ahead or len(step.ahead) > _MOST_ROOMS_AHEAD + 1:
            return None
        *between, end = step.ahead
        chain: Chain = ()
        for node, after in zip([*between[::-1], step.node], step.ahead[::-1], strict=True):
            chain += (CORRIDOR,) * self._join(after, node).least
            chain += (self.parts[node].role,) * (node != step.node)
        if not self._reach.knows(chain):
            return None
        neighbours = self.blueprint.neighbours
        ways = neighbours[end].index(between[-1]), neighbours[step.node].index(between[0])
        return Lead(end, *ways, chain)


def corridor_part(host: Part, host_way: int, other: Part) -> Part:
    """A corridor leads the ways that its passage does. The lock, if any, is on one of its doors."""
    leaving, entering, _ = host.ways[host_way]
    onward = Way(NEVER if leaving is NEVER else ALWAYS, NEVER if entering is NEVER else ALWAYS)
    held = tuple(item for item in host.held if item in other.held)
    depth = min(host.depth, other.depth) + 1
    return Part(CORRIDOR, (onward.reversed(), onward), depth=depth, held=held, named=host.named)
