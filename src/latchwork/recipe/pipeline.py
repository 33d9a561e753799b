"""The way of a level: arrange, lock, prove, furnish."""

from collections.abc import Iterable
from functools import partial

from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance, Seed
from latchwork.furnish.random_tiles import settle_random_tiles
from latchwork.layouts import Arrangement
from latchwork.layouts.layout import Watcher
from latchwork.level import Entity, Generator, Level, Proof
from latchwork.recipe.retries import Retries
from latchwork.recipe.stage import Stage
from latchwork.release import RELEASE

_TRIES = 4
_PROVEN = Proof(finishable=True, softlock_free=True)


def make_level(stage: Stage, seed: Seed, watch: Watcher | None = None) -> Level:
    return make_map_and_level(stage, seed, watch)[1]


def make_map_and_level(
    stage: Stage, seed: Seed, watch: Watcher | None = None, retries: Retries | None = None
) -> tuple[TileMap, Level]:
    """A proven level. When a step fails it is tried again, and then the step before it."""
    with stage.kit.lock:
        tries = stage.population.tries
        retries = retries or Retries(seed, stage.number, stage.layout)
        rolls = _TRIES if stage.kit.has_random_tiles else 1
        for arranged in retries.arrangements(watch):
            for locked in _locked(stage, arranged, retries):
                for tile_map in retries.of(
                    "tiles", rolls, partial(_proven_tile_map, stage, locked)
                ):
                    furnish = partial(_furnished, stage, seed, tile_map, retries.attempts)
                    for tile_map_and_level in retries.of("furnish", tries, furnish):
                        return tile_map_and_level
    raise retries.out_of_budget()


def _locked(stage: Stage, arrangement: Arrangement, retries: Retries) -> Iterable[Arrangement]:
    if stage.lock_placer is None:
        return (arrangement,)
    return retries.of("lock", _TRIES, partial(stage.lock_placer.lock, arrangement))


def _proven_tile_map(stage: Stage, arrangement: Arrangement, chance: Chance) -> TileMap:
    kit, demand, layout, promises = stage.kit, stage.demand, stage.layout, stage.promises
    if kit.has_random_tiles:
        too_early = None
        if not kit.random_pickups.isdisjoint(promises.ordered):
            too_early = promises.too_early(
                TileMap(kit, arrangement, demand.has, exact=layout.exact)
            )
        arrangement = settle_random_tiles(arrangement, demand, chance, too_early)
    tile_map = TileMap(kit, arrangement, demand.has, exact=layout.exact).proven()
    promises.check(tile_map)
    return tile_map


def _furnished(
    stage: Stage, seed: Seed, tile_map: TileMap, attempts: int, chance: Chance
) -> tuple[TileMap, Level]:
    tile_map, entities = stage.population.furnish(tile_map, chance)
    level = _level(stage, seed, tile_map, entities, attempts)
    for constraint in stage.constraints:
        if setback := constraint.check(level):
            raise setback
    return tile_map, level


def _level(
    stage: Stage, seed: Seed, tile_map: TileMap, entities: list[Entity], attempts: int
) -> Level:
    legend = stage.kit.legend
    switches = {*legend.switches, *(t.name for t in tile_map.pickups if t.kind == "switch")}
    return Level(
        seed=seed,
        layout=stage.layout.name,
        generator=Generator(RELEASE, stage.recipe_hash, stage.number, attempts),
        movement=stage.settings.movement,
        has=stage.demand.has,
        consumable=tuple(sorted({door.spends for door in tile_map.doors if door.spends})),
        switches=tuple(sorted(switches)),
        terrain=legend.terrain,
        tiles=tile_map.tiles,
        rooms=tile_map.rooms,
        doors=tile_map.doors,
        entities=tuple(entities),
        proof=_PROVEN,
        art=stage.art and stage.art.of(room.template for room in tile_map.rooms),
        sources=stage.sources,
        warnings=tile_map.arrangement.warnings,
    )
