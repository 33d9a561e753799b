"""Judges the shared genre recipes by the shared referee, and by the audit of every key.

`python -m tests.genres.judge FIRST COUNT [NAME...]` prints each fault, and for each recipe the
attempts that its levels took and the causes of the retries.
"""

import json
import sys
import tomllib
from collections import Counter
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from latchwork import LatchworkError
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.retries import Retries
from tests.mixed.judge import level_faults

SHARED = Path(__file__).resolve().parents[3] / "shared"
NAMES = (
    "dungeon",
    "dungeon_graph",
    "dungeon_grow",
    "wilds",
    "wilds_grid",
    "flows",
    "tower",
    "tower_grow",
    "cellar",
    "tower_grid",
    "mine",
    "carved",
)
DEFAULTS = {"legend": {}, "walls": "shared", "has": []}
ROOM_DEFAULTS = {"doors": "optional", "turn": False, "mirror": False}


class Genre:
    """One shared recipe. `attempts` and `causes` count what its seeds took so far."""

    def __init__(self, shared, name):
        path = shared / "recipes" / "genres" / f"{name}.toml"
        self._recipe, self._written = latchwork.load(path), tomllib.loads(path.read_text("utf-8"))
        defaults = ROOM_DEFAULTS | self._written.get("room_defaults", {})
        rooms = {name: defaults | keys for name, keys in self._written["room"].items()}
        self._table = DEFAULTS | self._written | {"room": rooms}
        self._referee = _referee(shared / "referee")
        self.attempts, self.causes = [], Counter()

    def faults(self, seed):
        stage = self._recipe.stage(1)
        try:
            retries = Retries(seed, 1, stage.layout)
            _, level = make_map_and_level(stage, seed, retries=retries)
        except LatchworkError as error:
            return [str(error)]
        self.attempts.append(retries.attempts)
        self.causes.update(setback.code or setback.cause for setback in retries.setbacks)
        if level.movement.view == "side":  # The referee knows only top view.
            return level_faults(level, self._recipe, self._table)
        with TemporaryDirectory() as folder:
            latchwork.save(level, path := Path(folder, "level.json"))
            found = self._referee.faults(json.loads(path.read_text("utf-8")), self._written)
        return found + level_faults(level, self._recipe, self._table)


def _referee(folder):
    sys.path.insert(0, str(folder))
    try:
        return import_module("referee")
    finally:
        sys.path.remove(str(folder))


def main(first, count, *names, shared=SHARED):
    """The number of seeds that had a fault."""
    total = 0
    for name in names or NAMES:
        genre, failed = Genre(shared, name), 0
        for seed in range(int(first), int(first) + int(count)):
            if faults := genre.faults(seed):
                print(f"{name} {seed}", *faults[:3], sep="; ", flush=True)
                failed += 1
        attempts = genre.attempts or [0]
        mean = sum(attempts) / len(attempts)
        print(f"{name}: {failed} of {count} failed; attempts {mean:.2f}, at most {max(attempts)}")
        sys.stdout.flush()
        for cause, times in genre.causes.most_common(5):
            print(f"  {times} × {cause}")
        total += failed
    return total


if __name__ == "__main__":
    if not SHARED.is_dir():
        sys.exit("../shared is absent")
    sys.exit(bool(main(*sys.argv[1:])))
