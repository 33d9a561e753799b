"""What is sure to be true of whoever gets somewhere, however they came.

A fact is guaranteed at a position if, with that fact banned, even a hopeful sweep cannot get
there. All the bans are tried at once, one to a bit: each position keeps the set of facts
*without* which it can be reached, and 0 means that it cannot be reached at all.
"""

from collections import defaultdict, deque

from latchwork.bitsets import at_least, each
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import START, StateGraph, Transition


class MustHave:
    """The guarantees that hold for the plays which gain no `banned` fact.

    `at` gives them for each position, and `possible` bounds all that those plays can make true.
    What no play reaches guarantees everything.
    """

    def __init__(self, board: StateGraph, effort: Budget, banned: Facts = 0) -> None:
        self.board, self.banned = board, banned
        self._without = dict.fromkeys(each(board.first), ~board.first)
        self._behind: dict[Facts, Facts] = {}
        self.at = [~without for without in self._spread(effort)]
        self.possible = sum(self._without)

    def given(self, facts: Facts) -> Facts:
        """All that is sure once these facts are."""
        sure = 0
        for fact in each(facts):
            sure |= ~self._without.get(fact, 0)
        return sure

    def across(self, move: Transition) -> Facts:
        """All that is sure just after a move."""
        return self.at[move.source] | move.gains | self.given(move.rule.fact if move.rule else 0)

    def behind(self, fact: Facts, effort: Budget) -> Facts:
        """A fact, and all that cannot be had before it."""
        if fact not in self._behind:
            effort.spend(len(self._without) // 2)
            later = (other for other, without in self._without.items() if not without & fact)
            self._behind[fact] = fact | sum(later)
        return self._behind[fact]

    def _spread(self, effort: Budget) -> list[Facts]:
        board, known = self.board, self._without
        positions = [0] * len(board.moves)
        positions[START] = ~board.first
        users: dict[Facts, dict[int, None]] = defaultdict(dict)
        todo, waiting, changed = deque([START]), {START}, board.first
        while todo:
            source = todo.popleft()
            waiting.remove(source)
            effort.spend(2 * len(board.moves[source]) + 1)
            for move in board.moves[source]:
                without = positions[source]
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
                if without & ~positions[move.target]:
                    positions[move.target] |= without
                    if move.target not in waiting:
                        waiting.add(move.target)
                        todo.append(move.target)
            if changed and not todo:
                waiting = {user for fact in self._weigh(changed, effort) for user in users[fact]}
                todo, changed = deque(sorted(waiting)), 0
        return positions

    def _weigh(self, changed: Facts, effort: Budget) -> list[Facts]:
        """Work out again the rules on the tokens that changed, and list those that changed too."""
        known, eased = self._without, []
        effort.spend(len(self.board.ledger.rules) // 4)
        for rule in self.board.ledger.rules.values():
            if rule.tokens & changed:
                parts = [part.fact for part in rule.parts] or list(each(rule.tokens))
                effort.spend(len(parts) * (3 + rule.count.bit_length()))
                without = at_least(rule.count, [known.get(p, 0) for p in parts]) & ~rule.fact
                if without != known.get(rule.fact, 0):
                    known[rule.fact] = without
                    eased.append(rule.fact)
        return eased
