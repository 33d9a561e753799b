"""Locks that are made of terrain: a shaft for the high jump, a crawlway for the cat form.

The terrain lies between a room's hub and one of its doorways, in a node's room or in a corridor.
It can be a lock if it lets through exactly the players who could pass in the plan, given what they
must hold by then. The door is then left unlocked in that direction.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.graphs import Matching
from latchwork.kit import Held
from latchwork.layouts.graph.candidates import CandidateTable, do_meet
from latchwork.layouts.graph.order import without_dead_ends
from latchwork.layouts.graph.room_requests import Barrier, RequestMaker, RoomRequest
from latchwork.layouts.graph.undirected_plan import OPEN, PassageEnd, PlanPassage, UndirectedPlan
from latchwork.logic.requirements import ALWAYS, Has, names_of, terms

_PATIENCE_ON_A_LOOP, _PATIENCE = 8, 64
"""The number of attempts in which every lock that can be terrain is terrain."""


class RequestedPlan(NamedTuple):
    """A plan with a request for each node.

    `gated_corridors` has, for a pair of nodes, the corridor whose terrain is their lock. Its end 0
    is toward the first node.
    """

    undirected: UndirectedPlan
    requests: list[RoomRequest]
    gated_corridors: Mapping[tuple[int, int], RoomRequest]


class TerrainLock(NamedTuple):
    """What is left of a lock on its `door`, and the request of the `node` that has the terrain.

    With no node, a corridor has it, and there is a request for each direction.
    """

    door: PlanPassage
    node: int | None
    requests: tuple[RoomRequest, ...]


class TerrainLocks:
    """The ways in which the kit's terrain could be each lock of a plan."""

    def __init__(
        self, undirected: UndirectedPlan, maker: RequestMaker, table: CandidateTable
    ) -> None:
        self._undirected, self._maker, self._table = undirected, maker, table
        self._requests = maker.for_nodes(undirected)
        self.with_doors = RequestedPlan(undirected, self._requests, {})
        """The plan in which every lock is a door."""
        self._abilities = maker.abilities.difference(undirected.plan.switches)
        passages = enumerate(undirected.passages if self._abilities else ())
        self.options = {n: found for n, passage in passages if (found := self._options(passage))}
        """By the passage's number."""

    def draw(self, chance: Chance, attempt: int) -> RequestedPlan:
        """The plan with terrain for as many locks as possible, and at most one in each room.

        When attempts keep failing, more and more locks are left as doors.
        """
        undirected, requests, corridors = copy(self._undirected), [*self._requests], {}
        undirected.passages = [*undirected.passages]
        for number, (door, node, gated) in self._chosen(chance, attempt).items():
            undirected.passages[number] = door
            if node is None:
                corridors[door.a, door.b], corridors[door.b, door.a] = gated
            else:
                requests[node] = gated[0]
        return RequestedPlan(undirected, requests, corridors)

    def _chosen(self, chance: Chance, attempt: int) -> dict[int, TerrainLock]:
        def holder(number: int, option: TerrainLock) -> int:
            """The node that has the terrain, or a negative number for the passage's corridor."""
            return -1 - number if option.node is None else option.node

        on_loops, matching = without_dead_ends(self._undirected.neighbours), Matching[int, int]()
        for number in chance.shuffled([*self.options]):
            options = chance.shuffled(self.options[number])
            options.sort(key=self._is_needed, reverse=True)
            on_loop = not on_loops.isdisjoint(self._undirected.pairs[number])
            patience = _PATIENCE_ON_A_LOOP if on_loop else _PATIENCE
            if chance.below(attempt + 1) < patience or self._is_needed(options[0]):
                needed = [option for option in options if self._is_needed(option)]
                if not needed or matching.add(number, [holder(number, o) for o in needed]):
                    matching.add(number, [holder(number, option) for option in options])
        return {
            number: next(o for o in self.options[number] if holder(number, o) == assigned)
            for number, assigned in matching.assigned.items()
        }

    def _is_needed(self, option: TerrainLock) -> bool:
        """Whether the node has no room at all unless its terrain is this lock."""
        return option.node is not None and not self._has_room(self._requests[option.node])

    def _options(self, passage: PlanPassage) -> list[TerrainLock]:
        a, b, forward, back, spends = passage
        items = (term.name for term in (*terms(forward), *terms(back)) if term == Has(term.name))
        if spends or self._abilities.isdisjoint(items):
            return []
        ways = ((a, b), (b, a))
        if any(self._table.doors.demanded(self._undirected, *way) for way in ways):
            return []
        # Terrain for both directions is best. Otherwise the door stays locked in one of them.
        for left in dict.fromkeys([(ALWAYS, ALWAYS), (ALWAYS, back), (forward, ALWAYS)]):
            door = PlanPassage(a, b, *left, None)
            if door != passage and (found := [*self._options_with_door(passage, door)]):
                return found
        return []

    def _options_with_door(self, passage: PlanPassage, door: PlanPassage) -> Iterator[TerrainLock]:
        a, b, has_corridors = passage.a, passage.b, self._table.has_corridors
        planned, left = PassageEnd(*passage[2:]), PassageEnd(*door[2:])
        views = ((a, b, planned, left), (b, a, planned.reversed(), left.reversed()))
        for node, other, planned_end, door_end in views:
            request, number = self._requests[node], self._undirected.end(node, other)
            barrier = Barrier(number, planned_end, request.held, self._requests[other].held)
            ends = (*request.ends[:number], door_end, *request.ends[number + 1 :])
            request = request._replace(ends=ends, held=_least_held(barrier), barrier=barrier)
            is_bridged = has_corridors or self._table.settings.carves
            if self._has_room(request) and (is_bridged or self._meets_neighbours(node, request)):
                yield TerrainLock(door, node, (request,))
        if has_corridors and left == OPEN:
            corridors = tuple(self._corridor(node, other, end) for node, other, end, _ in views)
            if all(map(self._has_room, corridors)):
                yield TerrainLock(door, None, corridors)

    def _corridor(self, node: int, other: int, planned: PassageEnd) -> RoomRequest:
        barrier = Barrier(1, planned, self._requests[node].held, self._requests[other].held)
        plain = self._maker.for_corridor(self._undirected, self._requests, node, other)
        return plain._replace(ends=(OPEN, OPEN), held=_least_held(barrier), barrier=barrier)

    def _has_room(self, request: RoomRequest) -> bool:
        return self._table.of(request).is_usable

    def _meets_neighbours(self, node: int, request: RoomRequest) -> bool:
        """Whether the rooms for a request have doors that the neighbours' rooms could meet."""
        own = self._table.of(request)
        for end, other in enumerate(self._undirected.by_doors(node)):
            theirs = self._table.of(self._requests[other])
            their_end = self._undirected.end(other, node)
            if theirs.is_usable and not do_meet(own.fits(end), theirs.fits(their_end)):
                return False
        return True


def _least_held(barrier: Barrier) -> Held:
    """What a player on either side holds, without what the lock needs: so the terrain is shut."""
    asked = {name for needs in barrier.planned[:2] for name in names_of(needs)}
    return tuple(item for item in barrier.near if item in barrier.far and item not in asked)
