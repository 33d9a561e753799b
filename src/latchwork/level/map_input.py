"""A finished level as the moves see it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from latchwork.logic.network import KeyCost
from latchwork.logic.plan import namesakes, refuse, requirement_faults
from latchwork.logic.requirements import parse
from latchwork.movement.map_input import MapInput, OpenDoor

if TYPE_CHECKING:
    from latchwork.level.model import Level


def map_input_of(level: "Level") -> MapInput | None:
    """In a level that was edited by hand, things may lie on unwalkable tiles. They are left out,
    and if the start or the goal is one of them, there is no scene.
    """
    refuse(_rule_faults(level))
    start, goal = (level.start.x, level.start.y), (level.goal.x, level.goal.y)
    if not all(level.walkable[y, x] for x, y in (start, goal)):
        return None
    gates = [
        OpenDoor(
            [(x, y) for x, y in door.tiles if level.walkable[y, x]],
            door.facing,
            parse(door.forward),
            parse(door.back),
            KeyCost(str(door.id), door.spends) if door.spends else None,
        )
        for door in level.doors
    ]
    items, switches = (
        {(e.x, e.y): e.name for e in level.entities if e.kind == kind and level.walkable[e.y, e.x]}
        for kind in ("item", "switch")
    )
    return MapInput(
        level.tiles, level.terrain, level.movement, start, goal, gates, items, switches, level.has
    )


def _rule_faults(level: "Level") -> Iterator[tuple[str, str]]:
    spent = frozenset([*level.consumable, *(door.spends for door in level.doors if door.spends)])
    switches = frozenset([*level.switches, *(e.name for e in level.entities if e.kind == "switch")])
    items = [*level.has, *spent, *(e.name for e in level.entities if e.kind == "item")]
    yield from (("switches", message) for message in namesakes(switches, items))
    rules = {kind.needs or "": f"terrain[{n}].needs" for n, kind in enumerate(level.terrain)}
    rules |= {needs: f"doors[{d.id}]" for d in level.doors for needs in (d.forward, d.back)}
    for needs, key in rules.items():
        yield from ((key, message) for message in requirement_faults(needs, spent, switches))
