"""One arena's blocks, while they are being chosen."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from latchwork.errors import Failure, Setback
from latchwork.geometry import Point
from latchwork.layouts.arena.pool_counts import PoolCounts
from latchwork.layouts.arena.pools import Block, BlockPool, BlockPools
from latchwork.layouts.arrangement import Thing
from latchwork.placement.markers import Need, enrich
from latchwork.placement.picker import Picker
from latchwork.placement.weighted_choice import WeightedChoice

Suits = Callable[[Block], bool]


class BlockGrid:
    """`blocks` lie in reading order, and `pools` has the pool that each was drawn from.

    `touching` are the pairs of cells that lie side by side.
    """

    def __init__(
        self,
        pools: BlockPools,
        counts: PoolCounts,
        picker: Picker,
        touching: Iterable[tuple[int, int]],
    ) -> None:
        self._picker, self._state, self.chance = picker, picker.state, picker.chance
        spawn, dead, fallback, normal = pools
        self.pools = [normal] * counts.normal
        for pool in [spawn] * counts.spawn + [dead] * counts.dead + [fallback] * counts.fallback:
            self.pools.insert(self.chance.below(len(self.pools) + 1), pool)
        self.blocks = [pool.options.draw(self.chance) for pool in self.pools]
        for a, b in touching if self._state.records_doors else ():
            self._state.join(a, b)
        for pool in pools:
            if pool.is_limited:
                self._keep_limits(pool)

    def redraw(self, cell: int, options: WeightedChoice[Block], suits: Suits | None = None) -> bool:
        """Change a block for one of some options that suits, unless a room's limits forbid it."""
        if self._state.is_needed(cell):
            options = WeightedChoice(options.of_room.get(self.blocks[cell].template, ()))
        block = self._picker.substitute(options, cell)
        if block and suits and not suits(block):
            suiting = WeightedChoice(list(filter(suits, options.choices)))
            block = self._picker.substitute(suiting, cell)
        if block:
            self._put(cell, block)
        return block is not None

    def swap(self, a: int, b: int) -> None:
        """Exchange two blocks, unless that would bring either nearer to its twin than `apart`."""
        first, second = self.blocks[a], self.blocks[b]
        self._state.clear(a)
        self._state.clear(b)
        if self._state.allows(second.template, a) and self._state.allows(first.template, b):
            first, second = second, first
            self.pools[a], self.pools[b] = self.pools[b], self.pools[a]
        self._put(a, first)
        self._put(b, second)

    def add_markers(self, needs: Sequence[Need]) -> bool:
        """Change blocks for richer ones while a need lacks markers. True if any lacked."""
        were_few = False
        for number, need in enumerate(needs):
            if (lacking := need.count - sum([block.markers[number] for block in self.blocks])) > 0:
                were_few = True
                cells = self.chance.shuffled(range(len(self.blocks)))
                enrich(lacking, cells, partial(self._upgrade, needs, number))
        return were_few

    def add_far_markers(
        self,
        need: Need,
        offsets: Sequence[Point],
        depths: Sequence[int],
        is_far: Callable[[int, int], bool],
    ) -> None:
        """As `add_markers`, but counting only those that are surely far enough from the start.

        `offsets` lead from the start to each block's top left.
        """

        def count(block: Block, cell: int) -> int:
            dx, dy = offsets[cell]
            spots = block.variant.markers if need.allows(block.template, block.role) else ()
            return sum(s.name == need.marker and is_far(s.x + dx, s.y + dy) for s in spots)

        def upgrade(cell: int) -> int:
            before = count(self.blocks[cell], cell)
            self.redraw(
                cell,
                self.pools[cell].options,
                lambda new: count(new, cell) > before and new.template.suits_depth(depths[cell]),
            )
            return count(self.blocks[cell], cell) - before

        lacking = need.count - sum(map(count, self.blocks, range(len(self.blocks))))
        cells = [cell for cell, block in enumerate(self.blocks) if not block.end_tiles]
        enrich(lacking, self.chance.shuffled(cells), upgrade)

    def ends(self) -> tuple[Thing, Thing]:
        """The start and the goal, in different blocks if two have tiles for them."""
        blocks, chance = self.blocks, self.chance
        cells = [cell for cell, block in enumerate(blocks) if block.end_tiles]
        if len(cells) > 1:
            first, second = chance.sample(cells, 2)
            start = chance.pick(blocks[first].end_tiles)
            goal = chance.pick(blocks[second].end_tiles)
        elif cells and len(blocks[cells[0]].end_tiles) > 1:
            first = second = cells[0]
            start, goal = chance.sample(blocks[first].end_tiles, 2)
        elif cells and blocks[cells[0]].goal_tiles:
            first = second = cells[0]
            start, goal = blocks[first].end_tiles[0], chance.pick(blocks[first].goal_tiles)
        else:
            raise Setback(Failure("arena.no_ends", [block.template.name for block in blocks]))
        return Thing("start", "start", first, *start), Thing("goal", "goal", second, *goal)

    def suit_depths(self, depths: Sequence[int]) -> None:
        """Change the blocks whose `depth` leaves out the place where they lie."""

        def suits(depth: int, new: Block) -> bool:
            return new.template.suits_depth(depth) and not new.end_tiles

        for cell, depth in enumerate(depths):
            block, options = self.blocks[cell], self.pools[cell].options
            if block.template.suits_depth(depth):
                continue
            if block.end_tiles or not self.redraw(cell, options, partial(suits, depth)):
                raise Setback(Failure("room.outside_depth", [block.template.name]))

    def _put(self, cell: int, block: Block) -> None:
        self.blocks[cell] = block
        self._state.put(cell, block.template)

    def _upgrade(self, needs: Sequence[Need], number: int, cell: int) -> int:
        """Change a block for one with more markers for a need, if the earlier needs stay met."""
        old = self.blocks[cell]
        least = [
            need.count - sum(block.markers[earlier] for block in self.blocks) + old.markers[earlier]
            for earlier, need in enumerate(needs[:number])
        ]

        def keeps_earlier(new: Block) -> bool:
            return all(count >= lowest for count, lowest in zip(new.markers, least, strict=False))

        richer = self.pools[cell].richer(number, old.markers[number])
        self.redraw(cell, richer, keeps_earlier if least else None)
        return self.blocks[cell].markers[number] - old.markers[number]

    def _keep_limits(self, pool: BlockPool) -> None:
        """Draw a pool's cells again in random order: first the blocks that a `min` asks for."""
        cells = self.chance.shuffled([n for n, own in enumerate(self.pools) if own is pool])
        for template in (t for t in pool.templates for _ in range(t.min)):
            cell = next((cell for cell in cells if self._state.allows(template, cell)), None)
            if cell is None:
                raise Setback(Failure("arena.no_block_allowed", [template.name]))
            cells.remove(cell)
            self._put(cell, self.chance.pick(pool.options.of_room[template]))
        # In reading order a cell has few filled neighbours, so `apart` leaves it the most choice.
        for cell in sorted(cells) if self._state.records_doors else cells:
            if not self.redraw(cell, pool.options):
                raise Setback(Failure("arena.no_block_allowed", [t.name for t in pool.templates]))
