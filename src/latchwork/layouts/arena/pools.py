"""The blocks of each pool, and what they are worth to an encounter."""

from collections.abc import Sequence
from functools import cached_property

from latchwork.geometry import STRAIGHT_STEPS, Point, points
from latchwork.kit import Kit, Variant
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arena.settings import SPAWN
from latchwork.movement.terrain import FLOOR
from latchwork.placement.markers import Need
from latchwork.placement.weighted_choice import WeightedChoice

_SPARE_TILES = 4


class Block:
    """A variant, with the markers that it has for each need, and its `homes` for start and goal."""

    def __init__(self, variant: Variant, worth: Sequence[int]) -> None:
        self.variant, self.template, self.worth = variant, variant.template, worth
        self.role = variant.template.role
        walkable = [kind.walkable for kind in self.template.rules.legend.terrain]
        edges = variant.tiles[0], variant.tiles[:, -1], variant.tiles[-1], variant.tiles[:, 0]
        self.open_sides = frozenset(
            side
            for side, edge in zip(STRAIGHT_STEPS, edges, strict=True)
            if any(walkable[t] for t in edge.tobytes())
        )
        self.homes = self.variant.marked("start")
        if not self.homes and self.role == SPAWN:
            self.homes = self._free_floor[:1]

    @cached_property
    def spare_tiles(self) -> list[Point]:
        """For the goal, when the start has the arena's only home: `G`, or else outlying floor."""
        floor = [tile for tile in self._free_floor if tile not in self.homes]
        return self.variant.marked("goal") or floor[-_SPARE_TILES:]

    @cached_property
    def _free_floor(self) -> list[Point]:
        """From the middle outward."""
        variant = self.variant
        taken = {variant.locate(tile) for tile, _ in self.template.features}
        floor = (tile for tile in points(variant.tiles >= FLOOR) if tile not in taken)
        return sorted(
            filter(variant.inside().stands, floor),
            key=lambda t: abs(2 * t[0] + 1 - variant.width) + abs(2 * t[1] + 1 - variant.height),
        )


class BlockPool:
    """The blocks of one role. It can fill from `least` to `most` cells."""

    def __init__(self, kit: Kit, role: str, size: Point, needs: Sequence[Need]) -> None:
        self.templates = kit.of_role(role)
        self._worth = {t: [need.worth(t, role) for need in needs] for t in self.templates}
        self.blocks = [
            Block(variant, self._worth[template])
            for template in self.templates
            for variant in template.variants
            if (variant.width, variant.height) == size
        ]
        self.menu = WeightedChoice(self.blocks)
        self.owed = {t: t.min for t in self.templates if t.min}
        self.least = sum(self.owed.values())
        self.most = sum(template.max for template in self.templates)
        self.is_limited = bool(self.owed) or any(t.max < UNLIMITED for t in self.templates)
        self._richer: dict[tuple[int, int], WeightedChoice[Block]] = {}

    def richer(self, need: int, worth: int) -> WeightedChoice[Block]:
        """The blocks that have more than so many markers for a need."""
        menu = self._richer.get((need, worth))
        if menu is None:
            menu = self._richer[need, worth] = WeightedChoice(
                [b for b in self.blocks if b.worth[need] > worth]
            )
        return menu

    def capacity(self, need: int, cells: int) -> int:
        """The most markers for a need that so many cells can have."""
        total = sum(uses * self._worth[template][need] for template, uses in self.owed.items())
        cells -= self.least
        for template in sorted(self.templates, key=lambda t: -self._worth[t][need]):
            uses = min(template.max - self.owed.get(template, 0), cells)
            total, cells = total + uses * self._worth[template][need], cells - uses
        return total
