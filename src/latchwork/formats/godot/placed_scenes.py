"""Where a level puts each room's scene, and which cells and nodes of it must change."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from latchwork.art.collision import cells_covered, collision_shapes, offsets_covered
from latchwork.art.composing import PlacedArt, PlacedDrawings
from latchwork.art.doors import door_state
from latchwork.art.drawing import Drawing, ObjectLayer, TileLayer
from latchwork.art.merging import overlap
from latchwork.art.moved_things import object_steps
from latchwork.art.turning import turned_spot, turned_vector
from latchwork.formats.files import refusal
from latchwork.formats.godot.reading import SceneOrigin
from latchwork.formats.godot.room_objects import STATIC, layer_of
from latchwork.formats.godot.scene_data import LevelScenes, PlacedScene, SceneChanges, has_scenes
from latchwork.formats.godot.scene_tree import Affine
from latchwork.formats.level_art import placed_drawings
from latchwork.geometry import Box, Mask, Spot, points, rectangles, shifted_by_each
from latchwork.level import Level
from latchwork.movement.terrain import FLOOR, OUTSIDE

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
    drawn, lacking = np.zeros_like(level.tiles), inside & (level.tiles != FLOOR)
    instances: dict[object, _Instance] = {}
    placed = []
    for own, room in scenes:
        if own.look not in instances:
            instances[own.look] = _Instance(own)
        instance = instances[own.look]
        own.fill(drawn, 1)
        there, here = overlap(inside.shape, own.own.shape, *own.corner)
        lacking[there] &= ~(instance.colliding & own.own)[here]
        changes = instance.changes(strays=_strays(own, inside))
        is_chunk = own is not drawings.rooms[room]
        placed.append(
            PlacedScene(
                instance.name(folder), room, _transform(own, instance.origin), changes, is_chunk
            )
        )
    return LevelScenes(
        (first.tile_width, first.tile_height),
        list(rectangles(points((inside & (drawn == 0)) | _drawn_over(drawings)))),
        list(rectangles(points(lacking))),
        placed,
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


def _strays(placed: PlacedArt, inside: Mask) -> Mask:
    """The cells of a drawing that are beyond its room's outline, and on which another room lies."""
    there, here = overlap(inside.shape, placed.own.shape, *placed.corner)
    strays = np.zeros_like(placed.own)
    strays[here] = inside[there] & ~placed.own[here]
    return placed.transform.undoing.grid(strays)


def _transform(placed: PlacedArt, origin: SceneOrigin) -> Affine:
    drawing, turn = placed.drawing, placed.transform
    across, down = drawing.tile_width, drawing.tile_height
    x, y = turned_spot((0, 0), (drawing.width * across, drawing.height * down), turn)
    corner = x + placed.corner[0] * across, y + placed.corner[1] * down
    to_level = Affine(*turned_vector((1, 0), turn), *turned_vector((0, 1), turn), *corner)
    return Affine(*map(_tidy, to_level.after(origin.to_drawing)))


class _Instance:
    """The differences between a finished drawing and its scene, in the scene's own terms."""

    def __init__(self, placed: PlacedArt) -> None:
        assert isinstance(placed.drawing.origin, SceneOrigin)
        self.art, self.origin = placed, placed.drawing.origin
        self.objects = self.origin.objects
        self.size = placed.drawing.tile_width, placed.drawing.tile_height
        self.finished = placed.finished()
        self.colliding = placed.transform.grid(_colliding(self.finished))

    def name(self, folder: Path) -> str:
        return self.origin.name_of(Path(self.art.art.file), folder)

    def changes(self, strays: Mask) -> SceneChanges:
        changes = SceneChanges(cells=dict(self._cells(strays)), moved=dict(self._moved()))
        self._doors(changes)
        self._pieces(changes)
        return changes

    def _cells(
        self, strays: Mask
    ) -> Iterator[tuple[str, list[tuple[int, int, int, int, int, int]]]]:
        drawn = {own.name: own for own in self.art.drawing.layers if isinstance(own, TileLayer)}
        for layer in self.finished.layers:
            if isinstance(layer, TileLayer):
                own, gids = self.origin.layers[layer.name], layer.cells * ~strays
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


def _colliding(drawing: Drawing) -> Mask:
    """The cells that the shapes of its tiles and static bodies take up."""
    found = np.zeros((drawing.height, drawing.width), np.bool_)
    for layer in drawing.layers:
        if isinstance(layer, TileLayer):
            for gid in np.unique(layer.cells).tolist():
                steps = (
                    offsets_covered(drawing, gid, layer) if collision_shapes(drawing, gid) else ()
                )
                found |= shifted_by_each(layer.cells == gid, list(steps))
        elif isinstance(layer, ObjectLayer):
            for thing in (own for own in layer.objects if STATIC in own.properties):
                for x, y in cells_covered(thing, layer, drawing):
                    found[y, x] = True
    return found


def _tidy(number: float) -> float:
    """Rounded, and never -0."""
    return round(number, 6) + 0.0
