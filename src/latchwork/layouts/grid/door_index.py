"""Every piece of a kit, indexed once so that a cell's choices are a few ANDs away.

A set of pieces is an integer with one bit for each, and so is a set of seams.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_

from latchwork.bitsets import each, indexes
from latchwork.kit import ORDINARY, Held, Kit, Template
from latchwork.kit.template import UNLIMITED, depth_bands
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS, SIDES, CellRoom, Seam, cell_rooms
from latchwork.placement.weighted_choice import WeightedChoice

_KEPT = 4096


class DoorIndex:
    """The pieces that serve `roles`, for a player who holds `held`."""

    def __init__(self, kit: Kit, roles: Iterable[str], size: tuple[int, int], held: Held) -> None:
        self.held = held
        self.pools = {role: kit.serving(role) for role in roles}
        self.templates = list(dict.fromkeys(t for pool in self.pools.values() for t in pool))
        self.pieces = [piece for t in self.templates for piece in cell_rooms(t, size, held)]
        self.of_template: defaultdict[Template, int] = defaultdict(int)
        for number, piece in enumerate(self.pieces):
            piece.bit = 1 << number
            self.of_template[piece.template] |= piece.bit
        self.of_role = {r: sum(self.of_template[t] for t in p) for r, p in self.pools.items()}
        self.ordinary = self.of_role[ORDINARY]
        self.starts, self.goals = self.of_role["start"], self.of_role["goal"]
        self.between = self.where(lambda piece: piece.template.role not in ("start", "goal"))
        self.wanted = {role: [t for t in pool if t.min] for role, pool in self.pools.items()}
        self.two_way = self.where(lambda piece: piece.lead is None and not piece.final)
        self.leading = [sum(p.bit for p in self.pieces if p.lead == side) for side in SIDES]
        """For each side, the pieces that have no way back from it."""
        self.final = self.where(lambda piece: piece.final)
        self.capped = self.where(lambda piece: piece.template.max < UNLIMITED)
        self.plentiful = self.ordinary & ~self.capped
        self.limited = bool(self.capped) or any(self.wanted.values())

        self.having: list[dict[int, int]] = [{} for _ in SIDES]
        """For each side and seam, the pieces that can make it."""
        self.toward: defaultdict[int | None, int] = defaultdict(int)
        """The seams that are one-way toward each side; and under `None`, the two-way ones."""
        self._index_seams()
        self.is_uniform = all(
            len(having) <= 1 and having.keys() <= {*each(self.toward[None])}
            for having in self.having
        )
        """Whether any two doors that face each other join, so that no cell constrains another."""
        self.is_free = self.is_uniform and not self.limited
        """Whether each cell can be filled with no thought of the others."""
        self.closing = [self._closing(sides) for sides in range(16)]
        """For each set of sides, the pieces that can have doors on those and on no others."""
        self.dead_ends = reduce(or_, (self.closing[sides] for sides in DEAD_ENDS))
        self.through = reduce(or_, (c for s, c in enumerate(self.closing) if s.bit_count() > 1))

        self.depths = depth_bands(self.templates)
        self._at_depth = [
            sum(self.of_template[t] for t in self.templates if t.suits_depth(depth))
            for depth in self.depths
        ]
        self.is_plain = len(self.depths) == 1 and all(p.bit & self.two_way for p in self.pieces)
        """Whether a cell's sides alone say which pieces suit it."""
        self.fills_any_cell = (
            self.is_plain and self.is_uniform and all(c & self.ordinary for c in self.closing[1:])
        )
        """Whether no cell can be such that only a special room fits it."""
        self.menu = lru_cache(_KEPT)(self._menu)
        self.beside = lru_cache(_KEPT)(self._beside)

    def where(self, suits: Callable[[CellRoom], object]) -> int:
        return sum(piece.bit for piece in self.pieces if suits(piece))

    def listed(self, pieces: int) -> list[CellRoom]:
        return [self.pieces[index] for index in indexes(pieces)]

    def at_depth(self, depth: int) -> int:
        return self._at_depth[bisect_right(self.depths, depth) - 1]

    def versatility(self, role: str) -> int:
        """For how many sets of sides a role has a room."""
        return sum(bool(closing & self.of_role[role]) for closing in self.closing)

    def _menu(self, pieces: int) -> WeightedChoice[CellRoom]:
        return WeightedChoice(self.listed(pieces))

    def _beside(self, pieces: int, side: int, seams: int) -> int:
        """The pieces that can lie on one side of any of these, joined by one of the `seams`."""
        found = 0
        for seam, having in self.having[side].items():
            if seam & seams and having & pieces:
                found |= self.having[side ^ 2][seam]
        return found

    def _index_seams(self) -> None:
        seams = dict.fromkeys(s for p in self.pieces for side in SIDES for s in p.own_seams(side))
        makers = {(side, seam): self._makers(side, seam) for seam in seams for side in SIDES}
        for number, seam in enumerate(seams):
            bit, ways = 1 << number, {gap.toward for gap in seam}
            self.toward[ways.pop() if len(ways) == 1 else None] |= bit
            for side in SIDES:
                if not (makers[side, seam] and makers[side ^ 2, seam]):
                    continue
                self.having[side][bit] = sum(piece.bit for piece in makers[side, seam])
                for piece in makers[side, seam]:
                    piece.seams[side] |= bit
                    piece.doorways[side][bit] = tuple(piece.gaps[side][gap] for gap in seam)

    def _makers(self, side: int, seam: Seam) -> Sequence[CellRoom]:
        return [
            piece
            for piece in self.pieces
            if all(gap in piece.gaps[side] for gap in seam)
            and (not piece.template.required or len(piece.gaps[side]) == len(seam))
        ]

    def _closing(self, sides: int) -> int:
        return self.where(
            lambda piece: all(
                piece.seams[side]
                if sides >> side & 1
                else not (piece.template.required and piece.gaps[side])
                for side in SIDES
            )
        )
