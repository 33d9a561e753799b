"""Locks that terrain meets: a shaft for the high jump, a crawlway for the cat form.

The terrain lies between a room's hub and one of its doorways, in a node's room or in a corridor.
It meets a lock if it lets through just those who could pass in the plan, given what they must
hold by then. The door is then left unlocked in that direction.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.kit import Held, Template
from latchwork.layouts.graph.candidates import NodeCandidates
from latchwork.layouts.graph.node_requirements import Barrier, NodeRequirements
from latchwork.layouts.graph.order import looped
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.undirected_plan import PassageEnd, PlanPassage, UndirectedPlan
from latchwork.logic.requirements import ALWAYS, Has, terms

Tunnels = dict[tuple[int, int], NodeRequirements]
"""For a pair of nodes, the corridor whose terrain is their lock, with its way 0 to the first."""

_PATIENCE_IN_A_LOOP, _PATIENCE = 8, 64
"""For so many attempts, every lock that can be terrain is."""
_MOST_MOVES = 50


class _Option(NamedTuple):
    """A passage as its door is left, and either the node whose room has the terrain or tunnels."""

    door: PlanPassage
    node: int | None
    parts: tuple[NodeRequirements, ...]


class Gates:
    """The ways in which the kit's terrain could meet each lock of a plan."""

    def __init__(
        self,
        undirected: UndirectedPlan,
        parts: list[NodeRequirements],
        candidates: NodeCandidates,
        *,
        corridors: bool,
    ) -> None:
        self.undirected, self.parts = undirected, parts
        self._candidates, self._corridors = (
            candidates,
            corridors and bool(candidates.pool(CORRIDOR)),
        )
        kit = candidates.kit
        self._abilities = (kit.gate_keys | kit.movement.with_items.keys()) - {
            *undirected.plan.switches
        }
        passages = enumerate(undirected.passages if self._abilities else ())
        self.options = {n: found for n, passage in passages if (found := self._options(passage))}
        """By the passage's number."""

    def templates(self) -> set[Template]:
        """The rooms that could be a lock."""
        parts = (part for found in self.options.values() for o in found for part in o.parts)
        return {
            template
            for part in parts
            for template in self._candidates.candidate_list(part).usable()
        }

    def draw(
        self, chance: Chance, attempt: int
    ) -> tuple[UndirectedPlan, list[NodeRequirements], Tunnels]:
        """The plan with its doors unlocked where terrain is to be the lock, and the parts for it.

        A room has one such lock. When attempts keep failing, ever more are left to doors.
        """
        undirected, parts, tunnels = copy(self.undirected), [*self.parts], Tunnels()
        undirected.passages = [*undirected.passages]
        for number, (door, node, gated) in self._shared_out(chance, attempt).items():
            undirected.passages[number] = door
            if node is None:
                tunnels[door.a, door.b], tunnels[door.b, door.a] = gated
            else:
                parts[node] = gated[0]
        return undirected, parts, tunnels

    def _shared_out(self, chance: Chance, attempt: int) -> dict[int, _Option]:
        """An option for as many passages as can have one, with no node in two."""
        chosen: dict[int, _Option] = {}
        guests: dict[int | None, int] = {}

        def needed(option: _Option) -> bool:
            return option.node is not None and not self._can(self.parts[option.node])

        def house(number: int, asked: set[int | None]) -> bool:
            """Find a passage a room, if need be by moving another passage's terrain elsewhere."""
            options = chance.shuffled(self.options[number])
            for option in sorted(options, key=lambda o: (not needed(o), o.node in guests)):
                node = option.node
                if node in guests:
                    if node in asked or len(asked) > _MOST_MOVES:
                        continue
                    asked.add(node)
                    if not house(guests[node], asked):
                        continue
                chosen[number] = option
                if node is not None:
                    guests[node] = number
                return True
            return False

        on_loops = looped(self.undirected.neighbours)
        for number in chance.shuffled([*self.options]):
            in_loop = not on_loops.isdisjoint(self.undirected.passages[number][:2])
            patience = _PATIENCE_IN_A_LOOP if in_loop else _PATIENCE
            if chance.below(attempt + 1) < patience or any(map(needed, self.options[number])):
                house(number, set())
        return chosen

    def _options(self, passage: PlanPassage) -> list[_Option]:
        a, b, forward, back, spends = passage
        named = [*terms(forward), *terms(back)]
        if spends or not any(
            term == Has(term.name) and term.name in self._abilities for term in named
        ):
            return []
        # Terrain for both directions is best. Else the door stays locked in one of them.
        for left in dict.fromkeys([(ALWAYS, ALWAYS), (ALWAYS, back), (forward, ALWAYS)]):
            door = PlanPassage(a, b, *left, None)
            if door != passage and (found := [*self._hosts(passage, door)]):
                return found
        return []

    def _hosts(self, passage: PlanPassage, door: PlanPassage) -> Iterator[_Option]:
        a, b = passage.a, passage.b
        planned, left = PassageEnd(*passage[2:]), PassageEnd(*door[2:])
        views = ((a, b, planned, left), (b, a, planned.reversed(), left.reversed()))
        for node, other, way, doorway in views:
            part, number = self.parts[node], self.undirected.neighbours[node].index(other)
            barrier = Barrier(number, way, part.held, self.parts[other].held)
            ways = (*part.ways[:number], doorway, *part.ways[number + 1 :])
            part = part._replace(ways=ways, held=_least_held(barrier), barrier=barrier)
            if self._can(part) and (self._corridors or self._joins(node, part)):
                yield _Option(door, node, (part,))
        if self._corridors and left == PassageEnd():
            tunnels = tuple(self._tunnel(node, other, way) for node, other, way, _ in views)
            if all(map(self._can, tunnels)):
                yield _Option(door, None, tunnels)

    def _tunnel(self, node: int, other: int, way: PassageEnd) -> NodeRequirements:
        near, far = self.parts[node], self.parts[other]
        barrier, depth = Barrier(1, way, near.held, far.held), max(near.depth, far.depth)
        held = _least_held(barrier)
        return NodeRequirements(
            CORRIDOR,
            (PassageEnd(), PassageEnd()),
            depth=depth,
            held=held,
            named=near.named,
            barrier=barrier,
        )

    def _can(self, part: NodeRequirements) -> bool:
        return any(offer.pieces for offer in self._candidates.candidate_list(part).choices)

    def _joins(self, node: int, part: NodeRequirements) -> bool:
        """Whether a part's rooms have doors that its neighbours' rooms could meet."""
        candidate_list, neighbours = self._candidates.candidate_list, self.undirected.neighbours
        return all(
            not self._can(self.parts[other])
            or candidate_list(part).mates(way)
            & candidate_list(self.parts[other]).fits(neighbours[other].index(node)).keys()
            for way, other in enumerate(neighbours[node])
        )


def _least_held(barrier: Barrier) -> Held:
    """What anyone on either side holds, less what the lock asks: so the terrain is shut."""
    asked = {term.name for needs in barrier.planned[:2] for term in terms(needs)}
    return tuple(item for item in barrier.near if item in barrier.far and item not in asked)
