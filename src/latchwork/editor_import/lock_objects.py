"""Door objects that are locks, and the buttons that open them by a reference."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from latchwork.art.drawing import FAR_REFERENCE, Drawing, Object, ObjectLayer
from latchwork.editor_import.object_fields import is_door_like
from latchwork.editor_import.thing_names import object_names
from latchwork.editor_import.vocabulary import DOOR, FLOOR, IGNORED, WALL, Vocabulary
from latchwork.errors import BadInput
from latchwork.kit import Symbol
from latchwork.kit.symbol import LOCK
from latchwork.logic.requirements import Has, Requirement, all_of, any_of, is_name, parse


def is_lock(symbol: Symbol) -> bool:
    return bool(symbol.door and (symbol.needs or symbol.spends))


def with_both_locks(door: Symbol, other: Symbol) -> Symbol:
    """Where two locks lie on one tile, the player must open both."""
    if not (is_lock(other) or other.terrain == LOCK):
        return door
    if door.spends and other.spends and door.spends != other.spends:
        raise BadInput(
            f"a lock spends one item, and two lie together: {door.spends}, {other.spends}"
        )
    return _needing(replace(door, spends=door.spends or other.spends), parse(other.needs or ""))


def as_terrain(door: Symbol) -> Symbol:
    """A locked door that is not on a room's outline."""
    lock = Symbol(terrain=LOCK, needs=door.needs, spends=door.spends, firm=bool(door.needs))
    return replace(lock, data=door.data, colour=door.colour)


def as_marker(door: Symbol) -> Symbol:
    """An exit or entrance that is not on the outline. The goal's key need only be held."""
    if not (is_lock(door) and door.marker == "goal"):
        return replace(door, door=None, needs=None, spends=None)
    needing = _needing(replace(door, spends=None), parse(door.spends or ""))
    return replace(as_terrain(needing), marker=door.marker)


def objects_of(drawing: Drawing) -> Iterator[tuple[Object, ObjectLayer]]:
    layers = (layer for layer in drawing.layers if isinstance(layer, ObjectLayer))
    return ((thing, layer) for layer in layers for thing in layer.objects)


class LinkedLocks:
    """An object that `opens` others is a switch, and so is one that a door `needs` by reference.

    `symbols` has their meanings and those of their doors, by id. A switch with no name of its
    own is a *button*: it opens only its own room's doors, and cannot be turned back.
    """

    def __init__(self, drawing: Drawing, vocabulary: Vocabulary) -> None:
        self._drawing, self._vocabulary = drawing, vocabulary
        self._objects = {thing.id: (thing, layer) for thing, layer in objects_of(drawing)}
        self.symbols: dict[int, Symbol] = {}
        self.buttons: set[int] = set()
        self.elsewhere: list[Object] = []
        """The objects that refer to one in another room, which no proof can follow."""
        openers: defaultdict[int, list[int]] = defaultdict(list)
        for thing, _ in self._objects.values():
            for door in self._targets(thing, "opens"):
                if self._is_barrier(door, thing):
                    openers[door].append(thing.id)
            for opener in self._targets(thing, "needs"):
                self._lock(thing.id, [opener])
        for door, some in openers.items():
            self._lock(door, some)

    def _targets(self, thing: Object, key: str) -> list[int]:
        if not any(own.type in ("object", "list") or own.custom_type for own in thing.properties):
            return []
        values = self._vocabulary.fields.given(object_names(self._drawing, thing), key)
        if any(own.custom_type == FAR_REFERENCE for own in values):
            self.elsewhere.append(thing)
        ids = (own.value for own in values if own.type == "object")
        return [id for id in ids if id and id in self._objects and id != thing.id]

    def _is_barrier(self, id: int, opener: Object) -> bool:
        """A lever may open a crate too, so an unknown target counts only by the mapping's word."""
        fields, named = self._vocabulary.fields, object_names(self._drawing, opener)
        return (
            self._meaning(id) is not None
            or is_door_like(object_names(self._drawing, self._objects[id][0]))
            or any(fields.mapped_key(named, own.name) == "opens" for own in named.properties)
        )

    def _lock(self, id: int, openers: list[int]) -> None:
        """Any one of the openers will do. What is no barrier, such as a mob, stays as it is."""
        door = self._meaning(id)
        door = DOOR if door in (None, WALL, FLOOR) else door
        openers = [opener for opener in openers if self._meaning(opener) != IGNORED]
        if door and door.door and openers:
            self.symbols[id] = _needing(door, any_of(*map(self._given_by, openers)))

    def _given_by(self, id: int) -> Requirement:
        own, thing = self._meaning(id), self._objects[id][0]
        if own and (name := own.item or own.switch):
            return Has(name)
        name = re.sub(r"\W+", "_", f"{thing.kind}_{id}_in_{self._drawing.name}", flags=re.ASCII)
        name = name if is_name(name) else f"switch_{name.lstrip('_')}"
        self.symbols[id] = Symbol(switch=name, once=True)
        self.buttons.add(id)
        return Has(name)

    def _meaning(self, id: int) -> Symbol | None:
        return self.symbols.get(id) or self._vocabulary.of_object(self._drawing, *self._objects[id])


def _needing(door: Symbol, more: Requirement) -> Symbol:
    needs = all_of(parse(door.needs or ""), more)
    return replace(door, needs=None if needs == all_of() else str(needs))
