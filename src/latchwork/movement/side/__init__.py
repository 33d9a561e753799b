"""Side view: gravity, jumps, ladders and bodies. docs/side-view.md states the model.

`land` reads the tiles, and `space` the steps that a body of one height can take among them.
`timing` says how long the body is in each row, and `phases` which steps then make a move.
A `sweep` follows all the moves from a row at once.
`perches` are where moves end, and a `chart` merges them into places: of a map for the `atlas`,
or of one room for its `inside`. `player` takes the same steps one at a time.
"""

from latchwork.movement.side.inside import side_inside
from latchwork.movement.side.nav_graph import SideNavGraph
from latchwork.movement.side.player import Move, Player

__all__ = ["Move", "Player", "SideNavGraph", "side_inside"]
