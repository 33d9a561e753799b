"""Which items the player needs for each route through a room."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from latchwork.geometry import Point
from latchwork.kit.room_graph.contents import RoomContents
from latchwork.logic.requirements import All, AnyOf, Requirement
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementBits,
    RequirementMask,
    cheapest,
)

MOST_CHOICES = 16
"""How many routes to one place are reported, if each needs different items."""


class Needs:
    """Doorways are given by index. No route continues through a doorway."""

    def __init__(self, room: RoomContents) -> None:
        self.inside = inside = room.graph().inside
        self._bits = RequirementBits()
        self._after: defaultdict[int, list[tuple[int, RequirementMask]]] = defaultdict(list)
        for arc in inside.arcs:
            for choice in arc.needs.parts if isinstance(arc.needs, AnyOf) else [arc.needs]:
                parts = choice.parts if isinstance(choice, All) else [choice]
                mask = sum(map(self._bits.mask, parts))
                self._after[arc.source].append((arc.target, mask))
        self._from: dict[int, dict[int, MaskChoices]] = {}

    def between(self, entrance: int, door: int) -> Requirement:
        doors = self.inside.doors
        return self.of_route([doors[entrance]], [doors[door]])

    def to_tile(self, entrance: int, tile: Point) -> Requirement:
        return self.of_route([self.inside.doors[entrance]], self.inside.places(tile))

    def of_route(self, sources: Iterable[int], targets: Iterable[int]) -> Requirement:
        """What it takes to get from any of some places to any of some others."""
        choices: MaskChoices = ()
        for source, target in product(sources, targets):
            if source not in self._from:
                self._from[source] = self._search(source)
            choices = cheapest(choices, self._from[source].get(target, ()))
        return self._bits.needs(choices)

    def _search(self, source: int) -> dict[int, MaskChoices]:
        found, doors = {source: NO_NEEDS}, frozenset(self.inside.doors)
        todo = [(source, 0)]
        for place, so_far in todo:
            for target, mask in self._after[place]:
                known = found.get(target, ())
                better = cheapest(known, [so_far | mask])
                if better != known and len(better) <= MOST_CHOICES:
                    found[target] = better
                    if target not in doors:
                        todo.append((target, so_far | mask))
        return found
