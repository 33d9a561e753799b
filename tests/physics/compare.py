"""The model's moves, tried by real bodies."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from latchwork.logic.prover import prove, walkthrough
from latchwork.movement import nav_graph
from latchwork.movement.side import Player
from latchwork.movement.terrain import Movement
from tests.physics.body import EXTRAS, FINE, QUICK, Body
from tests.physics.scene import Scene
from tests.physics.search import Search
from tests.simulated_map import STANDING
from tests.simulator import Simulator

MARGIN = 3
"""A move of a play is tried among the tiles that are this near to its path."""


class Tried(NamedTuple):
    """One move of the model, and the bodies that cannot make it."""

    start: tuple
    end: tuple
    failed_by: list


def winning_play(map_input):
    """Try each move of the play that the proof gives, with all that it collects on the way."""
    graph = nav_graph(map_input)
    if not prove(graph.network).finishable:
        return
    simulator = Simulator(map_input)
    states = _states(simulator, graph.trace(walkthrough(graph.network)))
    ends = {0, len(states) - 1} | {n for n, state in enumerate(states) if state.air == STANDING}
    for first, last in pairwise(sorted(ends)):
        move = states[first : last + 1]
        if len({(state.x, state.y) for state in move}) > 1:
            yield _tried(simulator, move)


def _states(simulator, play):
    """A play lists only tiles. The simulator adds the body, what it holds and where it stands."""
    first = simulator.first()
    play = play[1:] if play and play[0] == (first.x, first.y) else play
    todo, before = [(0, first)], {(0, first): None}
    while todo:
        done, state = here = todo.pop()
        if simulator.has_won(state):
            break
        nexts = [(done, after) for after in simulator.changes(state)]
        for entry in play[done : done + 1]:
            nexts += [(done + 1, s) for s in simulator.steps(state) if (s.x, s.y) == entry]
            nexts += [(done + 1, s) for s in simulator.flips(state) if s.on ^ state.on == {entry}]
        fresh = [there for there in dict.fromkeys(nexts) if there not in before]
        before |= dict.fromkeys(fresh, here)
        todo += fresh
    assert simulator.has_won(state)
    states = []
    while here:
        states.append(here[1])
        here = before[here]
    return states[::-1]


def _tried(simulator, move):
    map_input, first, last = simulator.map_input, move[0], move[-1]
    tiles, stages = [], [first]
    for before, after in pairwise(move):
        flipped = before.on ^ after.on
        switches = [t for t in simulator.touching(after) if map_input.switches.get(t) in flipped]
        for tile in [*sorted(after.taken - before.taken), *switches[:1]]:
            tiles.append(tile)
            stages.append(after)
    height, width = map_input.tiles.shape
    xs, ys, size = [s.x for s in move], [s.y for s in move], first.body[:2]
    columns = range(max(min(xs) - MARGIN, 0), min(max(xs) + size[1] + MARGIN, width))
    rows = range(max(min(ys) - size[0] - MARGIN, 0), min(max(ys) + MARGIN, height))
    window = None if map_input.movement.wrap else columns, rows
    holds = [simulator.held(s.taken, s.on, s.opened) for s in stages]
    failed_by = [Body(first.body, extra) for extra in EXTRAS]

    def can_make(body, precision, scenes):
        search = Search(body, precision, scenes, tiles)
        if first.air == STANDING:
            search.take_off(_ledge(scenes[0], first.x, first.y), first.y)
        else:
            search.drop(scenes[0].centred(first.x), first.y)
        if simulator.has_won(last):
            return any(search.has_touched(map_input.goal) for _ in search.flights())
        ledge = _ledge(scenes[-1], last.x, last.y)
        return any(search.stands[last.y] & ledge for _ in search.flights())

    for precision in (QUICK, FINE):
        scenes = [Scene(map_input, held, size, precision, *window) for held in holds if failed_by]
        failed_by = [body for body in failed_by if not can_make(body, precision, scenes)]
    return Tried((first.x, first.y), (last.x, last.y), failed_by)


def _ledge(scene, x, y):
    return scene.walked(scene.centred(x), y)


def with_one_body(map_input, numbers, has):
    """A map with nothing to collect, for a player who has this body and holds these things."""
    movement = Movement(view="side", wrap=map_input.movement.wrap, **numbers._asdict())
    return structs.replace(map_input, movement=movement, has=tuple(has), items={}, switches={})


def every_move(map_input, numbers):
    """Try every move from each ledge to each other, on a map `with_one_body`."""
    held, size = Counter(map_input.has), numbers[:2]
    player = Player(structs.replace(map_input, goal=(0, -1)))
    scenes = {p: Scene(map_input, held, size, p) for p in (QUICK, FINE)}
    quick, ledges = scenes[QUICK], defaultdict(list)
    for y in quick.rows:
        for x in quick.columns:
            if ledge := _ledge(quick, x, y):
                ledges[y, ledge].append((x, y))
    first_tile = {tile: tiles[0] for tiles in ledges.values() for tile in tiles}
    for tiles in ledges.values():
        start, failed_by = tiles[0], defaultdict(list)
        ends = {first_tile.get(end, end) for end in _landings(player, tiles, held, size)} - {start}
        for extra in EXTRAS:
            body, missed = Body(numbers, extra), ends
            for precision, scene in scenes.items():
                missed = missed and _missed(Search(body, precision, [scene]), start, missed)
            for end in missed:
                failed_by[end].append(body)
        yield from (Tried(start, end, failed_by[end]) for end in sorted(ends))


def _landings(player, tiles, held, size):
    """Where the model can next stand. It may pass from wall to wall on the way."""
    todo, found = [(tile, None) for tile in tiles], set()
    for tile, on_wall in todo:
        for move in player.moves(tile, held, size, on_wall=on_wall):
            if not move.on_wall:
                found.add(move.tiles[-1])
            elif (move.tiles[-1], move.on_wall) not in todo:
                todo.append((move.tiles[-1], move.on_wall))
    return found


def _missed(search, start, ends):
    scene = search.scenes[0]
    search.take_off(_ledge(scene, *start), start[1])
    ledges = {end: _ledge(scene, *end) for end in ends}
    for _ in search.flights():
        ledges = {end: on for end, on in ledges.items() if not search.stands[end[1]] & on}
        if not ledges:
            break
    return set(ledges)


def body_wins(map_input, body, precision=QUICK):
    """Whether a real body can touch the goal of a map `with_one_body`, by any inputs at all."""
    if not (first := Simulator(map_input).first()):
        return False
    scene = Scene(map_input, Counter(map_input.has), body.numbers[:2], precision)
    search, begun = Search(body, precision, [scene]), {}
    search.drop(scene.centred(first.x), first.y)
    while [*search.flights()]:
        if search.has_touched(map_input.goal):
            return True
        for y, positions in search.stands.items() - begun.items():
            search.take_off(scene.walked(positions, y), y)
        begun = dict(search.stands)
    return False
