"""Rolling the patches of one placed room until the result will do."""

from collections.abc import Collection, Mapping
from itertools import accumulate, chain

from latchwork.assembly.promises import TooEarly
from latchwork.chance import Chance
from latchwork.furnish.room_ways import RoomWays, SettledRoom
from latchwork.kit.patches import Patch, Piece, Roll, roll_of

_ROLLS = 20
_ROLLS_BY_PATCH = 200
"""Over all the patches of one room."""

Wanted = Mapping[str, int]
"""How many markers of each name a room should have."""


class RoomRoller:
    """`best` is the room as it was last settled. It always keeps the room's `ways`."""

    best: SettledRoom

    def __init__(
        self, number: int, ways: RoomWays, chance: Chance, too_early: TooEarly | None
    ) -> None:
        self.ways, self._template = ways, ways.variant.template
        self._number, self._chance, self._too_early = number, chance, too_early
        self._rolls = self._template.assumed

    def roll(self, wanted: Wanted) -> None:
        """Roll the whole room, so that the rolls that will do keep their weights.

        If none comes, it takes what its layout counted on, and then as many chunks as it can.
        """
        for _ in range(_ROLLS):
            rolls = [roll_of([patch], self._pick) for patch in self._template.patches]
            if (room := self._settled(rolls)) and not room.lacks(wanted):
                self._rolls, self.best = rolls, room
                return
        assumed = self.ways.variant.settled(tuple(chain(*self._rolls)))
        self.best = self.ways.kept(assumed) or self.ways.as_planned(assumed)
        self.roll_by_patch(wanted)

    def roll_by_patch(self, wanted: Wanted, *, until_enough: bool = False) -> None:
        """Each patch of chunks takes a new one that keeps the ways, and loses no wanted marker."""
        chunked = [
            (n, patch) for n, patch in enumerate(self._template.patches) if patch.pieces.name
        ]
        for number, patch in self._chance.sample(chunked, _ROLLS_BY_PATCH):
            if until_enough and not self.best.lacks(wanted):
                return
            tried: list[Piece] = []
            for _ in range(min(_ROLLS, max(_ROLLS_BY_PATCH // len(chunked), 1))):
                tried.append(self._pick(patch, tried))
                rolls = list(self._rolls)
                rolls[number] = roll_of([patch], self._pick, {patch: tried[-1]})
                if (room := self._settled(rolls)) and room.lacks(wanted) <= self.best.lacks(wanted):
                    self._rolls, self.best = rolls, room
                    if not room.lacks(wanted):
                        break

    def _settled(self, rolls: list[Roll]) -> SettledRoom | None:
        return self.ways.kept(self.ways.variant.settled(tuple(chain(*rolls))))

    def _pick(self, patch: Patch, tried: Collection[Piece] = ()) -> Piece:
        """A piece that was not tried and gives nothing too early, unless there is no other."""
        pieces = patch.pieces
        if not (tried or self._too_early):
            return pieces.drawn(self._chance)
        weights = {
            piece: 0 if self._is_early(patch, piece) else weight
            for piece, weight in zip(pieces.all, pieces.weights, strict=True)
        }
        untried = [0 if piece in tried else weight for piece, weight in weights.items()]
        for allowed in (untried, weights.values()):
            if any(allowed):
                return pieces.all[self._chance.weighted(list(accumulate(allowed)))]
        return pieces.drawn(self._chance)

    def _is_early(self, patch: Patch, piece: Piece) -> bool:
        too_early, locate = self._too_early, self.ways.variant.locate
        return too_early is not None and any(
            meaning.pickup in too_early(self._number, *locate((patch.x + x, patch.y + y)))
            for (x, y), meaning in piece.tiles
            if meaning.pickup
        )
