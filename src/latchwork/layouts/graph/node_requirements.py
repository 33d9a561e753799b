"""What each node of a plan asks of the room that is to play it."""

from typing import NamedTuple

from latchwork.assembly.promises import surely_held
from latchwork.kit import ORDINARY, Held, Kit
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.undirected_plan import PassageEnd, UndirectedPlan
from latchwork.logic.requirements import terms


class Barrier(NamedTuple):
    """A `way` whose `planned` lock is to be terrain, with what is surely held on each side."""

    way: int
    planned: PassageEnd
    near: Held
    far: Held


class NodeRequirements(NamedTuple):
    """Nodes that ask for the same are one part, and share the work of finding rooms for it.

    `held` is what the player surely has on arriving, of the items that matter inside rooms.
    `named` is what the plan's locks hang on, of the items and switches that are drawn in rooms.
    A node that `is_written` takes no room whose random tiles may give one of those.
    """

    role: str
    ways: tuple[PassageEnd, ...]
    tags: tuple[str, ...] = ()
    depth: int = 0
    held: Held = ()
    gives: tuple[str, ...] = ()
    toggles: str | None = None
    is_start: bool = False
    is_goal: bool = False
    named: frozenset[str] = frozenset()
    is_written: bool = True
    barrier: Barrier | None = None


class RequirementReader:
    """Writes the parts of plans for one kit, leaving out what none of its rooms cares about."""

    def __init__(self, kit: Kit, doors_in_a_passage: int, *, is_written: bool) -> None:
        self._is_written = is_written
        self._doors_in_a_passage = doors_in_a_passage
        self._abilities = kit.gate_keys | kit.movement.with_items.keys()
        self._deepest = max(
            (t.min_depth if t.max_depth == UNLIMITED else t.max_depth + 1) for t in kit.templates
        )
        meanings = (meaning for t in kit.templates for meaning in t.drawing.meanings.values())
        options = (option for meaning in meanings for option in (meaning, *meaning.options))
        self._drawn = {option.pickup for option in options if option.pickup}

    def parts(self, undirected: UndirectedPlan) -> list[NodeRequirements]:
        plan, held = undirected.plan, surely_held(undirected.plan, self._abilities)
        named = frozenset(self._drawn and self._drawn & _lock_names(undirected))
        roles = {undirected.goal: "goal", undirected.start: "start"}
        return [
            NodeRequirements(
                node.role or roles.get(number, ORDINARY),
                tuple(undirected.ways[number]),
                node.tags,
                min(undirected.depths[number] * self._doors_in_a_passage, self._deepest),
                held[number],
                node.gives,
                node.toggles,
                number == undirected.start,
                number == undirected.goal,
                named,
                self._is_written,
            )
            for number, node in enumerate(plan.nodes)
        ]


def _lock_names(undirected: UndirectedPlan) -> set[str]:
    plan = undirected.plan
    needed = {term.name for edge in plan.edges for term in terms(edge.requirement)}
    return {*needed, *plan.consumable, *plan.switches}
