"""What the characters of a map mean."""

from collections.abc import Iterable, Mapping
from itertools import accumulate

import numpy as np
from msgspec import Struct, structs

from latchwork.errors import BadInput, Fault
from latchwork.geometry import (
    DIRECTIONS,
    Mask,
    Tiles,
    Transform,
)
from latchwork.kit.details import NO_DETAILS, Details
from latchwork.kit.symbol import BUILT_IN, Passage, SpotKind, Symbol
from latchwork.kit.symbol_faults import symbol_faults
from latchwork.movement.terrain import (
    BASIC_TERRAIN,
    FLOOR,
    MAX_TERRAINS,
    WALL,
    Terrain,
    first_alike,
)
from latchwork.tables.user_data import data_text


class Meaning(Struct, frozen=True):
    """What one character means. A door's terrain is wall, since doors are stamped shut.

    A random tile has `options`, with running totals of their weights, and takes its `terrain`
    from the most open of them. A tile that `is_clear` is sure to be ground that anybody can cross
    in any direction, with no more than a marker on it. A tile of a patch names its `chunk`.
    """

    terrain: int
    holds: tuple[SpotKind, str] | None = None
    door: str | None = None
    passage: Passage = "both"
    options: tuple["Meaning", ...] = ()
    totals: tuple[float, ...] = ()
    is_clear: bool = False
    details: Details = NO_DETAILS
    chunk: str = ""
    lock: Terrain | None = None
    """What a door needs and spends, as the terrain that it is on a hand-made map."""

    @staticmethod
    def one_of(options: tuple["Meaning", ...], shown: "Meaning") -> "Meaning":
        """A tile that may become any of some options, and until then has the terrain of one."""
        if len(options) == 1 and not shown.holds:
            return shown
        return Meaning(shown.terrain, options=options, is_clear=all(o.is_clear for o in options))

    @property
    def outcomes(self) -> tuple["Meaning", ...]:
        """What it may become: the options of a random tile, or else itself."""
        return self.options or (self,)

    @property
    def pickup(self) -> str | None:
        """The item or switch that lies here."""
        return self.holds[1] if self.holds and self.holds[0] in ("item", "switch") else None


class Legend:
    """The built-in characters and a recipe's own. Faulty entries are listed and read as floor."""

    def __init__(self, symbols: Mapping[str, Symbol], planned_switches: Iterable[str] = ()) -> None:
        merged = dict(sorted({**BUILT_IN, **symbols}.items()))
        self.switches = tuple(
            sorted({*planned_switches, *(s.switch for s in merged.values() if s.switch)})
        )
        self.once = tuple(sorted({s.switch for s in merged.values() if s.switch and s.once}))
        """The switches that cannot be turned back."""
        self.faults: list[Fault] = []
        self._turned: dict[Transform, Tiles] = {}
        for char, symbol in symbols.items():
            for problem in symbol_faults(char, symbol, merged, self.switches):
                self.faults.append(Fault(problem, key=f'legend."{char}"'))
                merged[char] = BUILT_IN["."]
        self.symbols = merged
        self.portals = {char: symbol for char, symbol in merged.items() if symbol.portal}
        self._terrain_of = _terrain_by_character(merged)
        self.terrain = _terrain_list(self._terrain_of, merged)
        if len(self.terrain) > MAX_TERRAINS:
            message = f"past the limit of {MAX_TERRAINS} kinds of terrain"
            raise BadInput(Fault(message, key="legend"))
        self.spent = {kind.spends for kind in self.terrain if kind.spends}
        """The items that drawn locks spend."""
        self.is_walkable: Mask = np.array([kind.walkable for kind in self.terrain])
        """For each terrain. Index it with some tiles to get their walkable mask."""
        self.first_alike = first_alike(self.terrain)
        """For each terrain, the first that differs from it only in name, colour and data."""
        self._numbers = {_identity(kind): number for number, kind in enumerate(self.terrain)}
        self.meanings = {char: self._meaning(char, merged) for char in merged}
        self.has_details = any(symbol.details != NO_DETAILS for symbol in symbols.values())
        doors = [*reversed(merged.values()), merged["+"]]
        self.door_details = {symbol.door: symbol.details for symbol in doors if symbol.door}
        """For each kind of door, those of `+` or else of the first character that draws it."""

    def turned(self, transform: Transform) -> Tiles:
        """For each terrain, what it becomes when its room is transformed: arrows turn too."""
        if transform not in self._turned:
            terrain = self.terrain
            turned = (structs.replace(t, way=t.way and transform.direction(t.way)) for t in terrain)
            self._turned[transform] = np.array(
                [self._numbers[_identity(kind)] for kind in turned], np.uint8
            )
        return self._turned[transform]

    def _meaning(self, char: str, symbols: Mapping[str, Symbol]) -> Meaning:
        symbol = symbols[char]
        if symbol.door:
            door = Meaning(WALL, door=symbol.door, passage=symbol.passage, details=symbol.details)
            is_locked = symbol.needs or symbol.spends
            return structs.replace(door, lock=self._terrain_of[char]) if is_locked else door
        if symbol.chunk:
            return Meaning(FLOOR, chunk=symbol.chunk)
        if symbol.choose:
            weights = {char: weight for char, weight in sorted(symbol.choose.items()) if weight}
            options = tuple(self._meaning(option, symbols) for option in weights)
            most_open = min(options, key=self.obstruction).terrain
            totals, is_clear = tuple(accumulate(weights.values())), all(o.is_clear for o in options)
            return Meaning(most_open, options=options, totals=totals, is_clear=is_clear)
        kind, holds = self._terrain_of[char], next(iter(symbol.held), None)
        is_clear = kind.is_plain and not (symbol.item or symbol.switch)
        details = symbol.details if holds else NO_DETAILS
        return Meaning(self._numbers[_identity(kind)], holds, is_clear=is_clear, details=details)

    def obstruction(self, meaning: Meaning) -> tuple[bool, bool, bool]:
        """Whether a tile cannot be walked on, is one-way, and is gated."""
        terrain = self.terrain[meaning.terrain]
        return not terrain.walkable, terrain.way is not None, bool(terrain.needs or terrain.spends)


def _terrain_by_character(symbols: Mapping[str, Symbol]) -> dict[str, Terrain]:
    """Entries that differ only in `data` or `colour` are different terrain.

    Under a thing lies the first terrain with the same rules. Wall or floor with no details of
    its own is that of `#` or `.`.
    """
    bare = {char: symbol.ground for char, symbol in symbols.items()}
    ground = {
        char: structs.replace(bare[char], data=symbol.data or None, colour=symbol.colour)
        for char, symbol in symbols.items()
        if not (symbol.door or symbol.choose or symbol.chunk or symbol.held)
    }
    first = {bare[char]: ground[char] for char in reversed(ground)}
    for char, basic in zip(" #.", BASIC_TERRAIN, strict=True):
        first[basic] = ground[char] if char in ground and bare[char] == basic else basic
    return {
        char: ground[char]
        if char in ground and ground[char] not in BASIC_TERRAIN
        else first.get(kind, kind)
        for char, kind in bare.items()
    }


def _identity(kind: Terrain) -> object:
    """Python takes `1` and `true` for equal, but a game does not."""
    return kind, data_text(kind.data)


def _terrain_list(
    drawn: Mapping[str, Terrain], symbols: Mapping[str, Symbol]
) -> tuple[Terrain, ...]:
    """The basic terrain, then the rest by name, with one-way terrain in all four directions."""
    basic = (
        drawn[char] if symbols[char].ground == kind else kind
        for char, kind in zip(" #.", BASIC_TERRAIN, strict=True)
    )
    turned = (
        structs.replace(terrain, way=way)
        for terrain in sorted(drawn.values(), key=lambda terrain: terrain.name)
        for way in (DIRECTIONS if terrain.way else (None,))
    )
    return tuple({_identity(kind): kind for kind in (*basic, *turned)}.values())


UNKNOWN = Meaning(FLOOR)
"""How a character that is not in the legend is read, so that the rest can still be checked."""
