"""The input and the results of movement analysis, for both views."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from latchwork.geometry import Direction, Mask, Point, Tiles
from latchwork.logic.network import Arc, KeyCost, Network, Step
from latchwork.logic.requirements import ALWAYS, Requirement
from latchwork.movement.terrain import Movement, Terrain


class OpenDoor(Struct, frozen=True):
    """An open door's tiles. Stepping onto them along `facing` needs `forward`; else `back`."""

    tiles: Sequence[Point]
    facing: Direction
    forward: Requirement = ALWAYS
    back: Requirement = ALWAYS
    key_cost: KeyCost | None = None


class OpenPortal(Struct, frozen=True):
    """Two tiles. Going from `source` to `target` needs `forward`, and the reverse `back`.

    If it is `forced`, the only way on from `source` is to `target`.
    """

    source: Point
    target: Point
    forward: Requirement = ALWAYS
    back: Requirement = ALWAYS
    key_cost: KeyCost | None = None
    forced: bool = False


class MapInput(Struct, frozen=True):
    """Everything that decides where a player can go, on a generated level or a hand-made map."""

    tiles: Tiles
    terrain: Sequence[Terrain]
    movement: Movement
    start: Point
    goal: Point
    doors: Sequence[OpenDoor] = ()
    items: Mapping[Point, str] = {}
    switches: Mapping[Point, str] = {}
    has: Sequence[str] = ()
    query_tiles: Sequence[Point] = ()
    """Other tiles, such as markers in mid-air, that the proof must find reachable or not."""
    portals: Sequence[OpenPortal] = ()


class NavGraph(Protocol):
    """A map's places as a network for the prover, and the tiles that they stand for."""

    @property
    def network(self) -> Network: ...

    def places(self, tile: Point) -> Sequence[int]:
        """The places from which the player is on, or touches, a tile."""

    def covered(self, lost: Collection[int]) -> Mask:
        """The tiles that the player can be on, given the places that no play reaches."""

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        """A play on the network, as each tile moved to and the name of each switch flipped."""


class RoomInside(Struct, frozen=True):
    """The places and arcs of one room. A layout reads them before it places the room.

    Each door is a place of its own, and `doors` lists those places.
    """

    size: int
    arcs: Sequence[Arc]
    doors: Sequence[int]
    places: Callable[[Point], Sequence[int]]
    """The places from which the player is on, or touches, a tile."""
    stands: Callable[[Point], bool]
    """Whether a start, a goal or an item could stand on a tile."""
