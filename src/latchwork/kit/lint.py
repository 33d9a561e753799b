"""Warnings about rooms that are well drawn, but less useful than the designer may think."""

from collections.abc import Collection, Iterator

import numpy as np
from msgspec import structs

from latchwork.errors import Failure, Fault
from latchwork.geometry import Point, mask_of, points
from latchwork.kit.chunk_lint import useless_chunks
from latchwork.kit.held import Held, with_optional
from latchwork.kit.kit import Kit
from latchwork.kit.room import ORDINARY
from latchwork.kit.room_graph.routes import Routes
from latchwork.kit.template import Template
from latchwork.logic.network import named_by
from latchwork.movement.terrain import walkable_in
from latchwork.movement.top import walkable_regions
from latchwork.phrases import listing, quantity, suggestion

NEVER_USED = "room.never_used"
"""The code of the warning that no level can have a room."""


def lint(
    kit: Kit, held: Held, roles: Collection[str], *, may_seal: bool = False
) -> Iterator[Fault]:
    """Warnings for a kit, when the player may come to hold `held` and `roles` are asked for.

    If the layout `may_seal` rooms, an ordinary one needs no door.
    """
    # A broken room may be the partner that a door waits for, so its doors count here.
    fits = {
        door.fit_facing(transform.direction(door.side))
        for template in kit.templates
        if template.weight
        for door in template.doors
        for transform in template.transforms
    }
    starts, goals = set(kit.serving("start")), set(kit.serving("goal"))
    every_item = with_optional(held)
    for template in kit.templates:
        if not template.weight or (may_seal and template.role == ORDINARY and not template.doors):
            continue
        if roles and template.role != ORDINARY and template.role not in roles:
            why = f"the recipe never asks for the role {template.role!r}"
            yield never_used(template, why + suggestion(template.role, roles), at=None)
        if not kit.rules.blocks and all(fault.warning for fault in template.faults):
            yield from _doorless(template)
            yield from _doors_without_partner(template, fits)
            if template.doors:
                yield from _cut_off_doors(template, every_item)
                yield from _traps(template, held, may_be_goal=template in goals)
                yield from _unreachable_spots(template, every_item, may_be_start=template in starts)
            yield from _sealed_floor(template)
    if kit.has_chunks and all(fault.warning for fault in kit.faults):
        yield from useless_chunks(kit, every_item)


def never_used(template: Template, why: Failure | str, at: Point | None = (0, 0)) -> Fault:
    """The warning that no level can have this room."""
    fault = template.drawing.fault(f"this room can never be used: {why}", at, warning=True)
    return structs.replace(fault, code=NEVER_USED)


def why_doorless(template: Template) -> str:
    if (body := template.rules.least_height) > 1:
        how = "drawn with '+' in a side wall, or cut at floor level by doors = \"anywhere\""
        return f"it has no usable door; the body needs one {body} tiles tall, {how}"
    if (body := template.rules.movement.square) > 1:
        how = "drawn with '+' or cut by doors = \"anywhere\", with as many rows of floor behind it"
        return f"it has no usable door; `movement.width` needs one {body} tiles wide, {how}"
    if template.anywhere:
        return "no straight outer wall has floor just behind it for `door_width` tiles"
    how = "leave a gap in its wall" if template.drawing.source.has_art else "draw one with '+'"
    return f'it has no usable door; {how}, or set doors = "anywhere"'


def _doorless(template: Template) -> Iterator[Fault]:
    if not template.doors:
        yield never_used(template, why_doorless(template))
    elif template.required and template.blocked_doors:
        yield never_used(template, "its doors are required, and one is blocked")


def _doors_without_partner(template: Template, fits: Collection[str]) -> Iterator[Fault]:
    for door in template.doors:
        sides = {transform.direction(door.side) for transform in template.transforms}
        if not any(door.mate_facing(side.opposite) in fits for side in sides):
            problem = f"the {door} has no partner: no room has a matching door that faces it"
            fault = template.drawing.fault(problem, (door.x, door.y), warning=True)
            yield structs.replace(fault, code="room.no_partner")


def _sealed_floor(template: Template) -> Iterator[Fault]:
    """Floor that is walled off from every door. A marker on it has a warning of its own."""
    drawing, rules = template.drawing, template.rules
    floor = walkable_in(drawing.tiles, rules.legend.terrain)
    door_tiles = [tile for door in template.doors for tile in door.tiles]
    parts = walkable_regions(floor | mask_of(door_tiles, floor), rules.movement)
    marked = [tile for tile, meaning in template.features if meaning.holds]
    entered = np.isin(parts, [parts[y, x] for x, y in (*door_tiles, *marked)])
    sealed = points(floor & ~drawing.chunked & ~entered)
    if sealed and door_tiles:
        problem = f"no door leads to this floor ({quantity(len(sealed), 'tile')}); make it solid"
        yield drawing.fault(problem, sealed[0], warning=True)


def _cut_off_doors(template: Template, held: Held) -> Iterator[Fault]:
    routes = template.routes(held)
    places = routes.inside.doors
    ahead = [routes.ahead([place]) for place in places]
    reported: set[int] = set()
    for door, visit in zip(template.doors, routes.visits, strict=True):
        apart = [
            str(other)
            for other in template.doors[: door.index]
            if places[other.index] not in ahead[door.index]
            and places[door.index] not in ahead[other.index]
        ]
        if apart and reported.isdisjoint(visit.exits):
            reported.add(door.index)
            problem = f"the {door} is cut off from the {listing(dict.fromkeys(apart))}"
            given = {*held, *template.rules.legend.spent}
            if lacking := sorted(named_by(routes.inside.arcs) - given):
                problem += f"; its ways need {listing(map(repr, lacking))}, which may not be given"
            yield template.drawing.fault(problem, (door.x, door.y), warning=True)


def _traps(template: Template, held: Held, *, may_be_goal: bool) -> Iterator[Fault]:
    routes = template.routes(held)
    for door, visit in zip(template.doors, routes.visits, strict=True):
        if visit.safe or visit.onward:
            continue
        problem = f"a player who comes in by the {door} can get stuck"
        if may_be_goal and routes.goal_tiles(door.index):
            if template.role == "goal":
                continue
            problem += ", unless this is the goal room"
        yield template.drawing.fault(problem, (door.x, door.y), warning=True)


def _unreachable_spots(template: Template, held: Held, *, may_be_start: bool) -> Iterator[Fault]:
    routes, drawing, room = template.routes(held), template.drawing, template.drawn
    doors, places_at = routes.inside.doors, routes.inside.places
    from_doors = routes.ahead(doors)
    for spot in room.fixtures + room.markers:
        tile = spot.x, spot.y
        if spot.kind == "marker" and spot.name == "start":
            if routes.ahead(places_at(tile)).isdisjoint(doors):
                yield drawing.fault("no door can be reached from this start", tile, warning=True)
        elif not routes.touches(from_doors, tile):
            problem = f"no door leads to the {spot.kind} {spot.name!r}"
            if spot.kind == "marker" or (may_be_start and _reached_from_start(routes, tile)):
                yield drawing.fault(problem, tile, warning=True)
            else:
                yield never_used(template, problem, tile)


def _reached_from_start(routes: Routes, tile: Point) -> bool:
    """The start room is entered from within, so the player may reach what no door leads to."""
    doors = range(len(routes.inside.doors))
    starts = (start for door in doors for start in routes.start_tiles(door))
    return any(routes.touches(routes.ahead(routes.inside.places(s)), tile) for s in starts)
