"""The side-view model of docs/side-view.md, played one tile at a time through every state.

It is meant to be obviously right, not fast, and shares none of the product's moves.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import chain, permutations, takewhile
from math import sqrt
from typing import NamedTuple

from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.drawn_locks import drawn_locks
from tests.simulated_flight import air_tries, columns_behind, going_up, time_left, wait_after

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


class Outcome(NamedTuple):
    finishable: bool
    softlock_free: bool
    stood_on: set
    touched: set
    stuck: set


class Simulator:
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

    def tries(self, state):
        """Each direction in which the body may try to step, and its state apart from that step."""
        body = state.body
        if state.air == STANDING:
            tries = self.from_ground(state)
        elif state.air[0] == "dashing":
            tries = self.dashes(state, *state.air[1:])
        else:
            tries = self.in_the_air(state)
        for way, after, clear in tries:
            to, y, size = self.column(state.x + STEPS[way][0]), state.y, body[:2]
            if self.fits(to, y, size) and all(self.lets_step(c, state, to) for c in clear):
                yield way, after

    def lets_step(self, what, state, to):
        if what[0] == "no roof at the start":
            return not self.is_clear(("roof", what[1]), state.x, state.y, state.body[:2])
        return self.is_clear(what, to, state.y, state.body[:2])

    def from_ground(self, state):
        body = state.body
        walking = AT_LIP if body.coyote and body.jump else LET_GO
        tries = [(way, walking, ()) for way in SIDES]
        tries += air_tries(body.jump, body.reach, LET_GO)
        if body.jump:
            tries.append(("north", JUMPING, ()))
        else:
            tries += [(way, ("falling", 1, 0, 0.25), ("above",)) for way in SIDES]
            swims = self.feet_in(state, "liquid") and self.feet_in(state, "liquid", -1)
            tries += [("north", ("climbing", 0, 1, 0), ())] * bool(self.climbs(state) or swims)
        yield from ((way, state._replace(air=air), clear) for way, air, clear in tries)
        for rows in self.feet_in(state, "spring"):
            yield "north", state._replace(air=JUMPING, spring=rows), ()

    def climbs(self, state):
        return self.feet_in(state, "ladder") or self.feet_in(state, "lift")

    def numbers(self, state):
        """The `jump` and `reach` of the jump that the body is making."""
        jump, reach = state.body.jump, state.body.reach
        return (
            (state.spring, reach * sqrt(state.spring / (jump + 1)))
            if state.spring
            else (jump, reach)
        )

    def in_the_air(self, state):
        body, air = state.body, state.air
        if air in (AT_LIP, ON_WALL):
            yield "north", state._replace(air=KICKING), ()
            for way, rows in (("north", -1), ("south", 1)) if air == ON_WALL else ():
                if self.is_by_wall(state._replace(y=state.y + rows)):
                    yield way, state, ()
            air = LET_GO
        for way, after, clear in air_tries(*self.numbers(state), air):
            yield way, state._replace(air=after), clear
        if air[0] == "climbing" or self.is_doomed(state):
            return
        for left, clear in time_left(*self.numbers(state), air):
            if not all(self.is_clear(c, state.x, state.y, body[:2]) for c in clear):
                continue
            wait = wait_after(left)
            if body.jump and state.air_jumps < body.air_jumps:
                behind = columns_behind(wait, going_up(body.jump, body.reach, 0.25))
                after = state._replace(air=("rising", 0, 1, wait), spring=0)
                yield "north", after._replace(air_jumps=state.air_jumps + 1), [("no roof", behind)]
            for way in SIDES if body.dash and not state.dashed else ():
                yield from self.dashes(state, way, body.dash, wait)

    def dashes(self, state, way, tiles, wait):
        after = state._replace(dashed=True, spring=0, fallen=0)
        if tiles == 1:
            yield way, after._replace(air=("falling", 0, 0, wait)), ()
            return
        yield way, after._replace(air=("dashing", way, tiles - 1, wait)), ()
        x, size = self.column(state.x + 2 * STEPS[way][0]), state.body[:2]
        columns = range(self.map_input.tiles.shape[1])
        inside = [tile for tile in self.covered(x, state.y, size) if tile[0] in columns]
        if not (self.fits(x, state.y, size) or any(map(self.is_deadly, inside))):
            yield way, after._replace(air=("falling", 0, 0, max(wait, 0.25))), ()

    def is_doomed(self, state):
        return state.fallen > (state.body.max_fall or state.fallen)

    def is_by_wall(self, state):
        x, y, size = state.x, state.y, state.body[:2]
        sides = [self.kind.get((self.column(near), y)) for near in (x - 1, x + size[1])]
        is_wall = any(kind and kind.solid and not kind.deadly for kind in sides)
        return is_wall and self.fits(x, y, size) and not self.is_borne(state)

    def holds_wall(self, state):
        """Whether a body in the air can take hold of a wall."""
        body, air = state.body, state.air
        if not (body.wall_jump and body.jump and air[0] in ("rising", "falling")):
            return False
        numbers = self.numbers(state)
        steps = (clear for way, _, clear in air_tries(*numbers, air) if way in SIDES)
        has_time = any(
            left > 0 and all(self.is_clear(c, state.x, state.y, body[:2]) for c in clear)
            for left, clear in time_left(*numbers, air)
        ) or (air[0] == "rising" and air[2] < numbers[0] and any(True for _ in steps))
        return has_time and not self.is_doomed(state) and self.is_by_wall(state)

    def step(self, state, way, after):
        size, (dx, dy) = state.body[:2], STEPS[way]
        after = after._replace(x=self.column(state.x + dx), y=state.y + dy)
        if not self.fits(after.x, after.y, size):
            return None
        kinds = [self.kind[tile] for tile in self.feet(after.x, after.y, size)]
        if way == "south" and any(k.platform and not (k.ladder or k.lift) for k in kinds):
            return None
        if any(s == "way" and what != way for s, what in self.things(state.x, state.y, size)):
            return None
        if state.body.max_fall and after.air != ON_WALL:
            fallen = 0 if way == "north" else after.fallen + dy
            after = after._replace(fallen=min(fallen, state.body.max_fall + 1))
            feet = self.feet(after.x, after.y, size)
            lands = self.is_borne(after) or any(self.has_top(x, y + 1) for x, y in feet)
            if self.is_doomed(after) and lands and not self.feet_in(after, "liquid"):
                return None
        return self.touch(state, way, after)

    def touch(self, before, way, state):
        """Pay for what the body newly touches, and arrive. None, if the player cannot."""
        opened = state.opened
        old, new = (self.things(s.x, s.y, s.body[:2]) for s in (before, state))
        for sort, what in new - old:
            held = self.held(state.taken, state.on, opened)
            if (sort == "way" and what != way) or (
                sort in ("needs", "hazard") and not what.met(held)
            ):
                return None
            if sort == "gate":
                gate = self.doors[what]
                if not (gate.forward if way == gate.facing else gate.back).met(held):
                    return None
                if gate.key_cost and gate.key_cost not in opened:
                    if held[gate.key_cost.spends] < 1:
                        return None
                    opened |= {gate.key_cost}
        return self.arrive(state._replace(opened=opened))

    def arrive(self, state):
        tiles = self.covered(state.x, state.y, state.body[:2])
        state = state.standing() if self.is_borne(state) else state
        return state._replace(taken=state.taken.union(self.items.keys() & tiles))

    def survives(self, state):
        held = self.held(state.taken, state.on, state.opened)
        things = self.things(state.x, state.y, state.body[:2])
        return all(what.met(held) for sort, what in things if sort in ("needs", "hazard")) and (
            state.air != STANDING or self.may_stand(state)
        )

    def has_won(self, state):
        return self.map_input.goal in self.touching(state)

    def touching(self, state):
        return [] if state.air == IN_PORTAL else self.covered(state.x, state.y, state.body[:2])

    def around(self, x, top, size):
        rows = range(top, top + size[0])
        return [(self.column(x - left), y) for y in rows for left in range(size[1])]

    def journeys(self, state):
        """The body inside each portal that it can take, at the place where it will come out."""
        held, size = self.held(state.taken, state.on, state.opened), state.body[:2]
        for tile in self.touching(state):
            for (x, top), needs, cost in self.trips.get(tile, ()):
                rows = [at for at in self.around(x, top, size) if self.fits(*at, size)]
                pays = {cost} - {None, *state.opened}
                if rows and needs.met(held) and (not pays or held[cost.spends] > 0):
                    after = state._replace(x=rows[0][0], y=rows[0][1], air=IN_PORTAL)
                    after = after.standing()._replace(air=IN_PORTAL)
                    if self.survives(after):
                        yield after._replace(opened=state.opened | pays)

    def is_carried(self, state):
        return state.air == IN_PORTAL or not self.forced.isdisjoint(self.touching(state))

    def steps(self, state):
        yield from self.journeys(state)
        for way, moved in () if self.is_carried(state) else self.tries(state):
            if after := self.step(state, way, moved):
                yield after
                if after.air != STANDING and self.may_stand(after) and not self.has_won(after):
                    yield after.standing()
                # The first tile of a jump may pass a ladder.
                is_jump = state.air == STANDING and way == "north" and not moved.spring
                if is_jump and self.climbs(after):
                    yield after._replace(air=moved.air)

    def flips(self, state):
        for tile in self.touching(state):
            name = self.map_input.switches.get(tile)
            if name in state.on and name in self.map_input.once:
                continue
            if name and self.survives(after := state._replace(on=state.on ^ {name})):
                yield after

    def changes(self, state):
        """What the player can do without moving: come to stand, or change the standing body."""
        if state.air == IN_PORTAL:
            yield self.arrive(state._replace(air=LET_GO))
        if self.is_carried(state):
            return
        if state.air != STANDING:
            if self.may_stand(state):
                yield state.standing()
            if self.holds_wall(state):
                yield state._replace(air=ON_WALL, spring=0, fallen=0)
            return
        if state.expert:
            plain = (body for body in self.bodies(state.taken) if body[:2] == state.body[:2])
            yield state._replace(expert=False, body=next(plain))
        for body in self.bodies(state.taken, state.expert):
            fits = self.fits(state.x, state.y, body[:2]) and self.may_stand(
                state._replace(body=body)
            )
            if fits and (after := self.touch(state, "north", state._replace(body=body))):
                yield after

    def first(self, expert=False):
        left, top = self.map_input.start
        for body in self.bodies(frozenset()):
            for x, y in self.around(left, top, body):
                state = State(x, y, body, LET_GO, expert=expert)
                is_free = self.fits(x, y, body[:2]) and self.survives(state)
                if is_free and not any(self.kind[tile].spends for tile in self.touching(state)):
                    return self.arrive(state)
        return None

    def play_everything(self):
        """The expert adds only traps."""
        plain = self.play_from(self.first())
        if not (self.map_input.movement.expert and plain.softlock_free):
            return plain
        both = self.play_from(self.first(expert=True))
        return plain._replace(softlock_free=both.softlock_free, stuck=both.stuck)

    def play_from(self, first):
        sources, todo, wins = defaultdict(list, {first: []}), [first], []
        while todo:
            state = todo.pop()
            if self.has_won(state):
                wins.append(state)
                continue
            for after in (*self.steps(state), *self.flips(state), *self.changes(state)):
                if after not in sources:
                    todo.append(after)
                sources[after].append(state)

        def leading_to(ends):
            found, todo = set(ends), list(ends)
            while todo:
                fresh = set(sources[todo.pop()]) - found
                found |= fresh
                todo += fresh
            return found

        standing = [state for state in sources if state.air == STANDING]
        # What can only end in death is no part of any route.
        in_portals = [state for state in sources if state.air == IN_PORTAL]
        alive, winning = leading_to(standing + in_portals + wins), leading_to(wins)
        touched = {t for s in (first, *alive) for t in self.touching(s)}
        stood_on = {tile for s in standing for tile in self.feet(s.x, s.y, s.body)}
        return Outcome(
            bool(wins), bool(wins) and alive == winning, stood_on, touched, alive - winning
        )

    def replay(self, play, expert=False):
        """The states in which a play of tiles and switches can end. None, if it breaks a rule."""
        states = {self.first(expert)}
        if play and play[0] == (self.first().x, self.first().y):
            play = play[1:]
        for move in play:
            states = {state for state in self.changed(states) if not self.has_won(state)}
            if isinstance(move, str):
                states = {
                    s for state in states for s in self.flips(state) if s.on ^ state.on == {move}
                }
            else:
                states = {s for state in states for s in self.steps(state) if (s.x, s.y) == move}
        return self.changed(states)

    def changed(self, states):
        """These states, and all that they lead to without a step."""
        found, todo = set(states), list(states)
        for state in todo:
            fresh = set() if self.has_won(state) else set(self.changes(state)) - found
            found |= fresh
            todo += fresh
        return found
