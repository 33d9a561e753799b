"""The quick proof: in polynomial time, rule out almost every place where a play could get stuck.

A stuck play ends going round a closed set of positions, with nothing more to gain. Suppose that
some position is in that set. Then so is all that a sweep from it reaches by guaranteed facts. If
that sweep meets the goal, the position is *safe*: it is in no such set. And the play either began
in the set or came in by a move from outside, so a move can be cleared by sweeping back to its
source. What cannot be cleared is an *anchor*, which means "unknown" and not yet "softlock".
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from latchwork.bitsets import each
from latchwork.graphs import strong_components
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts, matched
from latchwork.logic.flood import Flood
from latchwork.logic.min_counts import tallies
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph, Transition


class Anchor(NamedTuple):
    """A position where a play may be stuck, having come by the move `entry` if one is given."""

    position: int
    entry: Transition | None = None


class Corner(NamedTuple):
    """What is sure of a stuck play, what is `possible` for it, and which doors waste keys."""

    sweep: Flood
    possible: Facts
    wasteful: Facts


class Safety:
    """The positions known to be safe, and the reasoning that finds more."""

    def __init__(self, board: StateGraph, guarantees: MustHave, effort: Budget) -> None:
        self.board, self.guarantees, self.effort = board, guarantees, effort
        self.safe: set[int] = set()
        self._chapters: dict[tuple[int, Facts], Facts] = {}
        self._onward = {
            position: [move.target for move in moves if move.open(sure)]
            for position, (moves, sure) in enumerate(zip(board.moves, guarantees.at, strict=True))
            if sure >= 0
        }
        self._backward = defaultdict(list)
        for source, targets in self._onward.items():
            for target in targets:
                self._backward[target].append(source)
        self.clear(board.goal)

    def anchors(self) -> Iterator[Anchor]:
        """The anchors, the start first. Whatever is cleared meanwhile spares work on the rest."""
        if self.corner(Anchor(START), self.guarantees):
            yield Anchor(START)
        else:
            self.clear(START)
        # A sweep stops at what is already safe. Most lead back toward the start, so go outward;
        # the rest, with doors to reason about, lead on toward the goal, so come back from there.
        bottoms = self._bottoms()
        for position in bottoms:
            if Flood(self.board, position, 0, self.guarantees.at, self.safe).escapes(self.effort):
                self.clear(position)
        for position in reversed(bottoms):
            if not self.corner(Anchor(position), self.guarantees):
                self.clear(position)
        for source in self._onward if self._onward.keys() - self.safe else ():
            for move in self.board.moves[source]:
                anchor = Anchor(move.target, move)
                if move.target != source and self.corner(anchor, self.guarantees):
                    yield anchor

    def corner(
        self, anchor: Anchor, guarantees: MustHave, facts: Facts = 0, within: Facts = -1
    ) -> Corner | None:
        """Suppose a play stuck at the anchor, with these facts and none but those `within`.

        Returns None if that cannot be.
        """
        position, entry = anchor
        if position in self.safe:
            return None
        possible = guarantees.possible & within
        facts = guarantees.given(facts) | (guarantees.across(entry) if entry else 0)
        back = entry.source if entry else None
        sweep = Flood(self.board, position, facts, guarantees.at, self.safe, back)
        while not sweep.escapes(self.effort) and not sweep.facts & ~possible:
            more, refunds = self._counted(sweep.facts, guarantees), dict[Facts, Facts]()
            if not more and (shut := _shut_doors(sweep)):
                more = self._paid(shut, sweep.facts, guarantees, possible, refunds)
                if not more:
                    possible, refunds = self._try_doors(sweep, guarantees, possible)
                    later = None if START in sweep.seen else position
                    more = self._paid(shut, sweep.facts, guarantees, possible, refunds, later)
            if not (more := more or self._tallied(sweep, guarantees, possible)):
                return Corner(sweep, possible, self._wasteful(refunds))
            sweep.facts |= more
        return None

    def _counted(self, facts: Facts, guarantees: MustHave) -> Facts:
        """The thresholds met by one that is known to be, and by the tokens that come after it."""
        more = 0
        for rules in self.board.ledger.thresholds.values():
            if len(rules) > 1:
                self.effort.spend(len(rules))
                held = [
                    rule.count
                    + (facts & rule.tokens & guarantees.behind(rule.fact, self.effort)).bit_count()
                    for rule in rules
                    if rule.fact & facts
                ]
                least = max(held, default=0)
                more |= sum(rule.fact for rule in rules if rule.count <= least)
        return more & ~facts

    def _tallied(self, sweep: Flood, guarantees: MustHave, possible: Facts) -> Facts:
        """The thresholds met and doors paid for by the least that gets a player round a sweep."""
        ledger, more = self.board.ledger, 0
        for item, counts in self._tallies.items():
            self.effort.spend(len(sweep.seen) // 4)
            least = max(counts.get(position, 0) for position in sweep.seen)
            more |= sum(rule.fact for rule in ledger.thresholds[item] if rule.count <= least)
            if least and (purse := ledger.purses.get(item)):
                for door in (move.door for move in _shut_doors(sweep) if move.purse is purse):
                    others = purse.doors & possible & ~guarantees.behind(door, self.effort)
                    if least > others.bit_count():
                        more |= guarantees.given(door)
        return more & ~sweep.facts

    @cached_property
    def _tallies(self) -> dict[str, dict[int, int]]:
        return tallies(self.board, self.guarantees, self.effort)

    def _paid(
        self,
        shut: list[Transition],
        facts: Facts,
        guarantees: MustHave,
        possible: Facts,
        refunds: Mapping[Facts, Facts],
        position: int | None = None,
    ) -> Facts:
        """What follows from a door that must be open, since a key would be left if it were not.

        A door that gives its key back costs nothing. Given a position, its chapter is counted too.
        """
        for move in shut:
            assert move.purse
            self.effort.spend(3 + 2 * len(refunds))
            still = possible & ~guarantees.behind(move.door, self.effort)
            for part in {-1, -1 if position is None else self._chapter(position, still)}:
                keys, others = move.purse.keys & part, move.purse.doors & part & still
                returned, _ = matched(got & keys for door, got in refunds.items() if door & others)
                if (facts & keys).bit_count() + returned > others.bit_count():
                    return guarantees.given(move.door)
        return 0

    def _wasteful(self, refunds: Mapping[Facts, Facts]) -> Facts:
        """The doors that, all together, lose the player most keys."""
        wasteful = 0
        for purse in self.board.ledger.purses.values():
            keys = {door: got & purse.keys for door, got in refunds.items() if door & purse.doors}
            _, short = matched(keys.values())
            wasteful |= sum(door for door, got in keys.items() if not got & ~short)
        return wasteful

    def _try_doors(
        self, sweep: Flood, guarantees: MustHave, possible: Facts
    ) -> tuple[Facts, dict[Facts, Facts]]:
        """Suppose each door open in turn: either it frees the player, or it brings some facts."""
        refunds = {}
        for door in each(self.board.doors & possible & ~sweep.facts):
            if door & possible:
                self.effort.spend(8 + len(sweep.seen) // 16)
                trial = sweep.supposing(guarantees.given(door))
                if trial.escapes(self.effort) or trial.facts & ~possible:
                    possible &= ~guarantees.behind(door, self.effort)
                else:
                    refunds[door] = trial.facts & ~sweep.facts
        return possible, refunds

    def _chapter(self, position: int, possible: Facts) -> Facts:
        """The doors and tokens of the part of the board that is never left from a position.

        Nobody enters it owing keys, so what was spent before it need not be counted.
        """
        board = self.board
        if (key := (position, possible)) not in self._chapters:
            inside = Flood(board, position, possible, board.gives, [START])
            facts = -1
            if not inside.escapes(self.effort):
                self.effort.spend(len(board.moves) // 4)
                facts, earlier = 0, board.first
                for other, moves in enumerate(board.moves):
                    if other not in inside.seen:
                        earlier |= board.gives[other]
                        continue
                    for move in moves:
                        facts |= move.door
                    facts |= board.gives[other]
                facts &= ~earlier
            self._chapters[key] = facts
        return self._chapters[key]

    def _bottoms(self) -> list[int]:
        """A position from each loop that no sure move leaves, the earliest in the game first.

        Every other position leads surely into one of these, and is safe if that one is.
        """
        onward = {p: targets for p, targets in self._onward.items() if p not in self.safe}
        leaders = strong_components(onward)
        passing = {leaders[p] for p in onward for to in onward[p] if leaders[to] != leaders[p]}
        bottoms = (p for p in onward if leaders[p] == p and p not in passing)
        return sorted(bottoms, key=lambda position: self.guarantees.at[position].bit_count())

    def clear(self, position: int) -> None:
        """Mark a position safe, and all that surely lead to it."""
        todo = [position]
        while todo:
            if (position := todo.pop()) not in self.safe:
                self.safe.add(position)
                todo += self._backward[position]


def _shut_doors(sweep: Flood) -> list[Transition]:
    """The moves that nothing but an unpaid door keeps a sweep from making."""
    return [move for move in sweep.blocked if move.door and move.open(sweep.facts | move.door)]
