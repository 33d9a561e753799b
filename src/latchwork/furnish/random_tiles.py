"""Choosing each random tile, without taking from a room what its layout counted on."""

from collections.abc import Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.kit import Held, Routes, Variant
from latchwork.layouts import Arrangement, Demand, Thing

_ROLLS = 20


def settle_random_tiles(arrangement: Arrangement, demand: Demand, chance: Chance) -> Arrangement:
    """Rooms are rolled again one by one: a large level would never come right all at once."""
    rooms = list(arrangement.rooms)
    things: dict[int, list[Thing]] = {}
    for thing in (arrangement.start, arrangement.goal, *arrangement.things):
        things.setdefault(thing.room, []).append(thing)
    doors: list[list[int]] = []
    outlooks = tuple(dict.fromkeys([demand.has, demand.hoped]))
    for number, room in enumerate(rooms):
        if not (variant := room.variant).random_tiles:
            continue
        if number in things or not variant.template.chance_is_harmless:
            doors = doors or _open_doors(arrangement)
            variant = _kept_safe(variant, doors[number], things.get(number, ()), outlooks, chance)
        else:
            variant = _rolled(variant, chance)
        rooms[number] = structs.replace(room, variant=variant)
    return structs.replace(arrangement, rooms=rooms)


def _open_doors(arrangement: Arrangement) -> list[list[int]]:
    doors: list[list[int]] = [[] for _ in arrangement.rooms]
    for link in arrangement.links:
        doors[link.a].append(link.door_a.index)
        doors[link.b].append(link.door_b.index)
    return doors


def _rolled(variant: Variant, chance: Chance) -> Variant:
    return variant.settled(tuple([chance.weighted(m.totals) for _, m in variant.random_tiles]))


def _kept_safe(
    variant: Variant,
    doors: Sequence[int],
    things: Sequence[Thing],
    outlooks: Sequence[Held],
    chance: Chance,
) -> Variant:
    """A roll that changes nothing that the player can reach, or else the most open options."""
    promised = [_promise(variant, held, doors, things) for held in outlooks]
    for _ in range(_ROLLS):
        rolled = _rolled(variant, chance)
        if promised == [_promise(rolled, held, doors, things) for held in outlooks]:
            return rolled
    meanings = (meaning for _, meaning in variant.random_tiles)
    return variant.settled(tuple([o.terrain for o in m.options].index(m.terrain) for m in meanings))


def _promise(variant: Variant, held: Held, doors: Sequence[int], things: Sequence[Thing]) -> object:
    """What the player can reach from each open door and from the start, and if they are safe."""
    goal = next(((thing.x, thing.y) for thing in things if thing.kind == "goal"), None)
    routes = Routes(variant, held, goal)
    ends = [routes.inside.doors[door] for door in doors]
    starts = [routes.inside.places((t.x, t.y)) for t in things if t.kind == "start"]
    reaches = [routes.ahead(source) for source in [*([end] for end in ends), *starts]]
    return routes.touches_fixtures(set().union(*reaches)), [
        (
            [end in reached for end in ends],
            [routes.touches(reached, (thing.x, thing.y)) for thing in things],
            routes.all_lead_to(reached, [*ends, *routes.goal]),
            len(reached) > 1,
        )
        for reached in reaches
    ]
