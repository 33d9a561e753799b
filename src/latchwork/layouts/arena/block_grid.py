"""One arena's blocks, while they are being chosen."""

from collections import Counter
from collections.abc import Callable, Sequence

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.geometry import Point
from latchwork.kit import Template
from latchwork.layouts.arena.pool_counts import PoolCounts
from latchwork.layouts.arena.pools import Block, BlockPool
from latchwork.layouts.arrangement import Thing
from latchwork.placement.markers import Need
from latchwork.placement.weighted_choice import WeightedChoice

_DRAWS = 3

Suits = Callable[[Block], bool]


class BlockGrid:
    """`blocks` lie in reading order, and `pools` has the pool that each was drawn from."""

    def __init__(self, pools: Sequence[BlockPool], mix: PoolCounts, chance: Chance) -> None:
        self.chance = chance
        spawn, dead, fallback, normal = pools
        self.pools = [normal] * mix.normal
        for pool in [spawn] * mix.spawn + [dead] * mix.dead + [fallback] * mix.fallback:
            self.pools.insert(chance.below(len(self.pools) + 1), pool)
        self._uses: Counter[Template] | None = None
        """Of the blocks of the pools that have a `min` or a `max`."""
        self.blocks = [pool.menu.draw(chance) for pool in self.pools]
        for pool in pools:
            if pool.is_limited:
                self._keep_limits(pool)

    def redraw(self, cell: int, menu: WeightedChoice[Block], suits: Suits | None = None) -> bool:
        """Change a block for one of a menu that suits, unless `min` or `max` forbids it."""
        pool = self.pools[cell]
        if menu.choices and suits is None and not pool.is_limited:
            self.blocks[cell] = menu.draw(self.chance)
            return True
        old, uses = self.blocks[cell].template, self._uses if pool.is_limited else None
        is_owed = uses and uses[old] <= pool.owed.get(old, 0)

        def is_allowed(block: Block) -> bool:
            new = block.template
            is_free = not uses or new is old or (uses[new] < new.max and not is_owed)
            return is_free and (suits is None or suits(block))

        for _ in range(_DRAWS if menu.choices else 0):
            if is_allowed(block := menu.draw(self.chance)):
                break
        else:
            if not (left := list(filter(is_allowed, menu.choices))):
                return False
            block = WeightedChoice(left).draw(self.chance)
        if uses:
            uses[old] -= 1
            uses[block.template] += 1
        self.blocks[cell] = block
        return True

    def enrich(self, needs: Sequence[Need]) -> bool:
        """Change blocks for richer ones while a need lacks markers. Tells whether any lacked."""
        blocks, was_poor = self.blocks, False
        for number, need in enumerate(needs):
            lacking = need.count - sum([block.worth[number] for block in blocks])
            if lacking <= 0:
                continue
            cells, was_poor = self.chance.shuffled(range(len(blocks))), True
            for cell in cells:
                old = blocks[cell]
                richer = self.pools[cell].richer(number, old.worth[number])
                suits = self._sparing(needs[:number], old) if number else None
                if richer.choices and self.redraw(cell, richer, suits):
                    lacking -= blocks[cell].worth[number] - old.worth[number]
                    if lacking <= 0:
                        break
                    cells.append(cell)
        return was_poor

    def ends(self) -> tuple[Thing, Thing]:
        """The start and the goal, in different blocks if two have homes for them."""
        blocks, chance = self.blocks, self.chance
        hosts = [cell for cell, block in enumerate(blocks) if block.homes]
        if len(hosts) > 1:
            first, second = chance.sample(hosts, 2)
            start, goal = chance.pick(blocks[first].homes), chance.pick(blocks[second].homes)
        elif hosts and len((block := blocks[hosts[0]]).homes) > 1:
            first = second = hosts[0]
            start, goal = chance.sample(block.homes, 2)
        elif hosts and block.spare_tiles:
            first = second = hosts[0]
            start, goal = block.homes[0], chance.pick(block.spare_tiles)
        else:
            raise Setback("no block had tiles for both the start and the goal")
        return Thing("start", "start", first, *start), Thing("goal", "goal", second, *goal)

    def suit_depths(self, depths: Sequence[int]) -> None:
        """Change the blocks whose `depth` leaves out the place where they lie."""
        for cell, depth in enumerate(depths):
            block = self.blocks[cell]

            def suits(new: Block, depth: int = depth) -> bool:
                return new.template.suits_depth(depth) and not new.homes

            if block.template.suits_depth(depth):
                continue
            if block.homes or not self.redraw(cell, self.pools[cell].menu, suits):
                raise Setback(
                    f"{block.template.name} lay outside its `depth`, with no stand-in",
                    room=block.template.name,
                )

    def keep_clear(
        self,
        need: Need,
        offsets: Sequence[Point],
        depths: Sequence[int],
        is_far: Callable[[int, int], bool],
    ) -> None:
        """As `enrich`, but counting only the markers that are surely far enough from the start.

        `offsets` lead from the start to each block's top left.
        """

        def worth(block: Block, cell: int) -> int:
            dx, dy = offsets[cell]
            spots = block.variant.markers if need.allows(block.template, block.role) else ()
            return sum(s.name == need.marker and is_far(s.x + dx, s.y + dy) for s in spots)

        blocks = self.blocks
        lacking = need.count - sum(map(worth, blocks, range(len(blocks))))
        cells = self.chance.shuffled([cell for cell, b in enumerate(blocks) if not b.homes])
        for cell in cells:
            if lacking <= 0:
                return
            before = worth(blocks[cell], cell)

            def is_richer(new: Block, cell: int = cell, before: int = before) -> bool:
                return worth(new, cell) > before and new.template.suits_depth(depths[cell])

            if self.redraw(cell, self.pools[cell].menu, is_richer):
                lacking -= worth(blocks[cell], cell) - before
                cells.append(cell)

    def _sparing(self, met: Sequence[Need], old: Block) -> Suits:
        """Whether the needs that are met would stay so, with a new block in place of an old."""
        least = [
            need.count - sum(block.worth[number] for block in self.blocks) + old.worth[number]
            for number, need in enumerate(met)
        ]
        return lambda new: all(map(int.__le__, least, new.worth))

    def _keep_limits(self, pool: BlockPool) -> None:
        """Draw a pool's cells again in random order: the blocks that it owes, and then any."""
        uses = self._uses = self._uses or Counter()
        owed = [template for template, least in pool.owed.items() for _ in range(least)]
        for cell in self.chance.shuffled([n for n, p in enumerate(self.pools) if p is pool]):
            block = self.blocks[cell]
            if owed:
                template = owed.pop()
                block = self.chance.pick([b for b in pool.blocks if b.template is template])
            elif uses[block.template] >= block.template.max:
                left = [b for b in pool.blocks if uses[b.template] < b.template.max]
                block = WeightedChoice(left).draw(self.chance)
            uses[block.template] += 1
            self.blocks[cell] = block
