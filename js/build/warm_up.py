"""Runs in Pyodide just before the snapshot is taken. Its value is the schemas' definitions."""

import gc
import json
import pkgutil
from contextlib import suppress
from importlib import import_module

import bridge  # noqa: F401
import msgspec

import latchwork
from latchwork.formats.level_json import level_json
from latchwork.formats.schemas import schema

for module in pkgutil.walk_packages(latchwork.__path__, "latchwork."):
    with suppress(ModuleNotFoundError):  # Those that draw pictures need Pillow.
        import_module(module.name)

# This fills the caches that every recipe uses, such as compiled patterns and msgspec's types.
level_json(latchwork.load("crypt").generate(1))

definitions = schema("level")["$defs"] | msgspec.json.schema(latchwork.Fault)["$defs"]
definitions["Level"] = definitions.pop("LevelFile")
gc.collect()
gc.freeze()
json.dumps(definitions)
