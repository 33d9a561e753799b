"""The rule that areas make: which rooms each may use, and how large it is."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from latchwork.errors import Failure, Impossible, Setback
from latchwork.graphs import neighbours, reached
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.level import Level, PlacedRoom
from latchwork.phrases import listing
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import ANY_AREA, Slot
from latchwork.planning.area_placement import in_order_of_entry
from latchwork.planning.progression import Progression
from latchwork.planning.structure import Area

CORRIDOR = "corridor"


class AreaRule(Constraint):
    """An area uses only the rooms with one of its tags, and those are used nowhere else.

    Corridors are the exception: an area that has none of its own uses the common ones. They do not
    count toward its size.
    """

    def __init__(self, kit: Kit, areas: Sequence[Area], progression: Progression) -> None:
        self._kit, self._areas = kit, {area.name: area for area in areas}
        self.in_order = in_order_of_entry(areas, progression)
        tags = {area.name: {tag.casefold() for tag in area.room_tags} for area in areas}
        self._areas_of: dict[str, set[str | None]] = {}
        """For each room, the areas that may use it. `None` stands for the rest of the level."""
        for room in kit.templates:
            own = {tag.casefold() for tag in room.tags}
            tagged: set[str | None] = {name for name in tags if tags[name] & own}
            self._areas_of[room.name] = tagged or {None, *(name for name in tags if not tags[name])}
        corridors = kit.of_role(CORRIDOR)
        without = set(tags).difference(*(self._areas_of[room.name] for room in corridors))
        for room in corridors:
            if None in self._areas_of[room.name]:
                self._areas_of[room.name] |= without
        self._holders = {
            role: area.name
            for area in areas
            for item, role in progression.found_in.items()
            if item in area.holds and role != ORDINARY
        }
        """For each role that must hold an item of some area, that area."""
        self.may_lie_in = cache(self._may_lie_in)

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        if slot.area == ANY_AREA or slot.area in self._areas_of[template.name]:
            return None
        if slot.area is None or not self._areas[slot.area].room_tags:
            names = sorted(filter(None, self._areas_of[template.name]))
            return Failure("structure.kept_for_area", areas=listing(map(repr, names)))
        return self._untagged(self._areas[slot.area], "structure.no_area_tag")

    def suits_start(self, template: Template, area: str | None) -> bool:
        return area in self._areas_of[template.name] and self.may_lie_in("start", (), area)

    def check_possible(self, least_rooms: int, most_rooms: int) -> None:
        """Raise `Impossible` if no level with that many rooms, corridors aside, has these areas."""
        for area in self.in_order:
            rooms = [t for t in self._kit.templates if area.name in self._areas_of[t.name]]
            if (uses := sum(t.max for t in rooms if t.weight and t.role != CORRIDOR)) == 0:
                raise Impossible(self._untagged(area, "structure.no_room_for_area"))
            if uses < area.rooms[0]:
                names, facts = [room.name for room in rooms], {"least": area.rooms[0], "uses": uses}
                raise Impossible(Failure("structure.few_uses", names, area=area.name, **facts))
        ends = "start", "goal"
        for role in ends:
            if not any(self.may_lie_in(role, (), area) for area in (None, *self._areas)):
                rooms = list(self._kit.serving(role))
                raise Impossible(Failure("structure.no_end", [t.name for t in rooms], role=role))
        outside = sum(not any(self.may_lie_in(r, (), area) for area in self._areas) for r in ends)
        if (least := sum(area.rooms[0] for area in self.in_order)) + outside > most_rooms:
            facts = {"least": least, "most": most_rooms - outside}
            raise Impossible(Failure("structure.areas_too_large", (), **facts))
        common = (t for t in self._kit.templates if t.weight and None in self._areas_of[t.name])
        uses = sum(1 if t.role in ends else t.max for t in common if t.role != CORRIDOR)
        if (most := uses + sum(area.rooms[1] for area in self.in_order)) < least_rooms:
            raise Impossible(Failure("structure.areas_too_small", most=most, least=least_rooms))

    def check(self, level: Level) -> Setback | None:
        members: defaultdict[str | None, list[PlacedRoom]] = defaultdict(list)
        for room in level.rooms:
            if not room.carved and room.area not in self._areas_of[room.template]:
                return Setback(Failure("structure.wrong_area", [room.template]))
            members[room.area].append(room)
        pairs = (passage.rooms for passage in level.passages)
        inner = [(a, b) for a, b in pairs if level.rooms[a].area == level.rooms[b].area]
        beside = neighbours(len(level.rooms), inner)
        for name, area in self._areas.items():
            (least, most), rooms = area.rooms, members[name]
            if not least <= sum(room.role != CORRIDOR for room in rooms) <= most:
                return Setback(Failure("structure.wrong_size", area=name, size=list(area.rooms)))
            if len(reached([rooms[0].id], beside.__getitem__)) < len(rooms):
                return Setback(Failure("structure.not_joined", area=name))
        return None

    def _may_lie_in(self, role: str | None, tags: Sequence[str], area: str | None) -> bool:
        """Whether some room of a role, with all these tags, may lie in an area."""
        role = role or ORDINARY
        if self._holders.get(role, area) != area:
            return False
        if role == "start" and area and self._areas[area].entry:
            return False
        rooms = (room for room in self._kit.serving(role) if set(tags).issubset(room.tags))
        return any(area in self._areas_of[room.name] for room in rooms)

    def _untagged(self, area: Area, code: str) -> Failure:
        tags = " or ".join(map(repr, area.room_tags))
        return Failure(code, area=area.name, tags=f"the tag {tags}" if tags else "no area's tag")
