"""Which items and switches a layout may count on when it chooses rooms."""

from collections.abc import Collection

from msgspec import structs

from latchwork.kit import Held, Kit
from latchwork.kit.held import as_optional
from latchwork.logic.plan import Plan
from latchwork.logic.prerequisites import Prerequisites
from latchwork.planning.progression import Progression


def expected_items(
    kit: Kit, has: Held, progression: Progression, plan: Plan | None
) -> tuple[Held, Held]:
    """`Demand.held` and `Demand.hoped`, for a player who starts with `has`.

    The first has the planned items that open terrain, and those that give moves. The second adds
    those that are drawn in rooms. Optional items, and those of `either`, are marked in both.
    """
    planned = (*progression.abilities, *progression.switch_names)
    if plan:
        planned += (*(item for node in plan.nodes for item in node.gives), *plan.switches)
    gates = [name for name in planned if name in kit.gate_keys]
    left, moves = progression.beyond(has), kit.movement.with_items.keys()
    optional = (*left.optional, *left.either_items)
    useful = [as_optional(name) for name in optional if name in kit.gate_keys or name in moves]
    held = tuple(dict.fromkeys([*has, *gates, *sorted(moves - optional), *useful]))
    drawn = tuple(name for name in kit.fixtures() if name not in (*held, *optional))
    return held, held + drawn


def surely_held(plan: Plan, items: Collection[str]) -> list[Held]:
    """For each node, those of the `items` that no play arrives without, if keys and switches
    were never in the way."""
    had = tuple(sorted(item for item in plan.has if item in items))
    given = {item for node in plan.nodes for item in node.gives if item in items}
    if not (found := sorted(given.difference(had))):
        return [had] * len(plan.nodes)
    # In a room the player can walk round the goal, so here the goal is a place that none reaches.
    size = len(plan.nodes)
    has = [*plan.has, *plan.switches, *plan.consumable]
    network = structs.replace(plan.network, size=size + 1, goal=size, has=has)
    prerequisites = Prerequisites(network, found)
    return [(*had, *map(str, prerequisites.needed([node]))) for node in range(size)]
