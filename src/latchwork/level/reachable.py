"""The tiles of a level that some play reaches."""

from typing import TYPE_CHECKING

import numpy as np

from latchwork.errors import OutOfBudget
from latchwork.geometry import Mask
from latchwork.level.map_input import map_input_of
from latchwork.logic.prover import prove
from latchwork.movement import nav_graph

if TYPE_CHECKING:
    from latchwork.level.model import Level


def reachable_tiles(level: "Level") -> Mask:
    if not (scene := map_input_of(level)):
        return np.zeros_like(level.walkable)
    charted = nav_graph(scene)
    if (unreachable := prove(charted.network).unreachable) is None:
        raise OutOfBudget("the proof could not decide which tiles can be reached")
    return charted.covered(unreachable)
