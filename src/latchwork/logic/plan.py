"""The plan: named nodes, the directed edges between them, and the objectives on both."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal

from msgspec import Struct, structs

from latchwork.errors import BadInput, Fault
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS, Has, Off, Requirement, is_name, parse, terms
from latchwork.phrases import suggestion
from latchwork.tables import Data

MAX_NODES = 100_000
MAX_EDGES = 400_000
MAX_FAULTS = 20
Via = Literal["stairs", "pit", "teleporter"]


class Edge(Struct, frozen=True, gc=False):
    """One direction of a passage between two nodes.

    `needs` holds on every crossing. `spends` is paid once for each `door`, whichever of the
    edges that name the door is crossed first. `kind` and `data` are for its door in a level.
    An edge that goes `via` stairs, a pit or a teleporter has a portal instead of a door.
    """

    source: str
    target: str
    needs: str = "always"
    spends: str | None = None
    door: str | None = None
    kind: str | None = None
    data: Data | None = None
    via: Via | None = None

    def __hash__(self) -> int:
        """A table has no hash, so `data` is left out."""
        return hash((self.source, self.target, self.needs, self.door))

    @property
    def requirement(self) -> Requirement:
        return parse(self.needs)

    def reversed(self) -> "Edge":
        """The same passage, the other way."""
        return structs.replace(self, source=self.target, target=self.source)


class Node(Struct, frozen=True):
    """A room or an area in a plan. What it `gives` is collected once, on entering.

    `leaving` holds the edges that start here; the plan fills it in.
    """

    id: str
    gives: tuple[str, ...] = ()
    toggles: str | None = None
    role: str | None = None
    tags: tuple[str, ...] = ()
    leaving: tuple[Edge, ...] = ()
    area: str | None = None
    data: Data | None = None
    floor: int | None = None

    def __hash__(self) -> int:
        return hash(self.id)


class Plan(Struct, frozen=True, dict=True):
    """A directed graph with objectives on it. Making a faulty one raises `BadInput`.

    >>> door = Edge("hall", "vault", needs="lamp")
    >>> plan = Plan("hall", "vault", [Node("hall", gives=("lamp",)), Node("vault")], [door])
    >>> plan.node("hall").leaving == (door,)
    True
    """

    start: str
    goal: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    consumable: Sequence[str] = ()
    switches: Sequence[str] = ()
    has: Sequence[str] = ()
    once: Sequence[str] = ()
    """Those of the `switches` that cannot be turned back."""

    def __post_init__(self) -> None:
        for name in ("edges", "consumable", "switches", "has", "once"):
            structs.force_setattr(self, name, tuple(getattr(self, name)))
        refuse(self._faults())
        leaving: dict[str, list[Edge]] = {node.id: [] for node in self.nodes}
        for edge in self.edges:
            leaving[edge.source].append(edge)
        nodes = [
            structs.replace(
                n, gives=tuple(n.gives), tags=tuple(n.tags), leaving=tuple(leaving[n.id])
            )
            for n in self.nodes
        ]
        structs.force_setattr(self, "nodes", tuple(nodes))

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """Each node's index in `nodes`, which is also its place in `network`."""
        return {node.id: number for number, node in enumerate(self.nodes)}

    def node(self, name: str) -> Node:
        if name not in self.numbers:
            raise BadInput(self._unknown(name))
        return self.nodes[self.numbers[name]]

    @cached_property
    def network(self) -> Network:
        """The plan as the prover reads it."""
        numbers = self.numbers
        free: dict[tuple[int, int], None] = {}
        arcs = []
        for edge in self.edges:
            source, target, needs = numbers[edge.source], numbers[edge.target], parse(edge.needs)
            if edge.door and edge.spends:
                arcs.append(Arc(source, target, needs, KeyCost(edge.door, edge.spends)))
            elif needs is ALWAYS:
                free[source, target] = None
            else:
                arcs.append(Arc(source, target, needs))
        return Network(
            len(self.nodes),
            numbers[self.start],
            numbers[self.goal],
            joins=[(a, b) for a, b in free if a < b and (b, a) in free],
            arcs=arcs + [Arc(a, b) for a, b in free if (b, a) not in free],
            gives={place: node.gives for place, node in enumerate(self.nodes) if node.gives},
            toggles={place: node.toggles for place, node in enumerate(self.nodes) if node.toggles},
            has=self.has,
            once=self.once,
        )

    def _faults(self) -> Iterator[tuple[str, str]]:
        if len(self.nodes) > MAX_NODES or len(self.edges) > MAX_EDGES:
            yield "nodes", f"the plan is past the limit of {MAX_NODES} nodes or {MAX_EDGES} edges"
            return
        for key, name in (("start", self.start), ("goal", self.goal)):
            if name not in self.numbers:
                yield key, self._unknown(name)
        for name in self.switches:
            if not is_name(name):
                yield "switches", f"{name!r} cannot name a switch: use letters, digits and '_'"
        for message in namesakes(self.switches, [*self.consumable, *self.has]):
            yield "switches", message
        for name in sorted({*self.once}.difference(self.switches)):
            yield "once", f"{name!r} is not in `switches`{suggestion(name, self.switches)}"
        yield from self._node_faults()
        yield from self._edge_faults()

    def _node_faults(self) -> Iterator[tuple[str, str]]:
        switches = frozenset(self.switches)
        for number, node in enumerate(self.nodes):
            if self.numbers[node.id] != number:
                yield f"nodes[{number}]", f"two nodes are named {node.id!r}"
            if node.toggles and node.toggles not in switches:
                hint = suggestion(node.toggles, switches)
                yield f"nodes[{number}].toggles", f"{node.toggles!r} is not in `switches`{hint}"
            if isinstance(node.gives, str):
                yield f"nodes[{number}].gives", "expected a list of items, not one text"
            for item in node.gives:
                if item in switches:
                    yield f"nodes[{number}].gives", f"{item!r} is a switch: use `toggles`"

    def _edge_faults(self) -> Iterator[tuple[str, str]]:
        numbers, read = self.numbers, {"always"}
        key_costs: dict[str, str] = {}
        consumable, switches = frozenset(self.consumable), frozenset(self.switches)
        for number, edge in enumerate(self.edges):
            if edge.source not in numbers or edge.target not in numbers:
                unknown = edge.target if edge.source in numbers else edge.source
                yield f"edges[{number}]", self._unknown(unknown)
            if edge.needs not in read:
                read.add(edge.needs)
                for message in requirement_faults(edge.needs, consumable, switches):
                    yield f"edges[{number}].needs", message
            if edge.spends and edge.spends not in consumable:
                hint = suggestion(edge.spends, consumable)
                yield f"edges[{number}].spends", f"{edge.spends!r} is not in `consumable`{hint}"
            elif edge.spends and edge.door:
                if (spends := key_costs.setdefault(edge.door, edge.spends)) != edge.spends:
                    message = f"door {edge.door!r} spends both {spends!r} and {edge.spends!r}"
                    yield f"edges[{number}].spends", message
            elif edge.spends or edge.door:
                message = (
                    "`spends` and `door` go together: what is paid, and the door that it opens"
                )
                yield f"edges[{number}]", message

    def _unknown(self, name: str) -> str:
        return f"no node is named {name!r}{suggestion(name, self.numbers)}"


def namesakes(switches: Iterable[str], items: Iterable[str]) -> Iterator[str]:
    """A message for each name that is both a switch and an item, which is ambiguous."""
    for name in sorted(set(switches).intersection(items)):
        yield f"{name!r} is both a switch and an item: rename one"


def requirement_faults(
    needs: str, consumable: frozenset[str], switches: frozenset[str]
) -> Iterator[str]:
    """What is wrong with a requirement's text, given which names are consumables and switches."""
    try:
        named = list(terms(parse(needs)))
    except BadInput as error:
        yield str(error)
        return
    for term in named:
        if isinstance(term, Off) and term.name not in switches:
            hint = suggestion(term.name, switches)
            yield f"`not` is for switches only, and {term.name!r} is not one{hint}"
        elif isinstance(term, Has) and term.name in consumable:
            yield f"{term.name!r} is consumable, so `needs` cannot name it: use `spends`"


def refuse(faults: Iterator[tuple[str, str]]) -> None:
    """Raise `BadInput` with the first few faults, each a key and a message, if there are any."""
    found = [Fault(text, key=key) for key, text in islice(faults, MAX_FAULTS)]
    if found:
        raise BadInput(*found)
