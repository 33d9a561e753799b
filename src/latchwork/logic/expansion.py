"""One plan from a template: chains drawn out, patterns put in, and optional nodes left out."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import structs

from latchwork.errors import Failure, Impossible
from latchwork.logic.plan import Edge, Node
from latchwork.logic.requirements import all_of, rewritten
from latchwork.logic.template_choices import Choices
from latchwork.logic.template_parts import TemplatePart
from latchwork.logic.written_plan import WrittenNode


class _Span(NamedTuple):
    """The `rooms` that a node became. It is entered at the `first` and left at the `last`."""

    first: str
    last: str
    rooms: list[str]


class Expansion:
    """Makes all the choices for a plan. `notes` has them in words.

    `consumable`, `switches` and `once` are the local ones of its patterns, under their new names.
    """

    def __init__(
        self, plan: TemplatePart, patterns: Mapping[str, TemplatePart], choices: Choices
    ) -> None:
        self._patterns, self._choices = patterns, choices
        self._edges: list[Edge] = []
        self._left_out: list[str] = []
        self.nodes: dict[str, Node] = {}
        self.consumable: list[str] = []
        self.switches: list[str] = []
        self.once: list[str] = []
        self.notes: list[str] = []
        self.written_nodes: set[tuple[str, str]] = set()
        """The part's key and the id of each written node that has a room."""
        self.start, self.goal, _ = self._part(plan, "")

    def edges(self) -> list[Edge]:
        """Raises `Impossible` if one door cannot replace the two of a node that is left out."""
        return _without(self._left_out, self._edges) if self._left_out else self._edges

    def _part(self, part: TemplatePart, prefix: str) -> _Span:
        written, spans = part.written, dict[str, _Span]()
        suffix = re.sub(r"[^\w]", "_", prefix[:-1], flags=re.ASCII)
        local = {name: f"{name}_{suffix}" for name in part.local}
        self.consumable += (local[name] for name in written.consumable if name in local)
        self.switches += (local[name] for name in written.switches if name in local)
        self.once += (local[name] for name in written.once if name in local)
        for node in part.hosts_first:
            spans[node.id] = span = self._node(part, node, prefix + node.id, spans)
            if span.rooms:
                self.written_nodes.add((part.key, node.id))
                self._describe(span, node, local)
        for edge in written.edges:
            first, second = edge.ends
            directions = edge.directions(spans[first].last, spans[second].first)
            self._edges += (_localized(e, prefix, local) if prefix else e for e in directions)
        rooms = [room for span in spans.values() for room in span.rooms]
        return _Span(spans[written.start].first, spans[written.goal].last, rooms)

    def _node(
        self, part: TemplatePart, node: WrittenNode, name: str, spans: Mapping[str, _Span]
    ) -> _Span:
        if not node.varies:
            return self._link(node, name)
        hosts = [room for host in node.hosts for room in spans[host].rooms]
        (least, most), count = node.counts, 0
        if (hosts or not node.hosts) and self._choices.happens(node.chance):
            count = least + self._choices.below(most - least + 1)
        if count:
            span = self._chain(node, name, count)
        else:
            span = _Span(name, name, [])
            self._left_out.append(name)
            self.notes.append(f"no {name}")
        if hosts and (count or node.id in part.joined):
            host = hosts[self._choices.below(len(hosts))]
            self._join(host, span.first)
            self.notes += [f"{name} off {host}"] * bool(count)
        return span

    def _chain(self, node: WrittenNode, name: str, count: int) -> _Span:
        if node.count is None:
            return self._link(node, name)
        self.notes.append(f"{name} ×{count}")
        links = [self._link(node, f"{name}.{number}") for number in range(1, count + 1)]
        for before, after in pairwise(links):
            self._join(before.last, after.first)
        rooms = [room for link in links for room in link.rooms]
        return _Span(links[0].first, links[-1].last, rooms)

    def _link(self, node: WrittenNode, name: str) -> _Span:
        """One room or one pattern."""
        if not (patterns := node.patterns):
            self.nodes[name] = Node(name)
            return _Span(name, name, [name])
        pattern = patterns[self._choices.below(len(patterns))]
        self.notes.append(f"{name} as {pattern}")
        return self._part(self._patterns[pattern], f"{name}.")

    def _join(self, a: str, b: str) -> None:
        self._edges += (Edge(a, b), Edge(b, a))

    def _describe(self, span: _Span, node: WrittenNode, local: Mapping[str, str]) -> None:
        """Give each room the node's keys, under its own. What the node holds is in the last."""
        if node.role or node.tags or node.area or node.data is not None:
            for name in span.rooms:
                room = self.nodes[name]
                self.nodes[name] = structs.replace(
                    room,
                    role=room.role or node.role,
                    tags=tuple(dict.fromkeys([*room.tags, *node.tags])),
                    area=room.area or node.area,
                    data=node.data if room.data is None else (node.data or {}) | room.data,
                )
        if node.floor is not None:  # The rest follows from there, since a pattern may have stairs.
            self.nodes[span.first] = structs.replace(self.nodes[span.first], floor=node.floor)
        if node.gives or node.toggles:
            room = self.nodes[span.last]
            gives = (*room.gives, *(local.get(item, item) for item in node.gives))
            toggles = local.get(node.toggles, node.toggles) if node.toggles else room.toggles
            self.nodes[span.last] = structs.replace(room, gives=gives, toggles=toggles)


def _localized(edge: Edge, prefix: str, local: Mapping[str, str]) -> Edge:
    """A pattern's edge, with the names that its door and its local items have in this use."""
    if edge.door and edge.spends:
        spends = local.get(edge.spends, edge.spends)
        edge = structs.replace(edge, door=prefix + edge.door, spends=spends)
    if not local or edge.needs == "always":
        return edge
    needs = rewritten(
        edge.requirement, lambda term: structs.replace(term, name=local.get(term.name, term.name))
    )
    return structs.replace(edge, needs=str(needs))


def _without(left_out: Iterable[str], edges: list[Edge]) -> list[Edge]:
    """The edges when some nodes are gone, and each way through one has become one edge."""
    kept: list[Edge | None] = []
    edges_at: dict[str, list[int]] = {name: [] for name in left_out}

    def keep(edge: Edge) -> None:
        for end in dict.fromkeys([edge.source, edge.target]):
            edges_at.get(end, []).append(len(kept))
        kept.append(edge)

    for edge in edges:
        keep(edge)
    for name, numbers in edges_at.items():
        own = [*filter(None, map(kept.__getitem__, numbers))]
        for number in numbers:
            kept[number] = None
        order = {end: None for edge in own for end in (edge.source, edge.target)}
        entering = [edge for edge in own if edge.source != name]
        leaving = [edge for edge in own if edge.target != name]
        for way_in, way_out in product(entering, leaving):
            if way_in.source != way_out.target:
                keep(_bridge(way_in, way_out, [*order]))
    return [edge for edge in kept if edge]


def _bridge(way_in: Edge, way_out: Edge, order: list[str]) -> Edge:
    """One edge with the rules of two. By the `order` of nodes, both directions agree."""
    first, second = way_in, way_out
    if order.index(way_in.source) > order.index(way_out.target):
        first, second = second, first
    if first.spends and second.spends:
        raise Impossible(Failure("graph.bridge_spends_twice", node=way_in.target))
    if first.via and second.via:
        raise Impossible(Failure("graph.bridge_has_two_portals", node=way_in.target))
    if (first.via or second.via) and (first.kind or second.kind):
        raise Impossible(Failure("graph.bridge_loses_kind", node=way_in.target))
    return Edge(
        way_in.source,
        way_out.target,
        str(all_of(first.requirement, second.requirement)),
        first.spends or second.spends,
        first.door or second.door,
        second.kind or first.kind,
        second.data if first.data is None else first.data | (second.data or {}),
        first.via or second.via,
    )
