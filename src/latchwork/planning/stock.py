"""The items and switches that have been placed, and which places are best for more."""

from collections import Counter
from collections.abc import Callable, Iterable

from latchwork.planning.directions import Directions


def preferred(places: list[int], *tests: Callable[[int], object]) -> list[int]:
    """The places that pass each test in turn. A test that none would pass is skipped."""
    for test in tests:
        if len(places) > 1:
            places = list(filter(test, places)) or places
    return places


class Stock:
    """The `items` and `switches` by their places, and the `space` that is left in each place."""

    def __init__(self, directions: Directions) -> None:
        self.directions, self.graph = directions, directions.graph
        self.space = list(self.graph.holds)
        self.space[self.graph.goal] = 0
        self.items: list[tuple[int, str]] = []
        self.switches: list[tuple[int, str]] = []
        self.filled: set[int] = set()
        self.start_room = {self.graph.start, *self.graph.start_room}
        self._switch_names = directions.progression.switch_names
        self._placed = Counter[str]()
        self.drawn = Counter(
            (place, name)
            for name, homes in directions.homes.items()
            for place in dict.fromkeys(place for home in homes for place in home)
            for drawn in self.graph.gives.get(place, ())
            if drawn == name
        )
        """The copies that are drawn in their own homes, and that are not counted on yet."""

    def put(self, place: int, name: str) -> None:
        """Place a thing, unless one is drawn there."""
        self._placed[name] += 1
        self.filled.add(place)
        if self.drawn and self.drawn[place, name] > 0:
            self.drawn[place, name] -= 1
        else:
            (self.switches if name in self._switch_names else self.items).append((place, name))
            self.space[place] -= 1

    def available(self, name: str, places: Iterable[int]) -> list[int]:
        """Those of some places that can take the next copy of an item, given its homes."""
        homes = self.directions.homes.get(name)
        if not homes:
            return [place for place in places if self.space[place] > 0]
        home = set(homes[self._placed[name] % len(homes)])
        if drawn := {place for place in home if self.drawn[place, name] > 0}:
            return [place for place in places if place in drawn]
        # Where the goal is a whole room, that room can still hold a reward.
        goal = self.graph.goal
        if name in self.directions.progression.rewards and goal in home and self.graph.holds[goal]:
            return [goal]
        return [place for place in places if place in home and self.space[place] > 0]

    def best(self, places: list[int], *tests: Callable[[int], object]) -> list[int]:
        """Out of the start room, empty, with a `$`; and then by further `tests`."""
        for unwanted in (self.start_room, self.filled):
            places = [place for place in places if place not in unwanted] or places
        return preferred(places, self.graph.marked.__contains__, *tests)
