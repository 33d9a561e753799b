"""What lies on a level's tiles: rooms, chunks, doors, portals, floors and entities."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct, field

from latchwork.geometry import Direction, Point, Turn
from latchwork.logic.requirements import parse
from latchwork.tables import Data
from latchwork.tables.colours import HexColour

EntityKind = Literal["start", "goal", "item", "switch", "mob", "marker"]
Inventory = Mapping[str, int] | Iterable["str | Entity"]


class PlacedChunk(Struct, frozen=True, omit_defaults=True, gc=False):
    """The chunk that fills a rectangle of a level: one of those called `name`, counting from 0.

    It is mirrored left to right if `mirror` is set, and then transformed with its room. A level
    lists each chunk before those that lie inside it.
    """

    name: str
    number: int
    x: int
    y: int
    width: int
    height: int
    room: int
    mirror: bool = False

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


class PlacedRoom(Struct, frozen=True, omit_defaults=True, gc=False):
    """A room in a level: its `template`, mirrored left to right and then turned clockwise.

    `x` and `y` are its top left. `role` is the role that it serves, or "room". `depth` counts the
    doors between it and the start. `path`, `cell` and `node` come from `grow`, `grid` and `graph`.
    `corners` are its `outline`, counted from its own top left, so that all its uses share them.
    `colour` is the one that its `area` names. On a grid it covers some `cells`, and is `sealed` if
    no play reaches it. A `carved` room is a corridor that was dug, and not drawn.
    """

    id: int
    template: str
    x: int
    y: int
    width: int
    height: int
    mirror: bool
    turn: Turn
    role: str
    depth: int | None = None
    tags: tuple[str, ...] = ()
    path: str | None = None
    cell: Point | None = None
    node: str | None = None
    area: str | None = None
    corners: tuple[Point, ...] | None = None
    data: Data | None = None
    colour: HexColour | None = None
    floor: int = 0
    cells: tuple[Point, ...] = ()
    sealed: bool = False
    carved: bool = False

    @property
    def outline(self) -> tuple[Point, ...] | None:
        """The corners of its tiles in the level, clockwise; or `None` if it is a rectangle."""
        return self.corners and tuple((self.x + x, self.y + y) for x, y in self.corners)

    def box_holds(self, x: int, y: int) -> bool:
        """Whether a tile lies in its bounding box, which may overlap those of other rooms."""
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def __hash__(self) -> int:
        return hash((self.id, self.template, self.x, self.y))  # A table of data has no hash.


class Door(Struct, frozen=True, omit_defaults=True, gc=False):
    """An opening between two rooms. `facing` points from the first to the second.

    `forward` and `back` are what stepping onto it needs in each direction, and `spends` is the
    item that it takes when first opened. `kind` is the legend's name for it, unless it is plain.
    """

    id: int
    rooms: tuple[int, int]
    tiles: tuple[Point, ...]
    facing: Direction
    forward: str
    back: str
    spends: str | None = None
    kind: str | None = None
    data: Data | None = None
    colour: HexColour | None = None

    def passable(self, held: Inventory = (), forward: bool = True, *, opened: bool = False) -> bool:
        """Whether a player can step onto it, going `forward` from its first room or else back.

        `held` has the player's items and the switches that are on: as names, with one for each
        copy; as entities; or as a mapping from names to counts or to true and false. A door that
        `spends` an item needs one, unless it was `opened` before. Nothing is taken from `held`.
        """
        return _passable(self, held, forward, opened)

    def __hash__(self) -> int:
        return hash((self.id, self.tiles))


class PortalEnd(NamedTuple):
    """A portal as it is seen from one `tile`. `forward` is what it needs to leave from there."""

    tile: Point
    room: int
    forward: str
    back: str
    forced: bool


class Portal(Struct, frozen=True, omit_defaults=True, gc=False):
    """Two tiles in two `rooms`. A player on one may go to the other.

    `forward` is what it needs to go from `source` to `target`, and `back` the reverse. A player who
    steps on the `source` of a `forced` portal always goes.
    """

    id: int
    kind: str
    rooms: tuple[int, int]
    source: Point = field(name="from")
    target: Point = field(name="to")
    forward: str
    back: str
    spends: str | None = None
    forced: bool = False
    data: Data | None = None
    colour: HexColour | None = None

    @property
    def tiles(self) -> tuple[Point, Point]:
        return self.source, self.target

    @property
    def ends(self) -> tuple[PortalEnd, PortalEnd]:
        return (
            PortalEnd(self.source, self.rooms[0], self.forward, self.back, self.forced),
            PortalEnd(self.target, self.rooms[1], self.back, self.forward, False),
        )

    def passable(self, held: Inventory = (), forward: bool = True, *, opened: bool = False) -> bool:
        """Whether a player can go `forward` from its source, or else back; as `Door.passable`."""
        return _passable(self, held, forward, opened)

    def __hash__(self) -> int:
        return hash((self.id, self.source))


class FloorBox(Struct, frozen=True, gc=False):
    """Where one floor lies in a level's tiles."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> tuple[slice, slice]:
        """Its rows and columns, to index any of a level's arrays with."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


class Entity(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that stands on a tile of a room.

    `facing`, `data` and `colour` come from the legend's entry for that tile.
    """

    kind: EntityKind
    name: str
    x: int
    y: int
    room: int
    facing: Direction | None = None
    data: Data | None = None
    colour: HexColour | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.x, self.y))


def _passable(passage: Door | Portal, held: Inventory, forward: bool, opened: bool) -> bool:
    counts = _counted(held)
    can_pay = opened or not passage.spends or counts.get(passage.spends, 0) >= 1
    return bool(can_pay and parse(passage.forward if forward else passage.back).met(counts))


def _counted(held: Inventory) -> Mapping[str, int]:
    if isinstance(held, Mapping):
        return held
    things = [held] if isinstance(held, str) else held
    return Counter(thing if isinstance(thing, str) else thing.name for thing in things)
