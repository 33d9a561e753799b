"""Random rooms on a grid, and what a chart says of them, to compare two ways of charting."""

from itertools import combinations, product
from random import Random

import numpy as np

from latchwork.geometry import EAST, SOUTH, points
from latchwork.logic.network import KeyCost
from latchwork.logic.prover import prove, walkthrough, without_items
from latchwork.logic.requirements import parse
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, OpenDoor
from latchwork.movement.side.joined_cuts import RoomBox, joined_cuts
from latchwork.movement.side.joined_route import joined_route
from latchwork.movement.terrain import FLOOR, WALL, Abilities, Body, walkable_in
from tests.movement.side.maps import KINDS, loot, side
from tests.simulator import Simulator

WIDTH, HEIGHT = 9, 7
BODIES = {
    "cat": Body(height=1),
    "boots": Body(jump=5),
    "wings": Body(air_jumps=1),
    "dash": Body(dash=4),
    "claws": Body(wall_jump=True),
}
NUMBERS = [{}, {}, {}, {"max_fall": 5}, {"coyote": True}, {"height": 3}, {"jump": 2}]
NUMBERS += [{"jump": 1, "reach": 7}, {"expert": Abilities(jump=4)}]
LOCKS = [("missiles", "missiles"), ("always", "never"), ("never", "always"), ("red", "not red")]


def facts(network, places):
    """For each set of items that is taken away: the verdict, and the tiles that are reached."""
    names, found = sorted({name for own in network.gives.values() for name in own}), {}
    for taken in (some for n in range(min(len(names), 2) + 1) for some in combinations(names, n)):
        verdict = prove(without_items(network, taken))
        lost = frozenset(verdict.unreachable)
        reached = {tile for tile in places if not lost.issuperset(places[tile])}
        found[taken] = verdict.finishable, verdict.softlock_free, reached
    return found


def agrees_with_whole_map(map_input, boxes, door_rooms):
    """None if the level cannot be charted by its rooms."""
    if not (joined := joined_cuts(map_input, boxes, door_rooms)):
        return None
    whole, tiles = nav_graph(map_input), map_input.tiles
    asked = {map_input.goal, *map_input.items, *map_input.switches, *map_input.query_tiles}
    own = {}
    for x, y in points(walkable_in(tiles, map_input.terrain)):
        room = next((n for n, box in enumerate(boxes) if box.holds(x, y)), None)
        places = joined.places(room, x - boxes[room].x, y - boxes[room].y)
        if places or (x, y) in asked or tiles[y + 1, x] == WALL:
            own[x, y] = places
    if (play := walkthrough(joined.network)) and (moves := joined_route(joined, play)):
        simulator = Simulator(map_input, loot(map_input))
        assert any(map(simulator.has_won, simulator.replay(moves)))
    expected = facts(whole.network, {tile: whole.places(tile) for tile in own})
    found = facts(joined.network, own)
    # An item that no play takes is in one network only.
    return all(found[taken] == expected[taken] for taken in found.keys() & expected.keys())


def room_grid(seed):
    """A level's `MapInput`, the boxes of its rooms, and the rooms of its doors."""
    random = Random(f"rooms/{seed}")
    columns, rows = random.choice([(2, 1), (3, 1), (1, 2), (1, 3), (2, 2), (3, 2)])
    apart = random.random() < 0.3
    width, height = WIDTH + apart, HEIGHT + apart
    tiles = np.full((rows * height + 1, columns * width + 1), WALL, np.uint8)
    boxes, doors, door_rooms, ladders = [], [], [], []
    for room, (row, column) in enumerate(product(range(rows), range(columns))):
        left, top = column * width, row * height
        boxes.append(RoomBox(left, top, WIDTH + 1, HEIGHT + 1))
        tiles[top + 1 : top + HEIGHT, left + 1 : left + WIDTH] = _room(random)
        if column and random.random() < 0.9:
            bottom = top + HEIGHT - random.choice([1, 1, 1, 2, 3])
            ys = range(bottom - random.randint(1, 2), bottom + 1)
            doors.append(_door(random, [*product({left - apart, left}, ys)], EAST, len(doors)))
            door_rooms.append((room - 1, room))
        if row and random.random() < 0.8:
            first = left + random.randint(1, WIDTH - 3)
            xs = range(first, first + random.randint(1, 3))
            doors.append(_door(random, [*product(xs, {top - apart, top})], SOUTH, len(doors)))
            door_rooms.append((room - columns, room))
            if random.random() < 0.8:
                ladders.append(
                    np.s_[top - apart : top + random.randint(2, HEIGHT), random.choice(xs)]
                )
    free = points(tiles == FLOOR)
    for x, y in (tile for door in doors for tile in door.tiles):
        tiles[y, x] = FLOOR
    for ladder in ladders:
        tiles[ladder] = list(KINDS).index("H")
    on_floor = [(x, y) for x, y in free if tiles[y + 1, x] == WALL and tiles[y - 1, x] == FLOOR]
    bodies = dict(random.sample(sorted(BODIES.items()), random.randint(0, 3)))
    has = [name for name in bodies if random.random() < 0.5]
    names = [name for name in (*bodies, "missiles", "key") if name not in has]
    start, goal, switch, *spots = random.sample(on_floor, min(len(on_floor), 3 + len(names)))
    perches = [(x, y) for x, y in free if tiles[y + 1, x] > FLOOR and (x, y) not in on_floor]
    if perches and random.random() < 0.5:
        spots.insert(0, random.choice(perches))
    map_input = MapInput(
        tiles,
        [kind for kind in KINDS.values() if not kind.spends],
        side(bodies=bodies, **random.choice(NUMBERS)),
        start,
        goal,
        doors,
        dict(zip(spots, names, strict=False)),
        {switch: "red"} if random.random() < 0.3 else {},
        has,
        random.sample(free, 2),
    )
    return map_input, boxes, door_rooms


def _room(random):
    tiles = np.full((HEIGHT - 1, WIDTH - 1), FLOOR, np.uint8)
    for _ in range(random.choice([0, 0, 1, 2, 3, 4])):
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
