"""What tiles are made of, and the body that moves through them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from latchwork.geometry import Direction

MAX_TERRAINS = 256


class Terrain(Struct, frozen=True, omit_defaults=True):
    """One kind of tile.

    Stepping onto it `needs` a requirement. With a `way` it is entered and left only in that
    direction. No route uses a `deadly` tile. `ladder` and `platform` count in side view only.
    """

    name: str
    solid: bool = False
    needs: str | None = None
    way: Direction | None = None
    ladder: bool = False
    platform: bool = False
    deadly: bool = False

    @property
    def walkable(self) -> bool:
        return not (self.solid or self.deadly)


OUTSIDE, WALL, FLOOR = range(3)
BASIC_TERRAIN = (Terrain("outside", solid=True), Terrain("wall", solid=True), Terrain("floor"))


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
