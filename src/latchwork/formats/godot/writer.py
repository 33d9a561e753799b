"""A level as a Godot scene: its terrain, its art, and nodes for rooms, passages and entities."""

from pathlib import Path

import msgspec
import numpy as np

from latchwork.art.drawing import Drawing, TileLayer
from latchwork.formats.art_paths import real_folder
from latchwork.formats.files import refusal
from latchwork.formats.godot.assets import Assets
from latchwork.formats.godot.cells import MAX_SIDE, placed, tile_map_data
from latchwork.formats.godot.layers import ArtNodes
from latchwork.formats.godot.placed_nodes import add_instances
from latchwork.formats.godot.placed_scenes import is_scene, level_scenes
from latchwork.formats.godot.scene import GodotScene, NodeProperties, call, vector, vectors
from latchwork.formats.godot.scene_data import LevelScenes, PlacedScene
from latchwork.formats.godot.tile_sets import terrain_tile_set
from latchwork.formats.level_art import level_art, placed_drawings
from latchwork.geometry import Box, Mask, Point, box_around, points, rectangles
from latchwork.level.model import Level
from latchwork.level.parts import PlacedRoom
from latchwork.level.room_grid import tiles_of
from latchwork.movement.terrain import OUTSIDE

_NEAREST = 1
_SCRIPT = Path(__file__).with_name("placed_scene.gd")


def write_godot(level: Level, path: Path) -> dict[Path, bytes]:
    """The scene, and the images that must lie beside it."""
    if max(level.width, level.height) > MAX_SIDE:
        raise refusal(path, f"the level is past Godot's limit of {MAX_SIDE:,} tiles a side")
    art, scenes = level_art(level, left_out=is_scene), level_scenes(level, real_folder(path))
    size = art.tile_width, art.tile_height
    # The designer's scenes keep the filter of their project.
    nearest = {"texture_filter": _NEAREST}
    scene = GodotScene("Level", {**({} if scenes else nearest), **_about(level)})
    assets = Assets(scene, real_folder(path))
    _terrain(level, art, scenes, assets)
    instances = scenes.placed if scenes else []
    _instances("Scenes", [own for own in instances if not own.is_chunk], scene)
    ArtNodes(art, assets).add(scene.node("Art", "Node2D", nearest if scenes else {}))
    _instances("Chunks", [own for own in instances if own.is_chunk], scene)
    if level.art and level.art.models:
        add_instances(placed_drawings(level).objects, scene, real_folder(path))
    _rooms(level, size, scene)
    _doors(level, size, scene)
    _entities(level, size, scene)
    _floors(level, size, scene)
    _portals(level, size, scene)
    return assets.files | {path: scene.text().encode()}


def _about(level: Level) -> NodeProperties:
    kept = ("layout", "has", "consumable", "switches", *["once"] * bool(level.once))
    movement = msgspec.to_builtins(level.movement)
    return _metadata(level, *kept) | {
        "metadata/seed": str(level.seed),
        "metadata/movement": movement,
        "metadata/plan": level.generator.plan,
    }


def _terrain(level: Level, art: Drawing, scenes: LevelScenes | None, assets: Assets) -> None:
    """Hidden under any art. It still collides, but not where a scene has its own shapes."""
    keys = np.array([(0, n % 16, n // 16, 0) for n in range(len(level.terrain))], np.uint16)
    tile_set = terrain_tile_set(level.terrain, (art.tile_width, art.tile_height), assets)

    def add(name: str, where: Mask, settings: NodeProperties) -> None:
        places = np.flatnonzero(where)
        data = tile_map_data(placed(places, level.width, keys[level.tiles.take(places)]))
        tiles = {"tile_map_data": data, "tile_set": tile_set}
        assets.scene.node(name, "TileMapLayer", {**settings, **tiles})

    if not scenes:
        has_art = any(isinstance(layer, TileLayer) and layer.shown for layer in art.layers)
        add("Terrain", level.tiles != OUTSIDE, {"visible": not has_art})
        return
    add("Terrain", level.tiles != OUTSIDE, {"visible": False, "collision_enabled": False})
    lacking = np.zeros(level.tiles.shape, np.bool_)
    for x, y, width, height in scenes.without_collision:
        lacking[y : y + height, x : x + width] = True
    if lacking.any():
        add("Collision", lacking, {"visible": False})


def _instances(name: str, instances: list[PlacedScene], scene: GodotScene) -> None:
    """Each lies in a node that places it, and whose script opens and seals its doors."""
    if not instances:
        return
    parent = scene.node(name, "Node2D", {})
    script = scene.resource("GDScript", {"script/source": _SCRIPT.read_text("utf-8")})
    for own in instances:
        holder = scene.child(parent, f"{Path(own.scene).stem}_{own.room}")
        settings = {"transform": call("Transform2D", *own.transform), "script": script}
        changes = {"changes": msgspec.to_builtins(own.changes), "metadata/room": own.room}
        scene.node(holder, "Node2D", settings | changes)
        scene.instance(f"{holder}/Room", own.scene)


def _rooms(level: Level, size: Point, scene: GodotScene) -> None:
    parent = scene.node("Rooms", "Node2D", {})
    for room in level.rooms:
        kept = ("id", "template", "role", "depth", "tags", "mirror", "turn", "path", "cell", "node")
        path = scene.child(parent, f"{room.template}_{room.id}")
        known = _metadata(room, *kept, "area", "data", *["floor"] * bool(level.floors))
        known |= _metadata(room, "cells", "sealed") if room.cells else {}
        known |= _metadata(room, "carved") if room.carved else {}
        if room.corners:
            _outlined_area(scene, path, room, size, known)
        else:
            _area(scene, path, (room.x, room.y, room.width, room.height), size, known, "room")


def _outlined_area(
    scene: GodotScene, path: str, room: PlacedRoom, size: Point, kept: NodeProperties
) -> None:
    """Godot cannot split a polygon that touches itself, so such a room is made of rectangles."""
    across, down = size
    corners = [(x * across, y * down) for x, y in room.corners or ()]
    position, outline = vector(room.x * across, room.y * down), vectors(corners)
    scene.node(path, "Area2D", {"position": position, **kept, "metadata/outline": outline}, "room")
    if len(set(corners)) == len(corners):
        scene.node(f"{path}/Shape", "CollisionPolygon2D", {"polygon": outline})
        return
    for x, y, width, height in rectangles(points(tiles_of(room))):
        scene.rectangle(path, (x * across, y * down), (width * across, height * down))


def _doors(level: Level, size: Point, scene: GodotScene) -> None:
    parent = scene.node("Doors", "Node2D", {})
    for door in level.doors:
        box = box_around(door.tiles)
        kept = _metadata(door, "id", "rooms", "facing", "forward", "back", "spends", "kind")
        kept |= _metadata(door, "data")
        _area(scene, scene.child(parent, f"Door_{door.id}"), box, size, kept, "door")


def _floors(level: Level, size: Point, scene: GodotScene) -> None:
    parent = scene.node("Floors", "Node2D", {}) if level.floors else ""
    for number, box in enumerate(level.floors):
        path, tiles = scene.child(parent, f"Floor_{number}"), (box.x, box.y, box.width, box.height)
        _area(scene, path, tiles, size, {"metadata/floor": number}, "floor")


def _portals(level: Level, size: Point, scene: GodotScene) -> None:
    """An area for each end. `to` is the middle of the other."""
    parent = scene.node("Portals", "Node2D", {}) if level.portals else ""
    for portal in level.portals:
        for name, end, (x, y) in zip(("from", "to"), portal.ends, portal.tiles[::-1], strict=True):
            kept = _metadata(portal, "id", "kind", "spends", "data")
            kept |= _metadata(end, "room", "forward", "back", "forced")
            kept["metadata/to"] = vector((x + 0.5) * size[0], (y + 0.5) * size[1])
            path = scene.child(parent, f"Portal_{portal.id}_{name}")
            _area(scene, path, (*end.tile, 1, 1), size, kept, "portal")


def _entities(level: Level, size: Point, scene: GodotScene) -> None:
    parent = scene.node("Entities", "Node2D", {})
    for entity in level.entities:
        settings = {"position": vector((entity.x + 0.5) * size[0], (entity.y + 0.5) * size[1])}
        name = entity.kind.capitalize() if entity.kind in ("start", "goal") else entity.name
        kept = _metadata(entity, "kind", "name", "room", "facing", "data")
        scene.node(scene.child(parent, name), "Marker2D", settings | kept, entity.kind)


def _area(
    scene: GodotScene, path: str, box: Box, size: Point, kept: NodeProperties, group: str
) -> None:
    x, y, width, height = (tiles * pixels for tiles, pixels in zip(box, size * 2, strict=True))
    scene.area(path, (width, height), {"position": vector(x, y), **kept}, group)


def _metadata(thing: object, *names: str) -> dict[str, object]:
    return {f"metadata/{name}": getattr(thing, name) for name in names}
