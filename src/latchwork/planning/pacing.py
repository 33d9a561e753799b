"""How deep in a level its abilities should lie.

In 38 Zelda dungeons, the dungeon's item lies at a median 0.62 of the greatest depth.
"""

from latchwork.planning.edges import PlaceEdges
from latchwork.planning.lock_order import holders
from latchwork.planning.place_graph import NO_PLACE, TERRAIN

_DEEP = 0.52
"""The least share of the greatest depth. Of many abilities, the first ones lie nearer."""


class Pacing:
    """Each place's `depth` in doors, and the `least` depth for what opens each zone."""

    def __init__(self, edges: PlaceEdges) -> None:
        locks, routes = edges.locks, edges.all_routes
        self.depth = depth = [0] * edges.size
        for source, door, place in routes.values():
            depth[place] = 0 if source == NO_PLACE else depth[source] + (door != TERRAIN)
        self.deepest = deepest = depth.copy()
        """The greatest depth among each place and those beyond it."""
        for source, _, place in reversed(routes.values()):
            if source != NO_PLACE and deepest[place] > deepest[source]:
                deepest[source] = deepest[place]
        abilities = [zone for zone, lock in enumerate(locks) if lock.kind == "ability"]
        self.least = [0.0] * len(locks)
        self.to_reach = [0.0] * len(locks)
        """The depth to which each zone must lead, for its own items or those of key zones after."""
        holder = holders(locks)
        for number, zone in enumerate(abilities, 1):
            if locks[zone].name not in edges.directions.homes:
                share = _DEEP * min(2 * number / len(abilities), 1)
                self.least[zone] = least = share * deepest[edges.graph.start]
                self.to_reach[holder[zone]] = max(self.to_reach[holder[zone]], least)
        for zone in range(edges.last - 1, 0, -1):
            if locks[zone + 1].follows:
                self.to_reach[zone] = max(self.to_reach[zone], self.to_reach[zone + 1])
