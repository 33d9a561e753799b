"""The mapping read backwards: for each thing that a level may place, an object that reads as it.

Each candidate is filled in and then read as a room's objects are, so the two ways always agree.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from latchwork.art.drawing import Drawing
from latchwork.art.names import key_words, normalised
from latchwork.art.object_models import FieldValues, ModelKind, ObjectModel
from latchwork.art.origins import ObjectField, ObjectMaker
from latchwork.editor_import.lock_objects import LinkedLocks, objects_of
from latchwork.editor_import.object_classes import examples, fields_of, made
from latchwork.editor_import.object_fields import LOCK_KEYS, NAMING_KEYS, items_of
from latchwork.editor_import.thing_names import object_names
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.errors import BadInput
from latchwork.kit import Symbol
from latchwork.logic.requirements import parse

_TRIAL = "any_name"
_MARKERS: dict[str | None, ModelKind] = {"item": "item", "mob": "mob"}


def object_models(drawings: Mapping[str, Drawing], vocabulary: Vocabulary) -> list[ObjectModel]:
    """The best model for each kind and name. Marks the mapping's keys that they use."""
    trial = Vocabulary(vocabulary.mapping, vocabulary.legend, vocabulary.movement)
    drawn = _DrawnObjects(drawings, trial)
    found: dict[tuple[str, str | None], tuple[int, ObjectModel]] = {}
    for example in examples(drawings, vocabulary):
        trial.rules["objects"].used.clear()
        trial.fields.used.clear()
        for rank, model in _ModelTrials(example, drawings[example.room], trial, drawn).models():
            vocabulary.rules["objects"].used |= trial.rules["objects"].used
            vocabulary.fields.used |= trial.fields.used
            if rank < found.setdefault((model.kind, model.name), (rank, model))[0]:
                found[model.kind, model.name] = rank, model
    return [model for _, model in found.values()]


class _DrawnObjects:
    """The classes in the rooms, the texts in their fields, and those that buttons open."""

    def __init__(self, drawings: Mapping[str, Drawing], vocabulary: Vocabulary) -> None:
        self.classes: set[str] = set()
        self.buttons: set[str] = set()
        self.opened: set[str] = set()
        self.texts: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for _, drawing in sorted(drawings.items()):
            links = LinkedLocks(drawing, vocabulary)
            for thing, _ in objects_of(drawing):
                self.classes.add(thing.kind)
                if thing.id in links.buttons:
                    self.buttons.add(thing.kind)
                elif thing.id in links.symbols:
                    self.opened.add(thing.kind)
                for own in thing.properties:
                    texts = (item.value for item in items_of(own) if item.type == "string")
                    self.texts[thing.kind, own.name] |= dict.fromkeys(filter(None, texts))


class _ModelTrials:
    """One object, and the models that it gives. Those of a lower rank are preferred."""

    def __init__(
        self, example: ObjectModel, drawing: Drawing, vocabulary: Vocabulary, drawn: _DrawnObjects
    ) -> None:
        self._example, self._drawing = example, drawing
        self._vocabulary, self._drawn = vocabulary, drawn
        self._thing = made(drawing, example, {})[0]
        self._named = object_names(drawing, self._thing)
        self._is_typed = isinstance(drawing.origin, ObjectMaker)
        """Whether its fields are fixed, as an LDtk entity's are."""
        self._fields = {own.name: own for own in fields_of(drawing, example)}
        self._symbol = self._read({})
        self._fields = dict(self._mapped_fields()) | self._fields
        self._keys = {name: vocabulary.fields.key_of(self._named, name) for name in self._fields}
        self._blank: FieldValues = {n: "" for n, key in self._keys.items() if key in NAMING_KEYS}

    def models(self) -> Iterator[tuple[int, ObjectModel]]:
        if self._is_typed or not any(own.type == "object" for own in self._lock_fields()):
            yield from ((0, model) for model in self._as_read({}))
        yield from self._by_class()
        for name, key in self._keys.items():
            for values in self._trials(self._fields[name], key):
                yield from ((1, model) for model in self._as_read(values, key))
            if key in NAMING_KEYS and self._takes_any_name(self._fields[name], key):
                for model in self._as_read(self._blank | {name: _TRIAL}, key):
                    if model.name == _TRIAL:
                        yield 1, replace(model, name=None, values=self._blank, name_field=name)

    def _lock_fields(self) -> list[ObjectField]:
        return [own for name, own in self._fields.items() if self._keys[name] in LOCK_KEYS]

    def _as_read(self, values: FieldValues, key: str = "") -> Iterator[ObjectModel]:
        """The model that the object is with these values, of which one has this key."""
        if not (symbol := self._read(values)):
            return
        mobs = [self._text(name, values) for name, own in self._keys.items() if own == "mob"]
        is_undrawn = self._thing.kind not in self._drawn.classes and not self._example.object_id
        if symbol.marker in ("start", "goal"):
            # An "Exit" that is drawn in the rooms and is no goal there marks doors.
            if not key and (is_undrawn or not symbol.door):
                yield self._model("start" if symbol.marker == "start" else "goal", None, values)
        elif symbol.door and symbol.needs and not symbol.spends:
            yield self._model("needs", str(parse(symbol.needs)), values)
        elif symbol.door and symbol.spends and not symbol.needs:
            yield self._model("spends", symbol.spends, values)
        elif (symbol.item or symbol.switch) and not (symbol.needs or symbol.spends):
            yield self._model("item" if symbol.item else "switch", symbol.held[0][1], values)
        elif symbol.portal:
            yield self._model("portal", symbol.portal, values)
        elif symbol.marker == "mob" and any(mobs):
            yield self._model("mob", max(mobs), values)

    def _by_class(self) -> Iterator[tuple[int, ObjectModel]]:
        """A `Rat` is the mob "rat"; a button is any switch; a door may be opened by one."""
        symbol, fields = self._symbol, self._vocabulary.fields
        kind = _MARKERS.get(symbol.marker) if symbol else "mob"
        for name in map(fields.spelt, self._named.names) if kind else ():
            if kind and name in self._vocabulary.mapping.names.values():
                yield 2, self._model(kind, name, {})
        is_mapped = any(fields.mapped_key(self._named, name) == "opens" for name in self._fields)
        if not symbol and (is_mapped or self._thing.kind in self._drawn.buttons):
            button = self._model("switch", None, self._blank)
            yield from [(2, button)] * bool(button.link_field)
        blank = self._read(self._blank) if self._blank else symbol
        is_opened = self._thing.kind in self._drawn.opened
        if blank and blank.door and not (blank.marker or blank.needs or blank.spends):
            yield 2 - is_opened, self._model("opened", None, self._blank)

    def _trials(self, field: ObjectField, key: str) -> Iterator[FieldValues]:
        """Its enum's values, the texts that are drawn or renamed, and those in the mapping."""
        mapping, choices = self._vocabulary.mapping, list[str | bool | int]()
        if key in NAMING_KEYS and field.type == "string":
            renamed = (own for own, name in mapping.names.items() if own != name)
            drawn = self._drawn.texts[self._thing.kind, field.name] if self._is_typed else {}
            is_free = self._takes_any_name(field, key)
            choices += field.choices or [*drawn, *(renamed if is_free else ())]
        elif key in NAMING_KEYS and field.type == "bool":
            choices.append(True)
        for label in mapping.objects:
            name, equals, text = (part.strip() for part in label.partition("="))
            if equals and normalised(name) == normalised(field.name):
                choices += _as_value(text, field)
        return (self._blank | {field.name: value} for value in choices)

    def _takes_any_name(self, field: ObjectField, key: str) -> bool:
        """`Item` with `item = "bow"` may hold any item, but `Bow` or a bow's tile may not."""
        if field.type != "string" or field.choices:
            return False
        if self._vocabulary.fields.mapped_key(self._named, field.name):
            return True
        own = set(key_words(self._text(field.name, {})))
        what = self._thing.kind or self._thing.name
        is_set = self._example.gid or (self._thing.gid and key != "needs" and key != "spends")
        if key == "item":
            blank = self._read(self._blank)
            return not is_set and (not what or bool(blank and blank.marker == "item"))
        return not (is_set or own.intersection(key_words(what)))

    def _mapped_fields(self) -> Iterator[tuple[str, ObjectField]]:
        """In Tiled any object can take a property that the mapping has for its class or kind."""
        symbol, classes = self._symbol or Symbol(), set(map(normalised, self._named.names))
        suits = {*LOCK_KEYS} if symbol.door else {symbol.marker}
        known = set(map(normalised, self._fields))
        for name, key in () if self._is_typed else self._vocabulary.mapping.properties.items():
            owner, dot, field = name.rpartition(".")
            is_own = normalised(owner) in classes if dot else normalised(key) in suits
            if is_own and normalised(field) not in known:
                yield field, ObjectField(field, "string")

    def _model(self, kind: ModelKind, name: str | None, values: FieldValues) -> ObjectModel:
        key = {"switch": "opens", "portal": "to"}.get(kind)
        link = next((field for field, own in self._keys.items() if own == key), None)
        link = link or ("to" if kind == "portal" and not self._is_typed else None)
        return replace(self._example, kind=kind, name=name, values=values, link_field=link)

    def _text(self, field: str, values: FieldValues) -> str:
        drawn = (
            item for own in self._named.properties if own.name == field for item in items_of(own)
        )
        value = values.get(field, next((item.value for item in drawn), ""))
        return self._vocabulary.fields.spelt(value) if isinstance(value, str) else ""

    def _read(self, values: FieldValues) -> Symbol | None:
        with suppress(BadInput):  # A value that is no name, for example.
            thing, layer = made(self._drawing, self._example, values)
            return self._vocabulary.of_object(self._drawing, thing, layer)
        return None


def _as_value(text: str, field: ObjectField) -> list[str | bool | int]:
    """What the mapping's "field=text" is in a field of this type, if it can be anything."""
    if field.type == "bool":
        return [text.lower() == "true"]
    if field.type == "int":
        return [int(text)] if text.isdecimal() and len(text) < 10 else []
    choices = field.choices or [text] * (field.type == "string")
    return [own for own in choices if normalised(own) == normalised(text)]
