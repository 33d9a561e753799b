"""Side view: gravity, jumps, ladders and bodies. docs/side-view.md states the model."""

from latchwork.movement.side.atlas import SideAtlas
from latchwork.movement.side.inside import side_inside
from latchwork.movement.side.player import Move, Player

__all__ = ["Move", "Player", "SideAtlas", "side_inside"]
