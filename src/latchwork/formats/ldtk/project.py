"""An LDtk project read from disk and checked, whatever its version and wherever its levels lie."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct, structs

from latchwork.art.drawing import ClassDefaults, Property
from latchwork.art.references import linked_path
from latchwork.errors import BadInput, Fault
from latchwork.formats.files import keyed_refusal, read_text, refusal
from latchwork.formats.ldtk.new_entities import EntityDefinitions
from latchwork.formats.ldtk.schema import (
    Definitions,
    GridPoint,
    Json,
    LayerDef,
    LayerInstance,
    LdtkColour,
    LdtkLevel,
    Reference,
    TileRect,
    TilesetDef,
    World,
)

MAX_FILE_BYTES = 256 << 20
MAX_LAYER_CELLS = 2**22
MAX_PROJECT_CELLS = 2**26
MAX_DEPTH = 64
OLDEST_VERSION = (1, 0)
_FIELD_ITEMS: dict[str, Any] = {
    "Int": list[int | None],
    "Float": list[float | None],
    "Bool": list[bool | None],
    "Color": list[LdtkColour | None],
    "Point": list[GridPoint | None],
    "Tile": list[TileRect | None],
    "EntityRef": list[Reference | None],
}


class LdtkProject(Struct, frozen=True, eq=False, dict=True):
    """`settings` is the file's JSON without its levels, brought up to LDtk 1.5.3.

    `ldtk_levels` are the levels of all its worlds, under their names as rooms. `resizable` holds
    the uids of the entities that may change their size.
    """

    path: Path
    settings: Json
    defs: Definitions
    layers: dict[int, LayerDef]
    tilesets: dict[int, TilesetDef]
    resizable: frozenset[int]
    ldtk_levels: dict[str, LdtkLevel]

    @cached_property
    def grid_size(self) -> int:
        """The side of a room's tile. It is the finest IntGrid's, so that no wall is overlooked."""
        layers = self.layers.values()
        sizes = [layer.grid_size for layer in layers if layer.type == "IntGrid"]
        sizes = sizes or [layer.grid_size for layer in layers if layer.type == "Tiles"]
        return min(sizes, default=16)

    @cached_property
    def referenced(self) -> set[str]:
        """The iids of the entities to which another level refers."""
        return {
            item["entityIid"]
            for ldtk_level in self.ldtk_levels.values()
            for field in ldtk_level.all_fields
            if field.item_type == "EntityRef"
            for item in filter(None, field.items)
            if item.get("levelIid") != ldtk_level.iid
        }

    @cached_property
    def classes(self) -> ClassDefaults:
        """The tags of each entity, and the group of each IntGrid value, as true properties."""
        entities = (own for level in self.ldtk_levels.values() for own in level.entities)
        names = {("object", own.identifier): own.tags for own in self.defs.entities}
        names |= {("object", own.name): own.tags for own in entities}
        for layer in self.layers.values():
            groups = {own.uid: own.identifier for own in layer.int_grid_values_groups}
            for own in layer.int_grid_values:
                if group := groups.get(own.group_uid):
                    names["value", f"{layer.identifier}:{own.value}"] = [group]
        return {key: tuple(Property(n, "bool", True) for n in own) for key, own in names.items()}

    @cached_property
    def entities(self) -> EntityDefinitions:
        return EntityDefinitions(self.defs, list(self.ldtk_levels.values()))

    def file(self, relative: str) -> Path:
        """A path as the project spells it, made absolute."""
        return linked_path(self.path.parent, relative)


class _Version(Struct):
    json_version: str = msgspec.field(name="jsonVersion")


class _Contents(Struct):
    levels: list[LdtkLevel] = []
    worlds: list[World] = []


class _ProjectSettings(Struct):
    defs: Definitions
    flags: list[str]


def read_project(path: Path) -> LdtkProject:
    with reading(path):
        text = read_text(path, MAX_FILE_BYTES)
        version = msgspec.json.decode(text, type=_Version).json_version
        if tuple(map(int, re.findall(r"[0-9]{1,9}", version)[:2])) < OLDEST_VERSION:
            raise ValueError(f"LDtk {version} is too old: save the project with LDtk 1.0 or later")
        contents = msgspec.json.decode(text, type=_Contents, strict=False)
        parts = msgspec.json.decode(text, type=dict[str, Raw])
        kept = {key: part for key, part in parts.items() if key not in ("levels", "worlds")}
        settings = completed({key: msgspec.json.decode(part) for key, part in kept.items()})
        _refuse_depth(settings)
        defs = msgspec.convert(settings, _ProjectSettings, strict=False).defs
    settings["defs"] = _retyped(settings["defs"], msgspec.to_builtins(defs))
    layers = {layer.uid: layer for layer in defs.layers}
    tilesets = {tileset.uid: tileset for tileset in defs.tilesets}
    resizable = frozenset(own.uid for own in defs.entities if own.resizable_x or own.resizable_y)
    project = LdtkProject(path.resolve(), settings, defs, layers, tilesets, resizable, {})
    for name, ldtk_level in _named(contents):
        if name in project.ldtk_levels:
            raise refusal(path, f"two levels are called {name!r}")
        project.ldtk_levels[name] = _whole(ldtk_level, project)
    cells = sum(
        ldtk_level.px_wid * ldtk_level.px_hei for ldtk_level in project.ldtk_levels.values()
    )
    if cells // project.grid_size**2 * len(layers) > MAX_PROJECT_CELLS:
        raise refusal(path, f"its levels' layers are past the limit of {MAX_PROJECT_CELLS:,} cells")
    if not project.ldtk_levels:
        raise refusal(path, "the project has no levels")
    return project


def completed(part: Any, kind: str = "root") -> Any:
    """A definition and all within it, with the keys that LDtk 1.5.3 requires."""
    if kind not in _defaults() or not isinstance(part, dict | list):
        return part
    if isinstance(part, list):
        return [completed(item, kind) for item in part]
    if kind == "rules" and isinstance(tiles := part.get("tileIds"), list):
        stamps = [tiles] if part.get("tileMode") == "Stamp" else [[tile] for tile in tiles]
        part = part | {"tileIds": None, "tileRectsIds": stamps}
    if kind == "layers" and part.get("autoTilesetDefUid") is not None:
        part = part | {"autoTilesetDefUid": None, "tilesetDefUid": part["autoTilesetDefUid"]}
    if isinstance(old := part.get("type"), dict) and old.get("id") == "F_Enum":
        part = part | {"type": f"F_Enum({str(old.get('params')).strip('[]')})"}
    missing = {key: value for key, value in _defaults()[kind].items() if key not in part}
    return {key: completed(value, key) for key, value in (part | missing).items()}


def _retyped(raw: Any, typed: Any) -> Any:
    """JSON with its numbers as they were read. A script may have written 7 as `"7"` or `7.0`."""
    if isinstance(raw, dict):
        return raw | {key: _retyped(raw[key], typed[key]) for key in raw if key in typed}
    if isinstance(raw, list):
        return list(map(_retyped, raw, typed))
    return typed if isinstance(raw, str | float) else raw


def _refuse_depth(part: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    for inner in part.values() if isinstance(part, dict) else part:
        if isinstance(inner, dict | list):
            _refuse_depth(inner, depth + 1)


@cache
def _defaults() -> dict[str, Json]:
    written = tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))
    tables = {kind: dict.fromkeys(table.pop("null", ())) | table for kind, table in written.items()}
    return tables | {"levelFields": tables["fieldDefs"], "externalEnums": tables["enums"]}


def _named(contents: _Contents) -> Iterator[tuple[str, LdtkLevel]]:
    """Each level under its identifier, after its world's where several worlds use the same."""
    levels = [("World", ldtk_level) for ldtk_level in contents.levels]
    levels += [
        (world.identifier, ldtk_level) for world in contents.worlds for ldtk_level in world.levels
    ]
    uses = Counter(ldtk_level.identifier for _, ldtk_level in levels)
    for world, ldtk_level in levels:
        shared = contents.worlds and uses[ldtk_level.identifier] > 1
        yield f"{world}_{ldtk_level.identifier}" if shared else ldtk_level.identifier, ldtk_level


def _whole(ldtk_level: LdtkLevel, project: LdtkProject) -> LdtkLevel:
    """A level with its layers, which may lie in a file of its own."""
    path = project.path
    if ldtk_level.layer_instances is None and ldtk_level.external_rel_path:
        path = project.file(ldtk_level.external_rel_path)
        with reading(path):
            own = msgspec.json.decode(read_text(path, MAX_FILE_BYTES), type=LdtkLevel, strict=False)
        ldtk_level = structs.replace(own, external_rel_path=ldtk_level.external_rel_path)
    for key, problem in _problems(ldtk_level, project):
        raise BadInput(Fault(problem, file=str(path), key=key))
    return ldtk_level


def _problems(ldtk_level: LdtkLevel, project: LdtkProject) -> Iterator[tuple[str, str]]:
    if ldtk_level.layer_instances is None:
        yield ldtk_level.identifier, "the level has neither layers nor a file of its own"
    finest = min([project.grid_size, *(own.grid_size for own in project.layers.values())])
    sizes = [(ldtk_level.px_wid // finest + 1) * (ldtk_level.px_hei // finest + 1)]
    sizes += [(layer.columns + 1) * (layer.rows + 1) for layer in ldtk_level.layers]
    if max(sizes) > MAX_LAYER_CELLS:
        yield ldtk_level.identifier, f"the level is past the limit of {MAX_LAYER_CELLS:,} cells"
    if len({entity.iid for entity in ldtk_level.entities}) < len(ldtk_level.entities):
        yield ldtk_level.identifier, "two of the level's entities have the same iid"
    for field in ldtk_level.all_fields:
        try:
            msgspec.convert(field.items, _FIELD_ITEMS.get(field.item_type, list[str | None]))
        except msgspec.ValidationError:
            yield f"{ldtk_level.identifier}.{field.name}", f"the value is no {field.type}"
    for layer in ldtk_level.layers:
        for problem in _layer_problems(layer, project):
            yield f"{ldtk_level.identifier}.{layer.name}", problem


def _layer_problems(layer: LayerInstance, project: LdtkProject) -> Iterator[str]:
    definition = project.layers.get(layer.layer_def_uid)
    if definition is None or (definition.type, definition.grid_size) != (
        layer.kind,
        layer.grid_size,
    ):
        yield f"the project defines no such layer with the uid {layer.layer_def_uid}"
    values = len(layer.int_grid_csv)
    if layer.kind == "IntGrid" and (values != layer.columns * layer.rows or not values):
        yield f"intGridCsv has {values} values for {layer.columns}×{layer.rows} cells"
    if (layer.auto_layer_tiles or layer.grid_tiles) and layer.tileset_uid not in project.tilesets:
        yield f"the project defines no tileset with the uid {layer.tileset_uid}"
    if any(len(tile.cause) < 2 for tile in layer.auto_layer_tiles):
        yield "a tile in autoLayerTiles does not name its rule and cell in `d`"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns an error in a file's JSON into our own error."""
    try:
        yield
    except RecursionError:
        raise refusal(path, f"it is nested past the limit of {MAX_DEPTH}") from None
    except ValueError as error:
        raise keyed_refusal(path, error) from None
