"""The step after a layout: tiles for its portals, and the further ones that `portals` asks for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.graphs import distances, neighbours
from latchwork.kit import ORDINARY
from latchwork.layouts.arrangement import Arrangement, Link, portal
from latchwork.layouts.layout import Attempt, Layout
from latchwork.layouts.portal_ends import PortalEnds
from latchwork.logic.plan import Via
from latchwork.logic.requirements import ALWAYS, NEVER
from latchwork.placement.level_rules import far_enough
from latchwork.placement.markers import LOOT
from latchwork.placement.spatial_index import Floor

_PAIRS_TRIED = 60
_ONLY_BY_PIT = 0.5
"""The share of pits that are the only way into their room, where a dead end lies below."""
_LEAST_JUMP = 3
"""The doors between the ends of a teleporter, if the level is large enough."""


def with_portals(arrangement: Arrangement, layout: Layout, attempt: Attempt) -> Arrangement:
    """Raises `Setback` if some portal finds no place."""
    ends = PortalEnds(arrangement, attempt.chance)
    links = [ends.fixed(link) if link.via else link for link in arrangement.links]
    arrangement = structs.replace(arrangement, links=links)
    if not layout.further_portals:
        return arrangement
    further = FurtherPortals(arrangement, layout, ends, attempt)
    for kind in layout.further_portals:
        further.add(kind)
    return structs.replace(arrangement, links=further.links).with_depths()


class FurtherPortals:
    """Adds to the `links`. Each portal closes a loop, so the player can always get back.

    Portals join ordinary rooms, so that special rooms and paths keep their ways in.
    """

    def __init__(
        self, arrangement: Arrangement, layout: Layout, ends: PortalEnds, attempt: Attempt
    ) -> None:
        self._arrangement, self._layout, self._ends = arrangement, layout, ends
        self._attempt, self._chance = attempt, attempt.chance
        self._rooms, self.links = arrangement.rooms, list(arrangement.links)
        self._beside = neighbours(len(self._rooms), ((link.a, link.b) for link in self.links))
        self._depths = distances(arrangement.start.room, self._beside.__getitem__)
        self._hosts = [
            number
            for number, room in enumerate(self._rooms)
            if room.role in (ORDINARY, "start", LOOT) and number != arrangement.goal.room
            if not (room.path or room.sealed or room.carved)
        ]
        self._floors: defaultdict[int, Floor] = defaultdict(lambda: Floor(layout.kit))
        for number in self._hosts if {*layout.further_portals} != {"teleporter"} else ():
            room = self._rooms[number]
            self._floors[room.floor].add(room.variant, room.x, room.y, number)

    def add(self, kind: Via) -> None:
        """The first try is for a place that is good to play, and the second for any."""
        only_way = kind == "pit" and self._chance.happens(_ONLY_BY_PIT)
        for is_strict in (True, False):
            for a, b in islice(self._pairs(kind, is_strict, only_way), _PAIRS_TRIED):
                self._attempt.budget -= 4 + len(self._rooms) // 8
                link = self._ends.with_tiles(portal(a, b, kind))
                if link and self._joins(link):
                    if only_way and self._is_dead_end(b, besides=1):
                        self._make_exit_only(b)
                    return
            if self._attempt.budget <= 0:
                break
        count = self._layout.further_portals.count(kind)
        raise Setback(Failure("assembly.no_place_for_portal", kind=kind, count=count))

    def _pairs(self, kind: str, is_strict: bool, only_way: bool) -> Iterator[tuple[int, int]]:
        rooms, beside, depths = self._rooms, self._beside, self._depths
        busy = {room for link in self.links if link.via for room in (link.a, link.b)}
        hosts = self._chance.shuffled(self._hosts)
        self._attempt.budget -= len(hosts)
        for a in (number for number in hosts if rooms[number].role != LOOT):
            for b in self._others(kind, a, hosts):
                is_twin = rooms[a].variant.template is rooms[b].variant.template
                if a == b or b in beside[a] or (is_twin and rooms[a].variant.template.apart > 1):
                    continue
                if only_way and is_strict:
                    if self._is_dead_end(b):
                        yield a, b
                elif rooms[b].role != LOOT:
                    is_short = kind == "teleporter" and abs(depths[a] - depths[b]) < _LEAST_JUMP
                    if not (is_strict and (is_short or a in busy or b in busy)):
                        yield a, b

    def _others(self, kind: str, number: int, hosts: Sequence[int]) -> Sequence[int]:
        """The rooms in which a portal from one room may end."""
        if kind == "teleporter":
            return self._chance.sample(hosts, 4)
        room = self._rooms[number]
        below = self._floors[room.floor + 1].blockers(room.variant.footprint, room.x, room.y)
        return [other.owner for other in below]

    def _joins(self, link: Link) -> bool:
        """Add a portal, unless it would bring some room nearer to the start than it may be."""
        beside, arrangement = self._beside, self._arrangement
        beside[link.a].append(link.b)
        beside[link.b].append(link.a)
        depths = distances(arrangement.start.room, beside.__getitem__)
        nearer = (number for number, depth in depths.items() if depth < self._depths[number])
        if any(depths[number] < self._least_depth(number, depths) for number in nearer):
            beside[link.a].pop()
            beside[link.b].pop()
            return False
        self._depths = depths
        self._ends.take(link)
        self.links.append(link)
        return True

    def _least_depth(self, number: int, depths: dict[int, int]) -> int:
        room, layout = self._rooms[number], self._layout
        least = room.variant.template.min_depth
        if (rule := layout.demand.structure.special.get(room.role)) and rule.depth:
            least = max(least, rule.depth[0])
        if number == self._arrangement.goal.room:
            far = max(far_enough(max(depths.values())), far_enough(room.depth or 0))
            least = max(least, layout.least_goal_depth or far)
        return least

    def _is_dead_end(self, number: int, besides: int = 0) -> bool:
        is_start = number == self._arrangement.start.room
        return len(self._beside[number]) == 1 + besides and not is_start

    def _make_exit_only(self, room: int) -> None:
        """Turn the one door of a dead end into a way out, so that only its pit leads in."""
        for number, link in enumerate(self.links):
            if room in (link.a, link.b) and link.forward is link.back is ALWAYS and not link.via:
                forward, back = (ALWAYS, NEVER) if link.a == room else (NEVER, ALWAYS)
                self.links[number] = structs.replace(link, forward=forward, back=back)
