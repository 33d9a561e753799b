"""Whether a level keeps every key of its recipe, judged from the recipe's plain values."""

from collections import Counter
from itertools import combinations

from latchwork import clearing_route
from tests import brute, carved
from tests.mixed.chunks import broken_chunks
from tests.mixed.data_audit import broken_data, drawn_characters
from tests.mixed.floors import broken_floors, further_portals
from tests.mixed.grids import broken_grid
from tests.mixed.locks import broken_locks
from tests.mixed.moves import broken_moves
from tests.mixed.objective_audit import broken_objectives
from tests.mixed.plan_audit import broken_plan, drawn_plan
from tests.mixed.plays import broken_promises, play_all, without
from tests.mixed.rules import REQUIRED
from tests.mixed.structure_audit import adds_loops, broken_areas, broken_special, special_rules


def broken_keys(level, table):
    """`table` has the keys of the level's own stage."""
    yield from _room_keys(level, table)
    yield from _door_keys(level, table)
    yield from _populate(level, table.get("populate", {}))
    if audit := {"grow": _grow, "grid": broken_grid, "arena": _arena, "graph": _graph}.get(
        level.layout
    ):
        yield from audit(level, table[level.layout], table)
    for audit in broken_special, broken_areas, broken_objectives, broken_data, broken_floors:
        yield from audit(level, table)
    yield from broken_chunks(level, table)
    yield from broken_locks(level, table)
    yield from broken_moves(level, table)
    if "progression" in table:
        yield from broken_promises(level, table["progression"], "plan" in table)
    if "require" in table and not REQUIRED[table["require"]](level):
        yield "require"
    if any(getattr(rule, "check", rule)(level) for rule in table.get("constraints", ())):
        yield "constraints"
    yield from _apart(level, table)
    if set(level.has) != set(table["has"]):
        yield "has"
    for room in level.rooms:
        inside = [entity for entity in level.entities if entity.room == room.id]
        has_place = any(e.kind in ("item", "mob") or e.name in ("item", "barrel") for e in inside)
        if room.role == "loot" and not has_place:
            yield f"loot room {room.id} has no place for loot"


def _depths(level):
    if level.layout != "arena":
        return brute.depths(level)
    x, y = level.rooms[level.start.room].cell
    return {room.id: abs(room.cell[0] - x) + abs(room.cell[1] - y) for room in level.rooms}


def _apart(level, table):
    """Blocks have no doors, so they are as far apart as their cells."""
    for a, b in combinations((room for room in level.rooms if not room.carved), 2):
        least = table["room"][a.template].get("apart", 1)
        if a.template != b.template or least == 1:
            continue
        if level.layout == "arena":
            is_near = abs(a.cell[0] - b.cell[0]) + abs(a.cell[1] - b.cell[1]) < least
        else:
            near = {a.id}
            for _ in range(least - 1):
                near = near.union(*(door.rooms for door in level.passages if near & {*door.rooms}))
            is_near = b.id in near
        if is_near:
            yield f"rooms {a.id} and {b.id} are nearer than the `apart` of {a.template}"


def _room_keys(level, table):
    uses, depths = Counter(room.template for room in level.rooms), _depths(level)
    for name, keys in table["room"].items():
        most = keys.get("max", len(level.rooms)) if keys.get("weight", 1) else 0
        if not keys.get("min", 0) <= uses[name] <= most:
            yield f"{name} is used {uses[name]} times"
    drawn_roles = {keys.get("role") for keys in table["room"].values() if keys.get("weight", 1)}
    for room in level.rooms:
        plain = {"role": room.role if room.role in drawn_roles else None}
        keys = plain if room.carved else table["room"][room.template]
        least, most = keys.get("depth", (0, len(level.rooms)))
        is_within = "depth" not in keys if room.sealed else least <= room.depth <= most
        if room.depth != depths.get(room.id) or not is_within:
            yield f"the depth of room {room.id}"
        if keys.get("role") != (room.role if room.role in drawn_roles else None):
            yield f"the role of room {room.id}"
        if (room.turn and not keys["turn"]) or (room.mirror and not keys["mirror"]):
            yield f"room {room.id} is turned or mirrored"
        if list(room.tags) != keys.get("tags", []):
            yield f"the tags of room {room.id}"


def _door_keys(level, table):
    legend, side_view = table["legend"] | {"+": {"door": None}}, level.movement.view == "side"
    usual = 2 if side_view else level.movement.square
    opened = {tile for door in level.doors for tile in door.tiles}
    chars = drawn_characters(level, table)
    given = [keys.get("door") for keys in special_rules(table, level.layout).values()]
    given += ["boss"] * ("'kind'" in repr(table.get("plan")))
    for room in (room for room in level.rooms if not room.carved):
        drawn = {tile for tile, char in chars[room.id].items() if "door" in legend.get(char, ())}
        if table["room"][room.template].get("doors") == "required" and drawn - opened:
            yield f"a required door of room {room.id} is shut"
    for door in level.doors:
        width = len({tile[not door.facing.step[1]] for tile in door.tiles})
        if len(door.tiles) // width != 1 + (table["walls"] == "separate"):
            yield f"the walls at door {door.id}"
        for room, leaving in zip(door.rooms, (door.forward, door.back), strict=True):
            if level.rooms[room].carved:
                continue
            keys = table["room"][level.rooms[room].template]
            [char] = {chars[room][tile] for tile in door.tiles if tile in chars[room]}
            if char in legend and "door" in legend[char]:
                if door.kind not in ([None, *given] if char in "+D" else [legend[char]["door"]]):
                    yield f"the kind of door {door.id}"
                if legend[char].get("passage") == "in" and leaving != "never":
                    yield f"door {door.id} leads out of an entrance"
                if keys["doors"] != "anywhere" and keys.get("door_width", width) != width:
                    yield f"door_width is ignored at door {door.id}"
            elif keys["doors"] != "anywhere" or width != keys.get("door_width", usual):
                yield f"door {door.id} is cut against the keys of room {room}"


def _populate(level, populate):
    for key, kind, own in (("mobs", "mob", ("rat", "bat")), ("loot", "item", ("coin", "herb"))):
        order = populate.get(key, {})
        placed = [e for e in level.entities if e.kind == kind and e.name in own]
        for name in own:
            if "weights" not in order and sum(e.name == name for e in placed) != order.get(name, 0):
                yield f"populate.{key}: the count of {name}"
        if order.get("weights", {}).keys() <= {*own} and order.get("count", len(placed)) != len(
            placed
        ):
            yield f"populate.{key}.count"
        least, most = order.get("per_room", (0, len(placed)))
        for room in (room for room in level.rooms if order.get("role", room.role) == room.role):
            if not (
                room.sealed
                or room.carved
                or least <= sum(e.room == room.id for e in placed) <= most
            ):
                yield f"populate.{key}.per_room"
        for room in (level.rooms[entity.room] for entity in placed):
            least, most = order.get("depth", (room.depth, room.depth))
            if (
                order.get("role", room.role) != room.role
                or order.get("path", room.path) != room.path
                or ("tags" in order and order["tags"] not in room.tags)
                or not least <= room.depth <= most
            ):
                yield f"populate.{key}: room {room.id} is not where it says"
    near = {(level.start.x, level.start.y)}
    steps = brute.AROUND if level.movement.cuts_corners else brute.STEP.values()
    for _ in range(populate.get("clearance", 0) - 1):
        around = {(x + dx, y + dy) for x, y in near for dx, dy in steps}
        around.update(tile for p in level.portals if near & {*p.tiles} for tile in p.tiles)
        near |= {(x, y) for x, y in around if level.walkable[y, x]}
    if any(e.kind == "mob" and (e.x, e.y) in near for e in level.entities):
        yield "populate.clearance"


def _bounds(level, keys):
    rows, columns = level.floor(0).shape
    width, height = keys.get("bounds", (columns, rows))
    if columns > width or rows > height:
        yield "bounds"


def _grow(level, keys, table):
    yield from _bounds(level, keys)
    core = [room for room in level.rooms if room.role not in ("goal", "loot")]
    if len(core) != keys["core_rooms"]:
        yield "grow.core_rooms"
    may_loop = keys.get("loop_chance") or adds_loops(table, "grow")
    # The planner may wall up a door of a loop that a portal has made.
    if not may_loop and not 0 <= len(level.passages) - len(level.rooms) + 1 <= further_portals(
        keys
    ):
        yield "grow.loop_chance"
    for path in keys.get("paths", ()):
        own = [room for room in core if room.path == path.get("name", path["role"])]
        least, most = path.get("size", (1, len(core)))
        if not least <= len(own) <= most or any(room.role != path["role"] for room in own):
            yield "grow.paths"
    if level.rooms[level.goal.room].path:
        yield "the goal is on a path"
    loot = [keys for keys in table["room"].values() if keys.get("role") == "loot"]
    is_forced = any(k["doors"] == "required" for k in table["room"].values()) or any(
        k.get("min") for k in loot
    )
    if not (keys.get("loot_share", 1) or is_forced) and len(level.rooms) > len(core) + 1:
        yield "grow.loot_share"


def _arena(level, keys, table):
    columns, rows = keys["blocks"]
    if {room.cell for room in level.rooms} != {(x, y) for x in range(columns) for y in range(rows)}:
        yield "arena.blocks"
    pools = Counter(room.role for room in level.rooms)
    if not level.warnings and len(level.rooms) > 2:
        if pools["spawn"] != 1 + keys.get("second_spawn", pools["spawn"] - 1):
            yield "arena.second_spawn"
        if pools["dead"] != keys.get("dead", pools["dead"]):
            yield "arena.dead"
    if "max_route" in keys and len(clearing_route(level)) - 1 > keys["max_route"]:
        yield "arena.max_route"


def _graph(level, keys, table):
    yield from _bounds(level, keys)
    yield from carved.broken_carving(level, keys)
    nodes = [room for room in level.rooms if room.node]
    between_nodes = [d for d in level.doors if all(level.rooms[room].node for room in d.rooms)]
    if keys.get("corridors") == "never" and len(nodes) != len(level.rooms):
        yield "graph.corridors"
    if keys.get("corridors") == "always" and between_nodes:
        yield "graph.corridors"
    loops = len(level.passages) - further_portals(keys) - len(level.rooms) + 1
    more_loops = loops - keys.get("loops", 0)
    if "plan" not in table and (more_loops < 0 or (more_loops and not adds_loops(table, "graph"))):
        yield "graph.loops"
    if keys.get("spacing"):
        joined = {frozenset(door.rooms) for door in level.doors}
        tiles = [chars.keys() for chars in drawn_characters(level, table)]
        for a, b in combinations(range(len(tiles)), 2):
            if {a, b} not in joined and tiles[a] & tiles[b]:
                yield "graph.spacing"
    if "plan" in table:
        yield from broken_plan(level, table)
        yield from _skipped_locks(level, drawn_plan(level, table))
    elif len(nodes) != keys["rooms"]:
        yield "graph.rooms"


def _skipped_locks(level, plan):
    # Plans with `needs` are trees, so each lock stands before all that lies beyond it.
    for edge in plan["edges"]:
        if (item := edge.get("needs")) and item not in level.has:
            beyond = {edge["between"][1]}
            for other in plan["edges"]:
                beyond |= {other["between"][1]} if other["between"][0] in beyond else set()
            if plan["goal"] in beyond and play_all(without(level, item))[1]:
                yield f"the lock that needs {item} can be skipped"
