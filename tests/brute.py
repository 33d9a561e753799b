"""A plain judge of top-down levels, which lists every state of play."""

from collections import Counter, defaultdict
from itertools import product

from latchwork.logic.requirements import parse, terms
from tests.carved import characters

STEP = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
AROUND = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


MOST_STATES = 200_000


class TooManyStates(Exception):
    pass


class Game:
    """A state is (tile, items taken, doors and portals paid for, switches on)."""

    def __init__(self, level, tile_by_tile=False):
        self.level = level
        self.terrain = {
            (x, y): level.terrain[index]
            for y, row in enumerate(level.tiles.tolist())
            for x, index in enumerate(row)
        }
        self.floor = {t: k for t, k in self.terrain.items() if not (k.solid or k.deadly)}
        self.door = {tile: door for door in level.doors for tile in door.tiles}
        rules = [kind.needs or "" for kind in level.terrain]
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
        self.area = {tile: tile for tile in self.floor} if tile_by_tile else self._areas()
        self.exits = defaultdict(dict)
        for (x, y), (dx, dy) in product(self.floor, self.steps):
            if self.area.get(there := (x + dx, y + dy), self.area[x, y]) != self.area[x, y]:
                self.exits[self.area[x, y]][self.area[there], (dx, dy)] = None
        self.first = self.area[level.start.x, level.start.y], frozenset(), frozenset(), frozenset()

    def _areas(self):
        """Bare floor tiles that touch are one to the player, and the first stands for them all."""
        special = {self.goal, *self.door, *self.items, *self.switches, *self.trips}
        bare = {t for t, kind in self.floor.items() if not (kind.needs or kind.way)} - special
        area = {}
        for first in self.floor:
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
        if here == self.goal:
            return
        held = Counter([*self.level.has, *(self.items[tile] for tile in taken), *on])
        held.subtract(passage.spends for passage in paid)
        if here in self.switches:
            yield here, taken, paid, on ^ {self.switches[here]}
        for portal, there, needs in self.trips.get(here, ()):
            pays = portal.spends and portal not in paid
            if parse(needs).met(held) and (not pays or held[portal.spends] > 0):
                yield there, self._taken(taken, there), paid | {portal} if pays else paid, on
        for there, step in () if here in self.forced else self.exits[here]:
            ground, door, now_paid = self.floor[there], self.door.get(there), paid
            if not parse(ground.needs or "").met(held):
                continue
            if any(kind.way and STEP[kind.way] != step for kind in (self.floor[here], ground)):
                continue
            if door and door is not self.door.get(here):
                dx, dy = STEP[door.facing]
                is_forward = dx * step[0] + dy * step[1] > 0
                if not parse(door.forward if is_forward else door.back).met(held):
                    continue
                if door.spends and door not in paid:
                    if held[door.spends] < 1:
                        continue
                    now_paid = paid | {door}
            yield there, self._taken(taken, there), now_paid, on

    def _taken(self, taken, tile):
        return taken | {self.token[tile]} if tile in self.items else taken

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
        winning = [state for state in todo if state[0] == self.goal]
        alive = set(winning)
        for state in winning:
            winning += set(parents[state]) - alive
            alive.update(parents[state])
        areas = {state[0] for state in todo}
        return (
            {tile for tile in self.floor if self.area[tile] in areas},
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
        xs, ys = range(room.x + 1, room.x + room.width - 1), range(1, room.height - 1)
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
