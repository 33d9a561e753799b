"""What each node and corridor of a plan asks of its room."""

from typing import NamedTuple

from latchwork.kit import Held
from latchwork.kit.held import as_optional
from latchwork.layouts.graph.door_rules import Barred, DoorRules
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.undirected_plan import OPEN, PassageEnd, UndirectedPlan
from latchwork.layouts.graph.written_demand import template_of
from latchwork.layouts.layout import Demand
from latchwork.logic.requirements import ALWAYS, NEVER, names_of
from latchwork.placement.candidates import Candidates
from latchwork.placement.slot import Slot
from latchwork.planning.expected_items import surely_held


class Barrier(NamedTuple):
    """Terrain that is the `planned` lock of one `end`, with what is surely held on each side."""

    end: int
    planned: PassageEnd
    near: Held
    far: Held


class RoomRequest(NamedTuple):
    """A slot, and what the plan needs from the room's inside. Equal requests share their answers.

    `held` is what the player surely has on arriving, of the items that matter inside rooms.
    `lock_names` are the items and switches that the plan's locks need and that some room draws.
    A node that `is_written` takes no room whose random tiles may give one of those.
    `barred` is empty, or else has an entry for each end.
    """

    slot: Slot
    ends: tuple[PassageEnd, ...]
    held: Held = ()
    gives: tuple[str, ...] = ()
    toggles: str | None = None
    is_start: bool = False
    is_goal: bool = False
    lock_names: frozenset[str] = frozenset()
    is_written: bool = True
    barrier: Barrier | None = None
    barred: tuple[Barred, ...] = ()


class RequestMaker:
    """Makes requests for one kit. It leaves out what no room depends on, so that more are equal."""

    def __init__(
        self, candidates: Candidates, doors: DoorRules, doors_in_a_passage: int, demand: Demand
    ) -> None:
        kit, self.doors = candidates.kit, doors
        self._band, self._is_written = candidates.band, bool(template_of(demand))
        optional = map(as_optional, demand.progression.optional)
        self._optional = tuple(name for name in optional if name in demand.held)
        self._doors_in_a_passage = doors_in_a_passage
        self.abilities = kit.gate_keys | kit.movement.with_items.keys()
        meanings = (meaning for t in kit.templates for meaning in t.drawing.meanings.values())
        options = (option for meaning in meanings for option in (meaning, *meaning.options))
        self._drawn = {option.pickup for option in options if option.pickup}

    def for_nodes(self, undirected: UndirectedPlan) -> list[RoomRequest]:
        held = surely_held(undirected.plan, self.abilities)
        lock_names = frozenset(self._drawn and self._drawn & _lock_names(undirected))
        requests = []
        for number, node in enumerate(undirected.plan.nodes):
            ends, band = tuple(undirected.ends[number]), self._band(self.depth(undirected, number))
            others = undirected.by_doors(number) if self.doors.bars_doors else ()
            requests.append(
                RoomRequest(
                    Slot(undirected.role(number), node.tags, (band, band), len(ends), node.area),
                    ends,
                    held[number] + self._optional,
                    node.gives,
                    node.toggles,
                    number == undirected.start,
                    number == undirected.goal,
                    lock_names,
                    self._is_written,
                    barred=tuple([self.doors.barred(undirected, number, n) for n in others]),
                )
            )
        return requests

    def for_corridor(
        self, undirected: UndirectedPlan, requests: list[RoomRequest], first: int, second: int
    ) -> RoomRequest:
        """A corridor, with its end 0 toward the first node. Any lock is on one of its doors."""
        leaving, entering, _ = requests[first].ends[undirected.end(first, second)]
        onward, doors, ways = OPEN, self.doors, ((first, second), (second, first))
        is_one_way = leaving is NEVER or entering is NEVER
        # A player who cannot pass a lock at the far end must be able to walk back.
        if is_one_way and not any(doors.demanded(undirected, *way) for way in ways):
            onward = PassageEnd(NEVER, ALWAYS) if leaving is NEVER else PassageEnd(ALWAYS, NEVER)
        band = self._band(self.depth(undirected, first, second))
        area = requests[first].slot.area
        barred = (doors.barred_in_corridor(undirected, *way) for way in ways)
        return RoomRequest(
            Slot(
                CORRIDOR, (), (band, band), 2, area if area == requests[second].slot.area else None
            ),
            (onward.reversed(), onward),
            tuple(item for item in requests[first].held if item in requests[second].held),
            lock_names=requests[first].lock_names,
            barred=tuple(barred) if doors.bars_doors else (),
        )

    def depth(self, undirected: UndirectedPlan, node: int, other: int | None = None) -> int:
        """The doors from the start to a node, or to the corridor between it and another."""
        if other is None:
            has_corridors = self._doors_in_a_passage > 1
            return (undirected.depths_with_corridors if has_corridors else undirected.depths)[node]
        return min(self.depth(undirected, node), self.depth(undirected, other)) + 1


def _lock_names(undirected: UndirectedPlan) -> set[str]:
    plan = undirected.plan
    needed = {name for edge in plan.edges for name in names_of(edge.requirement)}
    return {*needed, *plan.consumable, *plan.switches}
