"""The blocks of each pool, and the markers that they have for an encounter."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from latchwork.geometry import STRAIGHT_STEPS, Point
from latchwork.kit import Variant
from latchwork.layouts.arena.settings import SPAWN
from latchwork.placement.candidates import Candidates
from latchwork.placement.markers import Need
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice

_TILES_FOR_THE_GOAL = 4


class Block:
    """A variant, with its `markers` for each need, and its `end_tiles` for the start and goal."""

    def __init__(self, variant: Variant, markers: Sequence[int]) -> None:
        self.variant, self.template, self.markers = variant, variant.template, markers
        self.role = variant.template.role
        walkable = self.template.rules.legend.is_walkable.tolist()
        edges = variant.tiles[0], variant.tiles[:, -1], variant.tiles[-1], variant.tiles[:, 0]
        self.open_sides = frozenset(
            side
            for side, edge in zip(STRAIGHT_STEPS, edges, strict=True)
            if any(walkable[t] for t in edge.tobytes())
        )
        self.end_tiles = self.variant.marked("start")
        if not self.end_tiles and self.role == SPAWN:
            self.end_tiles = self._free_floor[:1]

    @cached_property
    def goal_tiles(self) -> list[Point]:
        """For the goal, when the start has the arena's only `@`: `G`, or else outlying floor."""
        floor = [tile for tile in self._free_floor if tile not in self.end_tiles]
        return self.variant.marked("goal") or floor[-_TILES_FOR_THE_GOAL:]

    @cached_property
    def _free_floor(self) -> list[Point]:
        """From the middle outward."""
        taken = {tile for tile, _ in self.template.features}
        floor = self.template.routes().free_floor()
        return [self.variant.locate(tile) for tile in floor if tile not in taken]


class BlockPool:
    """The blocks of one role. It can fill from `least` to `most` cells."""

    def __init__(
        self, candidates: Candidates, role: str, size: Point, needs: Sequence[Need]
    ) -> None:
        self.templates = candidates.rooms(Slot(role))
        self._markers = {t: [need.worth(t, role) for need in needs] for t in self.templates}
        self.blocks = [
            Block(variant, self._markers[template])
            for template in self.templates
            for variant in template.variants
            if (variant.width, variant.height) == size
        ]
        self.options = WeightedChoice(self.blocks)
        self.least = sum(template.min for template in self.templates)
        self.most = sum(template.max for template in self.templates)
        self.is_limited = any(template.is_limited for template in self.templates)
        self._richer: dict[tuple[int, int], WeightedChoice[Block]] = {}

    def richer(self, need: int, markers: int) -> WeightedChoice[Block]:
        """The blocks that have more than N markers for a need."""
        if (found := self._richer.get((need, markers))) is None:
            blocks = [block for block in self.blocks if block.markers[need] > markers]
            found = self._richer[need, markers] = WeightedChoice(blocks)
        return found

    def capacity(self, need: int, cells: int) -> int:
        """The most markers for a need that N cells can have."""
        markers = {template: counts[need] for template, counts in self._markers.items()}
        total = sum(template.min * markers[template] for template in markers)
        cells -= self.least
        for template in sorted(markers, key=markers.__getitem__, reverse=True):
            uses = min(template.max - template.min, cells)
            total, cells = total + uses * markers[template], cells - uses
        return total


class BlockPools(NamedTuple):
    """An arena's pools, in the order of `POOLS`."""

    spawn: BlockPool
    dead: BlockPool
    fallback: BlockPool
    normal: BlockPool
