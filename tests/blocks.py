"""Small arena blocks for tests, and the ways of looking at grids and arenas."""

from collections import Counter
from itertools import product

from latchwork import Recipe


def block(role=None, size=8, walls="", keys=None, **spots):
    """An open block. `walls` names sides to shut; `m=[(x, y)]` and `at=[...]` draw markers."""
    rows = [["."] * size for _ in range(size)]
    for n in range(size):
        for side, (x, y) in {"n": (n, 0), "e": (-1, n), "s": (n, -1), "w": (0, n)}.items():
            if side in walls:
                rows[y][x] = "#"
    for name, tiles in spots.items():
        for x, y in tiles:
            rows[y][x] = {"at": "@", "wall": "#"}.get(name, name)
    return {"map": "\n".join(map("".join, rows)), "role": role, **(keys or {})}


def mobs(count):
    return list(product(range(1, 7), repeat=2))[:count]


HOMES = [(3, 3), (4, 4)]
BLOCKS = {
    "home": block("spawn", at=HOMES),
    "alley": block("dead", walls="ns", m=mobs(2)),
    "nook": block("dead", walls="es", m=mobs(1)),
    "few": block(m=mobs(1)),
    "some": block(m=mobs(3)),
    "many": block(m=mobs(6)),
}
FALLBACK = {"bare": block("fallback", at=[(6, 5), (6, 6)], m=mobs(9))}


def arena(rooms=None, count=0, clearance=0, keys=None, **settings):
    populate = {"mobs": {"imp": count}, "clearance": clearance}
    return Recipe(room=rooms or BLOCKS, arena=settings, populate=populate, **(keys or {}))


def roles(level):
    return Counter(room.role for room in level.rooms)


def of_kind(level, kind):
    return [entity for entity in level.entities if entity.kind == kind]


def distances(level, source, doors=None):
    """The doors between one room and each other."""
    found, queue = {source: 0}, [source]
    pairs = [pair for d in doors or level.doors for pair in (d.rooms, d.rooms[::-1])]
    for room in queue:
        for a, b in pairs:
            if a == room and b not in found:
                found[b] = found[a] + 1
                queue.append(b)
    return found


def steps_from_start(level):
    """The steps to each walkable tile, whatever the locks."""
    moves = [m for m in product((-1, 0, 1), repeat=2) if level.movement.diagonal or 0 in m]
    queue = [(level.start.x, level.start.y)]
    found = {queue[0]: 0}
    for x, y in queue:
        for tile in ((x + dx, y + dy) for dx, dy in moves):
            if tile not in found and level.walkable[tile[::-1]]:
                found[tile] = found[x, y] + 1
                queue.append(tile)
    return found
