"""Whether a level keeps `special` and the shape of each `[[area]]`."""

from tests import brute
from tests.mixed.passages import is_corridor, joined, passages, steps, with_role


def special_rules(table, layout):
    """Each special role's keys, with a bare count spelt out."""
    special = table.get(layout, {}).get("special", {})
    return {role: {"count": k} if isinstance(k, int) else k for role, k in special.items()}


def adds_loops(table, layout):
    rules = special_rules(table, layout).values()
    return bool(table.get("progression", {}).get("either")) or any("touches" in k for k in rules)


def broken_special(level, table):
    rules = special_rules(table, level.layout)
    ways, depths = list(passages(level)) if rules else [], brute.depths(level) if rules else {}
    for role, keys in rules.items():
        rooms, count = with_role(level, role), keys.get("count", 1)
        least, most = (count, count) if isinstance(count, int) else count
        if "before" in keys:
            least = most = len(with_role(level, keys["before"]))
        chance = keys.get("chance", 1)
        if not ((least <= len(rooms) <= most and chance > 0) or (not rooms and chance < 1)):
            yield f"special.{role}.count"
        for room in rooms:
            beside = {way.target for way in ways if way.source == room}
            doors = [door for door in level.doors if room in door.rooms]
            least, most = keys.get("depth", (1, len(level.rooms)))
            kept = {
                "dead_end": len(beside) == 1 or not keys.get("dead_end"),
                "depth": least <= depths[room] <= most,
                "touches": len(beside) >= keys.get("touches", 0),
                "door": all(door.kind == keys.get("door", door.kind) for door in doors),
                "before": "before" not in keys or beside & with_role(level, keys["before"]),
            }
            yield from (f"special.{role}.{key}" for key, is_kept in kept.items() if not is_kept)
        for later in with_role(level, keys["before"]) if rooms and "before" in keys else ():
            outside = joined(level.start.room, (way for way in ways if way.target != later))
            ways_in = {way.source for way in ways if way.target == later} & outside
            if len(ways_in) != 1 or not ways_in <= rooms:
                yield f"special.{role}.before: there is another way into room {later}"


def broken_areas(level, table):
    areas = {area["name"]: area for area in table.get("area", ())}
    tags = {name: {*area.get("tags", [name])} for name, area in areas.items()}
    for room in level.rooms:
        owners = {name for name in areas if tags[name] & {*room.tags}}
        may_be_plain = not tags.get(room.area) or is_corridor(level, room.id)
        if room.area not in (None, *areas) or not (room.area in owners if owners else may_be_plain):
            yield f"area.tags: room {room.id} lies in {room.area}"
    for name, area in areas.items():
        rooms = {room.id for room in level.rooms if room.area == name}
        least, most = area["rooms"]
        if not least <= sum(not is_corridor(level, room) for room in rooms) <= most:
            yield f"area.rooms: {name} has {len(rooms)}"
        inner = (step for step in steps(level) if step.target in rooms)
        if rooms and joined(min(rooms), inner) != rooms:
            yield f"area.rooms: {name} is not all joined"
