"""Keys that are valid by themselves, but conflict with the rest of a recipe."""

from collections.abc import Iterator

from latchwork.errors import Fault
from latchwork.kit import Kit, Room
from latchwork.layouts.arena.settings import FALLBACK
from latchwork.layouts.graph.settings import PLANNED_ROOMS
from latchwork.phrases import suggestion
from latchwork.recipe.settings import Settings


def conflicts(settings: Settings, kit: Kit) -> Iterator[Fault]:
    yield from _plan_conflicts(settings)
    yield from _floor_conflicts(settings)
    yield from settings.movement.faults()
    yield from settings.graph.faults(settings.movement) if settings.graph else ()
    if settings.movement.wrap:
        yield Fault("a generated level is closed; this is for hand-made maps", key="movement.wrap")
    if settings.arena:
        yield from _arena_conflicts(settings)
    else:
        yield from _unused_door_widths(settings, kit)
    if settings.movement.view == "side":
        for key, room in _room_tables(settings).items():
            if room.turn:
                problem = "side-view rooms cannot turn, as gravity does not; use `mirror`"
                yield Fault(problem, key=f"{key}.turn")


def _room_tables(settings: Settings) -> dict[str, Room]:
    rooms = {f"room.{name}": room for name, room in settings.room.items()}
    return {"room_defaults": settings.room_defaults, **rooms}


def _plan_conflicts(settings: Settings) -> Iterator[Fault]:
    if not (template := settings.template):
        return
    if not settings.graph:
        yield Fault("only [graph] can lay out a written plan; use [progression]", key="plan")
        return
    yield from settings.graph.faults_beside(template)
    from latchwork.layouts.graph.plan_floors import written_floor_faults  # Only `graph` needs it.

    yield from written_floor_faults(template, settings.graph.floors, settings.movement.view)
    areas = [area.name for area in settings.area]
    for part in template.parts:
        for number, node in enumerate(part.nodes):
            if node.area and node.area not in areas:
                problem = f"no [[area]] is named {node.area!r}{suggestion(node.area, areas)}"
                yield Fault(problem, key=f"{part.key}nodes[{number}].area")


def _floor_conflicts(settings: Settings) -> Iterator[Fault]:
    view, graph = settings.movement.view, settings.graph
    if settings.grid:
        yield from settings.grid.faults()
        yield from settings.grid.floor_faults("grid", settings.grid.rooms, view)
    if settings.grow:
        yield from settings.grow.floor_faults("grow", settings.grow.core_rooms, view)
    if graph:
        rooms = None if settings.template else graph.rooms or PLANNED_ROOMS
        yield from graph.floor_faults("graph", rooms, view)


def _arena_conflicts(settings: Settings) -> Iterator[Fault]:
    if settings.progression:
        yield Fault("an arena has no doors to lock", key="progression")
    if settings.arena and settings.arena.max_route and settings.movement.view != "top":
        yield Fault("a clearing route is for top view only", key="arena.max_route")
    for key, room in _room_tables(settings).items():
        if room.door_width or room.doors not in (None, "optional"):
            problem = "blocks have no doors: open floor joins them"
            yield Fault(problem, key=f"{key}.{'door_width' if room.door_width else 'doors'}")
    for name, room in settings.room.items():
        room = room.over(settings.room_defaults)
        if room.min and (room.role or "").strip().casefold() == FALLBACK:
            problem = "the fallback is used only when no other block can serve, so it has no `min`"
            yield Fault(problem, key=f"room.{name}.min")


def _unused_door_widths(settings: Settings, kit: Kit) -> Iterator[Fault]:
    """`door_width` sizes the doors that are cut. A default applies only to rooms with cut doors."""
    any_is_cut = any(template.anywhere for template in kit.templates)
    for template in kit.templates:
        room, source = settings.room[template.name], template.drawing.source
        width = room.over(settings.room_defaults).door_width
        is_default = room.door_width is None or "door_width" in source.defaults
        if not width or template.anywhere or (is_default and any_is_cut):
            continue
        if door := next((door for door in template.doors if door.width != width), None):
            problem = f'door_width = {width} is for doors = "anywhere", but this has a drawn {door}'
            key = f"room.{template.name}" if room.door_width else "room_defaults"
            yield Fault(problem, file=source.file, key=f"{key}.door_width", room=template.name)
