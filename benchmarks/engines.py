"""Reading LDtk's largest sample, and writing a level of 1,000 rooms for LDtk and for Godot."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from benchmarks.harness import report, scale, seconds_each, shared

ROOMS = 1000
GRIDVANIA = """
include = [{path}]
walls = "separate"
grow = {{ core_rooms = {rooms}, loot_share = 0 }}
room_defaults = {{ mirror = true }}
mapping = {{ values = {{ water = "floor" }} }}
"""


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        overrides = {"grow.core_rooms": ROOMS, "grow.loot_share": 0}
        _exports("text", latchwork.load("crypt", overrides=overrides).generate(1), folder)
        if sample := shared("samples/ldtk/WorldMap_GridVania_layout.ldtk"):
            recipe = folder / "gridvania.toml"
            recipe.write_text(GRIDVANIA.format(path=json.dumps(str(sample)), rooms=ROOMS))
            (seconds,) = seconds_each(lambda _: latchwork.load(recipe), [0])
            report("GridVania, loaded as a recipe's rooms", seconds, "s", at_most=scale())
            _exports("GridVania", latchwork.load(recipe).generate(1), folder)


def _exports(rooms: str, level: latchwork.Level, folder: Path) -> None:
    """Each is timed once, since a second time would find some of its work done."""
    for ending in ".ldtk", ".tscn":
        path = folder / f"level{ending}"
        (seconds,) = seconds_each(lambda _, path=path: latchwork.save(level, path), [0])
        report(f"{len(level.rooms):,} {rooms} rooms as {ending}", seconds, "s", at_most=scale())
