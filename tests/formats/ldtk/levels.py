"""Recipes that the tests of LDtk's and Godot's writers share."""

import json
from functools import cache

import latchwork
from tests.formats.ldtk.projects import project, saved

GROW = """
include = ["*.ldtk"]
walls = "separate"
grow = { core_rooms = 7, loop_chance = 1 }
"""
LOCKS = {"progression": {"abilities": ["rope"], "keys": 1, "switches": 1, "one_way": 1}}

GRIDVANIA = """
include = [{path}]
walls = "separate"
grow = {{ core_rooms = 8 }}
room_defaults = {{ mirror = true }}
movement = {{ view = "side", height = 1, jump = 6, reach = 8 }}
"""


def recipe(folder, extra="", content=None, text=GROW):
    """A recipe of the rooms of an LDtk project, which is ours unless `content` is given."""
    saved(content or project(), folder / "rooms.ldtk")
    (folder / "recipe.toml").write_text(text + extra, encoding="utf-8")
    return latchwork.load(folder / "recipe.toml")


def sample(shared, folder, name="WorldMap_GridVania_layout", text=GRIDVANIA):
    path = json.dumps(str(shared / "samples" / "ldtk" / f"{name}.ldtk"))
    (folder / "recipe.toml").write_text(text.format(path=path), encoding="utf-8")
    return latchwork.load(folder / "recipe.toml")


@cache
def crypt():
    """A level of text rooms with every kind of lock."""
    return latchwork.load("crypt", overrides=LOCKS | {"grow.core_rooms": 24}).generate(3)


def written(level, path):
    latchwork.save(level, path)
    return json.loads(path.read_text("utf-8"))
