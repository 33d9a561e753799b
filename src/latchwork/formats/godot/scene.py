"""Godot's text scene format. All that users have named passes through `quoted` or `child`."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

NodeProperties = Mapping[str, object]
"""Properties by name. One that is `None` is left at Godot's default."""

_ESCAPES = {code: f"\\u{code:04x}" for code in range(1, 32)} | {
    0: "\ufffd",
    ord("\n"): "\\n",
    ord('"'): '\\"',
    ord("\\"): "\\\\",
}
# Godot forbids . : @ / " % in a node's name. Other punctuation would only make it hard to reach.
_NOT_IN_NAMES = re.compile(r"[^\w -]")


class GodotValue(str):
    """A value that is already in Godot's notation."""


def call(type: str, *arguments: object) -> GodotValue:
    return GodotValue(f"{type}({', '.join(map(_argument, arguments))})")


def vector(x: float, y: float) -> GodotValue:
    return GodotValue(f"Vector2({_argument(x)}, {_argument(y)})")


def vectors(points: Iterable[tuple[float, float]]) -> GodotValue:
    return call("PackedVector2Array", *(number for point in points for number in point))


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def written(value: object) -> str:
    if isinstance(value, str):
        return value if isinstance(value, GodotValue) else quoted(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else str(value).replace("-inf", "inf_neg")
    if isinstance(value, Mapping):
        pairs = (f"{quoted(key)}: {written(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    return "null"


class GodotScene:
    """Resources and nodes, in the order in which they were added. A node is known by its path."""

    def __init__(self, root: str, settings: NodeProperties) -> None:
        self._files: dict[tuple[str, str], str] = {}
        self._resources: dict[tuple[str, str], str] = {}
        self._nodes = [f'[node name="{root}" type="Node2D"]\n{_body(settings)}']
        self._paths: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def file(self, type: str, path: str) -> GodotValue:
        """A resource in a file of its own."""
        return call("ExtResource", self._files.setdefault((type, path), str(len(self._files) + 1)))

    def resource(self, type: str, settings: NodeProperties) -> GodotValue:
        """A resource within the scene. Equal ones are shared."""
        name = f"{type}_{len(self._resources) + 1}"
        return call("SubResource", self._resources.setdefault((type, _body(settings)), name))

    def child(self, parent: str, name: str) -> str:
        """A free path for a node, as near to `name` as Godot allows. The root's path is "."."""
        name = _NOT_IN_NAMES.sub("_", name).strip() or "_"
        path = wish = name if parent == "." else f"{parent}/{name}"
        while path in self._paths:
            self._repeats[wish] += 1
            path = f"{wish}_{self._repeats[wish] + 1}"
        self._paths.add(path)
        return path

    def node(self, path: str, type: str, settings: NodeProperties, group: str = "") -> str:
        parent, _, name = path.rpartition("/")
        groups = f" groups=[{quoted(group)}]" if group else ""
        heading = f'[node name="{name}" type="{type}" parent="{parent or "."}"{groups}]'
        self._nodes.append(f"{heading}\n{_body(settings)}")
        return path

    def instance(self, path: str, scene: str, settings: NodeProperties | None = None) -> None:
        parent, _, name = path.rpartition("/")
        file = self.file("PackedScene", scene)
        heading = f'[node name="{name}" parent="{parent}" instance={file}]'
        self._nodes.append(f"{heading}\n{_body(settings or {})}")

    def area(
        self, path: str, size: tuple[float, float], settings: NodeProperties, group: str = ""
    ) -> None:
        """An Area2D whose position is the top left of a rectangle."""
        self.node(path, "Area2D", settings, group)
        self.rectangle(path, (0, 0), size)

    def rectangle(self, area: str, corner: tuple[float, float], size: tuple[float, float]) -> None:
        """One more shape of an Area2D."""
        shape = self.resource("RectangleShape2D", {"size": vector(*size)})
        middle = vector(corner[0] + size[0] / 2, corner[1] + size[1] / 2)
        self.node(
            self.child(area, "Shape"), "CollisionShape2D", {"position": middle, "shape": shape}
        )

    def text(self) -> str:
        files = [
            f'[ext_resource type="{type}" path={quoted(path)} id="{name}"]\n'
            for (type, path), name in self._files.items()
        ]
        resources = [
            f'[sub_resource type="{type}" id="{name}"]\n{body}'
            for (type, body), name in self._resources.items()
        ]
        return "\n".join(["[gd_scene format=4]\n", "".join(files), *resources, *self._nodes])


def _argument(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else written(round(value, 6))
    return written(value)


def _body(settings: NodeProperties) -> str:
    return "".join(
        [f"{key} = {written(value)}\n" for key, value in settings.items() if value is not None]
    )
