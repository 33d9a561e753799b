"""Large rooms, chosen ends, `never` and `fill` for mixed recipes, and the audit of `[grid]`."""

from collections import Counter

from msgspec import structs

from tests import brute
from tests.kits import on_cells
from tests.mixed.data_audit import drawn_characters
from tests.mixed.directing import some
from tests.mixed.plays import play_all
from tests.mixed.structure_audit import adds_loops

ENDS = ("centre", "top", "bottom", "left", "right")
SHAPES = ("oo", "o/o", "oo/oo", "oo/o.", ".o/oo", "ooo")


def shape_grid(random, table):
    keys, side_view = table["grid"], table["movement"].get("view") == "side"
    keys |= some(random, 0.25, start=random.choice(ENDS), goal=random.choice(ENDS))
    keys |= some(random, 0.25, never=random.sample([*brute.STEP], random.choice([1, 1, 2])))
    if random.random() < 0.3 and "stage" not in table:
        keys |= {"fill": True} | ({} if "mask" in keys else {"size": [3, 2 if side_view else 4]})
        if random.random() < 0.5 or keys["rooms"] > 12:
            del keys["rooms"]
    if random.random() < 0.6:
        keys["cell"] = size = [9, 6] if side_view else [7, 7]
        for name, room in list(table["room"].items()):
            if random.random() < 0.4:
                drawn = on_cells(random.choice(SHAPES), size, table["walls"], side_view=side_view)
                table["room"][name + random.choice(["", "_large"])] = room | {"map": drawn}


def broken_grid(level, keys, table):
    reached = [room for room in level.rooms if not room.sealed]
    if len(reached) != (keys.get("rooms") or len(reached)):
        yield "grid.rooms"
    yield from _cells(level, keys, table)
    special = [room for room in level.rooms if room.role not in ("start", "goal", "room")]
    if {room.role for room in special} - keys.get("special", {}).keys():
        yield "grid.special"
    pairs = {frozenset(way.rooms) for way in level.passages}
    if keys.get("dead_ends") and any(sum(r.id in pair for pair in pairs) > 1 for r in special):
        yield "grid.dead_ends"
    may_loop = keys.get("loop_chance") or keys.get("portals") or adds_loops(table, "grid")
    if not may_loop and len(pairs) != len(reached) - 1:
        yield "grid.loop_chance"
    far = 2 * max(room.depth for room in reached) / 3 if keys.get("goal", "far") == "far" else 1
    if level.rooms[level.goal.room].depth < keys.get("min_distance", far):
        yield "the goal is near the start"
    yield from _ends(level, keys)
    if "never" in keys and not play_all(without_going(level, keys["never"]))[1]:
        yield "grid.never"
    visited = {e.room for e in level.entities}.union(*pairs)
    if any(room.sealed == (room.id in visited) for room in level.rooms):
        yield "a sealed room has a door or an entity, or another room has none"


def without_going(level, directions):
    def barred(door):
        forward = "never" if door.facing in directions else door.forward
        back = "never" if door.facing.opposite in directions else door.back
        return structs.replace(door, forward=forward, back=back)

    return structs.replace(level, doors=tuple(map(barred, level.doors)))


def _cells_of(room):
    return room.cells or (room.cell,)


def _array(keys):
    columns, rows = keys.get("size", (99, 99))
    mask = keys["mask"].split() if "mask" in keys else ["." * columns] * rows
    return {(x, y) for y, row in enumerate(mask) for x, char in enumerate(row) if char == "."}


def _cells(level, keys, table):
    uses = Counter((room.floor, cell) for room in level.rooms for cell in _cells_of(room))
    if max(uses.values()) > 1:
        yield "two rooms share a cell"
    if not {cell for _, cell in uses} <= _array(keys):
        yield "grid.size or grid.mask"
    if keys.get("fill") and len(uses) != len(_array(keys)) * keys.get("floors", 1):
        yield "grid.fill"
    if not keys.get("fill") and any(room.sealed for room in level.rooms):
        yield "a room is sealed"
    if "cell" in keys:
        (width, height), shared = keys["cell"], table["walls"] == "shared"
        left, top = (min(cell[axis] for _, cell in uses) for axis in (0, 1))
        for room, drawn in zip(level.rooms, drawn_characters(level, table), strict=True):
            x0, y0 = structs.astuple(level.floors[room.floor])[:2] if level.floors else (0, 0)
            floor = (tile for tile, char in drawn.items() if char == "." or char.isdigit())
            cells = {
                (left + (x - x0) // (width - shared), top + (y - y0) // (height - shared))
                for x, y in floor
            }
            if cells != {*room.cells}:
                yield f"the cells of room {room.id}"


def _ends(level, keys):
    for key, end in ("start", level.start), ("goal", level.goal):
        room, where = level.rooms[end.room], keys.get(key, "far")
        others = (r for r in level.rooms if r.floor == room.floor and not r.sealed)
        own, every = _cells_of(room), {cell for other in others for cell in _cells_of(other)}
        if where == "centre":
            if "size" in keys and tuple(side // 2 for side in keys["size"]) not in own:
                yield f"grid.{key}"
        elif where != "far":
            axis, extreme = where in ("top", "bottom"), min if where in ("top", "left") else max
            if extreme(cell[axis] for cell in own) != extreme(cell[axis] for cell in every):
                yield f"grid.{key}"
        elif key == "start" and all(
            any((x + n * dx, y + n * dy) in every for n in range(1, 20))
            for dx, dy in brute.STEP.values()
            for x, y in own
        ):
            yield "the start is enclosed"
