"""Side view: gravity, jumps, ladders and bodies. docs/side-view.md states the model.

From tiles to places:

    collision_rows   what each tile is to a body
    positions        where a body of one shape fits and stands
    clearances       what else a step may need of the tiles around it
    space            the single steps that such a body can take
    timing, flight   the state of a body during a move
    moves            which steps make each move, as one table; `phases` numbers its states
    lanes, sweep     all the moves from many ledges, followed at once
    body_moves       each body's share of a sweep
    nav_nodes        where moves end: ledges, walls, and points in mid-air
    move_graph       the moves between those nodes, which `move_finder` reads from sweeps
    item_moves       a level's moves that need items, from `room_moves` and `known_moves`
    region_map       nodes merged into the prover's places
    nav_graph        the places of a whole map; `inside` gives those of one room

`player` and `trace` take the same steps one at a time.
"""

from latchwork.movement.side.inside import side_inside
from latchwork.movement.side.nav_graph import SideNavGraph
from latchwork.movement.side.player import Move, Player

__all__ = ["Move", "Player", "SideNavGraph", "side_inside"]
