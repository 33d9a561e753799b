"""Where items and switches lie.

Every door that spends an item has a copy of its own, which the player can get whenever they can get
to the door, or gets back just behind it. So no order of spending leaves anyone stuck.
"""

from collections.abc import Callable, Sequence

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.planning.legs import earliest_zone
from latchwork.planning.lock_order import holders
from latchwork.planning.pacing import Pacing
from latchwork.planning.progression import KEY, TREASURE
from latchwork.planning.side_areas import SideAreas
from latchwork.planning.stock import preferred
from latchwork.planning.zones import Zones

_KEY_BEHIND_ITS_DOOR = 0.4
"""How often a side door beside a needed key door guards its own key."""


class ItemPlacement:
    """Things put into zones. Each method takes only places that the earlier ones left."""

    def __init__(self, zones: Zones, pacing: Pacing, chance: Chance) -> None:
        self.zones, self.graph, self.pacing, self.chance = zones, zones.graph, pacing, chance
        self.directions, self.progression = zones.directions, zones.directions.progression
        self.stock, self.sides = zones.legs.stock, SideAreas(zones, chance)
        self.target = {zones.last: zones.graph.goal}
        """For each lock but the first, the place that opens it; by the zone before the lock."""
        self.prizes: list[int] = []
        """The places that are kept for what side areas guard."""
        self.on_path = {place for _, _, place in zones.edges.critical_path}
        self.key_zones = [z for z in zones.used() if zones.locks[z].kind == "key"]
        ways = (place for lock in zones.locks for way in lock.ways for _, _, place in way)
        for place in (zones.graph.goal, *self.stock.filled, *ways):
            self.sides.keep(place)
        self.paid_tolls: list[int] = []
        """The entrances of the tolls that every winning play pays."""

    def place_all(self) -> None:
        self.place_openers()
        self.paid_tolls = [place for place in self.sides.toll_entrances if self.sides.kept[place]]
        self.place_housed_extras()
        self.place_toll_keys()
        self.place_spare_keys()
        self.place_optional_items()
        self.place_rewards()

    def put(self, place: int, name: str) -> None:
        self.stock.put(place, name)
        self.sides.keep(place)

    def dead_end(self, place: int) -> bool:
        return not self.sides.children[place] and len(self.zones.edges.exits[place]) <= 1

    def is_side_room(self, place: int) -> bool:
        return place not in self.on_path

    def place_openers(self) -> None:
        """Put what opens each zone into the zone before, unless it has a home."""
        zones, homes = self.zones, self.directions.homes
        holder = holders(zones.locks)
        for zone in zones.used()[1:]:
            lock, previous = zones.locks[zone], zones.previous[zone]
            for name in lock.items:
                if name in homes:
                    place = zones.legs.housed[zone][0]
                elif lock.early:
                    place = self.place_opener(name, zone, self.places_in(0, holder[zone]))
                elif lock.ways:
                    place = self.place_opener(name, zone, self.places_before_ways(zone))
                else:
                    place = self.place_opener(name, zone, self.places_before(zone))
                if not lock.early:
                    self.target[previous] = place
            for name in lock.loose:
                if name not in homes:
                    places = self.places_in(earliest_zone(zones.edges, zone), holder[zone])
                    self.place_opener(name, zone, places)

    def places_in(self, first: int, last: int) -> list[int]:
        return [place for places in self.zones.item_places[first : last + 1] for place in places]

    def places_before(self, zone: int) -> list[int]:
        """Where a lock's item may lie in the zone before it."""
        zones = self.zones
        places = zones.item_places[zones.previous[zone]]
        if pit := zones.pits.get(zones.previous[zone]):
            places = [place for place in places if not pit.isdisjoint(zones.way_back(place))]
        if zones.locks[zone].kind == "key":
            places = self.sides.in_reach_of(zones.parent[zones.members[zone][0]], places)
        return places

    def places_before_ways(self, zone: int) -> list[int]:
        """Ways that part in the zone before are behind every earlier lock, wherever items lie."""
        zones, previous = self.zones, self.zones.previous[zone]
        forks = {zones.zone[way[0][0]] for way in zones.locks[zone].ways}
        if forks != {previous} or zones.pits or zones.extra or zones.locks[previous].follows:
            return self.places_before(zone)
        free = [place for place in self.places_in(0, previous) if place not in self.sides.inside]
        return free or self.places_before(zone)

    def place_opener(self, name: str, zone: int, places: list[int]) -> int:
        """Place a lock's item: the more `backtracking`, the farther from the way to the lock."""
        chance, backtracking = self.chance, self.progression.backtracking
        depth, least = self.pacing.depth, self.pacing.least[zone]
        if not (places := self.stock.available(name, places)):
            raise self.zones.no_place_for(name)
        tests: list[Callable[[int], bool]] = []
        if chance.happens(2 * backtracking):
            tests.append(self.is_side_room)
        if least:
            tests += (lambda p: depth[p] >= least, lambda p: depth[p] >= 0.7 * least)
        if chance.happens(1.6 * backtracking):
            tests.append(self.dead_end)
        places = self.stock.best(places, *tests)
        if len(places) > 1:
            detour = self.detours(self.zones.parent[self.zones.members[zone][0]], places)
            places.sort(key=detour.__getitem__)
        rank = int((backtracking + 0.4 * chance.fraction() - 0.2) * len(places))
        place = places[max(0, min(rank, len(places) - 1))]
        self.put(place, name)
        return place

    def detours(self, lock: int, places: Sequence[int]) -> dict[int, int]:
        """How far some places lie from the way through their zone to a lock."""
        zones = self.zones
        detour = dict.fromkeys(zones.way_back(lock), 0)
        for zone in sorted({zones.zone[place] for place in places}):
            for place in zones.members[zone]:
                if place not in detour:
                    detour[place] = detour.get(zones.parent[place], -1) + 1
        return detour

    def place_housed_extras(self) -> None:
        """The optional items and rewards that have homes. They choose before any side area does."""
        homes, progression = self.directions.homes, self.progression
        for name in progression.optional if homes else ():
            if name in homes:
                free = self.directions.routes(self.directions.all_held([name]), anywhere=True)
                places = [place for place in self.zones.order if place in free]
                self.scatter([name] * self.directions.copies(name), places)
        for name, count in sorted(progression.rewards.items()):
            if name in homes:
                self.scatter([name] * count, self.zones.order)

    def place_toll_keys(self) -> None:
        zones, sides = self.zones, self.sides
        for entrance, name in sides.toll_entrances.items():
            if name in self.directions.homes and not self.last_needed_door(name):
                # No play needs it, so it may lie anywhere but behind a door that spends it.
                tolls = sides.toll_entrances
                places = [p for p in zones.order if name not in map(tolls.get, sides.around(p))]
                self.scatter([name], places)
            else:
                self.place_key(name, entrance)
        for entrance in sides.toll_entrances:
            branch = sides.branch(entrance)
            if self.graph.goal not in branch and self.stock.filled.isdisjoint(branch):
                self.prizes += self.stock.best(self.stock.available(TREASURE, branch))[:1]
            sides.keep(entrance)

    def last_needed_door(self, name: str) -> int:
        """One more than the last zone from which a needed door spends an item; 0 if none does."""
        zones, tolls = self.zones, self.sides.toll_entrances
        paid = [zones.zone[place] + 1 for place in self.paid_tolls if tolls[place] == name]
        return max([*paid, *(self.key_zones if name == KEY else ())], default=0)

    def key_places(self, name: str, entrance: int) -> list[int]:
        door = self.zones.parent[entrance]
        places = self.sides.in_reach_of(door, self.places_in(0, self.zones.zone[door]))
        return self.stock.available(name, places)

    def place_key(self, name: str, entrance: int) -> None:
        """Put the item that a side area's door spends outside it, in its own zone if possible."""
        zone, places = self.zones.zone, self.key_places(name, entrance)
        if not places:
            raise self.no_place(name, [entrance])
        own = zone[self.zones.parent[entrance]]
        places = self.stock.best(
            places, self.is_side_room, lambda place: zone[place] == own, self.dead_end
        )
        self.put(self.chance.pick(places), name)

    def place_spare_keys(self) -> None:
        """Lock a side area for each key that has no zone: beside another key door, if it can be."""
        zones = self.zones
        before_key_doors = [zones.previous[zone] for zone in self.key_zones]
        with_doors, branches = [*before_key_doors], []
        for _ in range(self.progression.keys - len(self.key_zones)):
            branch = self.branch_for_key(with_doors) or self.branch_for_key(())
            if not branch:
                raise zones.setback("planning.no_dead_end", KEY)
            self.set_apart(branch, KEY)
            with_doors.append(zones.zone[branch[0]])
            branches.append(branch)
        for branch in branches:
            spots = [place for place in branch if zones.holds_items[place]]
            spots = [p for p in self.stock.available(KEY, spots) if self.stock.space[p] > 1]
            is_choice = zones.zone[branch[0]] in before_key_doors
            if spots and is_choice and self.chance.happens(_KEY_BEHIND_ITS_DOOR):
                self.put(self.stock.best(spots)[0], KEY)
            else:
                self.place_key(KEY, branch[0])

    def branch_for_key(self, zones: Sequence[int]) -> list[int] | None:
        for branch in self.sides.free_branches(zones):
            if not set(branch).issuperset(self.key_places(KEY, branch[0])):
                return branch
        return None

    def set_apart(self, branch: list[int], name: str) -> None:
        self.sides.set_apart(branch, name)
        self.prizes.append(self.stock.best(self.stock.available(TREASURE, branch))[-1])

    def place_optional_items(self) -> None:
        """Give each a prize to guard. A gate or terrain is the lock if it guards a good place."""
        zones, graph, directions = self.zones, self.graph, self.directions
        for name in self.progression.optional:
            guarded = self.guarded_by(name)
            if name in directions.wishes.copies and self.stock.filled.intersection(guarded):
                continue
            places = [p for p in self.stock.available(TREASURE, guarded) if p not in self.prizes]
            good = [place for place in places if place in graph.marked or place in graph.aside]
            is_gate = name in directions.doorless or (places and name in directions.wishes.copies)
            if not (good or is_gate) and (branch := next(self.sides.free_branches(), None)):
                self.set_apart(branch, name)
            elif places:
                just_behind = [place for place in good if place in zones.edges.touching]
                self.prizes.append(self.chance.pick(just_behind or good or places))
                self.sides.keep(self.prizes[-1])
            elif not guarded:
                raise zones.setback("planning.no_dead_end", name)
        names = [name for name in self.progression.optional if name not in directions.homes]
        if names:
            places = [p for p in zones.order if p not in self.sides.inside and p not in zones.extra]
            copies = [name for name in names for _ in range(directions.copies(name))]
            self.scatter(copies, places, opens=True)

    def guarded_by(self, name: str) -> list[int]:
        """The places that gates and terrain keep from a player who has everything but `name`."""
        zones, directions = self.zones, self.directions
        if not zones.extra:
            return []
        free = directions.routes(directions.all_held([name]), anywhere=True)
        guarded: set[int] = set()
        for place in zones.order[1:]:
            parent = zones.parent[place]
            # The player must be able to come back to terrain, once they have the item.
            is_in_reach = parent in guarded or parent not in zones.extra or zones.edges.gates
            if place not in free and is_in_reach:
                guarded.add(place)
        return sorted(guarded)

    def place_rewards(self) -> None:
        homes, counts = self.directions.homes, sorted(self.progression.rewards.items())
        names = [name for name, count in counts if name not in homes for _ in range(count)]
        rewards = self.chance.shuffled(names)
        for place in self.prizes:
            if self.stock.space[place] > 0:
                self.put(place, rewards.pop() if rewards else TREASURE)
        if rewards:
            self.scatter(rewards, self.zones.order)

    def scatter(self, names: Sequence[str], places: Sequence[int], *, opens: bool = False) -> None:
        """Spread items over the best places: empty ones, and not just beside the start or goal."""
        graph, zones, stock = self.graph, self.zones, self.stock
        places = sorted(
            self.chance.shuffled(places),
            key=lambda place: (
                place in stock.filled or place == zones.parent[graph.goal],
                place not in graph.aside,
                # What opens something is of little use once the way to the goal is open.
                opens and zones.zone[place] == zones.last,
                place not in graph.marked,
                not self.is_side_room(place),
                not self.dead_end(place),
            ),
        )
        turn: list[int] = []
        for name in names:
            if not turn or name in self.directions.homes:
                free = stock.available(name, places)
                turn = preferred(free, lambda place: place not in stock.start_room)[::-1]
            if not turn:
                raise self.no_place(name, places)
            if name in self.directions.homes:
                turn = stock.best(turn)[-1:]
            self.put(turn.pop(), name)

    def no_place(self, name: str, places: Sequence[int]) -> Setback:
        if name in self.directions.homes:
            key = self.directions.wishes.key_of(name)
            return Setback(Failure("planning.home_out_of_reach", key=key, name=name))
        return self.graph.setback("planning.no_place_left", places, name=name)
