"""The core in its simplest form, for a layout that adds one room after another."""

from collections.abc import Iterator, Sequence

from latchwork.kit import ORDINARY, Template, Variant
from latchwork.placement.candidates import Candidates
from latchwork.placement.picker import Picker
from latchwork.placement.slot import Slot

_CHANCE_OF_A_MISSING_ROOM = 0.3


class RoomSupply:
    """Offers rooms by `weight`, within their `min`, `max`, `depth` and `apart`.

    Rooms are numbered from 0 as they are added, and the first is the start. `attempt` counts the
    earlier attempts, each of which makes a room with a `min` more urgent.
    """

    def __init__(self, candidates: Candidates, picker: Picker, attempt: int) -> None:
        self._candidates, self._picker, self._state = candidates, picker, picker.state
        self._urgency = _CHANCE_OF_A_MISSING_ROOM * (1 + attempt)
        self._rooms: list[Template] = []
        self._depths: list[int] = []

    def variants(
        self,
        role: str = ORDINARY,
        *,
        joined_to: Sequence[int] = (),
        tags: Sequence[str] = (),
        area: str | None = None,
    ) -> Iterator[Variant]:
        """The variants that the next room may be, best first. Stop at the one that fits."""
        at, chance = self._next_position(joined_to), self._picker.chance
        depth = self._candidates.band(self._depth(joined_to))
        options = self._candidates.variants(Slot(role, tuple(tags), (depth, depth), None, area))
        beside = [self._rooms[number] for number in joined_to]
        for room in self._state.missing():
            is_allowed = room in options.of_room and self._state.allows(room, at)
            if is_allowed and chance.happens(self._urgency):
                yield from chance.shuffled(options.of_room[room])
        tried = set()
        for variant in self._picker.every(options, at, beside):
            if variant.template not in tried:
                tried.add(variant.template)
                yield from chance.shuffled(options.of_room[variant.template])

    def add(self, variant: Variant, *, joined_to: Sequence[int] = ()) -> int:
        """Count a room as used, and give its number."""
        number = self._next_position(joined_to)
        self._state.put(number, variant.template)
        self._depths.append(self._depth(joined_to))
        self._rooms.append(variant.template)
        return number

    def undo(self) -> None:
        """Take back the last room that was added."""
        self._state.remove(len(self._rooms))
        del self._rooms[-1], self._depths[-1]
        self._state.remove(len(self._rooms))

    def _depth(self, joined_to: Sequence[int]) -> int:
        return min((self._depths[number] + 1 for number in joined_to), default=0)

    def _next_position(self, joined_to: Sequence[int]) -> int:
        number = len(self._rooms)
        self._state.remove(number)
        for other in joined_to:
            self._state.join(number, other)
        return number
