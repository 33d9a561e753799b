"""Reads and draws a Godot scene as the engine's source does, with none of our own code."""

import re
import struct
from base64 import b64decode
from functools import cache
from math import degrees
from typing import NamedTuple

from PIL import Image, ImageChops

_TOKEN = re.compile(r'\s*("(?:[^"\\]|\\.)*"|[\[\]{}(),=]|(?<=["\s]):|[^\s\[\]{}(),="]+)', re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_WORDS = {"true": True, "false": False, "null": None}


class Call(NamedTuple):
    type: str
    arguments: tuple


class Section(NamedTuple):
    tag: str
    heading: dict
    body: dict

    def pair(self, key, default=(0, 0)):
        return self.body[key].arguments if key in self.body else default


class Scene:
    def __init__(self, path):
        self.folder, self._tokens = path.parent, _TOKEN.findall(path.read_text("utf-8"))[::-1]
        self.sections, self.nodes, self._resources = [], {}, {}
        while self._tokens:
            self._section()
        self.image = cache(lambda path: Image.open(self.folder / path).convert("RGBA"))

    def _section(self):
        self._take("[")
        section = Section(self._tokens.pop(), {}, {})
        self._pairs(section.heading, "]")
        self._take("]")
        self._pairs(section.body, "[")
        self.sections.append(section)
        heading = section.heading
        if section.tag == "node" and "parent" in heading:
            assert heading["parent"] == "." or heading["parent"] in self.nodes
            assert heading["name"] and not set(heading["name"]) & set('.:@/"%')
            path = f"{heading['parent']}/{heading['name']}".removeprefix("./")
            assert path not in self.nodes
            self.nodes[path] = section
        elif "id" in heading:
            self._resources[section.tag[:3], heading["id"]] = section

    def _pairs(self, into, end):
        while self._tokens and self._tokens[-1] != end:
            key = self._tokens.pop()
            self._take("=")
            assert key not in into
            into[key] = self._value()

    def _take(self, expected):
        assert self._tokens.pop() == expected

    def _value(self):
        token = self._tokens.pop()
        if token[0] == '"':
            return _ESCAPE.sub(_unescaped, token[1:-1])
        if token == "[":
            return self._until("]")
        if token == "{":
            items = self._until("}")
            return dict(zip(items[::2], items[1::2], strict=True))
        if self._tokens[-1:] == ["("]:
            self._take("(")
            arguments = tuple(self._until(")"))
            # A resource must be declared before it is used.
            is_resource = token.endswith("Resource")
            return (
                self._resources[token[:3].lower(), *arguments]
                if is_resource
                else Call(token, arguments)
            )
        if token in _WORDS:
            return _WORDS[token]
        return float(token) if "." in token or "e" in token else int(token)

    def _until(self, end):
        items = []
        while self._tokens[-1] != end:
            items.append(self._value())
            if self._tokens[-1] in ",:":
                self._tokens.pop()
        self._take(end)
        return items

    def group(self, name):
        return [node for node in self.nodes.values() if name in node.heading.get("groups", ())]

    def picture(self, size, background):
        canvas = Image.new("RGBA", size, background)
        for path, node in self.nodes.items():
            steps = path.split("/")
            nest = [self.nodes["/".join(steps[: n + 1])] for n in range(len(steps))]
            if all(own.body.get("visible", True) for own in nest):
                x, y = (sum(own.pair("position")[axis] for own in nest) for axis in (0, 1))
                rgba_factors = [255.0] * 4
                for own in nest:
                    rgba_factors = [
                        a * b
                        for a, b in zip(rgba_factors, own.pair("modulate", [1] * 4), strict=True)
                    ]
                for sprite, left, top in self._sprites(node):
                    tint = Image.new("RGBA", sprite.size, tuple(map(round, rgba_factors)))
                    place = round(x + left), round(y + top)
                    canvas.alpha_composite(ImageChops.multiply(sprite, tint), place)
        return canvas

    def _sprites(self, node):
        if node.heading["type"] == "TileMapLayer":
            width, height = node.body["tile_set"].pair("tile_size", (16, 16))
            for (x, y), (source, column, row, data) in tiles(node).items():
                across, down = source.pair("texture_region_size", (16, 16))
                left = source.pair("margins")[0] + column * (across + source.pair("separation")[0])
                top = source.pair("margins")[1] + row * (down + source.pair("separation")[1])
                sprite = self._cut(source, (left, top, across, down), data)
                dx, dy = data.get("texture_origin", Call("", (0, 0))).arguments
                left, top = (
                    (x + 0.5) * width - sprite.width / 2,
                    (y + 0.5) * height - sprite.height / 2,
                )
                yield sprite, left - dx, top - dy
        elif node.heading["type"] == "Sprite2D":
            assert node.body["centered"] is False
            sprite = self._cut(node, node.pair("region_rect", None), node.body)
            size = [
                round(a * b) for a, b in zip(sprite.size, node.pair("scale", (1, 1)), strict=True)
            ]
            turn = round(degrees(node.body.get("rotation", 0))) % 360
            sprite = sprite.resize(size, Image.Resampling.NEAREST).rotate(-turn, expand=True)
            yield sprite, -sprite.width * (turn in (90, 180)), -sprite.height * (turn >= 180)

    def _cut(self, owner, box, flips):
        sprite = self.image(owner.body["texture"].heading["path"])
        if box:
            assert box[0] + box[2] <= sprite.width and box[1] + box[3] <= sprite.height
            sprite = sprite.crop((box[0], box[1], box[0] + box[2], box[1] + box[3]))
        for name, flip in ("transpose", 5), ("flip_h", 0), ("flip_v", 1):
            sprite = sprite.transpose(Image.Transpose(flip)) if flips.get(name) else sprite
        return sprite


def cells(node):
    data = b64decode(node.body["tile_map_data"].arguments[0])
    assert data[:2] == bytes(2)
    return list(struct.iter_unpack("<hhHHHH", data[2:]))


def tiles(node):
    """For each cell: its atlas, its column and row there, and the data of its declared tile."""

    @cache
    def declared(number, column, row, alternative):
        source, tile = (
            node.body["tile_set"].body[f"sources/{number}"],
            f"{column}:{row}/{alternative}",
        )
        assert source.body[tile] == alternative
        data = {k[len(tile) + 1 :]: v for k, v in source.body.items() if k.startswith(f"{tile}/")}
        return source, column, row, data

    return {(x, y): declared(*tile) for x, y, *tile in cells(node)}


def _unescaped(match):
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) == 5 else {"n": "\n", "t": "\t"}.get(code, code)
