"""A mixed recipe's level must come back exactly from its form in a compact pack."""

import json
from pathlib import Path

import msgspec

from latchwork.formats.level_json import level_json
from latchwork.formats.room_shapes import Shortener, ShortLevel, shapes_of, whole_level
from tests.packed import rebuilt


def pack_faults(level, recipe):
    shapes = shapes_of(recipe.stage(level.generator.stage).kit)
    line = Shortener(shapes).line(level, msgspec.Raw(b"{}"), Path())
    expected = json.loads(level_json(level))
    if whole_level(msgspec.json.decode(line, type=ShortLevel), shapes) != expected:
        yield "the packed level differs"
    if rebuilt(json.loads(line), msgspec.to_builtins(shapes)) != expected:
        yield "the packed level differs for a reader that follows the manual"
