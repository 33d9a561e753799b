"""What a position in a level asks of its room."""

from typing import NamedTuple

from latchwork.kit import ORDINARY

ANY_AREA = ""


class Slot(NamedTuple):
    """A room that serves a `role` and has all the `tags`.

    `depth` is the least and the most doors that may lie between it and the start. `exits` is the
    number of doors that it opens. `None` means that the layout does not know yet. `area` is the
    name of the area that it lies in, `None` outside all areas, or `ANY_AREA` if not known.
    """

    role: str = ORDINARY
    tags: tuple[str, ...] = ()
    depth: tuple[int, int] | None = None
    exits: int | None = None
    area: str | None = ANY_AREA


class SlotCount(NamedTuple):
    """How many positions of one kind every level has, at `least` and at `most`."""

    slot: Slot
    least: int
    most: int
