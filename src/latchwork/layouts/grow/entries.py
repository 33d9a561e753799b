"""The ways into each room, sorted by the exit that they fit. All seeds share them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain
from math import fsum

from latchwork.kit import ORDINARY, Doorway, Held, Template, Variant
from latchwork.kit.template import UNLIMITED
from latchwork.placement.candidates import Candidates
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice


class Use(IntEnum):
    """What a room is wanted for."""

    TREE = 0
    """Any room that the player can come back out of."""
    BRANCH = 1
    """The same, with an exit if any has one."""
    FORK = 2
    """The same, with two exits if any has two."""
    DEAD_END = 3
    GOAL = 4
    TO_GOAL = 5
    """A room on the one route to the goal, which may therefore have no way back."""
    DROP = 6
    """The same, but only with no way back."""
    BEFORE_GOAL = 7
    """The same as TO_GOAL, with a door that a goal room fits."""
    PASSAGE = 8
    """A room with one way on, `to_goal`, and no other exit."""
    LANDING = 9
    """A room that is entered by stairs, so that a door of any fit is one more exit."""


_LEAST_EXITS = {Use.BRANCH: (1,), Use.FORK: (2, 1), Use.LANDING: (2,)}


class RoomEntry:
    """A variant with the doorway to enter it by, and the `exits` that may then be grown from.

    `one_way_exits` lead on with no way back. In a room on the route to the goal, `to_goal` is the
    exit that continues that route.
    """

    def __init__(
        self,
        variant: Variant,
        entrance: Doorway,
        exits: tuple[Doorway, ...] = (),
        one_way_exits: tuple[Doorway, ...] = (),
        to_goal: Doorway | None = None,
    ) -> None:
        self.variant, self.template, self.entrance = variant, variant.template, entrance
        self.exits, self.one_way_exits, self.to_goal = exits, one_way_exits, to_goal
        self.must_use = sum(door.bit for door in exits) if self.template.required else 0
        """The bits of the exits that may not be walled up."""
        self.replaceable_in: tuple[str, ...] = ()
        """The roles in which it is known to have a replacement, whichever exits are used."""

    @property
    def has_required_doors(self) -> bool:
        """Whether it accounts for every door that its room requires."""
        accounted = {self.entrance, self.to_goal, *self.exits} - {None}
        doors = len(self.variant.doors) + self.template.blocked_doors
        return not self.template.required or len(accounted) == doors


class EntryList(WeightedChoice[RoomEntry]):
    """The entries for one kind of exit."""

    @cached_property
    def by_shape(self) -> list[WeightedChoice[RoomEntry]]:
        """The entries that take the same space, together, from the smallest up."""
        shapes: defaultdict[object, list[RoomEntry]] = defaultdict(list)
        for entry in sorted(self.choices, key=lambda entry: entry.template.area):
            door = entry.entrance
            shapes[entry.variant.footprint.whole, door.x, door.y, door.slide].append(entry)
        return [WeightedChoice(entries) for entries in shapes.values()]


class EntryIndex(dict[tuple[str, Use, str, int, str | None], EntryList]):
    """An entry list for each role, use, door fit, depth band and area, made when first asked for.

    `held` is what the player has, to open gated terrain.
    """

    def __init__(self, candidates: Candidates, held: Held) -> None:
        self.candidates, self.held = candidates, held
        self._entries: dict[str, dict[str, list[RoomEntry]]] = {}
        self._usable: dict[tuple[str, Use], set[Template]] = {}
        self._goal_fits = {
            fit
            for fit, entries in self.entries("goal").items()
            if any(self._as_goal(entry) for entry in entries)
        }
        ordinary = [entry for entries in self.entries(ORDINARY).values() for entry in entries]
        self.drops = {entry.template for entry in ordinary if self._is_drop(entry)}
        """The rooms that can be crossed with no way back."""
        self.only_drops = self.drops - {e.template for e in ordinary if self._is_in_tree(e)}
        self.rooms_before_goal = {e.template for e in ordinary if any(self._before_goal(e))}
        rooms = candidates.of_role(ORDINARY)
        plentiful = (t for t in rooms if t in self.rooms_before_goal and t.max == UNLIMITED)
        are_rare = 2 * fsum(t.weight for t in plentiful) < fsum(t.weight for t in rooms)
        self.few_fit_goal = are_rare and 0 < len(self.rooms_before_goal) < len(rooms)
        """Whether one of the `rooms_before_goal` must be saved for the goal."""

    def entries(self, role: str) -> dict[str, list[RoomEntry]]:
        """Every way into every candidate for a role, by the entrance's fit."""
        if role not in self._entries:
            by_fit = self._entries[role] = {}
            for template in self.candidates.rooms(Slot(role)):
                visits = template.routes(self.held).visits
                for variant in template.variants:
                    for door, visit in zip(variant.doors, visits, strict=True):
                        if visit.usable and door.passage != "out":
                            entry = RoomEntry(variant, door, *self.ways_out(variant, door))
                            by_fit.setdefault(door.fit, []).append(entry)
        return self._entries[role]

    def ways_out(
        self, variant: Variant, door: Doorway
    ) -> tuple[tuple[Doorway, ...], tuple[Doorway, ...]]:
        """From a doorway, the others that lead both ways, and those that lead only onward."""
        visit = variant.template.routes(self.held).visits[door.index]
        near = [variant.doors[number] for number in visit.exits]
        far = [variant.doors[number] for number in visit.onward]
        one_way = [d for d in far if d.passage != "in"]
        one_way += (d for d in near if d.passage == "out" and visit.safe)
        return tuple(d for d in near if d.passage == "both"), tuple(one_way)

    def has_dead_end_for(self, door: Doorway) -> bool:
        return any(any(self.for_use(role, Use.DEAD_END, door.mate)) for role in ("loot", ORDINARY))

    def ways_in(self, role: str, fit: str) -> Iterator[RoomEntry]:
        """The entries by which a room could be grown on an exit, in the tree or toward the goal."""
        for entry in self.entries(role).get(fit, ()):
            if self._is_in_tree(entry) or (role == ORDINARY and any(self._toward_goal(entry))):
                yield entry

    def for_use(self, role: str, use: Use, fit: str) -> Iterator[RoomEntry]:
        by_fit = self.entries(role)
        for entry in chain(*by_fit.values()) if use is Use.LANDING else by_fit.get(fit, ()):
            yield from self._used_as(entry, use)

    def __missing__(self, key: tuple[str, Use, str, int, str | None]) -> EntryList:
        role, use, fit, depth, area = key
        rooms = self.candidates.rooms(Slot(role, depth=(depth, depth), area=area))
        allowed = frozenset(rooms)
        entries = [entry for entry in self.for_use(role, use, fit) if entry.template in allowed]
        for least in _LEAST_EXITS.get(use, ()):
            if branching := [entry for entry in entries if len(entry.exits) >= least]:
                entries = branching
                break
        usable = self._usable_somewhere(role, use)
        found = self[key] = EntryList(entries, [room for room in rooms if room in usable])
        return found

    def _usable_somewhere(self, role: str, use: Use) -> set[Template]:
        """The rooms that have an entry for a use, on an exit of any fit."""
        use = Use.TREE if use in (Use.BRANCH, Use.FORK) else use
        if (role, use) not in self._usable:
            usable = self._usable[role, use] = set()
            for entries in self.entries(role).values():
                for entry in entries:
                    if entry.template not in usable and any(self._used_as(entry, use)):
                        usable.add(entry.template)
        return self._usable[role, use]

    def _used_as(self, entry: RoomEntry, use: Use) -> Iterable[RoomEntry]:
        if use in (Use.TREE, Use.BRANCH, Use.FORK):
            return [entry] if self._is_in_tree(entry) else []
        if use is Use.DEAD_END:
            can_end = self._is_in_tree(entry) and not entry.must_use
            return [RoomEntry(entry.variant, entry.entrance)] if can_end else []
        if use is Use.LANDING:
            return self._as_landing(entry)
        if use is Use.GOAL:
            return self._as_goal(entry)
        if use is Use.PASSAGE:
            leading = self._toward_goal(entry) if self._is_two_way(entry) else ()
            ways_on = (e.to_goal for e in leading if e.to_goal in entry.exits and not e.must_use)
            return [RoomEntry(entry.variant, entry.entrance, to_goal=door) for door in ways_on]
        if use is Use.BEFORE_GOAL:
            return self._before_goal(entry)
        return self._toward_goal(entry) if use is Use.TO_GOAL or self._is_drop(entry) else []

    def _is_safe(self, entry: RoomEntry) -> bool:
        return entry.template.routes(self.held).visits[entry.entrance.index].safe

    def _is_two_way(self, entry: RoomEntry) -> bool:
        is_open = entry.entrance.passage == "both"
        return is_open and self._is_safe(entry) and entry.has_required_doors

    def _is_in_tree(self, entry: RoomEntry) -> bool:
        # To enter a drop at its foot, as a dead end, would waste all that lies above.
        is_waste = entry.template in self.drops and not entry.exits
        return self._is_two_way(entry) and not is_waste

    def _is_drop(self, entry: RoomEntry) -> bool:
        return not self._is_two_way(entry) and any(self._toward_goal(entry))

    def _as_landing(self, entry: RoomEntry) -> Sequence[RoomEntry]:
        variant, door = entry.variant, entry.entrance
        if not (variant.portal_tiles.lie_behind(door) and self._is_in_tree(entry)):
            return []
        return [
            entry if entry.template.required else RoomEntry(variant, door, (door, *entry.exits))
        ]

    def _as_goal(self, entry: RoomEntry) -> Sequence[RoomEntry]:
        exits = entry.exits if entry.template.required else ()
        goal = RoomEntry(entry.variant, entry.entrance, exits)
        routes, entrance = entry.template.routes(self.held), entry.entrance.index
        tiles = routes.goal_tiles(entrance) if goal.has_required_doors else ()
        # The goal's tile must not bar the way to the room's other required doors.
        visits = (routes.with_goal(tile).visits[entrance] for tile in tiles if exits)
        return [goal] if tiles and all(len(v.exits) == len(exits) for v in visits) else []

    def _toward_goal(self, entry: RoomEntry) -> Iterator[RoomEntry]:
        for way_on in entry.one_way_exits + (entry.exits if self._is_safe(entry) else ()):
            others = tuple(door for door in entry.exits if door is not way_on)
            leading = RoomEntry(entry.variant, entry.entrance, others, to_goal=way_on)
            if leading.has_required_doors:
                yield leading

    def _before_goal(self, entry: RoomEntry) -> Iterator[RoomEntry]:
        leading = self._toward_goal(entry)
        return (e for e in leading if e.to_goal and e.to_goal.mate in self._goal_fits)
