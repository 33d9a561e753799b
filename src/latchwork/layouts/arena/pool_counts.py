"""How many blocks an arena takes from each pool, and what it takes if those cannot serve."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

from latchwork.errors import Failure, Impossible
from latchwork.layouts.arena.pools import BlockPools
from latchwork.layouts.arena.settings import Arena
from latchwork.phrases import listing, plural
from latchwork.placement.markers import Need

USUAL_DEAD = 0.5
_MOST_SUBSTITUTES = 8


class PoolCounts(NamedTuple):
    """The blocks from each pool, in the order of `POOLS`."""

    spawn: int
    dead: int
    fallback: int
    normal: int

    def __str__(self) -> str:
        parts = [f"{count} {name}" for name, count in self._asdict().items() if count]
        return f"{listing(parts)} {plural('block', sum(self))}"


class PoolShares:
    """The counts that the settings give, and those that may take their place.

    `dead_blocks_fit` says whether some cell can have a dead block that seals nothing off.
    """

    def __init__(
        self,
        settings: Arena,
        pools: BlockPools,
        needs: Sequence[Need],
        dead_blocks_fit: Callable[[], bool],
    ) -> None:
        self._pools, self._needs, self._dead_blocks_fit = pools, needs, cache(dead_blocks_fit)
        self._cells = cells = settings.blocks[0] * settings.blocks[1]
        usual = USUAL_DEAD if pools.dead.blocks else 0
        self.dead = dead = usual if settings.dead is None else settings.dead
        if int(dead) >= cells:
            raise Impossible(Failure("arena.all_dead", dead=dead, cells=cells))
        self._spawns = [1, 2] if settings.second_spawn else [1]
        self.drawn = {
            (second, extra): self._fitted(1 + second, int(dead) + extra)
            for second in _outcomes(settings.second_spawn)
            for extra in _outcomes(dead % 1)
        }
        """The counts for each outcome of the two draws: a second spawn, and one more dead block."""
        self.choices = cache(self._choices)
        self.first = {drawn: self._first(drawn) for drawn in self.drawn.values()}
        """The counts that a seed begins with: those that it drew, unless they cannot serve."""

    def objection(self, counts: PoolCounts) -> Failure | None:
        """Why no choice of blocks could have these counts and serve the encounter."""
        if failure := self._pool_objection(counts):
            return failure
        for number, need in enumerate(self._needs):
            if (most := self._capacity(counts, number)) < need.count:
                return Failure("arena.too_few_markers", need=need.what, counts=counts, most=most)
        return None

    def warning(self, drawn: PoolCounts, used: PoolCounts) -> str:
        """Why an arena has other counts than were drawn."""
        why = self.objection(drawn) or Failure("arena.not_furnished", counts=drawn)
        if not used.fallback:
            return str(Failure("arena.shares_overridden", why=why, counts=used))
        plain = [counts for counts in self._plain() if not self._pool_objection(counts)]
        if plain and self._needs:
            why = self.objection(max(plain, key=lambda counts: self._capacity(counts, 0))) or why
        return str(Failure("arena.fallback_used", why=why, counts=used))

    def _first(self, drawn: PoolCounts) -> PoolCounts:
        if not (why := self.objection(drawn)):
            return drawn
        if choices := self.choices(drawn):
            return choices[0]
        possible = [
            c for c in (*self._plain(), *self._with_fallback()) if not self._pool_objection(c)
        ]
        has_fallback = any(counts.fallback for counts in possible)
        fallback = "the fallback included" if has_fallback else "and there is no fallback"
        for number, need in enumerate(self._needs if possible else ()):
            if (most := max(self._capacity(counts, number) for counts in possible)) < need.count:
                facts = {"need": need.what, "most": most, "marker": need.marker}
                why = Failure("arena.markers_at_most", (), **facts)
                break
        raise Impossible(Failure("arena.no_choice", why=why, fallback=fallback))

    def _choices(self, drawn: PoolCounts) -> list[PoolCounts]:
        """The counts with no objection, nearest to those drawn first. A fallback comes last."""

        def distance(other: PoolCounts) -> tuple[int, int]:
            return other.fallback, abs(other.spawn - drawn.spawn) + abs(other.dead - drawn.dead)

        found = [] if self.objection(drawn) else [drawn]
        for family in (self._plain, self._with_fallback):
            sound = sorted((c for c in family() if not self.objection(c)), key=distance)
            # A large arena has thousands. Take some from all along the list, and the last.
            found += [*sound[:: len(sound) // _MOST_SUBSTITUTES + 1], *sound[-1:]]
        return list(dict.fromkeys(found))

    def _pool_objection(self, counts: PoolCounts) -> Failure | None:
        for name, pool, count in zip(PoolCounts._fields, self._pools, counts, strict=True):
            rooms = [template.name for template in pool.templates]
            if count and not pool.most:
                return Failure("arena.pool_is_empty", counts=counts, pool=name)
            if count > pool.most:
                return Failure("arena.above_max", rooms, counts=counts, most=pool.most)
            if count < pool.least:
                return Failure("arena.below_min", rooms, counts=counts, least=pool.least)
        if counts.dead and not self._dead_blocks_fit():
            rooms = [template.name for template in self._pools.dead.templates]
            return Failure("arena.always_sealed", rooms, counts=counts)
        return None

    def _capacity(self, counts: PoolCounts, need: int) -> int:
        return sum(pool.capacity(need, n) for pool, n in zip(self._pools, counts, strict=True))

    def _plain(self) -> Iterator[PoolCounts]:
        for spawn in self._spawns:
            for dead in range(min(ceil(self.dead), self._cells - spawn) + 1):
                yield PoolCounts(spawn, dead, 0, self._cells - spawn - dead)

    def _with_fallback(self) -> Iterator[PoolCounts]:
        for fallback in range(1, min(self._cells, self._pools.fallback.most) + 1):
            for spawn in (*self._spawns, 0):
                for dead in dict.fromkeys([ceil(self.dead), int(self.dead), 0]):
                    if (normal := self._cells - spawn - dead - fallback) >= 0:
                        yield PoolCounts(spawn, dead, fallback, normal)

    def _fitted(self, spawn: int, dead: int) -> PoolCounts:
        """A tiny arena has no cells for all that is drawn. The second spawn gives way first."""
        dead = min(dead, self._cells - 1)
        spawn = min(spawn, self._cells - dead)
        return PoolCounts(spawn, dead, 0, self._cells - spawn - dead)


def _outcomes(chance: float) -> list[bool]:
    return [False] * (chance < 1) + [True] * (chance > 0)
