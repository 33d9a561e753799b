"""A Godot scene as a drawing. Its grid is that of its TileMapLayers, cut to the cells in use."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from latchwork.art.doors import door_state
from latchwork.art.drawing import Drawing, Gids, TileLayer
from latchwork.formats.art_paths import real_folder, relative_path
from latchwork.formats.files import refusal
from latchwork.formats.godot.cells import TileKey, cells_of
from latchwork.formats.godot.resource_file import GodotProject, Section
from latchwork.formats.godot.room_objects import RoomObjects, in_room, layer_of
from latchwork.formats.godot.room_tiles import SceneTiles
from latchwork.formats.godot.scene_tree import Affine, SceneLoader, SceneNode
from latchwork.geometry import Point, Spot

MAX_CELLS = 1 << 24
"""Of all layers together."""


class SceneLayer(NamedTuple):
    """A TileMapLayer. Its cell (0, 0) is the drawing's cell `corner`, moved by `offset` pixels."""

    node: SceneNode
    tile_set: Section
    cells: NDArray[np.void]
    corner: Point = (0, 0)
    offset: Spot = (0, 0)

    @property
    def collides(self) -> bool:
        return self.node.get("collision_enabled", True)

    @property
    def tile_size(self) -> Point:
        return self.tile_set.pair("tile_size", 16)

    @property
    def keys(self) -> list[TileKey]:
        return [tuple(key) for key in np.unique(self.cells["tile"], axis=0).tolist()]


class SceneOrigin(NamedTuple):
    """What leads from a drawing back to its scene. `layers` are its tile layers, by name.

    `keys` has Godot's tile for each gid of a layer.
    """

    project: Path | None
    to_drawing: Affine
    layers: dict[str, SceneLayer]
    keys: dict[tuple[str, int], TileKey]
    objects: RoomObjects

    def name_of(self, file: Path, folder: Path) -> str:
        """How a scene in `folder` refers to a file."""
        project = self.project
        return f"res://{relative_path(file, project)}" if project else relative_path(file, folder)


def read_scene(path: Path) -> Drawing:
    file = real_folder(path) / path.resolve().name
    project = GodotProject(file)
    blank = Drawing(name=path.stem, width=1, height=1, tile_width=16, tile_height=16, file=file)
    root = SceneLoader(project).load(file)
    if {"metadata/seed", "metadata/layout", "metadata/movement"} <= root.values.keys():
        return replace(blank, properties=root.properties)  # A level that we wrote is no room.
    layers, to_drawing, (width, height) = _on_one_grid(_tile_layers(root, project), file)
    size = layers[0].tile_size
    tiles = SceneTiles(project, size)
    for layer in layers:
        for key in layer.keys:
            tiles.add(layer.tile_set, key, layer.collides)
    tilesets, gids = tiles.finished()
    origin = SceneOrigin(project.folder, to_drawing, {}, {}, RoomObjects(project, to_drawing))
    drawn = []
    for layer in layers:
        look = layer_of(layer.node)
        name = layer.node.node_path if look.name in origin.layers else look.name
        own = {key: gids.get((layer.tile_set, key, layer.collides), 0) for key in layer.keys}
        origin.layers[name] = layer
        origin.keys.update({(name, gid): key for key, gid in own.items() if gid})
        kind = "" if name == look.name else look.name
        look = replace(look, name=name, kind=kind, offset=layer.offset)
        drawn.append(TileLayer(**asdict(look), cells=_grid(layer, own, (height, width))))
    objects = list(origin.objects.layers(root))
    return replace(
        blank,
        width=width,
        height=height,
        tile_width=size[0],
        tile_height=size[1],
        tilesets=tilesets,
        layers=(*drawn, *objects),
        properties=root.properties,
        linked=tuple(project.linked),
        origin=origin,
    )


def _tile_layers(root: SceneNode, project: GodotProject) -> list[SceneLayer]:
    """Those that hold tiles, from the bottom up."""
    layers = []
    for node in sorted(in_room(root), key=_z_index):
        if node.tag == "TileMap":
            advice = 'choose "Extract TileMap layers as individual TileMapLayer nodes" in Godot'
            raise node.refusal(f"{node.name!r} is a TileMap; {advice}, and change its type")
        if node.tag != "TileMapLayer" or not len(cells := cells_of(node)):
            continue
        if not (node.get("enabled", True) or door_state(layer_of(node))):
            continue
        if not (found := project.resource(node, "tile_set")):
            raise node.refusal(f"the layer {node.name!r} has no tile set")
        layer = SceneLayer(node, found[1], cells)
        if layer.tile_set.get("tile_shape", 0) or min(layer.tile_size) < 1:
            raise node.refusal(f"the tiles of {node.name!r} must be rectangles")
        layers.append(layer)
    return layers


def _z_index(node: SceneNode) -> int:
    return sum(each.get("z_index", 0) for each in (*node.ancestors, node))


def _on_one_grid(layers: list[SceneLayer], file: Path) -> tuple[list[SceneLayer], Affine, Point]:
    """The layers with their corners; the way from the scene to the drawing; the drawing's size."""
    if not layers:
        raise refusal(file, "a room needs a TileMapLayer with tiles, and this scene has none")
    main = max(layers, key=lambda layer: (_has_physics(layer), len(layer.cells)))
    to_grid, size, kept = main.node.to_scene.inverse, main.tile_size, []
    for layer in layers:
        *axes, x, y = (round(each, 3) for each in to_grid.after(layer.node.to_scene))
        if axes == [1, 0, 0, 1] and layer.tile_size == size:
            corner = round(x / size[0]), round(y / size[1])
            offset = x - corner[0] * size[0], y - corner[1] * size[1]
            kept.append(layer._replace(corner=corner, offset=offset))
        elif _has_physics(layer) or layer is main:
            raise layer.node.refusal(
                f"the layer {layer.node.name!r} is not on the grid of {main.node.name!r}: give it"
                " the same scale, rotation and tile size, or turn off its `collision_enabled`"
            )
    used = np.concatenate([layer.cells["at"].astype(int) + layer.corner for layer in kept])
    (left, top), (width, height) = used.min(axis=0).tolist(), (np.ptp(used, axis=0) + 1).tolist()
    if width * height * len(kept) > MAX_CELLS:
        spread = f"its {len(kept)} layers spread over {width}×{height} cells"
        raise refusal(file, f"{spread}, which is past the limit of {MAX_CELLS:,} in all")
    kept = [own._replace(corner=(own.corner[0] - left, own.corner[1] - top)) for own in kept]
    return kept, Affine(x=-left * size[0], y=-top * size[1]).after(to_grid), (width, height)


def _has_physics(layer: SceneLayer) -> bool:
    return layer.collides and "physics_layer_0/collision_layer" in layer.tile_set.values


def _grid(layer: SceneLayer, gids: dict[TileKey, int], shape: Point) -> Gids:
    grid = np.zeros(shape, np.uint32)
    columns, rows = (layer.cells["at"].astype(int) + layer.corner).T
    grid[rows, columns] = [gids[tuple(key)] for key in layer.cells["tile"].tolist()]
    return grid
