"""Rooms that can take the place of one whose required exits could not all be used."""

from typing import NamedTuple

from latchwork.kit import Doorway, Template
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry, Use
from latchwork.placement.weighted_choice import WeightedChoice

_MOST_EXITS = 6

ExitPlace = tuple[int, int, str]
"""An exit as its neighbour sees it: where it lies from the entrance, and what it fits."""


class Replacement(NamedTuple):
    """A room to put (dx, dy) from the old one. `doors` has its doorway for each of the old's.

    One that `is_within` the old footprint fits whatever stands around it.
    """

    template: Template
    entry: RoomEntry
    dx: int
    dy: int
    doors: dict[Doorway, Doorway]
    is_within: bool


class Replacements:
    def __init__(self, index: EntryIndex) -> None:
        self.index = index
        self._by_exit: dict[tuple[str, str], dict[ExitPlace | None, list[RoomEntry]]] = {}
        self._found: dict[tuple[RoomEntry, str, int], WeightedChoice[Replacement]] = {}
        self._always: dict[tuple[RoomEntry, str, int], bool] = {}

    def of(self, entry: RoomEntry, role: str, used: int) -> WeightedChoice[Replacement]:
        """The rooms of a role that have the entry's entrance, and just the exits in `used`."""
        key = entry, role, used
        if (found := self._found.get(key)) is None:
            found = self._found[key] = WeightedChoice(self._find(entry, role, used))
        return found

    def always_exist(self, entry: RoomEntry, role: str, used: int) -> bool:
        """Whether the room can surely be closed once these exits are used, and any more."""
        key = entry, role, used
        if (answer := self._always.get(key)) is None:
            spare = [door.bit for door in entry.exits if not door.bit & used]
            must_stay = entry.template.min or entry.to_goal or role in ("start", "goal")
            answer = self._always[key] = not spare or (
                len(spare) <= _MOST_EXITS
                and not must_stay
                and any(map(_is_always_allowed, self.of(entry, role, used).choices))
                and all(self.always_exist(entry, role, used | bit) for bit in spare)
            )
        return answer

    def _find(self, old: RoomEntry, role: str, used: int) -> list[Replacement]:
        wanted = {place: door for place, door in _exit_places(old).items() if door.bit & used}
        found = []
        for new in self._having_exit(role, old.entrance.fit).get(next(iter(wanted), None), ()):
            exits = _exit_places(new)
            if exits.keys() == wanted.keys() or (exits.keys() > wanted.keys() and not new.must_use):
                dx, dy = old.entrance.x - new.entrance.x, old.entrance.y - new.entrance.y
                doors = {door: exits[place] for place, door in wanted.items()}
                is_within = old.variant.footprint.covers(new.variant.footprint, dx, dy)
                found.append(Replacement(new.template, new, dx, dy, doors, is_within))
        return found

    def _having_exit(self, role: str, fit: str) -> dict[ExitPlace | None, list[RoomEntry]]:
        """The entries that have each exit; and under `None`, those that can do without any."""
        if (role, fit) not in self._by_exit:
            having = self._by_exit[role, fit] = {}
            for entry in self.index.for_use(role, Use.TREE, fit):
                if not entry.template.anywhere:
                    for place in (*_exit_places(entry), *([] if entry.must_use else [None])):
                        having.setdefault(place, []).append(entry)
        return self._by_exit[role, fit]


def _is_always_allowed(replacement: Replacement) -> bool:
    template = replacement.template
    return replacement.is_within and not (template.is_limited or template.has_depth)


def _exit_places(entry: RoomEntry) -> dict[ExitPlace, Doorway]:
    x, y = entry.entrance.x, entry.entrance.y
    return {(door.x - x, door.y - y, door.fit): door for door in entry.exits}
