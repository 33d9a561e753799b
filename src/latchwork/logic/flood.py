"""A flood fill of the state graph, in which a fact found anywhere can be used everywhere.

A flood is not a play, because it forgets where the player stands. With every door open, it
reaches at least what any play reaches. In a part of the graph that the player cannot leave, it
reaches no more than the player does.
"""

from collections.abc import Container, Sequence
from copy import copy

from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import StateGraph, Transition


class Flood:
    """Spreads from a vertex. On entering a vertex, it gains that vertex's entry in `facts_at`.

    It stops early at any of the `exits`, or at the vertex `back`, and records that as its `exit`.
    `seen` is the vertices entered, and `blocked` the moves that it could not make yet.
    """

    def __init__(
        self,
        graph: StateGraph,
        vertex: int,
        facts: Facts,
        facts_at: Sequence[Facts],
        exits: Container[int] = (),
        back: int | None = None,
    ) -> None:
        self.graph, self.facts_at, self.exits, self.back = graph, facts_at, exits, back
        self.facts = facts | facts_at[vertex]
        self.seen = {vertex}
        self.blocked: list[Transition] = list(graph.moves[vertex])
        self.exit = vertex if vertex in exits else None

    @classmethod
    def optimistic(
        cls, graph: StateGraph, vertex: int, facts: Facts, exits: Container[int] = ()
    ) -> "Flood":
        """The flood that goes wherever any play from here might, as if keys never ran out."""
        return cls(graph, vertex, facts | graph.doors, graph.gives, exits)

    def reaches_exit(self, budget: Budget) -> bool:
        """Spread as far as possible, and say whether an exit was reached."""
        while self.exit is None:
            before = self.facts
            self._wave(budget)
            if self.facts == before:
                break
        return self.exit is not None

    def _wave(self, budget: Budget) -> None:
        """Spread with the facts known so far."""
        facts, seen = self.facts, self.seen
        todo, self.blocked = self.blocked, []
        for move in todo:
            target = move.target
            if target in seen and not move.door & ~facts:
                continue
            if (move.rule or move.door) and not move.is_open(facts):
                self.blocked.append(move)
                continue
            seen.add(target)
            self.facts |= self.facts_at[target]
            if target in self.exits or target == self.back:
                self.exit = target
                break
            todo += self.graph.moves[target]
        budget.spend(len(todo) + 4)

    def also_from(self, vertex: int) -> "Flood":
        """A copy that has entered one more vertex."""
        other = self.assuming(self.facts_at[vertex])
        other.seen.add(vertex)
        other.blocked += self.graph.moves[vertex]
        if vertex in self.exits or vertex == self.back:
            other.exit = vertex
        return other

    def assuming(self, facts: Facts) -> "Flood":
        """A copy that also knows these facts."""
        other = copy(self)
        other.facts = self.facts | facts
        other.seen, other.blocked = self.seen.copy(), self.blocked.copy()
        return other
