"""Reads back a level that was written for Tiled, so that it can be proven again after editing."""

from typing import TypeVar

import msgspec
import numpy as np

from latchwork.art.drawing import TILE_BITS, Drawing, Object, ObjectLayer, Tile, TileLayer
from latchwork.art.object_geometry import cells_under
from latchwork.formats.tiled.documents import faults_of
from latchwork.formats.tiled.levels import ART_DIGEST, OURS, art_digest
from latchwork.geometry import Direction, Point, Tiles
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import NEVER, parse
from latchwork.movement.map_input import MapInput, OpenDoor, OpenPortal
from latchwork.movement.terrain import BASIC_TERRAIN, MAX_TERRAINS, Movement, Terrain

Found = TypeVar("Found", TileLayer, ObjectLayer)
_DETAILS = ("data", "colour")
_BEFORE_FIRM = f"{OURS} 0.1.0"
"""The release in which all gated terrain was firm."""


def exported_map(drawing: Drawing) -> MapInput | None:
    """The map in the layers that we added, if the map is one that we wrote."""
    about = {each.name: str(each.value) for each in drawing.properties}
    if not about.get("generator", "").startswith(f"{OURS} ") or drawing.file is None:
        return None
    with faults_of(drawing.file):
        is_old = about["generator"] == _BEFORE_FIRM
        tiles, terrain = _terrain(drawing, _layer(drawing, "terrain", TileLayer), is_old)
        spots: dict[str, dict[Point, str]] = {
            kind: {} for kind in ("start", "goal", "item", "switch")
        }
        entities = _layer(drawing, "entities", ObjectLayer)
        for thing in entities.objects:
            for cell in cells_under(thing, entities, drawing)[:1]:
                spots.get(thing.kind, {})[cell] = thing.name
        for kind in "start", "goal":
            if len(spots[kind]) != 1:
                raise ValueError(f"a level has one {kind}, and this has {len(spots[kind])}")
        doors = _layer(drawing, "doors", ObjectLayer)
        return MapInput(
            tiles=tiles,
            terrain=terrain,
            movement=msgspec.json.decode(about.get("movement", "{}"), type=Movement),
            start=next(iter(spots["start"])),
            goal=next(iter(spots["goal"])),
            doors=[
                _open_door(door, cells)
                for door in doors.objects
                if (cells := cells_under(door, doors, drawing))
            ],
            items=spots["item"],
            switches=spots["switch"],
            once=[name for name in about.get("once", "").split(", ") if name],
            has=[name for name in about.get("has", "").split(", ") if name],
            portals=_open_portals(drawing),
        )


def has_edited_art(drawing: Drawing) -> bool:
    """Whether the designer's own layers of a map that we wrote have changed since."""
    written = (each.value for each in drawing.properties if each.name == ART_DIGEST)
    return any(digest != art_digest(drawing) for digest in written)


def _layer(drawing: Drawing, name: str, kind: type[Found]) -> Found:
    for wanted in f"{OURS} {name}", name:
        for layer in drawing.layers:
            if layer.name == wanted and isinstance(layer, kind):
                return layer
    raise ValueError(f"this level was written with a layer {name!r}, which is gone")


def _terrain(drawing: Drawing, layer: TileLayer, is_old: bool) -> tuple[Tiles, list[Terrain]]:
    numbers = layer.cells & TILE_BITS
    distinct, terrain, indexes = np.unique(numbers), list(BASIC_TERRAIN), []
    for number in distinct.tolist():
        kind = _kind(drawing, number, is_old) if number else BASIC_TERRAIN[0]
        if kind not in terrain:
            terrain.append(kind)
        indexes.append(terrain.index(kind))
    if len(terrain) > MAX_TERRAINS:
        raise ValueError(f"past the limit of {MAX_TERRAINS} kinds of terrain")
    return np.array(indexes, np.uint8)[np.searchsorted(distinct, numbers)], terrain


def _kind(drawing: Drawing, gid: int, is_old: bool) -> Terrain:
    tileset, id = drawing.tile(gid)
    tile = tileset.tiles.get(id, Tile())
    if not tile.kind:
        raise ValueError(f"the terrain layer has the tile {tileset.name}:{id}, which has no class")
    rules = {each.name: each.value for each in tile.properties if each.name not in _DETAILS}
    if is_old and rules.get("needs"):
        rules.setdefault("firm", True)
    return msgspec.convert(rules | {"name": tile.kind}, Terrain)


def _open_portals(drawing: Drawing) -> list[OpenPortal]:
    """Each end says for itself where it leads, and what that needs."""
    try:
        layer = _layer(drawing, "portals", ObjectLayer)
    except ValueError:  # Only a level with portals has the layer.
        return []
    ends = {str(end.id): end for end in layer.objects if end.kind == "portal"}
    tiles = {id: cell for id, end in ends.items() for cell in cells_under(end, layer, drawing)[:1]}
    found: dict[tuple[str, str], OpenPortal] = {}
    for id, end in ends.items():
        said = {each.name: str(each.value) for each in end.properties}
        if not (id in tiles and (to := said.get("to", "")) in tiles and tiles[to] != tiles[id]):
            raise ValueError(f"the portal {end.name!r} (id {id}) leads `to` no other on the map")
        needs, forced = parse(said.get("forward") or "always"), said.get("forced") == "True"
        name = f"portal {said.get('portal', id)}"
        cost = KeyCost(name, said["spends"]) if said.get("spends") else None
        if (other := found.get((to, id))) and not forced and other.key_cost == cost:
            found[to, id] = msgspec.structs.replace(other, back=needs)
        else:
            found[id, to] = OpenPortal(tiles[id], tiles[to], needs, NEVER, cost, forced, end.name)
    return [*found.values()]


def _open_door(door: Object, cells: list[Point]) -> OpenDoor:
    said = {each.name: str(each.value) for each in door.properties}
    key_cost = KeyCost(str(door.id), said["spends"]) if said.get("spends") else None
    needs = (parse(said.get(way) or "always") for way in ("forward", "back"))
    return OpenDoor(
        cells, Direction(said.get("facing", "east")), next(needs), next(needs), key_cost
    )
