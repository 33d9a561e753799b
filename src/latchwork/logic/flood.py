"""A sweep: spreading over the board with all that has been found, wherever it was found.

That is no play, for it forgets where the player stands. It bounds plays from above when it is
given every door, and from below within a part of the board that the player cannot leave.
"""

from collections.abc import Container, Sequence
from copy import copy

from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import StateGraph, Transition


class Flood:
    """Spreads from a position, and at each one that it enters `learns` some facts.

    It stops early at any of the `exits`, or at the position `back`, and notes that as its `exit`.
    """

    def __init__(
        self,
        board: StateGraph,
        position: int,
        facts: Facts,
        learns: Sequence[Facts],
        exits: Container[int] = (),
        back: int | None = None,
    ) -> None:
        self.board, self.learns, self.exits, self.back = board, learns, exits, back
        self.facts = facts | learns[position]
        self.seen = {position}
        self.blocked: list[Transition] = list(board.moves[position])
        self.exit = position if position in exits else None

    @classmethod
    def hopeful(
        cls, board: StateGraph, position: int, facts: Facts, exits: Container[int] = ()
    ) -> "Flood":
        """The sweep that goes wherever any play from here might, as if keys never ran out."""
        return cls(board, position, facts | board.doors, board.gives, exits)

    def escapes(self, effort: Budget) -> bool:
        """Spread as far as can be, and say whether an exit was met."""
        while self.exit is None:
            before = self.facts
            self.wave(effort)
            if self.facts == before:
                break
        return self.exit is not None

    def wave(self, effort: Budget) -> list[int]:
        """Spread by the facts known so far, and list the positions entered."""
        facts, seen, entered = self.facts, self.seen, []
        todo, self.blocked = self.blocked, []
        for move in todo:
            target = move.target
            if target in seen and not move.door & ~facts:
                continue
            if (move.rule or move.door) and not move.open(facts):
                self.blocked.append(move)
                continue
            seen.add(target)
            entered.append(target)
            self.facts |= self.learns[target]
            if target in self.exits or target == self.back:
                self.exit = target
                break
            todo += self.board.moves[target]
        effort.spend(len(todo) + 4)
        return entered

    def supposing(self, facts: Facts) -> "Flood":
        """A copy that also knows these facts."""
        other = copy(self)
        other.facts, other.seen, other.blocked = self.facts | facts, set(self.seen), self.blocked[:]
        return other
