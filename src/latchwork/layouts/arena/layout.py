"""The `arena` layout, stage by stage."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from latchwork.errors import BadInput, Fault, Impossible, Setback
from latchwork.geometry import STRAIGHT_STEPS
from latchwork.kit import ORDINARY, Kit
from latchwork.kit.lint import never_used
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arena.block_grid import BlockGrid
from latchwork.layouts.arena.block_rules import POOLS
from latchwork.layouts.arena.pool_counts import PoolCounts, PoolPlans
from latchwork.layouts.arena.pools import Block, BlockPool
from latchwork.layouts.arena.repair import repair
from latchwork.layouts.arena.settings import DEAD, Arena
from latchwork.layouts.arena.trial_runs import Bill, Rehearsal
from latchwork.layouts.arrangement import Arrangement, Placed, Thing
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.level.clearing import MAX_ROUTE_TILES
from latchwork.placement.level_rules import MaxRoute

MAX_TILES = 4_000_000
_KEPT = 64
_BLIND_ATTEMPTS = 4
"""After so many that could not be furnished, blocks are chosen with an eye to `clearance`."""


class ArenaLayout(Layout):
    name = "arena"
    exact = True

    def __init__(self, settings: Arena, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand, [MaxRoute(settings.max_route)] if settings.max_route else [])
        self.settings = settings
        columns, rows = settings.blocks
        self.most_rooms = cells = columns * rows
        self.budget = min(20_000 + 5000 * cells, 2_000_000)
        templates = [template for role in POOLS for template in kit.of_role(role)]
        if not templates:
            raise Impossible("every block is turned off, or has a role that [arena] does not have")
        width, height = size = common_size(templates, "the blocks of an arena")
        if cells * width * height > MAX_TILES:
            message = (
                f"{cells} blocks of {width}×{height} are past the limit of {MAX_TILES:,} tiles"
            )
            raise BadInput(Fault(message, key="arena.blocks"))
        self._cells = [(column, row) for row in range(rows) for column in range(columns)]
        self._corners = [(column * width, row * height) for column, row in self._cells]
        if settings.max_route and (columns * width + 2) * (rows * height + 2) > MAX_ROUTE_TILES:
            message = f"the arena is past the limit of a clearing route, {MAX_ROUTE_TILES:,} tiles"
            raise BadInput(Fault(message, key="arena.max_route"))
        self._inner_sides = [
            [(dx, dy) for dx, dy in STRAIGHT_STEPS if 0 <= x + dx < columns and 0 <= y + dy < rows]
            for x, y in self._cells
        ]
        self._depths = lru_cache(_KEPT)(self._steps_from)
        self._has_depths = any(t.min_depth or t.max_depth < UNLIMITED for t in templates)
        self.pools = [BlockPool(kit, role, size, demand.needs) for role in POOLS]
        self.mixes = PoolPlans(settings, self.pools, demand.needs)
        rehearsal = Rehearsal(kit, demand, self.mixes, self._lay)
        self.bills = {fall: rehearsal.bill(mix) for fall, mix in self.mixes.drawn.items()}
        mixes = [bill.mix for bill in self.bills.values()]
        self.most_by_role = dict(zip(POOLS, map(max, zip(*mixes, strict=True)), strict=True))

    def lint(self) -> Iterator[Fault]:
        for role, key in ((DEAD, "arena.dead is 0"), (ORDINARY, "the arena has no cell for it")):
            if not any(mix[POOLS.index(role)] for mix in self.mixes.drawn.values()):
                for template in self.kit.of_role(role):
                    yield never_used(template, key)
        for bill in self.bills.values():
            yield from (Fault(warning, warning=True, key="arena") for warning in bill.warnings)

    def arrange(self, attempt: Attempt) -> Arrangement:
        # Retries keep the seed's mix, or the mixes that fail more often would grow rare.
        chance = attempt.seeded.fork("mix")
        bill = self.bills[
            chance.happens(self.settings.second_spawn), chance.happens(self.mixes.dead % 1)
        ]
        if not attempt.number:
            attempt.chance = chance  # To begin a second stream costs as much as to draw the blocks.
        if bill.proven and attempt.budget < self.budget // 10:
            arrangement = structs.replace(bill.proven, warnings=bill.warnings)
        else:
            arrangement = self._lay(bill, attempt)
        if attempt.watch:
            for room in arrangement.rooms:
                attempt.watch("place", room, None)
        return arrangement

    def is_sealed(self, block: Block, cell: int) -> bool:
        """Whether a block's shut sides would cut it off, or cut a single row or column in two."""
        inner = self._inner_sides[cell]
        if 1 in self.settings.blocks:
            return not block.open_sides.issuperset(inner)
        return block.open_sides.isdisjoint(inner)

    def _lay(self, bill: Bill, attempt: Attempt) -> Arrangement:
        mix, cells = bill.mix, self._cells
        attempt.budget -= len(cells)
        field = BlockGrid(self.pools, mix, attempt.chance)
        # The encounter has no say until the arena is whole, or it would move blocks that hold it.
        is_whole = self._open_up(field, mix, attempt, keep_markers=False)
        if is_whole and field.enrich(self.demand.needs):
            self._open_up(field, mix, attempt, keep_markers=True)
        start, goal = field.ends()
        depths = self._depths(start.room)
        if self._has_depths:
            field.suit_depths(depths)
        if attempt.unfurnished >= _BLIND_ATTEMPTS and self.demand.clearance:
            self._keep_clear(field, start, depths)
        rooms = [
            Placed(block.variant, x, y, block.role, depth, None, cell)
            for block, (x, y), depth, cell in zip(
                field.blocks, self._corners, depths, cells, strict=True
            )
        ]
        return Arrangement(rooms, (), start, goal, (), bill.warnings)

    def _open_up(
        self, field: BlockGrid, mix: PoolCounts, attempt: Attempt, *, keep_markers: bool
    ) -> bool:
        """Whether all blocks now join, as far as can be told without the proof."""
        if mix.dead > 1:
            return repair(field, self.settings.blocks, attempt, keep_markers=keep_markers)
        if mix.dead:
            cell = field.pools.index(self.pools[1])
            if self.is_sealed(dead := field.blocks[cell], cell):
                name = dead.template.name
                raise Setback(f"the walls of {name} sealed off a part of the arena", room=name)
        return True

    def _steps_from(self, cell: int) -> list[int]:
        """A block's depth is the columns and rows between it and the start's."""
        column, row = self._cells[cell]
        return [abs(x - column) + abs(y - row) for x, y in self._cells]

    def _keep_clear(self, field: BlockGrid, start: Thing, depths: Sequence[int]) -> None:
        left, top = self._corners[start.room]
        offsets = [(x - left - start.x, y - top - start.y) for x, y in self._corners]
        movement, clearance = self.kit.movement, self.demand.clearance
        steps = max if movement.cuts_corners else sum

        def is_far(dx: int, dy: int) -> bool:
            return steps((abs(dx), abs(dy))) >= clearance

        for need in self.demand.needs:
            if need.is_for_mobs:
                field.keep_clear(need, offsets, depths, is_far)
