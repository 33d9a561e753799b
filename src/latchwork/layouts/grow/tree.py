"""The rooms that stand so far, and the one way to add a room to an exit or take it back."""

from collections.abc import Iterable, Iterator
from itertools import chain

from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.layouts.arrangement import ANY_TILE
from latchwork.layouts.grow.areas import GrowingArea, GrowingAreas
from latchwork.layouts.grow.entries import EntryIndex, EntryList, RoomEntry, Use
from latchwork.layouts.grow.grown_room import GrowingPath, GrownRoom, Meeting
from latchwork.layouts.grow.out_of_turn import Effort, missing, of_each_shape
from latchwork.layouts.grow.replacements import Replacements
from latchwork.layouts.layout import Action, Attempt
from latchwork.placement.picker import Picker
from latchwork.placement.slot import ANY_AREA
from latchwork.placement.spatial_index import Floor, Occupied, floor_at

_NOT_CORE = frozenset(["loot", "goal"])
_NO_ENTRIES = EntryList([])


class GrownTree:
    """`core` counts the grown rooms, with the reserved dead ends that are ordinary, up to `most`.

    Where `loops_are_likely`, no exit is made to meet a twin, since a loop may join the two.
    """

    def __init__(
        self,
        replacements: Replacements,
        floor: Floor,
        picker: Picker,
        attempt: Attempt,
        areas: GrowingAreas | None,
        *,
        loops_are_likely: bool,
    ) -> None:
        self.index: EntryIndex = replacements.index
        self.replacements, self.floor, self.attempt = replacements, floor, attempt
        self.picker, self.state, self.chance = picker, picker.state, attempt.chance
        self.rooms: list[GrownRoom] = []
        self.loops: list[Meeting] = []
        self.areas = areas
        self.core = self.most = 0
        self.lowest = 0
        """The lowest floor that has a room."""
        self._loops_are_likely = loops_are_likely
        candidates = self.index.candidates
        self._band = candidates.band if len(candidates.depth_bands) > 1 else None
        self._has_minimums = any(template.min for template in candidates.limited)

    def place_start(self, entry: RoomEntry) -> GrownRoom:
        door, space = entry.entrance, self.floor.add(entry.variant, 0, 0)
        start = GrownRoom(entry, 0, 0, "start", 0, -1, door, door, space, (-1, 0))
        start.area = self.areas.of_start(entry.template) if self.areas else None
        self._count(start, 1)
        self.rooms.append(start)
        self.report("place", start, None)
        return start

    def grow(
        self,
        parent: GrownRoom,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort = "quick",
        path: GrowingPath | None = None,
        new_area: GrowingArea | None = None,
    ) -> GrownRoom | None:
        """Put a room on an exit, if one fits."""
        reserved = parent.reserved
        dead_end = reserved.pop(door, None) if reserved else None
        if dead_end:
            self.release(dead_end)
        if room := self._fit(parent, door, role, use, effort, path, new_area):
            self.join(room)
            if reserved is not None:
                needless = () if role in _NOT_CORE else self._release_needless(parent)
                room.displaced = [dead_end, *needless] if dead_end else [*needless]
        elif dead_end:
            self._reserve_again(dead_end)
        return room

    def options(
        self, door: Doorway, role: str, use: Use, depth: int, area: GrowingArea | None
    ) -> EntryList:
        """The entries for an exit, for a room at some depth and in some area."""
        name: str | None = ANY_AREA
        if self.areas:
            if not self.areas.may_lie_in(role, area):
                return _NO_ENTRIES
            name = area.name if area else None
        return self.index[role, use, door.mate, self._band(depth) if self._band else 0, name]

    def area_after(self, parent: GrownRoom, role: str) -> GrowingArea | None:
        """The area of a new room on an exit of `parent`."""
        return self.areas.after(parent.area, role) if self.areas else None

    def put(self, room: GrownRoom) -> bool:
        """Add a room whose place was found by other means, unless a rule forbids it."""
        template = room.entry.template
        self.state.join(room.position, self.rooms[room.parent].position)
        is_allowed = self.state.allows(template, room.position)
        self._count(room, 1)
        if is_allowed and (not room.entry.must_use or self._can_be_closed(room)):
            self.join(room)
            return True
        self.release(room)
        return False

    def join(self, room: GrownRoom) -> None:
        """Make a room that has its space a part of the level."""
        room.number = len(self.rooms)
        self.rooms.append(room)
        self.rooms[room.parent].used |= room.via.bit
        if room.via is ANY_TILE:
            self.lowest += 1
            self.report("place", room, None)
        elif self.attempt.watch:
            self.report("cap" if room.role == "loot" else "place", room, room.entrance)

    def undo(self, keep: int) -> None:
        """Take back all rooms but the first `keep`."""
        while len(self.rooms) > keep:
            room = self.rooms.pop()
            self.lowest -= room.via is ANY_TILE
            self.release(room)
            self.report("undo", room, None)
            if self.rooms:
                parent = self.rooms[room.parent]
                parent.used &= ~room.via.bit
                parent.blocked = 0
                for dead_end in room.displaced:
                    self._reserve_again(dead_end)

    def release(self, room: GrownRoom) -> None:
        """Give up a room's space, and that of its reserved dead ends."""
        for dead_end in (room.reserved or {}).values():
            self.release(dead_end)
        self.floor.remove(room.space)
        self.state.remove(room.position)
        self._count(room, -1)

    def reserve(self, room: GrownRoom, door: Doorway) -> bool:
        """Hold space for a dead end on a required exit, so that it can always be closed."""
        path = room.path
        dead_end = self._fit(room, door, "loot", Use.DEAD_END, "patient", path)
        may_grow = self.core < self.most and (not path or path.size < path.target)
        if not dead_end and may_grow and room.role != "goal":
            role = path.role if path else ORDINARY
            dead_end = self._fit(room, door, role, Use.DEAD_END, "patient", path)
        if dead_end:
            room.reserved = (room.reserved or {}) | {door: dead_end}
        return dead_end is not None

    def is_lowest(self, room: GrownRoom) -> bool:
        return not self.lowest or floor_at(room.x) == self.lowest

    def open_exits(self) -> list[tuple[GrownRoom, Doorway]]:
        rooms = self.rooms
        return [
            (room, door) for room in rooms for door in room.entry.exits if not room.used & door.bit
        ]

    def exits_off_paths(self) -> list[tuple[GrownRoom, Doorway]]:
        """The open exits outside the paths that may have space in front of them."""
        exits = self.open_exits()
        return [(room, door) for room, door in exits if not (room.path or room.blocked & door.bit)]

    def report(self, action: Action, room: GrownRoom, door: Doorway | None) -> None:
        if self.attempt.watch:
            self.attempt.watch(action, room.placed(), door)

    def _fit(
        self,
        parent: GrownRoom,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort,
        path: GrowingPath | None,
        area: GrowingArea | None = None,
    ) -> GrownRoom | None:
        """Find a room for an exit, and take the space for it."""
        floor, picker, depth = self.floor, self.picker, parent.depth + 1
        if self.areas:
            area = area or self.areas.after(parent.area, role)
        options = self.options(door, role, use, depth, area)
        at, beside = (parent.number, door.index), (parent.entry.template,)
        if self.state.records_doors:
            self.state.join(at, parent.position)
        gap_x, gap_y = floor.gaps[door.side]
        blocker: Occupied | None = None
        entries: Iterable[RoomEntry] = ()
        if effort != "smallest":
            entries = picker.in_turn(options, at, beside)
        if self._has_minimums:
            left, attempt = self.most - self.core, self.attempt.number
            entries = chain(missing(picker, options, at, beside, role, left, attempt), entries)
        if effort != "quick" and (len(options.choices) > 1 or door.slide or effort == "smallest"):
            entries = chain(entries, of_each_shape(picker, options, at, beside, effort, door))
        self.attempt.budget -= 1
        for entry in entries:
            self.attempt.budget -= 1
            via = self.chance.pick(door.openings) if door.slide else door
            entrance, variant = entry.entrance, entry.variant
            if entrance.slide:
                entrance = self.chance.pick(entrance.openings)
            x, y = parent.x + via.x + gap_x - entrance.x, parent.y + via.y + gap_y - entrance.y
            # What blocked the last room most likely blocks this one too.
            if blocker and blocker.variant.footprint.overlaps(
                variant.footprint, x - blocker.x, y - blocker.y
            ):
                continue
            if blocker := floor.blocker(variant.footprint, x, y):
                if not door.slide and blocker.faces(parent.x, parent.y, door):
                    parent.blocked |= door.bit
                    picker.put_back(entry.template)
                    break
                continue
            if floor.bounds and not floor.in_bounds(variant, x, y):
                continue
            if self.index.few_fit_goal and self._is_saved_for_goal(entry.template, use):
                continue
            if self._loops_are_likely and effort == "quick" and self._may_join_twin(entry, x, y):
                continue
            space = floor.add(variant, x, y)
            room = GrownRoom(
                entry, x, y, role, depth, parent.number, via, entrance, space, at, path, area
            )
            self._count(room, 1)
            if not entry.must_use or role in entry.replaceable_in or self._can_be_closed(room):
                return room
            self.release(room)
            self.state.join(at, parent.position)
        if self.state.records_doors:
            self.state.remove(at)
        return None

    def _is_saved_for_goal(self, template: Template, use: Use) -> bool:
        rooms, uses = self.index.rooms_before_goal, self.state.uses
        if use in (Use.BEFORE_GOAL, Use.GOAL) or template not in rooms:
            return False
        return sum(room.max - uses.get(room, 0) for room in rooms) <= 1

    def _may_join_twin(self, entry: RoomEntry, x: int, y: int) -> bool:
        """Whether an exit of a room at (x, y) would meet a door of its twin."""
        right, bottom = x + entry.variant.footprint.span_x, y + entry.variant.footprint.span_y
        for other in self.floor.near(x - 1, y - 1, right + 1, bottom + 1):
            if other.variant.template is entry.template:
                for door in entry.exits:
                    dx, dy = self.floor.gaps[door.side]
                    dx, dy = dx + x - other.x, dy + y - other.y
                    places = {(each.x + dx, each.y + dy) for each in door.openings}
                    facing = (d for d in other.variant.doors if d.fit == door.mate)
                    if any((each.x, each.y) in places for d in facing for each in d.openings):
                        return True
        return False

    def _can_be_closed(self, room: GrownRoom) -> bool:
        """Reserve required exits until the room has a replacement for any use of the others."""
        entry, role, held = room.entry, room.role, 0
        if self.replacements.always_exist(entry, role, held):
            entry.replaceable_in += (role,)
            return True
        room.number = len(self.rooms)
        for door in self.chance.shuffled(entry.exits):
            if self.reserve(room, door):
                held |= door.bit
                if self.replacements.always_exist(entry, role, held):
                    return True
        return False

    def _release_needless(self, room: GrownRoom) -> Iterator[GrownRoom]:
        reserved = room.reserved or {}
        for door, dead_end in list(reserved.items()):
            others = room.used | sum(other.bit for other in reserved if other is not door)
            # A path's size counts on its dead ends.
            is_counted = dead_end.path and dead_end.role != "loot"
            if not is_counted and self.replacements.always_exist(room.entry, room.role, others):
                self.release(reserved.pop(door))
                yield dead_end

    def _reserve_again(self, dead_end: GrownRoom) -> None:
        parent = self.rooms[dead_end.parent]
        dead_end.space = self.floor.add(dead_end.entry.variant, dead_end.x, dead_end.y)
        self.state.join(dead_end.position, parent.position)
        self._count(dead_end, 1)
        door = parent.entry.variant.doors[dead_end.via.index]
        parent.reserved = (parent.reserved or {}) | {door: dead_end}

    def _count(self, room: GrownRoom, change: int) -> None:
        if room.role not in _NOT_CORE:
            self.core += change
            if room.path:
                room.path.size += change
        if room.area:
            room.area.size += change
        if change > 0 and room.entry.template.is_limited:
            self.state.put(room.position, room.entry.template)
