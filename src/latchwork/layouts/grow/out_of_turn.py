"""The rooms that are tried on an exit besides those whose turn it is."""

from collections.abc import Iterator, Sequence
from typing import Literal

from latchwork.kit import ORDINARY, Doorway, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.grow.entries import EntryList, RoomEntry
from latchwork.placement.picker import Picker

Effort = Literal["quick", "patient", "thorough", "smallest"]
"""Which rooms are tried on an exit. "quick" tries those whose turn it is. "patient" adds the
smallest shapes, and "thorough" some others too. "smallest" skips the turns, to leave space."""

_SMALLEST_SHAPES, _OTHER_SHAPES = 12, 24
_MISSING_ROOMS_TRIED, _ENTRIES_OF_A_MISSING_ROOM = 3, 12


def of_each_shape(
    picker: Picker,
    options: EntryList,
    at: tuple[int, int],
    beside: Sequence[Template],
    effort: Effort,
    door: Doorway,
) -> Iterator[RoomEntry]:
    """Rooms out of turn: the smallest first, and twins last."""
    shapes = options.by_shape[:_SMALLEST_SHAPES]
    if effort != "patient":
        others = options.by_shape[_SMALLEST_SHAPES:]
        shapes += picker.chance.sample(others, _OTHER_SHAPES)
    if door.slide and shapes:  # Such a door has a new place each time, and so is worth more tries.
        shapes *= 2 + 2 // len(shapes)
    twins: list[RoomEntry] = []
    for shape in shapes:
        entry = picker.substitute(shape, at, beside)
        if entry and entry.template in beside:
            twins.append(entry)
        elif entry:
            yield from picker.out_of_turn(entry)
    for entry in twins:
        yield from picker.out_of_turn(entry)


def missing(
    picker: Picker,
    options: EntryList,
    at: tuple[int, int],
    beside: Sequence[Template],
    role: str,
    rooms_left: int,
    attempt: int,
) -> Iterator[RoomEntry]:
    """Rooms with a `min` come first ever more often, as the level fills and attempts fail."""
    rooms = [template for template in picker.state.missing() if template.role == role]
    if not rooms:
        return
    if role == ORDINARY and all(template.max_depth == UNLIMITED for template in rooms):
        uses = sum(template.min - picker.state.uses[template] for template in rooms)
        if picker.chance.below(rooms_left) >= uses * (2 + attempt):
            return
    for template in picker.chance.sample(rooms, _MISSING_ROOMS_TRIED):
        is_needless_twin = template in beside and not attempt
        if not is_needless_twin and picker.state.allows(template, at):
            entries = options.of_room.get(template, ())
            yield from picker.chance.sample(entries, _ENTRIES_OF_A_MISSING_ROOM)
