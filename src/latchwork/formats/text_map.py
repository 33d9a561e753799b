"""A level as plain text, in the characters that rooms are drawn with."""

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Direction
from latchwork.level.model import Level
from latchwork.level.parts import Portal
from latchwork.movement.terrain import OUTSIDE, Terrain

ARROWS = dict(zip(Direction, "^>v<", strict=True))
ENTITIES = {"start": "@", "goal": "G", "item": "$", "mob": "m"}
_PORTALS = "0123456789ABCDEFIJKLNOPQRSTUWYZ"


def render_text(level: Level) -> bytes:
    """One line to a row of tiles. Locks are drawn open, since no character shows what they need."""
    return b"".join(row.tobytes() + b"\n" for row in characters(level))


def characters(level: Level) -> NDArray[np.bytes_]:
    """Each tile's character, as `[y, x]`."""
    side_view = level.movement.view == "side"
    by_terrain = np.array([_character(terrain, side_view) for terrain in level.terrain], "S1")
    by_terrain[OUTSIDE] = " "
    grid: NDArray[np.bytes_] = by_terrain[level.tiles]
    for door in level.doors:
        way = {door.back: door.facing, door.forward: door.facing.opposite}.get("never")
        for x, y in door.tiles:
            grid[y, x] = ARROWS[way] if way else "+"
    for portal in level.portals:
        for x, y in portal.tiles:
            grid[y, x] = portal_character(portal)
    for entity in level.entities:
        # An arrow or a ladder decides where the player can go; a mob on it does not.
        essential = entity.kind in ("start", "goal")
        if entity.kind in ENTITIES and (essential or grid[entity.y, entity.x] == b"."):
            grid[entity.y, entity.x] = ENTITIES[entity.kind]
    return grid


def portal_character(portal: Portal) -> str:
    """The same for both ends: its id, or past 9 a letter that means nothing else on a map."""
    return _PORTALS[portal.id % len(_PORTALS)]


def _character(terrain: Terrain, side_view: bool) -> str:
    if side_view and not terrain.solid:
        for character, fits in (
            ("x", terrain.deadly),
            ("~", terrain.liquid),
            ("!", terrain.spring),
            (":", terrain.lift),
            ("H", terrain.ladder),
            ("=", terrain.platform),
        ):
            if fits:
                return character
    if not terrain.walkable:
        return "#"
    return ARROWS[terrain.way] if terrain.way else "."
