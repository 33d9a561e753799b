"""Makes the designer's objects for what a level placed, and removes those that they replace."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count

from latchwork.art.composing import PlacedArt, PlacedDrawings
from latchwork.art.drawing import Drawing
from latchwork.art.object_models import (
    FieldValues,
    ObjectModel,
    lock_models,
    model_for,
    shared_parts,
)
from latchwork.art.placed_objects import PlacedObject, filling, standing_on
from latchwork.art.references import DrawnThing
from latchwork.editor_import.object_classes import made
from latchwork.geometry import Point, box_around
from latchwork.level import Door, Level
from latchwork.level.own_objects import button_names
from latchwork.logic.requirements import Requirement, names_of, parse, parts_of


class ObjectPlacer:
    """Adds to the `objects` of a level's drawings, and to the changes of its rooms."""

    def __init__(
        self, level: Level, drawings: PlacedDrawings, drawing_of: Callable[[str], Drawing]
    ) -> None:
        assert level.art
        self._level, self._art, self._drawing_of = level, level.art, drawing_of
        self._models, self._placed = level.art.models, drawings.objects
        self._buttons = set(button_names(level))
        self._things: dict[Point, tuple[PlacedArt, DrawnThing]] = {}
        self._doors: defaultdict[Point, list[tuple[PlacedArt, int]]] = defaultdict(list)
        self._opened: defaultdict[str, list[int]] = defaultdict(list)
        """The placed doors to which each switch must refer."""
        rooms = (part for room in drawings.rooms if room for part in (room, *room.pasted))
        for part in (*rooms, *drawings.chunks):
            moved = dict(part.changes.things)
            for thing in part.art.things:
                if cell := moved.get(thing, thing.cell):
                    self._things[part.tile(cell)] = part, thing
            for id, *at in part.art.door_objects:
                self._doors[part.tile((at[0], at[1]))].append((part, id))

    def place(self) -> None:
        for door in self._level.doors:
            self._lock(door)
        self._portals()
        filled = set()
        for entity in self._level.entities:
            tile = entity.x, entity.y
            filled |= {tile} if entity.kind != "marker" else set()
            is_drawn = tile in self._things and self._things[tile][1].kind == entity.kind
            if not is_drawn and (model := model_for(self._models, entity.kind, entity.name)):
                self._stand(model, entity.name, tile, entity.room, self._opened[entity.name])
        filled.update(tile for portal in self._level.portals for tile in portal.tiles)
        unused = {*self._art.filled_markers, *(portal.kind for portal in self._level.portals)}
        for tile, (part, thing) in self._things.items():
            if thing.kind == "marker" and thing.name in unused and tile not in filled:
                _remove(part, thing.object_id)

    def _portals(self) -> None:
        for portal in self._level.portals:
            if model := model_for(self._models, "portal", portal.kind):
                first = len(self._placed)
                for other, end in zip((first + 1, first), portal.ends, strict=True):
                    links = [other] * (end.forward != "never")
                    self._stand(model, portal.kind, end.tile, end.room, links)

    def _stand(
        self, model: ObjectModel, name: str, tile: Point, room: int, links: list[int]
    ) -> None:
        """It takes the place of the marker that it was put on."""
        if found := self._things.pop(tile, None):
            _remove(found[0], found[1].object_id)
        drawing, values = self._drawing_of(model.room), model.values_for(name)
        thing, layer = made(drawing, model, values)
        # From above too, a tall mob whose pivot is at its feet must not have them in a wall.
        has_feet = model.kind == "mob" and thing.y + thing.height == drawing.tile_height
        by_feet = has_feet or self._level.movement.view == "side"
        thing = standing_on(tile, thing, layer, drawing, by_feet)
        self._placed.append(PlacedObject(model, values, drawing, thing, layer, room, links))

    def _lock(self, door: Door) -> None:
        """A door has each lock once, though two rooms drew it, and it lies in the first room."""
        drawn = [pair for tile in door.tiles for pair in self._doors.get(tile, ())]
        if not (door.spends or door.forward != "always"):
            return
        covered, is_paid, plain = self._kept_locks(drawn)
        shared = shared_parts(parse(door.forward), parse(door.back))
        needs = [p for p in shared if p not in covered and not names_of(p) <= self._buttons]
        spends = None if is_paid else door.spends
        found = lock_models(self._models, needs, spends, self._level.switches)
        room = self._level.rooms[door.rooms[0]]
        own = [
            (x, y)
            for x, y in door.tiles
            if 0 <= x - room.x < room.width and 0 <= y - room.y < room.height
        ]
        for number, (model, values, names) in zip(count(len(self._placed)), _merged(found)):
            drawing = self._drawing_of(model.room)
            thing, layer = made(drawing, model, values)
            thing = filling(box_around(own or door.tiles), thing, layer, drawing)
            self._placed.append(PlacedObject(model, values, drawing, thing, layer, room.id))
            for name in names:
                self._opened[name].append(number)
            for part, id in plain:
                _remove(part, id)

    def _kept_locks(
        self, drawn: list[tuple[PlacedArt, int]]
    ) -> tuple[list[Requirement], bool, list[tuple[PlacedArt, int]]]:
        """What the drawn locks need, whether one spends, and the door objects that are no locks."""
        covered: list[Requirement] = []
        is_paid, plain = False, []
        kept: set[PlacedArt] = set()
        for part, id in drawn:
            lock = next((own for own in part.art.door_locks if own.object_id == id), None)
            if lock is None:
                plain.append((part, id))
                continue
            needs = parts_of(parse(lock.needs or ""))
            is_new = any(own not in covered or names_of(own) & self._buttons for own in needs)
            # The two leaves of a double door are both in one room.
            if part not in kept and (is_paid if lock.spends else not is_new):
                _remove(part, id)
            else:
                kept.add(part)
                covered += needs
                is_paid |= bool(lock.spends)
        return covered, is_paid, plain


def _merged(
    locks: Iterator[tuple[str, ObjectModel | None]],
) -> list[tuple[ObjectModel, FieldValues, list[str]]]:
    """One object holds several locks if it has a field for each. Its `opened` names follow it."""
    found: list[tuple[ObjectModel, FieldValues, list[str]]] = []
    for name, model in locks:
        if model:
            values, names = model.values_for(name), [name] * (model.kind == "opened")
            filled = {field: value for field, value in values.items() if value != ""}
            for other, held, _ in found:
                is_same = (other.object_id, other.class_name) == (model.object_id, model.class_name)
                if is_same and filled and all(held.get(field) == "" for field in filled):
                    held |= filled
                    break
            else:
                found.append((model, values, names))
    return found


def _remove(part: PlacedArt, object_id: int) -> None:
    """A marker that is a tile stays, since it is art."""
    gone = DrawnThing("marker", "", object_id=object_id), None
    if object_id and gone not in part.changes.things:
        part.changes = part.changes._replace(things=(*part.changes.things, gone))
