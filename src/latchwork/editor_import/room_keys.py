"""The keys of a room, such as its weight and tags, that its map's own properties give."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import msgspec

from latchwork.art.drawing import Drawing, Properties, Property
from latchwork.art.names import normalised
from latchwork.editor_import.object_fields import FIELD_KEYS
from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.thing_names import same_name, with_defaults
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.errors import BadInput, Fault
from latchwork.kit import Room
from latchwork.phrases import suggestion
from latchwork.tables import read_table

_ROOM_KEYS = {
    normalised(key): key for key in Room.__struct_fields__ if key not in ("map", "data")
} | {"tag": "tags"}
_NEAR_KEY = 0.82
_LOOKALIKES = ("height", "door")


def room_keys(grid: SymbolGrid) -> Room:
    renamed = {normalised(name): key for name, key in grid.vocabulary.mapping.properties.items()}
    keys: dict[str, object] = {}
    tags: list[str] = []
    for each in map_properties(grid.drawing):
        name = normalised(each.name)
        key = _ROOM_KEYS.get(normalised(renamed.get(name, name)))
        if not (key or name in renamed) and (advice := _near_key(name)):
            ignoring = f'If not, set mapping.properties.{each.name} = "ignore"'
            grid.warn(f"the property {each.name!r} is left to the game{advice} {ignoring}")
        elif key == "tags":
            tags += _items(each)
        elif key and each.value not in ("", None):
            value = list(_items(each)) if key == "depth" else each.value
            try:
                value = value.strip().lower() if key != "role" and isinstance(value, str) else value
                keys[key] = getattr(msgspec.convert({key: value}, Room, strict=False), key)
            except msgspec.ValidationError as error:
                cause = str(error).partition(" - at ")[0]
                advice = (
                    f'if it means something else, set mapping.properties.{each.name} = "ignore"'
                )
                if key in ("weight", "role") or name in renamed:
                    raise BadInput(Fault(f"{cause}; {advice}", key=each.name)) from None
                grid.warn(f"the property {each.name!r} is not used: {cause}; {advice}")
    return read_table(keys | ({"tags": list(dict.fromkeys(tags))} if tags else {}), Room)


def chunk_name(grid: SymbolGrid) -> str | None:
    """The name of the chunk that a map is, if its property `chunk` says that it is one."""
    renamed = {normalised(name): key for name, key in grid.vocabulary.mapping.properties.items()}
    for each in map_properties(grid.drawing):
        name, value = normalised(each.name), each.value
        if (
            normalised(renamed.get(name, name)) == "chunk"
            and isinstance(value, str)
            and value.strip()
        ):
            return grid.vocabulary.chunk_name(value)
    return None


@lru_cache(maxsize=256)
def _near_key(name: str) -> str:
    """A kit's rooms all have the same few properties, so each is compared once."""
    return "" if name in _LOOKALIKES else suggestion(name, _ROOM_KEYS.values(), _NEAR_KEY)


def _items(each: Property) -> Iterator[str]:
    """A list's items; or a text's, separated by commas; or the name of a flag that is set."""
    if each.type == "list":
        yield from (item for part in each.value for item in _items(part))
    elif each.type == "bool":
        yield from [each.name] if each.value else []
    elif each.value is not None:
        yield from filter(None, (item.strip(" []") for item in re.split("[,;\n]", str(each.value))))


def map_properties(drawing: Drawing) -> Properties:
    return with_defaults(drawing.properties, drawing.defaults("map", drawing.kind))


def unused_properties(vocabulary: Vocabulary, drawings: Iterable[Drawing]) -> Iterator[Fault]:
    seen = {
        normalised(own.name): own.name for drawing in drawings for own in map_properties(drawing)
    }
    for name in vocabulary.mapping.properties:
        if normalised(name) not in (*seen, *vocabulary.fields.used):
            message = f"no room has a property of this name{suggestion(name, seen.values())}"
            yield Fault(message, warning=True, key=f"mapping.properties.{name}")


def property_faults(properties: Mapping[str, str]) -> Iterator[Fault]:
    by_name: dict[str, str] = {}
    for name, key in properties.items():
        first = by_name.setdefault(normalised(name), name)
        if properties[first] != key:
            yield same_name(first, f"mapping.properties.{name}")
        if normalised(key) not in (*_ROOM_KEYS, *FIELD_KEYS, "chunk", "ignore"):
            advice = suggestion(key, [*_ROOM_KEYS.values(), *FIELD_KEYS])
            yield Fault(
                f"a room has no key {key!r}, nor has an object{advice}",
                key=f"mapping.properties.{name}",
            )
