"""A finished level as the moves see it."""

from latchwork.level.model import Level
from latchwork.logic.network import Toll
from latchwork.logic.requirements import parse
from latchwork.movement.scene import Gate, Scene


def scene_of(level: Level) -> Scene:
    """What lies on unwalkable tiles, as it may in a level that was edited by hand, is left out."""
    gates = [
        Gate(
            [(x, y) for x, y in door.tiles if level.walkable[y, x]],
            door.facing,
            parse(door.forward),
            parse(door.back),
            Toll(str(door.id), door.spends) if door.spends else None,
        )
        for door in level.doors
    ]
    items, switches = (
        {(e.x, e.y): e.name for e in level.entities if e.kind == kind and level.walkable[e.y, e.x]}
        for kind in ("item", "switch")
    )
    start, goal = (level.start.x, level.start.y), (level.goal.x, level.goal.y)
    return Scene(
        level.tiles, level.terrain, level.movement, start, goal, gates, items, switches, level.has
    )
