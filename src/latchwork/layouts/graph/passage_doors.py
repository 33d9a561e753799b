"""Putting each passage's lock, kind and data on the right one of its doors."""

from msgspec import structs

from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.arrangement import Link
from latchwork.layouts.graph.door_rules import DemandedLock, DoorRules
from latchwork.layouts.graph.undirected_plan import OPEN, PassageEnd, PlanPassage, UndirectedPlan
from latchwork.logic.requirements import NEVER, All, Requirement, all_of


class PassageDoors:
    """Changes the `links` between some `rooms`, of which the first serve the plan's nodes."""

    def __init__(
        self, undirected: UndirectedPlan, rules: DoorRules, rooms: int, links: list[Link]
    ) -> None:
        self._undirected, self._rules, self._links = undirected, rules, links
        self._doors_of: list[dict[int, int]] = [{} for _ in range(rooms)]
        for number, door in enumerate(links):
            self._doors_of[door.a][door.b] = self._doors_of[door.b][door.a] = number

    def lock(self, passage: PlanPassage) -> None:
        a, b, rules, undirected = passage.a, passage.b, self._rules, self._undirected
        whole = PassageEnd(*passage[2:])
        if self._door(a, b) == self._door(b, a):
            self._lock(a, b, whole)
            return
        into_a, into_b = rules.demanded(undirected, a, b), rules.demanded(undirected, b, a)
        if into_a and into_b:
            at_a, at_b = _divided(whole, into_a, into_b)
            self._lock(a, b, at_a)
            self._lock(b, a, at_b.reversed())
        elif into_b or (not into_a and passage.back is not NEVER and rules.kind(undirected, b, a)):
            self._lock(b, a, whole.reversed())
        else:  # At the first door, so that nobody is shut in a one-way corridor.
            self._lock(a, b, whole)

    def label(self, a: int, b: int) -> None:
        """Give a passage its kind, and put its data on the same door or else on the locked one."""
        undirected, links = self._undirected, self._links
        doors = [self._door(a, b), self._door(b, a)]
        main = next((n for n in doors if _is_locked(links[n])), doors[1])
        for number, ends in zip(doors, ((a, b), (b, a)), strict=True):
            if (kind := self._rules.kind(undirected, *ends)) and kind != PLAIN_DOOR:
                links[number], main = structs.replace(links[number], kind=kind), number
        if label := undirected.labels.get((a, b)) or undirected.labels.get((b, a)):
            links[main] = structs.replace(links[main], data=label.data)

    def show_reserved_kinds(self) -> None:
        """A door has a reserved kind if either of its rooms drew that."""
        for number, door in enumerate(self._links):
            if not door.kind and door.door_b.kind in self._rules.reserved:
                self._links[number] = structs.replace(door, kind=door.door_b.kind)

    def _door(self, node: int, other: int) -> int:
        """The number of the link at a node's end of its passage to another."""
        doors = self._doors_of[node].items()
        return next(n for room, n in doors if self._node_beyond(node, room) == other)

    def _node_beyond(self, before: int, room: int) -> int:
        while room >= len(self._undirected.names):
            before, room = room, next(other for other in self._doors_of[room] if other != before)
        return room

    def _lock(self, node: int, other: int, end: PassageEnd) -> None:
        number = self._door(node, other)
        door = self._links[number]
        if door.a != node:
            door = Link(node, door.door_b, door.a, door.door_a)
        self._links[number] = Link(node, door.door_a, door.b, door.door_b, *end)


def _is_locked(door: Link) -> bool:
    return (door.forward, door.back, door.spends) != OPEN


def _divided(
    whole: PassageEnd, into_a: DemandedLock, into_b: DemandedLock
) -> tuple[PassageEnd, PassageEnd]:
    """The lock at each end of a passage from `a` to `b`, when both rooms demand one."""
    own, theirs = _conditions(into_a.needs), _conditions(into_b.needs)
    forward, back = _conditions(whole.leaving), _conditions(whole.entering)
    spent_at_a = into_a.spends and not into_b.spends
    at_a = PassageEnd(
        all_of(*(part for part in forward if part in own)),
        into_a.needs,
        whole.spends if spent_at_a else None,
    )
    at_b = PassageEnd(
        all_of(*(part for part in forward if part in theirs or part not in own)),
        all_of(*(part for part in back if part in theirs or part not in own)),
        None if spent_at_a else whole.spends,
    )
    return at_a, at_b


def _conditions(needs: Requirement) -> tuple[Requirement, ...]:
    return needs.parts if isinstance(needs, All) else (needs,)
