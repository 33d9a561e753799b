"""The exact search for what can be reached: depth-first, over the choices of a greedy player.

A greedy player collects every item from which there is a way back. The only choices left are
which door to pay for and which point of no return to pass. For any real play, some search node
*covers* it: the node reaches the same vertex with at least the same facts. So this search decides
what can be reached. It does not decide who gets stuck, because a real player may skip items.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec import Struct

from latchwork.bitsets import each
from latchwork.graphs import reached
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts, max_matching
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph, Transition


class History(NamedTuple):
    """A linked list of the subgoals that led to a node, last first: each a vertex or a move."""

    subgoal: int | Transition
    before: "History | None"


class SearchNode(Struct, eq=False):
    """Where a greedy player stands when there is nothing more to collect.

    Vertices that are known to lie on a cycle are merged into the lowest of them, as in union-find.
    """

    vertex: int
    facts: Facts
    free_doors: Facts
    """Doors that cost nothing in the end. A covered play has opened all doors but these."""
    history: History | None
    leaders: dict[int, int]
    """For each merged vertex, the one that it was merged into."""
    exits: dict[int, list[Transition]]
    """For each leader, the moves that leave its merged vertices."""
    reach: Collection[int] = ()
    """The leaders that the player can walk to without gaining anything."""
    newly_merged: list[int] = []
    """The vertices that were merged since the node before."""
    choices: list[Transition] = []
    """The moves that gain something and have not been tried yet."""
    fresh: bool = True
    """Whether no choice has been tried yet."""
    known_exit: int | None = None
    """A wanted vertex that an optimistic flood from here has reached."""

    def leader(self, vertex: int) -> int:
        while vertex in self.leaders:
            vertex = self.leaders[vertex]
        return vertex

    def reaches(self, vertex: int) -> bool:
        """Whether the player can walk there without gaining anything on the way."""
        return self.leader(vertex) in self.reach


class PlaySearch:
    """A depth-first search over the plays that gain no fact that `must_have` bans."""

    def __init__(self, graph: StateGraph, must_have: MustHave, budget: Budget) -> None:
        self.graph, self.must_have, self.budget = graph, must_have, budget

    def nodes(
        self, wanted: Collection[int], vertex: int = START, facts: Facts = 0
    ) -> Iterator[SearchNode]:
        """Every node that may lead to a `wanted` vertex. The caller may shrink `wanted`."""
        seen = set()
        path: list[SearchNode] = []
        node: SearchNode | None = SearchNode(vertex, facts | self.graph.initial, 0, None, {}, {})
        while node:
            self._collect_all(node)
            while path and self._dominates(node, path[-1]):
                gained = node.facts & ~path.pop().facts
                node.free_doors |= gained & self.graph.doors
            if (key := (node.vertex, node.facts, node.free_doors)) not in seen:
                seen.add(key)
                yield node
                path.append(node)
            node = self._next(path, wanted)

    def find(self, target: int, vertex: int = START, facts: Facts = 0) -> SearchNode | None:
        """A node from which the player can walk to the target."""
        return next((c for c in self.nodes([target], vertex, facts) if c.reaches(target)), None)

    def is_lost(self, vertex: int, facts: Facts) -> bool:
        """Whether no play wins from here."""
        goal = self.graph.goal
        may_win = Flood.optimistic(self.graph, vertex, facts, [goal]).reaches_exit(self.budget)
        return not (may_win and self.find(goal, vertex, facts))

    def _next(self, path: list[SearchNode], wanted: Collection[int]) -> SearchNode | None:
        """Make the next untried choice of the deepest node that has one."""
        while path and wanted:
            node = path[-1]
            # Prune only when backtracking, so that a search with no wrong choice pays nothing.
            if node.choices and not node.fresh and node.known_exit not in wanted:
                flood = Flood.optimistic(self.graph, node.vertex, node.facts, wanted)
                if not flood.reaches_exit(self.budget):
                    node.choices = []
                node.known_exit = flood.exit
            if node.choices:
                node.fresh = False
                move = node.choices.pop()
                self.budget.spend(20 + len(node.leaders) // 16)
                merged = node.leaders.copy(), node.exits.copy()
                history = History(move, node.history)
                return SearchNode(
                    move.target, node.facts | move.gains, node.free_doors, history, *merged
                )
            path.pop()
        return None

    def _collect_all(self, node: SearchNode) -> None:
        """Collect all from which there is a way back, then set `reach` and `choices`."""
        gives = self.graph.gives
        while True:
            sources, gaining = self._flood(node, past_pickups=True)
            before = node.facts
            home = self._merge_cycle(node, sources)
            node.newly_merged += home
            for vertex in home:
                if gives[vertex] & ~node.facts:
                    node.facts |= gives[vertex]
                    node.history = History(vertex, node.history)
            if node.facts == before:
                break
        if any(not move.door & ~node.facts for move in gaining):
            sources, gaining = self._flood(node, past_pickups=False)
        node.reach = sources.keys()
        # Choices are popped from the end: pickups before doors, and the nearest first.
        node.choices = sorted(gaining, key=lambda move: bool(move.door & ~node.facts))[::-1]

    def _flood(
        self, node: SearchNode, past_pickups: bool
    ) -> tuple[dict[int, list[int]], list[Transition]]:
        """Each vertex in reach with its predecessors, and the moves that gain something."""
        facts, leaders, exits = node.facts, node.leaders, node.exits
        lacking, banned = ~facts, self.must_have.banned
        todo = [node.leader(node.vertex)]
        gaining = []
        steps = 0
        sources: dict[int, list[int]] = {todo[0]: []}
        for source in todo:
            moves = exits[source] if source in exits else self.graph.moves[source]
            steps += len(moves)
            for move in moves:
                if move.rule and not move.possible(facts):
                    continue
                if move.gains and (gains := move.gains & lacking):
                    if gains & banned:
                        continue
                    gaining.append(move)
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
        self.budget.spend(2 * steps + 8)
        return sources, gaining

    def _merge_cycle(self, node: SearchNode, sources: dict[int, list[int]]) -> list[int]:
        """Merge the vertices in reach that lead back to the node's vertex, and list them."""
        home = reached([node.leader(node.vertex)], sources.__getitem__)
        members = [vertex for vertex in sources if vertex in home]
        node.vertex = leader = min(members)
        if len(members) > 1:
            node.leaders.update((member, leader) for member in members if member != leader)
            node.exits[leader] = [
                move
                for member in members
                for move in node.exits.pop(member, self.graph.moves[member])
                if node.leader(move.target) != leader or move.door & ~node.facts
            ]
        return members

    def _dominates(self, node: SearchNode, earlier: SearchNode) -> bool:
        """Whether a node can do all that an earlier one could, which can then be dropped.

        The player must be able to walk back, and must have lost nothing by paying for doors: either
        each door hid a key that nothing else leads to, or there are keys for all remaining doors.
        """
        if not node.reaches(earlier.vertex):
            return False
        gained = node.facts & ~earlier.facts
        for key_pool in self.graph.fact_index.key_pools.values():
            if paid := gained & key_pool.doors:
                unpaid = key_pool.doors & self.must_have.possible & ~node.facts
                if key_pool.left(node.facts) >= unpaid.bit_count():
                    continue
                keys = each(gained & key_pool.keys)
                refunded, _ = max_matching(paid & self.must_have.implied_by(key) for key in keys)
                if refunded < paid.bit_count():
                    return False
        return True
