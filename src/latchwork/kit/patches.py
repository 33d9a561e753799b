"""The patches of a room that are left to chance. A random tile is a patch of one tile."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.kit.legend import Meaning


class Piece(Struct, frozen=True, eq=False):
    """What may fill a patch: some `tiles`, and `patches` of its own, counted from its top left.

    One that is a chunk has its `number` among those of its name, and may be mirrored.
    """

    tiles: tuple[tuple[Point, Meaning], ...]
    patches: "tuple[Patch, ...]" = ()
    number: int = 0
    mirror: bool = False


class Pieces(Struct, frozen=True, eq=False, dict=True):
    """All that may fill a patch, with running totals of their weights. Chunks have a `name`."""

    all: tuple[Piece, ...]
    totals: Sequence[float]
    most_open: Piece
    name: str | None = None
    size: Point = (1, 1)

    def drawn(self, chance: Chance) -> Piece:
        return self.all[chance.weighted(self.totals)]

    @cached_property
    def weights(self) -> list[float]:
        return [total - before for before, total in pairwise([0, *self.totals])]

    @cached_property
    def possible(self) -> dict[Point, tuple[Meaning, ...]]:
        """What each tile may become."""
        found: dict[Point, dict[Meaning, None]] = {}
        for piece in self.all:
            for tile, meaning in piece.tiles:
                found.setdefault(tile, {})[meaning] = None
            for inner, left, top in piece.patches:
                for (x, y), meanings in inner.possible.items():
                    found.setdefault((left + x, top + y), {}).update(dict.fromkeys(meanings))
        return {tile: tuple(meanings) for tile, meanings in found.items()}

    @cached_property
    def most_marked(self) -> dict[str, list[Point]]:
        """For each marker, its tiles in the roll that has the most."""
        best: dict[str, list[Point]] = {}
        for piece in self.all:
            for name, tiles in most_marked(piece.tiles, piece.patches).items():
                best[name] = max(best.get(name, []), tiles, key=len)
        return best

    @cached_property
    def depth(self) -> int:
        """How many chunks may lie one inside another here."""
        inner = (patch.pieces.depth for piece in self.all for patch in piece.patches)
        return bool(self.name) + max(inner, default=0)


class Patch(NamedTuple):
    """A rectangle with its top left at (x, y), which becomes one of some `pieces`."""

    pieces: Pieces
    x: int
    y: int


Roll = tuple[tuple[Patch, Piece], ...]
"""What some patches became, and then the patches inside those. All are counted from one corner."""


def random_tile(meaning: Meaning) -> Pieces:
    """Its most open piece has the terrain that layouts count on, and if possible no pickup."""
    pieces = tuple(Piece((((0, 0), option),)) for option in meaning.options)
    ranks = [(option.terrain != meaning.terrain, bool(option.pickup)) for option in meaning.options]
    return Pieces(pieces, meaning.totals, pieces[ranks.index(min(ranks))])


def roll_of(
    patches: Iterable[Patch], pick: Callable[[Patch], Piece], given: Mapping[Patch, Piece] = {}
) -> Roll:
    """The piece that is `given` or else picked for each patch, and for each patch inside it."""
    roll = []
    for patch in patches:
        piece = given[patch] if given and patch in given else pick(patch)
        roll.append((patch, piece))
        if piece.patches:
            inner = (Patch(pieces, patch.x + x, patch.y + y) for pieces, x, y in piece.patches)
            roll += roll_of(inner, pick, given)
    return tuple(roll)


def most_open(patch: Patch) -> Piece:
    return patch.pieces.most_open


def tiles_of(roll: Roll) -> Iterator[tuple[Point, Meaning]]:
    for (_, left, top), piece in roll:
        for (x, y), meaning in piece.tiles:
            yield (left + x, top + y), meaning


def most_marked(
    tiles: Iterable[tuple[Point, Meaning]], patches: Iterable[Patch]
) -> dict[str, list[Point]]:
    """For each marker, its places among some tiles, and in each patch's roll that has the most."""
    found: dict[str, list[Point]] = {}
    for tile, meaning in tiles:
        if meaning.holds and meaning.holds[0] == "marker":
            found.setdefault(meaning.holds[1], []).append(tile)
    for pieces, left, top in patches:
        for name, inner in pieces.most_marked.items():
            found.setdefault(name, []).extend((left + x, top + y) for x, y in inner)
    return found
