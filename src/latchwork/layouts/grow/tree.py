"""The rooms that stand so far, and the one way to add a room to an exit or take it back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arrangement import Placed
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry, Use
from latchwork.layouts.grow.replacements import Replacements
from latchwork.layouts.layout import Action, Attempt
from latchwork.placement.spatial_index import Floor, Occupied
from latchwork.placement.weighted_choice import WeightedChoice

Effort = Literal["quick", "patient", "thorough", "frugal"]
_EXTRA = frozenset(["loot", "goal"])
"""The roles that come on top of the core."""
_REDRAWS = 12
_OWED_TRIED = 3


class Branch(Struct, eq=False):
    """A special path as it grows: it has `size` rooms, and stops at `target`."""

    name: str
    role: str
    target: int
    size: int = 0


class GrownRoom(Struct, eq=False, gc=False):
    """A room of the growing level, joined by its `entrance` to the doorway `via` of its parent.

    `used` has a bit for each exit that is opened, and `dead` for each that faces another room.
    `reserved_caps` are dead ends held ready for required exits; `displaced` are the parent's reserved_caps that
    this room made needless.
    """

    offer: RoomEntry
    x: int
    y: int
    role: str
    depth: int
    parent: int
    via: Doorway
    entrance: Doorway
    plot: Occupied
    branch: Branch | None = None
    number: int = 0
    used: int = 0
    dead: int = 0
    reserved_caps: "dict[Doorway, GrownRoom] | None" = None
    displaced: "Sequence[GrownRoom]" = ()
    renamed: dict[Doorway, Doorway] | None = None

    def placed(self) -> Placed:
        path = self.branch.name if self.branch else None
        return Placed(self.offer.variant, self.x, self.y, self.role, self.depth, path)


class GrownTree:
    """`core` counts the grown rooms, reserved_caps that are ordinary rooms among them, up to `most`."""

    def __init__(
        self,
        index: EntryIndex,
        replacements: Replacements,
        floor: Floor,
        attempt: Attempt,
        most: int,
    ) -> None:
        self.index, self.replacements, self.floor, self.attempt = (
            index,
            replacements,
            floor,
            attempt,
        )
        self.chance = attempt.chance
        self.rooms: list[GrownRoom] = []
        self.core, self.most = 0, most
        self.uses: Counter[Template] = Counter()
        """Of the rooms that have limits."""

    def plant(self, offer: RoomEntry) -> GrownRoom:
        """Begin with the start room."""
        door = offer.entrance
        start = GrownRoom(
            offer, 0, 0, "start", 0, -1, door, door, self.floor.add(offer.variant, 0, 0)
        )
        self._count(start, 1)
        self.rooms.append(start)
        self.tell("place", start, None)
        return start

    def grow(
        self,
        parent: GrownRoom,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort = "quick",
        branch: Branch | None = None,
    ) -> GrownRoom | None:
        """Put a room on an exit, if one fits."""
        reserved_caps = parent.reserved_caps
        if cap := reserved_caps and reserved_caps.pop(door, None):
            self.release(cap)
        if grown := self._fit(parent, door, role, use, effort, branch):
            self.join(grown)
            if reserved_caps is not None:
                needless = () if role in _EXTRA else self._drop_needless_reserved_caps(parent)
                grown.displaced = [cap, *needless] if cap else [*needless]
        elif cap:
            self._restore(cap)
        return grown

    def join(self, grown: GrownRoom) -> None:
        """Make a room that has its ground a part of the level."""
        grown.number = len(self.rooms)
        self.rooms.append(grown)
        self.rooms[grown.parent].used |= grown.via.bit
        if self.attempt.watch:
            self.tell("cap" if grown.role == "loot" else "place", grown, grown.entrance)

    def undo(self, keep: int) -> None:
        """Take back all rooms but the first `keep`."""
        while len(self.rooms) > keep:
            grown = self.rooms.pop()
            self.release(grown)
            self.tell("undo", grown, None)
            if self.rooms:
                parent = self.rooms[grown.parent]
                parent.used &= ~grown.via.bit
                parent.dead = 0
                for cap in grown.displaced:
                    self._restore(cap)

    def release(self, grown: GrownRoom) -> None:
        """Give up a room's ground, and its reserved_caps'."""
        for cap in (grown.reserved_caps or {}).values():
            self.release(cap)
        self.floor.remove(grown.plot)
        self._count(grown, -1)

    def cap(self, grown: GrownRoom, door: Doorway) -> bool:
        """Hold ground for a dead end on a required exit, so that it can always be closed."""
        branch = grown.branch
        cap = self._fit(grown, door, "loot", Use.CAP, "patient", branch)
        may_grow = self.core < self.most and (not branch or branch.size < branch.target)
        if not cap and may_grow and grown.role != "goal":
            role = branch.role if branch else ORDINARY
            cap = self._fit(grown, door, role, Use.CAP, "patient", branch)
        if cap:
            grown.reserved_caps = (grown.reserved_caps or {}) | {door: cap}
        return cap is not None

    def open_exits(self) -> list[tuple[GrownRoom, Doorway]]:
        rooms = self.rooms
        return [
            (room, door) for room in rooms for door in room.offer.exits if not room.used & door.bit
        ]

    def allows(self, offer: RoomEntry, depth: int) -> bool:
        template, uses = offer.template, self.uses
        if (
            offer.spares_the_goal
            and sum(t.max - uses[t] for t in self.index.rooms_before_goal) <= 1
        ):
            return False
        return uses[template] < template.max and template.suits_depth(depth)

    def owed(self) -> list[Template]:
        """The rooms that have not been used as often as their `min` asks."""
        return [template for template in self.index.wanted if self.uses[template] < template.min]

    def tell(self, action: Action, grown: GrownRoom, door: Doorway | None) -> None:
        if self.attempt.watch:
            self.attempt.watch(action, grown.placed(), door)

    def _fit(
        self,
        parent: GrownRoom,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort,
        branch: Branch | None,
    ) -> GrownRoom | None:
        """Find a room for an exit, and take the ground for it."""
        index, floor, chance, depth = self.index, self.floor, self.chance, parent.depth + 1
        band = index.band(depth) if index.depths else 0
        menus: Sequence[WeightedChoice[RoomEntry]] = getattr(
            index[role, use, door.mate, band, None], effort
        )
        if index.wanted:
            menus = [*self._owed_menus(role, use, door, band), *menus]
        if door.slide and effort != "quick":
            menus = [*menus, *menus]
        gap_x, gap_y = floor.gaps[door.side]
        self.attempt.budget -= len(menus) + 1
        blocker: Occupied | None = None
        for menu in menus:
            offer = menu.draw(chance)
            if offer.limited and not self.allows(offer, depth):
                redrawn = (menu.draw(chance) for _ in menu.choices[1:_REDRAWS])
                if not (other := next((o for o in redrawn if self.allows(o, depth)), None)):
                    continue
                offer = other
            via = chance.pick(door.openings) if door.slide else door
            entrance, variant = offer.entrance, offer.variant
            if entrance.slide:
                entrance = chance.pick(entrance.openings)
            x, y = parent.x + via.x + gap_x - entrance.x, parent.y + via.y + gap_y - entrance.y
            # What blocked the last room most likely blocks this one too.
            if blocker and blocker.variant.footprint.overlaps(
                variant.footprint, x - blocker.x, y - blocker.y
            ):
                continue
            if blocker := floor.blocker(variant.footprint, x, y):
                if not door.slide and blocker.faces(parent.x, parent.y, door):
                    parent.dead |= door.bit
                    return None
            elif floor.bounds is None or floor.in_bounds(variant, x, y):
                plot = floor.add(variant, x, y)
                grown = GrownRoom(
                    offer, x, y, role, depth, parent.number, via, entrance, plot, branch
                )
                self._count(grown, 1)
                if not offer.must_use or role in offer.sure_in or self._can_be_closed(grown):
                    return grown
                self.release(grown)
        return None

    def _can_be_closed(self, grown: GrownRoom) -> bool:
        """Plug required exits until the kit has a stand-in for whatever becomes of the others."""
        offer, role, held = grown.offer, grown.role, 0
        if self.replacements.suffice(offer, role, held):
            offer.sure_in += (role,)
            return True
        grown.number = len(self.rooms)
        for door in self.chance.shuffled(offer.exits):
            if self.cap(grown, door):
                held |= door.bit
                if self.replacements.suffice(offer, role, held):
                    return True
        return False

    def _drop_needless_reserved_caps(self, room: GrownRoom) -> Iterator[GrownRoom]:
        reserved_caps = room.reserved_caps or {}
        for door, cap in list(reserved_caps.items()):
            others = room.used | sum(other.bit for other in reserved_caps if other is not door)
            # A path's size counts on its reserved_caps.
            is_counted = cap.branch and cap.role != "loot"
            if not is_counted and self.replacements.suffice(room.offer, room.role, others):
                self.release(reserved_caps.pop(door))
                yield cap

    def _owed_menus(
        self, role: str, use: Use, door: Doorway, band: int
    ) -> Iterator[WeightedChoice[RoomEntry]]:
        """Rooms with a `min` come first ever more often, as the level fills and attempts fail."""
        owed = [template for template in self.owed() if template.role == role]
        if role == ORDINARY and all(template.max_depth == UNLIMITED for template in owed):
            debt = sum(template.min - self.uses[template] for template in owed)
            if self.chance.below(self.most - self.core) >= debt * (2 + self.attempt.number):
                return
        for template in self.chance.sample(owed, _OWED_TRIED):
            yield from self.index[role, use, door.mate, band, template].patient

    def _restore(self, cap: GrownRoom) -> None:
        cap.plot = self.floor.add(cap.offer.variant, cap.x, cap.y)
        self._count(cap, 1)
        parent = self.rooms[cap.parent]
        parent.reserved_caps = (parent.reserved_caps or {}) | {
            parent.offer.variant.doors[cap.via.index]: cap
        }

    def _count(self, grown: GrownRoom, change: int) -> None:
        if grown.role not in _EXTRA:
            self.core += change
            if grown.branch:
                grown.branch.size += change
        if grown.offer.limited:
            self.uses[grown.offer.template] += change
