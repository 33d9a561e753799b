"""A finished level as the moves see it, and the reverse."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from latchwork.geometry import Tiles
from latchwork.level.model import Door, Entity, Generator, Level, Proof
from latchwork.logic.network import Toll
from latchwork.logic.plan import namesakes, refuse, requirement_faults
from latchwork.logic.requirements import Off, parse, terms
from latchwork.movement.scene import Gate, Scene
from latchwork.movement.terrain import Movement, Terrain
from latchwork.release import RELEASE


def scene_of(level: Level) -> Scene | None:
    """In a level that was edited by hand, things may lie on unwalkable tiles. They are left out,
    and if the start or the goal is one of them, there is no scene.
    """
    refuse(_rule_faults(level))
    start, goal = (level.start.x, level.start.y), (level.goal.x, level.goal.y)
    if not all(level.walkable[y, x] for x, y in (start, goal)):
        return None
    gates = [
        Gate(
            [(x, y) for x, y in door.tiles if level.walkable[y, x]],
            door.facing,
            parse(door.forward),
            parse(door.back),
            Toll(str(door.id), door.spends) if door.spends else None,
        )
        for door in level.doors
    ]
    items, switches = (
        {(e.x, e.y): e.name for e in level.entities if e.kind == kind and level.walkable[e.y, e.x]}
        for kind in ("item", "switch")
    )
    return Scene(
        level.tiles, level.terrain, level.movement, start, goal, gates, items, switches, level.has
    )


def _rule_faults(level: Level) -> Iterator[tuple[str, str]]:
    spent = frozenset([*level.consumable, *(door.spends for door in level.doors if door.spends)])
    switches = frozenset([*level.switches, *(e.name for e in level.entities if e.kind == "switch")])
    items = [*level.has, *spent, *(e.name for e in level.entities if e.kind == "item")]
    yield from (("switches", message) for message in namesakes(switches, items))
    rules = {kind.needs or "": f"terrain[{n}].needs" for n, kind in enumerate(level.terrain)}
    rules |= {needs: f"doors[{d.id}]" for d in level.doors for needs in (d.forward, d.back)}
    for needs, key in rules.items():
        yield from ((key, message) for message in requirement_faults(needs, spent, switches))


def level_of(scene: Scene) -> Level:
    """A scene as an unproven level of no rooms, for what judges and draws levels."""
    doors = (
        Door(
            n,
            (0, 0),
            tuple(g.tiles),
            g.facing,
            str(g.forward),
            str(g.back),
            g.toll and g.toll.spends,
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
    return structs.replace(level_of(Scene(tiles, terrain, movement, (0, 0), (0, 0))), entities=())
