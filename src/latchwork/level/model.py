"""The finished level: immutable, and complete enough to be drawn and proven again."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct, structs

from latchwork.art.references import LevelArt
from latchwork.chance import Seed
from latchwork.errors import BadInput, OutOfBudget
from latchwork.geometry import Mask, Tiles, mask_of
from latchwork.level.parts import Door, Entity, FloorBox, PlacedChunk, PlacedRoom, Portal
from latchwork.level.room_grid import NO_ROOM, RoomGrid, room_grid
from latchwork.logic.network import KeyCost
from latchwork.logic.plan import namesakes, refuse, requirement_faults
from latchwork.logic.prover import prove
from latchwork.logic.requirements import parse
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, OpenDoor, OpenPortal
from latchwork.movement.terrain import Movement, Terrain, walkable_in

MAX_TILES = 200_000_000


class Proof(Struct, frozen=True, gc=False):
    """What was proven on the tiles: some play wins, and no play gets stuck."""

    finishable: bool
    softlock_free: bool


class Generator(Struct, frozen=True, gc=False):
    """What made a level. The seed and the first three fields decide every byte of it.

    `plan` is the name of the `[[plan]]` that was drawn.
    """

    release: str
    recipe_hash: str
    stage: int = 1
    attempts: int = 1
    plan: str | None = None


class Level(Struct, frozen=True, dict=True, kw_only=True):
    """A proven level. `tiles` holds indexes into `terrain`, as `[y, x]`, and is read-only."""

    seed: Seed
    layout: str
    generator: Generator
    movement: Movement
    has: tuple[str, ...] = ()
    consumable: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    once: tuple[str, ...] = ()
    """Those of the `switches` that cannot be turned back."""
    terrain: tuple[Terrain, ...]
    tiles: Tiles
    rooms: tuple[PlacedRoom, ...]
    doors: tuple[Door, ...]
    floors: tuple[FloorBox, ...] = ()
    portals: tuple[Portal, ...] = ()
    chunks: tuple[PlacedChunk, ...] = ()
    entities: tuple[Entity, ...]
    proof: Proof
    warnings: tuple[str, ...] = ()
    art: LevelArt | None = None
    sources: tuple[str, ...] = ()
    """Its recipe's files, which saving must not overwrite. They are neither saved nor compared."""

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def passages(self) -> tuple[Door | Portal, ...]:
        """The doors, and then the portals."""
        return (*self.doors, *self.portals)

    def floor(self, number: int) -> Tiles:
        """The tiles of one floor, counted from 0 at the top. A level with no `floors` has one."""
        boxes = self.floors or (FloorBox(0, 0, self.width, self.height),)
        if not (isinstance(number, int | np.integer) and 0 <= number < len(boxes)):
            known = f"floors 0 to {len(boxes) - 1}" if len(boxes) > 1 else "only floor 0"
            raise BadInput(f"there is no floor {number!r}: this level has {known}")
        return self.tiles[boxes[number].area]

    @cached_property
    def walkable(self) -> Mask:
        """Which tiles are neither solid nor deadly, as `[y, x]`."""
        mask = walkable_in(self.tiles, self.terrain)
        mask.flags.writeable = False
        return mask

    @cached_property
    def reachable(self) -> Mask:
        """As `walkable`, but only the tiles that some play reaches. Spawn things on these."""
        map_input = map_input_of(self)
        mask = _reachable_tiles(map_input) if map_input else np.zeros_like(self.walkable)
        mask.flags.writeable = False
        return mask

    @cached_property
    def room_ids(self) -> RoomGrid:
        """The id of the room that `room_at` gives for each tile, or -1, as `[y, x]`."""
        doors = mask_of([tile for door in self.doors for tile in door.tiles], self.walkable)
        grid = room_grid(self.rooms, self.tiles, self.walkable & ~doors)
        grid.flags.writeable = False
        return grid

    def room_at(self, x: float, y: float) -> PlacedRoom | None:
        """The room that has a tile, walls and doors included, or `None` if no room has it.

        A wall or door that rooms share belongs to the one with the lowest id. A fraction is
        rounded down.
        """
        if not (0 <= x < self.width and 0 <= y < self.height):
            return None
        number = int(self.room_ids[int(y), int(x)])
        return None if number == NO_ROOM else self.rooms[number]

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


def require_level(thing: object, function: str) -> None:
    """Raise `BadInput` if a public function was given something else, such as a recipe."""
    if not isinstance(thing, Level):
        raise BadInput(
            f"`{function}` takes a level, as `recipe.generate()` makes, not {thing!r:.80}"
        )


def map_input_of(level: Level) -> MapInput | None:
    """A level in the form that `movement` reads.

    In a level that was edited by hand, things may lie on tiles that are not walkable. They are
    left out. If the start or the goal is one of them, the result is `None`.
    """
    refuse(_rule_faults(level))
    start, goal = (level.start.x, level.start.y), (level.goal.x, level.goal.y)
    if not all(level.walkable[y, x] for x, y in (start, goal)):
        return None
    doors = [
        OpenDoor(
            [(x, y) for x, y in door.tiles if level.walkable[y, x]],
            door.facing,
            parse(door.forward),
            parse(door.back),
            KeyCost(str(door.id), door.spends) if door.spends else None,
        )
        for door in level.doors
    ]
    items, switches = (
        {(e.x, e.y): e.name for e in level.entities if e.kind == kind and level.walkable[e.y, e.x]}
        for kind in ("item", "switch")
    )
    portals = [
        open_portal(p) for p in level.portals if all(level.walkable[y, x] for x, y in p.tiles)
    ]
    return MapInput(
        level.tiles,
        level.terrain,
        level.movement,
        start,
        goal,
        doors,
        items,
        switches,
        level.has,
        portals=portals,
        once=level.once,
    )


def open_portal(portal: Portal) -> OpenPortal:
    """A portal in the form that `movement` reads."""
    cost = KeyCost(f"portal {portal.id}", portal.spends) if portal.spends else None
    forward, back = parse(portal.forward), parse(portal.back)
    return OpenPortal(portal.source, portal.target, forward, back, cost, portal.forced, portal.kind)


def _reachable_tiles(map_input: MapInput) -> Mask:
    graph = nav_graph(map_input)
    if (unreachable := prove(graph.network).unreachable) is None:
        raise OutOfBudget("the proof could not decide which tiles can be reached")
    return graph.covered(unreachable)


def _rule_faults(level: Level) -> Iterator[tuple[str, str]]:
    prices = [*(way.spends for way in level.passages), *(kind.spends for kind in level.terrain)]
    spent = frozenset([*level.consumable, *filter(None, prices)])
    switches = frozenset([*level.switches, *(e.name for e in level.entities if e.kind == "switch")])
    items = [*level.has, *spent, *(e.name for e in level.entities if e.kind == "item")]
    yield from (("switches", message) for message in namesakes(switches, items))
    yield from (("once", f"there is no switch {n!r}") for n in level.once if n not in switches)
    rules = {kind.needs or "": f"terrain[{n}].needs" for n, kind in enumerate(level.terrain)}
    rules |= {needs: f"doors[{d.id}]" for d in level.doors for needs in (d.forward, d.back)}
    rules |= {needs: f"portals[{p.id}]" for p in level.portals for needs in (p.forward, p.back)}
    for needs, key in rules.items():
        yield from ((key, message) for message in requirement_faults(needs, spent, switches))
