"""The rule that special rooms make: how many there are, and which doors they have."""

from collections import Counter
from collections.abc import Iterator

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible, Setback
from latchwork.graphs import neighbours
from latchwork.kit import Kit, Template
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.kit.template import UNLIMITED
from latchwork.level import Level, PlacedRoom
from latchwork.placement.area_rule import CORRIDOR
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import Slot, SlotCount
from latchwork.planning.structure import Special, Structure


class SpecialRule(Constraint):
    """`least` and `most` are the rooms of each special role that a level can have."""

    def __init__(self, kit: Kit, structure: Structure) -> None:
        self.structure, self._special = structure, structure.special
        self.least: dict[str, int] = {}
        self.most: dict[str, int] = {}
        self._limits: dict[str, tuple[int, int]] = {}
        for role, rule in sorted(self._special.items()):
            least, most = structure.count_range(role)
            self.least[role] = least * structure.is_certain(role)
            self.most[role] = most if rule.chance else 0
            rooms = kit.of_role(role)
            uses = sum(room.max for room in rooms) if rooms else UNLIMITED
            self._limits[role] = sum(room.min for room in rooms), uses
            if not structure.is_certain(role) and (needed := [t.name for t in rooms if t.min]):
                raise Impossible(Failure("structure.min_and_chance", needed, role=role))
        self._ruled = {role for role, rule in self._special.items() if rule.has_place}
        self._varies = self.least != self.most

    def counts(self, seeded: Chance) -> dict[str, int]:
        """One seed's counts. Every attempt has the same, or the hard ones would grow rare."""
        if not self._varies:
            return self.most
        return self.structure.draw_counts(seeded.fork("special"), self._limits)

    def slots(self, deepest: int) -> Iterator[SlotCount]:
        """Raises `Impossible` for a `depth` that no level of this depth can have."""
        for role, rule in self._special.items():
            least, most = rule.depth or (1, deepest)
            least, most = max(least, 1), min(most, deepest)
            if least > most and self.most[role]:
                raise Impossible(Failure("structure.no_such_depth", role=role, deepest=deepest))
            if self.most[role]:
                # A role that a chance may leave out must still be possible.
                slot = Slot(role, depth=(least, most))
                yield SlotCount(slot, max(self.least[role], 1), self.most[role])

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        if not (rule := self._special.get(slot.role)):
            return None
        doors = max(rule.touches or 1, 2 if rule.before else 1)
        if template.most_doors < doors:
            return Failure("structure.too_few_doors", role=slot.role, doors=doors)
        if rule.door and not any(door.kind in (rule.door, PLAIN_DOOR) for door in template.doors):
            return Failure("structure.no_such_door", role=slot.role, kind=rule.door)
        return None

    def check(self, level: Level) -> Setback | None:
        rooms = [room for room in level.rooms if room.role in self._special]
        counts = Counter([room.role for room in rooms])
        for role, least in self.least.items():
            if not least <= counts[role] <= self.most[role]:
                return _broken(role, "count")
        ruled = [room for room in rooms if room.role in self._ruled]
        beside = neighbours(len(level.rooms), (p.rooms for p in level.passages)) if ruled else []
        for room in ruled:
            if key := self._broken_key(level, room, beside):
                return _broken(room.role, key, room.template)
        return None

    def _broken_key(self, level: Level, room: PlacedRoom, beside: list[list[int]]) -> str | None:
        rule, joined = self._special[room.role], _joined(level, room.id, beside)
        if rule.dead_end and len(joined) > 1:
            return "dead_end"
        if not rule.suits_depth(room.depth or 0):
            return "depth"
        if rule.touches and len(joined) < rule.touches:
            return "touches"
        if rule.door and any(d.kind != rule.door for d in level.doors if room.id in d.rooms):
            return "door"
        if rule.before:
            # The room beyond has no other door, unless it comes before a third itself.
            onward = self._special.get(rule.before, Special()).before
            beyond = (n for n in joined if level.rooms[n].role == rule.before)
            others = (
                {level.rooms[m].role for m in _joined(level, n, beside) - {room.id}} for n in beyond
            )
            if not any(roles <= {onward} for roles in others):
                return "before"
        return None


def _joined(level: Level, room: int, beside: list[list[int]]) -> set[int]:
    """The rooms that a room leads to, by a door or through corridors."""
    found = set()
    for other in beside[room]:
        last = room
        while level.rooms[other].role == CORRIDOR and level.rooms[other].node is None:
            if not (onward := [each for each in beside[other] if each != last]):
                break
            last, other = other, onward[0]
        found.add(other)
    return found


def _broken(role: str, key: str, *rooms: str) -> Setback:
    return Setback(Failure("structure.special_broken", rooms, role=role, key=key))
