"""What is wrong with one entry of `[legend]`."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import structs

from latchwork.errors import BadInput
from latchwork.kit.symbol import SPOT_KINDS, Symbol, basic_terrain
from latchwork.logic.plan import namesakes
from latchwork.logic.requirements import Off, is_name, named_in, parse, terms
from latchwork.movement.terrain import (
    BASIC_TERRAIN,
    OUTSIDE,
)

_DETAIL_KEYS = {"data", "colour", "facing"}
_MOVE_KEYS = {"liquid", "spring", "lift"}
_RULE_KEYS = {"needs", "spends", "way", "ladder", "platform", "deadly", *_MOVE_KEYS}
_NOT_ON_A_LOCK = {"solid", "deadly", "way", *SPOT_KINDS}
_PORTAL_KEYS = {"label", "to", "forced"}
_NO_TERRAIN_KEYS = {"solid", "once", *SPOT_KINDS, *_PORTAL_KEYS, *_DETAIL_KEYS}


def symbol_faults(
    char: str, symbol: Symbol, symbols: Mapping[str, Symbol], switches: Sequence[str]
) -> Iterator[str]:
    given = {f.name for f in structs.fields(Symbol) if getattr(symbol, f.name) != f.default}
    if len(char) != 1 or char.isspace():
        yield "a legend's key is one visible character"
    yield from _portal_problems(char, symbol, symbols)
    yield from _lock_problems(symbol, given, symbols.values(), switches)
    if symbol.portal:
        given -= {"needs", "spends"}
    if symbol.chunk:
        if given != {"chunk"} or symbol.portal:
            yield "`chunk` stands alone; put the other keys on the characters in the chunks"
    elif symbol.facing and (symbol.portal or not symbol.held):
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
    elif basic_terrain(symbol.terrain) and given & _RULE_KEYS:
        yield f"{symbol.terrain!r} is built in and cannot be changed; choose another name"
    elif basic_terrain(symbol.terrain) == BASIC_TERRAIN[OUTSIDE] and given & _DETAIL_KEYS:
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
    elif len(held := symbol.held) > 1:
        yield "a tile holds one marker, item, switch or portal"
    elif held and not symbol.ground.walkable:
        yield f"nobody could reach a {held[0][0]} on solid or deadly terrain"
    yield from namesakes(switches, [symbol.item] if symbol.item else [])
    if symbol.switch and not is_name(symbol.switch):
        yield f"no requirement could name {symbol.switch!r}; use letters, digits and _"
    try:
        for term in terms(parse(symbol.needs or "")):
            if isinstance(term, Off) and term.name not in switches:
                yield f"`not` is for switches, and there is no switch {term.name!r}"
    except BadInput as error:
        yield str(error)


def _lock_problems(
    symbol: Symbol, given: set[str], symbols: Collection[Symbol], switches: Sequence[str]
) -> Iterator[str]:
    if symbol.once and not symbol.switch:
        yield '`once` is for a switch, as in { switch = "lever", once = true }'
    elif not symbol.once and any(s.once and s.switch == symbol.switch for s in symbols if s.switch):
        yield f"another character makes {symbol.switch!r} work `once`; write that here too"
    if not (item := symbol.spends):
        return
    if not symbol.portal and (clashing := sorted(given & _NOT_ON_A_LOCK)):
        yield f"a lock that `spends` cannot have `{clashing[0]}`; draw that on a tile beside it"
    if not is_name(item) or item in switches:
        yield f"a lock spends one item, such as 'key', and {item!r} is none"
    elif any(item in named_in(other.needs or "") for other in symbols):
        yield f"locks spend {item!r}, so no `needs` can name it"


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
            or basic_terrain(option.terrain) == BASIC_TERRAIN[OUTSIDE]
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
