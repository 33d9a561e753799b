"""What a level's carved corridors must be, judged from its outlines and tiles alone."""

from itertools import combinations, pairwise, product

STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def tiles_of(room):
    """The tiles inside a room's outline."""
    box = product(range(room.x, room.x + room.width), range(room.y, room.y + room.height))
    if not room.outline:
        return set(box)
    sides = pairwise([*room.outline, room.outline[0]])
    upright = [(x, min(y, v), max(y, v)) for (x, y), (u, v) in sides if x == u]
    return {(x, y) for x, y in box if sum(u <= x and a <= y < b for u, a, b in upright) % 2}


def characters(level, room):
    """A corridor as if it had been drawn: `+` for its doors, `#` for wall, and `.` for the rest."""
    doors = {tile for door in level.doors if room.id in door.rooms for tile in door.tiles}
    return {
        (x, y): "+" if (x, y) in doors else "." if level.walkable[y, x] else "#"
        for x, y in tiles_of(room)
    }


def length(level, room):
    """The floor tiles on the shortest walk from one door to the other."""
    floor = {tile for tile, char in characters(level, room).items() if char == "."}
    here, there = (_beside(door.tiles) & floor for door in level.doors if room.id in door.rooms)
    for steps in range(1, len(floor) + 1):
        if here & there:
            return steps
        here |= _beside(here) & floor
    return 0


def least_spacing(level, most):
    """The least distance between two rooms that no door joins, or `most` if that is less."""
    joined, tiles = {frozenset(d.rooms) for d in level.doors}, list(map(tiles_of, level.rooms))
    edges = [own & _beside(_beside(own) - own) for own in tiles]
    for a, b in combinations(level.rooms, 2):
        gaps = a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height
        if max(gaps) < most and {a.id, b.id} not in joined:
            for (x, y), (u, v) in product(edges[a.id], edges[b.id]):
                most = min(most, max(abs(x - u), abs(y - v)))
    return most


def broken_carving(level, keys):
    """`keys` are those of `[graph]`."""
    if keys.get("corridors") != "carved":
        yield from (f"room {room.id} is carved" for room in level.rooms if room.carved)
        return
    for door in level.doors:
        if sum(level.rooms[room].carved for room in door.rooms) != 1:
            yield f"door {door.id} is not between a room and a carved corridor"
    least, most = keys.get("corridor_length", (2, 1000))
    for room in level.rooms:
        if room.carved != (room.node is None):
            yield f"`carved` is wrong on room {room.id}"
        elif room.carved and not least <= length(level, room) <= most:
            yield f"graph.corridor_length: room {room.id} has {length(level, room)}"
        elif room.carved and not _is_wide(level, room, keys.get("corridor_width", 1)):
            yield f"graph.corridor_width: room {room.id}"
    if least_spacing(level, spacing := keys.get("spacing", 0)) < spacing:
        yield "graph.spacing"


def _is_wide(level, room, width):
    """Whether squares of that size cover the floor, but for the tiles in front of wider doors."""
    chars = characters(level, room)
    floor = {tile for tile, char in chars.items() if char == "."}
    squares = (set(product(range(x, x + width), range(y, y + width))) for x, y in floor)
    covered = set().union(*(square for square in squares if square <= floor))
    fronts = _beside(tile for tile, char in chars.items() if char == "+")
    if level.movement.view == "side":
        fronts |= {(x, y) for x, y in floor if level.terrain[level.tiles[y, x]].ladder}
    return bool(covered) and floor <= covered | fronts


def _beside(tiles):
    return {(x + dx, y + dy) for x, y in tiles for dx, dy in STEPS}
