"""The portals of a hand-made map: which of the ends that are drawn belong together."""

from collections.abc import Iterator

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Point, points
from latchwork.kit import Symbol
from latchwork.kit.drawing import TextMap
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import NEVER, parse
from latchwork.movement.map_input import OpenPortal
from latchwork.phrases import listing, quantity

MAX_PORTALS = 1000
_End = tuple[Point, Symbol]


def drawn_portals(drawing: TextMap) -> list[OpenPortal]:
    """Two ends with one label are joined. An end with `to` leads to the one tile of that label.

    An end's label is its character, unless its entry gives another.
    """
    ends: dict[str, list[_End]] = {}
    for char, symbol in drawing.legend.portals.items():
        for tile in points(drawing.where(char)) if char in drawing.meanings else ():
            ends.setdefault(symbol.label or char, []).append((tile, symbol))
    if sum(map(len, ends.values())) > 2 * MAX_PORTALS:
        raise BadInput(drawing.fault(f"the map is past the limit of {MAX_PORTALS:,} portals"))
    arrivals = {symbol.to: None for own in ends.values() for _, symbol in own if symbol.to}
    tiles = {
        label: [tile for tile, _ in ends.get(label, ())] or points(drawing.where(label))
        for label in arrivals
    }
    pairs = {
        label: own
        for label, all_own in ends.items()
        if (own := [end for end in all_own if not end[1].to]) and label not in arrivals
    }
    if faults := [*_arrival_faults(drawing, ends, tiles), *_pair_faults(drawing, pairs)]:
        raise BadInput(*faults)
    joined: list[tuple[Point, Symbol, Point, Symbol | None]]
    joined = [(a, first, b, second) for (a, first), (b, second) in pairs.values()]
    for own in ends.values():
        joined += ((a, first, tiles[first.to][0], None) for a, first in own if first.to)
    joined.sort(key=lambda portal: portal[0][::-1])
    return [_portal(number, *portal) for number, portal in enumerate(joined)]


def _portal(number: int, a: Point, first: Symbol, b: Point, second: Symbol | None) -> OpenPortal:
    """With no `second` end to leave by, it is one-way."""
    kind, spends = first.portal or "", first.spends or (second and second.spends)
    back = parse(second.needs or "") if second else NEVER
    cost = KeyCost(f"portal {number}", spends) if spends else None
    forced = not second and (first.forced or kind == "pit")
    return OpenPortal(a, b, parse(first.needs or ""), back, cost, forced, kind)


def _arrival_faults(
    drawing: TextMap, ends: dict[str, list[_End]], arrivals: dict[str, list[Point]]
) -> Iterator[Fault]:
    for label, tiles in arrivals.items():
        source, symbol = next(end for own in ends.values() for end in own if end[1].to == label)
        leads = f"the {symbol.portal} at {source} leads `to` {label!r}"
        if len(tiles) != 1:
            drawn = f"is drawn at {listing(map(str, tiles))}" if tiles else "is not drawn"
            yield drawing.fault(f"{leads}, which {drawn}; draw it once", source)
        elif not drawing.legend.is_walkable[drawing.tiles[tiles[0][::-1]]]:
            yield drawing.fault(f"{leads}, which is not walkable", tiles[0])
        elif any((own.needs or own.spends) and not own.to for _, own in ends.get(label, ())):
            yield drawing.fault(
                f"{leads}; put the lock on that end, as nobody leaves by this", tiles[0]
            )


def _pair_faults(drawing: TextMap, pairs: dict[str, list[_End]]) -> Iterator[Fault]:
    for label, own in pairs.items():
        if len(own) != 2:
            tiles = [tile for tile, _ in own]
            ends = f"{quantity(len(own), 'end')}, at {listing(map(str, tiles))}"
            advice = (
                "draw it twice" if len(own) < 2 else "give each pair its own character or label"
            )
            message = f"the {own[0][1].portal} {label!r} has {ends}, and a portal has two; {advice}"
            yield drawing.fault(message, tiles[:3][-1])
        elif len({symbol.spends for _, symbol in own} - {None}) > 1:
            yield drawing.fault(f"the two ends of {label!r} must spend the same item", own[1][0])
