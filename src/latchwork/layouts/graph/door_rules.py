"""Which door of a passage has its lock and its kind, and which drawn doors may serve each end.

A passage with corridors has several doors. Its kind is on the door into the node that its edge
names second. A lock that a role or an area demands is on the door into that room.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from latchwork.kit import Template
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.graph.settings import CORRIDOR, Graph
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.graph.written_demand import template_of
from latchwork.layouts.layout import Demand
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, all_of, parse
from latchwork.phrases import listing
from latchwork.placement.candidates import Candidates
from latchwork.placement.slot import Slot

Barred = frozenset[str]
"""The kinds of drawn door that may not serve one end of a passage."""


class DemandedLock(NamedTuple):
    """What every door into a room `needs`, and whether it `spends` something."""

    needs: Requirement
    spends: bool


class DoorRules:
    """`reserved` are the kinds that edges name. A door drawn in one serves only such an edge."""

    def __init__(self, candidates: Candidates, settings: Graph, demand: Demand) -> None:
        self._candidates, self._locks = candidates, demand.progression.locks
        special, template = demand.structure.special, template_of(demand)
        self._kind_of_role = {role: rule.door for role, rule in special.items() if rule.door}
        self._entries = {area.name: area.entry for area in demand.structure.areas if area.entry}
        named = {*self._kind_of_role.values(), *(template.kinds if template else ())}
        rooms = candidates.kit.templates if named else ()
        self._kinds = frozenset(named).union(door.kind for room in rooms for door in room.doors)
        self.reserved = frozenset(named - {PLAIN_DOOR})
        self._kept_free = (
            self.reserved if len({d.kind for r in rooms for d in r.doors}) > 1 else frozenset()
        )
        """Barred on edges of no kind, unless the kit has no other doors."""
        self.bars_doors = any(map(drawn_doorways, rooms))
        self._corridors = settings.corridors if candidates.of_role(CORRIDOR) else "never"
        self._corridors = "always" if settings.carves else self._corridors
        self._has_door = cache(self._some_room_has_door)

    def kind(self, undirected: UndirectedPlan, node: int, other: int) -> str | None:
        """The kind of the door at a node's end of its passage to another."""
        if own := self._special_kind(undirected, node):
            return own
        label = undirected.labels.get((other, node))
        kind = label.kind if label else None
        return None if kind == self._special_kind(undirected, other) else kind

    def barred(self, undirected: UndirectedPlan, node: int, other: int) -> Barred:
        """For a node's end of its passage to another."""
        here, there = self.kind(undirected, node, other), self.kind(undirected, other, node)
        if not (kind := here or there):
            return self._kept_free
        is_special = self._special_kind(undirected, node if here else other)
        if is_special or (not here and self.needs_corridor(undirected, node, other)):
            return self._kinds - {kind, PLAIN_DOOR}
        return self._kinds - {kind}

    def barred_in_corridor(self, undirected: UndirectedPlan, node: int, other: int) -> Barred:
        """For a corridor's end toward a node. A plain door will do if no corridor has the kind."""
        here, there = self.kind(undirected, node, other), self.kind(undirected, other, node)
        if not (kind := here or there):
            return self._kept_free
        is_strict = here and not self._special_kind(undirected, node)
        if is_strict and self._has_door(Slot(CORRIDOR), kind):
            return self._kinds - {kind}
        return self._kinds - {kind, PLAIN_DOOR}

    def needs_corridor(self, undirected: UndirectedPlan, node: int, other: int) -> bool:
        """Whether a corridor, and not the node's room, meets the other's door of some kind."""
        kind = self.kind(undirected, other, node) if self.bars_doors else None
        if not kind or self._corridors == "never" or self._special_kind(undirected, other):
            return False
        own = undirected.plan.nodes[node]
        slot = Slot(undirected.role(node), own.tags, area=own.area)
        return self._corridors == "always" or not self._has_door(slot, kind)

    def demanded(self, undirected: UndirectedPlan, node: int, other: int) -> DemandedLock | None:
        """The lock that a node's role or area puts on the way in from another node."""
        if not (self._locks or self._entries):
            return None
        nodes, lock = undirected.plan.nodes, self._locks.get(undirected.role(node))
        area = nodes[node].area
        entry = self._entries.get(area) if area and area != nodes[other].area else None
        if (
            not (lock or entry)
            or undirected.ends[node][undirected.end(node, other)].entering is NEVER
        ):
            return None
        needs = all_of(parse(lock) if isinstance(lock, str) else ALWAYS, parse(entry or ""))
        return DemandedLock(needs, spends=bool(lock) and not isinstance(lock, str))

    def wanted(self, barred: Sequence[Barred]) -> str:
        """In words, the drawn doors that some ends can take."""
        kinds = (" or ".join(map(repr, sorted(self._kinds - each))) for each in barred)
        return listing(f"{count} of the kind {kind}" for kind, count in Counter(kinds).items())

    def _special_kind(self, undirected: UndirectedPlan, node: int) -> str | None:
        return self._kind_of_role.get(undirected.role(node)) if self._kind_of_role else None

    def _some_room_has_door(self, slot: Slot, kind: str) -> bool:
        barred = self._kinds - {kind}
        rooms = self._candidates.rooms(slot)
        return any(barred_doorways(r, barred).bit_count() < len(r.doors) for r in rooms)


def drawn_doorways(room: Template) -> int:
    """A bitset of the doorways that a room's map shows, as against those that are cut."""
    if not room.anywhere:
        return (1 << len(room.doors)) - 1
    shown = room.drawing.doors()
    return sum(door.bit for door in room.doors if shown[door.y, door.x])


def barred_doorways(room: Template, barred: Barred) -> int:
    """A bitset. Doors that may be anywhere take any kind."""
    of_kind = sum(door.bit for door in room.doors if door.kind in barred)
    return of_kind and of_kind & drawn_doorways(room)
