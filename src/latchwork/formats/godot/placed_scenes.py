"""Where a level puts each room's scene, and which cells and nodes of it must change."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from latchwork.art.composing import PlacedArt, PlacedDrawings
from latchwork.art.doors import door_state
from latchwork.art.drawing import Drawing, ObjectLayer, TileLayer
from latchwork.art.merging import overlap
from latchwork.art.moved_things import object_steps
from latchwork.art.turning import turned_spot, turned_vector
from latchwork.formats.art_paths import relative_path
from latchwork.formats.files import refusal
from latchwork.formats.godot.reading import SceneOrigin
from latchwork.formats.godot.room_objects import layer_of
from latchwork.formats.godot.scene_data import LevelScenes, PlacedScene, SceneChanges, has_scenes
from latchwork.formats.godot.scene_tree import Affine
from latchwork.formats.level_art import placed_drawings
from latchwork.geometry import Box, Mask, Spot, points, rectangles
from latchwork.level import Level
from latchwork.movement.terrain import OUTSIDE

_ERASED = -1, -1, -1, -1


def is_scene(drawing: Drawing) -> bool:
    return isinstance(drawing.origin, SceneOrigin)


def level_scenes(level: Level, folder: Path) -> LevelScenes | None:
    """For a file in `folder`; or `None` if no room of the level is a scene."""
    if not has_scenes(level.art):
        return None
    drawings = placed_drawings(level)
    parts = [(own, room) for room, own in enumerate(drawings.rooms) if own]
    parts += ((own, _room_of(own, level)) for own in drawings.chunks)
    if not (scenes := [(own, room) for own, room in parts if is_scene(own.drawing)]):
        return None
    first, inside = scenes[0][0].drawing, level.tiles != OUTSIDE
    drawn, colliding = np.zeros_like(level.tiles), np.zeros_like(level.tiles)
    for own, _ in scenes:
        own.fill(drawn, 1)
        own.fill(colliding, _has_collision(own))
    others = _drawn_over(drawings)
    return LevelScenes(
        (first.tile_width, first.tile_height),
        list(rectangles(points((inside & (drawn == 0)) | others))),
        list(rectangles(points((inside & (colliding == 0)) | others))),
        [
            _Instance(own, inside).placed(room, folder, own is not drawings.rooms[room])
            for own, room in scenes
        ],
    )


def _room_of(chunk: PlacedArt, level: Level) -> int:
    x, y = points(chunk.own)[0]
    return next(c.room for c in level.chunks if c.holds(chunk.corner[0] + x, chunk.corner[1] + y))


def _drawn_over(drawings: PlacedDrawings) -> Mask:
    """The tiles of chunks that are not scenes, where the scene below them has plain floor."""
    tiles = drawings.painted.astype(np.uint8)
    for chunk in drawings.chunks:
        if not is_scene(chunk.drawing):
            chunk.fill(tiles, 1)
    return tiles.astype(np.bool_)


def _has_collision(placed: PlacedArt) -> bool:
    return any(tile.shapes for own in placed.drawing.tilesets for tile in own.tiles.values())


class _Instance:
    """The differences between a finished drawing and its scene, in the scene's own terms."""

    def __init__(self, placed: PlacedArt, inside: Mask) -> None:
        assert isinstance(placed.drawing.origin, SceneOrigin)
        self.art, self.origin = placed, placed.drawing.origin
        self.objects = self.origin.objects
        self.size = placed.drawing.tile_width, placed.drawing.tile_height
        self.finished = placed.finished()
        there, here = overlap(inside.shape, placed.own.shape, *placed.corner)
        strays = np.zeros_like(placed.own)
        strays[here] = inside[there] & ~placed.own[here]
        self.strays = placed.transform.undoing.grid(strays)
        """The cells beyond the room's outline on which another room lies."""

    def placed(self, room: int, folder: Path, is_chunk: bool) -> PlacedScene:
        file, project = Path(self.art.art.file), self.origin.project
        name = f"res://{relative_path(file, project)}" if project else relative_path(file, folder)
        changes = SceneChanges(cells=dict(self._cells()), moved=dict(self._moved()))
        self._doors(changes)
        self._pieces(changes)
        return PlacedScene(name, room, self._transform(), changes, is_chunk)

    def _transform(self) -> tuple[float, float, float, float, float, float]:
        drawing, turn, (across, down) = self.art.drawing, self.art.transform, self.size
        x, y = turned_spot((0, 0), (drawing.width * across, drawing.height * down), turn)
        corner = x + self.art.corner[0] * across, y + self.art.corner[1] * down
        to_level = Affine(*turned_vector((1, 0), turn), *turned_vector((0, 1), turn), *corner)
        xx, xy, yx, yy, x, y = map(_tidy, to_level.after(self.origin.to_drawing))
        return xx, xy, yx, yy, x, y

    def _cells(self) -> Iterator[tuple[str, list[tuple[int, int, int, int, int, int]]]]:
        drawn = {own.name: own for own in self.art.drawing.layers if isinstance(own, TileLayer)}
        for layer in self.finished.layers:
            if isinstance(layer, TileLayer):
                own, gids = self.origin.layers[layer.name], layer.cells * ~self.strays
                cells = [
                    (x - own.corner[0], y - own.corner[1], *key)
                    for x, y in points(gids != drawn[layer.name].cells)
                    for key in [self.origin.keys.get((layer.name, int(gids[y, x])), _ERASED)]
                ]
                if cells:
                    yield own.node.node_path, cells

    def _moved(self) -> Iterator[tuple[str, Spot]]:
        for id, step in object_steps(self.art.changes).items():
            if step:
                node = self.objects.nodes[id]
                to_parent = self.origin.to_drawing.after(node.from_parent).inverse
                right, down = to_parent.vector(step[0] * self.size[0], step[1] * self.size[1])
                x, y = node.numbers("position", 0, 0)
                yield node.node_path, (_tidy(x + right), _tidy(y + down))

    def _doors(self, changes: SceneChanges) -> None:
        """Also removes the things that the level does not have."""
        nodes, room = self.objects.nodes, self.art.room
        layers = (layer for layer in self.finished.layers if isinstance(layer, ObjectLayer))
        kept = {thing.id for layer in layers for thing in layer.objects}
        kept |= room.pieces(self.art.changes).keys()
        changes.removed = sorted({nodes[id].node_path for id in nodes.keys() - kept})
        unused = room.unused_door_objects(self.art.changes)
        changes.sealed = sorted({nodes[id].node_path for id in unused})
        states = (node for node in self.objects.folders if door_state(layer_of(node)))
        changes.shown = [node.node_path for node in states]

    def _pieces(self, changes: SceneChanges) -> None:
        """Cuts and seals doors in walls that are bodies, and not tiles."""
        for id, pieces in self.art.room.pieces(self.art.changes).items():
            if id not in self.objects.shapes:
                raise refusal(
                    self.art.art.file,
                    "a door changes a wall tile whose collision shape covers several cells, and a"
                    " scene cannot hold a part of a tile; draw the wall there with plain tiles",
                )
            shape = self.objects.shapes[id]
            to_body = self.origin.to_drawing.after(shape.from_parent).inverse
            boxes = pieces.boxes(joined=True) if shape.tag.startswith("Collision") else ()
            if polygons := [self._corners(box, to_body) for box in boxes]:
                changes.shapes[shape.node_path] = polygons
            if not pieces.stays:
                changes.removed.append(shape.node_path)

    def _corners(self, box: Box, to_body: Affine) -> list[Spot]:
        x, y, width, height = box
        cells = (x, y), (x + width, y), (x + width, y + height), (x, y + height)
        spots = (to_body.spot(column * self.size[0], row * self.size[1]) for column, row in cells)
        return [(_tidy(right), _tidy(down)) for right, down in spots]


def _tidy(number: float) -> float:
    """Rounded, and never -0."""
    return round(number, 6) + 0.0
