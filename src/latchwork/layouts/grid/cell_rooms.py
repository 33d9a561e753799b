"""The ways in which one room can fill a cell.

Sides are numbered clockwise from north, so `side ^ 2` is the opposite one, and a set of sides
is four bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from latchwork.geometry import DIRECTIONS
from latchwork.kit import Doorway, Held, Template, Variant

SIDES = range(4)
DEAD_ENDS = (1, 2, 4, 8)
"""The sets of one side."""


class CellDoor(NamedTuple):
    """A door as both of its rooms see it. A one-way door leads `toward` a side."""

    upright: bool
    offset: int
    width: int
    kind: str
    toward: int | None


Seam = tuple[CellDoor, ...]
"""The doors between two cells: one, unless a room requires several in one wall."""


class CellRoom:
    """A variant with doorways that all lead to one another inside it.

    A room whose doors are cut off from each other makes several pieces. A piece with a `lead` has
    no way back from the door on that side, and so serves only on the route to the goal. A piece
    that is `final` has no way out at all, and serves only as the goal.
    """

    def __init__(
        self,
        variant: Variant,
        doors: Sequence[Doorway],
        lead: int | None = None,
        final: bool = False,
    ) -> None:
        self.variant, self.template = variant, variant.template
        self.doors, self.lead, self.final = doors, lead, final
        self.gaps: list[dict[CellDoor, Doorway]] = [{} for _ in SIDES]
        for door in doors:
            side = DIRECTIONS.index(door.side)
            self.gaps[side] |= {_gap(opening, side): opening for opening in door.openings}
        self.bit = 0
        """Its place in a index's sets of pieces."""
        self.seams = [0, 0, 0, 0]
        """For each side, the set of a index's seams that it can make."""
        self.doorways: list[dict[int, tuple[Doorway, ...]]] = [{} for _ in SIDES]
        """For each side and each of those seams, the doorways to open."""

    def own_seams(self, side: int) -> list[Seam]:
        gaps = self.gaps[side]
        if self.template.required and gaps:
            return [tuple(sorted(gaps, key=lambda gap: gap.offset))]
        return [(gap,) for gap in gaps]


def cell_rooms(template: Template, size: tuple[int, int], held: Held) -> Iterator[CellRoom]:
    visits = template.routes(held).visits
    for variant in template.variants:
        if (variant.width, variant.height) != size:
            continue
        doors = [d for d in variant.doors if visits[d.index].usable and _is_on_edge(d, variant)]
        safe = [door for door in doors if visits[door.index].safe]
        found = [CellRoom(variant, group) for group in _groups(safe, template, held)]
        for door in doors:
            visit = visits[door.index]
            for lead in (other for other in safe if other.index in visit.onward):
                if lead.side != door.side:
                    beside = (d for d in doors if d.index in visit.exits and d.side != lead.side)
                    found.append(
                        CellRoom(variant, [door, lead, *beside], DIRECTIONS.index(lead.side))
                    )
            if not visit.safe:
                found.append(CellRoom(variant, [door], final=True))
        every = len(variant.doors) + template.blocked_doors
        yield from (piece for piece in found if not template.required or len(piece.doors) == every)


def _groups(doors: Sequence[Doorway], template: Template, held: Held) -> Iterable[list[Doorway]]:
    """The sets of doorways within which each leads to each, and back."""
    exits = [set(visit.exits) for visit in template.routes(held).visits]
    groups: list[list[Doorway]] = []
    for first in doors:
        if not any(first in group for group in groups):
            group = [first]
            for door in doors:
                if all(
                    door.index in exits[d.index] and d.index in exits[door.index] for d in group
                ):
                    group.append(door)
            groups.append(group)
    return groups


def _is_on_edge(door: Doorway, variant: Variant) -> bool:
    """Whether it touches the next cell, as a door in a notch of the outline does not."""
    away = (door.y, variant.width - 1 - door.x, variant.height - 1 - door.y, door.x)
    return not away[DIRECTIONS.index(door.side)]


def _gap(door: Doorway, side: int) -> CellDoor:
    toward = {"both": None, "out": side, "in": side ^ 2}[door.passage]
    return CellDoor(bool(side & 1), door.y if side & 1 else door.x, door.width, door.kind, toward)
