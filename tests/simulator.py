"""The side-view model of docs/side-view.md, played one tile at a time through every state.

It is meant to be obviously right, not fast, and shares none of the product's moves.
"""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from tests.simulated_flight import air_tries, columns_behind, going_up, time_left, wait_after
from tests.simulated_map import (
    AT_LIP,
    IN_PORTAL,
    JUMPING,
    KICKING,
    LET_GO,
    ON_WALL,
    SIDES,
    STANDING,
    STEPS,
    SimulatedMap,
    State,
)


class Outcome(NamedTuple):
    finishable: bool
    softlock_free: bool
    stood_on: set
    touched: set
    stuck: set


class Simulator(SimulatedMap):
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
