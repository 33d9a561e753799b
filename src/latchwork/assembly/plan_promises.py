"""What a written plan promises, checked on each finished level."""

from collections.abc import Collection

from latchwork.assembly.lock_rooms import lock_rooms
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.kit import Kit
from latchwork.layouts.layout import Demand
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import Has, terms
from latchwork.planning.expected_items import surely_held
from latchwork.planning.place_graph import blaming


class PlanPromises:
    """`ordered` are the plan's items that may not be found early."""

    def __init__(self, kit: Kit, demand: Demand, loot: Collection[str]) -> None:
        self._plan = plan = demand.plan
        # Only terrain or loot can get round a plan's doors, so only their items need a check.
        doubtful = {*kit.gate_keys, *kit.movement.with_items, *loot}
        self._held = surely_held(plan, doubtful.difference(plan.has)) if plan else []
        self._items = sorted({item for held in self._held for item in held})
        # More copies of an item that is counted, as in `gem >= 3`, are the user's wish.
        edges = plan.edges if plan else ()
        counted = {t.name for edge in edges for t in terms(edge.requirement) if t != Has(t.name)}
        self.ordered = tuple(item for item in self._items if item not in counted)

    def check(self, tile_map: TileMap) -> None:
        """Raise `Setback` if the tiles let the player get round one of the plan's locks."""
        if not (self._items and (plan := self._plan)):
            return
        prerequisites = Prerequisites(tile_map.graph.network, self._items)
        for thing in tile_map.things:
            # Room n is for node n, and the corridors come after.
            node = plan.nodes[thing.room] if thing.room < len(plan.nodes) else None
            if node and (thing.kind == "goal" or thing.name in (*node.gives, node.toggles)):
                needed = prerequisites.needed(tile_map.graph.places(thing.room, thing.x, thing.y))
                for item in self._held[thing.room]:
                    if item not in needed:
                        rooms = lock_rooms(tile_map, item)
                        raise Setback(
                            blaming("assembly.plan_bypassed", rooms, node=node.id, item=item)
                        )
