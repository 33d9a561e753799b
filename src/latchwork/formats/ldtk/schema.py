"""The parts of LDtk's JSON that Latchwork works on, with defaults for what older files lack.

Levels are held whole, so that they can be written again. Of definitions only what is read is
here; they are written from the project's own JSON.
"""

from collections.abc import Callable
from math import ceil
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

Json = dict[str, Any]
Int32 = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
NonNegative = Annotated[int, Meta(ge=0, lt=2**31)]
Positive = Annotated[int, Meta(ge=1, lt=2**31)]
ImageSide = Annotated[int, Meta(ge=0, le=2**15)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Pivot = Annotated[float, Meta(ge=-1000, le=1000)]
LdtkColour = Annotated[str, Meta(pattern=r"^#[0-9A-Fa-f]{6}\Z")]
Pixel = tuple[Int32, Int32]
LayerKind = Literal["IntGrid", "Entities", "Tiles", "AutoLayer"]

FLIP_X, FLIP_Y = 1, 2


def _item_type(type: str) -> str:
    """The type without any `Array<...>` around it."""
    return type.removeprefix("Array<").removesuffix(">")


class CamelCase(Struct, frozen=True, rename="camel"):
    """The base of every part: LDtk spells its keys in camel case."""


class TileInstance(CamelCase, frozen=True, gc=False):
    """`cause` is the rule and the cell that made an automatic tile, or a hand-laid tile's cell."""

    px: Pixel
    src: Pixel
    flips: Annotated[int, Meta(ge=0, le=3)] = field(name="f")
    id: NonNegative = field(name="t")
    cause: tuple[int, ...] = field(name="d", default=())
    alpha: Fraction = field(name="a", default=1.0)


class TileRect(CamelCase, frozen=True):
    tileset_uid: int
    x: Int32
    y: Int32
    w: NonNegative
    h: NonNegative


class GridPoint(CamelCase, frozen=True):
    cx: Int32
    cy: Int32


class Reference(CamelCase, frozen=True):
    entity_iid: str
    layer_iid: str = ""
    level_iid: str = ""
    world_iid: str = ""


class FieldInstance(CamelCase, frozen=True):
    """Importers read `value` and the editor reads `real_editor_values`, so the two must agree."""

    name: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(name="__value")
    def_uid: int
    real_editor_values: list[Json | None] = []
    tile: TileRect | None = field(name="__tile", default=None)

    @property
    def item_type(self) -> str:
        return _item_type(self.type)

    @property
    def items(self) -> list[Any]:
        return self.value if isinstance(self.value, list) else [self.value]

    def holding(self, items: list[Any], written: Callable[[Any], str]) -> "FieldInstance":
        """The field with other items, which the editor keeps as the text that `written` gives."""
        kept = [item and {"id": "V_String", "params": [written(item)]} for item in items]
        value = items if isinstance(self.value, list) else items[0]
        return structs.replace(self, value=value, real_editor_values=kept)


class EntityInstance(CamelCase, frozen=True):
    """`px` is where the `pivot` lies, within the layer."""

    name: str = field(name="__identifier")
    def_uid: int
    px: Pixel
    width: NonNegative
    height: NonNegative
    cell: Pixel = field(name="__grid", default=(0, 0))
    pivot: tuple[Pivot, Pivot] = field(name="__pivot", default=(0.0, 0.0))
    iid: str = ""
    field_instances: list[FieldInstance] = []
    tags: list[str] = field(name="__tags", default_factory=list)
    tile: TileRect | None = field(name="__tile", default=None)
    colour: str = field(name="__smartColor", default="#FFFFFF")
    world_x: int | None = field(name="__worldX", default=None)
    world_y: int | None = field(name="__worldY", default=None)

    @property
    def corner(self) -> tuple[float, float]:
        """Its top left, within the layer."""
        return self.px[0] - self.pivot[0] * self.width, self.px[1] - self.pivot[1] * self.height

    def covering(self, left: float, top: float, width: int, height: int) -> "EntityInstance":
        """The entity over another rectangle of its layer."""
        px = round(left + self.pivot[0] * width), round(top + self.pivot[1] * height)
        return structs.replace(self, px=px, width=width, height=height)

    def moved(self, right: int, down: int) -> "EntityInstance":
        return structs.replace(self, px=(self.px[0] + right, self.px[1] + down))


class LayerInstance(CamelCase, frozen=True):
    name: str = field(name="__identifier")
    kind: LayerKind = field(name="__type")
    columns: NonNegative = field(name="__cWid")
    rows: NonNegative = field(name="__cHei")
    grid_size: Positive = field(name="__gridSize")
    layer_def_uid: int
    opacity: Fraction = field(name="__opacity", default=1.0)
    left: Int32 = field(name="__pxTotalOffsetX", default=0)
    top: Int32 = field(name="__pxTotalOffsetY", default=0)
    tileset_uid: int | None = field(name="__tilesetDefUid", default=None)
    tileset_path: str | None = field(name="__tilesetRelPath", default=None)
    iid: str = ""
    level_id: int = 0
    px_offset_x: Int32 = 0
    px_offset_y: Int32 = 0
    visible: bool = True
    optional_rules: list[int] = []
    seed: Int32 = 0
    override_tileset_uid: int | None = None
    int_grid_csv: list[NonNegative] = []
    auto_layer_tiles: list[TileInstance] = []
    grid_tiles: list[TileInstance] = []
    entity_instances: list[EntityInstance] = []

    def keeping(self, wanted: Callable[[Pixel], bool], size: int) -> "LayerInstance":
        """The layer with tiles only on the `wanted` cells of a grid of that size."""
        automatic, hand_laid = (
            [tile for tile in tiles if wanted((tile.px[0] // size, tile.px[1] // size))]
            for tiles in (self.auto_layer_tiles, self.grid_tiles)
        )
        return structs.replace(self, auto_layer_tiles=automatic, grid_tiles=hand_laid)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The cell under a pixel of the level."""
        return int((x - self.left) // self.grid_size), int((y - self.top) // self.grid_size)


class Backdrop(CamelCase, frozen=True):
    """Where a level's background image is drawn."""

    top_left_px: Pixel
    scale: tuple[float, float]
    crop_rect: tuple[float, float, float, float]


class Neighbour(CamelCase, frozen=True):
    level_iid: str = ""
    dir: str = "o"


class LdtkLevel(CamelCase, frozen=True):
    """What LDtk calls a level, which is one room to Latchwork. Its layers are listed top first."""

    identifier: str
    px_wid: Positive
    px_hei: Positive
    iid: str = ""
    uid: int = 0
    world_x: int = 0
    world_y: int = 0
    world_depth: int = 0
    background: LdtkColour = field(name="__bgColor", default="#696A79")
    bg_color: str | None = None
    colour: str = field(name="__smartColor", default="#ADADB5")
    use_auto_identifier: bool = False
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Pivot = 0.5
    bg_pivot_y: Pivot = 0.5
    backdrop: Backdrop | None = field(name="__bgPos", default=None)
    external_rel_path: str | None = None
    field_instances: list[FieldInstance] = []
    neighbours: list[Neighbour] = field(name="__neighbours", default_factory=list)
    layer_instances: list[LayerInstance] | None = None

    @property
    def layers(self) -> list[LayerInstance]:
        return self.layer_instances or []

    def size_in_cells(self, side: int) -> tuple[int, int]:
        """A cell that the level's edge cuts short counts as a whole one."""
        return ceil(self.px_wid / side), ceil(self.px_hei / side)

    @property
    def entities(self) -> list[EntityInstance]:
        return [entity for layer in self.layers for entity in layer.entity_instances]

    @property
    def all_fields(self) -> list[FieldInstance]:
        """Its own fields and its entities'."""
        return self.field_instances + [f for own in self.entities for f in own.field_instances]


class World(CamelCase, frozen=True):
    identifier: str
    levels: list[LdtkLevel]


class RuleDef(CamelCase, frozen=True):
    """An auto-layer rule: where `pattern` matches the IntGrid, one of `tile_rects_ids` is laid."""

    uid: Int32
    size: Literal[1, 3, 5, 7, 9]
    pattern: list[int]
    tile_rects_ids: list[list[NonNegative]]
    active: bool
    alpha: Fraction
    chance: float
    break_on_match: bool
    flip_x: bool
    flip_y: bool
    x_modulo: Positive
    y_modulo: Positive
    x_offset: Int32
    y_offset: Int32
    checker: Literal["None", "Horizontal", "Vertical"]
    tile_mode: Literal["Single", "Stamp"]
    pivot_x: Pivot
    pivot_y: Pivot
    tile_x_offset: Int32
    tile_y_offset: Int32
    tile_random_x_min: Int32
    tile_random_x_max: Int32
    tile_random_y_min: Int32
    tile_random_y_max: Int32
    perlin_active: bool
    perlin_scale: Annotated[float, Meta(ge=0, le=1000)]
    perlin_seed: Int32
    out_of_bounds_value: int | None = None

    def __post_init__(self) -> None:
        if len(self.pattern) != self.size**2:
            raise ValueError(f"a rule of size {self.size} has a pattern of {len(self.pattern)}")


class RuleGroup(CamelCase, frozen=True):
    uid: int
    active: bool
    is_optional: bool
    required_biome_values: list[str]
    biome_requirement_mode: int
    rules: list[RuleDef]


class ValueGroup(CamelCase, frozen=True):
    uid: int
    identifier: str | None = None


class ValueDef(CamelCase, frozen=True):
    value: NonNegative
    color: str
    group_uid: int
    identifier: str | None = None


class LayerDef(CamelCase, frozen=True):
    uid: int
    identifier: str
    type: LayerKind
    grid_size: Positive
    display_opacity: Fraction
    px_offset_x: Int32
    px_offset_y: Int32
    parallax_factor_x: float
    parallax_factor_y: float
    parallax_scaling: bool
    tile_pivot_x: Pivot
    tile_pivot_y: Pivot
    int_grid_values: list[ValueDef]
    int_grid_values_groups: list[ValueGroup]
    auto_rule_groups: list[RuleGroup]
    tileset_def_uid: int | None = None
    auto_source_layer_def_uid: int | None = None
    auto_tiles_killed_by_other_layer_uid: int | None = None
    biome_field_uid: int | None = None
    required_tags: list[str] = []
    excluded_tags: list[str] = []

    @property
    def scale(self) -> float:
        """The editor scales both ways by the horizontal factor."""
        return max(0.01, 1 - self.parallax_factor_x) if self.parallax_scaling else 1


class TileTag(CamelCase, frozen=True):
    enum_value_id: str
    tile_ids: list[NonNegative]


class TileData(CamelCase, frozen=True):
    tile_id: NonNegative
    data: str


class PixelData(CamelCase, frozen=True):
    opaque_tiles: str = ""


class TilesetDef(CamelCase, frozen=True):
    uid: int
    identifier: str
    px_wid: ImageSide
    px_hei: ImageSide
    tile_grid_size: Positive
    spacing: NonNegative
    padding: NonNegative
    enum_tags: list[TileTag]
    custom_data: list[TileData]
    rel_path: str | None = None
    cached_pixel_data: PixelData | None = None

    @property
    def columns(self) -> int:
        """LDtk counts a last column that the image cuts short."""
        return self._tiles_in(self.px_wid)

    @property
    def rows(self) -> int:
        return self._tiles_in(self.px_hei)

    def _tiles_in(self, pixels: int) -> int:
        return max(1, ceil((pixels - 2 * self.padding) / (self.tile_grid_size + self.spacing)))

    def corner(self, tile: int) -> tuple[int, int]:
        """Where a tile's top left lies in the image."""
        row, column = divmod(tile, self.columns)
        step = self.tile_grid_size + self.spacing
        return self.padding + column * step, self.padding + row * step

    def is_opaque(self, tile: int) -> bool:
        flags = self.cached_pixel_data.opaque_tiles if self.cached_pixel_data else ""
        return flags[tile : tile + 1] == "1"


class NamedDef(CamelCase, frozen=True):
    uid: Int32
    identifier: str


class EnumValue(CamelCase, frozen=True):
    id: str
    tile_rect: TileRect | None = None


class EnumDef(NamedDef, frozen=True):
    values: list[EnumValue] = []


class EditorValue(CamelCase, frozen=True):
    params: list[Any] = []


class FieldDef(NamedDef, frozen=True):
    type: str = field(name="__type", default="String")
    is_array: bool = False
    can_be_null: bool = True
    editor_display_mode: str = "Hidden"
    array_min_length: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    default_override: EditorValue | None = None
    tileset_uid: int | None = None

    @property
    def item_type(self) -> str:
        return _item_type(self.type)


class EntityDef(NamedDef, frozen=True):
    resizable_x: bool
    resizable_y: bool
    max_count: int
    limit_scope: Literal["PerLayer", "PerLevel", "PerWorld"]
    pivot_x: Pivot
    pivot_y: Pivot
    tags: list[str]
    field_defs: list[FieldDef]
    width: NonNegative = 16
    height: NonNegative = 16
    color: str = "#FFFFFF"
    tile_rect: TileRect | None = None


class Definitions(CamelCase, frozen=True):
    layers: list[LayerDef]
    tilesets: list[TilesetDef]
    entities: list[EntityDef]
    enums: list[EnumDef]
    external_enums: list[EnumDef]
    level_fields: list[NamedDef]
