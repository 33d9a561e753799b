"""A room's nodes as objects, for the mapping to read.

A *folder* only holds other nodes, and is a layer: the root, or a plain node such as "Doors".
Each node in a folder is one thing, with all that is below it.
"""

import math
import re
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from latchwork.art.drawing import Layer, Object, ObjectLayer, Property, plain_properties
from latchwork.art.names import stemmed
from latchwork.editor_import.thing_names import with_defaults
from latchwork.formats.godot.resource_file import GodotProject
from latchwork.formats.godot.scene_tree import Affine, SceneNode
from latchwork.geometry import Spot

STATIC = Property("body", "string", "StaticBody2D")
"""An object has this if it was made from a shape that stops a body."""
_SIDE = "north|east|south|west|top|bottom|left|right|up|down"
_WHICH_ONE = re.compile(rf"^(?i:{_SIDE})(?=[A-Z_ ])|(?:(?i:{_SIDE})|[NESW])?[\d_ ]{{0,9}}$")
"""Siblings must differ in name, so they are called "DoorNorth", "left_door" or "Torch2"."""
_NOT_IN_THE_ROOM = ("CanvasLayer", "ParallaxBackground", "Parallax2D", "SubViewport")
_HALF_CIRCLE = [
    (round(math.cos(angle), 4), round(math.sin(angle), 4))
    for angle in map(math.radians, range(0, 181, 30))
]


def in_room(node: SceneNode) -> Iterator[SceneNode]:
    """A node and those below it, without backdrops and what is fixed to the screen."""
    if node.tag not in _NOT_IN_THE_ROOM:
        yield node
        for child in node.children.values():
            yield from in_room(child)


def layer_of(node: SceneNode) -> Layer:
    """What a folder or a TileMapLayer has in common with any layer."""
    name = node.name if node.parent else "Nodes"
    above = (each for each in node.ancestors[1:] if each.tag != "TileMapLayer")
    groups = tuple(_look(each, each.name) for each in above)
    return replace(_look(node, name), groups=groups) if node.parent else Layer(name=name)


def _look(node: SceneNode, name: str) -> Layer:
    opacity = min(max(node.numbers("modulate", 1, 1, 1, 1)[3], 0), 1)
    visible = node.get("visible", True)
    return Layer(name=name, visible=visible, opacity=opacity, properties=node.properties)


def collision_polygons(
    thing: SceneNode, body: str, project: GodotProject
) -> Iterator[tuple[SceneNode, list[Spot]]]:
    """The shapes of a node's bodies of one type, each with its corners in the scene."""
    for node in in_room(thing):
        owner = node.parent
        if not owner or owner.tag != body or node.get("disabled", False):
            continue
        is_felt = body == "Area2D" or owner.get("collision_layer", 1)
        if is_felt and (corners := _corners(node, project)):
            yield node, [node.to_scene.spot(*corner) for corner in corners]


def _corners(node: SceneNode, project: GodotProject) -> list[Spot]:
    if node.tag == "CollisionPolygon2D":
        return node.spots("polygon")
    match project.resource(node, "shape") if node.tag == "CollisionShape2D" else None:
        case "RectangleShape2D", shape:
            x, y = (side / 2 for side in shape.numbers("size", 20, 20))
            return [(-x, -y), (x, -y), (x, y), (-x, y)]
        case "CircleShape2D" | "CapsuleShape2D" as kind, shape:
            radius = shape.number("radius", 10)
            straight = shape.number("height", 30) / 2 - radius if kind == "CapsuleShape2D" else 0
            half = [(x * radius, y * radius + straight) for x, y in _HALF_CIRCLE]
            return half + [(-x, -y) for x, y in half]
        case "ConvexPolygonShape2D", shape:
            return shape.spots("points")
        case "SegmentShape2D", shape:
            (x0, y0), (x1, y1) = shape.numbers("a", 0, 0), shape.numbers("b", 0, 10)
            return [(x0, y0), (x1, y1)]
        case kind, _ if node.parent and node.parent.tag == "StaticBody2D":
            raise node.refusal(f"the {kind} of {node.node_path!r} cannot be read; use a polygon")
    return []


class RoomObjects:
    """`nodes` has each object's node by its id, and `shapes` the shape that it was made from."""

    def __init__(self, project: GodotProject, to_drawing: Affine) -> None:
        self.project, self.to_drawing = project, to_drawing
        self.nodes: dict[int, SceneNode] = {}
        self.shapes: dict[int, SceneNode] = {}
        self.folders: list[SceneNode] = []

    def layers(self, folder: SceneNode) -> Iterator[ObjectLayer]:
        self.folders.append(folder)
        children = [node for node in folder.children.values() if node.tag not in _NOT_IN_THE_ROOM]
        things = [node for node in children if not _is_folder(node)]
        # What stands on a layer called "Walls" is not wall, nor is a door's own marker a door.
        own = Layer(name="Nodes") if folder.tag == "TileMapLayer" else layer_of(folder)
        inner = [node for thing in things for node in _markers_in(thing)]
        for look, nodes in (own, things), (Layer(name="Nodes"), inner):
            if objects := tuple(thing for node in nodes for thing in self._objects(node)):
                yield ObjectLayer(**asdict(look), objects=objects)
        for node in filter(_is_folder, children):
            yield from self.layers(node)

    def _objects(self, node: SceneNode) -> Iterator[Object]:
        """One for each shape that stops a body; else one for its area, or for its position."""
        solid = list(collision_polygons(node, "StaticBody2D", self.project))
        is_area = node.tag in ("Area2D", "Node2D")  # The areas of a mob are its senses.
        area = next(collision_polygons(node, "Area2D", self.project), None) if is_area else None
        shapes = solid or [area or (node, [node.to_scene.spot(0, 0)])]
        is_marker = "marker" in map(stemmed, node.groups)
        kind = "marker" if is_marker else _WHICH_ONE.sub("", node.name).strip("_ ")
        for shape, corners in shapes:
            id = len(self.nodes) + 1
            self.nodes[id], self.shapes[id] = node, shape
            said = plain_properties(
                **{"class": node.scene.stem if node.scene else None},
                solid=bool(solid) or None,
                one_way=(solid and shape.get("one_way_collision", False)) or None,
            )
            properties = with_defaults(node.properties, said) + (STATIC,) * bool(solid)
            thing = Object(id=id, name=node.name, kind=kind, properties=properties)
            yield _shaped(thing, [self.to_drawing.spot(*corner) for corner in corners])


def _shaped(thing: Object, corners: list[Spot]) -> Object:
    (x, y), *others = ((round(x, 3), round(y, 3)) for x, y in corners)
    if not others:
        return replace(thing, shape="point", x=x, y=y)
    points = ((0, 0), *((right - x, down - y) for right, down in others))
    return replace(thing, shape="polygon" if others[1:] else "polyline", x=x, y=y, points=points)


def _is_folder(node: SceneNode) -> bool:
    if any(each.tag == "TileMapLayer" for each in in_room(node)):
        return True
    is_plain = node.tag in ("Node", "Node2D") and not node.scene and bool(node.children)
    is_placed = bool(node.groups) or any(node.numbers("position", 0, 0))
    return is_plain and (node.name.endswith("s") or not is_placed)


def _markers_in(thing: SceneNode) -> Iterator[SceneNode]:
    """The markers that the room's designer put below a thing. An instance's own are its parts."""
    for node in thing.children.values():
        if node.tag == "Marker2D" and not thing.scene:
            yield node
