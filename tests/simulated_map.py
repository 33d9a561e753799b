"""What the simulator knows without moving: a player's state, and where a body fits and stands."""

from collections import Counter, defaultdict
from functools import cache
from itertools import chain, permutations, takewhile
from typing import NamedTuple

from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.drawn_locks import drawn_locks

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
STANDING = ("standing", 0, 0, 0)
LET_GO = ("falling", 0, 0, 0.25)
IN_PORTAL = ("in a portal", 0, 0, 0)
AT_LIP, ON_WALL = ("at a lip", 0, 0, 0), ("on a wall", 0, 0, 0)
JUMPING = ("rising", 0, 1, -1)
KICKING = ("rising", 0, 1, 0.25)
SIDES = ("east", "west")


class Numbers(NamedTuple):
    height: int = 2
    width: int = 1
    jump: int = 3
    reach: int = 4
    air_jumps: int = 0
    dash: int = 0
    wall_jump: bool = False
    coyote: bool = False
    max_fall: int | None = None

    def over(self, change):
        given = {key: getattr(change, key, None) for key in self._fields}
        return self._replace(**{key: value for key, value in given.items() if value is not None})


class State(NamedTuple):
    """`air` is what the body is doing, the row where it turned back, the row that it is in, and
    the time at which its front can be at the next column. Rows count upward from where the move
    began, and time is in tiles of running. `fallen` counts rows only if falls can kill.
    """

    x: int
    y: int
    body: tuple
    air: tuple
    taken: frozenset = frozenset()
    on: frozenset = frozenset()
    opened: frozenset = frozenset()
    air_jumps: int = 0
    dashed: bool = False
    spring: int = 0
    fallen: int = 0
    expert: bool = False

    def standing(self):
        return self._replace(air=STANDING, air_jumps=0, dashed=False, spring=0, fallen=0)


class SimulatedMap:
    """`loot` are tiles of items that open nothing: leaving them out keeps the states few."""

    def __init__(self, map_input, loot=()):
        self.map_input = map_input
        self.kind = {
            (x, y): map_input.terrain[number]
            for y, row in enumerate(map_input.tiles.tolist())
            for x, number in enumerate(row)
            if number
        }
        self.doors = [*drawn_locks(map_input.tiles, map_input.terrain), *map_input.doors]
        self.gate = {tile: gate for gate in self.doors for tile in gate.tiles}
        self.items = {tile: name for tile, name in map_input.items.items() if tile not in loot}
        self.trips = defaultdict(list)
        for portal in map_input.portals:
            self.trips[portal.source].append((portal.target, portal.forward, portal.key_cost))
            self.trips[portal.target].append((portal.source, portal.back, portal.key_cost))
        self.forced = {portal.source for portal in map_input.portals if portal.forced}
        self.bodies, self.held = cache(self.bodies), cache(self.held)
        self.covered, self.things = cache(self.covered), cache(self.things)
        self.fits, self.borne = cache(self.fits), cache(self.borne)
        self.is_clear, self.feet = cache(self.is_clear), cache(self.feet)

    def held(self, taken, on, opened):
        held = Counter([*self.map_input.has, *(self.items[tile] for tile in taken), *on])
        held.subtract(key_cost.spends for key_cost in opened)
        return held

    def bodies(self, taken, expert=False):
        movement, held = self.map_input.movement, self.held(taken, (), ())
        usable = [name for name in sorted(movement.with_items) if held[name]]
        bare, best = Numbers().over(movement), movement.expert
        found = []
        for is_best in sorted({False, expert}):
            for count in range(len(usable) + 1):
                for outfit in permutations(usable, count):
                    body = bare.over(best)._replace(coyote=True) if is_best else bare
                    for name in outfit:
                        body = body.over(movement.with_items[name])
                        body = body.over(best.with_items.get(name)) if is_best else body
                    found.append(body)
        return list(dict.fromkeys(found))

    def column(self, x):
        return x % self.map_input.tiles.shape[1] if self.map_input.movement.wrap else x

    def feet(self, x, y, size):
        return [(self.column(x + right), y) for right in range(size[1])]

    def covered(self, x, y, size):
        return [tile for up in range(size[0]) for tile in self.feet(x, y - up, size)]

    def feet_in(self, state, key, rows_lower=0):
        """The values of one key of the terrain at the feet, where it is set."""
        feet = self.feet(state.x, state.y + rows_lower, state.body)
        return [value for tile in feet if (value := getattr(self.kind.get(tile), key, None))]

    def is_deadly(self, tile):
        return tile not in self.kind or self.kind[tile].deadly

    def fits(self, x, y, size):
        return all(t in self.kind and self.kind[t].walkable for t in self.covered(x, y, size))

    def things(self, x, y, size):
        """What a body touches, other than plain air."""
        found = set()
        for tile in self.covered(x, y, size):
            kind, gate, map_input = self.kind[tile], self.gate.get(tile), self.map_input
            if kind.needs:
                found.add(("needs" if kind.firm else "hazard", parse(kind.needs)))
            if kind.way:
                found.add(("way", kind.way))
            if gate and (gate.key_cost or gate.forward != ALWAYS or gate.back != ALWAYS):
                found.add(("gate", self.doors.index(gate)))
            if tile in self.items or tile in map_input.switches or tile == map_input.goal:
                found.add(("thing", tile))
        return found

    def has_top(self, x, y):
        kind = self.kind.get((x, y))
        if kind is None or kind.deadly:
            return False
        is_built = kind.solid or kind.platform or kind.ladder or kind.lift
        return is_built or kind.way not in (None, "south")

    def is_hazard(self, x, y):
        kind = self.kind.get((x, y))
        return bool(kind and kind.walkable and kind.needs and not kind.firm)

    def borne(self, x, y):
        """Whether a body stands here whatever the player holds."""
        here, below = self.kind[x, y], self.kind.get((x, y + 1))
        if here.ladder or here.liquid or here.spring:
            return True
        if below is None or below.deadly:
            return False
        gate = self.gate.get((x, y + 1))
        if gate and gate is not self.gate.get((x, y)):
            down = gate.forward if gate.facing == "south" else gate.back
            if gate.key_cost or down != ALWAYS:
                return True
        if below.needs and below.firm and (below.needs, True) != (here.needs, here.firm):
            return True
        return self.has_top(x, y + 1) and not self.is_hazard(x, y + 1)

    def is_borne(self, state):
        return any(self.borne(*tile) for tile in self.feet(state.x, state.y, state.body))

    def may_stand(self, state):
        held = self.held(state.taken, state.on, state.opened)
        return self.is_borne(state) or any(
            self.has_top(x, y + 1) and parse(self.kind[x, y + 1].needs).met(held)
            for x, y in self.feet(state.x, state.y, state.body)
        )

    def is_clear(self, what, x, y, size):
        if what[0] == "roof":
            return not all(self.is_clear(c, x, y, size) for c in ("above", ("no roof", what[1])))
        if what == "far above":
            return self.fits(x, y - 1, size) and self.is_clear("above", x, y - 1, size)
        if what in ("above", "below"):
            other = y - 1 if what == "above" else y + 1
            if not self.fits(x, other, size):
                return False
            more = self.things(x, other, size) - self.things(x, y, size)
            return all(sort == "thing" for sort, _ in more)
        beside = [near for near in (x - 1, x + 1) if self.fits(near, y, size)]
        if what[0] == "no roof":
            sides = (range(x + dx, x + dx * (what[1] + 1), dx) for dx in (-1, 1))
            passed = (takewhile(lambda near: self.fits(near, y, size), side) for side in sides)
            return all(self.is_clear("above", near, y, size) for near in chain(*passed))
        under = [tile for near in beside for tile in self.feet(near, y + 1, size)]
        enters_hazard = any(self.is_hazard(*tile) for tile in self.feet(x, y + 1, size))
        return not any(
            self.is_deadly(t) or (self.is_hazard(*t) and not enters_hazard) for t in under
        )
