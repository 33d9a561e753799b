"""Hand-made maps and bare tiles in the form of a level."""

from collections.abc import Sequence

from msgspec import structs

from latchwork.geometry import Tiles
from latchwork.level.model import Door, Entity, Generator, Level, Proof
from latchwork.logic.requirements import Off, parse, terms
from latchwork.movement.map_input import MapInput
from latchwork.movement.terrain import Movement, Terrain
from latchwork.release import RELEASE


def level_of(scene: MapInput) -> Level:
    """A scene as an unproven level of no rooms, for what judges and draws levels."""
    doors = (
        Door(
            n,
            (0, 0),
            tuple(g.tiles),
            g.facing,
            str(g.forward),
            str(g.back),
            g.key_cost and g.key_cost.spends,
        )
        for n, g in enumerate(scene.gates)
    )
    entities = (
        Entity("start", "start", *scene.start, 0),
        Entity("goal", "goal", *scene.goal, 0),
        *(Entity("item", name, *tile, 0) for tile, name in scene.items.items()),
        *(Entity("switch", name, *tile, 0) for tile, name in scene.switches.items()),
    )
    rules = [parse(kind.needs or "") for kind in scene.terrain]
    rules += (rule for gate in scene.gates for rule in (gate.forward, gate.back))
    negated = {term.name for rule in rules for term in terms(rule) if isinstance(term, Off)}
    return Level(
        seed="",
        layout="by hand",
        generator=Generator(RELEASE, ""),
        movement=scene.movement,
        has=tuple(scene.has),
        switches=tuple(sorted(negated.union(scene.switches.values()))),
        terrain=tuple(scene.terrain),
        tiles=scene.tiles,
        rooms=(),
        doors=tuple(doors),
        entities=entities,
        proof=Proof(finishable=False, softlock_free=False),
    )


def bare_level(tiles: Tiles, terrain: Sequence[Terrain], movement: Movement) -> Level:
    """Tiles with nothing on them in the shape of a level, for the painters' sake."""
    return structs.replace(
        level_of(MapInput(tiles, terrain, movement, (0, 0), (0, 0))), entities=()
    )
