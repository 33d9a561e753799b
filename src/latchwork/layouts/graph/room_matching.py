"""Whether a room's inside meets a request, and by which doorways. Sets of doorways are bitsets.

A room is judged from its *hub*: the floor around one doorway, within which the player can come and
go. Items, switches, the start and the goal are put there, and each passage must lead to or from it.

    ##+####
    #.....#   With its hub below the ledge, this room serves a node that is only entered from the
    #vvvvv#   north. With its hub above, it serves one that has a free one-way exit to the east.
    #.....+
    ###+###
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from latchwork.kit import Doorway, Held, Routes, Template
from latchwork.layouts.graph.door_rules import barred_doorways
from latchwork.layouts.graph.gated_rooms import is_barrier, stays_safe
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.undirected_plan import PassageEnd
from latchwork.logic.network import named_by
from latchwork.logic.requirements import ALWAYS, NEVER

_ONE_WAY_OUT = PassageEnd(ALWAYS, NEVER)


class Fitting(NamedTuple):
    """For each end of a request, the doorways that can serve it. Any that differ go together.

    `held` is what the player has inside the room.
    """

    hub: int
    doorways: tuple[int, ...]
    held: Held


def fittings(template: Template, request: RoomRequest) -> Iterator[Fitting]:
    """Each way in which a room's inside lets the player do what a request promises."""
    own = _own_keys(template) if not request.barrier else set()
    if own.issubset(request.held):
        yield from _fittings(template, request, -1)
        return
    # The room holds what opens its own gates, but a player may not reach that from every door.
    held_from = [_held_inside(template, request.held, door.index) for door in template.doors]
    for held in dict.fromkeys(held_from):
        doors = sum(1 << door for door, its in enumerate(held_from) if its == held)
        yield from _fittings(template, request._replace(held=held), doors)


def _held_inside(template: Template, held: Held, door: int) -> Held:
    """What a player has after coming in by a doorway and collecting the room's own keys."""
    while True:
        routes = template.routes(held)
        ahead = routes.ahead([routes.inside.doors[door]])
        spots = (spot for spot in template.drawn.fixtures if spot.name not in held)
        found = {spot.name for spot in spots if routes.touches(ahead, (spot.x, spot.y))}
        if not (found := found & _own_keys(template)):
            return held
        held = (*held, *sorted(found))


def undrawn(template: Template, request: RoomRequest) -> list[tuple[str, str]]:
    """The kind and name of each item or switch of a request that is not drawn in the room."""
    if not (request.gives or request.toggles):
        return []
    return list((_requested(request) - _drawn(template)).elements())


def strays(template: Template, request: RoomRequest) -> list[str]:
    """What is or may be drawn in a room, and would open the plan's locks too early."""
    if not request.lock_names:
        return []
    extra = list[tuple[str, str]](_drawn(template) - _requested(request))
    if request.is_written:
        rolled = (option.holds for _, tile in template.features for option in tile.options)
        extra += filter(None, rolled)
    return [name for kind, name in extra if kind != "marker" and name in request.lock_names]


def _fittings(template: Template, request: RoomRequest, allowed: int) -> Iterator[Fitting]:
    routes, judged = template.routes(request.held), set[int]()
    for hub, visit in enumerate(routes.visits):
        if hub in judged or not visit.usable or not allowed >> hub & 1:
            continue
        doorways = [_serving(routes, hub, end) & allowed for end in request.ends]
        if request.barrier:
            number = request.barrier.end
            doors = (door for door in template.doors if _passes(door, request.ends[number]))
            gated = (door for door in doors if is_barrier(template, request, hub, door.index))
            doorways[number] = sum(door.bit for door in gated)
            judged.update(visit.exits if doorways[number] else ())
        elif visit.safe and stays_safe(template, request.held, hub):
            judged.update(visit.exits)
        elif request.is_goal and len(request.ends) == 1 and not request.is_start:
            doorways[0] &= 1 << hub
        elif _ONE_WAY_OUT in request.ends:
            # A player who passes the room's point of no return leaves by this passage.
            doors = (template.doors[door] for door in visit.onward)
            exits = sum(door.bit for door in doors if _passes(door, _ONE_WAY_OUT))
            doorways[request.ends.index(_ONE_WAY_OUT)] = exits
        else:
            continue
        for number, barred in enumerate(request.barred):
            doorways[number] &= ~barred_doorways(template, barred)
        if _can_all_be_served(template, doorways):
            yield Fitting(hub, tuple(doorways), request.held)


def _serving(routes: Routes, hub: int, end: PassageEnd) -> int:
    """The doorways by which a passage can join a room's hub."""
    visits, found = routes.visits, 0
    for door in routes.variant.doors:
        is_two_way = door.index == hub or door.index in visits[hub].exits
        is_way_in = end.leaving is NEVER and hub in visits[door.index].onward
        if (is_two_way or is_way_in) and _passes(door, end):
            found |= door.bit
    return found


def _passes(door: Doorway, end: PassageEnd) -> bool:
    """Whether a doorway's `passage` allows it to serve a passage's end."""
    if door.passage == "both":
        return True
    return (end.entering if door.passage == "out" else end.leaving) is NEVER


def _can_all_be_served(template: Template, doorways: list[int]) -> bool:
    """Whether ends that can use the same doorways, or fewer, never outnumber them."""
    for choice in {*doorways, reduce(or_, doorways, 0)}:
        ends = sum(not other & ~choice for other in doorways)
        if ends > sum(door.capacity for door in template.doors if door.bit & choice):
            return False
    return True


def _own_keys(template: Template) -> set[str]:
    """The items and switches that are drawn in a room, and that its own terrain needs."""
    drawn = {spot.name for spot in template.drawn.fixtures}
    return drawn and drawn & named_by(template.drawn.graph().inside.arcs)


def _requested(request: RoomRequest) -> Counter[tuple[str, str]]:
    switches = [("switch", request.toggles)] if request.toggles else []
    return Counter([*switches, *(("item", item) for item in request.gives)])


def _drawn(template: Template) -> Counter[tuple[str, str]]:
    return Counter((spot.kind, spot.name) for spot in template.drawn.fixtures)
