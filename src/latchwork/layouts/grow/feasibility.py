"""What can be known of a `grow` recipe before any search."""

from collections.abc import Iterable, Sequence

from latchwork.errors import Impossible
from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.kit.lint import why_doorless
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry, Use
from latchwork.layouts.grow.growth import PathRule, rooms_spoken_for
from latchwork.layouts.grow.settings import Grow
from latchwork.logic.requirements import terms
from latchwork.phrases import listing


def start_offers(index: EntryIndex) -> list[RoomEntry]:
    """Each start room with the doorways that its player can reach, as many as may be."""
    offers = []
    for template in index.kit.serving("start"):
        routes = template.routes(index.held)
        marked = template.drawn.marked("start")
        ranked = [
            (tiles[0] in marked, len(visit.exits), -door.index)
            for door, visit in zip(template.doors, routes.visits, strict=True)
            if visit.safe
            and door.passage != "in"
            and (tiles := routes.start_tiles(door.index))
            and routes.touches_fixtures(routes.ahead(routes.inside.places(tiles[0])))
        ]
        if not ranked or not template.suits_depth(0):
            continue
        for variant in template.variants:
            door = variant.doors[-max(ranked)[2]]
            exits, onward = index.ways_out(variant, door)
            if door.passage == "both":
                exits = (door, *exits)
            else:
                onward = (door, *onward)
            doors = len(variant.doors) + template.blocked_doors
            if not template.required or len(exits) + bool(onward) == doors:
                offers.append(RoomEntry(variant, door, exits, onward))
    return offers


class GrowFeasibility:
    """Follows which doors fit which from the start room outward, with no thought of space."""

    def __init__(
        self,
        settings: Grow,
        paths: Sequence[PathRule],
        index: EntryIndex,
        starts: Sequence[RoomEntry],
    ) -> None:
        self._settings, self._paths, self._index, self._starts = settings, paths, index, starts
        self._kit = index.kit
        self.reached: dict[str, set[Template]] = {"start": {offer.template for offer in starts}}
        """For each role, the rooms that could be joined to the level."""
        self._exits: dict[Template, int] = {}
        """The most exits that each reached room can have."""
        first = [(o.template, door) for o in starts for door in o.exits + o.onward]
        self._main = self._spread(ORDINARY, first)
        every = list(self._main.values())
        for role in dict.fromkeys(path.role for path in paths):
            every += self._spread(role, self._main.values()).values()
        for role, use, exits in (("goal", Use.GOAL, self._main.values()), ("loot", Use.CAP, every)):
            self.reached[role] = {
                offer.template
                for mate in {door.mate for _, door in exits}
                for offer in index.offers(role, use, mate)
                if self._could_stand(offer)
            }

    def unused(self) -> list[Template]:
        """The rooms whose role is asked for, but which no level could hold."""
        used = set().union(*self.reached.values())
        asked_for = (t for t in self._kit.templates if t.weight and t.role in self.reached)
        return [template for template in asked_for if template not in used]

    def check(self) -> None:
        """Raise `Impossible` if there is a reason that holds for every seed."""
        core = self._settings.core_rooms
        if not self._starts:
            raise Impossible(self._no_room("start"))
        needed = ["goal", *(path.role for path in self._paths)]
        if core > 1 + sum(path.most for path in self._paths):
            needed.insert(0, ORDINARY)
        for role in needed:
            if not self.reached[role]:
                raise Impossible(self._no_room(role))
        if (least := rooms_spoken_for(self._paths)) > core:
            paths = listing(f"{p.name!r} ({p.least} or more, after {p.after})" for p in self._paths)
            raise Impossible(f"grow.paths: {paths} take {least} rooms; grow.core_rooms is {core}")
        self._check_dead_ends()
        self._check_depths()
        self._check_counts()
        self._check_area()

    def _spread(
        self, role: str, exits: Iterable[tuple[Template, Doorway]]
    ) -> dict[str, tuple[Template, Doorway]]:
        """One exit of each kind that growing rooms of a role from these exits could lead to."""
        found = {door.mate: (template, door) for template, door in exits}
        reached = self.reached.setdefault(role, set())
        mates = list(found)
        for mate in mates:
            for offer in self._index.ways_in(role, mate):
                if self._could_stand(offer):
                    reached.add(offer.template)
                    ways_on = offer.exits + offer.onward
                    self._exits[offer.template] = max(
                        len(ways_on), self._exits.get(offer.template, 0)
                    )
                    for door in ways_on:
                        if door.mate not in found:
                            found[door.mate] = offer.template, door
                            mates.append(door.mate)
        return found

    def _could_stand(self, offer: RoomEntry) -> bool:
        template = offer.template
        is_too_deep = template.min_depth > self._settings.core_rooms or template.max_depth < 1
        return self._settings.has_space_for(offer.variant) and not is_too_deep

    def limiting_rules(self) -> str:
        """The rules that may keep a room from fitting, as a sentence's ending."""
        rooms, bounds = set().union(*self.reached.values()), self._settings.bounds
        rules = {
            "the `max` of": [t.name for t in rooms if t.max < UNLIMITED],
            "the `depth` of": [t.name for t in rooms if t.min_depth or t.max_depth < UNLIMITED],
            "the lack of a one-door room to close a required": self._uncapped(),
        }
        found = [f"{rule} {listing(sorted(names))}" for rule, names in rules.items() if names]
        found += [f"grow.bounds = {list(bounds)}"] if bounds else []
        return f", given {'; '.join(found)}" if found else ""

    def _uncapped(self) -> list[str]:
        exits = self._main.values()
        return [*{str(door) for t, door in exits if t.required and not self._index.can_cap(door)}]

    def _check_dead_ends(self) -> None:
        for path in self._paths:
            if path.least > 1 and not any(map(self._exits.get, self.reached[path.role])):
                raise Impossible(
                    f"the path {path.name!r} has at least {path.least} rooms, but its rooms "
                    f"are all dead ends: {_names(self.reached[path.role])}"
                )
        # Every branch of a tree ends somewhere, and only one can end in the goal.
        forks = all(offer.template.required and len(offer.exits) > 1 for offer in self._starts)
        can_end = any(self._index.can_cap(door) for _, door in self._main.values())
        if forks and not (can_end or self._paths):
            raise Impossible(
                f"the doors of {_names(self.reached['start'])} are required and all but one lead "
                "to a dead end, but no loot room or ordinary room has just one door that fits"
            )

    def _check_depths(self) -> None:
        """Count the rooms that the widest tree could have, depth by depth."""
        core, standing = self._settings.core_rooms, 1
        exits = max(len(offer.exits) + bool(offer.onward) for offer in self._starts)
        for depth in range(1, core):
            allowed = [template for template in self._exits if template.suits_depth(depth)]
            standing += exits * bool(allowed)
            exits *= max((self._exits[template] for template in allowed), default=0)
            if standing >= core:
                return
            if not exits:
                why = f"no room's `depth` allows {depth}"
                if allowed:
                    why = f"the rooms allowed at depth {depth} are all dead ends: {_names(allowed)}"
                raise Impossible(
                    f"grow.core_rooms is {core}, but at most {standing} can be grown, as {why}"
                )

    def _check_counts(self) -> None:
        core = self._settings.core_rooms
        grown = [self.reached[role] for role in (ORDINARY, *(path.role for path in self._paths))]
        used = set().union(*self.reached.values())
        for template in self._index.wanted:
            if template not in used:
                why = self.why_unused(template)
                raise Impossible(f"room.{template.name} has min = {template.min}, but {why}")
        for role in ("start", "goal"):
            owed = [template for template in self._index.wanted if template.role == role]
            if sum(template.min for template in owed) > 1:
                raise Impossible(
                    f"a level has one {role}, but `min` asks for more of {_names(owed)}"
                )
        only_grown = set().union(*grown).difference(*(self.reached[role] for role in _ENDS))
        owed = [template for template in self._index.wanted if template in only_grown]
        if (least := sum(template.min for template in owed)) >= core:
            raise Impossible(
                f"`min` asks for {least} of {_names(owed)} besides the start, "
                f"but grow.core_rooms is {core}"
            )
        rooms = set().union(*grown)
        ends = [role for role in ("start", "goal") if self.reached[role] <= rooms]
        if (most := sum(template.max for template in rooms)) < core - 1 + len(ends):
            raise Impossible(
                f"grow.core_rooms is {core}, which takes {core - 1 + len(ends)} of {_names(rooms)}"
                f"{f' with the {listing(ends)}' if ends else ''}, but `max` allows only {most}"
            )
        for path in self._paths:
            rooms = self.reached[path.role]
            if (most := sum(template.max for template in rooms)) < path.least:
                raise Impossible(
                    f"the path {path.name!r} has at least {path.least} rooms, "
                    f"but `max` allows only {most} of {_names(rooms)}"
                )

    def _check_area(self) -> None:
        core, bounds = self._settings.core_rooms, self._settings.bounds
        if bounds is None:
            return

        def area(*roles: str) -> int:
            rooms = (template for role in roles for template in self.reached[role])
            return min((t.drawn.footprint.core.bit_count() for t in rooms), default=0)

        grown = area(ORDINARY, *(path.role for path in self._paths))
        least = area("start") + (core - 1) * grown + area("goal")
        if least > bounds[0] * bounds[1]:
            raise Impossible(
                f"grow.core_rooms = {core} and the goal take at least {least} tiles, "
                f"but grow.bounds = {list(bounds)} holds {bounds[0] * bounds[1]}"
            )

    def why_unused(self, template: Template, role: str | None = None) -> str:
        """Why a room cannot serve a role, which is its own unless given."""
        role, bounds = role or template.role, self._settings.bounds
        if bounds and not any(map(self._settings.has_space_for, template.variants)):
            size = f"{template.drawn.width}×{template.drawn.height}"
            return f"it is {size}, which is larger than grow.bounds = {list(bounds)}"
        depths = [0] if role == "start" else range(1, self._settings.core_rooms + 1)
        if template.max_depth < depths[0] or template.min_depth > depths[-1]:
            return "no room of its role lies at the `depth` that it asks for"
        if not template.doors:
            return why_doorless(template)
        fits = {door.fit for variant in template.variants for door in variant.doors}
        if role != "start" and self._main and fits.isdisjoint(self._main):
            doors = listing(dict.fromkeys(map(str, template.doors)))
            exits = listing(f"the {door} of {t.name}" for t, door in self._main.values())
            advice = "; `turn` or `mirror` may help" if len(template.variants) == 1 else ""
            return f"no exit fits its {doors}; the level offers only {exits}{advice}"
        arcs = template.routes(self._index.held).inside.arcs
        if lacking := {t.name for arc in arcs for t in terms(arc.needs)} - {*self._index.held}:
            return f"its terrain needs {listing(sorted(lacking))}, which the player never gets"
        if template.required:
            return "its doors are required, and the player could not use them all and stay safe"
        return "the player could get stuck in it, or could not reach all that it holds"

    def _no_room(self, role: str) -> str:
        rooms = self._kit.serving(role)
        what = "an ordinary room" if role == ORDINARY else f"a {role} room"
        if not rooms:
            return f"the level needs {what}, and the recipe has none that is turned on"
        reasons = (f"\n  room.{t.name}: {self.why_unused(t, role)}" for t in rooms[:8])
        return f"the level needs {what}, and none can be used:{''.join(reasons)}"


_ENDS = ("start", "goal", "loot")


def _names(templates: Iterable[Template]) -> str:
    return listing(sorted(template.name for template in templates))
