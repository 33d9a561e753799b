"""The finished level: immutable, and complete enough to be drawn and proven again."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

from latchwork.art.references import LevelArt
from latchwork.chance import Seed
from latchwork.errors import BadInput
from latchwork.geometry import Direction, Mask, Point, Tiles, Turn
from latchwork.level.reachable import reachable_tiles
from latchwork.movement.terrain import Movement, Terrain, walkable_in

MAX_TILES = 200_000_000
EntityKind = Literal["start", "goal", "item", "switch", "mob", "marker"]


class PlacedRoom(Struct, frozen=True, omit_defaults=True, gc=False):
    """A room in a level: its `template`, mirrored left to right and then turned clockwise.

    `x` and `y` are its top left. `role` is the role that it serves, or "room". `depth` counts the
    doors between it and the start. `path`, `cell` and `node` come from `grow`, `grid` and `graph`.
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


class Entity(Struct, frozen=True, gc=False):
    """Something that stands on a tile of a room."""

    kind: EntityKind
    name: str
    x: int
    y: int
    room: int


class Proof(Struct, frozen=True, gc=False):
    """What was proven on the tiles: some play wins, and no play gets stuck."""

    finishable: bool
    softlock_free: bool


class Generator(Struct, frozen=True, gc=False):
    """What made a level. With the seed, the first three settle every byte of it."""

    release: str
    recipe_hash: str
    stage: int = 1
    attempts: int = 1


class Level(Struct, frozen=True, dict=True, kw_only=True):
    """A proven level. `tiles` holds indexes into `terrain`, as `[y, x]`, and is read-only."""

    seed: Seed
    layout: str
    generator: Generator
    movement: Movement
    has: tuple[str, ...] = ()
    consumable: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    terrain: tuple[Terrain, ...]
    tiles: Tiles
    rooms: tuple[PlacedRoom, ...]
    doors: tuple[Door, ...]
    entities: tuple[Entity, ...]
    proof: Proof
    warnings: tuple[str, ...] = ()
    art: LevelArt | None = None
    sources: tuple[str, ...] = ()
    """Its recipe's files, which saving must spare. They are neither saved nor compared."""

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @cached_property
    def walkable(self) -> Mask:
        """Which tiles are neither solid nor deadly, as `[y, x]`."""
        mask = walkable_in(self.tiles, self.terrain)
        mask.flags.writeable = False
        return mask

    @cached_property
    def reachable(self) -> Mask:
        """As `walkable`, but only the tiles that some play reaches. Spawn things on these."""
        mask = reachable_tiles(self)
        mask.flags.writeable = False
        return mask

    @cached_property
    def start(self) -> Entity:
        return next(entity for entity in self.entities if entity.kind == "start")

    @cached_property
    def goal(self) -> Entity:
        return next(entity for entity in self.entities if entity.kind == "goal")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self._comparable() == other._comparable()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        size = f"{len(self.rooms)} rooms, {self.width}×{self.height} tiles"
        return f"<Level {self.layout}, seed {self.seed!r}: {size}>"

    def _comparable(self) -> dict[str, object]:
        tiles = self.tiles.shape, self.tiles.tobytes()
        return structs.asdict(self) | {"tiles": tiles, "sources": ()}


def require_level(thing: object, taker: str) -> None:
    """Raise `BadInput` if a public function was given something else, such as a recipe."""
    if not isinstance(thing, Level):
        raise BadInput(f"`{taker}` takes a level, as `recipe.generate()` makes, not {thing!r:.80}")
