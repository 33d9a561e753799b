"""The `arena` layout, step by step."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from latchwork.errors import BadInput, Failure, Fault, Impossible, Setback
from latchwork.geometry import STRAIGHT_STEPS
from latchwork.kit import ORDINARY, Kit
from latchwork.kit.block_edges import neighbours
from latchwork.kit.lint import never_used
from latchwork.layouts.arena.block_grid import BlockGrid
from latchwork.layouts.arena.block_rules import POOLS
from latchwork.layouts.arena.pool_counts import PoolCounts, PoolShares
from latchwork.layouts.arena.pools import Block, BlockPool, BlockPools
from latchwork.layouts.arena.repair import repair
from latchwork.layouts.arena.settings import DEAD, Arena
from latchwork.layouts.arrangement import Arrangement, Placed, Thing
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.level.clearing import MAX_ROUTE_TILES
from latchwork.placement.level_rules import MaxRoute
from latchwork.placement.picker import Picker

MAX_TILES = 4_000_000
_KEPT = 64
_WORK_FOR_A_BLOCK, _WORK_FOR_A_FAR_MARKER_SEARCH = 2, 20
_ATTEMPTS_BEFORE_CLEARANCE = 4
"""After N that lacked markers, blocks are chosen for their markers beyond `clearance`."""
_BLOCKS_BEFORE_OTHER_COUNTS, _LEAST_ATTEMPTS = 600, 8
"""After N blocks in arenas that lacked markers, other pool counts are tried."""
_ATTEMPTS_AT_OTHER_COUNTS = 8


class ArenaLayout(Layout):
    name = "arena"
    exact = True
    strict_roles = POOLS

    def __init__(self, settings: Arena, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand, [MaxRoute(settings.max_route)] if settings.max_route else [])
        self.settings = settings
        columns, rows = settings.blocks
        self.most_rooms = cells = columns * rows
        self.budget = min(100_000 + 5000 * cells, 2_000_000)
        templates = [template for role in POOLS for template in kit.of_role(role)]
        if not templates:
            raise Impossible(Failure("arena.no_blocks"))
        width, height = size = common_size(templates, "the blocks of an arena")
        _check_size(settings, width, height)
        self._cells = [(column, row) for row in range(rows) for column in range(columns)]
        self._corners = [(column * width, row * height) for column, row in self._cells]
        self._inner_sides = [
            [(dx, dy) for dx, dy in STRAIGHT_STEPS if 0 <= x + dx < columns and 0 <= y + dy < rows]
            for x, y in self._cells
        ]
        self._depths = lru_cache(_KEPT)(self._steps_from)
        self._has_depths = any(template.has_depth for template in templates)
        pools = (BlockPool(self.candidates, role, size, demand.needs) for role in POOLS)
        self.pools = BlockPools(*pools)
        self.shares = PoolShares(settings, self.pools, demand.needs, self._dead_blocks_fit)
        self.most_by_role = dict.fromkeys(POOLS, cells)

    def lint(self) -> Iterator[Fault]:
        every = [*self.shares.drawn.values(), *self.shares.first.values()]
        if not any(counts.dead for counts in every):
            yield from (never_used(t, Failure("arena.no_dead")) for t in self.kit.of_role(DEAD))
        if not any(counts.normal for counts in every):
            yield from (never_used(t, Failure("arena.no_cell")) for t in self.kit.of_role(ORDINARY))
        for counts, first in self.shares.first.items():
            if first != counts:
                yield Fault(self.shares.warning(counts, first), warning=True, key="arena")

    def arrange(self, attempt: Attempt) -> Arrangement:
        drawn, counts = self._counts(attempt)
        attempt.budget -= _WORK_FOR_A_BLOCK * len(self._cells)
        picker = Picker(attempt.chance, self.candidates.new_state())
        grid = BlockGrid(self.pools, counts, picker, self._touching)
        # The encounter has no say until the arena is whole, or it would move blocks that hold it.
        is_whole = self._open_up(grid, counts, attempt, keep_markers=False)
        if is_whole and grid.add_markers(self.demand.needs):
            self._open_up(grid, counts, attempt, keep_markers=True)
        start, goal = grid.ends()
        depths = self._depths(start.room)
        if self._has_depths:
            grid.suit_depths(depths)
        if attempt.unfurnished >= _ATTEMPTS_BEFORE_CLEARANCE and self.demand.clearance:
            attempt.budget -= _WORK_FOR_A_FAR_MARKER_SEARCH * len(self._cells)
            self._keep_clearance(grid, start, depths)
        places = zip(grid.blocks, self._corners, depths, self._cells, strict=True)
        rooms = [
            Placed(block.variant, x, y, block.role, depth, None, cell)
            for block, (x, y), depth, cell in places
        ]
        if attempt.watch:
            for room in rooms:
                attempt.watch("place", room, None)
        warnings = () if counts == drawn else (self.shares.warning(drawn, counts),)
        return Arrangement(rooms, (), start, goal, (), warnings)

    def is_sealed(self, block: Block, cell: int) -> bool:
        """Whether a block's shut sides would cut it off, or cut a single row or column in two."""
        inner = self._inner_sides[cell]
        if 1 in self.settings.blocks:
            return not block.open_sides.issuperset(inner)
        return block.open_sides.isdisjoint(inner)

    def _counts(self, attempt: Attempt) -> tuple[PoolCounts, PoolCounts]:
        """The counts that the seed drew, and those to use in this attempt."""
        # Retries keep the seed's draw, or the counts that fail more often would grow rare.
        happens, shares = attempt.seeded.fork("counts").happens, self.shares
        drawn = shares.drawn[happens(self.settings.second_spawn), happens(shares.dead % 1)]
        patience = max(_BLOCKS_BEFORE_OTHER_COUNTS // len(self._cells), _LEAST_ATTEMPTS)
        if attempt.unfurnished < patience:
            return drawn, shares.first[drawn]
        choices = shares.choices(drawn)
        turn = 1 + (attempt.unfurnished - patience) // _ATTEMPTS_AT_OTHER_COUNTS
        return drawn, choices[turn % len(choices)]

    @cached_property
    def _touching(self) -> list[tuple[int, int]]:
        return [(a, b) for a, _, b, _ in neighbours(*self.settings.blocks, False)]

    def _dead_blocks_fit(self) -> bool:
        blocks, cells = self.pools.dead.blocks, range(len(self._cells))
        return not all(self.is_sealed(block, cell) for cell in cells for block in blocks)

    def _open_up(
        self, grid: BlockGrid, counts: PoolCounts, attempt: Attempt, *, keep_markers: bool
    ) -> bool:
        """Whether all blocks now join, as far as can be known without the proof."""
        if counts.dead > 1:
            return repair(grid, self.settings.blocks, attempt, keep_markers=keep_markers)
        if counts.dead:
            cell = grid.pools.index(self.pools.dead)
            if self.is_sealed(grid.blocks[cell], cell):
                raise Setback(Failure("arena.sealed", [grid.blocks[cell].template.name]))
        return True

    def _steps_from(self, cell: int) -> list[int]:
        """A block's depth is the columns and rows between it and the start's."""
        column, row = self._cells[cell]
        return [abs(x - column) + abs(y - row) for x, y in self._cells]

    def _keep_clearance(self, grid: BlockGrid, start: Thing, depths: Sequence[int]) -> None:
        left, top = self._corners[start.room]
        offsets = [(x - left - start.x, y - top - start.y) for x, y in self._corners]
        steps = max if self.kit.movement.cuts_corners else sum

        def is_far(dx: int, dy: int) -> bool:
            return steps((abs(dx), abs(dy))) >= self.demand.clearance

        for need in self.demand.needs:
            if need.is_for_mobs:
                grid.add_far_markers(need, offsets, depths, is_far)


def _check_size(settings: Arena, width: int, height: int) -> None:
    columns, rows = settings.blocks
    if columns * rows * width * height > MAX_TILES:
        blocks = f"{columns * rows} blocks of {width}×{height}"
        message = f"{blocks} are past the limit of {MAX_TILES:,} tiles"
        raise BadInput(Fault(message, key="arena.blocks"))
    if settings.max_route and (columns * width + 2) * (rows * height + 2) > MAX_ROUTE_TILES:
        message = f"the arena is past the limit of a clearing route, {MAX_ROUTE_TILES:,} tiles"
        raise BadInput(Fault(message, key="arena.max_route"))
