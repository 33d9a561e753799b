"""What tiles are made of, and the body that moves through them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, field, structs

from latchwork.errors import Fault
from latchwork.geometry import Direction, Mask, Tiles
from latchwork.logic.requirements import is_name
from latchwork.tables import Data
from latchwork.tables.colours import HexColour

MAX_TERRAINS = 256
USUAL_HEIGHT, USUAL_JUMP, USUAL_REACH = 2, 3, 4
"""A side-view body's numbers, where the recipe gives none."""
SpringRows = Annotated[int, Meta(ge=1, le=32)]


class Terrain(Struct, frozen=True, omit_defaults=True):
    """One kind of tile.

    Stepping onto it `needs` a requirement. With a `way` it is entered and left only in that
    direction. No route uses a `deadly` tile. `ladder`, `platform`, `firm`, `liquid`, `spring` and
    `lift` count in side view only. To a player who lacks what it needs, gated terrain is solid if
    it is `firm`, and else deadly. Terrain that `spends` an item is a lock, and always firm.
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
    liquid: bool = False
    spring: SpringRows | None = None
    lift: bool = False
    spends: str | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.way))  # A table of data has no hash.

    @property
    def walkable(self) -> bool:
        return not (self.solid or self.deadly)

    @property
    def is_plain(self) -> bool:
        """Whether anybody can cross it in any direction."""
        return self.walkable and not (self.needs or self.way or self.spends)

    @property
    def is_hazard(self) -> bool:
        """Whether, in side view, it kills only a player who lacks what it needs."""
        return self.walkable and bool(self.needs) and not (self.firm or self.spends)

    @property
    def gives_moves(self) -> bool:
        return bool(self.liquid or self.spring or self.lift)


OUTSIDE, WALL, FLOOR = range(3)
BASIC_TERRAIN = (Terrain("outside", solid=True), Terrain("wall", solid=True), Terrain("floor"))


def first_alike(terrain: Sequence[Terrain]) -> Tiles:
    """For each terrain, the first that differs from it only in name, colour and data."""
    rules = [structs.replace(kind, name="", colour=None, data=None) for kind in terrain]
    rules[OUTSIDE] = terrain[OUTSIDE]  # A body falls out through it, so it is not like a wall.
    return np.array([rules.index(kind) for kind in rules], np.uint8)


def walkable_in(tiles: Tiles, terrain: Sequence[Terrain]) -> Mask:
    mask: Mask = np.array([kind.walkable for kind in terrain])[tiles]
    return mask


def solid_in(tiles: Tiles, terrain: Sequence[Terrain]) -> Mask:
    mask: Mask = np.array([kind.solid for kind in terrain])[tiles]
    return mask


class Body(Struct, frozen=True, omit_defaults=True):
    """The size of the player's body and its moves, in tiles; or what an item changes of them."""

    height: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | None, Meta(description="The body's height.")
    ] = None
    jump: Annotated[
        Annotated[int, Meta(ge=0, le=32)] | None,
        Meta(description="The highest ledge that it can jump onto."),
    ] = None
    reach: Annotated[
        Annotated[int, Meta(ge=0, le=32)] | None,
        Meta(description="The widest level gap that it can cross."),
    ] = None
    width: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | None, Meta(description="The body's width.")
    ] = None
    air_jumps: Annotated[
        Annotated[int, Meta(ge=0, le=4)] | None, Meta(description="Further jumps before it lands.")
    ] = None
    dash: Annotated[
        Annotated[int, Meta(ge=0, le=16)] | None, Meta(description="The length of a dash.")
    ] = None
    wall_jump: Annotated[bool | None, Meta(description="Whether it jumps off walls.")] = None
    coyote: Annotated[
        bool | None, Meta(description="Whether it jumps just after leaving a ledge.")
    ] = None
    max_fall: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None,
        Meta(description="The most rows that it can fall and survive."),
    ] = None

    @property
    def given(self) -> dict[str, Any]:
        """The numbers that are set."""
        values = zip(Body.__struct_fields__, structs.astuple(self), strict=False)
        return {key: value for key, value in values if value is not None}


class Abilities(Body, frozen=True):
    """A body, and what each item changes of it."""

    with_items: Annotated[
        dict[str, Body], Meta(description="What each item changes of the body.")
    ] = field(default_factory=dict, name="with")


class Movement(Abilities, frozen=True):
    """How the player moves: the recipe's `[movement]`."""

    view: Annotated[
        Literal["top", "side"], Meta(description="From above, or from the side with gravity.")
    ] = "top"
    diagonal: Annotated[bool, Meta(description="Whether it can step diagonally.")] = False
    wrap: bool = False
    expert: Annotated[Abilities | None, Meta(description="The moves of the best player.")] = None

    @property
    def cuts_corners(self) -> bool:
        """Whether a diagonal counts as one step, as it does in a jump or a fall."""
        return self.diagonal or self.view == "side"

    @property
    def square(self) -> int:
        """The side of the body's square in top view, and 1 in side view."""
        return self.width or 1 if self.view == "top" else 1

    @property
    def has_further_moves(self) -> bool:
        """Whether it takes more than `height`, `jump` and `reach` to describe the player."""
        bodies = (self, *self.with_items.values())
        return self.wrap or any(
            b.air_jumps or b.dash or b.wall_jump or b.coyote or b.max_fall or (b.width or 1) > 1
            for b in bodies
        )

    def faults(self) -> Iterator[Fault]:
        """Keys that would do nothing in this view, and items that no rule could name."""
        if self.view == "side":
            unused = ["diagonal"] * self.diagonal
        else:
            unused = [key for key in self.given if key != "width"]
            unused += [*["with"] * bool(self.with_items), *["wrap"] * self.wrap]
            unused += ["expert"] * (self.expert is not None)
        other = "top" if self.view == "side" else "side"
        for key in unused:
            yield Fault(f'this is for view = "{other}" only', key=f"movement.{key}")
        for name in self.with_items:
            if not is_name(name):
                problem = "this is not a valid item name: use letters, digits and '_'"
                yield Fault(problem, key=f"movement.with.{name}")
        bodies = {"movement": self, **{f"movement.with.{n}": b for n, b in self.with_items.items()}}
        if self.jump == 0 and not any(body.jump for body in bodies.values()):
            for key, body in bodies.items():
                for move in filter(body.given.get, ("air_jumps", "wall_jump", "coyote")):
                    yield Fault("this is a way to jump, but `jump` is 0", key=f"{key}.{move}")
        for name in self.expert.with_items if self.expert else ():
            if name not in self.with_items:
                problem = f"there is no [movement.with.{name}] for the expert to do better"
                yield Fault(problem, key=f"movement.expert.with.{name}")
