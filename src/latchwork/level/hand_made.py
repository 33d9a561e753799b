"""Hand-made maps and bare tiles in the form of a level."""

from collections.abc import Sequence

from msgspec import structs

from latchwork.geometry import Tiles
from latchwork.level.model import Generator, Level, Proof
from latchwork.level.parts import Door, Entity, FloorBox, Portal
from latchwork.logic.requirements import Off, parse, terms
from latchwork.movement.map_input import MapInput, OpenDoor, OpenPortal
from latchwork.movement.terrain import Movement, Terrain
from latchwork.release import RELEASE


def level_of(map_input: MapInput, floors: tuple[FloorBox, ...] = ()) -> Level:
    """A map as an unproven level with no rooms, for the code that checks and draws levels."""
    doors = (_door(number, door) for number, door in enumerate(map_input.doors))
    entities = (
        Entity("start", "start", *map_input.start, 0),
        Entity("goal", "goal", *map_input.goal, 0),
        *(Entity("item", name, *tile, 0) for tile, name in map_input.items.items()),
        *(Entity("switch", name, *tile, 0) for tile, name in map_input.switches.items()),
    )
    rules = [parse(kind.needs or "") for kind in map_input.terrain]
    rules += (rule for way in map_input.passages for rule in (way.forward, way.back))
    negated = {term.name for rule in rules for term in terms(rule) if isinstance(term, Off)}
    return Level(
        seed="",
        layout="by hand",
        generator=Generator(RELEASE, ""),
        movement=map_input.movement,
        has=tuple(map_input.has),
        switches=tuple(sorted(negated.union(map_input.switches.values(), map_input.once))),
        once=tuple(map_input.once),
        consumable=tuple(sorted({kind.spends for kind in map_input.terrain if kind.spends})),
        terrain=tuple(map_input.terrain),
        tiles=map_input.tiles,
        rooms=(),
        doors=tuple(doors),
        floors=floors,
        portals=tuple(_portal(number, portal) for number, portal in enumerate(map_input.portals)),
        entities=entities,
        proof=Proof(finishable=False, softlock_free=False),
    )


def _door(number: int, door: OpenDoor) -> Door:
    forward, back = str(door.forward), str(door.back)
    spends = door.key_cost.spends if door.key_cost else None
    return Door(number, (0, 0), tuple(door.tiles), door.facing, forward, back, spends)


def _portal(number: int, portal: OpenPortal) -> Portal:
    rules = str(portal.forward), str(portal.back), portal.key_cost and portal.key_cost.spends
    return Portal(number, portal.kind, (0, 0), portal.source, portal.target, *rules, portal.forced)


def bare_level(tiles: Tiles, terrain: Sequence[Terrain], movement: Movement) -> Level:
    """Tiles with no entities as a level, so that they can be drawn."""
    level = level_of(MapInput(tiles, terrain, movement, start=(0, 0), goal=(0, 0)))
    return structs.replace(level, entities=())
