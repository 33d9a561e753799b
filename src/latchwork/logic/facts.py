"""Facts: what a play has gained and cannot lose. Each is one bit, so a set of them is an integer.

There are three kinds: a copy of an item was collected, a door was paid for, a rule was met.
Negative integers are sets too: `~facts` is every other fact, and -1 is all facts.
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
"""Steps get slower as the integers grow. With more facts, the budget would not limit the time."""


def max_matching(choices: Iterable[Facts]) -> tuple[int, Facts]:
    """Give as many of the sets as possible a fact of their own, by augmenting paths.

    Returns the number of sets that got one, and the scarce facts. Of all groups of sets, those
    that contain only scarce facts outnumber their facts by the most (Hall's theorem).
    `graphs.Matching` does the same, but this runs in the prover's inner loop and works on bits.
    """
    owners: dict[Facts, Facts] = {}
    taken = scarce = 0
    for choice in choices:
        tried, todo = scarce, [(choice, 0)]
        came_from: dict[Facts, tuple[Facts, Facts]] = {}
        for wanted, held in todo:
            if fact := wanted & ~taken:
                fact &= -fact
                taken |= fact
                owners[fact] = wanted
                while held:
                    fact = held
                    wanted, held = came_from[fact]
                    owners[fact] = wanted
                break
            for fact in each(wanted & ~tried):
                came_from[fact] = wanted, held
                todo.append((owners[fact], fact))
            tried |= wanted
        else:
            scarce = tried
    return len(owners), scarce


class FactRule(Struct, frozen=True, eq=False):
    """A requirement on items only: at least `count` of its `parts`, or else of its `copies`.

    `fact` is the bit that says that the rule is met.
    """

    fact: Facts
    count: int
    copies: Facts
    parts: tuple["FactRule", ...] = ()

    def met(self, facts: Facts) -> bool:
        if facts & self.fact:
            return True
        if self.parts:
            return sum([part.met(facts) for part in self.parts]) >= self.count
        return (facts & self.copies).bit_count() >= self.count


class KeyPool(Struct, eq=False):
    """One consumable item: its copies, and the doors that each take one."""

    keys: Facts
    doors: Facts = 0

    def left(self, facts: Facts) -> int:
        return (facts & self.keys).bit_count() - (facts & self.doors).bit_count()


class FactIndex:
    """Assigns a bit to each fact. All items come first, and a rule comes after its parts.

    `thresholds` lists, for each item, the rules of the form `item >= N`.
    """

    def __init__(self, named: Container[str]) -> None:
        self.named = named
        self.size = 0
        self._by_key: dict[Hashable, Facts] = {}
        self.copies: dict[str, Facts] = defaultdict(int)
        self.doors: dict[str, Facts] = {}
        self.key_pools: dict[str, KeyPool] = {}
        self.rules: dict[Requirement, FactRule] = {}
        self.thresholds: dict[str, list[FactRule]] = defaultdict(list)

    def add_items(self, items: Mapping[Hashable, str]) -> Facts:
        """The facts for those items that some rule or door names. One key is always one fact."""
        added = 0
        for key, item in items.items():
            if item in self.named:
                item_copy = self._by_key[key] = self._by_key.get(key) or self._next()
                self.copies[item] |= item_copy
                added |= item_copy
        return added

    def add_doors(self, key_costs: Iterable[KeyCost]) -> tuple[Facts, tuple[KeyPool, ...]]:
        """The facts that some doors were paid for, and the keys that can pay for them."""
        paid, key_pools = 0, {}
        for door, item in key_costs:
            key_pools[item] = self.key_pools.setdefault(item, KeyPool(self.copies[item]))
            if door not in self.doors:
                self.doors[door] = self._next()
                key_pools[item].doors |= self.doors[door]
            paid |= self.doors[door]
        return paid, tuple(key_pools.values())

    def rule(self, needs: Requirement) -> FactRule | None:
        """The rule for a simplified requirement that names no switch; None for ALWAYS."""
        if needs is ALWAYS or needs in self.rules:
            return self.rules.get(needs)
        if isinstance(needs, Has):
            rule = FactRule(self._next(), needs.count, self.copies[needs.name])
            self.thresholds[needs.name].append(rule)
        else:
            assert isinstance(needs, All | AnyOf)
            parts = tuple(filter(None, map(self.rule, needs.parts)))
            copies = 0
            for part in parts:
                copies |= part.copies
            count = len(parts) if isinstance(needs, All) else 1
            rule = FactRule(self._next(), count, copies, parts)
        self.rules[needs] = rule
        return rule

    def _next(self) -> Facts:
        if self.size == MAX_FACTS:
            raise BudgetSpent
        self.size += 1
        return 1 << (self.size - 1)
