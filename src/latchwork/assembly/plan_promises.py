"""What a written plan promises, checked on each finished level."""

from collections.abc import Collection
from functools import lru_cache, partial

from latchwork.assembly.lock_rooms import lock_rooms
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.kit import Kit
from latchwork.layouts.graph.written_demand import template_of
from latchwork.layouts.layout import Demand
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import Has, parse, terms
from latchwork.planning.expected_items import surely_held
from latchwork.planning.place_graph import blaming


class PlanPromises:
    """`ordered` are the items of the written plans that may not be found early."""

    def __init__(self, kit: Kit, demand: Demand, loot: Collection[str]) -> None:
        template = template_of(demand)
        # Only terrain or loot can get round a plan's doors, so only their items need a check.
        doubtful = {*kit.gate_keys, *kit.movement.with_items, *loot}.difference(demand.has)
        self._doubtful = doubtful.intersection(template.items) if template else set()
        parts = template.parts if template and self._doubtful else ()
        asked = {
            t for p in parts for edge in p.written.edges for t in terms(parse(edge.needs or ""))
        }
        # More copies of an item that is counted, as in `gem >= 3`, are the user's wish.
        counted = {term.name for term in asked if term != Has(term.name)}
        self._held_in = lru_cache(1)(partial(surely_held, items=self._doubtful))
        locking = {term.name for term in asked} & self._doubtful
        if demand.plan and locking:
            locking = {item for held in self._held_in(demand.plan) for item in held}
        self.ordered = tuple(sorted(locking - counted))

    def check(self, tile_map: TileMap) -> None:
        """Raise `Setback` if the tiles let the player get round one of the plan's locks."""
        if not (self._doubtful and (plan := tile_map.arrangement.plan)):
            return
        held_at = self._held_in(plan)
        if not (items := sorted({item for held in held_at for item in held})):
            return
        prerequisites = Prerequisites(tile_map.graph.network, items)
        for thing in tile_map.things:
            # Room n is for node n, and the corridors come after.
            node = plan.nodes[thing.room] if thing.room < len(plan.nodes) else None
            if node and (thing.kind == "goal" or thing.name in (*node.gives, node.toggles)):
                needed = prerequisites.needed(tile_map.graph.places(thing.room, thing.x, thing.y))
                for item in held_at[thing.room]:
                    if item not in needed:
                        rooms = lock_rooms(tile_map, item)
                        raise Setback(
                            blaming("assembly.plan_bypassed", rooms, node=node.id, item=item)
                        )
