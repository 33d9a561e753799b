"""Sharing a level's rooms among its floors, and among its areas where their shapes differ."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.graphs import neighbours
from latchwork.kit import ORDINARY
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.layout import Layout
from latchwork.logic.requirements import names_of, parse
from latchwork.placement.slot import ANY_AREA
from latchwork.planning.area_placement import divide
from latchwork.planning.rooted_tree import RootedTree


class Part(NamedTuple):
    """A part of the level that has its own share of the rooms."""

    floor: int
    area: str | None = ANY_AREA


class Parts:
    """Areas are cut from the grown tree, which gives them more places, unless shapes forbid it.

    The `reserved` roles have places grown for them, and so must know their area too.
    """

    def __init__(self, layout: Layout, index: DoorIndex, reserved: Collection[str]) -> None:
        self._rule, optional = layout.area_rule, layout.demand.progression.optional
        self._aside = [
            area
            for area in self._rule.in_order
            if not names_of(parse(area.entry or "")).isdisjoint(optional)
        ]
        """The areas that the player may never get into."""
        names = [None, *(area.name for area in self._rule.in_order)]

        def depends_on_area(role: str) -> bool:
            shapes = {index.shapes(index.of_role[role] & index.in_area(name)) for name in names}
            return len(shapes if role in reserved else set(filter(None, shapes))) > 1

        self.has_areas = any(map(depends_on_area, (ORDINARY, "start", "goal", *reserved)))

    def draw(self, rooms: int, floors: int, chance: Chance) -> tuple[list[Part], list[Part]]:
        """A part for each room: in the order of the way to the goal, and those that it avoids."""
        if not self.has_areas:
            each = [Part(floor) for floor in range(floors)]
            return [each[room * floors // rooms] for room in range(rooms)], []
        aside: list[Part] = []
        for area in self._aside:
            least, most = area.rooms
            size = min(least + chance.below(most - least + 1), rooms - len(aside) - max(floors, 2))
            aside += [Part(chance.below(floors), area.name)] * size
        rooms -= len(aside)
        roles = {0: "start", rooms - 1: "goal"}

        def may_lie_in(room: int, area: str | None) -> bool:
            return self._rule.may_lie_in(roles.get(room), (), area)

        row = RootedTree(neighbours(rooms, ((n, n + 1) for n in range(rooms - 1))), 0, rooms - 1)
        passed = [area for area in self._rule.in_order if area not in self._aside]
        areas = divide(row, passed, may_lie_in, chance)
        return [Part(room * floors // rooms, areas.get(room)) for room in range(rooms)], aside

    def thinned(
        self, parts: Sequence[Part], size: int, kept_at_end: int, chance: Chance
    ) -> list[Part]:
        """N of the parts, in order: the first and last of each run, the last few, and others."""
        between = range(1, len(parts) - kept_at_end)
        inner = [n for n in between if parts[n - 1] == parts[n + 1] == parts[n]]
        count = min(max(len(parts) - size, 0), len(inner))
        if self.has_areas:  # Evenly, since an area with few rooms on the way has few branches.
            first = chance.fraction()
            left_out = {inner[int((n + first) * len(inner) / count)] for n in range(count)}
        else:
            left_out = set(chance.sample(inner, count))
        return [part for number, part in enumerate(parts) if number not in left_out]

    def spare(self, grown: Sequence[Part]) -> Counter[Part]:
        """How many more rooms each part could take, if every area has as many as it must."""
        sizes, areas = Counter(part.area for part in grown), self._rule.in_order
        if not self.has_areas or any(sizes[area.name] < area.rooms[0] for area in areas):
            return Counter()
        spare = {area.name: area.rooms[1] - sizes[area.name] for area in areas}
        one_of_each = {part.area: part for part in grown if part.area}.values()
        return Counter({part: spare[str(part.area)] for part in one_of_each})
