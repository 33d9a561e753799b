"""Counting the arenas that a recipe allows, without listing them.

A count is split by how many markers the arenas have. It is held as a polynomial, in which the
coefficient of x^n is the number of arenas with n markers. Multiplying two of these adds markers up.
"""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from math import comb

from latchwork.errors import BadInput, Fault
from latchwork.layouts.arena.layout import ArenaLayout
from latchwork.layouts.arena.pool_counts import PoolCounts
from latchwork.layouts.arena.pools import Block, BlockPool, BlockPools
from latchwork.layouts.layout import Layout
from latchwork.phrases import plural

MAX_BLOCKS = 144
_DIGITS_SHOWN = 30


class _Polynomials:
    """Polynomials of degree below `terms`, each packed in one integer so that `*` multiplies them.

    Each coefficient takes `width` bits. With no `need`, markers are not counted: x is 1.
    """

    def __init__(self, need: int | None = None, terms: int = 1, width: int = 0) -> None:
        self._need, self._terms, self._width = need, terms, width

    def term(self, coefficient: int, block: Block, uses: int = 1) -> int:
        """The coefficient, times x to the power of the markers in N uses of a block."""
        markers = 0 if self._need is None else block.markers[self._need] * uses
        return coefficient << (markers * self._width)

    def cut(self, polynomial: int) -> int:
        """Without the terms whose degree is too high."""
        if self._need is None:
            return polynomial
        return polynomial & ((1 << (self._terms * self._width)) - 1)

    def total(self, polynomial: int) -> int:
        """The sum of the coefficients."""
        if self._need is None:
            return polynomial
        coefficient = (1 << self._width) - 1
        return sum((polynomial >> (n * self._width)) & coefficient for n in range(self._terms))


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
    used, pools = set(layout.shares.first.values()), layout.pools
    places = {
        block: sum(not layout.is_sealed(block, cell) for cell in range(cells))
        for block in pools.dead.blocks
        if block.template.min or not pools.dead.least
    }
    total = _count(pools, used, places, _Polynomials())
    for number, need in enumerate(layout.demand.needs):
        if need.marker == "mob" and not (need.roles or need.tags):
            too_few = _Polynomials(number, need.count, total.bit_length())
            return total - _count(pools, used, places, too_few)
    return total


def count_note(layout: Layout) -> str | None:
    """The counts in words, if the layout is an arena of a size that can be counted."""
    if not isinstance(layout, ArenaLayout) or (layout.most_rooms or 0) > MAX_BLOCKS:
        return None
    fitting = count_arrangements(layout)
    every = _count(layout.pools, set(layout.shares.drawn.values()), {}, _Polynomials())
    line = f"{_in_words(fitting)} {plural('arrangement', fitting)} of blocks"
    others = "with those that are sealed off or have too few markers"
    return f"{line} ({_in_words(every)} {others})" if every > fitting else line


def _count(
    pools: BlockPools,
    choices: Iterable[PoolCounts],
    places: Mapping[Block, int],
    polynomials: _Polynomials,
) -> int:
    """`places` has the number of cells in which each block may be the only dead one."""
    total = 0
    for counts in choices:
        ways, rest = 1, counts
        if places and counts.dead == 1:
            ways = sum(polynomials.term(cells, block) for block, cells in places.items())
            rest = counts._replace(dead=0)
        cells = sum(rest)
        for pool, count in zip(pools, rest, strict=True):
            if count:
                fillings = _fillings(pool, count, polynomials)
                ways = polynomials.cut(ways * comb(cells, count) * fillings)
            cells -= count
        total += ways
    return polynomials.total(total)


def _fillings(pool: BlockPool, cells: int, polynomials: _Polynomials) -> int:
    """The ways to fill N cells from a pool."""
    unlimited = 0
    limited = [1] + [0] * cells
    """The ways to fill 0, 1, 2 and so on cells with the blocks that have a `min` or a `max`."""
    for template, blocks in pool.options.of_room.items():
        if not template.min and template.max >= cells:
            unlimited += polynomials.term(len(blocks), blocks[0])
            continue
        before, limited = limited, []
        for filled in range(cells + 1):
            ways = 0
            for uses in range(template.min, min(template.max, filled) + 1):
                own = comb(filled, uses) * len(blocks) ** uses
                ways += polynomials.term(before[filled - uses] * own, blocks[0], uses)
            limited.append(polynomials.cut(ways))
    total = 0
    for filled in range(cells + 1):
        total = polynomials.cut(total * unlimited + limited[filled] * comb(cells, filled))
    return total


def _in_words(number: int) -> str:
    return f"{number:,}" if number < 10**_DIGITS_SHOWN else f"about {Decimal(number):.3e}"
