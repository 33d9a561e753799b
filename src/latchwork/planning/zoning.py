"""Choosing where each zone begins and how far it spreads."""

from collections.abc import Callable, Collection, Sequence

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.planning.leg_path import LegPath
from latchwork.planning.legs import Legs
from latchwork.planning.lock_order import holders
from latchwork.planning.pacing import Pacing
from latchwork.planning.place_graph import NO_PLACE, TERRAIN, Exit, Routes, route_to
from latchwork.planning.zones import UNCLAIMED, Zones

_PLACES_SEARCHED_FOR_A_SIDE_ROOM = 30


def cut_zones(legs: Legs, pacing: Pacing, chance: Chance, *, paced: bool) -> Zones:
    """Zones for every lock but the keys that find no door.

    If `paced`, each zone reaches out for a side room that suits what will lie in it.
    """
    zones = Zones(legs)
    _Zoning(zones, pacing, chance, paced).run()
    return zones


class _Zoning:
    def __init__(self, zones: Zones, pacing: Pacing, chance: Chance, paced: bool) -> None:
        self.zones, self.pacing, self.chance, self.paced = zones, pacing, chance, paced
        directions, self.legs = zones.directions, zones.legs.legs
        self.progression = progression = directions.progression
        walked = {place for leg in self.legs for _, _, place in leg.route}
        self.left_for_last = (directions.touching | directions.tolls.keys()) - walked
        zones.reserved = walked | self.left_for_last
        self.steering = [leg for leg in reversed(self.legs) if leg.exact]
        self.path = LegPath(zones, self.steering.pop())
        self.holders = holders(zones.locks)
        holds_items = zones.holds_items
        self.beside = sum(holds_items) - sum(holds_items[place] for place in zones.reserved)
        """How many places for items are left off the path, less those kept for side areas."""
        keys = sum(lock.kind == "key" for lock in zones.locks)
        self.beside -= len(progression.optional) + progression.keys - keys
        # With no ability to climb back by, one-way passages go on the last stretch to the goal.
        self.tail = 0 if progression.abilities else progression.one_way

    def run(self) -> None:
        zones, start = self.zones, self.zones.graph.start
        if not zones.enter((UNCLAIMED, TERRAIN, start), 0, on_path=True, no_return=True):
            raise zones.graph.setback("planning.unsafe_start", [start])
        self.beside -= len(zones.item_places[0])
        current = 0
        for zone in range(zones.last):
            if zone and self.begin(zone, current):
                current = zone
            self.end_legs(zone, current)
            if current == zone:
                self.spread(zone)
            zones.previous[zone + 1] = current
        if not self.finish(current):
            raise zones.setback("planning.no_goal_door", zones.locks[-1].name)
        zones.claim_the_rest(self.left_for_last)

    def begin(self, zone: int, previous: int) -> bool:
        """Give a zone its first place. Only a key may fail to find one: it gets a side area."""
        zones, path, lock = self.zones, self.path, self.zones.locks[zone]
        self.pass_gates(zone)
        if lock.name in self.progression.by_terrain and not zones.item_places[zone]:
            self.seek_terrain(zone)
        is_bound = path.leg.zone - zone < path.bound
        gated = bool(zones.item_places[zone] or zones.frontier[zone])
        if gated and not is_bound:
            return True
        sources = [previous] if lock.follows else self.sources(zone)
        is_in_a_row = self.beside <= 0 or zone + 1 in path.gates
        if is_bound:
            opened = path.enter(zone, sources) or gated
        elif is_in_a_row or self.chance.happens(self.progression.linearity):
            opened = path.enter(zone, sources) or self.enter_anywhere(zone, sources)
        else:
            opened = self.enter_anywhere(zone, sources)
        opened = opened or path.enter(zone, sources, no_return=True)
        if not opened and lock.early:
            opened = self.enter_anywhere(zone, range(zone))
        if not opened and lock.kind != "key":
            raise zones.setback("planning.no_room_to_lock", lock.name)
        return opened

    def sources(self, zone: int) -> list[int]:
        """The zones that a zone may open from, best first. An old one sends the player back."""
        newest_first = list(range(zone - 1, -1, -1))
        if self.chance.happens(self.progression.backtracking):
            return self.chance.shuffled(newest_first)
        return newest_first

    def pass_gates(self, zone: int) -> None:
        """Let the earlier zones spread up to a gate that this one opens, and pass through it."""
        zones, edges, lock = self.zones, self.zones.edges, self.zones.locks[zone]
        gates = {key for key, gate in edges.gates.items() if gate == (zone, zone)}
        if not gates:
            return
        routes = edges.routes(zone, through_tolls=True)
        if lock.ways:
            for way in lock.ways:
                self.walk(route_to(way[0][0], routes) if way[0][0] in routes else [], zone)
            for way in lock.ways:
                self.walk(way, zone)
            places = [place for way in lock.ways for _, _, place in way]
            if any(zones.zone[place] != zone or place in zones.extra for place in places):
                raise Setback(Failure("planning.no_other_way", names=lock.name))
            return
        for steps in (*(leg.route for leg in self.legs), routes.values()):
            gate = next((way for way in steps if way[1:] in gates and way[0] in routes), None)
            if gate and self.walk([*route_to(gate[0], routes), gate], zone):
                return

    def seek_terrain(self, zone: int) -> None:
        """Let the zones so far spread until terrain leads to a place for an item in this one."""
        sources = range(zone, -1, -1)
        while not self.zones.item_places[zone]:
            if not any(self.flood(s, s) or self.path.enter(s, (s,)) for s in sources):
                name = self.zones.locks[zone].name
                raise self.zones.setback("planning.no_terrain_lock", name)

    def walk(self, route: Sequence[Exit], zone: int, *, eager: bool = False) -> bool:
        """Claim a route. Each place joins the zone before it if it can, and else `zone`.

        If `eager`, it is the other way round.
        """
        zones = self.zones
        for way in route:
            before = zones.zone[way[0]]
            if zones.zone[way[2]] == UNCLAIMED:
                if way[1] == TERRAIN or not 0 <= before <= zone:
                    return False
                choices = (zone, before) if eager else (before, zone)
                if not any(zones.enter(way, choice, on_path=True) for choice in choices):
                    return False
                self.beside -= zones.holds_items[way[2]] and way[2] not in zones.reserved
        return True

    def end_legs(self, zone: int, current: int) -> None:
        """Walk to the homes that this zone must reach, and take up the next leg."""
        zones = self.zones
        for due, end, route, exact in self.legs[:-1]:
            if due == zone:
                self.walk(route, current, eager=exact)
                if not 0 <= zones.zone[end] <= zone or end in zones.extra:
                    name = zones.legs.name_at[end]
                    key = zones.directions.wishes.key_of(name)
                    raise Setback(Failure("planning.home_out_of_reach", key=key, name=name))
        while self.path.leg.zone == zone:
            self.path = LegPath(zones, self.steering.pop())

    def enter_anywhere(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the path that leads deep enough; or else one on the path, or any."""
        depth = self.pacing.to_reach[zone] if self.paced else 0
        return (
            any(self.flood(source, zone, depth=depth) for source in sources)
            or self.path.enter(zone, sources)
            or (depth > 0 and any(self.flood(source, zone) for source in sources))
        )

    def flood(self, source: int, zone: int, wanted: int = 0, depth: float = 0) -> bool:
        """Claim for a zone what lies behind a door of `source`, special paths excepted.

        It goes on through more doors while the zone has fewer than `wanted` places for items.
        Only doors that lead on to some `depth` are passed.
        """
        zones, frontier, deepest = self.zones, self.zones.frontier[source], self.pacing.deepest
        below, aside, item_places = self.chance.below, zones.graph.aside, zones.item_places[zone]
        before, refused, entered = len(item_places), [], False
        while frontier and (not entered or len(item_places) < wanted):
            index = below(len(frontier))
            way, frontier[index] = frontier[index], frontier[-1]
            frontier.pop()
            if zones.zone[place := way[2]] != UNCLAIMED:
                continue
            if place not in aside and deepest[place] >= depth and zones.enter(way, zone):
                entered = True
            else:
                refused.append(way)
        frontier += refused
        self.beside -= len(item_places) - before
        return entered

    def spread(self, zone: int) -> None:
        """Give a zone its share of the path and of the rest, and places for the next items."""
        zones, path = self.zones, self.path
        later, on_leg = zones.last - zone, path.leg.zone - zone
        bound = min(path.bound, on_leg)
        # How many of the later zones can be expected to lie on the path.
        on_path = max(bound + self.progression.linearity * (on_leg - bound), on_leg - self.beside)
        for _ in range(self.doors_to_pass(zone, on_path)):
            if not path.enter(zone, (zone,)):
                break
        share = (self.beside - later + on_path) / (later + 1)
        share = min(share * (0.6 + 0.8 * self.chance.fraction()), self.beside - later + bound)
        item_places = zones.item_places[zone]
        wanted, depths = len(item_places) + int(share), self.item_depths(zone)
        if self.paced and self.beside > 0:
            self.seek_side_rooms(zone, depths)
        if len(item_places) < wanted:
            self.flood(zone, zone, wanted)
        # An item in the start room is no objective, but a small level may have no other place.
        roomy = len(path.ahead) + self.beside > later
        if zone == 0 and roomy and zones.legs.stock.start_room.issuperset(item_places):
            self.enter_anywhere(zone, (zone,))
        # A key opens one door, but an ability or a switch can open a second.
        sources = [zone] if zones.locks[zone].follows else [zone, *range(zone)]
        space = zones.legs.stock.space
        while sum(space[place] for place in item_places) < len(depths):
            if not (
                self.enter_anywhere(zone, sources) or path.enter(zone, sources, no_return=True)
            ):
                raise zones.no_place_for(zones.locks[zone + 1].name)

    def doors_to_pass(self, zone: int, on_path: float) -> int:
        """How many doors of the path a zone should pass, if `on_path` zones follow it there."""
        path = self.path
        path.free_doors(zone)
        # Terrain makes a better lock than a door, if it leaves enough rooms for the later zones.
        beyond = path.gates.get(zone + 1)
        if beyond is not None and beyond + self.beside >= self.zones.last - zone - 1:
            return len(path.ahead) - beyond
        fair = (len(path.ahead) - self.tail - on_path) / (on_path + 1)
        return int(fair * (0.5 + self.chance.fraction()) + self.chance.fraction())

    def item_depths(self, zone: int) -> list[float]:
        """The least depth of each item that is still to be placed in a zone."""
        locks, homes = self.zones.locks, self.zones.directions.homes
        opened = (z for z in range(zone + 1, len(locks)) if self.holders[z] == zone)
        return [self.pacing.least[z] for z in opened for n in locks[z].items if n not in homes]

    def seek_side_rooms(self, zone: int, depths: list[float]) -> None:
        """Reach out to a room for each item: off the legs, deep enough, and with a `$` if any."""
        zones, depth, marked = self.zones, self.pacing.depth, self.zones.graph.marked
        taken = {*zones.legs.stock.start_room}
        for least in sorted(depths, reverse=True):

            def is_good(place: int, least: float = least) -> bool:
                is_free = place not in taken and place not in zones.reserved
                is_marked = place in marked or not marked
                return is_free and is_marked and depth[place] >= least and zones.holds_items[place]

            place = next(filter(is_good, zones.item_places[zone]), None)
            if place is None and (route := self.route_out(zone, is_good, far=least > 0)):
                self.walk(route, zone)
                place = route[-1][2]
            if place is not None:
                taken.add(place)

    def route_out(self, zone: int, is_good: Callable[[int], bool], *, far: bool) -> list[Exit]:
        """The shortest route from a zone to a good place, over places that are still free."""
        zones, path, edges = self.zones, self.path, self.zones.edges
        doors = min(path.free_doors(zone), len(path.ahead) - 1)
        doors = doors if far else doors // (path.leg.zone - zone + 1)
        route, open_path = path.leg.route, set[int]()
        if doors > 0:
            open_path = {place for _, _, place in route[: route.index(path.ahead[-doors - 1])]}
        todo = [place for place in zones.members[zone] if place not in zones.extra]
        routes: Routes = {place: (NO_PLACE, TERRAIN, place) for place in todo}
        most = edges.size if far else len(todo) + _PLACES_SEARCHED_FOR_A_SIDE_ROOM
        for source in todo:
            for way in edges.sure_exits(source, zone) if len(todo) < most else ():
                place = way[2]
                if zones.zone[place] != UNCLAIMED or place in routes or place in zones.graph.aside:
                    continue
                if zones.may_claim(place, zone, place in open_path):
                    routes[place] = way
                    if is_good(place):
                        return route_to(place, routes)
                    todo.append(place)
        return []

    def finish(self, previous: int) -> bool:
        """Give the last zone what is left of the critical path."""
        zones, path, last = self.zones, self.path, self.zones.last
        self.pass_gates(last)
        sources: Collection[int] = range(last + 1)
        if zones.locks[last].kind == "key":
            if not path.enter(last, (previous,)):
                return False
            sources = (last,)
        elif zones.locks[last].name in self.progression.by_terrain:
            while any(path.enter(zone, (zone,)) for zone in sources):
                pass
        while path.enter(last, sources):
            pass
        return zones.zone[zones.graph.goal] == last and zones.graph.goal not in zones.extra
