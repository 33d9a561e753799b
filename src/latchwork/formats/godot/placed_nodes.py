"""Instances of the designer's scenes for the items, mobs and locks that a level placed."""

import math
from collections.abc import Sequence
from pathlib import Path

from latchwork.art.drawing import Object
from latchwork.art.object_geometry import outline
from latchwork.art.placed_objects import PlacedObject
from latchwork.editor_import.object_classes import made
from latchwork.formats.godot.reading import SceneOrigin
from latchwork.formats.godot.scene import GodotScene, vector
from latchwork.geometry import Spot


def add_instances(placed: Sequence[PlacedObject], scene: GodotScene, folder: Path) -> None:
    """Each has the values of the instance in a room that it was modelled on, and then its own."""
    parent = ""
    for own in placed:
        if not isinstance(origin := own.drawing.origin, SceneOrigin):
            continue
        parent = parent or scene.node("Placed", "Node2D", {})
        node = origin.objects.nodes[own.model.object_id]
        assert node.scene
        (from_x, from_y), drawn = _middle_and_size(made(own.drawing, own.model, {})[0])
        (x, y), size = _middle_and_size(own.thing)
        right, down = origin.to_drawing.after(node.to_scene).spot(0, 0)
        right, down = right - from_x, down - from_y
        is_turned = (drawn[0] - drawn[1]) * (size[0] - size[1]) < 0
        turn = node.number("rotation", 0) + is_turned * math.pi / 2
        settings: dict[str, object] = {
            "position": vector(x - down, y + right) if is_turned else vector(x + right, y + down),
            "rotation": round(turn, 7) or None,
            "scale": vector(*node.numbers("scale", 1, 1)) if "scale" in node.values else None,
        }
        names = {each.name for each in node.properties if each.name not in node.groups}
        for each in own.thing.properties:
            if each.name in (*names, *own.values):
                key = each.name if each.name in node.values else f"metadata/{each.name}"
                settings[key] = [i.value for i in each.value] if each.type == "list" else each.value
        path = scene.child(parent, node.scene.stem)
        scene.instance(path, origin.name_of(node.scene, folder), settings)


def _middle_and_size(thing: Object) -> tuple[Spot, Spot]:
    xs, ys = zip(*outline(thing), strict=True)
    middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return middle, (max(xs) - min(xs), max(ys) - min(ys))
