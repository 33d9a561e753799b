"""Merging tables: included files, the recipe, a stage, and overrides."""

import tomllib
from collections.abc import Container, Iterable, Iterator, Mapping

from latchwork.errors import BadInput, Fault
from latchwork.kit import Source
from latchwork.layouts.built_in import LAYOUTS
from latchwork.phrases import suggestion
from latchwork.recipe.included_patterns import BUNDLED, with_included_patterns
from latchwork.recipe.origin import Included, Origin
from latchwork.tables import Table


def with_stage(table: Table, stage: Table) -> Table:
    """A stage's keys replace the recipe's, and its layout replaces the recipe's layout."""
    if not stage.keys().isdisjoint(LAYOUTS):
        table = {k: v for k, v in table.items() if k in stage or k not in LAYOUTS}
    for key, value in stage.items():
        table = _with_value(table, [key], value)
    return table


def with_overrides(
    table: Table, overrides: Mapping[str, object], layouts: Container[str] = ()
) -> Table:
    """Keys may be dotted, as in `{"grow.core_rooms": 40}`, or nested.

    Of the `layouts` that the recipe's stages have, a stage takes the keys of its own alone.
    """
    for key, value in overrides.items():
        path = _path(key)
        if path[0] in table or path[0] not in layouts:
            table = _with_value(table, path, value)
    return table


def with_includes(table: Table, origin: Origin) -> tuple[Table, dict[str, Source]]:
    """The recipe with what its included files hold, and where each room is.

    A `[room.NAME]` that has no map adds keys to the included room of that name.
    """
    own_rooms, own_legend = table.get("room", {}), table.get("legend", {})
    patterns = table.get("include", [])
    if not (_holds_tables(own_rooms) and _holds_tables(own_legend) and _holds_text(patterns)):
        return table, {}  # The schema will say what is wrong.
    faults = [
        Fault(f"{pattern!r} was not read; give it to `load` with the recipe's file", key="include")
        for pattern in patterns
        if pattern not in origin.includes and pattern != BUNDLED
    ]
    parts = origin.parts(patterns)
    faults += _disagreements(parts, own_legend, _entries(table.get("mapping")))
    rooms: Table = {}
    legend: Table = {}
    sources: dict[str, Source] = {}
    for part in parts:
        twice = sorted(part.rooms.keys() & rooms.keys())
        faults += (_drawn_twice(name, part.file, sources[name]) for name in twice)
        rooms |= part.rooms
        legend |= {char: symbol for char, symbol in part.legend.items() if char not in legend}
        table = table | {"mapping": _with_defaults(part.mapping, table.get("mapping", {}))}
        sources |= {name: part.sources.get(name, Source(part.file)) for name in part.rooms}
        if part.drawings:
            sources |= dict.fromkeys(part.rooms, Source(origin.relative(part.file), has_art=True))
    for name, room in own_rooms.items():
        if name in rooms and "map" in room:
            faults.append(_drawn_twice(name, origin.file, sources[name]))
        sources.setdefault(name, origin.sources.get(name, Source(origin.file)))
        rooms[name] = rooms.get(name, {}) | room
    if faults:
        raise BadInput(*faults)
    if isinstance(own := table.get("pattern", {}), dict):
        table = table | {"pattern": with_included_patterns(own, patterns, parts)}
    if isinstance(own := table.get("chunk", {}), dict):
        table = table | {"chunk": _joined([own, *(part.chunks for part in parts)])}
        for each in (*(part.sources for part in parts), origin.sources):
            sources |= {key: source for key, source in each.items() if source.key}
    return table | {"room": rooms, "legend": legend | own_legend}, sources


def _joined(tables: Iterable[Table]) -> Table:
    """Chunks of one name make one list. What is no list is left for the schema to refuse."""
    joined: Table = {}
    for table in tables:
        for name, chunks in table.items():
            known = joined.setdefault(name, [])
            if isinstance(known, list):
                joined[name] = known + chunks if isinstance(chunks, list) else chunks
    return joined


def _disagreements(
    parts: Iterable[Included], own_legend: Container[str], own_mapping: Container[tuple[str, ...]]
) -> Iterator[Fault]:
    """What two included files give different meanings, unless the recipe gives it its own."""
    legend: Table = {}
    mapping: dict[tuple[str, ...], object] = {}
    for part in parts:
        for char, symbol in part.legend.items():
            if legend.setdefault(char, symbol) != symbol and char not in own_legend:
                message = "another included file gives this character another meaning"
                yield Fault(message, file=part.file, key=f'legend."{char}"')
        for keys, meaning in _entries(part.mapping).items():
            if mapping.setdefault(keys, meaning) != meaning and keys not in own_mapping:
                message = "another included file gives this another meaning"
                yield Fault(message, file=part.file, key=".".join(["mapping", *keys]))


def _entries(table: object, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], object]:
    """The values of a `[mapping]` and of the tables in it, by their keys."""
    if not isinstance(table, dict) or len(path) == 2:
        return {path: table}
    return {k: v for key, inner in table.items() for k, v in _entries(inner, (*path, key)).items()}


def _with_defaults(included: object, own: object) -> object:
    """The recipe's own table, with the keys that it lacks taken from an included one."""
    if not (isinstance(included, dict) and isinstance(own, dict)):
        return own
    shared = (key for key in own if _are_tables(included.get(key), own[key]))
    return included | own | {key: included[key] | own[key] for key in shared}


def _are_tables(*tables: object) -> bool:
    return all(isinstance(table, dict) for table in tables)


def _drawn_twice(name: str, file: str | None, other: Source) -> Fault:
    return Fault(f"{other.file} has a room of this name too", file=file, key=f"room.{name}")


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(v, dict) for v in value.values())


def _holds_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _with_value(table: object, path: list[str], value: object, depth: int = 0) -> Table:
    """The table with one value set. The recipe's tables and its rooms are merged key by key."""
    result = dict(table) if isinstance(table, dict) else {}
    key = path[depth]
    if depth == 0 and len(path) > 2 and isinstance(result.get(key), list):
        result[key] = _with_named_value(result[key], path, value)
    elif depth + 1 < len(path):
        result[key] = _with_value(result.get(key), path, value, depth + 1)
    elif isinstance(value, dict) and len(path) <= (2 if path[0] == "room" else 1):
        result.setdefault(key, {})
        for inner, item in value.items():
            result = _with_value(result, [*path, inner], item, depth)
    else:
        result[key] = value
    return result


def _with_named_value(tables: list[object], path: list[str], value: object) -> list[object]:
    """One of a list of tables is found by its `name`, as in `plan.ring.weight`."""
    names = [str(table.get("name")).lower() if isinstance(table, dict) else "" for table in tables]
    if path[1] not in names:
        message = f"no [[{path[0]}]] is named {path[1]!r}{suggestion(path[1], names)}"
        raise BadInput(Fault(message, key=".".join(path)))
    pairs = zip(names, tables, strict=True)
    return [_with_value(t, path, value, 2) if name == path[1] else t for name, t in pairs]


def _path(key: str) -> list[str]:
    try:
        nested = tomllib.loads(f"{key[:1000]} = 0")
    except tomllib.TOMLDecodeError:
        raise BadInput(f"{key!r} is not a dotted key, such as grow.core_rooms") from None
    path: list[str] = []
    while isinstance(nested, dict) and nested:
        name, nested = nested.popitem()
        is_own_name = len(path) > 1 or path in (["room"], ["legend"], ["pattern"], ["chunk"])
        path.append(name if is_own_name else name.lower())
    if not 0 < len(path) <= 8:
        raise BadInput(f"{key!r} is not a key of a recipe")
    return path
