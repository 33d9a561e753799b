"""Choosing each random tile, without taking from a room what its layout counted on."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.kit import Held, Routes, Variant
from latchwork.layouts import Arrangement, Demand, Thing

_ROLLS = 20


def settle_random_tiles(arrangement: Arrangement, demand: Demand, chance: Chance) -> Arrangement:
    """Rooms are rolled again one by one: a large level would never come right all at once."""
    rooms = list(arrangement.rooms)
    doors: defaultdict[int, list[int]] = defaultdict(list)
    for link in arrangement.links:
        doors[link.a].append(link.door_a.index)
        doors[link.b].append(link.door_b.index)
    things: defaultdict[int, list[Thing]] = defaultdict(list)
    for thing in (arrangement.start, arrangement.goal, *arrangement.things):
        things[thing.room].append(thing)
    outlooks = tuple(dict.fromkeys([demand.has, demand.hoped]))
    for number, room in enumerate(rooms):
        if room.variant.random_tiles:
            variant = _settled(room.variant, doors[number], things[number], outlooks, chance)
            rooms[number] = structs.replace(room, variant=variant)
    return structs.replace(arrangement, rooms=rooms)


def _settled(
    variant: Variant,
    doors: Sequence[int],
    things: Sequence[Thing],
    outlooks: Sequence[Held],
    chance: Chance,
) -> Variant:
    meanings = [meaning for _, meaning in variant.random_tiles]

    def roll() -> Variant:
        return variant.settled([m.options[chance.weighted(m.totals)] for m in meanings])

    if not things and variant.template.chance_is_harmless:
        return roll()
    promised = [_promise(variant, held, doors, things) for held in outlooks]
    for _ in range(_ROLLS):
        rolled = roll()
        if promised == [_promise(rolled, held, doors, things) for held in outlooks]:
            return rolled
    return variant.settled([next(o for o in m.options if o.terrain == m.terrain) for m in meanings])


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
