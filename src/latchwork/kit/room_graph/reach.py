"""Where a player who holds certain items can go in one room."""

from collections import Counter
from collections.abc import Collection, Iterable

from latchwork.geometry import Point
from latchwork.graphs import reached
from latchwork.kit.held import Held
from latchwork.logic.requirements import may_be_met
from latchwork.movement.map_input import RoomInside


class RoomReach:
    """No route continues through a doorway or the `goal`. If `held` is None, every arc is open.

    Drawn locks count as open for a player who `has_keys`. Every level gives those.
    """

    def __init__(
        self,
        inside: RoomInside,
        held: Held | None,
        goal: Point | None = None,
        *,
        has_keys: bool = True,
    ) -> None:
        self.inside = inside
        self.goal = frozenset(inside.places(goal) if goal else ())
        self.doorways = frozenset(inside.doors)
        self._after: list[list[int]] = [[] for _ in range(inside.size)]
        self._before: list[list[int]] = [[] for _ in range(inside.size)]
        counts = Counter(held)
        for arc in inside.arcs:
            if (held is None or may_be_met(arc.needs, counts)) and (has_keys or not arc.key_cost):
                self._after[arc.source].append(arc.target)
                self._before[arc.target].append(arc.source)

    def ahead(self, places: Iterable[int]) -> set[int]:
        """The places that can be reached from these."""
        return _flood(places, self._after, self.doorways | self.goal)

    def behind(self, places: Iterable[int]) -> set[int]:
        """The places from which one of these can be reached."""
        return _flood(places, self._before, self.doorways | self.goal)

    def touches(self, places: Collection[int], tile: Point) -> bool:
        return any(place in places for place in self.inside.places(tile))

    def all_lead_to(self, places: set[int], ends: Iterable[int]) -> bool:
        """Whether one of the `ends` can be reached from each of the places within the room."""
        return places - self.doorways <= self.behind(ends)

    def goal_cuts_nothing_off(self, door: int) -> bool:
        """Whether nothing lies beyond the goal, for a player who comes in by this doorway."""
        entrance = [self.inside.doors[door]]
        return self.ahead(entrance) == _flood(entrance, self._after, self.doorways)


def _flood(sources: Iterable[int], neighbours: list[list[int]], ends: frozenset[int]) -> set[int]:
    """All that the sources lead to. The search stops at each of the `ends` that is no source."""
    first = set(sources)
    stops = ends - first
    return reached(first, lambda place: () if place in stops else neighbours[place])
