"""What the characters of a map mean."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count
from typing import Literal, get_args

import numpy as np
from msgspec import Struct, structs

from latchwork.errors import BadInput, Fault
from latchwork.geometry import (
    DIRECTIONS,
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Direction,
    Mask,
    Tiles,
    Transform,
)
from latchwork.kit.details import NO_DETAILS, Details
from latchwork.logic.plan import namesakes
from latchwork.logic.requirements import Off, is_name, named_in, parse, terms
from latchwork.movement.terrain import (
    BASIC_TERRAIN,
    FLOOR,
    MAX_TERRAINS,
    OUTSIDE,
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
_SPOT_KINDS: tuple[SpotKind, ...] = get_args(SpotKind)
_DETAIL_KEYS = {"data", "colour", "facing"}
_MOVE_KEYS = {"liquid", "spring", "lift"}
_RULE_KEYS = {"needs", "spends", "way", "ladder", "platform", "deadly", *_MOVE_KEYS}
_NOT_ON_A_LOCK = {"solid", "deadly", "way", *_SPOT_KINDS}
_PORTAL_KEYS = {"label", "to", "forced"}
_NO_TERRAIN_KEYS = {"solid", "once", *_SPOT_KINDS, *_PORTAL_KEYS, *_DETAIL_KEYS}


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
            for problem in self._problems(char, symbol, merged):
                self.faults.append(Fault(problem, key=f'legend."{char}"'))
                merged[char] = BUILT_IN["."]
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
        self.first_alike = _first_alike(self.terrain)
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
        kind, holds = self._terrain_of[char], next(_held(symbol), None)
        is_clear = kind.is_plain and not (symbol.item or symbol.switch)
        details = symbol.details if holds else NO_DETAILS
        return Meaning(self._numbers[_identity(kind)], holds, is_clear=is_clear, details=details)

    def obstruction(self, meaning: Meaning) -> tuple[bool, bool, bool]:
        """Whether a tile cannot be walked on, is one-way, and is gated."""
        terrain = self.terrain[meaning.terrain]
        return not terrain.walkable, terrain.way is not None, bool(terrain.needs or terrain.spends)

    def _problems(self, char: str, symbol: Symbol, symbols: Mapping[str, Symbol]) -> Iterator[str]:
        given = {f.name for f in structs.fields(Symbol) if getattr(symbol, f.name) != f.default}
        if len(char) != 1 or char.isspace():
            yield "a legend's key is one visible character"
        yield from _portal_problems(char, symbol, symbols)
        yield from self._lock_problems(symbol, given, symbols.values())
        if symbol.portal:
            given -= {"needs", "spends"}
        if symbol.chunk:
            if given != {"chunk"} or symbol.portal:
                yield "`chunk` stands alone; put the other keys on the characters in the chunks"
        elif symbol.facing and (symbol.portal or not any(_held(symbol))):
            yield "`facing` is for a marker, an item or a switch; one-way terrain has `way`"
        elif symbol.door is not None or "passage" in given:
            if given - {"passage", "needs", "spends", "data", "colour"} != {"door"}:
                yield (
                    "a door is written { door = KIND }, with a `passage`, `needs`, `spends`,"
                    " `data` or `colour`"
                )
        elif symbol.choose is not None:
            if given != {"choose"}:
                yield "`choose` stands alone; put the other keys on the characters that it chooses"
            yield from _choice_problems(symbol.choose, symbols)
        elif not (symbol.terrain or "spends" in given) and given - _NO_TERRAIN_KEYS:
            yield 'name the terrain, as in { terrain = "water", needs = "flippers" }'
        elif _basic(symbol.terrain) and given & _RULE_KEYS:
            yield f"{symbol.terrain!r} is built in and cannot be changed; choose another name"
        elif _basic(symbol.terrain) == BASIC_TERRAIN[OUTSIDE] and given & _DETAIL_KEYS:
            yield "the outside is no part of a level, so it has no `data` or `colour`"
        elif symbol.firm and "needs" not in given:
            yield "`firm` is for gated terrain; add `needs`, or write `solid` for plain ground"
        elif symbol.needs and not symbol.portal and (closed := sorted(given & {"solid", "deadly"})):
            yield (
                f"no item opens {closed[0]} terrain; leave out `{closed[0]}`, since `needs` already"
                " keeps out a player who lacks the item"
            )
        elif (moves := sorted(given & _MOVE_KEYS)) and given & {"solid", "deadly"}:
            yield f"the body moves inside `{moves[0]}` terrain, so it cannot be solid or deadly"
        elif len(held := list(_held(symbol))) > 1:
            yield "a tile holds one marker, item, switch or portal"
        elif held and not _terrain(symbol).walkable:
            yield f"nobody could reach a {held[0][0]} on solid or deadly terrain"
        yield from namesakes(self.switches, [symbol.item] if symbol.item else [])
        if symbol.switch and not is_name(symbol.switch):
            yield f"no requirement could name {symbol.switch!r}; use letters, digits and _"
        try:
            for term in terms(parse(symbol.needs or "")):
                if isinstance(term, Off) and term.name not in self.switches:
                    yield f"`not` is for switches, and there is no switch {term.name!r}"
        except BadInput as error:
            yield str(error)

    def _lock_problems(
        self, symbol: Symbol, given: set[str], symbols: Iterable[Symbol]
    ) -> Iterator[str]:
        if symbol.once and not symbol.switch:
            yield '`once` is for a switch, as in { switch = "lever", once = true }'
        elif symbol.switch in self.once and not symbol.once:
            yield f"another character makes {symbol.switch!r} work `once`; write that here too"
        if not (item := symbol.spends):
            return
        if not symbol.portal and (clashing := sorted(given & _NOT_ON_A_LOCK)):
            yield f"a lock that `spends` cannot have `{clashing[0]}`; draw that on a tile beside it"
        if not is_name(item) or item in self.switches:
            yield f"a lock spends one item, such as 'key', and {item!r} is none"
        elif any(item in named_in(other.needs or "") for other in symbols):
            yield f"locks spend {item!r}, so no `needs` can name it"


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


def _basic(name: str | None) -> Terrain | None:
    return next((t for t in BASIC_TERRAIN if t.name == (name or "").strip().lower()), None)


def _choice_problems(weights: Mapping[str, float], symbols: Mapping[str, Symbol]) -> Iterator[str]:
    if not any(weights.values()):
        yield "`choose` needs a character with a weight above 0"
    for char in weights:
        option = symbols.get(char)
        if option is None:
            yield f"`choose` names {char!r}, which is not in the legend"
        elif (
            option.door
            or option.choose is not None
            or option.chunk
            or _basic(option.terrain) == BASIC_TERRAIN[OUTSIDE]
        ):
            yield (
                f"`choose` cannot pick {char!r}: doors, outside, choices and chunks"
                " are never random tiles"
            )


def _portal_problems(char: str, symbol: Symbol, symbols: Mapping[str, Symbol]) -> Iterator[str]:
    if not symbol.portal:
        if symbol.label or symbol.to or symbol.forced:
            yield '`label`, `to` and `forced` are for a portal, as in { portal = "pipe", to = "b" }'
    elif symbol.to is None:
        if symbol.forced:
            yield "a `forced` portal is one-way; name the character that it leads `to`"
    elif symbol.to == (symbol.label or char):
        yield "`to` names another character; leave it out to join this one's two tiles"
    elif symbol.to not in {*symbols, *(other.label for other in symbols.values())}:
        yield f"`to` names {symbol.to!r}, which is no character or label of the legend"


def _held(symbol: Symbol) -> Iterator[tuple[SpotKind, str]]:
    return ((kind, name) for kind in _SPOT_KINDS if (name := getattr(symbol, kind)))


def _terrain(symbol: Symbol) -> Terrain:
    if symbol.portal:
        symbol = structs.replace(symbol, needs=None, spends=None)
    is_lock = symbol.spends or (symbol.door and symbol.needs)
    name = symbol.terrain or (LOCK if is_lock else "floor")
    if basic := _basic(name):
        return BASIC_TERRAIN[WALL] if symbol.solid and basic.walkable else basic
    needs = str(parse(symbol.needs)) if symbol.needs else None
    flags = symbol.ladder, symbol.platform, symbol.deadly, symbol.firm or bool(is_lock and needs)
    kind = Terrain(name, symbol.solid, needs, symbol.way, *flags, spends=symbol.spends)
    return structs.replace(kind, liquid=symbol.liquid, spring=symbol.spring, lift=symbol.lift)


def _terrain_by_character(symbols: Mapping[str, Symbol]) -> dict[str, Terrain]:
    """Entries that differ only in `data` or `colour` are different terrain.

    Under a thing lies the first terrain with the same rules. Wall or floor with no details of
    its own is that of `#` or `.`.
    """
    bare = {char: _terrain(symbol) for char, symbol in symbols.items()}
    ground = {
        char: structs.replace(bare[char], data=symbol.data or None, colour=symbol.colour)
        for char, symbol in symbols.items()
        if not (symbol.door or symbol.choose or symbol.chunk or any(_held(symbol)))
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


def _first_alike(terrain: Sequence[Terrain]) -> Tiles:
    rules = [structs.replace(kind, name="", colour=None, data=None) for kind in terrain]
    rules[OUTSIDE] = terrain[OUTSIDE]  # A body falls out through it, so it is not like a wall.
    return np.array([rules.index(kind) for kind in rules], np.uint8)


def _identity(kind: Terrain) -> object:
    """Python takes `1` and `true` for equal, but a game does not."""
    return kind, data_text(kind.data)


def _terrain_list(
    drawn: Mapping[str, Terrain], symbols: Mapping[str, Symbol]
) -> tuple[Terrain, ...]:
    """The basic terrain, then the rest by name, with one-way terrain in all four directions."""
    basic = (
        drawn[char] if _terrain(symbols[char]) == kind else kind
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
