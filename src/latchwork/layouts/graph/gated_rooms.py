"""Whether the terrain between a room's hub and a doorway is the lock that a plan asks for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from latchwork.geometry import Point
from latchwork.kit import Held, Routes, Template
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.logic.requirements import Has, names_of, terms

MOST_ITEMS = 6
"""Every choice of the items that matter is tried, so with more than these a door is the lock."""


def is_barrier(template: Template, request: RoomRequest, hub: int, door: int) -> bool:
    """Whether, with its door, it lets exactly the right players through, and traps none."""
    assert request.barrier
    planned, bare = request.barrier.planned, template.routes(request.held)
    rules = [planned.leaving, planned.entering, *(arc.needs for arc in bare.inside.arcs)]
    asked = [term for needs in rules[:2] for term in terms(needs)]
    items = sorted({name for needs in rules for name in names_of(needs)})
    if door == hub or door in bare.visits[hub].exits or len(items) > MOST_ITEMS:
        return False
    if any(term != Has(term.name) for term in asked):
        return False
    # Walling up a floor door may bridge the gap that is meant to be the barrier.
    drawn = template.drawn
    spare = drawn.hatches & ~(drawn.doors[hub].bit | drawn.doors[door].bit)
    return _keeps_lock(template.routes, request, hub, door, items) and (
        not spare or _keeps_lock(partial(Routes, drawn.with_shut(spare)), request, hub, door, items)
    )


def goal_tiles_past(template: Template, request: RoomRequest, hub: int) -> Sequence[Point]:
    """Where the goal can be on the hub's side of a barrier: `G`, or else free floor."""
    routes = template.routes(request.held)
    door = [routes.inside.doors[hub]]
    near = routes.ahead(door) & routes.behind(door)
    marks = template.drawn.marked("goal")
    return [tile for tile in marks if routes.touches(near, tile)] or routes.item_tiles(hub)[:1]


def stays_safe(template: Template, held: Held, hub: int) -> bool:
    """Whether a room that is safe with few items has no trap that an item opens."""
    arcs = template.routes(held).inside.arcs if template.rules.movement.view == "side" else ()
    items = sorted({name for arc in arcs for name in names_of(arc.needs)})
    holdings = _holdings(held, items) if 0 < len(items) <= MOST_ITEMS else ()
    return all(template.routes(more).visits[hub].safe for more in holdings)


def _keeps_lock(
    routes_for: Callable[[Held], Routes],
    request: RoomRequest,
    hub: int,
    door: int,
    items: list[str],
) -> bool:
    assert request.barrier
    number, planned, near, far = request.barrier
    left, doors = request.ends[number], routes_for(request.held).inside.doors
    inner, outer = doors[hub], doors[door]
    for held in _holdings(near, items):
        routes, counts = routes_for(held), dict.fromkeys(held, 1)
        reached, may_leave = routes.ahead([inner]), planned.leaving.met(counts)
        if (outer in reached and left.leaving.met(counts)) != may_leave:
            return False
        if not routes.all_lead_to(reached, [inner, *[outer] * may_leave]):
            return False
    for held in _holdings(far, items):
        routes, counts = routes_for(held), dict.fromkeys(held, 1)
        if left.entering.met(counts):
            reached, may_enter = routes.ahead([outer]), planned.entering.met(counts)
            ends = [inner] * may_enter + [outer] * left.leaving.met(counts)
            if (inner in reached) != may_enter or not routes.all_lead_to(reached, ends):
                return False
    return True


def _holdings(sure: Held, items: list[str]) -> Iterator[Held]:
    """Each choice of the items that includes those that the player is `sure` to hold."""
    unsure = [item for item in items if item not in sure]
    for count in range(len(unsure) + 1):
        for more in combinations(unsure, count):
            yield tuple(item for item in items if item in sure or item in more)
