"""The digest of a recipe's settings. A key that a recipe does not use must never change it."""

from functools import cache
from hashlib import sha256

import msgspec
from msgspec import Struct, structs

from latchwork.recipe.settings import Settings

_ROOM_KEYS = "map role tags weight min max depth turn mirror doors door_width"
_FIRST_KEYS = {
    "": "include walls room room_defaults legend arena grid mapping art grow graph plan "
    "progression populate has movement stage",
    "room": _ROOM_KEYS,
    "room_defaults": _ROOM_KEYS,
    "arena": "blocks second_spawn dead max_route",
    "graph": "corridors spacing rooms loops bounds",
    "grid": "size rooms star special dead_ends loop_chance min_distance mask",
    "grow": "core_rooms compactness paths loot_share loop_chance bounds",
    "grow.paths": "role after size name",
    "populate": "mobs loot clearance",
    "progression": "abilities order optional keys switches one_way rewards linearity "
    "backtracking by_terrain",
}
"""The keys that release 0.1.0 hashed even at their defaults. Packs store its digests, so this
table never changes. Every other key counts only where it differs from its default."""

_ALWAYS_HASHED = object()


def digest(settings: Settings) -> str:
    return digest_of(msgspec.json.encode(_used(settings, ""), order="sorted"))


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _used(value: object, table: str) -> object:
    """A value without the newer keys that are at their defaults. `table` is its dotted key."""
    if isinstance(value, dict):
        return {name: _used(item, table) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_used(item, table) for item in value]
    if not isinstance(value, Struct) or value.__struct_config__.omit_defaults:
        return value
    return {
        key: _used(item, f"{table}.{key}".lstrip("."))
        for (key, default), item in zip(
            _keys(type(value), table), structs.astuple(value), strict=True
        )
        if item != default
    }


@cache
def _keys(kind: type[Struct], table: str) -> list[tuple[str, object]]:
    """Each key of a table, and the value at which it is left out."""
    keys: list[tuple[str, object]] = []
    for field in structs.fields(kind):
        has_factory = field.default_factory is not msgspec.NODEFAULT
        default = field.default_factory() if has_factory else field.default
        is_first = field.encode_name in _FIRST_KEYS.get(table, "").split()
        keys.append((field.encode_name, _ALWAYS_HASHED if is_first else default))
    return keys
