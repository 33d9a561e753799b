"""What each node of a plan asks of the room that is to play it."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from latchwork.kit import ORDINARY, Held, Kit
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.blueprint import Blueprint, Way
from latchwork.logic.requirements import Requirement, may_be_met, terms


class Barrier(NamedTuple):
    """A `way` whose `planned` lock is to be terrain, with what is surely held on each side."""

    way: int
    planned: Way
    near: Held
    far: Held


class Part(NamedTuple):
    """Nodes that ask for the same are one part, and share the work of finding rooms for it.

    `held` is what the player surely has on arriving, of the items that matter inside rooms.
    `named` is what the plan's locks hang on, of the items and switches that are drawn in rooms.
    """

    role: str
    ways: tuple[Way, ...]
    tags: tuple[str, ...] = ()
    depth: int = 0
    held: Held = ()
    gives: tuple[str, ...] = ()
    toggles: str | None = None
    is_start: bool = False
    is_goal: bool = False
    named: frozenset[str] = frozenset()
    barrier: Barrier | None = None


class Script:
    """Writes the parts of plans for one kit, leaving out what none of its rooms cares about."""

    def __init__(self, kit: Kit, doors_in_a_passage: int) -> None:
        self._doors_in_a_passage = doors_in_a_passage
        self._abilities = kit.gate_keys | kit.movement.with_items.keys()
        self._deepest = max(
            (t.min_depth if t.max_depth == UNLIMITED else t.max_depth + 1) for t in kit.templates
        )
        meanings = (meaning for t in kit.templates for meaning in t.drawing.meanings.values())
        options = (option for meaning in meanings for option in (meaning, *meaning.options))
        self._drawn = {o.holds[1] for o in options if o.holds and o.holds[0] != "marker"}

    def parts(self, blueprint: Blueprint) -> list[Part]:
        plan, held = blueprint.plan, surely_held(blueprint, self._abilities)
        named = frozenset(self._drawn and self._drawn & _lock_names(blueprint))
        roles = {blueprint.goal: "goal", blueprint.start: "start"}
        return [
            Part(
                node.role or roles.get(number, ORDINARY),
                tuple(blueprint.ways[number]),
                node.tags,
                min(blueprint.depths[number] * self._doors_in_a_passage, self._deepest),
                held[number],
                node.gives,
                node.toggles,
                number == blueprint.start,
                number == blueprint.goal,
                named,
            )
            for number, node in enumerate(plan.nodes)
        ]


def surely_held(blueprint: Blueprint, items: Collection[str]) -> list[Held]:
    """For each node, those of the `items` that no play arrives without."""
    plan = blueprint.plan
    held = [tuple(sorted(item for item in plan.has if item in items))] * len(plan.nodes)
    given = {item for node in plan.nodes for item in node.gives if item in items}
    for item in sorted(given.difference(plan.has)):
        without = _reached_without(blueprint, item)
        held = [has if node in without else (*has, item) for node, has in enumerate(held)]
    return held


def _reached_without(blueprint: Blueprint, item: str) -> set[int]:
    """At least the nodes that can be reached with all but one item, however the switches lie."""
    plan = blueprint.plan
    held, reached, queue = (
        Counter([*plan.has, *plan.switches]),
        {blueprint.start},
        [blueprint.start],
    )
    shut: list[tuple[int, Requirement]] = []

    while queue:
        node = queue.pop()
        held.update(given for given in plan.nodes[node].gives if given != item)
        ways: Iterable[tuple[int, Requirement]] = zip(
            blueprint.neighbours[node], (way.leaving for way in blueprint.ways[node]), strict=True
        )
        if plan.nodes[node].gives:
            ways, shut = [*ways, *shut], []
        for other, needs in ways:
            if other in reached:
                continue
            if may_be_met(needs, held):
                reached.add(other)
                queue.append(other)
            else:
                shut.append((other, needs))
    return reached


def _lock_names(blueprint: Blueprint) -> set[str]:
    plan = blueprint.plan
    needed = {term.name for edge in plan.edges for term in terms(edge.requirement)}
    return {*needed, *plan.consumable, *plan.switches}
