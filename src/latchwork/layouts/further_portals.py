"""The step after a layout: tiles for its portals, and the further ones that `portals` asks for."""

from collections.abc import Iterator
from functools import cache

from msgspec import structs

from latchwork.kit import ORDINARY
from latchwork.layouts.arrangement import Arrangement, Link, portal
from latchwork.layouts.layout import Attempt, Layout
from latchwork.layouts.portal_ends import PortalEnds
from latchwork.logic.plan import Via
from latchwork.logic.requirements import ALWAYS, NEVER
from latchwork.placement.level_rules import far_enough
from latchwork.placement.markers import LOOT
from latchwork.placement.spatial_index import Floor
from latchwork.planning.portal_pairs import PortalPairs, PortalSites, no_place_for_portal


def with_portals(arrangement: Arrangement, layout: Layout, attempt: Attempt) -> Arrangement:
    """Raises `Setback` if some portal finds no place."""
    rooms, ends = arrangement.rooms, PortalEnds(arrangement, attempt.chance)
    links = [ends.fixed(link) if link.via else link for link in arrangement.links]
    if not layout.further_portals:
        return structs.replace(arrangement, links=links)
    edges, sites = ((link.a, link.b) for link in links), _sites(arrangement, layout)
    pairs = PortalPairs(len(rooms), edges, arrangement.start.room, sites, attempt.chance)
    state = layout.candidates.new_state()
    if state.records_doors:
        for number, room in enumerate(rooms):
            state.put(number, room.variant.template)
        for link in links:
            state.join(link.a, link.b)

    def add(kind: Via) -> None:
        def fits(a: int, b: int) -> bool:
            is_open = ends.has_way_in(a) and ends.has_way_in(b) and state.allows_door(a, b)
            return is_open and ends.with_tiles(portal(a, b, kind)) is not None

        pair = pairs.add(kind, fits)
        attempt.budget, pairs.work = attempt.budget - pairs.work, 0
        if not pair:
            raise no_place_for_portal(kind, layout.further_portals)
        if pair.is_only_way:
            links[:] = (_leading_out(link, pair.b) for link in links)
        links.append(ends.fixed(portal(pair.a, pair.b, kind)))
        state.join(pair.a, pair.b)

    for kind in layout.further_portals:
        add(kind)
    return structs.replace(arrangement, links=links).with_depths()


def _sites(arrangement: Arrangement, layout: Layout) -> PortalSites:
    """Portals join ordinary rooms, so that special rooms and paths keep their ways in."""
    rooms, goal = arrangement.rooms, arrangement.goal.room
    roles = {
        number: room.role
        for number, room in enumerate(rooms)
        if number != goal and not (room.path or room.sealed or room.carved)
    }

    @cache
    def index_of(floor: int) -> Floor:
        index = Floor(layout.kit)
        for number, room in enumerate(rooms):
            if room.floor == floor:
                index.add(room.variant, room.x, room.y, number)
        return index

    def below(number: int) -> Iterator[int]:
        room = rooms[number]
        found = index_of(room.floor + 1).blockers(room.variant.footprint, room.x, room.y)
        return (other.owner for other in found)

    least = {goal: layout.least_goal_depth or far_enough(rooms[goal].depth or 0)}
    special = layout.demand.structure.special
    for number, room in enumerate(rooms):
        rule = special.get(room.role)
        if depth := max(room.variant.template.min_depth, rule.least_depth if rule else 0):
            least[number] = max(depth, least.get(number, 0))
    hosts = [number for number, role in roles.items() if role in (ORDINARY, "start")]
    return PortalSites(hosts, {n for n, role in roles.items() if role == LOOT}, below, least)


def _leading_out(link: Link, room: int) -> Link:
    """A free door of a room becomes a way out of it only."""
    if room not in (link.a, link.b) or not (link.forward is link.back is ALWAYS):
        return link
    forward, back = (ALWAYS, NEVER) if link.a == room else (NEVER, ALWAYS)
    return structs.replace(link, forward=forward, back=back)
