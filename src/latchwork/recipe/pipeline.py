"""The way of a level: arrange, lock, prove, furnish."""

from collections.abc import Iterable
from functools import partial

from latchwork.chance import Chance, Seed
from latchwork.furnish.random_tiles import settle_random_tiles
from latchwork.layouts import Arrangement
from latchwork.layouts.layout import Watcher
from latchwork.layouts.site import Site
from latchwork.level import Entity, Generator, Level, Proof
from latchwork.recipe.stage import Stage
from latchwork.recipe.trials import Trials
from latchwork.release import RELEASE

_TRIES = 4
_PROVEN = Proof(finishable=True, softlock_free=True)


def make_level(stage: Stage, seed: Seed, watch: Watcher | None = None) -> Level:
    return make_site_and_level(stage, seed, watch)[1]


def make_site_and_level(
    stage: Stage, seed: Seed, watch: Watcher | None = None, trials: Trials | None = None
) -> tuple[Site, Level]:
    """A proven level. When a step fails it is tried again, and then the step before it."""
    with stage.kit.lock:
        tries = stage.population.tries
        trials = trials or Trials(seed, stage.number, stage.layout)
        rolls = _TRIES if stage.kit.has_random_tiles else 1
        for arranged in trials.arrangements(watch):
            for locked in _locked(stage, arranged, trials):
                for site in trials.of("tiles", rolls, partial(_proven_site, stage, locked)):
                    furnish = partial(_furnished, stage, seed, site, trials.attempts)
                    for site_and_level in trials.of("furnish", tries, furnish):
                        return site_and_level
    raise trials.out_of_budget()


def _locked(stage: Stage, arrangement: Arrangement, trials: Trials) -> Iterable[Arrangement]:
    if stage.locksmith is None:
        return (arrangement,)
    return trials.of("lock", _TRIES, partial(stage.locksmith.lock, arrangement))


def _proven_site(stage: Stage, arrangement: Arrangement, chance: Chance) -> Site:
    kit, demand, layout, promises = stage.kit, stage.demand, stage.layout, stage.promises
    layout.check(arrangement)
    if kit.has_random_tiles:
        too_early = None
        if not kit.random_pickups.isdisjoint(promises.ordered):
            too_early = promises.too_early(Site(kit, arrangement, demand.has, exact=layout.exact))
        arrangement = settle_random_tiles(arrangement, demand, chance, too_early)
    site = Site(kit, arrangement, demand.has, exact=layout.exact).proven()
    promises.check(site)
    return site


def _furnished(
    stage: Stage, seed: Seed, site: Site, attempts: int, chance: Chance
) -> tuple[Site, Level]:
    site, entities = stage.population.furnish(site, chance)
    level = _level(stage, seed, site, entities, attempts)
    stage.layout.review(level)
    return site, level


def _level(stage: Stage, seed: Seed, site: Site, entities: list[Entity], attempts: int) -> Level:
    legend = stage.kit.legend
    switches = {*legend.switches, *(t.name for t in site.pickups if t.kind == "switch")}
    return Level(
        seed=seed,
        layout=stage.layout.name,
        generator=Generator(RELEASE, stage.recipe_hash, stage.number, attempts),
        movement=stage.settings.movement,
        has=stage.demand.has,
        consumable=tuple(sorted({door.spends for door in site.doors if door.spends})),
        switches=tuple(sorted(switches)),
        terrain=legend.terrain,
        tiles=site.tiles,
        rooms=site.rooms,
        doors=site.doors,
        entities=tuple(entities),
        proof=_PROVEN,
        art=stage.art and stage.art.of(room.template for room in site.rooms),
        sources=stage.sources,
        warnings=site.arrangement.warnings,
    )
