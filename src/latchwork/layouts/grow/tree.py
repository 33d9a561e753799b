"""The rooms that stand so far, and the one way to add a room to an exit or take it back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arrangement import Placed
from latchwork.layouts.floor import Floor, Plot
from latchwork.layouts.grow.stand_ins import StandIns
from latchwork.layouts.grow.stock import Offer, Stock, Use
from latchwork.layouts.layout import Action, Attempt
from latchwork.layouts.menu import Menu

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


class Shoot(Struct, eq=False, gc=False):
    """A room of the growing level, joined by its `entrance` to the doorway `via` of its parent.

    `used` has a bit for each exit that is opened, and `dead` for each that faces another room.
    `plugs` are dead ends held ready for required exits; `displaced` are the parent's plugs that
    this room made needless.
    """

    offer: Offer
    x: int
    y: int
    role: str
    depth: int
    parent: int
    via: Doorway
    entrance: Doorway
    plot: Plot
    branch: Branch | None = None
    number: int = 0
    used: int = 0
    dead: int = 0
    plugs: "dict[Doorway, Shoot] | None" = None
    displaced: "Sequence[Shoot]" = ()
    renamed: dict[Doorway, Doorway] | None = None

    def placed(self) -> Placed:
        path = self.branch.name if self.branch else None
        return Placed(self.offer.variant, self.x, self.y, self.role, self.depth, path)


class Tree:
    """`core` counts the grown rooms, plugs that are ordinary rooms among them, up to `most`."""

    def __init__(
        self, stock: Stock, stand_ins: StandIns, floor: Floor, attempt: Attempt, most: int
    ) -> None:
        self.stock, self.stand_ins, self.floor, self.attempt = stock, stand_ins, floor, attempt
        self.chance = attempt.chance
        self.rooms: list[Shoot] = []
        self.core, self.most = 0, most
        self.uses: Counter[Template] = Counter()
        """Of the rooms that have limits."""

    def plant(self, offer: Offer) -> Shoot:
        """Begin with the start room."""
        door = offer.entrance
        start = Shoot(offer, 0, 0, "start", 0, -1, door, door, self.floor.add(offer.variant, 0, 0))
        self._count(start, 1)
        self.rooms.append(start)
        self.tell("place", start, None)
        return start

    def grow(
        self,
        parent: Shoot,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort = "quick",
        branch: Branch | None = None,
    ) -> Shoot | None:
        """Put a room on an exit, if one fits."""
        plugs = parent.plugs
        if plug := plugs and plugs.pop(door, None):
            self.release(plug)
        if shoot := self._fit(parent, door, role, use, effort, branch):
            self.join(shoot)
            if plugs is not None:
                needless = () if role in _EXTRA else self._drop_needless_plugs(parent)
                shoot.displaced = [plug, *needless] if plug else [*needless]
        elif plug:
            self._restore(plug)
        return shoot

    def join(self, shoot: Shoot) -> None:
        """Make a room that has its ground a part of the level."""
        shoot.number = len(self.rooms)
        self.rooms.append(shoot)
        self.rooms[shoot.parent].used |= shoot.via.bit
        if self.attempt.watch:
            self.tell("cap" if shoot.role == "loot" else "place", shoot, shoot.entrance)

    def undo(self, keep: int) -> None:
        """Take back all rooms but the first `keep`."""
        while len(self.rooms) > keep:
            shoot = self.rooms.pop()
            self.release(shoot)
            self.tell("undo", shoot, None)
            if self.rooms:
                parent = self.rooms[shoot.parent]
                parent.used &= ~shoot.via.bit
                parent.dead = 0
                for plug in shoot.displaced:
                    self._restore(plug)

    def release(self, shoot: Shoot) -> None:
        """Give up a room's ground, and its plugs'."""
        for plug in (shoot.plugs or {}).values():
            self.release(plug)
        self.floor.remove(shoot.plot)
        self._count(shoot, -1)

    def plug(self, shoot: Shoot, door: Doorway) -> bool:
        """Hold ground for a dead end on a required exit, so that it can always be closed."""
        branch = shoot.branch
        plug = self._fit(shoot, door, "loot", Use.CAP, "patient", branch)
        may_grow = self.core < self.most and (not branch or branch.size < branch.target)
        if not plug and may_grow and shoot.role != "goal":
            role = branch.role if branch else ORDINARY
            plug = self._fit(shoot, door, role, Use.CAP, "patient", branch)
        if plug:
            shoot.plugs = (shoot.plugs or {}) | {door: plug}
        return plug is not None

    def open_exits(self) -> list[tuple[Shoot, Doorway]]:
        rooms = self.rooms
        return [
            (room, door) for room in rooms for door in room.offer.exits if not room.used & door.bit
        ]

    def allows(self, offer: Offer, depth: int) -> bool:
        template, uses = offer.template, self.uses
        if offer.spares_the_goal and sum(t.max - uses[t] for t in self.stock.antechambers) <= 1:
            return False
        return uses[template] < template.max and template.suits_depth(depth)

    def owed(self) -> list[Template]:
        """The rooms that have not been used as often as their `min` asks."""
        return [template for template in self.stock.wanted if self.uses[template] < template.min]

    def tell(self, action: Action, shoot: Shoot, door: Doorway | None) -> None:
        if self.attempt.watch:
            self.attempt.watch(action, shoot.placed(), door)

    def _fit(
        self,
        parent: Shoot,
        door: Doorway,
        role: str,
        use: Use,
        effort: Effort,
        branch: Branch | None,
    ) -> Shoot | None:
        """Find a room for an exit, and take the ground for it."""
        stock, floor, chance, depth = self.stock, self.floor, self.chance, parent.depth + 1
        band = stock.band(depth) if stock.depths else 0
        menus: Sequence[Menu[Offer]] = getattr(stock[role, use, door.mate, band, None], effort)
        if stock.wanted:
            menus = [*self._owed_menus(role, use, door, band), *menus]
        if door.slide and effort != "quick":
            menus = [*menus, *menus]
        gap_x, gap_y = floor.gaps[door.side]
        self.attempt.budget -= len(menus) + 1
        blocker: Plot | None = None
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
                shoot = Shoot(offer, x, y, role, depth, parent.number, via, entrance, plot, branch)
                self._count(shoot, 1)
                if not offer.must_use or role in offer.sure_in or self._can_be_closed(shoot):
                    return shoot
                self.release(shoot)
        return None

    def _can_be_closed(self, shoot: Shoot) -> bool:
        """Plug required exits until the kit has a stand-in for whatever becomes of the others."""
        offer, role, held = shoot.offer, shoot.role, 0
        if self.stand_ins.suffice(offer, role, held):
            offer.sure_in += (role,)
            return True
        shoot.number = len(self.rooms)
        for door in self.chance.shuffled(offer.exits):
            if self.plug(shoot, door):
                held |= door.bit
                if self.stand_ins.suffice(offer, role, held):
                    return True
        return False

    def _drop_needless_plugs(self, room: Shoot) -> Iterator[Shoot]:
        plugs = room.plugs or {}
        for door, plug in list(plugs.items()):
            others = room.used | sum(other.bit for other in plugs if other is not door)
            # A path's size counts on its plugs.
            is_counted = plug.branch and plug.role != "loot"
            if not is_counted and self.stand_ins.suffice(room.offer, room.role, others):
                self.release(plugs.pop(door))
                yield plug

    def _owed_menus(self, role: str, use: Use, door: Doorway, band: int) -> Iterator[Menu[Offer]]:
        """Rooms with a `min` come first ever more often, as the level fills and attempts fail."""
        owed = [template for template in self.owed() if template.role == role]
        if role == ORDINARY and all(template.max_depth == UNLIMITED for template in owed):
            debt = sum(template.min - self.uses[template] for template in owed)
            if self.chance.below(self.most - self.core) >= debt * (2 + self.attempt.number):
                return
        for template in self.chance.sample(owed, _OWED_TRIED):
            yield from self.stock[role, use, door.mate, band, template].patient

    def _restore(self, plug: Shoot) -> None:
        plug.plot = self.floor.add(plug.offer.variant, plug.x, plug.y)
        self._count(plug, 1)
        parent = self.rooms[plug.parent]
        parent.plugs = (parent.plugs or {}) | {parent.offer.variant.doors[plug.via.index]: plug}

    def _count(self, shoot: Shoot, change: int) -> None:
        if shoot.role not in _EXTRA:
            self.core += change
            if shoot.branch:
                shoot.branch.size += change
        if shoot.offer.limited:
            self.uses[shoot.offer.template] += change
