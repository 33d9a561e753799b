"""The plans and patterns of a template in one form, and bounds on what each can become."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

from latchwork.logic.written_plan import WrittenNode, WrittenPattern, WrittenPlan

_COUNTLESS = 10**12
"""Bounds stop growing here, since nesting multiplies them."""
Wish = tuple[str | None, tuple[str, ...]]
"""A node's role and tags."""


class TemplatePart:
    """A plan or a pattern. `key` begins the keys of its faults, as in "pattern.loop."."""

    def __init__(self, key: str, written: WrittenPlan | WrittenPattern) -> None:
        self.key, self.written = key, written
        self.local = written.local if isinstance(written, WrittenPattern) else ()
        self.varying = [n for n in written.nodes if not isinstance(n, str) and n.varies]
        self.patterns = tuple(dict.fromkeys(name for n in self.varying for name in n.patterns))
        """Those that its own nodes name."""

    @cached_property
    def nodes(self) -> list[WrittenNode]:
        return [WrittenNode(n) if isinstance(n, str) else n for n in self.written.nodes]

    @cached_property
    def joined(self) -> set[str]:
        """The nodes that its edges name."""
        return {name for edge in self.written.edges for name in edge.ends}

    @cached_property
    def hosts_first(self) -> list[WrittenNode]:
        """The nodes, each after those that it may hang on. Raises `graphlib.CycleError`."""
        hanging = {node.id: node for node in self.varying if node.hosts}
        order = TopologicalSorter({name: node.hosts for name, node in hanging.items()})
        others = (node for node in self.nodes if not node.hosts)
        return [*others, *(hanging[name] for name in order.static_order() if name in hanging)]


class Extent(NamedTuple):
    """The most `nodes` and written `edges` that a part can have, and `variants` that it can make.

    `roles` has the most nodes of each role, where `None` stands for no role. `wishes` has a
    node, in words, for each role and tags that one can have.
    """

    nodes: int
    edges: int
    variants: int
    roles: Counter[str | None]
    wishes: dict[Wish, str]


def extent(part: TemplatePart, of_pattern: Mapping[str, Extent]) -> Extent:
    """`of_pattern` has the extents of the patterns that the part names."""
    each = {node.id: _of_node(part, node, of_pattern) for node in part.nodes}
    variants, roles, wishes = 1, Counter[str | None](), dict[Wish, str]()
    for node in part.nodes:
        own, hosts = each[node.id], sum(each[host].nodes for host in node.hosts)
        variants = min(_COUNTLESS, variants * own.variants * max(1, hosts))
        roles.update(own.roles)
        wishes |= own.wishes
    nodes = sum(own.nodes for own in each.values())
    edges = len(part.written.edges) + sum(own.edges for own in each.values())
    return Extent(min(nodes, _COUNTLESS), min(edges, _COUNTLESS), variants, roles, wishes)


def _of_node(part: TemplatePart, node: WrittenNode, of_pattern: Mapping[str, Extent]) -> Extent:
    least, most = node.counts if node.chance else (0, 0)
    room = Extent(1, 0, 1, Counter([None]), {(None, ()): ""})
    options = [of_pattern[name] for name in node.patterns] or [room]
    roles, wishes = Counter[str | None](), {}
    for option in options if most else ():
        own = Counter[str | None]()
        for role, count in option.roles.items():
            own[role or node.role] += count * most
        roles |= own
        for (role, tags), key in option.wishes.items():
            here = f"the node {node.id!r} of {part.key[:-1] or 'the plan'}"
            wishes[role or node.role, node.tags] = here
            wishes[role or node.role, tags] = key if role or tags else here
    nodes = most * max(option.nodes for option in options)
    edges = most * (1 + max(option.edges for option in options))
    choices = min(_COUNTLESS, sum(option.variants for option in options))
    variants = (most - least + 1) * choices ** min(most, _COUNTLESS.bit_length())
    return Extent(nodes, edges, min(_COUNTLESS, variants + (node.chance < 1)), roles, wishes)
