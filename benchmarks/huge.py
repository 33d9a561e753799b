"""The largest inputs: `check` of a 1600×1600 map, and a first level from rooms of 512×512."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import command, report, report_start, scale

MAP_SIDE, ROOM_SIDE = 1600, 512
LOCKS = '[progression]\nabilities = ["bow", "boat"]\nkeys = 1\n'


def cave(side: int, rocks: float) -> NDArray[np.str_]:
    """Rocks at random within a wall, and a clear strip along that wall."""
    tiles = np.where(np.random.default_rng(1).random((side, side)) < rocks, "#", ".")
    return np.pad(np.pad(tiles[3:-3, 3:-3], 2, constant_values="."), 1, constant_values="#")


def maps() -> dict[str, NDArray[np.str_]]:
    winding = cave(MAP_SIDE, 0)
    winding[2:-2:2] = "#"
    winding[2:-2:4, -2] = winding[4:-2:4, 1] = "."
    return {"open": cave(MAP_SIDE, 0), "rocky": cave(MAP_SIDE, 0.25), "winding": winding}


def text_of(tiles: NDArray[np.str_]) -> str:
    return "\n".join(map("".join, tiles))


def main() -> None:
    with TemporaryDirectory() as folder:
        for name, tiles in maps().items():
            tiles[1, 1], tiles[-2, -2] = "@", "G"
            (file := Path(folder, "map.txt")).write_text(text_of(tiles), "utf-8")
            seconds = command("check", str(file))[0]
            report(f"`check` of a huge {name} map", seconds, "s", at_most=3 * scale())
        room = f"doors = 'anywhere'\nturn = true\nmap = '''\n{text_of(cave(ROOM_SIDE, 0.1))}\n'''\n"
        for layout in ("[grow]\ncore_rooms = 8", "[grid]\nrooms = 8", "[graph]\nrooms = 8"):
            for name, locks in (("huge rooms", ""), ("huge rooms and locks", LOCKS)):
                recipe = Path(folder, "huge.toml")
                recipe.write_text(f"{layout}\n{locks}[room.a]\n{room}[room.b]\n{room}", "utf-8")
                report_start(f"{layout.split()[0]}, {name}", recipe, at_most=1000 * scale())
