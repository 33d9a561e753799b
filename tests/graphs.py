"""Plans and kits for the `graph` layout, and a judge of whether a level follows its recipe."""

from collections import Counter
from itertools import combinations, pairwise, product

import latchwork
from latchwork.chance import Chance
from latchwork.geometry import STRAIGHT_STEPS
from latchwork.logic.requirements import NEVER, any_of, parse
from tests import kits
from tests.brute import faults
from tests.carved import least_spacing


def box(width, height, sides="", **keys):
    """A bare room with a door in the middle of the walls that `sides` names, or else anywhere."""
    drawn = kits.box(sides, width, height, turn=True)
    return drawn | ({} if sides else {"doors": "anywhere"}) | keys


ELL = """
######
#....#
#....#
#....######
#.........#
#.........#
###########
"""
FREE = {
    "closet": box(5, 5),
    "hall": box(11, 7),
    "court": box(13, 13),
    "ell": {"map": ELL, "doors": "anywhere", "turn": True, "mirror": True},
}
FIXED = {"cell": box(7, 7, "nesw"), "hall": box(11, 11, "nesw"), "nave": box(11, 15, "nesw")}
CELLS = {"cell": box(7, 7, "nesw")}
CORRIDORS = {
    "step": box(3, 3, "ns", role="corridor"),
    "stride": box(3, 4, "ns", role="corridor"),
    "run": box(3, 7, "ns", role="corridor"),
    "bend": box(3, 3, "ne", role="corridor"),
}


def ring(size):
    return [*pairwise(range(size)), (0, size - 1)]


def line(size):
    return list(pairwise(range(size)))


def grid(side):
    cells = list(product(range(side), repeat=2))
    pairs = combinations(enumerate(cells), 2)
    return [(a, b) for (a, (x, y)), (b, (u, v)) in pairs if abs(x - u) + abs(y - v) == 1]


def huddle(rooms, loops, seed):
    """A tree grown at random on a lattice, and so crowded, with some more neighbours joined."""
    chance, cells, pairs = Chance(f"huddle/{seed}"), {(0, 0): 0}, []
    while len(cells) < rooms:
        (x, y), (dx, dy) = chance.pick(list(cells)), chance.pick(STRAIGHT_STEPS)
        if (x + dx, y + dy) not in cells:
            pairs.append((cells[x, y], len(cells)))
            cells[x + dx, y + dy] = len(cells)
    beside = (
        (n, cells.get((x + dx, y + dy), -1))
        for (x, y), n in cells.items()
        for dx, dy in STRAIGHT_STEPS
    )
    return pairs + chance.sample(
        [(a, b) for a, b in beside if a < b and (a, b) not in pairs], loops
    )


def plan(pairs, **nodes):
    """Open passages between numbered nodes, from the first to the last. `n3` gives node 3 keys."""
    last = max(map(max, pairs))
    return {
        "start": "0",
        "goal": str(last),
        "nodes": [{"id": str(n)} | nodes.get(f"n{n}", {}) for n in range(last + 1)],
        "edges": [{"between": [str(a), str(b)]} for a, b in pairs],
    }


def recipe(written, rooms=FREE, top=None, **graph):
    """A recipe for a plan, which may be given as its pairs."""
    written = plan(written) if isinstance(written, list) else written
    return latchwork.Recipe({"graph": graph, "plan": written, "room": rooms} | (top or {}))


def corridors(level):
    return [room for room in level.rooms if room.node is None]


def followed(recipe, seed):
    """A seed's level, which is asserted to be sound and to keep every promise of its recipe."""
    level, stage, wanted = recipe.generate(seed), recipe.stage(1), recipe.plan(seed)
    assert faults(level, recipe) == []
    assert sorted(filter(None, (r.node for r in level.rooms))) == sorted(wanted.numbers)
    assert _passages(level) == _planned_passages(wanted)
    uses = Counter(room.template for room in level.rooms)
    assert all(t.min <= uses[t.name] <= t.max for t in stage.kit.templates)
    for room in level.rooms:
        if room.node:
            node = wanted.node(room.node)
            held = [
                e.name for e in level.entities if e.room == room.id and e.kind in ("item", "switch")
            ]
            assert Counter(held) >= Counter([*node.gives, *filter(None, [node.toggles])])
            assert set(room.tags) >= set(node.tags)
    settings = stage.settings.graph
    width, height = settings.bounds or (level.width, level.height)
    assert level.width <= width
    assert level.height <= height
    if settings.spacing:
        assert least_spacing(level, settings.spacing) == settings.spacing
    return level


def _planned_passages(wanted):
    ways = {}
    for edge in wanted.edges:
        needs = ways.get((edge.source, edge.target), NEVER)
        ways[edge.source, edge.target] = any_of(needs, edge.requirement)
    key_costs = {frozenset((e.source, e.target)): e.spends for e in wanted.edges if e.spends}
    return {ends: (needs, key_costs.get(frozenset(ends))) for ends, needs in ways.items()}


def _passages(level):
    """What it takes to go from each node to each next one, through any corridors."""
    doors = {room.id: {} for room in level.rooms}
    for door in level.doors:
        a, b = door.rooms
        assert b not in doors[a]
        doors[a][b], doors[b][a] = (door.forward, door.spends), (door.back, door.spends)
    found = {}
    for room in level.rooms:
        for here in doors[room.id] if room.node else ():
            before, rules = room.id, [doors[room.id][here]]
            while level.rooms[here].node is None:
                [after] = doors[here].keys() - {before}
                rules.append(doors[here][after])
                before, here = here, after
            needs = parse(" and ".join(f"({needs})" for needs, _ in rules))
            [spends] = [spends for _, spends in rules if spends] or [None]
            if needs is not NEVER:
                found[room.node, level.rooms[here].node] = needs, spends
    return found
