"""The side-view model of docs/side-view.md, played one tile at a time through every state.

It is meant to be obviously right, not fast, and shares none of the product's moves.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import permutations
from math import sqrt
from typing import NamedTuple

from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.drawn_locks import drawn_locks

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
STANDING = ("standing", 0, 0, 0)
LET_GO = ("falling", 0, 0, 0.25)
IN_PORTAL = ("in a portal", 0, 0, 0)
WON = "won"


class State(NamedTuple):
    """`air` is what the body is doing, the row where it turned back, the row that it is in, and
    the time at which its front can be at the next column. Rows count upward from where the move
    began, and time is in tiles of running.
    """

    x: int
    y: int
    body: tuple
    air: tuple
    taken: frozenset = frozenset()
    on: frozenset = frozenset()
    opened: frozenset = frozenset()


class Outcome(NamedTuple):
    finishable: bool
    softlock_free: bool
    stood_on: set
    touched: set
    stuck: set


def exact(time):
    """Times are rounded a little, so that equal ones stay equal when tiles are added to them."""
    return round(time * 2**16) / 2**16


@cache
def flights(jump, reach):
    """The take-off speed and gravity of the lowest and the highest real jump, at a run of 1."""
    return [(4 * peak / reach, 8 * peak / reach**2) for peak in (jump, jump + 1) if peak]


@cache
def going_up(jump, reach, height):
    """When each real jump is at a height, or at its own top if that is lower."""
    if not reach:
        return [0]
    return [
        (v - sqrt(max(round(v * v - 2 * g * height, 9), 0))) / g for v, g in flights(jump, reach)
    ]


@cache
def coming_down(jump, reach, turned, height):
    """When each real jump is back at a height, if the head met a roof over the row `turned`."""
    if not reach:
        return [0]
    roof = turned + 0.25 if turned else 0
    return [
        up + sqrt(2 * max(round(min(roof, v * v / (2 * g)) - height, 12), 0) / g)
        for up, (v, g) in zip(going_up(jump, reach, roof), flights(jump, reach), strict=True)
    ]


@cache
def air_tries(jump, reach, air):
    """Each step from a state in the air: its direction, the next state, and what must be clear."""
    doing, turned, row, ready = air
    uncut, tries = jump + 1, []

    def rises(height):
        return going_up(jump, reach, height)

    def falls(turned, height):
        return coming_down(jump, reach, turned, height)

    def enter(doing, turned, row, ready, left):
        # Bodies that were ready before they left the last row are alike. Merging them saves time.
        return doing, turned, row, max(ready, exact(left) - 2**-16)

    def aside(doing, turned, clear=()):
        if turned == row or doing == "rising" or (turned == uncut and row == jump):
            level, behind = max(rises(row)), "below"
            between = max(rises(row - 0.75)) if row > 1 else -0.75
        else:
            times = falls(turned, row + 0.25)
            level, behind = max(times) if turned == uncut and row >= 0 else min(times), "above"
            between = min(falls(turned, row + 1))
        for begun, more in ((level, ()), (between, (behind,))):
            after = doing, turned, row, max(ready, exact(begun)) + 1
            tries.extend((way, after, (*clear, *more)) for way in ("east", "west"))

    def descend(turned, clear=(), may_step=True):
        left = min(falls(turned, row))
        if may_step and ready < exact(left):
            aside("falling", turned, clear)
        if ready - 0.25 > exact(left):
            clear = (*clear, "no hazard")
        own = enter("falling", turned, row - 1, ready, left)
        if turned in (0, uncut):
            tries.append(("south", own, clear))
            return
        # A jump that was cut short keeps its own times only from a roof down to the ground.
        if row:
            tries.append(("south", own, (*clear, "roof") if row == turned else clear))
        if row == 0 or row == turned < jump:
            ends = [[exact(min(falls(t, n))) for t in (uncut, turned)] for n in range(row + 1)]
            due = ready + max(full - cut for full, cut in ends)
            full = enter("falling", uncut, row - 1, due, min(falls(uncut, row)))
            tries.append(("south", full, (*clear, "above") if row else clear))

    if doing == "rising" and row < jump:
        left = max(rises(row + 0.25))
        if in_time := ready < exact(left):
            aside("rising", 0)
        descend(row, may_step=not in_time)
        clear = ("no roof",) if ready - 0.25 > exact(min(rises(row + 0.25))) else ()
        tries.append(("north", enter("rising", 0, row + 1, ready, left), clear))
    elif doing == "rising" or (doing == "falling" and turned == row == jump > 0):
        descend(jump)
        descend(uncut, ("above",))
    elif doing == "falling":
        descend(turned, ("above",) if turned == uncut and row == jump else ())
    return tries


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
        self.is_clear = cache(self.is_clear)

    def held(self, taken, on, opened):
        held = Counter([*self.map_input.has, *(self.items[tile] for tile in taken), *on])
        held.subtract(key_cost.spends for key_cost in opened)
        return held

    def bodies(self, taken):
        movement, held = self.map_input.movement, self.held(taken, (), ())
        usable = [body for name, body in sorted(movement.with_items.items()) if held[name]]
        found = []
        for count in range(len(usable) + 1):
            for outfit in permutations(usable, count):
                numbers = {"height": 2, "jump": 3, "reach": 4}
                for change in (movement, *outfit):
                    for key in numbers:
                        if getattr(change, key) is not None:
                            numbers[key] = getattr(change, key)
                found.append(tuple(numbers.values()))
        return list(dict.fromkeys(found))

    def covered(self, x, y, height):
        return [(x, y - up) for up in range(height)]

    def fits(self, x, y, height):
        return all(t in self.kind and self.kind[t].walkable for t in self.covered(x, y, height))

    def things(self, x, y, height):
        """What a body touches, other than plain air."""
        found = set()
        for tile in self.covered(x, y, height):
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
        return kind.solid or kind.platform or kind.ladder or kind.way not in (None, "south")

    def is_hazard(self, x, y):
        kind = self.kind.get((x, y))
        return bool(kind and kind.walkable and kind.needs and not kind.firm)

    def borne(self, x, y):
        """Whether a body stands here whatever the player holds."""
        here, below = self.kind[x, y], self.kind.get((x, y + 1))
        if here.ladder:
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

    def may_stand(self, state):
        x, y = state.x, state.y
        held = self.held(state.taken, state.on, state.opened)
        return self.borne(x, y) or (
            self.has_top(x, y + 1) and parse(self.kind[x, y + 1].needs).met(held)
        )

    def is_clear(self, what, x, y, height):
        if what == "roof":
            return not self.is_clear("above", x, y, height)
        if what in ("above", "below"):
            other = y - 1 if what == "above" else y + 1
            if not self.fits(x, other, height):
                return False
            more = self.things(x, other, height) - self.things(x, y, height)
            return all(sort == "thing" for sort, _ in more)
        beside = [near for near in (x - 1, x + 1) if self.fits(near, y, height)]
        if what == "no roof":
            return all(self.is_clear("above", near, y, height) for near in beside)
        for near in beside:
            kind = self.kind.get((near, y + 1))
            if kind is None or kind.deadly:
                return False
            if self.is_hazard(near, y + 1) and not self.is_hazard(x, y + 1):
                return False
        return True

    def tries(self, state):
        """Each direction in which the body may try to step, and what it is doing afterwards."""
        (height, jump, reach), x, y = state.body, state.x, state.y
        if state.air != STANDING:
            tries = air_tries(jump, reach, state.air)
        else:
            tries = [("east", LET_GO, ()), ("west", LET_GO, ()), *air_tries(jump, reach, LET_GO)]
            if jump:
                tries.append(("north", ("rising", 0, 1, -1), ()))
            else:
                tries += [(way, ("falling", 1, 0, 0.25), ("above",)) for way in ("east", "west")]
                tries += [("north", ("climbing", 0, 1, 0), ())] * self.kind[x, y].ladder
        for way, air, clear in tries:
            to = x + STEPS[way][0]
            if self.fits(to, y, height) and all(self.is_clear(c, to, y, height) for c in clear):
                yield way, air

    def step(self, state, way, air):
        height, (dx, dy) = state.body[0], STEPS[way]
        x, y = state.x + dx, state.y + dy
        if not self.fits(x, y, height):
            return None
        if way == "south" and self.kind[x, y].platform and not self.kind[x, y].ladder:
            return None
        if any(s == "way" and what != way for s, what in self.things(state.x, state.y, height)):
            return None
        return self.touch(state, way, state._replace(x=x, y=y, air=air))

    def touch(self, before, way, state):
        """Pay for what the body newly touches, and arrive. None, if the player cannot."""
        opened = state.opened
        old, new = (self.things(s.x, s.y, s.body[0]) for s in (before, state))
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
        tiles = self.covered(state.x, state.y, state.body[0])
        air = STANDING if self.borne(state.x, state.y) else state.air
        return state._replace(air=air, taken=state.taken.union(self.items.keys() & tiles))

    def survives(self, state):
        held = self.held(state.taken, state.on, state.opened)
        things = self.things(state.x, state.y, state.body[0])
        return all(what.met(held) for sort, what in things if sort == "hazard") and (
            state.air != STANDING or self.may_stand(state)
        )

    def has_won(self, state):
        return self.map_input.goal in self.touching(state)

    def touching(self, state):
        return [] if state.air == IN_PORTAL else self.covered(state.x, state.y, state.body[0])

    def journeys(self, state):
        """The body inside each portal that it can take, at the place where it will come out."""
        held, height = self.held(state.taken, state.on, state.opened), state.body[0]
        for tile in self.touching(state):
            for (x, top), needs, cost in self.trips.get(tile, ()):
                rows = [y for y in range(top, top + height) if self.fits(x, y, height)]
                pays = {cost} - {None, *state.opened}
                if rows and needs.met(held) and (not pays or held[cost.spends] > 0):
                    after = state._replace(x=x, y=rows[0], air=IN_PORTAL)
                    if self.survives(after):
                        yield after._replace(opened=state.opened | pays)

    def is_carried(self, state):
        return state.air == IN_PORTAL or not self.forced.isdisjoint(self.touching(state))

    def steps(self, state):
        yield from self.journeys(state)
        for way, air in () if self.is_carried(state) else self.tries(state):
            if after := self.step(state, way, air):
                yield after
                if after.air != STANDING and self.may_stand(after) and not self.has_won(after):
                    yield after._replace(air=STANDING)
                # The first tile of a jump may pass a ladder.
                if state.air == STANDING and way == "north" and self.kind[after.x, after.y].ladder:
                    yield after._replace(air=air)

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
                yield state._replace(air=STANDING)
            return
        for body in self.bodies(state.taken):
            fits = self.fits(state.x, state.y, body[0])
            if fits and (after := self.touch(state, "north", state._replace(body=body))):
                yield after

    def first(self):
        x, top = self.map_input.start
        for body in self.bodies(frozenset()):
            for y in range(top, top + body[0]):
                if self.fits(x, y, body[0]) and self.survives(state := State(x, y, body, LET_GO)):
                    return self.arrive(state)
        return None

    def play_everything(self):
        first = self.first()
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
        stood_on = {(state.x, state.y) for state in standing}
        return Outcome(
            bool(wins), bool(wins) and alive == winning, stood_on, touched, alive - winning
        )

    def replay(self, play):
        """The states in which a play of tiles and switches can end. None, if it breaks a rule."""
        states = {self.first()}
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
