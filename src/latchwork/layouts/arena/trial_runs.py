"""Finding out, once for all seeds, which mixes can serve the encounter.

Counting markers is not enough: `clearance` and dead blocks can put them out of use. So each mix
is tried until an arena holds the encounter, and one that never does gives way to a substitute.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Impossible, Setback
from latchwork.kit import Kit
from latchwork.layouts.arena.pool_counts import PoolCounts, PoolPlans
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.layout import Attempt, Demand
from latchwork.placement.markers import Need, too_near

_BLOCKS_TRIED = 2400
_LEAST_TRIES = 12
_SUBSTITUTE_BUDGET = 10_000


class Bill(NamedTuple):
    """The mix to use for one that was drawn, what to warn of, and an arena that is known to do."""

    mix: PoolCounts
    warnings: tuple[str, ...] = ()
    proven: Arrangement | None = None


class Rehearsal:
    def __init__(
        self,
        kit: Kit,
        demand: Demand,
        mixes: PoolPlans,
        lay: Callable[[Bill, Attempt], Arrangement],
    ) -> None:
        self._kit, self._demand, self._mixes, self._lay = kit, demand, mixes, lay
        self._outcomes: dict[PoolCounts, Arrangement | str] = {}
        self._most_held: dict[Need, int] = {}
        self._was_sound = False

    def bill(self, drawn: PoolCounts) -> Bill:
        """Raises `Impossible` if no mix at all can serve."""
        why = self._mixes.objection(drawn) or self._outcome(drawn)
        if isinstance(why, Arrangement):
            return Bill(drawn, (), why)
        for mix in chain(self._mixes.substitutes(drawn), list(self._outcomes)):
            if isinstance(proven := self._outcome(mix), Arrangement):
                remedy = "the pools' shares are overridden"
                if mix.fallback:
                    remedy = "no choice of blocks can serve, so the fallback is used"
                    roomiest = self._mixes.roomiest() or drawn
                    why = self._mixes.objection(roomiest) or why
                return Bill(mix, (f"{remedy}: {why}; this arena has {mix}",), proven)
        if self._outcomes and not self._was_sound:
            return Bill(next(iter(self._outcomes)))  # Each seed will tell why the proof fails.
        raise Impossible(self._refusal(why))

    def _outcome(self, mix: PoolCounts) -> Arrangement | str:
        """An arena of a mix that holds the encounter, or else why there was none."""
        if mix not in self._outcomes:
            why, fewest_lacking = "", None
            for attempt in self._attempts(mix):
                try:
                    arrangement = self._lay(Bill(mix), attempt)
                    tile_map = TileMap(
                        self._kit, arrangement, self._demand.held, exact=True
                    ).proven()
                except Setback as setback:
                    why = why or f"with {mix}, {setback.cause}"
                    continue
                self._was_sound = True
                held = {need: self._held(tile_map, need) for need in self._demand.needs}
                need = max(held, key=lambda need: need.count - held[need], default=None)
                if need is None or held[need] >= need.count:
                    self._outcomes[mix] = arrangement
                    return arrangement
                self._most_held[need] = max(self._most_held.get(need, 0), held[need])
                if fewest_lacking is None or need.count - held[need] < fewest_lacking:
                    fewest_lacking = need.count - held[need]
                    why = f"{need.what}, but {mix} held at most {held[need]}{self._clear(need)}"
            self._outcomes[mix] = why
        return self._outcomes[mix]

    def _attempts(self, mix: PoolCounts) -> Iterator[Attempt]:
        """Mending is slow and substitutes may be dozens, so those that need it have a budget."""
        chance = Chance(f"arena/{tuple(mix)}")
        attempt = Attempt(0, chance, chance, _SUBSTITUTE_BUDGET)
        for number in range(max(_BLOCKS_TRIED // sum(mix), _LEAST_TRIES)):
            attempt.number = attempt.unfurnished = number
            yield attempt
            if attempt.budget <= 0 and mix.dead > 1 and mix not in self._mixes.drawn.values():
                return

    def _held(self, tile_map: TileMap, need: Need) -> int:
        """The markers that a need could use. Those on random tiles are all taken to appear."""
        rooms = {
            n: r
            for n, r in enumerate(tile_map.arrangement.rooms)
            if need.allows(r.variant.template, r.role)
        }
        markers = [m for m in tile_map.markers() if m.name == need.marker and m.room in rooms]
        clearance = self._demand.clearance if need.is_for_mobs else 0
        near = too_near(tile_map, markers, range(len(markers)), clearance)
        drawn = sum(spot.name == need.marker for r in rooms.values() for spot in r.variant.markers)
        most = sum(need.worth(room.variant.template, room.role) for room in rooms.values())
        return len(markers) - len(near) + most - drawn

    def _clear(self, need: Need) -> str:
        clearance = need.is_for_mobs and self._demand.clearance
        return f" that were {clearance} steps or more from the start" if clearance else ""

    def _refusal(self, why: str) -> str:
        mixes = self._mixes.possible()
        has_fallback = any(mix.fallback for mix in mixes)
        spare = "the fallback included" if has_fallback else "and there is no fallback"
        for number, need in enumerate(self._demand.needs if mixes else ()):
            if (most := max(self._mixes.capacity(mix, number) for mix in mixes)) < need.count:
                have = f"the blocks have at most {most} {need.marker} markers"
                return f"{need.what}, but {have}, {spare}"
        for need, most in self._most_held.items():
            return f"{need.what}, but the best blocks held {most}{self._clear(need)}, {spare}"
        return f"{why}; no other choice of blocks can serve, {spare}"
