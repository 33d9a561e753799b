"""The definitions of a project being written: the designers' own, and those that we add."""

import re
from collections import defaultdict
from math import ceil
from pathlib import Path
from typing import Any

from msgspec import structs

from latchwork.formats.art_paths import relative_path
from latchwork.formats.ldtk.project import LdtkProject, completed
from latchwork.formats.ldtk.schema import (
    EntityInstance,
    FieldInstance,
    Json,
    LayerInstance,
    LayerKind,
    LdtkLevel,
    TileRect,
)

_UID_KEYS = {
    "uid",
    "allowedRefsEntityUid",
    "autoSourceLayerDefUid",
    "autoTilesKilledByOtherLayerUid",
    "biomeFieldUid",
    "iconTilesetUid",
    "tagsSourceEnumUid",
    "tilesetDefUid",
    "tilesetId",
    "tilesetUid",
    # Not a uid, but added to the layer's seed, which moves against the uids of the rules.
    "perlinSeed",
}
_PATH_KEYS = {"relPath", "externalRelPath", "backupRelPath"}


class MergedDefinitions:
    """`defs` is the JSON so far. Paths in it count from `folder`, where `files` must be put."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.defs: Json = {kind: [] for kind in completed({}, "defs")}
        self.files: dict[Path, bytes] = {}
        self.next_uid = 0
        self._taken: dict[str, set[str]] = defaultdict(set)
        self._imported: list[tuple[Json, int, dict[int, str]]] = []

    def uid(self) -> int:
        self.next_uid += 1
        return self.next_uid

    def add(self, kind: str, name: str, **settings: Any) -> Json:
        """A new definition at the end of its list, under the nearest name that is free."""
        identity = {"identifier": self.name(kind, name), "uid": self.uid()}
        definition: Json = completed(identity | settings, kind)
        self.defs[kind].append(definition)
        return definition

    def add_layer(self, name: str, type: LayerKind, size: int, **settings: Any) -> Json:
        settings |= {"__type": type, "type": type, "gridSize": size}
        return self.add("layers", name, **settings)

    def name(self, kind: str, wish: str) -> str:
        """An identifier that LDtk accepts, and that nothing else of its kind has."""
        stem = re.sub(r"[^A-Za-z0-9]+", "_", wish).strip("_")
        return self._free(kind, stem if stem[:1].isalpha() else f"_{stem}")

    def add_project(self, project: LdtkProject) -> "ImportedProject":
        """Add a project's definitions. Those of a later project get new uids, and perhaps names."""
        own = ImportedProject(project, self.folder, 0, {}).rewritten(project.settings["defs"])
        for defs, shift, names in self._imported:
            if defs == own:
                return ImportedProject(project, self.folder, shift, names)
        names = {
            part["uid"]: self._free(kind.replace("externalEnums", "enums"), part["identifier"])
            for kind in self.defs
            for part in own[kind]
        }
        imported = ImportedProject(
            project, self.folder, self.next_uid + bool(self._imported), names
        )
        for kind, parts in imported.rewritten(project.settings["defs"]).items():
            self.defs.get(kind, []).extend(parts)
        self._imported.append((own, imported.shift, names))
        self.next_uid = imported.shift + _highest_uid(own)
        return imported

    def _free(self, kind: str, stem: str) -> str:
        name, number = stem, 1
        while name.casefold() in self._taken[kind]:
            number += 1
            name = f"{stem}_{number}"
        self._taken[kind].add(name.casefold())
        return name


class ImportedProject:
    """Translates one project's uids, names and paths to those of the merged definitions."""

    def __init__(
        self, project: LdtkProject, folder: Path, shift: int, names: dict[int, str]
    ) -> None:
        self.project, self.folder, self.shift, self.names = project, folder, shift, names
        defs = project.settings["defs"]
        enums = defs["enums"] + defs["externalEnums"]
        self.enums = {enum["identifier"]: names.get(enum["uid"]) for enum in enums}
        self.paths: dict[str, str] = {}

    def rewritten(self, part: Any) -> Any:
        """Settings or definitions."""
        if isinstance(part, list):
            return [self.rewritten(item) for item in part]
        if not isinstance(part, dict):
            return part
        new = {key: self._setting(key, value) for key, value in part.items()}
        if "identifier" in part and part.get("uid") in self.names:
            new["identifier"] = self.names[part["uid"]]
        if part.get("type") == "F_Path" and (default := part.get("defaultOverride")):
            new["defaultOverride"] = default | {"params": list(map(self.path, default["params"]))}
        return new

    def ldtk_level(self, ldtk_level: LdtkLevel) -> LdtkLevel:
        return structs.replace(
            ldtk_level,
            bg_rel_path=ldtk_level.bg_rel_path and self.path(ldtk_level.bg_rel_path),
            field_instances=list(map(self._field, ldtk_level.field_instances)),
            layer_instances=list(map(self._layer, ldtk_level.layers)),
        )

    def path(self, relative: str) -> str:
        if relative not in self.paths:
            self.paths[relative] = relative_path(self.project.file(relative), self.folder)
        return self.paths[relative]

    def _setting(self, key: str, value: Any) -> Any:
        if key in _UID_KEYS and isinstance(value, int):
            return value + self.shift
        if not isinstance(value, str):
            # Groups of IntGrid values are numbered within their layer.
            return value if key == "intGridValuesGroups" else self.rewritten(value)
        if key in _PATH_KEYS:
            return value and self.path(value)
        if key == "type":
            return re.sub(r"[0-9]{1,10}", lambda uid: str(int(uid[0]) + self.shift), value)
        return self._type(value) if key == "__type" else value

    def _type(self, type: str) -> str:
        return re.sub(r"(?<=Enum\.)\w+", lambda enum: self.enums.get(enum[0]) or enum[0], type)

    def _uid(self, uid: int | None) -> int | None:
        return None if uid is None else uid + self.shift

    def _rect(self, rect: TileRect | None) -> TileRect | None:
        return rect and structs.replace(rect, tileset_uid=rect.tileset_uid + self.shift)

    def _layer(self, layer: LayerInstance) -> LayerInstance:
        tiles, shift = layer.auto_layer_tiles, self.shift
        if shift:
            tiles = [structs.replace(t, cause=(t.cause[0] + shift, t.cause[1])) for t in tiles]
        return structs.replace(
            layer,
            name=self.names[layer.layer_def_uid],
            layer_def_uid=layer.layer_def_uid + shift,
            tileset_uid=self._uid(layer.tileset_uid),
            override_tileset_uid=self._uid(layer.override_tileset_uid),
            tileset_path=layer.tileset_path and self.path(layer.tileset_path),
            optional_rules=[uid + shift for uid in layer.optional_rules],
            # The editor's random numbers come from the sum of the seed and a rule's uid.
            seed=layer.seed - shift,
            auto_layer_tiles=tiles,
            entity_instances=list(map(self.entity, layer.entity_instances)),
        )

    def entity(self, entity: EntityInstance) -> EntityInstance:
        return structs.replace(
            entity,
            name=self.names.get(entity.def_uid, entity.name),
            def_uid=entity.def_uid + self.shift,
            tile=self._rect(entity.tile),
            field_instances=list(map(self._field, entity.field_instances)),
        )

    def _field(self, field: FieldInstance) -> FieldInstance:
        if field.item_type == "FilePath":
            field = field.holding([item and self.path(item) for item in field.items], str)
        return structs.replace(
            field,
            name=self.names.get(field.def_uid, field.name),
            type=self._type(field.type),
            value=self.rewritten(field.value),
            def_uid=field.def_uid + self.shift,
            tile=self._rect(field.tile),
        )


def blank_layer(definition: Json, width: int, height: int) -> LayerInstance:
    """An empty layer for a level of this size in pixels."""
    size = definition["gridSize"]
    columns, rows = ceil(width / size), ceil(height / size)
    return LayerInstance(
        name=definition["identifier"],
        kind=definition["type"],
        columns=columns,
        rows=rows,
        grid_size=size,
        layer_def_uid=definition["uid"],
        opacity=definition["displayOpacity"],
        left=definition["pxOffsetX"],
        top=definition["pxOffsetY"],
        tileset_uid=definition["tilesetDefUid"],
        int_grid_csv=[0] * (columns * rows) if definition["type"] == "IntGrid" else [],
    )


def _highest_uid(part: Any) -> int:
    if isinstance(part, dict):
        uid = part.get("uid")
        return max(uid if isinstance(uid, int) else 0, _highest_uid(list(part.values())))
    return max(map(_highest_uid, part), default=0) if isinstance(part, list) else 0
