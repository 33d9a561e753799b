"""Sharing the doors of one leg among the zones that pass along it."""

from collections.abc import Collection

from latchwork.planning.legs import Leg, first_on_leg
from latchwork.planning.place_graph import TERRAIN
from latchwork.planning.zones import UNCLAIMED, Zones


class LegPath:
    """The leg that zones are walking along. It is the critical path, if no item has a home."""

    def __init__(self, zones: Zones, leg: Leg) -> None:
        self.zones, self.leg = zones, leg
        self.ahead = [way for way in reversed(leg.route) if way[1] != TERRAIN]
        """The doors that are still to be passed, the next one last."""
        self.bound = leg.zone - first_on_leg(zones.locks, leg.zone) + 1
        """How many of the leg's last zones must begin on it."""
        self.fixed_end = zones.edges.fixed_end(leg.route, leg.zone)
        self.gates: dict[int, int] = {}
        """For each zone whose ability opens terrain on the leg, how many doors lie beyond that."""
        doors, terrain_edges = 0, zones.edges.terrain_edges
        for source, door, target in reversed(leg.route):
            if door == TERRAIN:
                self.gates[min(s.sure for s in terrain_edges[source] if s.target == target)] = doors
            else:
                doors += 1

    def free_doors(self, zone: int) -> int:
        """How many more doors a zone may pass, and leave one for each zone that is bound."""
        ahead, claimed = self.ahead, self.zones.zone
        while ahead and claimed[ahead[-1][2]] != UNCLAIMED:
            ahead.pop()
        kept = min(self.bound, self.leg.zone - zone)
        kept += kept > 0 and self.fixed_end
        # The last door need not be kept, since no earlier zone can claim the leg's end.
        return len(ahead) - kept if kept > 1 else len(ahead)

    def enter(self, zone: int, sources: Collection[int], *, no_return: bool = False) -> bool:
        """Pass the next door, if it is in one of `sources` and no later zone needs it."""
        zones, ahead = self.zones, self.ahead
        if self.free_doors(zone) <= 0 or zones.zone[ahead[-1][0]] not in sources:
            return False
        if entered := zones.enter(ahead[-1], zone, on_path=True, no_return=no_return):
            ahead.pop()
        return entered
