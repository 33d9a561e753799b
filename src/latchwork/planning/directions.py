"""The designer's wishes, in the doors and places of one graph."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.graphs import distances, neighbours
from latchwork.logic.requirements import ALWAYS, Requirement, all_of, may_be_met, names_of
from latchwork.planning.place_graph import NO_PLACE, TERRAIN, Exit, PlaceGraph, Routes
from latchwork.planning.progression import MAX_COUNT, TREASURE
from latchwork.planning.wishes import Wishes

Home = list[int]
"""The places in which one copy of an item may lie."""


class Directions:
    """What roles and areas decide before any lock is planned.

    A *gate* is a requirement that a role's lock or an area's entry puts on a door. A *toll* is a
    role's lock that spends an item. A *home* is where `found_in` and `holds` let an item lie.
    """

    def __init__(self, graph: PlaceGraph, wishes: Wishes) -> None:
        self.graph, self.wishes, self.progression = graph, wishes, wishes.progression
        self.ordered = self.progression.abilities
        """The abilities that `order` is about. `progression` gains those that gates imply."""
        self.gates: dict[tuple[int, int], Requirement] = {}
        """By the door, and the place that it leads into."""
        self.tolls: dict[int, str] = {}
        self.touching: set[int] = set()
        """The places of rooms with `touches`. No needed route passes through them."""
        self.barred: set[int] = set()
        """The places of the roles in `never_in`."""
        self.homes: dict[str, list[Home]] = {}
        """An item's copies take its homes in turn. It has one for each area that holds it."""
        self.doorless = {*self.progression.by_terrain, *wishes.exclusive}
        """The items that the planner may put on no door."""
        self.drawn = Counter(name for names in graph.gives.values() for name in names)
        if wishes.is_directed:
            self._read_roles()
            self._read_gates()
            self._read_homes()
            self._settle_implied_items()
        if graph.is_written:
            self._read_written_homes()

    def copies(self, name: str) -> int:
        """How many of an item the level has, if it opens something and is not spent."""
        wishes = self.wishes
        rewards = wishes.progression.rewards.get(name, 0)
        return max(1, wishes.copies.get(name, 0), len(self.homes.get(name, ())), rewards)

    def room(self, place: int) -> int:
        return self.graph.labels[place].number

    def is_toll_door(self, door: int) -> bool:
        if not self.tolls or door == TERRAIN:
            return False
        return not self.tolls.keys().isdisjoint(self.graph.doors[door])

    def is_plain(self, way: Exit) -> bool:
        """Whether a step has no gate or toll, and stays out of rooms with `touches`."""
        source, door, place = way
        is_gated = (door, place) in self.gates or (door, source) in self.gates
        return not (is_gated or place in self.touching or place in self.tolls)

    def all_held(self, without: Iterable[str] = ()) -> dict[str, int]:
        """Every item and switch that the level has."""
        progression = self.progression
        names = [*self.wishes.has, *self.drawn, *progression.item_names, *progression.switch_names]
        return dict.fromkeys(names, MAX_COUNT) | dict.fromkeys(without, 0)

    def routes(
        self, held: Mapping[str, int], shut: Collection[int] = (), *, anywhere: bool = False
    ) -> Routes:
        """Where a player gets who holds some items, if no lock is planned.

        No route enters a place that is `shut`; nor a room with `touches`, unless `anywhere`.
        """
        start, avoided = self.graph.start, {*shut, *(() if anywhere else self.touching)}
        routes, todo = {start: (NO_PLACE, TERRAIN, start)}, [start]
        steps = self.steps
        for source in todo:
            for way, needs in steps[source]:
                place = way[2]
                if place in routes or place in avoided:
                    continue
                if needs is ALWAYS or may_be_met(needs, held):
                    routes[place] = way
                    todo.append(place)
        return routes

    def no_way_to_goal(self, reachable: Collection[int]) -> Setback:
        """A failure that blames the `reachable` place that is nearest to the goal, or its gate."""
        graph = self.graph
        beside = neighbours(len(graph.holds), (way[::2] for own in self.steps for way, _ in own))
        nearest = [p for p in distances(graph.goal, beside.__getitem__) if p in reachable][:1]
        for place in nearest:
            for (_, door, other), needs in self.steps[place]:
                if (door, other) in self.gates and other not in reachable:
                    _, role, area = graph.labels[other]
                    by_role = role in self.wishes.needs_by_role
                    key = f"progression.locks.{role}" if by_role else f"area {area!r}: entry"
                    return Setback(Failure("planning.gate_on_the_way", key=key, needs=needs))
        return graph.setback("planning.no_way_to_goal", nearest)

    @cached_property
    def steps(self) -> list[list[tuple[Exit, Requirement]]]:
        """The doors and arcs that leave each place, and what they need."""
        graph, gate = self.graph, self.gates.get
        steps: list[list[tuple[Exit, Requirement]]] = [[] for _ in graph.holds]
        for door, (a, b) in enumerate(graph.doors):
            if door not in graph.spare:
                steps[a].append(((a, door, b), gate((door, b), ALWAYS)))
                steps[b].append(((b, door, a), gate((door, a), ALWAYS)))
        for arc in graph.arcs:
            steps[arc.source].append(((arc.source, TERRAIN, arc.target), arc.needs))
        steps[graph.goal] = []
        return steps

    def _read_roles(self) -> None:
        wishes, never_in = self.wishes, self.progression.never_in
        for place, (_, role, _) in enumerate(self.graph.labels):
            if role in wishes.spends_by_role:
                self.tolls[place] = wishes.spends_by_role[role]
            if role in wishes.touching:
                self.touching.add(place)
            if role in never_in:
                self.barred.add(place)

    def _read_gates(self) -> None:
        labels, by_role, entries = self.graph.labels, self.wishes.needs_by_role, self.wishes.entries
        for door, (a, b) in enumerate(self.graph.doors if labels else ()):
            for source, place in ((a, b), (b, a)):
                _, role, area = labels[place]
                needs = by_role.get(role, ALWAYS)
                if area in entries and area != labels[source].area:
                    needs = all_of(needs, entries[area])
                if needs is not ALWAYS:
                    self.gates[door, place] = needs

    def _read_homes(self) -> None:
        wishes = self.wishes
        for name in wishes.housed:
            role = wishes.found_in.get(name)
            rooms = [
                (p, own) for p, own in enumerate(self.graph.labels) if role in (None, own.role)
            ]
            by_area = (
                [p for p, own in rooms if own.area == a] for a in wishes.held_by.get(name, ())
            )
            self.homes[name] = homes = [*by_area] or [[place for place, _ in rooms]]
            if all(homes):
                continue
            if name in wishes.listed or name in wishes.copies or name in self.progression.rewards:
                raise Setback(Failure("planning.no_home", key=wishes.key_of(name), name=name))
            del self.homes[name]  # An item that opens nothing goes with the room that holds it.

    def _read_written_homes(self) -> None:
        """What a plan's node gives is the progression's item of that name; no second is placed."""
        single = self.wishes.listed - {*self.progression.spent_items, TREASURE}
        for place, names in self.graph.gives.items():
            for name in filter(single.__contains__, names):
                self.homes.setdefault(name, [[place]])

    def _settle_implied_items(self) -> None:
        """Give a purpose to each item that has none: needed, optional, or else a reward."""
        wishes, progression = self.wishes, self.progression
        named = set[str]().union(*map(names_of, self.gates.values()))
        is_drawn = {n for n in wishes.implied if self.drawn[n] >= self.copies(n)} - {*self.homes}
        implied = [name for name in wishes.implied if name in named and name not in is_drawn]
        rewards = {n: count for n, count in progression.rewards.items() if n not in implied}
        for name in self.homes:
            if name not in wishes.listed and name not in implied:
                rewards.setdefault(name, len(self.homes[name]))
        self.progression = structs.replace(
            progression, abilities=(*progression.abilities, *implied), rewards=rewards
        )
        self.doorless.update(implied)
        for name in implied:
            # Each is tried as an optional item, and stays one if the level can still be won.
            abilities = tuple(other for other in self.progression.abilities if other != name)
            optional = (*self.progression.optional, name)
            routes = self.routes(self.all_held(without=optional))
            needed = (*abilities, *progression.either_items, *progression.switch_names)
            homes = (home for item in needed for home in self.homes.get(item, ()))
            if self.graph.goal in routes and not any(map(routes.keys().isdisjoint, homes)):
                self.progression = structs.replace(
                    self.progression, abilities=abilities, optional=optional
                )
