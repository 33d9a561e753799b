"""Facts: what a play has made true for good. Each is one bit, so a set of them is an integer.

There are three sorts: a *token* (one copy of an item) was collected, a door was paid for, a rule
was met. Negative integers are sets too: `~facts` is every other fact, and -1 is all of them.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping

from msgspec import Struct

from latchwork.bitsets import each
from latchwork.logic.budget import BudgetSpent
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import ALWAYS, All, AnyOf, Has, Requirement

Facts = int
MAX_FACTS = 8192
"""Each step takes longer as the integers grow, so past this the budget would bound nothing."""


def matched(choices: Iterable[Facts]) -> tuple[int, Facts]:
    """How many of the sets can each be given a fact of their own, and the facts in short supply.

    This is a largest matching, by augmenting paths. The sets that lie within the short facts are
    those that outnumber their facts by most.
    """
    owners: dict[Facts, Facts] = {}
    taken = short = 0
    for choice in choices:
        tried, todo = short, [(choice, 0)]
        came: dict[Facts, tuple[Facts, Facts]] = {}
        for wanted, held in todo:
            if fact := wanted & ~taken:
                fact &= -fact
                taken |= fact
                owners[fact] = wanted
                while held:
                    fact, (wanted, held) = held, came[held]
                    owners[fact] = wanted
                break
            for fact in each(wanted & ~tried):
                came[fact] = wanted, held
                todo.append((owners[fact], fact))
            tried |= wanted
        else:
            short = tried
    return len(owners), short


class FactRule(Struct, frozen=True, eq=False):
    """A requirement on items alone: at least `count` of its `parts`, or else of its `tokens`."""

    fact: Facts
    count: int
    tokens: Facts
    parts: tuple["FactRule", ...] = ()

    def met(self, facts: Facts) -> bool:
        if facts & self.fact:
            return True
        if self.parts:
            return sum([part.met(facts) for part in self.parts]) >= self.count
        return (facts & self.tokens).bit_count() >= self.count


class KeyPool(Struct, eq=False):
    """One consumable: its tokens, and the doors that each take one."""

    keys: Facts
    doors: Facts = 0

    def left(self, facts: Facts) -> int:
        return (facts & self.keys).bit_count() - (facts & self.doors).bit_count()


class FactIndex:
    """Hands out the facts. All tokens come first; a rule comes after its parts."""

    def __init__(self, named: Container[str]) -> None:
        self.named = named
        self.size = 0
        self._minted: dict[Hashable, Facts] = {}
        self.tokens: dict[str, Facts] = defaultdict(int)
        self.doors: dict[str, Facts] = {}
        self.purses: dict[str, KeyPool] = {}
        self.rules: dict[Requirement, FactRule] = {}
        self.thresholds: dict[str, list[FactRule]] = defaultdict(list)

    def mint(self, items: Mapping[Hashable, str]) -> Facts:
        """A token for each item that some rule or door names; the same one for the same key."""
        minted = 0
        for key, item in items.items():
            if item in self.named:
                token = self._minted[key] = self._minted.get(key) or self._next()
                self.tokens[item] |= token
                minted |= token
        return minted

    def door(self, key_cost: KeyCost) -> tuple[Facts, KeyPool]:
        purse = self.purses.setdefault(key_cost.spends, KeyPool(self.tokens[key_cost.spends]))
        if key_cost.door not in self.doors:
            self.doors[key_cost.door] = self._next()
            purse.doors |= self.doors[key_cost.door]
        return self.doors[key_cost.door], purse

    def rule(self, needs: Requirement) -> FactRule | None:
        """The rule for a simplified requirement that names no switch; None if it asks nothing."""
        if needs is ALWAYS or needs in self.rules:
            return self.rules.get(needs)
        if isinstance(needs, Has):
            rule = FactRule(self._next(), needs.count, self.tokens[needs.name])
            self.thresholds[needs.name].append(rule)
        else:
            assert isinstance(needs, All | AnyOf)
            parts = tuple(filter(None, map(self.rule, needs.parts)))
            tokens = 0
            for part in parts:
                tokens |= part.tokens
            rule = FactRule(
                self._next(), len(parts) if isinstance(needs, All) else 1, tokens, parts
            )
        self.rules[needs] = rule
        return rule

    def _next(self) -> Facts:
        if self.size == MAX_FACTS:
            raise BudgetSpent
        self.size += 1
        return 1 << (self.size - 1)
