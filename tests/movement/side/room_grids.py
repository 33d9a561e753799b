"""Random rooms on a grid, and what a chart says of them, to compare two ways of charting."""

from itertools import combinations, product
from random import Random

import numpy as np
from msgspec import structs

from latchwork.geometry import EAST, SOUTH, points
from latchwork.logic.network import KeyCost
from latchwork.logic.prover import prove, without_items
from latchwork.logic.requirements import parse
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, OpenDoor, RoomOutlines
from latchwork.movement.terrain import FLOOR, WALL, Body, walkable_in
from tests.movement.side.maps import KINDS, side

WIDTH, HEIGHT = 9, 7
BODIES = {
    "cat": Body(height=1),
    "boots": Body(jump=5),
    "wings": Body(air_jumps=1),
    "dash": Body(dash=4),
    "claws": Body(wall_jump=True),
}
NUMBERS = [{}, {}, {}, {"max_fall": 5}, {"coyote": True}, {"height": 3}, {"jump": 2}]
LOCKS = [("missiles", "missiles"), ("always", "never"), ("never", "always"), ("red", "not red")]


def facts(map_input):
    """For each set of items that is taken away: the verdict, and the tiles that are reached."""
    graph, names = nav_graph(map_input), sorted({*map_input.items.values()})
    tiles = points(walkable_in(map_input.tiles, map_input.terrain))
    places = {tile: graph.places(tile) for tile in tiles}
    found = {}
    for taken in (some for n in range(min(len(names), 2) + 1) for some in combinations(names, n)):
        verdict = prove(without_items(graph.network, taken))
        lost = frozenset(verdict.unreachable)
        reached = {tile for tile in tiles if not lost.issuperset(places[tile])}
        found[taken] = verdict.finishable, verdict.softlock_free, reached
    return found


def agrees_with_whole_map(map_input):
    return facts(map_input) == facts(structs.replace(map_input, rooms=None))


def room_grid(seed):
    random = Random(f"rooms/{seed}")
    columns, rows = random.choice([(2, 1), (3, 1), (1, 2), (1, 3), (2, 2), (3, 2)])
    tiles = np.full((rows * HEIGHT + 1, columns * WIDTH + 1), WALL, np.uint8)
    owner, boxes = np.full(tiles.shape, -1, np.int32), []
    doors, door_rooms = [], []
    for room, (row, column) in enumerate(product(range(rows), range(columns))):
        left, top = column * WIDTH, row * HEIGHT
        boxes.append((left, top, left + WIDTH + 1, top + HEIGHT + 1))
        inside = np.s_[top + 1 : top + HEIGHT, left + 1 : left + WIDTH]
        owner[inside], tiles[inside] = room, _room(random)
        if column and random.random() < 0.9:
            bottom = top + HEIGHT - random.choice([1, 1, 1, 2, 3])
            opening = [(left, bottom - up) for up in range(random.randint(2, 3))]
            doors.append(_door(random, opening, EAST, len(doors)))
            door_rooms.append((room - 1, room))
        if row and random.random() < 0.8:
            first = left + random.randint(1, WIDTH - 3)
            opening = [(first + dx, top) for dx in range(random.randint(1, 3))]
            doors.append(_door(random, opening, SOUTH, len(doors)))
            door_rooms.append((room - columns, room))
    count = len(boxes)
    free = points(tiles == FLOOR)
    on_floor = [(x, y) for x, y in free if tiles[y + 1, x] == WALL and tiles[y - 1, x] == FLOOR]
    for number, door in enumerate(doors, count):
        xs, ys = zip(*door.tiles, strict=True)
        tiles[ys, xs], owner[ys, xs] = FLOOR, number
        boxes.append((min(xs), min(ys), max(xs) + 1, max(ys) + 1))
    terrain = [kind for kind in KINDS.values() if not kind.spends]
    owner[~walkable_in(tiles, terrain)] = -1
    doors_of = [[n for n, pair in enumerate(door_rooms) if room in pair] for room in range(count)]
    bodies = dict(random.sample(sorted(BODIES.items()), random.randint(1, 3)))
    has = [name for name in bodies if random.random() < 0.5]
    names = [name for name in (*bodies, "missiles", "key") if name not in has]
    start, goal, switch, *spots = random.sample(on_floor, min(len(on_floor), 3 + len(names)))
    return MapInput(
        tiles,
        terrain,
        side(bodies=bodies, **random.choice(NUMBERS)),
        start,
        goal,
        doors,
        dict(zip(spots, names, strict=False)),
        {switch: "red"} if random.random() < 0.3 else {},
        has,
        random.sample(free, 2),
        rooms=RoomOutlines(count, owner, boxes, door_rooms, doors_of),
    )


def _room(random):
    tiles = np.full((HEIGHT - 1, WIDTH - 1), FLOOR, np.uint8)
    for _ in range(random.randint(0, 4)):
        char = random.choice("######====HHxxMRW%T!")
        x, y, length = (
            random.randrange(WIDTH - 1),
            random.randrange(HEIGHT - 1),
            random.randint(1, 4),
        )
        is_upright = char in "HT" or (char != "=" and random.random() < 0.4)
        area = np.s_[y : y + length + 1, x] if is_upright else np.s_[y, x : x + length]
        tiles[area] = list(KINDS).index(char)
    return tiles


def _door(random, tiles, facing, number):
    if random.random() < 0.1:
        return OpenDoor(tiles, facing, key_cost=KeyCost(str(number), "key"))
    needs = random.choice(LOCKS) if random.random() < 0.25 else ()
    return OpenDoor(tiles, facing, *map(parse, needs))
