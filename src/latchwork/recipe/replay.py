"""A record of how one seed's level was built, with its failed attempts."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from latchwork.chance import Seed
from latchwork.errors import OutOfBudget, Setback
from latchwork.geometry import Point
from latchwork.kit import Doorway
from latchwork.layouts.arrangement import Arrangement, Placed
from latchwork.layouts.layout import Action, Watcher
from latchwork.level import Level
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.retries import Retries
from latchwork.recipe.stage import Stage

MAX_ATTEMPTS = 12
"""The first attempts are kept, and always the last."""
MAX_STEPS = 50_000
"""Of one attempt. After that, the record skips to the attempt's result."""
_FOREVER = 1 << 30


class Lifetime(Struct, eq=False):
    """A room's time in the level: from the step numbered `since` to just before `until`."""

    room: Placed
    since: int
    until: int = _FOREVER


class Opening(Struct, eq=False):
    """A door's tiles, which are open from a step on, and for the `lifetime` of a room."""

    tiles: tuple[Point, ...]
    since: int
    lifetime: Lifetime


class ReplayStep(NamedTuple):
    action: Action
    lifetime: Lifetime


class RecordedAttempt:
    """One attempt, counted from 1. `causes` say what went wrong in it, each once."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.steps: list[ReplayStep] = []
        self.lifetimes: list[Lifetime] = []
        self.openings: list[Opening] = []
        self.causes: list[str] = []
        self._present: dict[object, Lifetime] = {}
        self._opened: dict[Lifetime, list[Opening]] = {}

    def watch(self, action: Action, room: Placed, door: Doorway | None) -> None:
        now, lifetime = len(self.steps), self._present.get(_identity(room))
        if action in ("undo", "join"):
            if lifetime is None:
                return
            if action == "undo":
                lifetime.until = now
                del self._present[_identity(room)]
        elif action == "replace" and self.steps and self.steps[-1].action == "undo":
            # The old room goes and the new one comes in a single step, and its doors stay open.
            old, now = self.steps.pop().lifetime, now - 1
            lifetime = self._place(room, now)
            self._opened[lifetime] = self._opened.pop(old, [])
            for opening in self._opened[lifetime]:
                opening.lifetime = lifetime
        else:
            lifetime = self._place(room, now)
        self.steps.append(ReplayStep(action, lifetime))
        if door and not door.slide:  # Where a sliding one opens is known only at the end.
            self._open(_door_tiles(room, door), now, lifetime)

    def end_with(self, arrangement: Arrangement) -> None:
        """Add whatever the layout did not report, so that the record ends on its result."""
        wanted = {_identity(room): room for room in arrangement.rooms}
        for identity, lifetime in list(self._present.items()):
            if identity not in wanted:
                self.watch("undo", lifetime.room, None)
        for identity, room in wanted.items():
            if identity not in self._present:
                self.watch("place", room, None)
            self._present[identity].room = room
        self.open_doors_of(arrangement)

    def open_doors_of(self, arrangement: Arrangement) -> None:
        """Open each door that is still shut, from the step that placed the later of its rooms."""
        lifetimes = [self._present[_identity(room)] for room in arrangement.rooms]
        opened = {tile for own in lifetimes for o in self._opened.get(own, ()) for tile in o.tiles}
        for link in (link for link in arrangement.links if not link.via):
            tiles = _door_tiles(arrangement.rooms[link.a], link.door_a)
            if opened.isdisjoint(tiles):
                later = max(lifetimes[link.a], lifetimes[link.b], key=lambda own: own.since)
                self._open(tiles, later.since, later)

    def standing(self) -> list[Placed]:
        """The rooms that are left at the end."""
        return [lifetime.room for lifetime in self._present.values()]

    def _place(self, room: Placed, now: int) -> Lifetime:
        self._present[_identity(room)] = lifetime = Lifetime(room, now)
        self.lifetimes.append(lifetime)
        return lifetime

    def _open(self, tiles: tuple[Point, ...], since: int, lifetime: Lifetime) -> None:
        self.openings.append(opening := Opening(tiles, since, lifetime))
        self._opened.setdefault(lifetime, []).append(opening)


class Replay(NamedTuple):
    """The last of the `attempts` made the `level`, unless there is a `failure`."""

    seed: Seed
    attempts: list[RecordedAttempt]
    level: Level | None
    failure: OutOfBudget | None


def record(stage: Stage, seed: Seed) -> Replay:
    """Make a seed's level just as `generate` does, and keep each step."""
    recorder = _Recorder(stage, seed)
    try:
        tile_map, level = make_map_and_level(stage, seed, recorder.watch, recorder)
    except OutOfBudget as failure:
        return Replay(seed, recorder.recorded, None, failure)
    recorder.recorded[-1].open_doors_of(tile_map.arrangement)  # The lock step may add some.
    return Replay(seed, recorder.recorded, level, None)


class _Recorder(Retries):
    def __init__(self, stage: Stage, seed: Seed) -> None:
        super().__init__(seed, stage.number, stage.layout)
        self.recorded: list[RecordedAttempt] = []

    def arrangements(self, watch: Watcher | None) -> Iterator[Arrangement]:
        for arrangement in super().arrangements(watch):
            self._current().end_with(arrangement)
            yield arrangement

    def note(self, setback: Setback) -> None:
        super().note(setback)
        causes = self._current().causes
        if setback.cause not in causes:
            causes.append(setback.cause)

    def watch(self, action: Action, room: Placed, door: Doorway | None) -> None:
        attempt = self._current()
        if len(attempt.steps) < MAX_STEPS:
            attempt.watch(action, room, door)

    def _current(self) -> RecordedAttempt:
        if not self.recorded or self.recorded[-1].number != self.attempts:
            self.recorded[MAX_ATTEMPTS - 1 :] = [RecordedAttempt(self.attempts)]
        return self.recorded[-1]


def _identity(room: Placed) -> object:
    """A layout may pick among a room's variants of one shape when all is placed."""
    return room.variant.template, room.floor, room.x, room.y, room.variant.width


def _door_tiles(room: Placed, door: Doorway) -> tuple[Point, ...]:
    """A doorway's tiles, and those of the facing doorway where rooms keep their own walls."""
    beyond = [] if room.variant.template.rules.shared else [door.side.step]
    moves = [(0, 0), *beyond]
    return tuple((room.x + x + dx, room.y + y + dy) for dx, dy in moves for x, y in door.tiles)
