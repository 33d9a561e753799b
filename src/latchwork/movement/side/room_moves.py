"""The moves in a cut, worked out once for all the levels that have it.

In most, the base body is enough: see `chambers`. For the others, see `move_parts`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct, structs

from latchwork.geometry import Point
from latchwork.logic.network import Arc, named_by
from latchwork.movement.side.chambers import chamber_moves
from latchwork.movement.side.cut_sheet import CutSheet, SheetCut
from latchwork.movement.side.move_parts import MoveParts, SureMoves
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.side.requirement_masks import NO_NEEDS
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.terrain import Movement, Terrain

NO_OUTLET = -1
_CUTS_ON_A_SHEET = 20

LedgeRows = dict[int, list[tuple[int, int]]]
"""For each row, the places at which a body stands in it, with their columns."""


class RoomMoves(Struct, frozen=True):
    """A cut's places, of which the first are its outlets, and the moves between them.

    `ledges` has rows for each height of body. `touched` has the places of the query tiles in
    mid-air. The player can stop at the first places, up to `rests`. If moves may be missing at some
    `unfit` outlets, or at `NO_OUTLET`, nothing else is filled in.
    """

    cut: RoomCut
    unfit: Collection[int] = ()
    size: int = 0
    rests: int = 0
    joins: Sequence[tuple[int, int]] = ()
    arcs: Sequence[Arc] = ()
    ledges: Mapping[int, LedgeRows] = {}
    touched: Mapping[Point, list[int]] = {}
    is_base_enough: bool = False
    named: Collection[str] = ()
    """The items and switches that some move needs."""
    paths: dict[object, list[Point]] = {}
    """The tiles of the moves that routes have used."""

    def places(self, x: int, y: int) -> list[int]:
        """The places from which a body touches a query tile, or covers a tile as it stands."""
        if (x, y) in self.touched:
            return self.touched[x, y]
        return [
            place
            for height, rows in self.ledges.items()
            for feet in range(y, y + height)
            for place, columns in rows.get(feet, ())
            if columns >> x & 1
        ]

    def standing(self, x: int, y: int, height: int) -> int | None:
        """The place of a body whose feet are on a tile, if it stands there."""
        ledges = self.ledges[height].get(y, ())
        return next((place for place, columns in ledges if columns >> x & 1), None)


def room_moves(
    cuts: Sequence[RoomCut], terrain: Sequence[Terrain], movement: Movement
) -> Iterator[RoomMoves]:
    """The moves of each cut. They do not depend on which others are charted with it."""
    for first in range(0, len(cuts), _CUTS_ON_A_SHEET):
        sheet = CutSheet(cuts[first : first + _CUTS_ON_A_SHEET], terrain, movement)
        nodes = sheet.graph.nodes
        for on in sheet.cuts:
            if on.is_closed and on.unfit:
                yield RoomMoves(on.cut, on.unfit)
            elif not on.is_closed or len(on.event_places) < len(on.cut.event_tiles):
                yield RoomMoves(on.cut, [NO_OUTLET])
            elif sure := chamber_moves(sheet, on):
                yield structs.replace(_placed(on, nodes, sure), is_base_enough=True)
            elif len(sheet.cuts) > 1:
                yield from room_moves([on.cut], terrain, movement)
            elif missing := (parts := MoveParts(on, sheet.graph)).missing():
                yield RoomMoves(
                    on.cut, {n for part in missing for n in part.outlets} or [NO_OUTLET]
                )
            else:
                yield _placed(on, nodes, parts.sure)


def _placed(on: SheetCut, nodes: NavNodes, sure: SureMoves) -> RoomMoves:
    """A query tile that takes something to touch gets a place beside that of the move."""
    (dx, dy), needs, size = on.corner, nodes.collision.requirement_bits.needs, on.size
    joins, arcs = [], list[Arc]()
    touched: dict[Point, list[int]] = {(x - dx, y - dy): [] for x, y in on.query_tiles}
    for source, exits in enumerate(sure):
        for target, choices in exits.items():
            is_free = choices == NO_NEEDS
            if not isinstance(target, int):
                touched[target[0] - dx, target[1] - dy].append(source if is_free else size)
                if not is_free:
                    arcs += Arc(source, size, needs(choices)), Arc(size, source)
                    size += 1
            elif not is_free or sure[target].get(source) != NO_NEEDS:
                arcs.append(Arc(source, target, needs(choices)))
            elif source < target:
                joins.append((source, target))
    ledges: dict[int, LedgeRows] = {}
    for (height, _), ledge_at in nodes.ledge_at.items():
        rows = ledges[height] = {}
        for number, place in on.places.items():
            y, row = nodes.all[number][:2]
            if ledge_at.item(y, row.bit_length() - 1) == number:
                rows.setdefault(y - dy, []).append((place, row >> dx))
    return RoomMoves(on.cut, (), size, on.size, joins, arcs, ledges, touched, named=named_by(arcs))
