"""What a room's inside lets the player do. Layouts ask before placing a room, to avoid retries."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point
from latchwork.kit.doors import is_short
from latchwork.kit.held import Held, with_optional
from latchwork.kit.room_graph.contents import RoomContents
from latchwork.kit.room_graph.reach import RoomReach
from latchwork.movement.terrain import FLOOR

_GOAL_TILES_TRIED = 8
_FALLBACK_ITEM_TILES = 12
_FLOOR_BATCH = 16


class Visit(NamedTuple):
    """What a player can do after coming in by one doorway. Doorways are given by index.

    `usable`: there is floor to reach, and all of the room's items and switches.
    `safe`: from wherever they go, they can get back out the same way.
    `exits`: the other doorways that they can reach and come back from.
    `onward`: doorways that they can reach from wherever they go, but perhaps not come back from.
    """

    usable: bool
    safe: bool
    exits: tuple[int, ...]
    onward: tuple[int, ...]

    def leads_to(self, door: int) -> bool:
        """Whether the player can get to a doorway from wherever they go."""
        return door in self.onward or (self.safe and door in self.exits)


class Routes(RoomReach):
    """Where the player can go in one variant.

    A layout asks before it knows which doors it will open. So the answers hold whichever of the
    `optional_hatches` are walled up: a walled-up hatch is new floor, and may lead to a trap.

    An optional item may open the way into a room and to the things in it. It may open the way to
    another doorway only in a room that `is_off_route`: one that is meant for a side area.
    """

    def __init__(
        self,
        variant: RoomContents,
        held: Held,
        goal: Point | None = None,
        *,
        optional_hatches: int = 0,
        is_off_route: bool = False,
    ) -> None:
        super().__init__(variant.graph((goal,) if goal else ()).inside, held, goal)
        self.variant, self.held = variant, held
        self._goal_tile = goal
        self._optional_hatches, self._is_off_route = optional_hatches, is_off_route
        self._with_goal: dict[Point, Routes] = {}
        self._start_tiles: dict[int, tuple[Point, ...]] = {}
        self._goal_tiles: dict[int, tuple[Point, ...]] = {}
        self._item_tiles: dict[tuple[int, int], tuple[Point, ...]] = {}

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        """A visit for each doorway."""
        doors = range(len(self.inside.doors))
        visits = tuple(map(self._visit_with_any_hatches, doors))
        if (more := with_optional(self.held)) == self.held:
            return visits
        equipped = self._similar(more, self._goal_tile).visits
        return tuple(map(self._visit_with_optional_items, visits, equipped))

    def start_tiles(self, door: int) -> tuple[Point, ...]:
        """Where the player can start and be sure to reach a doorway: `@`, or else free floor."""
        if door not in self._start_tiles:
            cases = self._cases_with_open(door).values()

            def suits(tile: Point) -> bool:
                return all(case._is_safe_start(tile, door) for case in cases)

            within = self.behind([self.inside.doors[door]])
            floor = self._floor_in(within)
            marked = tuple(filter(suits, self.variant.marked("start")))
            self._start_tiles[door] = marked or tuple(islice(filter(suits, floor), 1))
        return self._start_tiles[door]

    def goal_tiles(self, door: int) -> tuple[Point, ...]:
        """Where the goal can be for a player who comes in by a doorway: `G`, or else free floor.

        Entering the goal ends the game, so tiles that cut nothing off are preferred.
        """
        if door not in self._goal_tiles:
            self._goal_tiles[door] = self._marked_goal_tiles(door) or self._floor_goal_tiles(door)
        return self._goal_tiles[door]

    def item_tiles(self, door: int, least: int = 0) -> tuple[Point, ...]:
        """Where an item can be fetched from a doorway and carried back: `$`, then free floor.

        Only a few floor tiles are given, unless `least` asks for more.
        """
        count = max(least, _FALLBACK_ITEM_TILES)
        if (door, count) not in self._item_tiles:
            cases = self._cases_with_open(door).values()
            round_trips = [(case, case._round_trip(door)) for case in cases]

            def suits(tile: Point) -> bool:
                return all(case.touches(places, tile) for case, places in round_trips)

            marked = list(filter(suits, self.variant.marked("item")))
            floor = (tile for tile in self.free_floor() if tile not in marked and suits(tile))
            self._item_tiles[door, count] = (*marked, *islice(floor, count))
        return self._item_tiles[door, count]

    def with_goal(self, tile: Point) -> "Routes":
        if tile not in self._with_goal:
            self._with_goal[tile] = self._similar(self.held, tile)
        return self._with_goal[tile]

    def touches_fixtures(self, places: set[int]) -> bool:
        return all(self.touches(places, (spot.x, spot.y)) for spot in self.variant.fixtures)

    def free_floor(self, far_from: Point | None = None) -> Iterator[Point]:
        """Floor from the middle outward, with markers and random tiles last; or the furthest first.

        It is lazy, since most callers need only a few tiles of a room that may be huge.
        """
        tiles = self.floor_by_rank
        if far_from:
            return self._standing(tiles[np.argsort(-abs(tiles - far_from).sum(1), kind="stable")])
        return chain(self._best_floor, self._standing(tiles[_FLOOR_BATCH:]))

    @cached_property
    def _best_floor(self) -> list[Point]:
        return list(self._standing(self.floor_by_rank[:_FLOOR_BATCH]))

    def _standing(self, tiles: NDArray[np.intp]) -> Iterator[Point]:
        for first in range(0, len(tiles), _FLOOR_BATCH):
            batch = tiles[first : first + _FLOOR_BATCH].tolist()
            yield from filter(self.inside.stands, map(tuple, batch))

    @cached_property
    def floor_by_rank(self) -> NDArray[np.intp]:
        """A row of x and y for each tile that is neither wall nor taken."""
        variant = self.variant
        is_free = variant.tiles >= FLOOR
        is_marked = np.zeros_like(is_free)
        for spot in variant.fixtures:
            is_free[spot.y, spot.x] = False
        for spot in (*variant.markers, *variant.portal_spots):
            is_marked[spot.y, spot.x] = True
        for (x, y), meaning in variant.random_tiles:
            is_free[y, x] &= not any(option.pickup for option in meaning.options)
            is_marked[y, x] |= not meaning.is_clear
        rows, columns = is_free.nonzero()
        dx, dy = 2 * columns + 1 - variant.width, 2 * rows + 1 - variant.height
        order = np.lexsort((dx * dx + dy * dy, is_marked[is_free]))
        return np.column_stack((columns, rows))[order]

    def _floor_in(self, places: set[int], far_from: Point | None = None) -> Iterator[Point]:
        return (tile for tile in self.free_floor(far_from) if self.touches(places, tile))

    def _similar(self, held: Held, goal: Point | None) -> "Routes":
        return Routes(self.variant, held, goal, optional_hatches=self._optional_hatches)

    def _cases_with_open(self, door: int) -> Mapping[int, "Routes"]:
        """The routes for each set of shut hatches that leaves a doorway open."""
        return {shut: case for shut, case in self._cases.items() if not shut & 1 << door}

    @cached_property
    def _cases(self) -> Mapping[int, "Routes"]:
        """The routes with no hatch shut, one, all but one, and all.

        That is every set of up to three hatches. The proof covers the other sets.
        """
        every = self._optional_hatches
        singles = [door.bit for door in self.variant.doors if door.bit & every]
        cases = {0: self}
        for shut in (*singles, *(every - bit for bit in singles), every):
            leaves_a_door = shut.bit_count() < len(self.variant.doors)
            if shut not in cases and leaves_a_door:
                cases[shut] = Routes(self.variant.with_shut(shut), self.held, self._goal_tile)
        return cases

    @cached_property
    def _exact_visits(self) -> tuple[Visit, ...]:
        """The visits when all hatches are as the variant says, and with no optional item."""
        doors = self.inside.doors
        ahead = [self.ahead([door]) for door in doors]
        behind = [self.behind([door]) for door in doors]
        floors = [places - self.doorways for places in ahead]
        safe = [floor <= back for floor, back in zip(floors, behind, strict=True)]

        def visit(entrance: int) -> Visit:
            floor = floors[entrance]
            met = [i for i, door in enumerate(doors) if i != entrance and door in ahead[entrance]]
            # A wide door may open onto several regions, and one of them may be a pit.
            exits = [
                i for i in met if doors[i] in behind[entrance] and floors[i] - floor <= behind[i]
            ]
            onward = [i for i in met if i not in exits and safe[i] and floor <= behind[i]]
            has_way = bool(floor) or (bool(met) and is_short(self.variant.tiles))
            usable = has_way and self.touches_fixtures(ahead[entrance])
            return Visit(usable, safe[entrance], tuple(exits), tuple(onward))

        return tuple(map(visit, range(len(doors))))

    def _visit_with_any_hatches(self, entrance: int) -> Visit:
        cases = self._cases_with_open(entrance)
        visits = {shut: case._exact_visits[entrance] for shut, case in cases.items()}
        if len(visits) == 1:
            return visits[0]
        safe = all(visit.safe for visit in visits.values())
        exits, onward = [], []
        for door in range(len(self.inside.doors)):
            while_open = [visit for shut, visit in visits.items() if not shut & 1 << door]
            is_exit = all(door in visit.exits for visit in while_open)
            if all(visit.leads_to(door) for visit in while_open) and not (is_exit and safe):
                onward.append(door)
            elif is_exit:
                exits.append(door)
        usable = all(visit.usable for visit in visits.values())
        return Visit(usable, safe, tuple(exits), tuple(onward))

    def _visit_with_optional_items(self, bare: Visit, equipped: Visit) -> Visit:
        """What holds whether or not the player has the optional items."""
        exits = equipped.exits if self._is_off_route else bare.exits
        onward = tuple(d for d in bare.onward if d not in exits and equipped.leads_to(d))
        return Visit(equipped.usable, bare.safe and equipped.safe, exits, onward)

    def _round_trip(self, door: int) -> set[int]:
        """The places that the player can go to from a doorway, and come back from."""
        doorway = [self.inside.doors[door]]
        return self.ahead(doorway) & self.behind(doorway)

    def _is_safe_start(self, tile: Point, door: int) -> bool:
        places = self.inside.places(tile)
        return bool(places) and self.all_lead_to(self.ahead(places), [self.inside.doors[door]])

    def _marked_goal_tiles(self, door: int) -> tuple[Point, ...]:
        marked = [t for t in self.variant.marked("goal") if self.with_goal(t)._always_wins(door)]
        return tuple([t for t in marked if self.with_goal(t).goal_cuts_nothing_off(door)] or marked)

    def _floor_goal_tiles(self, door: int) -> tuple[Point, ...]:
        within = self.ahead([self.inside.doors[door]])
        doorway = self.variant.doors[door].x, self.variant.doors[door].y
        # The middle suits a hall, and the far end suits a corridor.
        orders = (self._floor_in(within, far_from) for far_from in (None, doorway))
        fallback: tuple[Point, ...] = ()
        for tile in chain.from_iterable(islice(floor, _GOAL_TILES_TRIED) for floor in orders):
            routes = self.with_goal(tile)
            if routes._always_wins(door):
                if routes.goal_cuts_nothing_off(door):
                    return (tile,)
                fallback = (tile,)
        return fallback

    def _always_wins(self, door: int) -> bool:
        """Whether a player who comes in by a doorway can fetch everything, and never gets stuck."""
        # The other cases are expensive to make, so they come second.
        return self._wins(door) and all(
            case._wins(door) for shut, case in self._cases_with_open(door).items() if shut
        )

    def _wins(self, door: int) -> bool:
        entrance = [self.inside.doors[door]]
        met = self.ahead(entrance)
        # A jump may begin and end in the doorway, and the player then comes in again.
        again = entrance if self.variant.doors[door].passage == "both" else []
        return (
            not self.goal.isdisjoint(met)
            and self.all_lead_to(met, [*self.goal, *again])
            and self.touches_fixtures(met)
        )
