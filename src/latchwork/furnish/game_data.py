"""Passing `data`, `colour` and `facing` from a recipe to its level. Each level has a copy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import structs

from latchwork.geometry import box_around
from latchwork.kit import Kit, Legend, Variant
from latchwork.kit.details import NO_DETAILS, Details
from latchwork.kit.room_graph.contents import RoomSpot
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.arrangement import Arrangement, Link, Placed
from latchwork.level import Door, Entity, Level, PlacedRoom
from latchwork.level.parts import PlacedChunk, Portal
from latchwork.planning.structure import Structure
from latchwork.tables import Data
from latchwork.tables.user_data import plain_data


def with_game_data(level: Level, arrangement: Arrangement, kit: Kit, structure: Structure) -> Level:
    legend, placed, links = kit.legend, arrangement.rooms, arrangement.links
    if kit.has_room_data or structure.areas or [room for room in placed if room.data]:
        colours = {area.name: area.colour for area in structure.areas}
        rooms = tuple(_room(room, placed[room.id], colours) for room in level.rooms)
        level = structs.replace(level, rooms=rooms)
    if kit.has_chunks:
        chunks = (chunk for room in level.rooms for chunk in _chunks(room, placed[room.id].variant))
        level = structs.replace(level, chunks=tuple(chunks))
    if legend.has_details or [link for link in links if link.data]:
        doors = tuple(_door(door, links[door.id], legend) for door in level.doors)
        portals = tuple(_portal(p, links[len(doors) + p.id], placed) for p in level.portals)
        level = structs.replace(level, doors=doors, portals=portals)
    if legend.has_details:
        entities = tuple(_entity(e, level.rooms[e.room], placed[e.room]) for e in level.entities)
        terrain = tuple(
            structs.replace(kind, data=plain_data(kind.data)) if kind.data else kind
            for kind in level.terrain
        )
        level = structs.replace(level, entities=entities, terrain=terrain)
    return level


def _room(room: PlacedRoom, placed: Placed, colours: Mapping[str, str | None]) -> PlacedRoom:
    data = _merged(placed.variant.template.details.data(), placed.data)
    colour = colours.get(room.area or "")
    return structs.replace(room, data=data, colour=colour) if data or colour else room


def _chunks(room: PlacedRoom, variant: Variant) -> Iterator[PlacedChunk]:
    for (pieces, left, top), piece in variant.roll:
        if pieces.name:
            corners = (left, top), (left + pieces.size[0] - 1, top + pieces.size[1] - 1)
            x, y, width, height = box_around(map(variant.locate, corners))
            box = room.x + x, room.y + y, width, height
            yield PlacedChunk(pieces.name, piece.number, *box, room.id, piece.mirror)


def _door(door: Door, link: Link, legend: Legend) -> Door:
    """A door that was not drawn with its kind takes the legend's first entry of that kind."""
    kind = door.kind or PLAIN_DOOR
    sides = [way.details for way in (link.door_b, link.door_a) if way.details and way.kind == kind]
    data, colour = _together(sides or [legend.door_details.get(kind, NO_DETAILS)], link)
    return structs.replace(door, data=data, colour=colour)


def _portal(portal: Portal, link: Link, placed: Sequence[Placed]) -> Portal:
    """A portal has the details of the spots that were drawn for it."""
    ends = (placed[link.b].variant, link.door_b), (placed[link.a].variant, link.door_a)
    drawn = (
        variant.details.get((end.x, end.y), NO_DETAILS)
        for variant, end in ends
        if RoomSpot("portal", portal.kind, end.x, end.y) in variant.portal_spots
    )
    data, colour = _together(drawn, link)
    return structs.replace(portal, data=data, colour=colour)


def _together(sides: Iterable[Details], link: Link) -> tuple[Data | None, str | None]:
    """The data and colour of a passage. A later side overrides an earlier, and the plan both."""
    data: Data = {}
    colour = None
    for details in sides:
        data, colour = data | details.data(), details.colour or colour
    return _merged(data, link.data), colour


def _entity(entity: Entity, room: PlacedRoom, placed: Placed) -> Entity:
    """Whatever stands on a marker has that marker's details."""
    details: Details | None = placed.variant.details.get((entity.x - room.x, entity.y - room.y))
    if not details:
        return entity
    data = details.data() or None
    return structs.replace(entity, facing=details.facing, data=data, colour=details.colour)


def _merged(drawn: Data, planned: Data | None) -> Data | None:
    return plain_data(drawn | planned) if planned else drawn or None
