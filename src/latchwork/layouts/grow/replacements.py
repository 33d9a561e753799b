"""Rooms that can take the place of one whose required exits could not all be used."""

from typing import NamedTuple

from latchwork.kit import Doorway, Template
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry, Use
from latchwork.placement.weighted_choice import WeightedChoice

_MOST_EXITS = 6

End = tuple[int, int, str]
"""An exit as its neighbour sees it: where it lies from the entrance, and what it fits."""


class Replacement(NamedTuple):
    """A room to put (dx, dy) from the old one. `doors` has its doorway for each of the old's.

    A `snug` one lies within the old footprint, and so fits whatever stands around it.
    """

    template: Template
    offer: RoomEntry
    dx: int
    dy: int
    doors: dict[Doorway, Doorway]
    snug: bool


class Replacements:
    def __init__(self, index: EntryIndex) -> None:
        self._index = index
        self._by_end: dict[tuple[str, str], dict[End | None, list[RoomEntry]]] = {}
        self._menus: dict[tuple[RoomEntry, str, int], WeightedChoice[Replacement]] = {}
        self._sure: dict[tuple[RoomEntry, str, int], bool] = {}

    def menu(self, offer: RoomEntry, role: str, used: int) -> WeightedChoice[Replacement]:
        """The rooms of a role that have the offer's entrance and just the exits in `used`."""
        key = offer, role, used
        menu = self._menus.get(key)
        if menu is None:
            menu = self._menus[key] = WeightedChoice(self._find(offer, role, used))
        return menu

    def suffice(self, offer: RoomEntry, role: str, used: int) -> bool:
        """Whether the room can surely be closed once these exits are used, and whichever more."""
        sure = self._sure.get((offer, role, used))
        if sure is None:
            spare = [door.bit for door in offer.exits if not door.bit & used]
            sure = self._sure[offer, role, used] = not spare or (
                len(spare) <= _MOST_EXITS
                and not (offer.template.min or offer.lead or role in ("start", "goal"))
                and any(
                    s.snug and not s.offer.limited for s in self.menu(offer, role, used).choices
                )
                and all(self.suffice(offer, role, used | bit) for bit in spare)
            )
        return sure

    def _find(self, old: RoomEntry, role: str, used: int) -> list[Replacement]:
        wanted = {end: door for end, door in _ends(old).items() if door.bit & used}
        found = []
        for new in self._by_exit(role, old.entrance.fit).get(next(iter(wanted), None), ()):
            ends = _ends(new)
            if ends.keys() == wanted.keys() or (ends.keys() > wanted.keys() and not new.must_use):
                dx, dy = old.entrance.x - new.entrance.x, old.entrance.y - new.entrance.y
                doors = {door: ends[end] for end, door in wanted.items()}
                snug = old.variant.footprint.covers(new.variant.footprint, dx, dy)
                found.append(Replacement(new.template, new, dx, dy, doors, snug))
        return found

    def _by_exit(self, role: str, fit: str) -> dict[End | None, list[RoomEntry]]:
        """The offers that have each end; and under `None`, those that can do without any."""
        if (role, fit) not in self._by_end:
            found = self._by_end[role, fit] = {}
            for offer in self._index.offers(role, Use.TREE, fit):
                if not offer.template.anywhere:
                    for end in (*_ends(offer), *([] if offer.must_use else [None])):
                        found.setdefault(end, []).append(offer)
        return self._by_end[role, fit]


def _ends(offer: RoomEntry) -> dict[End, Doorway]:
    x, y = offer.entrance.x, offer.entrance.y
    return {(door.x - x, door.y - y, door.fit): door for door in offer.exits}
