"""The exact search: every way that an eager player can fare.

The player takes whatever can be fetched and brought back, so the only choices are the doors and
the pickups past a point of no return. Any real play is shadowed by a *camp* that reaches the same
position with at least the same facts. That settles what can be reached, but not who gets stuck:
a real player may skip things.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec import Struct

from latchwork.bitsets import each
from latchwork.graphs import reached
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts, matched
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph, Transition


class Trail(NamedTuple):
    """The errands that led to a camp, last first: a position to visit or a move to make."""

    errand: int | Transition
    before: "Trail | None"


class SearchNode(Struct, eq=False):
    """Where an eager player stands once there is nothing more to fetch.

    Positions known to form a loop are folded into their lowest: `leaders` leads to it, and `exits`
    holds the moves that leave it. `spare` doors cost nothing, so the shadowed play may not have
    opened them; it did open the rest. `fetched_from` lists the positions folded in since the last
    camp, and `choices` the gainful moves still to be tried.
    """

    position: int
    facts: Facts
    spare: Facts
    trail: Trail | None
    leaders: dict[int, int]
    exits: dict[int, list[Transition]]
    reach: Collection[int] = ()
    fetched_from: list[int] = []
    choices: list[Transition] = []
    fresh: bool = True
    hope: int | None = None

    def leader(self, position: int) -> int:
        while position in self.leaders:
            position = self.leaders[position]
        return position

    def reaches(self, position: int) -> bool:
        """Whether the player can walk there without gaining anything on the way."""
        return self.leader(position) in self.reach


class PlaySearch:
    """A depth-first walk over the camps of the plays that the guarantees allow."""

    def __init__(self, board: StateGraph, guarantees: MustHave, effort: Budget) -> None:
        self.board, self.guarantees, self.effort = board, guarantees, effort

    def camps(
        self, wanted: Collection[int], position: int = START, facts: Facts = 0
    ) -> Iterator[SearchNode]:
        """Every camp that may lead to a `wanted` position; the caller may drop some meanwhile."""
        seen, path = set(), list[SearchNode]()
        camp: SearchNode | None = SearchNode(position, facts | self.board.first, 0, None, {}, {})
        while camp:
            self._settle(camp)
            while path and self._outdoes(camp, path[-1]):
                camp.spare |= camp.facts & ~path.pop().facts & self.board.doors
            if (key := (camp.position, camp.facts, camp.spare)) not in seen:
                seen.add(key)
                yield camp
                path.append(camp)
            camp = self._next(path, wanted)

    def find(self, target: int, position: int = START, facts: Facts = 0) -> SearchNode | None:
        """A camp from which the player can walk to the target."""
        return next((c for c in self.camps([target], position, facts) if c.reaches(target)), None)

    def lost(self, position: int, facts: Facts) -> bool:
        """Whether no play wins from here."""
        goal = self.board.goal
        hope = Flood.hopeful(self.board, position, facts, [goal]).escapes(self.effort)
        return not (hope and self.find(goal, position, facts))

    def _next(self, path: list[SearchNode], wanted: Collection[int]) -> SearchNode | None:
        while path and wanted:
            camp = path[-1]
            # Hope is checked only on coming back, so that a straight run pays nothing for it.
            if camp.choices and not camp.fresh and camp.hope not in wanted:
                sweep = Flood.hopeful(self.board, camp.position, camp.facts, wanted)
                if not sweep.escapes(self.effort):
                    camp.choices = []
                camp.hope = sweep.exit
            if camp.choices:
                camp.fresh = False
                move = camp.choices.pop()
                self.effort.spend(20 + len(camp.leaders) // 16)
                folded = camp.leaders.copy(), camp.exits.copy()
                trail = Trail(move, camp.trail)
                return SearchNode(move.target, camp.facts | move.gains, camp.spare, trail, *folded)
            path.pop()
        return None

    def _settle(self, camp: SearchNode) -> None:
        """Fetch all that can be brought back, then list what is in reach and what may be gained."""
        gives = self.board.gives
        while True:
            sources, gainful = self._flood(camp, past_pickups=True)
            before = camp.facts
            home = self._fold(camp, sources)
            camp.fetched_from += home
            for position in home:
                if gives[position] & ~camp.facts:
                    camp.facts |= gives[position]
                    camp.trail = Trail(position, camp.trail)
            if camp.facts == before:
                break
        if any(not move.door & ~camp.facts for move in gainful):
            sources, gainful = self._flood(camp, past_pickups=False)
        camp.reach = sources.keys()
        # Choices are popped from the end: pickups before doors, and the nearest first.
        camp.choices = sorted(gainful, key=lambda move: bool(move.door & ~camp.facts))[::-1]

    def _flood(
        self, camp: SearchNode, past_pickups: bool
    ) -> tuple[dict[int, list[int]], list[Transition]]:
        """Each position in reach with those that lead to it, and the moves that gain something."""
        facts, leaders, exits, banned = camp.facts, camp.leaders, camp.exits, self.guarantees.banned
        todo, gainful, lacking, steps = [camp.leader(camp.position)], [], ~facts, 0
        sources: dict[int, list[int]] = {todo[0]: []}
        for source in todo:
            moves = exits[source] if source in exits else self.board.moves[source]
            steps += len(moves)
            for move in moves:
                if move.rule and not move.possible(facts):
                    continue
                if move.gains and (gains := move.gains & lacking):
                    if gains & banned:
                        continue
                    gainful.append(move)
                    if gains & move.door or not past_pickups:
                        continue
                target = move.target
                while target in leaders:
                    target = leaders[target]
                if target in sources:
                    sources[target].append(source)
                else:
                    sources[target] = [source]
                    todo.append(target)
        self.effort.spend(2 * steps + 8)
        return sources, gainful

    def _fold(self, camp: SearchNode, sources: dict[int, list[int]]) -> list[int]:
        """Fold into the camp the positions in reach that lead back to it, and list them."""
        home = reached([camp.leader(camp.position)], sources.__getitem__)
        members = [position for position in sources if position in home]
        camp.position = leader = min(members)
        if len(members) > 1:
            camp.leaders.update((member, leader) for member in members if member != leader)
            camp.exits[leader] = [
                move
                for member in members
                for move in camp.exits.pop(member, self.board.moves[member])
                if camp.leader(move.target) != leader or move.door & ~camp.facts
            ]
        return members

    def _outdoes(self, camp: SearchNode, earlier: SearchNode) -> bool:
        """Whether a camp can do all that an earlier one could, so its other choices are moot.

        It must be able to walk back, and be no worse off for the doors that it paid for: either
        each hid a key that nothing else leads to, or there are keys for every door that is left.
        """
        if not camp.reaches(earlier.position):
            return False
        gained = camp.facts & ~earlier.facts
        for purse in self.board.ledger.purses.values():
            if paid := gained & purse.doors:
                unpaid = purse.doors & self.guarantees.possible & ~camp.facts
                hidden_by = (paid & self.guarantees.given(key) for key in each(gained & purse.keys))
                if purse.left(camp.facts) < unpaid.bit_count() and (
                    matched(hidden_by)[0] < paid.bit_count()
                ):
                    return False
        return True
