"""The `scenes` of level JSON: how a game places the rooms that are Godot scenes."""

from msgspec import Struct

from latchwork.art.references import LevelArt
from latchwork.geometry import Box, Point, Spot


class SceneChanges(Struct, omit_defaults=True):
    """What to change in an instance, in this order. Nodes go by their paths from its root.

    A cell is x, y, source, atlas x, atlas y and alternative; a source of -1 erases it. `moved` has
    new positions. The `sealed` nodes mark doors that are not used. `shapes` has the corners of
    the polygons to add beside a collision shape.
    """

    cells: dict[str, list[tuple[int, int, int, int, int, int]]] = {}
    moved: dict[str, Spot] = {}
    shown: list[str] = []
    sealed: list[str] = []
    shapes: dict[str, list[list[Spot]]] = {}
    removed: list[str] = []


class PlacedScene(Struct, omit_defaults=True):
    """A room, or a chunk in it. `transform` is the `Transform2D` of the instance's parent."""

    scene: str
    room: int
    transform: tuple[float, float, float, float, float, float]
    changes: SceneChanges
    is_chunk: bool = False


class LevelScenes(Struct):
    """Boxes of tiles: no scene draws the `bare`, nor has shapes on those `without_collision`."""

    tile_size: Point
    bare: list[Box]
    without_collision: list[Box]
    placed: list[PlacedScene]


def has_scenes(art: LevelArt | None) -> bool:
    return any(room.file.lower().endswith(".tscn") for room in (art.rooms if art else {}).values())
