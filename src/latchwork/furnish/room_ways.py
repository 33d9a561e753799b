"""Whether a roll keeps the ways through one placed room, and where its things then lie."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from msgspec import structs

from latchwork.geometry import Point
from latchwork.kit import Doorway, Held, Routes, Template, Variant
from latchwork.kit.held import with_optional
from latchwork.layouts import Demand, Thing
from latchwork.logic.requirements import named_in

PORTAL = "portal"
"""The name of a start that stands for the end of a portal, which cannot move."""
_TILES_TRIED = 4
_CACHED_WAYS = 256
"""For each variant."""

Ways = tuple[object, Mapping[str, int]]
"""What the player can reach from each way in, and if they are safe; and the markers in reach."""


class SettledRoom(NamedTuple):
    """If it has chunks, `markers` counts those that are free and can be reached."""

    variant: Variant
    things: Sequence[Thing]
    markers: Mapping[str, int]

    def lacks(self, wanted: Mapping[str, int]) -> int:
        return sum(max(least - self.markers.get(name, 0), 0) for name, least in wanted.items())


def inventories(demand: Demand, template: Template) -> list[Held]:
    """What a player in a room may hold, with the fullest last.

    One chunk may have another gate than the next, so each item is also left out in turn.
    """
    fullest, gates = with_optional(demand.hoped), set(template.rules.movement.with_items)
    if not template.has_chunks:
        return list(dict.fromkeys([demand.has, demand.hoped, fullest]))
    for meaning in template.drawing.meanings.values():
        for option in meaning.outcomes:
            needs = template.rules.legend.terrain[option.terrain].needs
            gates |= named_in(needs or "")
    found = (name for name in fullest if name in gates and name not in demand.has)
    lacking = [tuple(other for other in fullest if other != name) for name in found]
    fewer = dict.fromkeys([demand.has, demand.hoped, *lacking] if gates else [])
    return [*(held for held in fewer if held != fullest), fullest]


class RoomWays:
    """What the player can reach in a `variant` that is not yet settled, with some doors open."""

    def __init__(
        self,
        variant: Variant,
        doors: Sequence[Doorway],
        things: Sequence[Thing],
        inventories: Sequence[Held],
    ) -> None:
        self.variant, self._doors, self._things = variant, doors, things
        self._inventories, self._has_chunks = inventories, variant.template.has_chunks
        self.tiles_searched = 0

    def kept(self, rolled: Variant) -> SettledRoom | None:
        """The settled room, if its things can lie so that the player reaches just the same."""
        if self.variant.template.rolls_share_regions and not (self._things or self._has_chunks):
            return self.as_planned(rolled)
        for things in self._placings(rolled) if self._has_chunks else [self._things]:
            ways, markers = self._ways(rolled, things)
            if ways == self._expected:
                return SettledRoom(rolled, things, markers)
        return None

    def as_planned(self, rolled: Variant) -> SettledRoom:
        return SettledRoom(rolled, self._things, {})

    @cached_property
    def _expected(self) -> object:
        return self._ways(self.variant, self._things)[0]

    def _ways(self, variant: Variant, things: Sequence[Thing]) -> Ways:
        """Rolls of chunks are too many to keep their graphs, so the answers are kept instead."""
        if not self._has_chunks:
            return self._search(variant, things)
        self.tiles_searched += variant.tiles.size
        known, spots = self.variant.known_ways, tuple((t.kind, t.x, t.y) for t in things)
        tiles = variant.rules.legend.first_alike.take(variant.tiles)
        look = tiles.tobytes(), variant.markers, variant.fixtures
        if (key := (*look, spots, *self._doors, *self._inventories)) not in known:
            if len(known) >= _CACHED_WAYS:
                known.clear()
            known[key] = self._search(variant, things)
        found: Ways = known[key]
        return found

    def _opened(self, variant: Variant) -> tuple[Variant, Sequence[int]]:
        """The room, and the indexes of its open doors.

        A chunk may hinder one place of a sliding door, or lie under a hatch that is shut.
        """
        if self._has_chunks and (variant.template.anywhere or self.variant.hatches):
            return variant.with_doors(self._doors), range(len(self._doors))
        return variant, [door.index for door in self._doors]

    def _placings(self, rolled: Variant) -> Iterator[list[Thing]]:
        """Each thing on its best tile, then each on its second best, and so on."""
        tiles = [self._tiles_for(thing, rolled) for thing in self._things]
        # What cannot move chooses first.
        fewest_first = sorted(zip(tiles, self._things, strict=True), key=lambda pair: len(pair[0]))
        for rank in range(max(map(len, tiles), default=1)):
            taken: dict[Point, Thing] = {}
            for own, thing in fewest_first:
                free = [tile for tile in own if tile not in taken]
                if not free:
                    return
                taken[free[min(rank, len(free) - 1)]] = thing
            new = {thing: structs.replace(thing, x=x, y=y) for (x, y), thing in taken.items()}
            yield [new[thing] for thing in self._things]

    def _tiles_for(self, thing: Thing, rolled: Variant) -> list[Point]:
        """A marker that a chunk brought, else the tile that it has, else free floor nearby."""
        tile, marker = (thing.x, thing.y), "item" if thing.kind == "switch" else thing.kind
        if any((spot.x, spot.y) == tile for spot in self.variant.markers):
            return [tile]
        count, own = _TILES_TRIED + len(self._things), self.variant.marked(marker)
        marked = {(spot.x, spot.y) for spot in (*rolled.markers, *rolled.portal_spots)}
        routes = Routes(rolled, self._inventories[-1])
        floor = list(routes.free_floor())
        reached = routes.ahead(routes.inside.doors[door.index] for door in self._doors)
        if (thing.kind, thing.name) == ("start", PORTAL):
            return [tile] if tile in floor else []
        floor.sort(key=lambda at: abs(at[0] - thing.x) + abs(at[1] - thing.y))
        floor.sort(key=lambda at: (not routes.touches(reached, at), at in marked))
        brought = (at for at in rolled.marked(marker) if at not in own)
        return list(dict.fromkeys(chain(islice(brought, count), floor[:count])))

    def _search(self, variant: Variant, things: Sequence[Thing]) -> Ways:
        goal = next(((thing.x, thing.y) for thing in things if thing.kind == "goal"), None)
        variant, doors = self._opened(variant)
        terrain = variant.rules.legend.terrain
        found: list[object] = [variant.doors[n].has_lane(variant.tiles, terrain) for n in doors]
        for held in self._inventories:
            routes = Routes(variant, held, goal)
            ends = [routes.inside.doors[door] for door in doors]
            ends += (
                place for tile in self._block_sides for place in routes.inside.places(tile)[:1]
            )
            starts = [routes.inside.places((t.x, t.y)) for t in things if t.kind == "start"]
            reaches = [routes.ahead(source) for source in [*([end] for end in ends), *starts]]
            anywhere = set[int]().union(*reaches)
            # An item that a chunk brought need only be reached in the end.
            is_early = self._has_chunks and held is not self._inventories[-1]
            fixtures = self.variant.fixtures if is_early else variant.fixtures
            found.append(all(routes.touches(anywhere, (spot.x, spot.y)) for spot in fixtures))
            found += (
                (
                    [end in reached for end in ends],
                    [routes.touches(reached, (thing.x, thing.y)) for thing in things],
                    routes.all_lead_to(reached, [*ends, *routes.goal]),
                    len(reached) > 1 or (variant.rules.blocks and self._has_chunks),
                )
                for reached in reaches
            )
        if not self._has_chunks:
            return found, {}
        taken = {(thing.x, thing.y) for thing in things}
        free = (spot for spot in variant.markers if (spot.x, spot.y) not in taken)
        return found, Counter(s.name for s in free if routes.touches(anywhere, (s.x, s.y)))

    @cached_property
    def _block_sides(self) -> list[Point]:
        """In place of doors, an arena's block has a tile on each side that is always open."""
        variant = self.variant
        if not (self._has_chunks and variant.rules.blocks):
            return []
        is_open = variant.rules.legend.is_walkable.take(variant.tiles)
        for (x, y), meaning in variant.random_tiles:
            is_open[y, x] = meaning.is_clear
        right, bottom = variant.width - 1, variant.height - 1
        sides = [[(x, y) for x in range(variant.width)] for y in (0, bottom)]
        sides += [[(x, y) for y in range(variant.height)] for x in (0, right)]
        return [
            min(tiles, key=lambda at: abs(2 * at[0] - right) + abs(2 * at[1] - bottom))
            for side in sides
            if (tiles := [(x, y) for x, y in side if is_open[y, x]])
        ]
