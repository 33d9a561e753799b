"""Terrain that `spends` an item. To the moves of both views, each patch of it is a key door."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import EAST, blocks
from latchwork.logic.network import KeyCost
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import Terrain


def drawn_locks(tiles: NDArray[np.integer], terrain: Sequence[Terrain]) -> list[OpenDoor]:
    """A patch is the tiles that touch along their sides, and need and spend the same."""
    rules = [(kind.needs, kind.spends if kind.walkable else None) for kind in terrain]
    return [
        OpenDoor(patch, EAST, key_cost=KeyCost(f"at {patch[0]}", item))
        for needs, item in dict.fromkeys(rules)
        if item
        for patch in blocks(np.array([rule == (needs, item) for rule in rules])[tiles])
    ]
