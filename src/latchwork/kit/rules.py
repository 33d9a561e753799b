"""The settings that hold for every room of a kit."""

from typing import NamedTuple

from latchwork.kit.legend import Legend
from latchwork.movement.terrain import USUAL_HEIGHT, Movement


class Rules(NamedTuple):
    """`shared` walls overlap. `blocks` lie side by side, with no walls or doors between them."""

    legend: Legend
    movement: Movement
    shared: bool = True
    blocks: bool = False

    @property
    def joins_by_room(self) -> bool:
        """Whether the rooms' top-view graphs show every move. A body or a lock may span two."""
        return self.movement.view == "top" and self.movement.square == 1 and not self.legend.spent

    @property
    def least_height(self) -> int:
        """How tall a door in a wall must be to let any of the player's bodies through."""
        if self.movement.view != "side":
            return 1
        heights = [body.height for body in self.movement.with_items.values() if body.height]
        return min([self.movement.height or USUAL_HEIGHT, *heights])
