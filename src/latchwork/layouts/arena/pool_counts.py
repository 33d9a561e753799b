"""How many blocks an arena takes from each pool."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from latchwork.errors import Impossible
from latchwork.layouts.arena.pools import BlockPool
from latchwork.layouts.arena.settings import Arena
from latchwork.phrases import listing, plural
from latchwork.placement.markers import Need

USUAL_DEAD = 0.5
_SUBSTITUTES = 16


class PoolCounts(NamedTuple):
    """The blocks from each pool, in the order of `POOLS`."""

    spawn: int
    dead: int
    fallback: int
    normal: int

    def __str__(self) -> str:
        parts = [f"{count} {name}" for name, count in self._asdict().items() if count]
        return f"{listing(parts)} {plural('block', sum(self))}"


class PoolPlans:
    """The mixes that the shares give, and those that may take their place."""

    def __init__(self, settings: Arena, pools: Sequence[BlockPool], needs: Sequence[Need]) -> None:
        self._pools, self._needs = pools, needs
        self._cells = cells = settings.blocks[0] * settings.blocks[1]
        usual = USUAL_DEAD if pools[1].blocks else 0
        self.dead = dead = usual if settings.dead is None else settings.dead
        if int(dead) >= cells:
            raise Impossible(f"arena.dead is {dead:g}, but one of {cells} blocks must be a spawn")
        self._spawns = [n for n, p in ((1, 1), (2, settings.second_spawn)) if p]
        self.drawn = {
            (second, extra): self._fitted(1 + second, int(dead) + extra)
            for second in _outcomes(settings.second_spawn)
            for extra in _outcomes(dead % 1)
        }
        """The mix for each fall of the two draws: a second spawn, and one more dead block."""

    def objection(self, mix: PoolCounts) -> str | None:
        """Why no choice of blocks could make a mix or serve the encounter, if that is plain."""
        for name, pool, count in zip(PoolCounts._fields, self._pools, mix, strict=True):
            if count > pool.most:
                why = f"`max` allows {pool.most}" if pool.most else "none is drawn"
                return f"{mix} cannot be had: of {name} blocks {why}"
            if count < pool.least:
                return f"{mix} cannot be had: of {name} blocks `min` asks for {pool.least}"
        for number, need in enumerate(self._needs):
            if (most := self.capacity(mix, number)) < need.count:
                return f"{need.what}, but {mix} can hold at most {most}"
        return None

    def capacity(self, mix: PoolCounts, need: int) -> int:
        return sum(pool.capacity(need, count) for pool, count in zip(self._pools, mix, strict=True))

    def substitutes(self, mix: PoolCounts) -> Iterator[PoolCounts]:
        """The mixes with no objection, nearest first, and those with a fallback last."""

        def distance(other: PoolCounts) -> tuple[int, int]:
            return other.fallback, abs(other.spawn - mix.spawn) + abs(other.dead - mix.dead)

        for family in (self._plain, self._with_fallback):
            sound = sorted((m for m in family() if not self.objection(m)), key=distance)
            # A large arena has thousands; take some from all along, and the last resort.
            yield from dict.fromkeys([*sound[:: len(sound) // _SUBSTITUTES + 1], *sound[-1:]])

    def possible(self) -> list[PoolCounts]:
        """Every mix that the pools can make, whatever the encounter."""
        return [
            mix
            for mix in (*self._plain(), *self._with_fallback())
            if all(p.least <= count <= p.most for p, count in zip(self._pools, mix, strict=True))
        ]

    def roomiest(self) -> PoolCounts | None:
        """The mix with no fallback that has the most markers for the first need."""
        plain = [mix for mix in self.possible() if not mix.fallback and self._needs]
        return max(plain, key=lambda mix: self.capacity(mix, 0), default=None)

    def _plain(self) -> Iterator[PoolCounts]:
        for spawn in self._spawns:
            for dead in range(min(ceil(self.dead), self._cells - spawn) + 1):
                yield PoolCounts(spawn, dead, 0, self._cells - spawn - dead)

    def _with_fallback(self) -> Iterator[PoolCounts]:
        for fallback in range(1, min(self._cells, self._pools[2].most) + 1):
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
