"""What it takes to get about in a room, worked out from its drawing."""

from collections import defaultdict

from latchwork.geometry import Point
from latchwork.kit.variant import Variant
from latchwork.logic.requirements import All, AnyOf, Requirement
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementBits,
    RequirementMask,
    cheapest,
)

MOST_CHOICES = 16
"""Of the ways to a place that need different things, so many of the simplest are told."""


class Needs:
    """Doorways are given by index. No way leads on through a doorway."""

    def __init__(self, variant: Variant) -> None:
        self.inside = inside = variant.inside()
        self._requirement_bits = RequirementBits()
        self._after: defaultdict[int, list[tuple[int, RequirementMask]]] = defaultdict(list)
        for arc in inside.arcs:
            for choice in arc.needs.parts if isinstance(arc.needs, AnyOf) else [arc.needs]:
                parts = choice.parts if isinstance(choice, All) else [choice]
                self._after[arc.source].append(
                    (arc.target, sum(map(self._requirement_bits.price, parts)))
                )
        self._from = [self._spread(door) for door in inside.doors]

    def between(self, entrance: int, door: int) -> Requirement:
        return self._requirement_bits.needs(self._from[entrance].get(self.inside.doors[door], ()))

    def to_tile(self, entrance: int, tile: Point) -> Requirement:
        prices: MaskChoices = ()
        for place in self.inside.places(tile):
            prices = cheapest(prices, self._from[entrance].get(place, ()))
        return self._requirement_bits.needs(prices)

    def _spread(self, door: int) -> dict[int, MaskChoices]:
        found, doors = {door: NO_NEEDS}, frozenset(self.inside.doors)
        todo = [(door, 0)]
        for place, paid in todo:
            for target, price in self._after[place]:
                known = found.get(target, ())
                better = cheapest(known, [paid | price])
                if better != known and len(better) <= MOST_CHOICES:
                    found[target] = better
                    if target not in doors:
                        todo.append((target, paid | price))
        return found
