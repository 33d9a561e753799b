"""The side-view model of docs/side-view.md, played one tile at a time through every state.

It is meant to be plainly right, not quick, and shares none of the product's moves.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import permutations
from typing import NamedTuple

from latchwork.logic.requirements import ALWAYS, parse

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
STANDING = ("standing", 0, 0)
WON = "won"


class State(NamedTuple):
    """`air` is what the body is doing, how far it has risen, and its sideways steps in this row."""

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


@cache
def dealt(jump, reach):
    """The sideways steps of a jump, by (row, whether on the way up)."""
    order = [(jump, True)] + [(row, up) for row in range(1, jump) for up in (False, True)]
    return Counter(order[card % len(order)] for card in range(reach))


class Simulator:
    """`loot` are tiles of items that open nothing: leaving them out keeps the states few."""

    def __init__(self, scene, loot=()):
        self.scene = scene
        self.kind = {
            (x, y): scene.terrain[number]
            for y, row in enumerate(scene.tiles.tolist())
            for x, number in enumerate(row)
            if number
        }
        self.gate = {tile: gate for gate in scene.gates for tile in gate.tiles}
        self.items = {tile: name for tile, name in scene.items.items() if tile not in loot}
        self.bodies, self.held = cache(self.bodies), cache(self.held)
        self.covered, self.things = cache(self.covered), cache(self.things)
        self.fits, self.borne = cache(self.fits), cache(self.borne)

    def held(self, taken, on, opened):
        held = Counter([*self.scene.has, *(self.items[tile] for tile in taken), *on])
        held.subtract(toll.spends for toll in opened)
        return held

    def bodies(self, taken):
        movement, held = self.scene.movement, self.held(taken, (), ())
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
            kind, gate, scene = self.kind[tile], self.gate.get(tile), self.scene
            if kind.needs:
                found.add(("needs", parse(kind.needs)))
            if kind.way:
                found.add(("way", kind.way))
            if gate and (gate.toll or gate.forward != ALWAYS or gate.back != ALWAYS):
                found.add(("gate", scene.gates.index(gate)))
            if tile in self.items or tile in scene.switches or tile == scene.goal:
                found.add(("thing", tile))
        return found

    def borne(self, x, y):
        here, below = self.kind[x, y], self.kind.get((x, y + 1))
        if here.ladder:
            return True
        if below is None or below.deadly:
            return False
        gate = self.gate.get((x, y + 1))
        if gate and gate is not self.gate.get((x, y)):
            down = gate.forward if gate.facing == "south" else gate.back
            if gate.toll or down != ALWAYS:
                return True
        lid = (below.needs and below.needs != here.needs) or below.way not in (None, "south")
        return bool(below.solid or below.platform or below.ladder or lid)

    def tries(self, state):
        """Each direction in which the body may try to step, and what it is doing afterwards."""
        (_, jump, reach), (doing, risen, used) = state.body, state.air
        falling = ("falling", 0, 0)
        if doing == "standing":
            yield "south", falling
            if jump:
                yield "north", ("rising", 1, 0)
            elif self.kind[state.x, state.y].ladder:
                yield "north", ("landing", 0, 0)
            aside = ("falling", 0, 1) if jump else ("striding", 0, 0)
        elif doing in ("falling", "striding"):
            yield "south", falling
            aside = (doing, 0, used + 1) if used < (1 if doing == "falling" else reach) else None
        elif doing in ("rising", "sinking"):
            up = dealt(jump, reach)[risen, True] if doing == "rising" else 0
            if doing == "rising" and risen < jump and used <= up:
                yield "north", ("rising", risen + 1, 0)
            yield "south", ("sinking", risen - 1, 0) if risen > 1 else falling
            spare = used < up + dealt(jump, reach)[risen, False]
            aside = (doing, risen, used + 1) if spare else ("reaching", 0, 0)
        else:
            aside = None
            if doing == "reaching":
                yield "south", ("landing", 0, 0)
        if aside:
            yield "east", aside
            yield "west", aside

    def step(self, state, way, air):
        height, (dx, dy) = state.body[0], STEPS[way]
        x, y, opened = state.x + dx, state.y + dy, state.opened
        if not self.fits(x, y, height):
            return None
        if way == "south" and self.kind[x, y].platform and not self.kind[x, y].ladder:
            return None
        before, after = self.things(state.x, state.y, height), self.things(x, y, height)
        if any(sort == "way" and what != way for sort, what in before | after):
            return None
        for sort, what in after - before:
            held = self.held(state.taken, state.on, opened)
            if sort == "needs" and not what.met(held):
                return None
            if sort == "gate":
                gate = self.scene.gates[what]
                if not (gate.forward if way == gate.facing else gate.back).met(held):
                    return None
                if gate.toll and gate.toll not in opened:
                    if held[gate.toll.spends] < 1:
                        return None
                    opened |= {gate.toll}
        return self.arrive(State(x, y, state.body, air, state.taken, state.on, opened))

    def arrive(self, state):
        tiles = self.covered(state.x, state.y, state.body[0])
        air = STANDING if self.borne(state.x, state.y) else state.air
        return state._replace(air=air, taken=state.taken.union(self.items.keys() & tiles))

    def has_won(self, state):
        return self.scene.goal in self.covered(state.x, state.y, state.body[0])

    def steps(self, state):
        for way, air in self.tries(state):
            if after := self.step(state, way, air):
                yield after
                # The first tile of a jump may pass a ladder, unless something happens there.
                if air == ("rising", 1, 0) and self.kind[after.x, after.y].ladder:
                    before = self.things(state.x, state.y, state.body[0])
                    if not any(
                        sort == "thing"
                        or (
                            sort == "gate"
                            and self.scene.gates[what].toll
                            and (sort, what) not in before
                        )
                        for sort, what in self.things(after.x, after.y, state.body[0])
                    ):
                        yield after._replace(air=air)

    def flips(self, state):
        for tile in self.covered(state.x, state.y, state.body[0]):
            if name := self.scene.switches.get(tile):
                yield state._replace(on=state.on ^ {name})

    def changes(self, state):
        x, y, now = state.x, state.y, state.body[0]
        for body in self.bodies(state.taken) if state.air == STANDING else ():
            if self.fits(x, y, body[0]) and self.things(x, y, body[0]) == self.things(x, y, now):
                yield state._replace(body=body)

    def first(self):
        x, top = self.scene.start
        for body in self.bodies(frozenset()):
            for y in range(top, top + body[0]):
                if self.fits(x, y, body[0]):
                    return self.arrive(State(x, y, body, ("falling", 0, 1)))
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
        alive, winning = leading_to(standing + wins), leading_to(wins)
        touched = {t for s in (first, *alive) for t in self.covered(s.x, s.y, s.body[0])}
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
            states = {state for state in states if not self.has_won(state)}
            states |= {other for state in states for other in self.changes(state)}
            if isinstance(move, str):
                states = {
                    s for state in states for s in self.flips(state) if s.on ^ state.on == {move}
                }
            else:
                states = {s for state in states for s in self.steps(state) if (s.x, s.y) == move}
        return states
