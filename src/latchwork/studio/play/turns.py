"""What the page and the server send each other during a game."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from latchwork.geometry import Point
from latchwork.movement.side.bodies import Shape

STEP_KEYS = {
    (0, -1): "up",
    (1, 0): "right",
    (0, 1): "down",
    (-1, 0): "left",
    (1, -1): "up-right",
    (1, 1): "down-right",
    (-1, 1): "down-left",
    (-1, -1): "up-left",
}


class PlayState(Struct, frozen=True):
    """A game in progress, as the page sends and receives it.

    `taken` is the tiles of the items picked up, and `opened` the doors paid for. `at_hand` is the
    switch that the player can flip now. `height` and `width` are the body's, in side view.
    `on_wall` is set while it holds a wall.
    """

    at: Point
    height: Annotated[int, Meta(ge=1, le=8)] = 1
    taken: tuple[Point, ...] = ()
    opened: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    at_hand: str | None = None
    won: bool = False
    width: Annotated[int, Meta(ge=1, le=8)] = 1
    on_wall: tuple[Annotated[int, Meta(ge=0, le=4)], bool] | None = None

    @property
    def shape(self) -> Shape:
        return self.height, self.width


class Choice(Struct, frozen=True):
    """One thing that the player can do. A jump has no `key`: it is aimed.

    The key "enter" takes a portal. The key "forced" is the only choice, and needs no press.
    """

    key: str | None
    tiles: Sequence[Point]
    after: PlayState
    news: Sequence[str] = ()
    is_trip: bool = False
    uses: Sequence[str] = ()


class Powers(Struct, frozen=True):
    """What the player holds, which requirements of the map that meets, and which moves it gives."""

    held: dict[str, int]
    met: list[str]
    moves: list[str]


class PlayTurn(Powers, frozen=True):
    """By key, `refusals` says why a way that looks open is not, and `obstacles` has its tiles."""

    state: PlayState
    choices: list[Choice] = []
    refusals: dict[str, str] = {}
    obstacles: dict[str, Sequence[Point]] = {}
