"""Whether a level carries the game's own data, and answers truly about its rooms and doors."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise, product

from latchwork.logic.requirements import parse
from tests import brute, carved
from tests.mixed.plays import names_in

CLOCKWISE = list(brute.STEP)


def drawn_characters(level, table):
    """For each room, the character on each of its tiles."""
    return [
        carved.characters(level, room)
        if room.carved
        else brute.stamp(_rows(table["room"][room.template]), room)
        for room in level.rooms
    ]


def _rows(keys):
    rows = [row.rstrip() for row in keys["map"].split("\n") if row.strip()]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    return [row[indent:] for row in rows]


def broken_data(level, table):
    chars = drawn_characters(level, table)
    yield from _data(level, table, chars)
    yield from _shapes(level, chars)
    yield from (f"door {d.id}: `passable`" for d in level.doors if not _is_passable_right(d))


def _data(level, table, chars):
    legend = table["legend"]
    for room in (room for room in level.rooms if not room.carved):
        own = table["room"][room.template].get("data", {})
        if not own.items() <= (room.data or {}).items() or (room.data and not (own or room.node)):
            yield f"the data of room {room.id}"
        for (x, y), char in chars[room.id].items():
            entry = legend.get(char, {})
            if "terrain" in entry and level.terrain[level.tiles[y, x]].data != entry.get("data"):
                yield f"the data of the terrain at {x, y}"
    for entity in level.entities:
        entry = legend.get(chars[entity.room][entity.x, entity.y], {})
        wanted = entry.get("data"), turned(entry.get("facing"), level.rooms[entity.room])
        if entry.keys().isdisjoint({"choose", "chunk"}) and (entity.data, entity.facing) != wanted:
            yield f"the data or facing of {entity}"
    for door in level.doors:
        for entry in (legend.get(chars[room].get(door.tiles[0]), {}) for room in door.rooms):
            if "door" in entry and not entry.get("data", {}).items() <= (door.data or {}).items():
                yield f"the data of door {door.id}"


def turned(facing, room):
    if facing is None:
        return None
    number = -CLOCKWISE.index(facing) if room.mirror else CLOCKWISE.index(facing)
    return CLOCKWISE[(number + room.turn // 90) % 4]


def _shapes(level, chars):
    owners = defaultdict(set)
    for room in level.rooms:
        for tile in chars[room.id]:
            owners[tile].add(room.id)
        box = set(product(range(room.x, room.x + room.width), range(room.y, room.y + room.height)))
        is_box = box == chars[room.id].keys()
        inside = {tile for tile in box if _is_inside(tile, room.outline)} if room.outline else box
        if inside != chars[room.id].keys() or (is_box and room.outline):
            yield f"the outline of room {room.id}"
    for tile in product(range(-1, level.width + 1), range(-1, level.height + 1)):
        room = level.room_at(*tile)
        if (room and room.id) not in owners.get(tile, {None}):
            yield f"`room_at` is wrong at {tile}"
            return


def _is_inside(tile, corners):
    """A line going right from the tile's middle crosses the outline an odd number of times."""
    x, y = tile
    sides = pairwise([*corners, corners[0]])
    return sum(a[0] > x and min(a[1], b[1]) <= y < max(a[1], b[1]) for a, b in sides) % 2


def _is_passable_right(door):
    names = sorted(names_in(door.forward, door.back, door.spends or ""))
    for held in (held for size in range(len(names) + 1) for held in combinations(names, size)):
        for forward, needs in (True, door.forward), (False, door.back):
            can_pass = parse(needs).met(Counter(held)) and door.spends in (None, *held)
            if door.passable(held, forward=forward) != can_pass:
                return False
    return True
