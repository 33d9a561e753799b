"""What tiles are made of, and the body that moves through them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, field

from latchwork.errors import Fault
from latchwork.geometry import Direction, Mask, Tiles
from latchwork.logic.requirements import is_name
from latchwork.tables import Data
from latchwork.tables.colours import HexColour

MAX_TERRAINS = 256
USUAL_HEIGHT, USUAL_JUMP, USUAL_REACH = 2, 3, 4
"""A side-view body's numbers, where the recipe gives none."""


class Terrain(Struct, frozen=True, omit_defaults=True):
    """One kind of tile.

    Stepping onto it `needs` a requirement. With a `way` it is entered and left only in that
    direction. No route uses a `deadly` tile. `ladder`, `platform` and `firm` count in side view
    only. To a player who lacks what it needs, gated terrain is solid if it is `firm`, and else
    deadly.
    """

    name: str
    solid: bool = False
    needs: str | None = None
    way: Direction | None = None
    ladder: bool = False
    platform: bool = False
    deadly: bool = False
    firm: bool = False
    data: Data | None = None
    colour: HexColour | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.way))  # A table of data has no hash.

    @property
    def walkable(self) -> bool:
        return not (self.solid or self.deadly)

    @property
    def is_hazard(self) -> bool:
        """Whether, in side view, it kills only a player who lacks what it needs."""
        return self.walkable and bool(self.needs) and not self.firm


OUTSIDE, WALL, FLOOR = range(3)
BASIC_TERRAIN = (Terrain("outside", solid=True), Terrain("wall", solid=True), Terrain("floor"))


def walkable_in(tiles: Tiles, terrain: Sequence[Terrain]) -> Mask:
    mask: Mask = np.array([kind.walkable for kind in terrain])[tiles]
    return mask


def solid_in(tiles: Tiles, terrain: Sequence[Terrain]) -> Mask:
    mask: Mask = np.array([kind.solid for kind in terrain])[tiles]
    return mask


class Body(Struct, frozen=True, omit_defaults=True):
    """What an item changes of the player's body, in tiles."""

    height: Annotated[int, Meta(ge=1, le=8)] | None = None
    jump: Annotated[int, Meta(ge=0, le=32)] | None = None
    reach: Annotated[int, Meta(ge=0, le=32)] | None = None


class Movement(Body, frozen=True):
    """How the player moves: the recipe's `[movement]`."""

    view: Literal["top", "side"] = "top"
    diagonal: bool = False
    with_items: dict[str, Body] = field(default_factory=dict, name="with")

    @property
    def cuts_corners(self) -> bool:
        """Whether a diagonal counts as one step, as it does in a jump or a fall."""
        return self.diagonal or self.view == "side"

    def faults(self) -> Iterator[Fault]:
        """Keys that would do nothing in this view, and items that no rule could name."""
        if self.view == "side":
            unused = ["diagonal"] * self.diagonal
        else:
            given = {"height": self.height, "jump": self.jump, "reach": self.reach}
            unused = [key for key, value in given.items() if value is not None]
            unused += ["with"] * bool(self.with_items)
        other = "top" if self.view == "side" else "side"
        for key in unused:
            yield Fault(f'this is for view = "{other}" only', key=f"movement.{key}")
        for name in self.with_items:
            if not is_name(name):
                problem = "this is not a valid item name: use letters, digits and '_'"
                yield Fault(problem, key=f"movement.with.{name}")
