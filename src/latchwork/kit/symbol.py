"""One entry of `[legend]` as it is written, and the built-in entries."""

from collections.abc import Mapping
from itertools import count
from typing import Literal, get_args

from msgspec import Struct, structs

from latchwork.geometry import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Direction,
)
from latchwork.kit.details import Details
from latchwork.logic.requirements import parse
from latchwork.movement.terrain import (
    BASIC_TERRAIN,
    WALL,
    SpringRows,
    Terrain,
)
from latchwork.tables import Data, Name, Weight
from latchwork.tables.user_data import data_text

Passage = Literal["both", "in", "out"]
SpotKind = Literal["marker", "item", "switch", "portal"]
PLAIN_DOOR = "plain"
LOCK = "lock"
"""The name of a lock's terrain, unless it is given one."""
PORTAL_KINDS = ("stairs", "pit", "teleporter")
"""Those that a layout makes. A hand-made map may have any kind."""
SPOT_KINDS: tuple[SpotKind, ...] = get_args(SpotKind)


class Symbol(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One entry of `[legend]`: terrain, perhaps with something on it; a door; or a random patch.

    Its `data` and `colour` are those of the thing on it, if there is one. So are `needs` and
    `spends`, if that thing is a `portal`.
    """

    terrain: Name | None = None
    solid: bool = False
    needs: str | None = None
    spends: Name | None = None
    way: Direction | None = None
    ladder: bool = False
    platform: bool = False
    deadly: bool = False
    firm: bool = False
    liquid: bool = False
    spring: SpringRows | None = None
    lift: bool = False
    marker: Name | None = None
    item: Name | None = None
    switch: Name | None = None
    once: bool = False
    portal: Name | None = None
    label: Name | None = None
    to: Name | None = None
    forced: bool = False
    door: Name | None = None
    passage: Passage = "both"
    choose: dict[str, Weight] | None = None
    chunk: Name | None = None
    facing: Direction | None = None
    data: Data | None = None
    colour: str | None = None

    def __hash__(self) -> int:
        return hash((self.terrain, self.marker, self.item, self.door))  # Tables have no hash.

    @property
    def details(self) -> Details:
        return Details(data_text(self.data), self.colour, self.facing)

    @property
    def held(self) -> list[tuple[SpotKind, str]]:
        """What lies on it: one thing at most, if the entry is sound."""
        return [(kind, name) for kind in SPOT_KINDS if (name := getattr(self, kind))]

    @property
    def ground(self) -> Terrain:
        """Its terrain, without `data` or `colour`."""
        symbol = structs.replace(self, needs=None, spends=None) if self.portal else self
        is_lock = symbol.spends or (symbol.door and symbol.needs)
        name = symbol.terrain or (LOCK if is_lock else "floor")
        if basic := basic_terrain(name):
            return BASIC_TERRAIN[WALL] if symbol.solid and basic.walkable else basic
        needs = str(parse(symbol.needs)) if symbol.needs else None
        return Terrain(
            name,
            solid=symbol.solid,
            needs=needs,
            way=symbol.way,
            ladder=symbol.ladder,
            platform=symbol.platform,
            deadly=symbol.deadly,
            firm=symbol.firm or bool(is_lock and needs),
            liquid=symbol.liquid,
            spring=symbol.spring,
            lift=symbol.lift,
            spends=symbol.spends,
        )

    @property
    def description(self) -> str:
        """A few words for the key to a drawing, such as "the item 'bow' on water"."""
        things = [f"the {kind} {name!r}" for kind, name in self.held]
        things += [f"the chunk {self.chunk!r}"] if self.chunk else []
        things += ["a random tile"] if self.choose else []
        if self.door:
            things.append("a door" if self.door == PLAIN_DOOR else f"a {self.door!r} door")
        lock = {"needs": self.needs, "spends": self.spends}
        rules = " and ".join(f"{key} {value}" for key, value in lock.items() if value)
        what = " on ".join(filter(None, [*things, self.terrain])) or self.ground.name
        return f"{what}, which {rules}" if rules else what

    def without_details(self) -> "Symbol":
        return structs.replace(self, facing=None, data=None, colour=None)


BUILT_IN = {
    " ": Symbol(terrain="outside"),
    "#": Symbol(terrain="wall"),
    ".": Symbol(terrain="floor"),
    "+": Symbol(door=PLAIN_DOOR),
    "@": Symbol(marker="start"),
    "G": Symbol(marker="goal"),
    "$": Symbol(marker="item"),
    "m": Symbol(marker="mob"),
    "^": Symbol(terrain="ledge", way=NORTH),
    ">": Symbol(terrain="ledge", way=EAST),
    "v": Symbol(terrain="ledge", way=SOUTH),
    "<": Symbol(terrain="ledge", way=WEST),
}


def is_plain_ladder(kind: Terrain | Symbol) -> bool:
    """Whether anybody can climb it, both ways."""
    return kind.ladder and not (
        kind.needs or kind.way or kind.solid or kind.deadly or kind.platform
    )


def with_ladder(symbols: Mapping[str, Symbol]) -> Mapping[str, Symbol]:
    """Some entries, with one for a ladder if they have none. No map is likely to use its key."""
    if any(map(is_plain_ladder, symbols.values())):
        return symbols
    char = next(char for char in map(chr, count(ord("╫"))) if char not in symbols)
    return {**symbols, char: Symbol(terrain="ladder", ladder=True)}


def basic_terrain(name: str | None) -> Terrain | None:
    return next((t for t in BASIC_TERRAIN if t.name == (name or "").strip().lower()), None)
