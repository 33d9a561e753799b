"""What a room's inside lets the player do. Layouts ask before placing, to spare retries."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from latchwork.geometry import Point, points
from latchwork.graphs import reached
from latchwork.kit.variant import Variant
from latchwork.logic.requirements import may_be_met
from latchwork.movement.terrain import FLOOR

Held = tuple[str, ...]
"""The items that the player is taken to have, and the switches that may be on."""

_GOAL_TILES_TRIED = 8
_FALLBACK_ITEM_TILES = 12


class Visit(NamedTuple):
    """What a player can do after coming in by one doorway. Doorways are given by index.

    `usable`: there is floor to reach, and all of the room's items and switches.
    `safe`: from wherever they go, they can get back out the same way.
    `exits`: the other doorways that they can reach and come back from.
    `onward`: doorways past a point of no return, which they can reach from wherever they go.
    """

    usable: bool
    safe: bool
    exits: tuple[int, ...]
    onward: tuple[int, ...]


class Routes:
    """Where the player can go in one variant. No route leads on through a doorway or the goal."""

    def __init__(self, variant: Variant, held: Held, goal: Point | None = None) -> None:
        self.variant, self.held = variant, held
        self.inside = inside = variant.inside([goal] if goal else [])
        self.goal = frozenset(inside.places(goal) if goal else ())
        self._doors = frozenset(inside.doors)
        self._after: list[list[int]] = [[] for _ in range(inside.size)]
        self._before: list[list[int]] = [[] for _ in range(inside.size)]
        counts = Counter(held)
        for arc in inside.arcs:
            if may_be_met(arc.needs, counts):
                self._after[arc.source].append(arc.target)
                self._before[arc.target].append(arc.source)
        self._with_goal: dict[Point, Routes] = {}
        self._tiles: dict[tuple[str, int], tuple[Point, ...]] = {}

    def ahead(self, places: Iterable[int]) -> set[int]:
        """The places that can be reached from these."""
        return _spread(places, self._after, self._doors | self.goal)

    def behind(self, places: Iterable[int]) -> set[int]:
        """The places from which one of these can be reached."""
        return _spread(places, self._before, self._doors | self.goal)

    def touches(self, places: Collection[int], tile: Point) -> bool:
        return any(place in places for place in self.inside.places(tile))

    def touches_fixtures(self, places: Collection[int]) -> bool:
        return all(self.touches(places, (spot.x, spot.y)) for spot in self.variant.fixtures)

    def all_lead_to(self, places: set[int], ends: Iterable[int]) -> bool:
        """Whether one of the `ends` can be reached from each of the places within the room."""
        return places - self._doors <= self.behind(ends)

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        """A visit for each doorway."""
        doors = self.inside.doors
        ahead = [self.ahead([door]) for door in doors]
        behind = [self.behind([door]) for door in doors]
        rooms = [places - self._doors for places in ahead]
        safe = [room <= back for room, back in zip(rooms, behind, strict=True)]

        def visit(entrance: int) -> Visit:
            met = [i for i, door in enumerate(doors) if door in ahead[entrance]]
            met.remove(entrance)
            # A wide door may open onto more than one part of the room, and that part may be a pit.
            exits = [
                i
                for i in met
                if doors[i] in behind[entrance] and rooms[i] - rooms[entrance] <= behind[i]
            ]
            onward = [i for i in met if i not in exits and safe[i] and rooms[entrance] <= behind[i]]
            usable = bool(rooms[entrance]) and self.touches_fixtures(ahead[entrance])
            return Visit(usable, safe[entrance], tuple(exits), tuple(onward))

        return tuple(map(visit, range(len(doors))))

    def start_tiles(self, door: int) -> tuple[Point, ...]:
        """Where the player can start and be sure to reach a doorway: `@`, or else free floor."""
        if ("start", door) not in self._tiles:
            end = [self.inside.doors[door]]

            def suits(tile: Point) -> bool:
                places = self.inside.places(tile)
                return bool(places) and self.all_lead_to(self.ahead(places), end)

            within = self.behind(end)
            floor = (tile for tile in self.free_floor if self.touches(within, tile))
            marked = tuple(filter(suits, self.variant.marked("start")))
            self._tiles["start", door] = marked or tuple(islice(filter(suits, floor), 1))
        return self._tiles["start", door]

    def goal_tiles(self, door: int) -> tuple[Point, ...]:
        """Where the goal can be for a player who comes in by a doorway: `G`, or else free floor.

        Entering the goal ends the game, so tiles that cut nothing off are preferred.
        """
        if ("goal", door) not in self._tiles:
            self._tiles["goal", door] = self._find_goal_tiles(door)
        return self._tiles["goal", door]

    def item_tiles(self, door: int, least: int = 0) -> tuple[Point, ...]:
        """Where an item can be fetched from a doorway and carried back: `$`, then free floor.

        Of the floor, only a few tiles are given unless at `least` so many are asked for.
        """
        count = max(least, _FALLBACK_ITEM_TILES)
        key = f"{count} items", door
        if key not in self._tiles:
            end = [self.inside.doors[door]]
            within = self.ahead(end) & self.behind(end)
            marked = [tile for tile in self.variant.marked("item") if self.touches(within, tile)]
            floor = (t for t in self.free_floor if self.touches(within, t) and t not in marked)
            self._tiles[key] = (*marked, *islice(floor, count))
        return self._tiles[key]

    def with_goal(self, tile: Point) -> "Routes":
        if tile not in self._with_goal:
            self._with_goal[tile] = Routes(self.variant, self.held, tile)
        return self._with_goal[tile]

    def _find_goal_tiles(self, door: int) -> tuple[Point, ...]:
        within = self.ahead([self.inside.doors[door]])
        if marked := [t for t in self.variant.marked("goal") if self.with_goal(t)._ends_game(door)]:
            return tuple([t for t in marked if self.with_goal(t)._cuts_nothing(door)] or marked)
        # The middle suits a hall, and the far end a corridor.
        floor = [tile for tile in self.free_floor if self.touches(within, tile)]
        x, y = self.variant.doors[door].x, self.variant.doors[door].y
        far = sorted(floor, key=lambda tile: -abs(tile[0] - x) - abs(tile[1] - y))
        cutting = []
        for tile in chain(floor[:_GOAL_TILES_TRIED], far[:_GOAL_TILES_TRIED]):
            routes = self.with_goal(tile)
            if routes._ends_game(door):
                if routes._cuts_nothing(door):
                    return (tile,)
                cutting.append(tile)
        return tuple(cutting[-1:])

    def _ends_game(self, door: int) -> bool:
        met = self.ahead([self.inside.doors[door]])
        return (
            not self.goal.isdisjoint(met)
            and self.all_lead_to(met, self.goal)
            and self.touches_fixtures(met)
        )

    def _cuts_nothing(self, door: int) -> bool:
        entrance = [self.inside.doors[door]]
        return self.ahead(entrance) == _spread(entrance, self._after, self._doors)

    @cached_property
    def free_floor(self) -> list[Point]:
        """Floor from the middle outward. Markers and random tiles come last."""
        variant = self.variant
        taken = {(spot.x, spot.y) for spot in variant.fixtures}
        marked = {(spot.x, spot.y) for spot in variant.markers}
        for tile, meaning in variant.random_tiles:
            if any(option.pickup for option in meaning.options):
                taken.add(tile)
            elif not meaning.is_clear:
                marked.add(tile)

        def rank(tile: Point) -> tuple[bool, int]:
            dx, dy = 2 * tile[0] + 1 - variant.width, 2 * tile[1] + 1 - variant.height
            return tile in marked, dx * dx + dy * dy

        floor = (tile for tile in points(variant.tiles >= FLOOR) if tile not in taken)
        return sorted(filter(self.inside.stands, floor), key=rank)


def _spread(sources: Iterable[int], neighbours: list[list[int]], ends: frozenset[int]) -> set[int]:
    """All that the sources lead to. No way leads on through one of the `ends` that is no source."""
    first = set(sources)
    halts = ends - first
    return reached(first, lambda place: () if place in halts else neighbours[place])
