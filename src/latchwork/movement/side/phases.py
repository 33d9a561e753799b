"""The phases of a move: walking, climbing, jumping and falling, as one table of single steps."""

from functools import lru_cache
from typing import NamedTuple

from latchwork.geometry import NORTH, SOUTH, Direction

STANDING = 0
SPRINGING = 1
"""The first tile of a jump, where the body may let go of a ladder so as to jump off it."""
NONE = 0
"""No step leads back to STANDING, so its number also says that there is no such step."""

_Name = tuple[str, int, int]


class Phase(NamedTuple):
    """A moment in a move, `drop` rows below where it began, and where each step leads from it."""

    drop: int
    aside: int = NONE
    up: int = NONE
    down: int = NONE

    def after(self, step: Direction) -> int:
        return self.up if step is NORTH else self.down if step is SOUTH else self.aside


class Phases(NamedTuple):
    """Every step leads to a later phase. From `falling` on, two phases repeat for each row."""

    table: tuple[Phase, ...]
    falling: int

    @property
    def dropping(self) -> int:
        """The phase of a body that is let go in mid-air."""
        return self.falling + 1

    def alike(self, phase: int) -> int:
        """The first phase from which the same steps can be taken."""
        return min(phase, self.falling + (phase - self.falling) % 2)


def air_steps(jump: int, reach: int) -> tuple[list[int], list[int]]:
    """How many sideways steps a jump has in each row above the ground, rising and falling.

    They are dealt out like cards: to the top row, then to each row from the lowest up, first
    for the way down and then for the way up. With jump 3 and reach 4, the steps
    are these, in the order dealt:

        . o 1 . . .
        . o o 4 . .
        o 3 . o 2 .
        @ . . . o o
        #         #
    """
    rising, falling = [0] * (jump + 1), [0] * (jump + 1)
    hands = [(rising, jump), *((way, row) for row in range(1, jump) for way in (falling, rising))]
    for card in range(reach):
        way, row = hands[card % len(hands)]
        way[row] += 1
    return rising, falling


@lru_cache(maxsize=256)
def phases(jump: int, reach: int, rows: int) -> Phases:
    """The phases of a body's moves on a map of so many rows."""
    named = _jump(jump, reach) if jump else _stride(reach)
    falling = len(named)
    for row in range(0, -rows, -1):
        named["falling", row, 1] = (("falling", row, 0), None, ("falling", row - 1, 1))
        named["falling", row, 0] = (None, None, ("falling", row - 1, 1))
    numbers: dict[_Name | None, int] = {name: number for number, name in enumerate(named)}
    table = (
        Phase(-row, *(numbers.get(name, NONE) for name in after))
        for (_, row, _), after in named.items()
    )
    return Phases(tuple(table), falling)


# While the table is built a phase is named by what the body is doing, its height above where
# it began, and the sideways steps that it has left in that row.
_Named = dict[_Name, tuple[_Name | None, _Name | None, _Name | None]]


def _jump(jump: int, reach: int) -> _Named:
    up, down = air_steps(jump, reach)
    down[0] = 1

    def aside(row: int, left: int) -> _Name:
        return ("falling", row, left - 1) if left else ("reaching", row, 0)

    named: _Named = {
        ("standing", 0, 0): (("falling", 0, 0), ("rising", 1, up[1]), ("falling", -1, 1))
    }
    for row in range(1, jump + 1):
        above = ("rising", row + 1, up[row + 1]) if row < jump else None
        for left in range(up[row], -1, -1):
            beside = ("rising", row, left - 1) if left else aside(row, down[row])
            named["rising", row, left] = (beside, above, ("falling", row - 1, down[row - 1]))
    for row in range(jump, 0, -1):
        for left in range(down[row], -1, -1):
            below = ("falling", row - 1, down[row - 1])
            named["falling", row, left] = (aside(row, left), None, below)
        # One more step is always allowed if it lands the body, at once or a row lower.
        named["reaching", row, 0] = (None, None, ("landing", row - 1, 0))
        named["landing", row - 1, 0] = (None, None, None)
    return named


def _stride(reach: int) -> _Named:
    """A body that cannot jump still climbs ladders, and strides over a gap on the level."""
    named: _Named = {
        ("standing", 0, 0): (("falling", 0, reach), ("landing", 1, 0), ("falling", -1, 1)),
        ("landing", 1, 0): (None, None, None),
    }
    for left in range(reach, 1, -1):
        named["falling", 0, left] = (("falling", 0, left - 1), None, ("falling", -1, 1))
    return named
