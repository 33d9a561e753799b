"""The steps that make a level: arrange, lock, stamp, prove, furnish, check the constraints."""

from collections.abc import Iterator
from functools import partial

from latchwork.assembly.buttons import twins_with_buttons, with_own_buttons
from latchwork.assembly.door_locks import with_door_locks
from latchwork.assembly.drawn_lock_keys import with_keys
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance, Seed
from latchwork.errors import Impossible, Setback
from latchwork.furnish.game_data import with_game_data
from latchwork.furnish.random_tiles import settle_patches
from latchwork.kit.chunks import chunk_key
from latchwork.layouts import Arrangement
from latchwork.layouts.layout import Watcher
from latchwork.level import Entity, Generator, Level, Proof
from latchwork.level.own_objects import with_models
from latchwork.recipe.retries import Retries
from latchwork.recipe.stage import Stage
from latchwork.recipe.work import (
    chunk_work,
    constraints_work,
    furnishing_work,
    lock_work,
    proof_work,
    stamping_work,
)
from latchwork.release import RELEASE

Made = tuple[TileMap, Level]

_TRIES = 4
_PROVEN = Proof(finishable=True, softlock_free=True)


def make_level(stage: Stage, seed: Seed, watch: Watcher | None = None) -> Level:
    return make_map_and_level(stage, seed, watch)[1]


def make_map_and_level(
    stage: Stage, seed: Seed, watch: Watcher | None = None, retries: Retries | None = None
) -> Made:
    """A proven level that meets every constraint. Raises `Impossible` or `OutOfBudget`."""
    try:
        with stage.kit.lock:
            stage.prepare()
            retries = retries or Retries(seed, stage.number, stage.layout)
            for arrangement in retries.arrangements(watch):
                made = _finished(stage, seed, arrangement, retries)
                # Other rolls of the same rooms would most likely break the same constraint.
                if made and _meets_constraints(stage, *made, retries):
                    return made
    except Impossible as error:
        raise stage.explained(error) from None
    raise retries.out_of_budget()


def _finished(stage: Stage, seed: Seed, arrangement: Arrangement, retries: Retries) -> Made | None:
    """Each step goes on to the next. When one fails it is tried again, and then the one before."""
    placer, has_door_locks = stage.lock_placer, stage.kit.has_door_locks
    if not (placer or has_door_locks):
        return _proven(stage, seed, arrangement, retries)

    def lock(chance: Chance) -> Made | None:
        locked = with_door_locks(arrangement) if has_door_locks else arrangement
        return _proven(stage, seed, placer.lock(locked, chance) if placer else locked, retries)

    return retries.retry("lock", _TRIES, lock, partial(lock_work, stage, arrangement))


def _proven(stage: Stage, seed: Seed, arrangement: Arrangement, retries: Retries) -> Made | None:
    def prove(chance: Chance) -> Made | None:
        tile_map = _roll_and_stamp(stage, arrangement, chance, retries)
        if stage.kit.legend.spent:
            tile_map = with_keys(tile_map, stage.demand.progression, chance)
        retries.charge(partial(proof_work, stage, tile_map))
        stage.promises.check(tile_map.proven())
        return _furnished(stage, seed, tile_map, retries)

    rolls = _TRIES if stage.kit.has_random_tiles else 1
    return retries.retry("tiles", rolls, prove, partial(stamping_work, stage, arrangement))


def _roll_and_stamp(
    stage: Stage, arrangement: Arrangement, chance: Chance, retries: Retries
) -> TileMap:
    kit, demand, exact, promises = stage.kit, stage.demand, stage.layout.exact, stage.promises
    if kit.has_random_tiles:
        too_early = None
        if not kit.random_pickups.isdisjoint(promises.ordered):
            too_early = promises.too_early(TileMap(kit, arrangement, demand.has, exact=exact))
        arrangement = settle_patches(
            arrangement,
            demand,
            chance,
            too_early,
            stage.population.fillers,
            lambda tiles: retries.charge(partial(chunk_work, stage, tiles)),
        )
    return TileMap(kit, arrangement, demand.has, exact=exact)


def _furnished(stage: Stage, seed: Seed, tile_map: TileMap, retries: Retries) -> Made | None:
    def furnish(chance: Chance) -> Made:
        furnished, entities = stage.population.furnish(tile_map, chance)
        level = _level(stage, seed, furnished, entities, retries.attempts)
        if stage.art and stage.art.buttons and (twins := list(twins_with_buttons(level))):
            retries.charge(partial(proof_work, stage, furnished))
            level = with_own_buttons(level, twins, furnished.arrangement.links)
        return furnished, with_models(level, stage.art) if stage.art and stage.art.models else level

    work = partial(furnishing_work, stage, tile_map)
    return retries.retry("furnish", stage.population.tries, furnish, work)


def _meets_constraints(stage: Stage, tile_map: TileMap, level: Level, retries: Retries) -> bool:
    for passed, constraint in enumerate(stage.constraints):
        try:
            setback = constraint.check(level)
        except Setback as raised:
            setback = raised
        if setback:
            checked = stage.constraints[: passed + 1]
            retries.reject(setback, passed, constraints_work(stage, tile_map, level, checked))
            return False
    return True


def _art_names(arrangement: Arrangement) -> Iterator[str]:
    for room in arrangement.rooms:
        yield room.variant.template.name
        for patch, piece in room.variant.roll:
            if patch.pieces.name:
                yield chunk_key(patch.pieces.name, piece.number)


def _level(
    stage: Stage, seed: Seed, tile_map: TileMap, entities: list[Entity], attempts: int
) -> Level:
    legend = stage.kit.legend
    switches, spent = {*legend.switches}, {*legend.spent}
    for thing in tile_map.pickups:
        if thing.kind == "switch":
            switches.add(thing.name)
    for door in tile_map.passages:
        if door.spends:
            spent.add(door.spends)
    arrangement = tile_map.arrangement
    level = Level(
        seed=seed,
        layout=stage.layout.name,
        generator=Generator(
            RELEASE, stage.recipe_hash, stage.number, attempts, arrangement.plan_name
        ),
        movement=stage.settings.movement,
        has=stage.demand.has,
        consumable=tuple(sorted(spent)),
        switches=tuple(sorted(switches)),
        once=arrangement.once,
        terrain=legend.terrain,
        tiles=tile_map.tiles,
        rooms=tile_map.rooms,
        doors=tile_map.doors,
        floors=tile_map.floors,
        portals=tile_map.portals,
        entities=tuple(entities),
        proof=_PROVEN,
        art=stage.art and stage.art.of(_art_names(arrangement)),
        sources=stage.sources,
        warnings=(*arrangement.warnings, *stage.unseen_locks),
    )
    return with_game_data(level, arrangement, stage.kit, stage.demand.structure)
