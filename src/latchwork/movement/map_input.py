"""The input and the results of movement analysis, for both views."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from latchwork.geometry import ALL_STEPS, STRAIGHT_STEPS, Direction, Mask, Point, Tiles
from latchwork.logic.network import Arc, KeyCost, Network, Step
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement
from latchwork.movement.terrain import Movement, Terrain


class OpenDoor(Struct, frozen=True):
    """An open door's tiles. Stepping onto them along `facing` needs `forward`; else `back`."""

    tiles: Sequence[Point]
    facing: Direction
    forward: Requirement = ALWAYS
    back: Requirement = ALWAYS
    key_cost: KeyCost | None = None

    @property
    def is_locked(self) -> bool:
        return bool(self.key_cost) or (self.forward, self.back) != (ALWAYS, ALWAYS)

    @property
    def middle(self) -> Point:
        """The tile on which a picture shows its lock."""
        return self.tiles[len(self.tiles) // 2]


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
    kind: str = "portal"


class Pose(NamedTuple):
    """Where the feet are during a play, and in side view the body's height and width."""

    at: Point
    shape: tuple[int, int] = (1, 1)


class Trip(NamedTuple):
    """One direction of a portal."""

    to: Point
    needs: Requirement
    portal: OpenPortal


def trips_by_tile(portals: Iterable[OpenPortal]) -> dict[Point, list[Trip]]:
    """Every end of some portals, with the trips that begin there."""
    trips: dict[Point, list[Trip]] = {}
    for portal in portals:
        a, b = portal.source, portal.target
        for here, there, needs in ((a, b, portal.forward), (b, a, portal.back)):
            own = trips.setdefault(here, [])
            if needs != NEVER:
                own.append(Trip(there, needs, portal))
    return trips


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
    once: Collection[str] = ()
    """The switches that cannot be turned back."""

    @property
    def portal_ends(self) -> list[Point]:
        return [end for portal in self.portals for end in (portal.source, portal.target)]

    @property
    def passages(self) -> list[OpenDoor | OpenPortal]:
        return [*self.doors, *self.portals]

    def trip_between(self, here: Point, there: Point) -> tuple[OpenPortal, Point, Point] | None:
        """The portal that one move of a trace goes through, with the ends that it goes from and to.

        In side view the feet may be some rows below an end. A wide top-view body covers one.
        """
        step = there[0] - here[0], there[1] - here[1]
        if step in (ALL_STEPS if self.movement.diagonal else STRAIGHT_STEPS):
            return None
        width = self.movement.square
        found = [
            (portal, a, b)
            for portal in self.portals
            for a, b in ((portal.source, portal.target), (portal.target, portal.source))
            if b[0] == there[0] and b[1] <= there[1]
            if 0 <= a[0] - here[0] < width and a[1] - here[1] < width
        ]
        return max(found, key=lambda trip: trip[1][1] + trip[2][1], default=None)


class NavGraph(Protocol):
    """A map's places as a network for the prover, and the tiles that they stand for."""

    @property
    def network(self) -> Network: ...

    def places(self, tile: Point) -> Sequence[int]:
        """The places from which the player is on, or touches, a tile."""

    def covered(self, lost: Collection[int]) -> Mask:
        """The tiles that the player can be on, given the places that no play reaches."""

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        """A play on the network, as each tile moved to and the name of each switch flipped.

        A trip through a portal is one move.
        """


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
    alike: NDArray[np.int32] | None = None
    """A number for each tile, as `[y, x]`. Tiles that share one get the same answers."""
