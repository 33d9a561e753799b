"""A scene's nodes as Godot makes them, with those of the scenes that it instances or inherits."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from latchwork.art.drawing import Properties, Property
from latchwork.formats.files import refusal
from latchwork.formats.godot.resource_file import MAX_NUMBER, GodotProject, Section
from latchwork.geometry import Spot

MAX_NODES, MAX_DEPTH = 50_000, 64
_TYPES = {bool: "bool", int: "int", float: "float", str: "string", list: "list"}


class Affine(NamedTuple):
    """Godot's `Transform2D`: the x axis, the y axis and the origin."""

    xx: float = 1
    xy: float = 0
    yx: float = 0
    yy: float = 1
    x: float = 0
    y: float = 0

    def vector(self, x: float, y: float) -> Spot:
        return self.xx * x + self.yx * y, self.xy * x + self.yy * y

    def spot(self, x: float, y: float) -> Spot:
        right, down = self.vector(x, y)
        return right + self.x, down + self.y

    def after(self, inner: "Affine") -> "Affine":
        return Affine(*self.vector(*inner[:2]), *self.vector(*inner[2:4]), *self.spot(*inner[4:]))

    @property
    def inverse(self) -> "Affine":
        area = self.xx * self.yy - self.xy * self.yx or 1
        axes = Affine(self.yy / area, -self.xy / area, -self.yx / area, self.xx / area)
        return axes.after(Affine(x=-self.x, y=-self.y))


class SceneNode(Section):
    """`scene` is the file of which it is an instance. `node_path` counts from the room's root."""

    def __init__(self, written: Section, parent: "SceneNode | None", name: str) -> None:
        super().__init__(written.path, written.line, written.said("type"))
        self.parent, self.name = parent, name
        self.ancestors: tuple[SceneNode, ...] = (*parent.ancestors, parent) if parent else ()
        self.node_path = "/".join(node.name for node in (*self.ancestors, self)[1:]) or "."
        self.children: dict[str, SceneNode] = {}
        self.groups: list[str] = []
        self.scene: Path | None = None
        self.to_scene = Affine()
        """From its own coordinates to those in which the root lies."""

    @property
    def from_parent(self) -> Affine:
        return self.parent.to_scene if self.parent else Affine()

    def walk(self) -> Iterator["SceneNode"]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def find(self, path: str) -> "SceneNode | None":
        node: SceneNode | None = self
        for name in path.split("/"):
            node = node if node is None or name == "." else node.children.get(name)
        return node

    @property
    def properties(self) -> Properties:
        """Its metadata, the exported values of its script, and a flag for each group."""
        keys = list(self.values)
        # Godot writes a script's values after it. An instance's come after all of its scene's.
        exported = keys[keys.index("script") + 1 :] if "script" in keys else []
        named = {key: key for key in exported if "/" not in key}
        named |= {key[9:]: key for key in keys if key.startswith("metadata/") and key[9:10] != "_"}
        values = {name: self.values[key] for name, key in named.items()}
        return as_properties(values | dict.fromkeys(self.groups, True))


def as_properties(values: dict[str, object]) -> Properties:
    """Those values that are plain."""
    return tuple(filter(None, (_property(name, value) for name, value in values.items())))


def _property(name: str, value: object) -> Property | None:
    match value:
        case ("PackedStringArray", list() as items) | (list() as items):
            return Property(name, "list", tuple(filter(None, (_property("", i) for i in items))))
    return Property(name, _TYPES[type(value)], value) if type(value) in _TYPES else None


class SceneLoader:
    def __init__(self, project: GodotProject) -> None:
        self.project, self._count = project, 0

    def load(self, path: Path) -> SceneNode:
        root = self._instance(path, None, "", ())
        for node in root.walk():
            node.to_scene = node.from_parent.after(_own_transform(node))
            if max(map(abs, node.to_scene)) > MAX_NUMBER:
                raise node.refusal(f"{node.name!r} lies past the limit of {MAX_NUMBER:,} pixels")
        return root

    def _instance(
        self, path: Path, parent: SceneNode | None, name: str, within: tuple[Path, ...]
    ) -> SceneNode:
        if path in within or len(within) > MAX_DEPTH:
            raise refusal(path, "this scene is an instance of itself, or is nested past the limit")
        written = [each for each in self.project.file(path).sections if each.tag == "node"]
        if not written:
            raise refusal(path, "this file has no nodes")
        root = self._node(written[0], parent, name or written[0].said("name"), (*within, path))
        for section in written[1:]:
            # As in Godot, a change to a node that its own scene no longer has is dropped.
            if (above := root.find(section.said("parent"))) is None:
                continue
            own = section.said("name")
            if section.heading.keys() & {"type", "instance", "instance_placeholder"}:
                above.children[own] = self._node(section, above, own, (*within, path))
            elif own in above.children:
                _override(above.children[own], section)
        return root

    def _node(
        self, section: Section, parent: SceneNode | None, name: str, within: tuple[Path, ...]
    ) -> SceneNode:
        self._count += 1
        if self._count > MAX_NODES or (parent and len(parent.ancestors) >= MAX_DEPTH):
            limit = f"{MAX_NODES:,} nodes, {MAX_DEPTH} deep"
            raise refusal(within[0], f"with its instances, it is past the limit of {limit}")
        scene = self.project.path(section.heading.get("instance"))
        if scene and scene.suffix.lower() == ".tscn" and os.path.isfile(scene):  # noqa: PTH113
            node = self._instance(scene, parent, name, within)
        else:
            node = SceneNode(section, parent, name)
        if scene:
            node.scene, self.project.linked[scene] = scene, None
        _override(node, section)
        return node


def _override(node: SceneNode, section: Section) -> None:
    node.values |= section.values
    node.path, node.line = section.path, section.line
    groups = section.heading.get("groups")
    node.groups += map(str, groups if isinstance(groups, list) else ())


def _own_transform(node: SceneNode) -> Affine:
    if node.tag.endswith("3D"):
        return Affine()
    turn, skew = node.number("rotation", 0), node.number("skew", 0)
    # Godot keeps a quarter turn as 1.5708, and the last digits differ between systems.
    xx, xy, yx, yy = (
        round(each, 4)
        for each in (math.cos(turn), math.sin(turn), -math.sin(turn + skew), math.cos(turn + skew))
    )
    across, down = node.numbers("scale", 1, 1)
    return Affine(xx * across, xy * across, yx * down, yy * down, *node.numbers("position", 0, 0))
