"""Counting the arenas that a recipe allows, without listing them."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from math import comb

from latchwork.errors import BadInput, Fault
from latchwork.layouts.arena.block_rules import POOLS
from latchwork.layouts.arena.layout import ArenaLayout
from latchwork.layouts.arena.pool_counts import PoolCounts
from latchwork.layouts.arena.pools import Block, BlockPool
from latchwork.layouts.arena.settings import DEAD
from latchwork.layouts.layout import Layout
from latchwork.phrases import plural

MAX_BLOCKS = 144
_DIGITS_SHOWN = 30


def count_arrangements(layout: Layout) -> int:
    """The ways to give each cell a block, turned and mirrored as it may be.

    They keep to the pools' shares, to `min` and `max`, have markers for all the mobs, and have
    no lone dead block where its walls would seal off a part.
    """
    if not isinstance(layout, ArenaLayout):
        raise BadInput(Fault("only an arena's arrangements can be counted", key="arena"))
    cells = layout.most_rooms or 0
    if cells > MAX_BLOCKS:
        message = f"counting stops at the limit of {MAX_BLOCKS} blocks"
        raise BadInput(Fault(message, key="arena.blocks"))
    mixes, pools = {bill.mix for bill in layout.bills.values()}, layout.pools
    dead = pools[POOLS.index(DEAD)]
    places = {
        block: sum(not layout.is_sealed(block, cell) for cell in range(cells))
        for block in dead.blocks
        if not dead.owed or block.template in dead.owed
    }
    total = _count(pools, mixes, places)
    for number, need in enumerate(layout.demand.needs):
        if need.marker == "mob" and not (need.roles or need.tags):
            return total - _count(pools, mixes, places, number, need.count, total.bit_length())
    return total


def census_line(layout: Layout) -> str | None:
    """The counts in words, if the layout is an arena of a size that can be counted."""
    if not isinstance(layout, ArenaLayout) or (layout.most_rooms or 0) > MAX_BLOCKS:
        return None
    fitting = count_arrangements(layout)
    blind = _count(layout.pools, set(layout.mixes.drawn.values()))
    line = f"{_spelt(fitting)} {plural('arrangement', fitting)} of blocks"
    others = "with those that are sealed off or have too few markers"
    return f"{line} ({_spelt(blind)} {others})" if blind > fitting else line


def _count(
    pools: Sequence[BlockPool],
    mixes: Iterable[PoolCounts],
    places: Mapping[Block, int] | None = None,
    need: int = 0,
    below: int = 1,
    digit: int = 0,
) -> int:
    """The arrangements of some mixes; with `digit`, those that have `below` so many markers.

    `places` has the number of cells in which each block may be the only dead one.
    Counts by number of markers are the digits of one long integer, each `digit` bits wide. Then
    a block of three markers is a shift by three digits, and multiplying adds markers up.
    """
    total, keep = 0, (1 << below * digit) - 1 if digit else -1
    for mix in mixes:
        ways, rest = 1, mix
        if places and mix.dead == 1:
            ways = sum(n << (digit and block.worth[need] * digit) for block, n in places.items())
            rest = mix._replace(dead=0)
        cells = sum(rest)
        for pool, count in zip(pools, rest, strict=True):
            if count:
                ways = ways * comb(cells, count) * _fillings(pool, count, need, digit, keep) & keep
            cells -= count
        total += ways
    return sum(total >> n * digit & (1 << digit) - 1 for n in range(below)) if digit else total


def _fillings(pool: BlockPool, cells: int, need: int, digit: int, keep: int) -> int:
    """The ways to fill so many cells from a pool."""
    free, ways = 0, [1] + [0] * cells
    for template in pool.templates:
        blocks = [block for block in pool.blocks if block.template is template]
        shift = digit and blocks[0].worth[need] * digit
        least = pool.owed.get(template, 0)
        if not least and template.max >= cells:
            free += len(blocks) << shift
            continue
        ways = [
            sum(
                ways[filled - uses] * comb(filled, uses) * len(blocks) ** uses << shift * uses
                for uses in range(least, min(template.max, filled) + 1)
            )
            & keep
            for filled in range(cells + 1)
        ]
    total = 0
    for filled in range(cells + 1):
        total = (total * free + ways[filled] * comb(cells, filled)) & keep
    return total


def _spelt(number: int) -> str:
    return f"{number:,}" if number < 10**_DIGITS_SHOWN else f"about {Decimal(number):.3e}"
