"""One attempt of a replay, made ready to show. The studio and the GIF both play this."""

from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from latchwork.assembly.stamp import FLOOR_GAP
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.pictures.signs import Sign
from latchwork.formats.room_pictures import RoomPainter
from latchwork.geometry import Box, Point, box_around
from latchwork.layouts.arrangement import Placed
from latchwork.level import Level
from latchwork.phrases import quantity
from latchwork.recipe.replay import RecordedAttempt, Replay

_CAPTIONS = {
    "place": "Place {}",
    "undo": "Take back {}",
    "cap": "Cap an exit with {}",
    "replace": "Replace a room with {}",
    "join": "Join {} to a neighbour",
}


class AnimationStep(NamedTuple):
    """What one step does, and the index of the `ShownRoom` that it acts on."""

    action: str
    caption: str
    room: int | None = None


class ShownRoom(NamedTuple):
    """A room that shows from the step `since` to just before `until`. `look` is its picture."""

    look: int
    box: Box
    since: int
    until: int


class ShownDoor(NamedTuple):
    """A door that shows from the step `since` to just before `until`."""

    box: Box
    since: int
    until: int


class Animation:
    """Rooms come and go until the step `built`. From there on the `level` shows, and its `signs`
    appear one by one. A failed attempt has no level, and ends on its cause.
    """

    def __init__(self, replay: Replay, attempt: RecordedAttempt) -> None:
        self.level = level = replay.level if attempt is replay.attempts[-1] else None
        self._area_colours = {r.area: r.colour for r in replay.level.rooms} if replay.level else {}
        self._origin = _origin(attempt.standing(), level) if level else (0, 0)
        self._stride = level.floors[1].x if level and level.floors else _stride(attempt)
        alike = {_look(lifetime.room): lifetime.room for lifetime in attempt.lifetimes}
        self._distinct_rooms = list(alike.values())
        looks = {look: number for number, look in enumerate(alike)}
        self.rooms = [
            ShownRoom(looks[_look(each.room)], self._box(each.room), each.since, each.until)
            for each in attempt.lifetimes
        ]
        self.doors = [
            ShownDoor(self._around(o.tiles, o.lifetime.room.floor), o.since, o.lifetime.until)
            for o in attempt.openings
        ]
        numbers = {lifetime: number for number, lifetime in enumerate(attempt.lifetimes)}
        self.steps = [
            AnimationStep(action, _CAPTIONS[action].format(_name(lifetime.room)), numbers[lifetime])
            for action, lifetime in attempt.steps
        ]
        self.built = len(self.steps) if level else None
        self.looks = Looks.of(level) if level else None
        self.signs: list[tuple[int, Sign]] = []
        """Each sign, after the number of the step in which it appears."""
        if level and self.looks:
            for step, signs in _furnishing(level, self.looks):
                self.signs += ((len(self.steps), sign) for sign in signs)
                self.steps.append(step)
        else:
            self.steps.append(AnimationStep("fail", f"Failed: {'; '.join(attempt.causes)}"))

    @property
    def bounds(self) -> Box:
        """The box around all that is ever shown."""
        whole = [(0, 0, self.level.width, self.level.height)] if self.level else []
        boxes = [*whole, *(room.box for room in self.rooms)] or [(0, 0, 1, 1)]
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        right, bottom = max(x + w for x, _, w, _ in boxes), max(y + h for _, y, _, h in boxes)
        return left, top, right - left, bottom - top

    def pictures(self, tile: float) -> list[Image.Image]:
        """The picture of each `look`."""
        painter = RoomPainter(self._distinct_rooms, self._area_colours)
        return [painter.bare(room, tile) for room in self._distinct_rooms]

    def _box(self, room: Placed) -> Box:
        (left, top), variant = self._origin, room.variant
        x, y = room.x - left + room.floor * self._stride, room.y - top
        return x, y, variant.width, variant.height

    def _around(self, tiles: tuple[Point, ...], floor: int) -> Box:
        left, top = self._origin
        return box_around((x - left + floor * self._stride, y - top) for x, y in tiles)


def _origin(rooms: list[Placed], level: Level) -> Point:
    """Where the level's top left lay while its rooms were being placed."""
    lefts = [floor.x for floor in level.floors] or [0]
    x = min(room.x for room in rooms) - min(room.x - lefts[room.floor] for room in level.rooms)
    return x, min(room.y for room in rooms) - min(room.y for room in level.rooms)


def _stride(attempt: RecordedAttempt) -> int:
    """The columns from one floor to the next, which keep all of an attempt's floors apart."""
    rooms = [lifetime.room for lifetime in attempt.lifetimes]
    right = max((room.x + room.variant.width for room in rooms), default=0)
    return right - min((room.x for room in rooms), default=0) + FLOOR_GAP


def _look(room: Placed) -> object:
    return room.variant, room.role, room.path, room.area


def _name(room: Placed) -> str:
    name = room.variant.template.name
    notes = ", ".join(filter(None, [room.path and f"{room.path} path", room.area]))
    return f"{name} ({notes})" if notes else name


def _furnishing(level: Level, looks: Looks) -> Iterator[tuple[AnimationStep, list[Sign]]]:
    """The steps that follow the layout, each with the signs that it adds."""
    ends = [sign for sign in looks.entities if sign.character in ("@", "G")]
    others = [sign for sign in looks.entities if sign.character not in ("@", "G")]
    yield AnimationStep("build", "Add the doors, and mark the start and the goal"), ends
    if looks.portals:
        portals = quantity(len(level.portals), "portal")
        yield AnimationStep("join", f"Place {portals}"), looks.portals
    locks: dict[str, list[Sign]] = {}
    for sign in looks.locks:
        locks.setdefault(sign.label, []).append(sign)
    for label, signs in locks.items():
        yield AnimationStep("lock", f"Lock: {label}"), signs
    for sign in others:
        if sign.landmark:
            yield AnimationStep("hide", f"Hide: {sign.label}"), [sign]
    if small := [sign for sign in others if not sign.landmark]:
        yield AnimationStep("furnish", "Furnish the rooms"), small
    rooms = quantity(len(level.rooms), "room")
    yield AnimationStep("prove", f"Proven: {rooms}, winnable, no softlock"), []
