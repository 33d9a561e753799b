"""The facts that every play has when it reaches a vertex, whichever way it came.

A fact is certain at a vertex if an optimistic flood cannot get there while that fact is banned.
This is a dataflow analysis that tries all the bans at once, one for each bit: each vertex keeps
the set of facts *without* which it can be reached. 0 means that it cannot be reached at all.
"""

from collections import defaultdict, deque

from latchwork.bitsets import at_least, each
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import START, StateGraph, Transition


class MustHave:
    """The certain facts of the plays that gain no `banned` fact.

    `at` gives them for each vertex. It is negative (all facts) for a vertex that no play reaches.
    `possible` includes every fact that those plays can gain.
    """

    def __init__(self, graph: StateGraph, budget: Budget, banned: Facts = 0) -> None:
        self.graph, self.banned = graph, banned
        self._without = dict.fromkeys(each(graph.initial), ~graph.initial)
        self._dependents: dict[Facts, Facts] = {}
        self.at = [~without for without in self._propagate(budget)]
        self.possible = sum(self._without)

    def implied_by(self, facts: Facts) -> Facts:
        """All that a play must have if it has these facts."""
        certain = 0
        for fact in each(facts):
            certain |= ~self._without.get(fact, 0)
        return certain

    def after_move(self, move: Transition) -> Facts:
        """All that a play must have just after a move."""
        return (
            self.at[move.source] | move.gains | self.implied_by(move.rule.fact if move.rule else 0)
        )

    def dependents(self, fact: Facts, budget: Budget) -> Facts:
        """A fact, and all the facts that cannot be gained before it."""
        if fact not in self._dependents:
            budget.spend(len(self._without) // 2)
            later = (other for other, without in self._without.items() if not without & fact)
            self._dependents[fact] = fact | sum(later)
        return self._dependents[fact]

    def _propagate(self, budget: Budget) -> list[Facts]:
        """For each vertex, the facts without which it can be reached. Fills `_without` too."""
        graph, known = self.graph, self._without
        vertices = [0] * len(graph.moves)
        vertices[START] = ~graph.initial
        users: dict[Facts, dict[int, None]] = defaultdict(dict)
        todo, waiting, changed = deque([START]), {START}, graph.initial
        while todo:
            source = todo.popleft()
            waiting.remove(source)
            budget.spend(2 * len(graph.moves[source]) + 1)
            for move in graph.moves[source]:
                without = vertices[source]
                if move.rule:
                    users[move.rule.fact][source] = None
                    without &= known.get(move.rule.fact, 0)
                if move.gains:
                    if not without or move.gains & self.banned:
                        continue
                    without &= ~move.gains
                    for fact in each(move.gains):
                        if without & ~known.get(fact, 0):
                            known[fact] = known.get(fact, 0) | without
                            changed |= fact
                if without & ~vertices[move.target]:
                    vertices[move.target] |= without
                    if move.target not in waiting:
                        waiting.add(move.target)
                        todo.append(move.target)
            if changed and not todo:
                waiting = {
                    user for fact in self._update_rules(changed, budget) for user in users[fact]
                }
                todo, changed = deque(sorted(waiting)), 0
        return vertices

    def _update_rules(self, changed: Facts, budget: Budget) -> list[Facts]:
        """Recompute the rules whose items changed, and list the rules that changed as a result."""
        known, updated = self._without, []
        budget.spend(len(self.graph.fact_index.rules) // 4)
        for rule in self.graph.fact_index.rules.values():
            if rule.copies & changed:
                parts = [part.fact for part in rule.parts] or list(each(rule.copies))
                budget.spend(len(parts) * (3 + rule.count.bit_length()))
                without = at_least(rule.count, [known.get(p, 0) for p in parts]) & ~rule.fact
                if without != known.get(rule.fact, 0):
                    known[rule.fact] = without
                    updated.append(rule.fact)
        return updated
