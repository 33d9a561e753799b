"""Counting the arenas that a recipe allows, without listing them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import comb

from latchwork.errors import BadInput, Fault
from latchwork.layouts.arena.layout import ArenaLayout
from latchwork.layouts.arena.mixes import Mix
from latchwork.layouts.arena.pools import Pool
from latchwork.layouts.layout import Layout

MAX_BLOCKS = 144
_DIGITS_SHOWN = 30


def count_arrangements(layout: Layout) -> int:
    """The ways to give each cell a block, turned and mirrored as it may be.

    They keep to the pools' shares, to `min` and `max`, and have markers for all the mobs.
    """
    if not isinstance(layout, ArenaLayout):
        raise BadInput(Fault("only an arena's arrangements can be counted", key="arena"))
    mixes, needs = {bill.mix for bill in layout.bills.values()}, layout.demand.needs
    total = _count(layout.pools, mixes)
    for number, need in enumerate(needs):
        if need.marker == "mob" and not (need.roles or need.tags):
            return total - _count(layout.pools, mixes, number, need.count, total.bit_length())
    return total


def census_line(layout: Layout) -> str | None:
    """The counts in words, if the layout is an arena of a size that can be counted."""
    if not isinstance(layout, ArenaLayout) or (layout.most_rooms or 0) > MAX_BLOCKS:
        return None
    fitting = count_arrangements(layout)
    blind = _count(layout.pools, set(layout.mixes.drawn.values()))
    line = f"{_spelt(fitting)} arrangement{'s' * (fitting != 1)} of blocks"
    return f"{line} ({_spelt(blind)} if no mobs had to fit)" if blind > fitting else line


def _count(
    pools: Sequence[Pool], mixes: Iterable[Mix], need: int = 0, below: int = 1, digit: int = 0
) -> int:
    """The arrangements of some mixes; with `digit`, those that have `below` so many markers.

    Counts by number of markers are the digits of one long integer, each `digit` bits wide. Then
    a block of three markers is a shift by three digits, and multiplying adds markers up.
    """
    total, keep = 0, (1 << below * digit) - 1 if digit else -1
    for mix in mixes:
        if (cells := sum(mix)) > MAX_BLOCKS:
            message = f"counting stops at the limit of {MAX_BLOCKS} blocks"
            raise BadInput(Fault(message, key="arena.blocks"))
        ways = 1
        for pool, count in zip(pools, mix, strict=True):
            ways = ways * comb(cells, count) * _fillings(pool, count, need, digit, keep) & keep
            cells -= count
        total += ways
    return sum(total >> n * digit & (1 << digit) - 1 for n in range(below)) if digit else total


def _fillings(pool: Pool, cells: int, need: int, digit: int, keep: int) -> int:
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
