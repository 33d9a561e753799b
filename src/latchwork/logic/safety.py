"""The fast proof: in polynomial time, rule out almost every vertex where a play could get stuck.

A stuck play ends in a closed set of vertices, which it cannot leave and where it gains nothing
more. Assume that some vertex is in that set. Then so is everything that a flood from it reaches
with certain facts. If that flood reaches the goal, the assumption was wrong: the vertex is *safe*.

Also, the play either began in the set or entered it by a move from outside. So a move is ruled out
if the flood gets back to its source. What cannot be ruled out is a *candidate*, for `traps` to
decide.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from itertools import chain
from operator import and_
from typing import NamedTuple

from latchwork.bitsets import each
from latchwork.graphs import strong_components
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts, max_matching
from latchwork.logic.flood import Flood
from latchwork.logic.min_counts import min_counts
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph, Transition

_ALL_FACTS: Facts = -1


class SoftlockCandidate(NamedTuple):
    """A vertex where a play may be stuck, after arriving by the move `entry` if there is one."""

    vertex: int
    entry: Transition | None = None


class FactBounds(NamedTuple):
    """A stuck play has at least the facts of `flood`, and at most those that are `possible`.

    `wasteful` is the doors that lose the most keys. It only guides the order of the search.
    """

    flood: Flood
    possible: Facts
    wasteful: Facts


class Safety:
    """The vertices that are known to be safe, and the deductions that find more."""

    def __init__(self, graph: StateGraph, must_have: MustHave, budget: Budget) -> None:
        self.graph, self.must_have, self.budget = graph, must_have, budget
        self.safe: set[int] = set()
        self._closed_parts: dict[tuple[int, Facts], Facts] = {}
        self._onward = {
            vertex: [move.target for move in moves if move.is_open(certain)]
            for vertex, (moves, certain) in enumerate(zip(graph.moves, must_have.at, strict=True))
            if certain >= 0
        }
        self._backward = defaultdict(list)
        for source, targets in self._onward.items():
            for target in targets:
                self._backward[target].append(source)
        self.mark_safe(graph.goal)

    def candidates(self) -> Iterator[SoftlockCandidate]:
        """The candidates, the start first. Vertices marked safe meanwhile save work on the rest."""
        if self.bounds(SoftlockCandidate(START), self.must_have):
            yield SoftlockCandidate(START)
        else:
            self.mark_safe(START)
        # A flood stops at the first safe vertex, so order matters. Most floods lead back toward the
        # start: try those from the start outward. The others need deductions about doors and lead
        # toward the goal: try those from the goal backward.
        sinks = self._sink_components()
        for vertex in sinks:
            if Flood(self.graph, vertex, 0, self.must_have.at, self.safe).reaches_exit(self.budget):
                self.mark_safe(vertex)
        for vertex in reversed(sinks):
            if not self.bounds(SoftlockCandidate(vertex), self.must_have):
                self.mark_safe(vertex)
        if self.safe.issuperset(self._onward):
            return
        for source in self._onward:
            for move in self.graph.moves[source]:
                candidate = SoftlockCandidate(move.target, move)
                if move.target != source and self.bounds(candidate, self.must_have):
                    yield candidate

    def bounds(
        self,
        candidate: SoftlockCandidate,
        must_have: MustHave,
        facts: Facts = 0,
        within: Facts = _ALL_FACTS,
    ) -> FactBounds | None:
        """Assume that a play is stuck at the candidate, with these `facts` and only facts `within`.

        Deduce more facts until none follows. Returns None if that leads to a contradiction.
        """
        vertex, entry = candidate
        if vertex in self.safe:
            return None
        possible = must_have.possible & within
        facts = must_have.implied_by(facts) | (must_have.after_move(entry) if entry else 0)
        back = entry.source if entry else None
        flood = Flood(self.graph, vertex, facts, must_have.at, self.safe, back)
        while not flood.reaches_exit(self.budget) and not flood.facts & ~possible:
            refunds: dict[Facts, Facts] = {}
            more = self._from_thresholds(flood.facts, must_have)
            if not more and (unpaid := _unpaid_doors(flood)):
                more = self._from_spare_keys(unpaid, flood.facts, must_have, possible, refunds)
                if not more:
                    possible, refunds = self._try_doors(flood, must_have, possible)
                    later = None if START in flood.seen else vertex
                    more = self._from_spare_keys(
                        unpaid, flood.facts, must_have, possible, refunds, later
                    )
            more = more or self._from_min_counts(flood, must_have, possible)
            if not more:
                return FactBounds(flood, possible, self._wasteful(refunds))
            flood.facts |= more
        return None

    def _from_thresholds(self, facts: Facts, must_have: MustHave) -> Facts:
        """New thresholds: a play that met `gem >= 2` and then found a gem meets `gem >= 3`."""
        more = 0
        for rules in self.graph.fact_index.thresholds.values():
            if len(rules) > 1:
                self.budget.spend(len(rules))
                least = 0
                for rule in rules:
                    if rule.fact & facts:
                        later = rule.copies & must_have.dependents(rule.fact, self.budget)
                        least = max(least, rule.count + (facts & later).bit_count())
                more |= sum(rule.fact for rule in rules if rule.count <= least)
        return more & ~facts

    def _from_min_counts(self, flood: Flood, must_have: MustHave, possible: Facts) -> Facts:
        """New thresholds and paid doors, from the fewest items that reach the flood's vertices."""
        fact_index, more = self.graph.fact_index, 0
        for item, counts in self._min_counts.items():
            self.budget.spend(len(flood.seen) // 4)
            least = max(counts.get(vertex, 0) for vertex in flood.seen)
            more |= sum(rule.fact for rule in fact_index.thresholds[item] if rule.count <= least)
            if least and (key_pool := fact_index.key_pools.get(item)):
                doors = [
                    move.door for move in _unpaid_doors(flood) if move.key_pools == (key_pool,)
                ]
                for door in (door for door in doors if door.bit_count() == 1):
                    others = key_pool.doors & possible & ~must_have.dependents(door, self.budget)
                    if least > others.bit_count():
                        more |= must_have.implied_by(door)
        return more & ~flood.facts

    @cached_property
    def _min_counts(self) -> dict[str, dict[int, int]]:
        return min_counts(self.graph, self.must_have, self.budget)

    def _from_spare_keys(
        self,
        unpaid: list[Transition],
        facts: Facts,
        must_have: MustHave,
        possible: Facts,
        refunds: Mapping[Facts, Facts],
        vertex: int | None = None,
    ) -> Facts:
        """The facts implied by a door that must be open, because otherwise a key would be left.

        `refunds` is what each door leads to: a door that gives its key back costs nothing. If a
        `vertex` is given, the keys of its closed part are also counted on their own.
        """
        for move in unpaid:
            self.budget.spend(3 + 2 * len(refunds))
            if move.arc.further_costs:
                most_paid = possible & self.graph.doors | move.door
                if all(key_pool.left(facts | most_paid) >= 0 for key_pool in move.key_pools):
                    return must_have.implied_by(move.door) | move.door
                continue
            [key_pool] = move.key_pools
            still = possible & ~must_have.dependents(move.door, self.budget)
            closed = _ALL_FACTS if vertex is None else self._closed_part(vertex, still)
            for part in {_ALL_FACTS, closed}:
                keys, others = key_pool.keys & part, key_pool.doors & part & still
                returned, _ = max_matching(
                    gained & keys for door, gained in refunds.items() if door & others
                )
                if (facts & keys).bit_count() + returned > others.bit_count():
                    return must_have.implied_by(move.door)
        return 0

    def _wasteful(self, refunds: Mapping[Facts, Facts]) -> Facts:
        """The set of doors that loses the player the most keys."""
        wasteful = 0
        for key_pool in self.graph.fact_index.key_pools.values():
            keys = {
                door: gained & key_pool.keys
                for door, gained in refunds.items()
                if door & key_pool.doors
            }
            _, scarce = max_matching(keys.values())
            wasteful |= sum(door for door, gained in keys.items() if not gained & ~scarce)
        return wasteful

    def _try_doors(
        self, flood: Flood, must_have: MustHave, possible: Facts
    ) -> tuple[Facts, dict[Facts, Facts]]:
        """Assume each door open in turn. If that frees the player, no stuck play has opened it.

        Returns the facts that are still possible, and the facts that each remaining door gives.
        """
        refunds = {}
        for door in each(self.graph.doors & possible & ~flood.facts):
            if door & possible:
                self.budget.spend(8 + len(flood.seen) // 16)
                trials = self._trials(flood.assuming(must_have.implied_by(door)), door)
                if stuck := [t.facts for t in trials if t.exit is None and not t.facts & ~possible]:
                    refunds[door] = reduce(and_, stuck) & ~flood.facts
                else:
                    possible &= ~must_have.dependents(door, self.budget)
        return possible, refunds

    def _trials(self, flood: Flood, door: Facts) -> Iterator[Flood]:
        """Finished floods, one of which holds for each stuck play that has opened a door.

        A play that can get back to the start can also get back to where it paid for the door.
        """
        if flood.reaches_exit(self.budget) or START not in flood.seen:
            yield flood
            return
        for vertex in self._behind_doors[door]:
            trial = flood if vertex in flood.seen else flood.also_from(vertex)
            if trial is not flood:
                self.budget.spend(8 + len(flood.seen) // 16)
                trial.reaches_exit(self.budget)
            yield trial

    @cached_property
    def _behind_doors(self) -> dict[Facts, dict[int, None]]:
        """For each door, the vertices that a player enters on paying for it."""
        behind: dict[Facts, dict[int, None]] = defaultdict(dict)
        for move in chain.from_iterable(self.graph.moves):
            for door in each(move.door):
                behind[door][move.target] = None
        return behind

    def _closed_part(self, vertex: int, possible: Facts) -> Facts:
        """The doors and items of the part of the graph that a play from a vertex never leaves.

        A player enters it with zero keys or more, so the doors before it need not be counted.
        """
        graph = self.graph
        if (key := (vertex, possible)) not in self._closed_parts:
            inside = Flood(graph, vertex, possible, graph.gives, [START])
            facts = _ALL_FACTS
            if not inside.reaches_exit(self.budget):
                self.budget.spend(len(graph.moves) // 4)
                facts, earlier = 0, graph.initial
                for other, moves in enumerate(graph.moves):
                    if other not in inside.seen:
                        earlier |= graph.gives[other]
                        continue
                    for move in moves:
                        facts |= move.door
                    facts |= graph.gives[other]
                facts &= ~earlier
            self._closed_parts[key] = facts
        return self._closed_parts[key]

    def _sink_components(self) -> list[int]:
        """One vertex of each strong component that no certain move leaves, the earliest first.

        Every other vertex certainly leads to one of these, and is safe if that one is.
        """
        onward = {p: targets for p, targets in self._onward.items() if p not in self.safe}
        leaders = strong_components(onward)
        passing = {leaders[p] for p in onward for to in onward[p] if leaders[to] != leaders[p]}
        sinks = (p for p in onward if leaders[p] == p and p not in passing)
        return sorted(sinks, key=lambda vertex: self.must_have.at[vertex].bit_count())

    def mark_safe(self, vertex: int) -> None:
        """Mark a vertex as safe, and also every vertex that certainly leads to it."""
        todo = [vertex]
        while todo:
            if (vertex := todo.pop()) not in self.safe:
                self.safe.add(vertex)
                todo += self._backward[vertex]


def _unpaid_doors(flood: Flood) -> list[Transition]:
    """The moves that a flood cannot make only because their door is not paid for."""
    return [move for move in flood.blocked if move.door and move.is_open(flood.facts | move.door)]
