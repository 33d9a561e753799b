"""A plain judge of top-down levels, which lists every state of play."""

from collections import Counter, defaultdict, namedtuple
from functools import cache
from itertools import product

from latchwork.logic.requirements import parse, terms
from tests.carved import characters

STEP = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
AROUND = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


MOST_STATES = 200_000
Patch = namedtuple("Patch", "first spends")


class TooManyStates(Exception):
    pass


class Game:
    """A state is (top left tile, items taken, doors, portals and locks paid for, switches on)."""

    def __init__(self, level, tile_by_tile=False):
        self.level = level
        self.terrain = {
            (x, y): level.terrain[index]
            for y, row in enumerate(level.tiles.tolist())
            for x, index in enumerate(row)
        }
        self.floor = {t: k for t, k in self.terrain.items() if not (k.solid or k.deadly)}
        self.door = {tile: door for door in level.doors for tile in door.tiles}
        rules = [text or "" for kind in level.terrain for text in (kind.needs, kind.spends)]
        rules += [text for d in level.passages for text in (d.forward, d.back, d.spends or "")]
        named = {term.name for rule in rules for term in terms(parse(rule))}
        entities = {(e.x, e.y): e for e in level.entities}
        self.items = {
            t: e.name for t, e in entities.items() if e.kind == "item" and e.name in named
        }
        counted = {t.name for rule in rules for t in terms(parse(rule)) if " >= " in str(t)}
        # Where one of an item is as good as many, one tile stands for all, to keep the states few.
        first = {n: t for t, n in self.items.items() if n not in {*counted, *level.consumable}}
        self.token = {tile: first.get(name, tile) for tile, name in self.items.items()}
        self.switches = {t: e.name for t, e in entities.items() if e.kind == "switch"}
        self.goal = level.goal.x, level.goal.y
        self.trips = defaultdict(list)
        for portal in level.portals:
            self.trips[portal.source].append((portal, portal.target, portal.forward))
            self.trips[portal.target].append((portal, portal.source, portal.back))
        self.forced = {portal.source for portal in level.portals if portal.forced}
        self.steps = AROUND if level.movement.diagonal else list(STEP.values())
        self.locks = self._patches()
        body = list(product(range(level.movement.width or 1), repeat=2))
        self.under = {(x, y): [(x + dx, y + dy) for dx, dy in body] for x, y in self.floor}
        self.under = {at: own for at, own in self.under.items() if self.floor.keys() >= {*own}}
        self.area = {tile: tile for tile in self.under} if tile_by_tile else self._areas()
        self.exits = defaultdict(dict)
        for (x, y), (dx, dy) in product(self.under, self.steps):
            if self.area.get(there := (x + dx, y + dy), self.area[x, y]) != self.area[x, y]:
                self.exits[self.area[x, y]][self.area[there], (dx, dy)] = None
        start = self.area[level.start.x, level.start.y]
        self._held, self._steps, self._taken = map(cache, (self._held, self._steps, self._taken))
        self.first = start, self._taken(frozenset(), start), frozenset(), frozenset()

    def _patches(self):
        """The drawn lock on each tile that has one."""
        rules = {t: (kind.needs, kind.spends) for t, kind in self.floor.items() if kind.spends}
        locks = {}
        for first in rules:
            todo = [first]
            for x, y in todo:
                if (x, y) not in locks and rules.get((x, y)) == rules[first]:
                    locks[x, y] = Patch(first, rules[first][1])
                    todo += ((x + dx, y + dy) for dx, dy in STEP.values())
        return locks

    def _areas(self):
        """Positions on bare floor that touch are one to the player. The first stands for all."""
        special = {self.goal, *self.door, *self.items, *self.switches, *self.trips, *self.locks}
        special.update(tile for tile, kind in self.floor.items() if kind.needs or kind.way)
        bare = {at for at, tiles in self.under.items() if special.isdisjoint(tiles)}
        area = {}
        for first in self.under:
            todo = [] if first in area else [first]
            area.setdefault(first, first)
            for x, y in todo if first in bare else ():
                for tile in ((x + dx, y + dy) for dx, dy in self.steps):
                    if tile in bare and tile not in area:
                        area[tile] = first
                        todo.append(tile)
        return area

    def moves(self, state):
        here, taken, paid, on = state
        if self.goal in (under := self.under[here]):
            return
        held = self._held(taken, paid, on)
        for switch in filter(None, map(self.switches.get, under)):
            if not (switch in on and switch in self.level.once):
                yield here, taken, paid, on ^ {switch}
        for portal, there, needs in (trip for tile in under for trip in self.trips.get(tile, ())):
            pays = portal.spends and portal not in paid
            if parse(needs).met(held) and (not pays or held[portal.spends] > 0):
                yield there, self._taken(taken, there), paid | {portal} if pays else paid, on
        for there, needs, priced in self._steps(here):
            unpaid = priced - paid
            can_pay = not unpaid or not Counter(way.spends for way in unpaid) - held
            if can_pay and all(each.met(held) for each in needs):
                yield there, self._taken(taken, there), paid | unpaid if unpaid else paid, on

    def _held(self, taken, paid, on):
        held = Counter([*self.level.has, *(self.items[tile] for tile in taken), *on])
        held.subtract(passage.spends for passage in paid)
        return held

    def _steps(self, here):
        """Where a step leads, what it needs, and the locks that it enters."""
        under, found = self.under[here], {}
        for there, step in self.exits[here] if self.forced.isdisjoint(under) else ():
            tiles = self.under[there]
            if any(self.floor[t].way and STEP[self.floor[t].way] != step for t in under + tiles):
                continue
            doors = {*map(self.door.get, tiles)} - {None, *map(self.door.get, under)}
            needs = [self.floor[tile].needs or "" for tile in tiles]
            for door in doors:
                dx, dy = STEP[door.facing]
                needs.append(door.forward if dx * step[0] + dy * step[1] > 0 else door.back)
            priced = {way for way in (*doors, *map(self.locks.get, tiles)) if way and way.spends}
            found[there, tuple(map(parse, filter(None, needs))), frozenset(priced)] = None
        return found

    def _taken(self, taken, at):
        return taken.union(self.token[tile] for tile in self.under[at] if tile in self.items)

    def play_all(self):
        """The tiles that some play reaches, whether one wins, and whether none gets stuck."""
        parents, todo = {self.first: []}, [self.first]
        for state in todo:
            if len(todo) > MOST_STATES:
                raise TooManyStates
            for after in self.moves(state):
                if after not in parents:
                    parents[after] = []
                    todo.append(after)
                parents[after].append(state)
        winning = [state for state in todo if self.goal in self.under[state[0]]]
        alive = set(winning)
        for state in winning:
            winning += set(parents[state]) - alive
            alive.update(parents[state])
        areas = {state[0] for state in todo}
        return (
            {tile for at in self.under if self.area[at] in areas for tile in self.under[at]},
            bool(alive),
            len(alive) == len(todo),
        )


def faults(level, recipe=None):
    """All that is wrong with a level. With its recipe, rooms must also be as they were drawn."""
    game = Game(level)
    reached, finishable, softlock_free = game.play_all()
    found = [] if softlock_free else ["stuck" if finishable else "unwinnable"]
    for x, y in game.floor:
        beside = (game.terrain.get((x + dx, y + dy)) for dx, dy in AROUND)
        if any(kind is None or kind.name == "outside" for kind in beside):
            found.append(f"open to the outside at {x, y}")
    spots = [(entity.x, entity.y) for entity in level.entities]
    if len(set(spots)) != len(spots):
        found.append("two entities share a tile")
    found += [f"entity at {spot} not reached" for spot in spots if spot not in reached]
    found += [f"door {d.id} not reached" for d in level.doors if reached.isdisjoint(d.tiles)]
    found += [f"portal {p.id} not reached" for p in level.portals if not reached >= {*p.tiles}]
    for room in level.rooms:
        edge = min(room.width, room.height) > 2  # A passage two tiles long is all edge.
        xs, ys = range(room.x + edge, room.x + room.width - edge), range(edge, room.height - edge)
        if not room.sealed and reached.isdisjoint((x, room.y + y) for x in xs for y in ys):
            found.append(f"room {room.id} not reached")
    return found + (list(_drawing_faults(game, recipe)) if recipe else [])


def stamp(drawing, room):
    """A drawn room's characters, where the level says that they lie."""
    rows = [row.ljust(max(map(len, drawing))) for row in drawing]
    if room.mirror:
        rows = [row[::-1].translate(str.maketrans("<>", "><")) for row in rows]
    for _ in range(room.turn // 90):
        turned = ("".join(column) for column in zip(*reversed(rows), strict=True))
        rows = [row.translate(str.maketrans("^>v<", ">v<^")) for row in turned]
    cells = ((x, y, char) for y, row in enumerate(rows) for x, char in enumerate(row))
    return {(room.x + x, room.y + y): char for x, y, char in cells if char != " "}


def _drawing_faults(game, recipe):
    stage = recipe.stage(game.level.generator.stage)
    templates = {template.name: template for template in stage.kit.templates}
    arrows = dict(zip("^>v<", STEP, strict=True))
    claims = defaultdict(list)
    for room in game.level.rooms:
        template = templates.get(room.template)
        chars = stamp(template.drawing.rows, room) if template else characters(game.level, room)
        for (x, y), char in chars.items():
            is_inner = all((x + dx, y + dy) in chars for dx, dy in AROUND)
            claims[x, y].append(char == "." if room.carved else is_inner)
            kind, in_door = game.terrain[x, y], (x, y) in game.door
            if char == "+" and not in_door and (template.required or not kind.solid):
                yield f"room {room.id} has an unused door at {x, y}"
            if char == "#" and not kind.solid and not (in_door and template.anywhere):
                yield f"room {room.id} has a hole at {x, y}"
            if char in ".@G$m^>v<" and (kind.solid or kind.way != arrows.get(char)):
                yield f"room {room.id} is not as drawn at {x, y}"
    for tile, inner in claims.items():
        if len(inner) > 1 and (any(inner) or stage.settings.walls == "separate"):
            yield f"rooms overlap at {tile}"


def depths(level):
    """The doors and portals between the start and each room, whichever way they can be passed."""
    found = {level.start.room: 0}
    for _ in level.rooms:
        for a, b in (pair for way in level.passages for pair in (way.rooms, way.rooms[::-1])):
            if a in found and found[a] + 1 < found.get(b, len(level.rooms)):
                found[b] = found[a] + 1
    return found
