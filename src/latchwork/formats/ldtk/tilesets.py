"""A project's tilesets as a drawing's, and the gids that its tiles and pictures get."""

from collections import defaultdict

from latchwork.art.drawing import Image, Property, Tile, Tileset, first_gids
from latchwork.art.image_size import size_of
from latchwork.errors import BadInput, Fault
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import LdtkLevel, TileRect, TilesetDef
from latchwork.geometry import Box

MAX_TILES = 2**20


class Tilesets:
    """The sheets, then a collection of the pictures that are not whole tiles of a sheet.

    LDtk's built-in icons have no file, and so are left out.
    """

    def __init__(self, project: LdtkProject) -> None:
        self.project = project
        self.sheets = {
            uid: self._sheet(own, own.rel_path)
            for uid, own in project.tilesets.items()
            if own.rel_path
        }
        levels = project.ldtk_levels.values()
        # Plain tables and not `functools.cache`, since a recipe is pickled for its workers.
        paths = dict.fromkeys(level.bg_rel_path for level in levels if level.backdrop)
        self._images = {path: self._opened(path) if path else None for path in paths}
        self._known_gids: dict[int, dict[int, int]] = {}
        rects = [entity.tile for level in levels for entity in level.entities]
        pictures = [self._picture_of(rect) for rect in rects if self._tile(rect) is None]
        pictures += map(self._backdrop, levels)
        defined = (rect for rect in project.entities.tiles() if self._tile(rect) is None)
        pictures += map(self._picture_of, defined)
        self.pictures = {
            picture: tile for tile, picture in enumerate(dict.fromkeys(filter(None, pictures)))
        }
        self.all = (*self.sheets.values(), *self._collection())
        *firsts, self.first_picture = first_gids((*self.sheets.values(), _EMPTY))
        self.firsts = dict(zip(self.sheets, firsts, strict=True))

    def gids(self, uid: int) -> dict[int, int]:
        if uid not in self._known_gids:
            self._known_gids[uid] = self._gids(uid)
        return self._known_gids[uid]

    def gid_of_rect(self, rect: TileRect | None) -> int:
        """The gid of a rectangle of a sheet, or 0."""
        if rect and (tile := self._tile(rect)) is not None:
            return self.firsts[rect.tileset_uid] + tile
        picture = self._picture_of(rect)
        return self.first_picture + self.pictures[picture] if picture in self.pictures else 0

    def backdrop(self, level: LdtkLevel) -> int:
        """The gid of what shows of a level's background image, or 0."""
        picture = self._backdrop(level)
        return self.first_picture + self.pictures[picture] if picture else 0

    def _gids(self, uid: int) -> dict[int, int]:
        """A gid for each of LDtk's tile ids. Tiles that the image's edge cuts short get none."""
        if uid not in self.sheets:
            return {}
        own, sheet, first = self.project.tilesets[uid], self.sheets[uid], self.firsts[uid]
        tiles = {tile: _whole_tile(own, sheet, tile) for tile in range(own.columns * own.rows)}
        return {tile: first + number for tile, number in tiles.items() if number is not None}

    def _sheet(self, own: TilesetDef, path: str) -> Tileset:
        if own.columns * own.rows > MAX_TILES:
            message = f"the tileset is past the limit of {MAX_TILES:,} tiles"
            raise BadInput(Fault(message, file=str(self.project.path), key=own.identifier))
        side, step = own.tile_grid_size, own.tile_grid_size + own.spacing
        columns = max(1, (own.px_wid - own.padding + own.spacing) // step)
        rows = max(1, (own.px_hei - own.padding + own.spacing) // step)
        sheet = Tileset(
            name=own.identifier,
            tile_width=side,
            tile_height=side,
            image=Image(self.project.file(path), own.px_wid, own.px_hei),
            columns=columns,
            count=columns * rows,
            margin=own.padding,
            spacing=own.spacing,
            tiles={},
        )
        for ldtk_id, tile in _tiles(own).items():
            if (number := _whole_tile(own, sheet, ldtk_id)) is not None:
                sheet.tiles[number] = tile
        return sheet

    def _collection(self) -> list[Tileset]:
        tiles = {tile: Tile(image=image, box=box) for (image, box), tile in self.pictures.items()}
        width, height = (max((box[side] for _, box in self.pictures), default=0) for side in (2, 3))
        collection = Tileset(name="Pictures", tile_width=width, tile_height=height, tiles=tiles)
        return [collection] if tiles else []

    def _tile(self, rect: TileRect | None) -> int | None:
        """The tile of its sheet that a rectangle is, if it is exactly one."""
        if rect is None or (sheet := self.sheets.get(rect.tileset_uid)) is None:
            return None
        step = sheet.tile_width + sheet.spacing
        tile = (rect.y - sheet.margin) // step * sheet.columns + (rect.x - sheet.margin) // step
        return tile if tile >= 0 and sheet.picture(tile) == self._picture_of(rect) else None

    def _picture_of(self, rect: TileRect | None) -> tuple[Image, Box] | None:
        if rect and (sheet := self.sheets.get(rect.tileset_uid)) and sheet.image:
            return sheet.image, (rect.x, rect.y, rect.w, rect.h)
        return None

    def _backdrop(self, level: LdtkLevel) -> tuple[Image, Box] | None:
        if level.backdrop and (image := self._images[level.bg_rel_path]):
            left, top, width, height = map(round, level.backdrop.crop_rect)
            return image, (left, top, width, height)
        return None

    def _opened(self, relative: str) -> Image | None:
        """A background image. One that is missing is skipped, as in the editor."""
        path = self.project.file(relative)
        try:
            return Image(path, *size_of(path))
        except BadInput:
            return None


_EMPTY = Tileset(name="", tile_width=0, tile_height=0)


def _whole_tile(own: TilesetDef, sheet: Tileset, tile: int) -> int | None:
    row, column = divmod(tile, own.columns)
    number = row * sheet.columns + column
    return number if column < sheet.columns and number < sheet.count else None


def _tiles(own: TilesetDef) -> dict[int, Tile]:
    """Tiles with tags or custom data. The first tag is a tile's class; all are true properties."""
    properties: dict[int, list[Property]] = defaultdict(list)
    kinds: dict[int, str] = {}
    for tag in own.enum_tags:
        for tile in tag.tile_ids:
            kinds.setdefault(tile, tag.enum_value_id)
            properties[tile].append(Property(tag.enum_value_id, "bool", True))
    for custom in own.custom_data:
        properties[custom.tile_id].append(Property("data", "string", custom.data))
    return {
        tile: Tile(kind=kinds.get(tile, ""), properties=tuple(held))
        for tile, held in properties.items()
    }
