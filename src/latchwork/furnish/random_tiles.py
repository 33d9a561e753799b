"""Choosing each random tile, without taking from a room what its layout counted on."""

from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from msgspec import structs

from latchwork.assembly.promises import TooEarly
from latchwork.chance import Chance
from latchwork.kit import Held, Routes, Variant
from latchwork.kit.held import with_optional
from latchwork.kit.legend import Meaning
from latchwork.layouts import Arrangement, Demand, Thing

_ROLLS = 20


Totals = Sequence[Sequence[float]]
"""For each random tile of a room, the running totals of its options' weights."""


def settle_random_tiles(
    arrangement: Arrangement, demand: Demand, chance: Chance, too_early: TooEarly | None = None
) -> Arrangement:
    """Rooms are rolled again one by one: a large level would never come right all at once."""
    rooms = list(arrangement.rooms)
    things: dict[int, list[Thing]] = {}
    for thing in (arrangement.start, arrangement.goal, *arrangement.things):
        things.setdefault(thing.room, []).append(thing)
    for end in arrangement.portal_ends():  # As at the start, the player may appear there.
        things.setdefault(end[0], []).append(Thing("start", "portal", *end))
    doors: list[list[int]] = []
    inventories = tuple(dict.fromkeys([demand.has, demand.hoped, with_optional(demand.hoped)]))
    for number, room in enumerate(rooms):
        if not (variant := room.variant).random_tiles:
            continue
        totals: Totals = [
            _totals_without(meaning, too_early(number, *tile)) if too_early else meaning.totals
            for tile, meaning in variant.random_tiles
        ]
        if number in things or not variant.template.rolls_share_regions:
            doors = doors or _open_doors(arrangement)
            own = things.get(number, ())
            variant = _safe_roll(variant, totals, doors[number], own, inventories, chance)
        else:
            variant = variant.settled(tuple(map(chance.weighted, totals)))
        rooms[number] = structs.replace(room, variant=variant)
    return structs.replace(arrangement, rooms=rooms)


def _totals_without(meaning: Meaning, names: Collection[str]) -> Sequence[float]:
    """A tile's totals when it may not give these items and switches, unless it gives no other."""
    weights = [
        0 if option.pickup in names else total - before
        for option, (before, total) in zip(
            meaning.options, pairwise([0, *meaning.totals]), strict=True
        )
    ]
    return list(accumulate(weights)) if any(weights) else meaning.totals


def _open_doors(arrangement: Arrangement) -> list[list[int]]:
    doors: list[list[int]] = [[] for _ in arrangement.rooms]
    for link in (link for link in arrangement.links if not link.via):
        doors[link.a].append(link.door_a.index)
        doors[link.b].append(link.door_b.index)
    return doors


def _safe_roll(
    variant: Variant,
    totals: Totals,
    doors: Sequence[int],
    things: Sequence[Thing],
    inventories: Sequence[Held],
    chance: Chance,
) -> Variant:
    """A roll that changes nothing that the player can reach, or else the most open options."""
    expected = [_reachability(variant, held, doors, things) for held in inventories]
    for _ in range(_ROLLS):
        rolled = variant.settled(tuple(map(chance.weighted, totals)))
        if expected == [_reachability(rolled, held, doors, things) for held in inventories]:
            return rolled
    return variant.settled(tuple(_most_open(meaning) for _, meaning in variant.random_tiles))


def _most_open(meaning: Meaning) -> int:
    """The option with the terrain that the layout counted on, and if possible with no pickup."""
    ranks = [(option.terrain != meaning.terrain, bool(option.pickup)) for option in meaning.options]
    return ranks.index(min(ranks))


def _has_lane(variant: Variant, door: int) -> bool:
    doorway = variant.doors[door]
    return doorway.has_lane(variant.tiles, variant.rules.legend.terrain)


def _reachability(
    variant: Variant, held: Held, doors: Sequence[int], things: Sequence[Thing]
) -> object:
    """What the player can reach from each open door and from the start, and if they are safe."""
    goal = next(((thing.x, thing.y) for thing in things if thing.kind == "goal"), None)
    routes = Routes(variant, held, goal)
    ends = [routes.inside.doors[door] for door in doors]
    starts = [routes.inside.places((t.x, t.y)) for t in things if t.kind == "start"]
    reaches = [routes.ahead(source) for source in [*([end] for end in ends), *starts]]
    lanes = [_has_lane(variant, door) for door in doors]
    return (
        routes.touches_fixtures(set().union(*reaches)),
        lanes,
        [
            (
                [end in reached for end in ends],
                [routes.touches(reached, (thing.x, thing.y)) for thing in things],
                routes.all_lead_to(reached, [*ends, *routes.goal]),
                len(reached) > 1,
            )
            for reached in reaches
        ],
    )
