"""What an object's properties, or an entity's fields, say of locks, items, switches and mobs."""

import re
from collections.abc import Iterator
from functools import lru_cache

from latchwork.art.drawing import Property
from latchwork.art.names import key_words, normalised
from latchwork.editor_import.settings import Mapping
from latchwork.editor_import.thing_names import ThingNames
from latchwork.errors import BadInput

FIELD_KEYS = ("needs", "spends", "item", "switch", "mob", "portal", "opens", "to", "label")
"""The properties of an object that `mapping.properties` may give other names for."""
LOCK_KEYS = ("needs", "spends")
KEY = "key"
NAMING_KEYS = (*LOCK_KEYS, "item", "switch", "mob")
_EMPTY = ("", "none", "null", "nothing", "false")
_DOOR_WORDS = {"door", "doorway", "gate", "lock", "locked", "portcullis", "hatch"}
_LIST_PART = re.compile(r"\.\d+$")
"""A list is written for Tiled as `targets.0`, `targets.1` and so on."""


class ObjectFields:
    def __init__(self, mapping: Mapping) -> None:
        keys = {normalised(name): normalised(key) for name, key in mapping.properties.items()}
        self._keys = {name: key for name, key in keys.items() if key in (*FIELD_KEYS, "ignore")}
        self._exact = mapping.names
        self._names = {normalised(own): name for own, name in mapping.names.items()}
        self.used: set[str] = set()
        """The keys of `mapping.properties` that something has matched, normalised."""

    def mapped_key(self, named: ThingNames, field: str) -> str | None:
        """The key that the mapping gives a field, as "Door.lockedWith" or else as "lockedWith"."""
        if not self._keys:
            return None
        field = _LIST_PART.sub("", field)
        names = *(f"{own}.{field}" for own in named.names), field
        found = [name for name in map(normalised, names) if name in self._keys]
        self.used.update(found)
        return self._keys[found[0]] if found else None

    def key_of(self, named: ThingNames, field: str) -> str:
        return self.mapped_key(named, field) or _own_key(field)

    def given(self, named: ThingNames, key: str) -> list[Property]:
        """The values of the fields that stand for a key, with those of lists one by one."""
        fields = (own for own in named.properties if self.key_of(named, own.name) == key)
        return [item for own in fields for item in items_of(own)]

    def read(self, named: ThingNames) -> ThingNames:
        """The thing as if it had been drawn with our keys, and with the recipe's names."""
        kept: list[Property] = []
        names: dict[str, list[str]] = {}
        for own in named.properties:
            is_mapped = self.mapped_key(named, own.name)
            key = is_mapped or _own_key(own.name)
            if key in LOCK_KEYS or (key in NAMING_KEYS and (is_mapped or own.type == "string")):
                found = (self._names_in(item, key, bool(is_mapped)) for item in items_of(own))
                names.setdefault(key, []).extend(name for some in found for name in some)
            elif key != "ignore":
                kept.append(Property(key, own.type, own.value) if is_mapped else own)
        kept += (Property(key, "string", _joined(key, own)) for key, own in names.items() if own)
        return named._replace(properties=tuple(kept))

    def spelt(self, name: str) -> str:
        """The recipe's name for an item, a switch or a mob."""
        return self._exact.get(name) or self._names.get(normalised(name), name)

    def _names_in(self, value: Property, key: str, is_mapped: bool) -> Iterator[str]:
        """A flag stands for `key`, and a number for a key of that number."""
        if value.type == "string":
            # Tiled keeps an enum of flags as one text, with commas.
            parts = value.value.split(",") if value.custom_type else [value.value]
            for text in (part.strip() for part in parts):
                if text.lower() == "true" and is_mapped:
                    yield self.spelt(KEY)
                elif normalised(text) in self._names or key != "needs":
                    yield from [self.spelt(text)] * (text.lower() not in (*_EMPTY, "true"))
                elif text.lower() not in (*_EMPTY, "true"):
                    yield re.sub(r"\w+", lambda word: self.spelt(word[0]), text)
        elif is_mapped and value.type in ("bool", "int") and value.value > 0:
            yield self.spelt(KEY if value.type == "bool" else f"{KEY}_{value.value}")


@lru_cache(maxsize=1024)
def _own_key(field: str) -> str:
    return normalised(_LIST_PART.sub("", field))


def items_of(own: Property) -> list[Property]:
    items = own.value if own.type == "list" else [own]
    return [item for item in items if item.value is not None]


def text_of(named: ThingNames, key: str) -> str | None:
    """The value of one of our keys, in names that were `read`."""
    texts = (own.value for own in named.properties if own.name == key and own.type == "string")
    return next(texts, None)


def is_door_like(named: ThingNames) -> bool:
    return any(_DOOR_WORDS.intersection(key_words(name)) for name in named.names)


def _joined(key: str, names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    if key != "needs":
        advice = "map its field to `needs`" if key == "spends" else "draw an object for each"
        raise BadInput(f"`{key}` names one thing, and an object has {', '.join(names)}; {advice}")
    counted = {name: names.count(name) for name in names}
    terms = (name if count == 1 else f"{name} >= {count}" for name, count in counted.items())
    return " and ".join(f"({term})" if " or " in term else term for term in terms)
