"""The rooms that could be put on an exit, sorted out once for every seed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from math import fsum
from typing import NamedTuple

from latchwork.kit import ORDINARY, Doorway, Held, Kit, Template, Variant
from latchwork.kit.template import UNLIMITED, depth_bands
from latchwork.placement.markers import Need
from latchwork.placement.weighted_choice import WeightedChoice

_DRAWS = 3
_SMALLEST_SHAPES = 12


class Use(IntEnum):
    """What a room is wanted for."""

    TREE = 0
    """Any room that the player can come back out of."""
    BRANCH = 1
    """The same, but with exits, and the more the better."""
    CAP = 2
    """A dead end."""
    GOAL = 3
    LEAD = 4
    """A room on the one route to the goal, which may therefore have no way back."""
    DROP = 5
    """The same, but only with no way back."""
    LAST = 6
    """The same as LEAD, but with a door that a goal room fits."""


class RoomEntry:
    """A variant with the doorway to enter it by, and the `exits` that may then be grown from.

    `onward` are its ways out with no way back. In a room that leads to the goal, `lead` is the
    way on. One that `spares_the_goal` may not be the last room that the goal could stand behind.
    """

    def __init__(
        self,
        variant: Variant,
        entrance: Doorway,
        exits: tuple[Doorway, ...] = (),
        onward: tuple[Doorway, ...] = (),
        lead: Doorway | None = None,
    ) -> None:
        self.variant, self.template = variant, variant.template
        self.entrance, self.exits, self.onward, self.lead = entrance, exits, onward, lead
        self.spares_the_goal = False
        self.sure_in: tuple[str, ...] = ()
        """The roles in which it is known to have a stand-in for any use of its exits."""
        self.limited = self.template.is_limited or self.template.has_depth
        self.must_use = sum(door.bit for door in exits) if self.template.required else 0
        """The bits of the exits that may not be walled up."""

    @property
    def is_whole(self) -> bool:
        """Whether it accounts for every door that its room requires."""
        accounted = {self.entrance, self.lead, *self.exits} - {None}
        doors = len(self.variant.doors) + self.template.blocked_doors
        return not self.template.required or len(accounted) == doors


class EntryList:
    """The menus to draw from in turn for one kind of exit, at several degrees of effort."""

    def __init__(self, offers: Sequence[RoomEntry], boosts: Sequence[float]) -> None:
        self.offers = offers
        self.quick = (WeightedChoice(offers),) * _DRAWS if offers else ()

    @cached_property
    def patient(self) -> tuple[WeightedChoice[RoomEntry], ...]:
        return self.thorough[: _DRAWS + _SMALLEST_SHAPES]

    @cached_property
    def frugal(self) -> tuple[WeightedChoice[RoomEntry], ...]:
        """The smallest shapes first, to leave space for the rooms that come next."""
        return self.thorough[_DRAWS:] or self.thorough

    @cached_property
    def thorough(self) -> tuple[WeightedChoice[RoomEntry], ...]:
        """A few draws by weight, then each shape in turn from the smallest up."""
        shapes: defaultdict[object, list[RoomEntry]] = defaultdict(list)
        for offer in sorted(self.offers, key=lambda o: o.variant.footprint.whole.bit_count()):
            door, apart = offer.entrance, offer.limited and offer.template
            shapes[offer.variant.footprint.whole, door.x, door.y, door.slide, apart].append(offer)
        # One draw settles a lone shape, unless its door can slide.
        if len(shapes) == 1 and not self.offers[0].entrance.slide:
            return self.quick[:1]
        return (*self.quick, *map(WeightedChoice, shapes.values()))


class EntryQuery(NamedTuple):
    """What a entry_list holds: rooms of a role, for a use, whose entrance has a certain `fit`."""

    role: str
    use: Use
    fit: str
    depth: int | None
    only: Template | None


class EntryIndex(dict[tuple[str, Use, str, int | None, Template | None], EntryList]):
    """A entry_list for each `EntryQuery`, filled when first asked for. `held` opens gated terrain.

    The greater the `marker_bias`, the more are rooms favoured for the markers that they bring to `needs`.
    """

    def __init__(
        self, kit: Kit, held: Held, needs: Sequence[Need] = (), marker_bias: int = 0
    ) -> None:
        self.kit, self.held, self._needs, self._marker_bias = kit, held, needs, marker_bias
        self.wanted = [template for template in kit.templates if template.min and template.weight]
        self.depths = bands if (bands := depth_bands(kit.templates))[1:] else []
        """The depths at which the rooms on offer change, if they ever do."""
        self._entries: dict[str, dict[str, list[RoomEntry]]] = {}
        self.goal_fits = {
            fit
            for fit, entries in self.entries("goal").items()
            if any(self._as_goal(entry) for entry in entries)
        }
        ordinary = [entry for entries in self.entries(ORDINARY).values() for entry in entries]
        self.drops = {entry.template for entry in ordinary if self._drops(entry)}
        """The rooms that can be crossed with no way back."""
        self.only_drops = self.drops - {e.template for e in ordinary if self._in_tree(e)}
        self.rooms_before_goal = {entry.template for entry in ordinary if any(self._lasts(entry))}
        """The rooms that a goal room can stand behind."""
        rooms = kit.of_role(ORDINARY)
        plentiful = (t for t in rooms if t in self.rooms_before_goal and t.max == UNLIMITED)
        self.goal_is_choosy = 0 < len(self.rooms_before_goal) < len(rooms) and (
            2 * fsum(t.weight for t in plentiful) < fsum(t.weight for t in rooms)
        )
        """Whether so few rooms fit the goal that one must be kept for it."""

    def band(self, depth: int) -> int:
        """The least depth at which the same rooms are on offer."""
        return self.depths[bisect_right(self.depths, depth) - 1]

    def entries(self, role: str) -> dict[str, list[RoomEntry]]:
        """Every way into every room that serves a role, by the entrance's fit."""
        if role not in self._entries:
            by_fit = self._entries[role] = {}
            for template in self.kit.serving(role):
                visits = template.routes(self.held).visits
                for variant in template.variants:
                    for door, visit in zip(variant.doors, visits, strict=True):
                        if visit.usable and door.passage != "out":
                            offer = RoomEntry(variant, door, *self.ways_out(variant, door))
                            by_fit.setdefault(door.fit, []).append(offer)
        return self._entries[role]

    def ways_out(
        self, variant: Variant, door: Doorway
    ) -> tuple[tuple[Doorway, ...], tuple[Doorway, ...]]:
        """From a doorway, the others that lead both ways, and those that lead only onward."""
        visit = variant.template.routes(self.held).visits[door.index]
        near, far = ([variant.doors[i] for i in part] for part in (visit.exits, visit.onward))
        onward = [d for d in far if d.passage != "in"]
        onward += (d for d in near if d.passage == "out" and visit.safe)
        return tuple(d for d in near if d.passage == "both"), tuple(onward)

    def can_cap(self, door: Doorway) -> bool:
        """Whether the kit has a dead end for an exit."""
        return any(self[role, Use.CAP, door.mate, None, None].offers for role in ("loot", ORDINARY))

    def ways_in(self, role: str, fit: str) -> Iterator[RoomEntry]:
        """The entries by which a room could be grown on an exit, in the tree or toward the goal."""
        for entry in self.entries(role).get(fit, ()):
            if self._in_tree(entry) or (role == ORDINARY and any(self._leads(entry))):
                yield entry

    def offers(self, role: str, use: Use, fit: str) -> Iterator[RoomEntry]:
        for entry in self.entries(role).get(fit, ()):
            if use in (Use.TREE, Use.BRANCH):
                if self._in_tree(entry):
                    yield self._sparing_the_goal(entry)
            elif use is Use.CAP:
                if self._in_tree(entry) and not entry.must_use:
                    yield self._sparing_the_goal(RoomEntry(entry.variant, entry.entrance))
            elif use is Use.GOAL:
                yield from self._as_goal(entry)
            elif use is Use.LAST:
                yield from self._lasts(entry)
            elif use is Use.LEAD or self._drops(entry):
                yield from map(self._sparing_the_goal, self._leads(entry))

    def __missing__(self, key: tuple[str, Use, str, int | None, Template | None]) -> EntryList:
        order = EntryQuery(*key)
        offers = [
            offer
            for offer in self.offers(order.role, order.use, order.fit)
            if (order.depth is None or offer.template.suits_depth(order.depth))
            and order.only in (None, offer.template)
        ]
        if order.use is Use.BRANCH:
            offers = [offer for offer in offers if offer.exits] or offers
        entry_list = self[key] = EntryList(offers, [self._boost(offer, order) for offer in offers])
        return entry_list

    def _boost(self, offer: RoomEntry, order: EntryQuery) -> float:
        exits = min(len(offer.exits), 3) if order.use is Use.BRANCH else 0
        needs = self._needs if self._marker_bias else ()
        worth = sum(need.worth(offer.template, order.role) for need in needs)
        return float((exits or 1) ** 2 * (1 + worth) ** self._marker_bias)

    def _safe(self, entry: RoomEntry) -> bool:
        return entry.template.routes(self.held).visits[entry.entrance.index].safe

    def _two_way(self, entry: RoomEntry) -> bool:
        return entry.entrance.passage == "both" and self._safe(entry)

    def _in_tree(self, entry: RoomEntry) -> bool:
        # To enter a drop at its foot, as a dead end, would waste all that lies above.
        is_waste = entry.template in self.drops and not entry.exits
        return self._two_way(entry) and entry.is_whole and not is_waste

    def _drops(self, entry: RoomEntry) -> bool:
        return not (self._two_way(entry) and entry.is_whole) and any(self._leads(entry))

    def _as_goal(self, entry: RoomEntry) -> list[RoomEntry]:
        exits = entry.exits if entry.template.required else ()
        offer = RoomEntry(entry.variant, entry.entrance, exits)
        routes, entrance = entry.template.routes(self.held), entry.entrance.index
        tiles = routes.goal_tiles(entrance) if offer.is_whole else ()
        # The goal's tile must not bar the way to the room's other required doors.
        visits = (routes.with_goal(tile).visits[entrance] for tile in tiles if exits)
        return [offer] if tiles and all(len(v.exits) == len(exits) for v in visits) else []

    def _leads(self, entry: RoomEntry) -> Iterator[RoomEntry]:
        ways_on = entry.onward + entry.exits if self._safe(entry) else entry.onward
        variant, entrance = entry.variant, entry.entrance
        offers = (
            RoomEntry(variant, entrance, tuple(d for d in entry.exits if d is not lead), lead=lead)
            for lead in ways_on
        )
        return (offer for offer in offers if offer.is_whole)

    def _lasts(self, entry: RoomEntry) -> Iterator[RoomEntry]:
        return (o for o in self._leads(entry) if o.lead and o.lead.mate in self.goal_fits)

    def _sparing_the_goal(self, offer: RoomEntry) -> RoomEntry:
        offer.spares_the_goal = self.goal_is_choosy and offer.template in self.rooms_before_goal
        return offer
