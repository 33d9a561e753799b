"""A room as it lies after one of its transforms: what layouts place."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from latchwork.geometry import Mask, Point, Transform
from latchwork.kit.footprint import Footprint
from latchwork.kit.legend import Meaning, SpotKind
from latchwork.movement import inside
from latchwork.movement.map_input import OpenDoor, RoomInside
from latchwork.movement.terrain import WALL, walkable_in
from latchwork.movement.top import NOWHERE, PLAIN, Ground, RegionMap, steps

if TYPE_CHECKING:
    from latchwork.kit.template import Template

_KEPT_CHARTS = 256
_KEPT_TILES = 32_768
"""Of all the rolls of one variant's random tiles."""


class RoomSpot(NamedTuple):
    """A marker, or an item or switch that is drawn in the room."""

    kind: SpotKind
    name: str
    x: int
    y: int


class OwnTiles(NamedTuple):
    """The tiles of a room that no door or neighbour may change, and how many are walkable.

    They lie `edge` tiles inside its box, and within the `mask` if the room is no rectangle.
    """

    edge: int
    mask: Mask | None
    terrain: bytes
    walkable: int


class Variant:
    """A template's tiles, doorways and spots, mirrored and turned. Its doors are drawn shut.

    `fixtures` are its items and switches. Its `random_tiles` show their most open option until
    the variant is `settled`.
    """

    __slots__ = (
        "__dict__", "doors", "fixtures", "footprint", "height", "markers", "mask", "mirror",
        "random_tiles", "template", "tiles", "transform", "turn", "width",
    )  # fmt: skip

    def __init__(self, template: "Template", transform: Transform) -> None:
        drawing, rules = template.drawing, template.rules
        self.template, self.transform = template, transform
        self.mirror, self.turn = transform
        self.tiles = transform.grid(rules.legend.turned(transform)[drawing.tiles])
        self.height, self.width = self.tiles.shape
        mask, inner = transform.grid(drawing.mask), transform.grid(drawing.inner)
        self.footprint = Footprint(mask, inner, template.board, shared=rules.shared)
        self.mask: Mask | None = None if self.footprint.boxy else mask
        size = drawing.width, drawing.height
        self.doors = tuple(door.transformed(transform, *size) for door in template.doors)
        features = [(self.locate(tile), meaning) for tile, meaning in template.features]
        self.random_tiles = tuple(feature for feature in features if feature[1].options)
        self.markers, self.fixtures = _spots(features)
        self._charts: dict[tuple[Point, ...], RegionMap] = {}
        self._rolled: dict[tuple[int, ...], Variant] = {}
        self._shut = 0
        self._with_shut: dict[int, Variant] = {}

    def locate(self, tile: Point) -> Point:
        """Where a tile of the room as drawn lies in this variant."""
        drawing = self.template.drawing
        return self.transform.point(tile, drawing.width, drawing.height)

    def marked(self, name: str) -> list[Point]:
        """The tiles that have a marker of one name."""
        return [(spot.x, spot.y) for spot in self.markers if spot.name == name]

    @cached_property
    def own_tiles(self) -> OwnTiles:
        drawing, rules = self.template.drawing, self.template.rules
        floor = np.count_nonzero(walkable_in(self.tiles, rules.legend.terrain))
        if rules.blocks:
            return OwnTiles(0, None, self.tiles.tobytes(), int(floor))
        mask = self.transform.grid(drawing.inner & ~drawing.doors())[1:-1, 1:-1]
        terrain = self.tiles[1:-1, 1:-1][mask].tobytes()
        return OwnTiles(1, None if mask.all() else mask, terrain, int(floor))

    @cached_property
    def chart(self) -> RegionMap:
        """The room's places in top view."""
        return self.chart_with(())

    def chart_with(self, stops: tuple[Point, ...]) -> RegionMap:
        """The room's places when something happens on each of the `stops`."""
        chart = self._charts.get(stops)
        if chart is None:
            if len(self._charts) >= _KEPT_CHARTS:
                self._charts.clear()
            rules = self.template.rules
            every = self._with_fixtures(stops)
            chart = RegionMap(self.tiles, rules.legend.terrain, rules.movement, every)
            self._charts[stops] = chart
        return chart

    def inside(self, stops: Sequence[Point] = ()) -> RoomInside:
        """The ways between the room's doorways and tiles, in the recipe's view."""
        return self._inside_with(stops) if stops else self._inside

    @cached_property
    def _inside(self) -> RoomInside:
        return self._inside_with(())

    def _inside_with(self, stops: Sequence[Point]) -> RoomInside:
        rules = self.template.rules
        doors = [OpenDoor(() if d.bit & self._shut else d.tiles, d.side) for d in self.doors]
        every = self._with_fixtures(stops)
        sights = [(spot.x, spot.y) for spot in self.markers if spot.name != "start"]
        terrain, movement = rules.legend.terrain, rules.movement
        return inside(self.tiles, terrain, movement, doors, every, sights, shared=rules.shared)

    @cached_property
    def hatches(self) -> int:
        """The bits of the doorways that change the ground as they open: in side view, those in
        the floor and the ceiling."""
        side_view = self.template.rules.movement.view == "side"
        return sum(door.bit for door in self.doors if side_view and not door.side.step[0])

    def with_shut(self, hatches: int) -> "Variant":
        """This variant, for one who knows that some of its `hatches` are walled up."""
        if hatches not in self._with_shut:
            self._with_shut[hatches] = result = self._copy()
            result._shut = hatches
        return self._with_shut[hatches]

    def settled(self, roll: tuple[int, ...]) -> "Variant":
        """This variant with each random tile settled, on the option of that number."""
        if not (result := self._rolled.get(roll)):
            result = self._settled(roll)
            if len(self._rolled) * self.tiles.size < _KEPT_TILES:
                self._rolled[roll] = result
        return result

    def _settled(self, roll: tuple[int, ...]) -> "Variant":
        turned = self.template.rules.legend.turned(self.transform)
        chosen = [(at, m.options[n]) for (at, m), n in zip(self.random_tiles, roll, strict=True)]
        result = self._copy()
        if self.template.chance_is_harmless:
            result.chart = self.chart
        result.tiles, result.random_tiles = self.tiles.copy(), ()
        for (x, y), choice in chosen:
            result.tiles[y, x] = turned[choice.terrain]
        markers, fixtures = _spots(chosen)
        result.markers += markers
        result.fixtures += fixtures
        return result

    def _copy(self) -> "Variant":
        """The same room, with nothing yet worked out about its inside."""
        other = object.__new__(Variant)
        for name in Variant.__slots__[1:]:
            setattr(other, name, getattr(self, name))
        other._charts, other._rolled, other._shut, other._with_shut = {}, {}, self._shut, {}
        return other

    def _with_fixtures(self, stops: Sequence[Point]) -> list[Point]:
        return [*stops, *((spot.x, spot.y) for spot in self.fixtures)]

    def __repr__(self) -> str:
        return f"<Variant of {self.template.name}, {self.transform}>"


def chance_is_harmless(variant: Variant) -> bool:
    """Whether each random tile adds or takes only itself, so that one chart serves every roll.

    That holds for a tile that is plain floor or solid, and lies in the open: beside one place that
    is always there, beside no door, and not on the rim of a block.
    """
    rules = variant.template.rules
    if rules.movement.view != "top":
        return False
    terrain, closed, fickle = rules.legend.terrain, variant.tiles.copy(), []
    for (x, y), meaning in variant.random_tiles:
        kinds = [terrain[option.terrain] for option in meaning.options]
        if any(kind.walkable and Ground.of(kind) != PLAIN for kind in kinds) or any(
            option.pickup for option in meaning.options
        ):
            return False
        if len({kind.walkable for kind in kinds}) > 1:
            if rules.blocks and not (0 < x < variant.width - 1 and 0 < y < variant.height - 1):
                return False
            closed[y, x] = WALL
            fickle.append((x, y))
    worst = RegionMap(closed, terrain, rules.movement, [(s.x, s.y) for s in variant.fixtures])
    doors = {tile for door in variant.doors for tile in door.tiles}
    return worst.size == variant.chart.size and all(
        worst.threshold(((x, y),)).plain != NOWHERE
        and doors.isdisjoint((x + dx, y + dy) for dx, dy in steps(rules.movement))
        for x, y in fickle
    )


def _spots(
    features: Sequence[tuple[Point, Meaning]],
) -> tuple[tuple[RoomSpot, ...], tuple[RoomSpot, ...]]:
    spots = [RoomSpot(*meaning.holds, *tile) for tile, meaning in features if meaning.holds]
    return (
        tuple(spot for spot in spots if spot.kind == "marker"),
        tuple(spot for spot in spots if spot.kind != "marker"),
    )
