"""A plan as people write it, in JSON or under a recipe's `[plan]`, with its shorthands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct, field, structs

from latchwork.errors import BadInput
from latchwork.logic.plan import Edge, Node, Plan, Via, refuse
from latchwork.tables import Count, Data, Name, Share, Weight

MAX_PLANS = 1000
"""Of a recipe's plans, and also of its patterns."""
OnceSwitches = Annotated[
    tuple[Name, ...], Meta(description="Those of the `switches` that cannot be turned back.")
]


class WrittenNode(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A node that has more than a name."""

    id: Name
    gives: tuple[Name, ...] = ()
    toggles: str | None = None
    role: Name | None = None
    tags: tuple[Name, ...] = ()
    area: Annotated[Name | None, Meta(description="The `[[area]]` that it lies in.")] = None
    data: Annotated[Data | None, Meta(description="Your own table, for its room.")] = None
    # msgspec 0.23 crashes on a union of a bounded number and a tuple, so this one has no bounds.
    count: Annotated[
        int | tuple[Count, Count] | None,
        Meta(description="A chain of N rooms: a number, or the least and the most."),
    ] = None
    chance: Annotated[Share, Meta(description="The share of plans that have it.")] = 1.0
    off: Annotated[
        str | tuple[str, ...] | None, Meta(description="It hangs on one room of these nodes.")
    ] = None
    pattern: Annotated[
        str | tuple[str, ...] | None, Meta(description="One of these patterns replaces it.")
    ] = None
    floor: Annotated[Count | None, Meta(description="Its floor, counted from 0 at the top.")] = None

    @property
    def counts(self) -> tuple[int, int]:
        """The least and the most rooms, or patterns, in its chain."""
        count = 1 if self.count is None else self.count
        return (count, count) if isinstance(count, int) else count

    @property
    def hosts(self) -> tuple[str, ...]:
        return (self.off,) if isinstance(self.off, str) else self.off or ()

    @property
    def patterns(self) -> tuple[str, ...]:
        return (self.pattern,) if isinstance(self.pattern, str) else self.pattern or ()

    @property
    def is_optional(self) -> bool:
        return self.chance < 1 or self.counts[0] == 0

    @property
    def has_parts(self) -> bool:
        """Whether its rooms have longer names, such as `fights.2`."""
        return self.count is not None or self.pattern is not None

    @property
    def varies(self) -> bool:
        return self.has_parts or self.chance < 1 or self.off is not None

    def plain(self) -> Node:
        contents = self.gives, self.toggles, self.role, self.tags
        return Node(self.id, *contents, (), self.area, self.data, self.floor)


class WrittenEdge(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An edge `from` one node `to` another, or one in each direction `between` two."""

    between: tuple[str, str] | None = None
    source: str | None = field(default=None, name="from")
    target: str | None = field(default=None, name="to")
    needs: str | None = None
    spends: str | None = None
    door: Name | None = None
    kind: Annotated[Name | None, Meta(description="The kind of its door.")] = None
    data: Annotated[Data | None, Meta(description="Your own table, for its door.")] = None
    via: Annotated[
        Via | None,
        Meta(description="The portal that it has instead of a door."),
    ] = None

    @property
    def ends(self) -> tuple[str, str]:
        """The node that it names first, and the one that it names second."""
        return self.between or (self.source or "", self.target or "")

    def directions(self, source: str, target: str) -> tuple[Edge, ...]:
        """Its one or two edges, between these nodes."""
        needs = self.needs or "always"
        edge = Edge(source, target, needs, self.spends, self.door, self.kind, self.data, self.via)
        return (edge, edge.reversed()) if self.between else (edge,)


class WrittenPattern(
    Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True
):
    """A small plan that can replace a node. It is entered at its start and left at its goal."""

    start: Name
    goal: Name
    consumable: tuple[Name, ...] = ()
    switches: tuple[Name, ...] = ()
    once: OnceSwitches = ()
    local: Annotated[
        tuple[Name, ...], Meta(description="Items and switches of which each use has its own.")
    ] = ()
    nodes: tuple[Name | WrittenNode, ...]
    edges: tuple[WrittenEdge, ...] = ()


class WrittenPlan(
    Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True
):
    """Objectives written out: the nodes, the edges between them, and what those give and need."""

    name: Annotated[Name | None, Meta(description="What `generator.plan` calls it.")] = None
    weight: Annotated[Weight, Meta(description="How often it is drawn, among others.")] = 1.0
    start: Name
    goal: Name
    has: tuple[Name, ...] = ()
    consumable: tuple[Name, ...] = ()
    switches: tuple[Name, ...] = ()
    once: OnceSwitches = ()
    nodes: tuple[Name | WrittenNode, ...]
    edges: tuple[WrittenEdge, ...]

    def spelled_out(self, has: tuple[str, ...] = (), under: str = "") -> Plan:
        """The plan with one room for each node, where the player also starts with `has`.

        Faults name their keys as written, after the prefix `under`, such as "plan.".
        """
        refuse((under + key, message) for key, message in self._endpoint_faults())
        nodes = [Node(node) if isinstance(node, str) else node.plain() for node in self.nodes]
        edges, origins = list[Edge](), list[int]()
        for number, written in enumerate(self.edges):
            directions = written.directions(*written.ends)
            edges += directions
            origins += [number] * len(directions)

        def as_written(key: str) -> str:
            return under + re.sub(r"(?<=^edges\[)\d+", lambda n: str(origins[int(n[0])]), key)

        try:
            names = self.consumable, self.switches, (*self.has, *has), self.once
            return Plan(self.start, self.goal, nodes, edges, *names)
        except BadInput as error:
            faults = (structs.replace(f, key=as_written(f.key or "")) for f in error.faults)
            raise BadInput(*dict.fromkeys(faults)) from None

    def _endpoint_faults(self) -> Iterator[tuple[str, str]]:
        for number, edge in enumerate(self.edges):
            ends = (edge.source is not None) + (edge.target is not None)
            if ends != (0 if edge.between else 2):
                yield f"edges[{number}]", "an edge takes either `between`, or both `from` and `to`"


WrittenPlans = WrittenPlan | tuple[WrittenPlan, ...]
"""`[plan]` or `[[plan]]`."""
WrittenPatterns = Annotated[dict[Name, WrittenPattern], Meta(max_length=MAX_PLANS)]


def written(plan: Plan) -> WrittenPlan:
    """A plan in its shortest form: bare names, and `between` for two opposite edges."""
    nodes = (
        WrittenNode(n.id, n.gives, n.toggles, n.role, n.tags, n.area, n.data, floor=n.floor)
        for n in plan.nodes
    )
    return WrittenPlan(
        start=plan.start,
        goal=plan.goal,
        has=tuple(plan.has),
        consumable=tuple(plan.consumable),
        switches=tuple(plan.switches),
        once=tuple(plan.once),
        nodes=tuple(node.id if node == WrittenNode(node.id) else node for node in nodes),
        edges=tuple(_written_edges(plan.edges)),
    )


def _written_edges(edges: Sequence[Edge]) -> Iterator[WrittenEdge]:
    left = Counter(edges)
    for edge in edges:
        if not left[edge]:
            continue
        left[edge] -= 1
        needs = None if edge.needs == "always" else edge.needs
        rules = (needs, edge.spends, edge.door, edge.kind, edge.data, edge.via)
        if left[edge.reversed()]:
            left[edge.reversed()] -= 1
            yield WrittenEdge((edge.source, edge.target), None, None, *rules)
        else:
            yield WrittenEdge(None, edge.source, edge.target, *rules)
