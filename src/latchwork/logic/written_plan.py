"""A plan as people write it, in JSON or under a recipe's `[plan]`, with its shorthands."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, field, structs

from latchwork.errors import BadInput
from latchwork.logic.plan import Edge, Node, Plan, refuse
from latchwork.tables import Name


class WrittenNode(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A node that has more than a name."""

    id: Name
    gives: tuple[Name, ...] = ()
    toggles: str | None = None
    role: Name | None = None
    tags: tuple[Name, ...] = ()


class WrittenEdge(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An edge `from` one node `to` another, or one in each direction `between` two."""

    between: tuple[str, str] | None = None
    source: str | None = field(default=None, name="from")
    target: str | None = field(default=None, name="to")
    needs: str | None = None
    spends: str | None = None
    door: Name | None = None


class WrittenPlan(
    Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True
):
    """Objectives written out: the nodes, the edges between them, and what those give and need."""

    start: Name
    goal: Name
    has: tuple[Name, ...] = ()
    consumable: tuple[Name, ...] = ()
    switches: tuple[Name, ...] = ()
    nodes: tuple[Name | WrittenNode, ...]
    edges: tuple[WrittenEdge, ...]

    def spelled_out(self, has: tuple[str, ...] = (), under: str = "") -> Plan:
        """The plan that this stands for, where the player also starts with `has`.

        Faults name their keys as written, after the prefix `under`, such as "plan.".
        """
        refuse((under + key, message) for key, message in self._endpoint_faults())
        nodes = [
            Node(node) if isinstance(node, str) else Node(*structs.astuple(node))
            for node in self.nodes
        ]
        edges, origins = list[Edge](), list[int]()
        for number, written in enumerate(self.edges):
            source, target = written.between or (written.source or "", written.target or "")
            edge = Edge(source, target, written.needs or "always", written.spends, written.door)
            directions = (edge, edge.reversed()) if written.between else (edge,)
            edges += directions
            origins += [number] * len(directions)

        def as_written(key: str) -> str:
            return under + re.sub(r"(?<=^edges\[)\d+", lambda n: str(origins[int(n[0])]), key)

        try:
            inventory = (*self.has, *has)
            return Plan(
                self.start, self.goal, nodes, edges, self.consumable, self.switches, inventory
            )
        except BadInput as error:
            faults = (structs.replace(f, key=as_written(f.key or "")) for f in error.faults)
            raise BadInput(*dict.fromkeys(faults)) from None

    def _endpoint_faults(self) -> Iterator[tuple[str, str]]:
        for number, edge in enumerate(self.edges):
            ends = (edge.source is not None) + (edge.target is not None)
            if ends != (0 if edge.between else 2):
                yield f"edges[{number}]", "an edge takes either `between`, or both `from` and `to`"


def written(plan: Plan) -> WrittenPlan:
    """A plan in its shortest form: bare names, and `between` for two opposite edges."""
    left = Counter(plan.edges)
    edges = []
    for edge in plan.edges:
        if not left[edge]:
            continue
        left[edge] -= 1
        rules = (None if edge.needs == "always" else edge.needs, edge.spends, edge.door)
        if left[edge.reversed()]:
            left[edge.reversed()] -= 1
            edges.append(WrittenEdge((edge.source, edge.target), None, None, *rules))
        else:
            edges.append(WrittenEdge(None, edge.source, edge.target, *rules))
    nodes = (WrittenNode(n.id, n.gives, n.toggles, n.role, n.tags) for n in plan.nodes)
    return WrittenPlan(
        start=plan.start,
        goal=plan.goal,
        has=tuple(plan.has),
        consumable=tuple(plan.consumable),
        switches=tuple(plan.switches),
        nodes=tuple(node.id if node == WrittenNode(node.id) else node for node in nodes),
        edges=tuple(edges),
    )
