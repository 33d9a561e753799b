"""Warnings about rooms that are well drawn, but less useful than the designer may think."""

from collections.abc import Collection, Iterator

import numpy as np
from msgspec import structs

from latchwork.errors import Failure, Fault
from latchwork.geometry import Point, points
from latchwork.kit.kit import Kit
from latchwork.kit.room import ORDINARY
from latchwork.kit.routes import Held
from latchwork.kit.template import Template
from latchwork.logic.network import named_by
from latchwork.movement.terrain import walkable_in
from latchwork.movement.top import walkable_parts
from latchwork.phrases import listing, quantity, suggestion

NEVER_USED = "this room can never be used"


def lint(kit: Kit, held: Held, roles: Collection[str]) -> Iterator[Fault]:
    """Warnings for a kit, when the player may come to hold `held` and `roles` are asked for."""
    # A broken room may be the partner that a door waits for, so its doors count here.
    fits = {
        door.fit_facing(transform.direction(door.side))
        for template in kit.templates
        if template.weight
        for door in template.doors
        for transform in template.transforms
    }
    for template in kit.templates:
        if not template.weight:
            continue
        if roles and template.role != ORDINARY and template.role not in roles:
            why = f"the recipe never asks for the role {template.role!r}"
            yield never_used(template, why + suggestion(template.role, roles), at=None)
        if not kit.rules.blocks and all(fault.warning for fault in template.faults):
            yield from _doorless(template)
            yield from _partnerless(template, fits)
            yield from _cut_off(template, held)
            yield from _sealed_floor(template)


def never_used(template: Template, why: Failure | str, at: Point | None = (0, 0)) -> Fault:
    """The warning that no level can have this room."""
    fault = template.drawing.fault(f"{NEVER_USED}: {why}", at, warning=True)
    return structs.replace(fault, code="room.never_used")


def why_doorless(template: Template) -> str:
    if (body := template.rules.least_height) > 1:
        how = "drawn with '+' in a side wall, or cut at floor level by doors = \"anywhere\""
        return f"it has no usable door; the body needs one {body} tiles tall, {how}"
    if template.anywhere:
        return "no straight outer wall has floor just behind it for `door_width` tiles"
    how = "leave a gap in its wall" if template.drawing.source.has_art else "draw one with '+'"
    return f'it has no usable door; {how}, or set doors = "anywhere"'


def _doorless(template: Template) -> Iterator[Fault]:
    if not template.doors:
        yield never_used(template, why_doorless(template))
    elif template.required and template.blocked_doors:
        yield never_used(template, "its doors are required, and one is blocked")


def _partnerless(template: Template, fits: Collection[str]) -> Iterator[Fault]:
    for door in template.doors:
        sides = {transform.direction(door.side) for transform in template.transforms}
        if not any(door.mate_facing(side.opposite) in fits for side in sides):
            problem = f"the {door} has no partner: no room has a matching door that faces it"
            yield template.drawing.fault(problem, (door.x, door.y), warning=True)


def _sealed_floor(template: Template) -> Iterator[Fault]:
    """Floor that is walled off from every door. A marker on it has a warning of its own."""
    drawing, rules = template.drawing, template.rules
    floor = walkable_in(drawing.tiles, rules.legend.terrain)
    opened = floor.copy()
    door_tiles = [tile for door in template.doors for tile in door.tiles]
    for x, y in door_tiles:
        opened[y, x] = True
    parts = walkable_parts(opened, rules.movement)
    marked = [tile for tile, meaning in template.features if meaning.holds]
    sealed = points(floor & ~np.isin(parts, [parts[y, x] for x, y in (*door_tiles, *marked)]))
    if sealed and door_tiles:
        problem = f"no door leads to this floor ({quantity(len(sealed), 'tile')}); make it solid"
        yield drawing.fault(problem, sealed[0], warning=True)


def _cut_off(template: Template, held: Held) -> Iterator[Fault]:
    routes, drawing = template.routes(held), template.drawing
    places = routes.inside.doors
    ahead = [routes.ahead([place]) for place in places]
    told: set[int] = set()
    for door, visit in zip(template.doors, routes.visits, strict=True):
        at = (door.x, door.y)
        apart = [
            other
            for other in template.doors[: door.index]
            if places[other.index] not in ahead[door.index]
            and places[door.index] not in ahead[other.index]
        ]
        if apart and told.isdisjoint(visit.exits):
            told.add(door.index)
            problem = f"the {door} is cut off from the {listing(dict.fromkeys(map(str, apart)))}"
            if lacking := sorted(named_by(routes.inside.arcs).difference(held)):
                problem += f"; its ways need {listing(map(repr, lacking))}, which may not be given"
            yield drawing.fault(problem, at, warning=True)
        may_end_here = template.role == "goal" and routes.goal_tiles(door.index)
        if not (visit.safe or visit.onward or may_end_here):
            problem = f"a player who comes in by the {door} can get stuck, so it is never used"
            yield drawing.fault(problem, at, warning=True)
    reached = set().union(*ahead)
    for spot in template.drawn.fixtures + template.drawn.markers:
        if ahead and spot.name == "start":
            if routes.ahead(routes.inside.places((spot.x, spot.y))).isdisjoint(places):
                yield drawing.fault(
                    "no door can be reached from this start", spot[2:], warning=True
                )
        elif ahead and not routes.touches(reached, (spot.x, spot.y)):
            problem = f"no door leads to the {spot.kind} {spot.name!r}"
            if spot.kind == "marker":
                yield drawing.fault(problem, (spot.x, spot.y), warning=True)
            else:
                yield never_used(template, problem, (spot.x, spot.y))
