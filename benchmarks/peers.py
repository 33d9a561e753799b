"""Other generators, timed in the same run: `pip install '.[bench]'`, and Node.js for rot.js."""

import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from tempfile import TemporaryDirectory

from benchmarks.harness import median_seconds, report

_DIGGER = """
const ROT = require("rot-js");
const each = [];
for (let seed = 1; seed <= 300; seed++) {
  ROT.RNG.setSeed(seed);
  const began = process.hrtime.bigint();
  const digger = new ROT.Map.Digger(80, 50), tiles = new Uint8Array(80 * 50);
  digger.create((x, y, wall) => { tiles[y * 80 + x] = wall; });
  if (seed > 100) each.push(Number(process.hrtime.bigint() - began) / digger.getRooms().length);
}
console.log(each.sort((a, b) => a - b)[each.length >> 1] / 1000);
"""


@cache
def minigrid() -> float | None:
    """Microseconds a room for KeyCorridorS6R3, which has nine."""
    if not find_spec("minigrid"):
        print("  skipped: minigrid is not installed")
        return None
    from minigrid.envs import KeyCorridorEnv

    world = KeyCorridorEnv(room_size=6, num_rows=3)
    return median_seconds(lambda seed: world.reset(seed=abs(seed)), 500, 50) / 9 * 1e6


@cache
def digger() -> float | None:
    """Microseconds a room for rot.js's Digger at 80×50, once the JIT is warm."""
    if not (npm := shutil.which("npm")):
        print("  skipped: rot.js needs npm")
        return None
    with TemporaryDirectory() as folder:
        subprocess.run([npm, "install", "--silent", "--prefix", folder, "rot-js@2.2.1"], check=True)
        return float(subprocess.check_output(["node", "-e", _DIGGER], cwd=folder, text=True))


def compare(what: str, microseconds_a_room: float) -> None:
    """Report a layout's time for a room, and how many times faster than the peers that is."""
    report(what, microseconds_a_room, "µs a room")
    for name, peer, times in (("Minigrid", minigrid(), 4), ("rot.js Digger", digger(), 10)):
        if peer:
            ratio = peer / microseconds_a_room
            report(f"  against {name}, {peer:.1f} µs a room", ratio, "times", at_least=times)
