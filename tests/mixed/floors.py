"""Floors and portals in mixed recipes, and their audit."""

from collections import Counter
from random import Random

from tests.mixed.directing import some

SHARE = 0.3
KINDS = ("stairs", "pit", "teleporter")


def add_floors(seed, table):
    """Its draws are its own, so that the recipe's other keys stay as they were."""
    random = Random(f"floors/{seed}")
    layout = next((name for name in ("grow", "grid") if name in table), "graph")
    if layout not in table or random.random() > SHARE:
        return
    floors = 1 if table["movement"].get("view") == "side" else random.choice([1, 2, 2, 2, 3])
    kinds = KINDS if floors > 1 else ["teleporter"]
    keys = {"floors": floors, "portals": some(random, 0.4, **dict.fromkeys(kinds, 1))}
    if plans := table.get("plan"):
        keys = some(random, 0.3, floors=floors)
        for plan in [] if keys else [plans] if isinstance(plans, dict) else plans:
            for edge in (edge for edge in plan["edges"] if "kind" not in edge):
                edge |= some(random, 0.25, via=random.choice([kinds[0], "teleporter"]))
    for each in table, *table.get("stage", ()):
        if layout in each:
            each[layout] |= keys


def further_portals(keys):
    return sum(keys.get("portals", {}).values())


def broken_floors(level, table):
    keys, floors = table.get(level.layout, {}), len(level.floors) or 1
    if {room.floor for room in level.rooms} != {*range(floors)}:
        yield "a floor has no room"
    if keys.get("floors", floors if "plan" in table else 1) != floors:
        yield "floors"
    wanted = Counter(keys.get("portals", {})) + Counter(stairs=floors - 1)
    if "plan" not in table and Counter(portal.kind for portal in level.portals) != wanted:
        yield "portals"
    ends = [tile for portal in level.portals for tile in portal.tiles]
    taken = {(entity.x, entity.y) for entity in level.entities}
    for door in level.doors:
        dx, dy = door.facing.step
        taken.update((x + n * dx, y + n * dy) for x, y in door.tiles for n in (-1, 0, 1))
    if len({*ends}) < len(ends) or taken.intersection(ends):
        yield "a portal shares its tile, or lies in a doorway"
    for portal in level.portals:
        yield from _portal_faults(level, portal)
    for door in level.doors:
        if len({level.rooms[room].floor for room in door.rooms}) > 1:
            yield f"door {door.id} joins two floors"


def _portal_faults(level, portal):
    if tuple(level.room_at(*tile).id for tile in portal.tiles) != portal.rooms:
        yield f"portal {portal.id} is not in its rooms"
    if portal.kind == "teleporter":
        return
    a, b = (level.rooms[room].floor for room in portal.rooms)
    boxes = zip(portal.tiles, (level.floors[a], level.floors[b]), strict=True)
    if len({(x - box.x, y - box.y) for (x, y), box in boxes}) > 1 or abs(b - a) != 1:
        yield f"the ends of portal {portal.id} do not line up"
    if portal.kind == "pit" and (b < a or portal.back != "never"):
        yield f"pit {portal.id} leads up"
