"""What can be known of a `grow` recipe before any search, from which doors fit which."""

from collections.abc import Iterable, Sequence

from latchwork.errors import Failure, Impossible
from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.kit.template import UNLIMITED, room_names
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry, Use
from latchwork.layouts.grow.paths import PathRule, rooms_for_paths
from latchwork.layouts.grow.settings import Grow
from latchwork.logic.network import named_by
from latchwork.phrases import listing
from latchwork.placement.feasibility import Feasibility
from latchwork.placement.slot import Slot, SlotCount

ExitsByFit = dict[str, tuple[Template, Doorway]]
"""For each fit that some exit takes, one such exit and its room."""


def start_entries(index: EntryIndex) -> list[RoomEntry]:
    """Each start room with the doorways that its player can reach, as many as possible."""
    entries = []
    for template in index.candidates.rooms(Slot("start", depth=(0, 0))):
        if (best := _best_start_door(template, index)) is None:
            continue
        for variant in template.variants:
            door = variant.doors[best]
            exits, one_way = index.ways_out(variant, door)
            if door.passage == "both":
                exits = (door, *exits)
            else:
                one_way = (door, *one_way)
            if not template.required or len(exits) + bool(one_way) == len(variant.doors):
                entries.append(RoomEntry(variant, door, exits, one_way))
    return entries


def _best_start_door(template: Template, index: EntryIndex) -> int | None:
    """The doorway that an `@` leads to, if any does, and that leads to the most others."""
    routes, marked = template.routes(index.held), template.drawn.marked("start")
    ranks = {}
    for door, visit in zip(template.doors, routes.visits, strict=True):
        tiles = routes.start_tiles(door.index) if visit.safe and door.passage != "in" else ()
        if tiles and routes.touches_fixtures(routes.ahead(routes.inside.places(tiles[0]))):
            ranks[door.index] = tiles[0] in marked, len(visit.exits)
    return max(ranks, key=ranks.__getitem__, default=None)


class GrowFeasibility(Feasibility):
    """Follows the doors from the start room outward, with no thought of space."""

    def __init__(
        self,
        settings: Grow,
        paths: Sequence[PathRule],
        slots: Sequence[SlotCount],
        index: EntryIndex,
        starts: Sequence[RoomEntry],
    ) -> None:
        self._settings, self._paths, self._index, self._starts = settings, paths, index, starts
        self._joinable: dict[str, set[Template]] = {"start": {entry.template for entry in starts}}
        """For each role, the rooms that could be joined to the level."""
        self._most_exits: dict[Template, int] = {}
        first = [(e.template, door) for e in starts for door in e.exits + e.one_way_exits]
        self._main_exits = self._follow_doors(ORDINARY, first)
        every = dict(self._main_exits)
        for role in dict.fromkeys([*(path.role for path in paths), *settings.special]):
            every |= self._follow_doors(role, self._main_exits.values())
        for role, use, fits in (
            ("goal", Use.GOAL, self._main_exits),
            ("loot", Use.DEAD_END, every),
        ):
            entries = (entry for fit in fits for entry in index.for_use(role, use, fit))
            self._joinable[role] = {entry.template for entry in entries if self._may_stand(entry)}
        super().__init__(index.candidates, slots, self._why_not)

    def check(self) -> None:
        core = self._settings.core_rooms
        if (least := rooms_for_paths(self._paths)) > core:
            paths = listing(f"{p.name!r} ({p.least} or more, after {p.after})" for p in self._paths)
            raise Impossible(Failure("grow.paths_too_long", paths=paths, least=least, core=core))
        super().check()
        self._check_dead_ends()
        self._check_depths()

    def limiting_rules(self) -> str:
        """The rules that may keep a room from fitting, as a sentence's ending."""
        rooms, bounds = set().union(*self._joinable.values()), self._settings.bounds
        required = (door for template, door in self._main_exits.values() if template.required)
        rules = {
            "the `max` of": {t.name for t in rooms if t.max < UNLIMITED},
            "the `depth` of": {t.name for t in rooms if t.has_depth},
            "the `apart` of": {t.name for t in rooms if t.apart > 1},
            "the lack of a one-door room to close a required": {
                str(door) for door in required if not self._index.has_dead_end_for(door)
            },
        }
        found = [f"{rule} {listing(sorted(names))}" for rule, names in rules.items() if names]
        found += [f"grow.bounds = {list(bounds)}"] if bounds else []
        return f", given {'; '.join(found)}" if found else ""

    def _follow_doors(self, role: str, exits: Iterable[tuple[Template, Doorway]]) -> ExitsByFit:
        """The exits that growing rooms of a role from these exits could lead to."""
        found = {door.mate: (template, door) for template, door in exits}
        joinable, fits = self._joinable.setdefault(role, set()), list(found)
        for fit in fits:
            for entry in filter(self._may_stand, self._index.ways_in(role, fit)):
                template, ways_on = entry.template, entry.exits + entry.one_way_exits
                joinable.add(template)
                self._most_exits[template] = max(len(ways_on), self._most_exits.get(template, 0))
                for door in ways_on:
                    if door.mate not in found:
                        found[door.mate] = template, door
                        fits.append(door.mate)
        return found

    def _may_stand(self, entry: RoomEntry) -> bool:
        template = entry.template
        is_in_depth = template.min_depth <= self._settings.core_rooms and template.max_depth >= 1
        return is_in_depth and self._settings.has_space_for(entry.variant)

    def _why_not(self, template: Template, slot: Slot) -> Failure | None:
        if template in self._joinable[slot.role]:
            return None
        fits = {door.fit for variant in template.variants for door in variant.doors}
        if slot.role != "start" and self._main_exits and fits.isdisjoint(self._main_exits):
            doors = listing(dict.fromkeys(map(str, template.doors)))
            exits = listing(f"the {door} of {t.name}" for t, door in self._main_exits.values())
            advice = "; `turn` or `mirror` may help" if len(template.variants) == 1 else ""
            return Failure("grow.no_exit_fits", doors=doors, exits=exits, advice=advice)
        held = self._index.held
        if lacking := named_by(template.routes(held).inside.arcs).difference(held):
            return Failure("grow.never_held", items=listing(sorted(lacking)))
        if template.required:
            return Failure("grow.required_doors_unsafe")
        return Failure("grow.unsafe")

    def _check_dead_ends(self) -> None:
        for path in self._paths:
            rooms = self._joinable[path.role]
            if path.least > 1 and not any(map(self._most_exits.get, rooms)):
                raise Impossible(
                    Failure(
                        "grow.path_of_dead_ends",
                        room_names(rooms),
                        path=path.name,
                        least=path.least,
                    )
                )
        # Every branch of a tree ends somewhere, and only one can end in the goal.
        forks = all(entry.template.required and len(entry.exits) > 1 for entry in self._starts)
        can_end = any(self._index.has_dead_end_for(door) for _, door in self._main_exits.values())
        if forks and not (can_end or self._paths):
            raise Impossible(Failure("grow.no_dead_end", room_names(self._joinable["start"])))

    def _check_depths(self) -> None:
        """Count the rooms that the widest tree could have, depth by depth."""
        core, standing = self._settings.core_rooms, 1
        exits = max(len(entry.exits) + bool(entry.one_way_exits) for entry in self._starts)
        for depth in range(1, core):
            allowed = [template for template in self._most_exits if template.suits_depth(depth)]
            standing += exits * bool(allowed)
            exits *= max((self._most_exits[template] for template in allowed), default=0)
            if standing >= core:
                return
            if not allowed:
                raise Impossible(Failure("grow.no_depth", core=core, most=standing, depth=depth))
            if not exits:
                rooms = room_names(allowed)
                raise Impossible(
                    Failure("grow.only_dead_ends", rooms, core=core, most=standing, depth=depth)
                )
