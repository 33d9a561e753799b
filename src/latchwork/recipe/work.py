"""What each step after `arrange` takes from the budget, in units of about 3 microseconds.

Work is counted from the size of what a step is given. It never depends on the clock or on what is
in a cache, so a seed has the same attempts on every machine. The factors are measured averages.
"""

from collections.abc import Iterable

from latchwork.assembly.tile_map import TileMap
from latchwork.layouts import Arrangement
from latchwork.level import Level
from latchwork.level.measures import ROUTE_MEASURES
from latchwork.placement.constraints import Constraint
from latchwork.placement.level_rules import MaxRoute
from latchwork.recipe.constraints import NamedCheck, Require
from latchwork.recipe.stage import Stage

ATTEMPT_WORK = 40
"""Charged for every attempt, so that a layout that counts no work of its own still ends."""


def least_attempts(arrangement: Arrangement) -> int:
    """How many arrangements of this size a budget pays for, however expensive the later steps."""
    return min(max(8, len(arrangement.rooms) // 5), 40)


def inspection_work(arrangement: Arrangement) -> int:
    return 10 + 5 * len(arrangement.rooms)


def lock_work(stage: Stage, arrangement: Arrangement) -> int:
    locks = stage.demand.progression.lock_count + len(stage.demand.hoped)
    return 50 + len(arrangement.rooms) * (12 + 4 * locks)


def stamping_work(stage: Stage, arrangement: Arrangement) -> int:
    """Rolling random tiles, laying the rooms down, and finding the moves among their tiles."""
    kit, work = stage.kit, _network_work(stage, arrangement)
    if not kit.random_pickups.isdisjoint(stage.promises.ordered):
        work *= 2  # The level is stamped once more, to find where an item would come too early.
    if kit.legend.spent:  # And again, with the keys of the drawn locks.
        work += _network_work(stage, arrangement) + 20 * len(arrangement.rooms)
    if kit.has_random_tiles and kit.movement.view == "side":
        work += 7 * _area(arrangement)
    elif kit.has_random_tiles:
        work += 50 + 6 * len(arrangement.rooms)
    return work


def chunk_work(stage: Stage, tiles: int) -> int:
    """Finding the ways among N tiles, in the rolls of rooms that have chunks."""
    return tiles * (4 if stage.kit.movement.view == "side" else 1)


def proof_work(stage: Stage, tile_map: TileMap) -> int:
    """The proof, and one more search for each promise about a lock."""
    arcs, pickups = len(tile_map.graph.network.arcs), len(tile_map.pickups)
    searches = 4 + pickups // 4 + stage.demand.progression.lock_count
    work = 10 + 3 * len(tile_map.rooms) + tile_map.tiles.size // 100 + arcs * searches // 2
    if stage.kit.movement.view == "side":
        work += _area(tile_map.arrangement) // 6
    return work


def furnishing_work(stage: Stage, tile_map: TileMap) -> int:
    markers = sum(len(room.variant.markers) for room in tile_map.arrangement.rooms)
    for_markers = 2 * markers if stage.kit.movement.view == "side" else markers // 4
    work = 5 + len(tile_map.rooms) + for_markers
    if stage.demand.clearance:
        work += 10 + tile_map.tiles.size // 200
    if not stage.loot.isdisjoint(tile_map.named()):  # The level is then proven again.
        work += _network_work(stage, tile_map.arrangement) + proof_work(stage, tile_map)
    return work


def constraints_work(
    stage: Stage, tile_map: TileMap, level: Level, checked: Iterable[Constraint]
) -> int:
    work = 0
    for constraint in checked:
        work += 2 + len(level.rooms) // 2
        if isinstance(constraint, Require):
            work += _filter_work(stage, tile_map, level, constraint)
        elif isinstance(constraint, MaxRoute):
            work += _clearing_work(level)
        elif isinstance(constraint, NamedCheck):  # A guess: one pass over the level.
            work += 10 + len(level.entities) // 2 + level.tiles.size // 200
    return work


def _filter_work(stage: Stage, tile_map: TileMap, level: Level, require: Require) -> int:
    names, tiles = require.filter.names, level.tiles.size
    work = 25 + len(require.filter.text) + tiles // 200
    if "nearest_mob" in names:
        work += tiles // 100
    if "clearing" in names:
        work += _clearing_work(level)
    if names.isdisjoint(ROUTE_MEASURES):
        return work
    if level.movement.view == "side":
        return work + 5 * _network_work(stage, tile_map.arrangement) // 2
    return work + 4 * len(level.rooms) + tiles * (1 + 4 * len(tile_map.pickups)) // 100


def _clearing_work(level: Level) -> int:
    mobs = sum(entity.kind == "mob" for entity in level.entities)
    return 35 + (1 + mobs) * level.tiles.size // 16


def _network_work(stage: Stage, arrangement: Arrangement) -> int:
    """Side view follows every jump of every body. Top view mostly joins the rooms' own graphs."""
    movement, work = stage.kit.movement, 15 + 4 * len(arrangement.rooms)
    if movement.view == "side":
        from latchwork.movement.side.bodies import body_sizes

        legs = sum(body.legs for body in body_sizes(movement, expert=True))
        return work + 150 + 4 * _area(arrangement) * legs // 5
    if not (stage.layout.exact and stage.kit.rules.joins_by_room):
        return work + 100 + _area(arrangement) // 3
    return work + 8 * len(arrangement.things)


def _area(arrangement: Arrangement) -> int:
    return sum(room.variant.tiles.size for room in arrangement.rooms)
