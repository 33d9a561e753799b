"""Putting mobs and loot on the markers of a proven map."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse
from operator import attrgetter

from msgspec import structs

from latchwork.assembly.promises import Promises
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Failure, Fault, Setback
from latchwork.furnish.capacity import (
    casefolded,
    check_capacity,
    unmatched_tables,
    wanted,
    wanted_per_room,
)
from latchwork.furnish.clearance import too_near
from latchwork.furnish.loot_rooms import loot_markers
from latchwork.furnish.quotas import Quotas, RoomQuota
from latchwork.furnish.settings import PopulateTable
from latchwork.layouts import Layout
from latchwork.level import Entity
from latchwork.phrases import quantity

_TRIES_WITH_LOOT = 8
_KIND_OF_ROOM = attrgetter("role", "path", "tags", "depth", "area")
KindOfRoom = tuple[str, str | None, tuple[str, ...], int | None, str | None]


class TableFiller:
    """One table of `[populate]`, with all that is known before a seed is given."""

    def __init__(self, order: PopulateTable) -> None:
        where = order.where
        self.order = order
        self._roles, self._paths, self._tags = map(casefolded, (where.role, where.path, where.tags))
        self._areas = casefolded(where.area)
        self._names, self._totals = list(order.amounts), list(accumulate(order.amounts.values()))
        if not order.weighted:
            self._names = [name for name, n in order.amounts.items() for _ in range(int(n))]

    def suits(self, room: KindOfRoom) -> bool:
        (role, path, tags, depth, area), depths = room, self.order.where.depth
        return (
            (not self._roles or role.casefold() in self._roles)
            and (not self._paths or (path or "").casefold() in self._paths)
            and (not self._areas or (area or "").casefold() in self._areas)
            and (not self._tags or not self._tags.isdisjoint(casefolded(tags)))
            and (not depths or (depth is not None and depths[0] <= depth <= depths[1]))
        )

    def names(
        self, markers: Sequence[int], banned: Mapping[int, Collection[str]], chance: Chance
    ) -> list[str]:
        """What goes on each of these markers. Some markers have names that are `banned` there."""
        if not self.order.weighted:
            has_bans = banned and self.order.per_room and self.order.kind == "item"
            return self._names_in_time(markers, banned) if has_bans else self._names
        if len(self._names) == 1:
            return self._names * len(markers)
        if not (banned and self.order.kind == "item"):
            return [self._names[chance.weighted(self._totals)] for _ in markers]
        amounts = self.order.amounts.items()
        weights = ((0 if name in banned[n] else w for name, w in amounts) for n in markers)
        return [self._names[chance.weighted(list(accumulate(own)))] for own in weights]

    def _names_in_time(
        self, markers: Sequence[int], banned: Mapping[int, Collection[str]]
    ) -> list[str]:
        """The name with the fewest markers chooses first."""
        amounts, names = self.order.amounts, dict.fromkeys(markers, "")
        allowed = {name: [n for n in markers if name not in banned[n]] for name in amounts}
        for name in sorted(amounts, key=lambda name: len(allowed[name])):
            free = [number for number in allowed[name] if not names[number]]
            if len(free) < amounts[name]:
                raise Setback(Failure("furnish.too_early", key=self.order.key, item=name))
            names.update(dict.fromkeys(free[: int(amounts[name])], name))
        return list(names.values())


MarkersByTable = dict[TableFiller, list[int]]
"""Some markers, by index, for each table."""


class SharedMarkers:
    """The tables that use the same markers. Which of them suit a kind of room is cached."""

    def __init__(self, fillers: Sequence[TableFiller]) -> None:
        self.fillers, self.have_filters = (
            fillers,
            any(filler.order.has_filter for filler in fillers),
        )
        self.suiting = lru_cache(4096)(self._suiting)

    def _suiting(self, room: KindOfRoom) -> list[TableFiller]:
        return [filler for filler in self.fillers if filler.suits(room)]


class Population:
    """Furnishes one stage's levels. Making one raises `Impossible` if the counts cannot fit."""

    def __init__(
        self,
        orders: Sequence[PopulateTable],
        layout: Layout,
        roles: Sequence[str],
        promises: Promises,
    ) -> None:
        check_capacity(orders, layout, roles)
        self._orders, self._layout, self._roles = orders, layout, roles
        self._clearance = clearance = layout.demand.clearance
        self._promises = promises
        orders = [part for order in orders for part in _split(order, promises.ordered)]
        # Exact counts choose first, and shares are of what they leave.
        self.fillers = [
            TableFiller(order) for order in sorted(orders, key=lambda order: not order.count)
        ]
        alike: dict[tuple[str, int], list[TableFiller]] = {}
        for filler in self.fillers:
            markers = filler.order.marker, clearance if filler.order.kind == "mob" else 0
            alike.setdefault(markers, []).append(filler)
        self._rivals = {markers: SharedMarkers(fillers) for markers, fillers in alike.items()}
        self._loot = {name for o in orders if o.kind == "item" for name in o.amounts}
        self._has_ordered_loot = not self._loot.isdisjoint(promises.ordered)
        opens_ways = self._loot & {*layout.kit.gate_keys, *layout.kit.movement.with_items}
        self._has_quotas = any(order.per_room for order in orders)
        may_come_early = self._has_quotas and self._has_ordered_loot
        self.tries = _TRIES_WITH_LOOT if opens_ways or may_come_early else 1
        """Loot that opens a trap may do no harm elsewhere. Too few markers stay too few."""

    def lint(self) -> Iterator[Fault]:
        return unmatched_tables(self._orders, self._layout, self._roles)

    def furnish(self, tile_map: TileMap, chance: Chance) -> tuple[TileMap, list[Entity]]:
        """The map and all its entities. If the loot opens anything, the map is proven again."""
        markers = tile_map.markers()
        markers += loot_markers(tile_map, markers)
        pools = self._pools(tile_map, markers)
        banned = self._ban_early_loot(tile_map, markers, pools) if self._has_ordered_loot else {}
        choose = self._choose_by_room if self._has_quotas else self._choose
        for filler, numbers in choose(tile_map, markers, pools, chance).items():
            kind, names = filler.order.kind, filler.names(numbers, banned, chance)
            for number, name in zip(numbers, names, strict=True):
                spot = markers[number]
                markers[number] = Entity(kind, name, spot.x, spot.y, spot.room)
        entities = [*map(tile_map.entity, tile_map.things), *markers]
        if self._loot and (openers := self._loot & tile_map.named()):
            items = [
                entity for entity in markers if entity.kind == "item" and entity.name in openers
            ]
            tile_map = tile_map.with_items(items)
            self._promises.check(tile_map)
            # The loot may have opened the way to more markers.
            listed = {(entity.x, entity.y) for entity in entities}
            entities += (m for m in tile_map.markers() if (m.x, m.y) not in listed)
        return tile_map, entities

    def _ban_early_loot(
        self, tile_map: TileMap, markers: Sequence[Entity], pools: MarkersByTable
    ) -> dict[int, Collection[str]]:
        """The items that would come too early on each marker. Useless markers leave the pools."""
        too_early = self._promises.too_early(tile_map)
        banned = {n: too_early(*tile_map.within_room(m)) for n, m in enumerate(markers)}
        for filler, pool in pools.items():
            if filler.order.kind == "item":
                pools[filler] = [n for n in pool if filler.order.amounts.keys() - banned[n]]
        return banned

    def _choose(
        self, tile_map: TileMap, markers: Sequence[Entity], pools: MarkersByTable, chance: Chance
    ) -> MarkersByTable:
        """The markers that each table fills."""
        chosen: MarkersByTable = {}
        taken: set[int] = set()
        for filler, pool in pools.items():
            free = [number for number in pool if number not in taken] if taken else pool
            # Rounding by chance keeps a share true on average, however few the markers are.
            fill = 1.0 if filler.order.fill is None else filler.order.fill
            count = filler.order.count or int(len(free) * fill + chance.fraction())
            # Weighted names are drawn one by one, so the order of the markers does not matter.
            takes_all = filler.order.weighted and count >= len(free)
            chosen[filler] = numbers = list(free) if takes_all else chance.sample(free, count)
            taken.update(numbers)
            while len(numbers) < count:
                rivals = [filler]
                if not _take_more(count - len(numbers), pools, chosen, taken, rivals):
                    usable = {number for rival in rivals for number in pools[rival]}
                    orders = [rival.order for rival in pools if rival in rivals]
                    raise self._shortage(tile_map, orders, [markers[n] for n in usable])
        return chosen

    def _choose_by_room(
        self, tile_map: TileMap, markers: Sequence[Entity], pools: MarkersByTable, chance: Chance
    ) -> MarkersByTable:
        """The same, if some table has `per_room`."""
        orders = [filler.order for filler in pools]
        rooms = [_by_room(filler, pool, tile_map, markers) for filler, pool in pools.items()]
        for order, own in zip(orders, rooms, strict=True):
            if order.count and order.count < (total := order.least_per_room * len(own)):
                facts = {"total": total, "count": len(own), "placed": order.count}
                raise Setback(
                    Failure("furnish.too_many_rooms", (), need=wanted_per_room(order), **facts)
                )
        quotas = Quotas(orders, rooms, chance)
        if short := quotas.fill_least():
            raise self._shortage_in_rooms(tile_map, orders[short[0].table], short)
        for number, order in enumerate(orders):
            if not order.count:
                quotas.fill_share(number)
            elif quotas.fill_count(number, order.count) < order.count:
                raise self._shortage(
                    tile_map, [order], [markers[n] for n in quotas.chosen()[number]]
                )
        return dict(zip(pools, quotas.chosen(), strict=True))

    def _shortage_in_rooms(
        self, tile_map: TileMap, order: PopulateTable, short: Sequence[RoomQuota]
    ) -> Setback:
        rooms = tile_map.names_of(*(q.room for q in short if q.table == short[0].table))
        need, clearance = wanted_per_room(order), self._clearance_of([order])
        detail = Failure(
            "furnish.room_had", rooms, need=need, marker=order.marker, clearance=clearance
        )
        return Setback(Failure("furnish.too_few_markers", rooms, need=need), detail, -len(short))

    def _clearance_of(self, orders: Sequence[PopulateTable]) -> Failure | str:
        has_clearance = self._clearance and any(order.kind == "mob" for order in orders)
        return Failure("furnish.clearance", steps=self._clearance) if has_clearance else ""

    def _shortage(
        self, tile_map: TileMap, orders: Sequence[PopulateTable], usable: Sequence[Entity]
    ) -> Setback:
        """The rooms to blame are those with the fewest usable markers for each use."""
        uses = Counter(room.template for room in tile_map.rooms if not room.carved)
        markers = Counter(tile_map.rooms[marker.room].template for marker in usable)
        average = {name: markers[name] / count for name, count in uses.items()}
        least = min(average.values())
        rooms = sorted(name for name in average if average[name] == least)
        need = wanted(orders)
        detail = Failure(
            "furnish.best_had",
            rooms,
            need=need,
            markers=quantity(len(usable), "marker"),
            clearance=self._clearance_of(orders),
        )
        return Setback(Failure("furnish.too_few_markers", rooms, need=need), detail, len(usable))

    def _pools(self, tile_map: TileMap, markers: Sequence[Entity]) -> MarkersByTable:
        """The markers that each table may fill, by their index."""
        pools: MarkersByTable = {filler: [] for filler in self.fillers}
        for (name, clearance), rivals in self._rivals.items():
            pool = [number for number, marker in enumerate(markers) if marker.name == name]
            if clearance and (near := too_near(tile_map, markers, pool, clearance)):
                pool = sorted(set(pool).difference(near))
            if rivals.have_filters:
                suited = list(map(rivals.suiting, map(_KIND_OF_ROOM, tile_map.rooms)))
                for number in pool:
                    for filler in suited[markers[number].room]:
                        pools[filler].append(number)
            else:
                for filler in rivals.fillers:
                    pools[filler] = pool
        return pools


def _by_room(
    filler: TableFiller, pool: Sequence[int], tile_map: TileMap, markers: Sequence[Entity]
) -> dict[int, list[int]]:
    """A table's markers in each room that it allows, even if the room has none."""
    rooms: dict[int, list[int]] = {
        room.id: []
        for room in tile_map.rooms
        if not (room.sealed or room.carved) and filler.suits(_KIND_OF_ROOM(room))
    }
    for number in pool:
        rooms[markers[number].room].append(number)
    return rooms


def _split(order: PopulateTable, abilities: Collection[str]) -> list[PopulateTable]:
    """An exact count of an ability may use fewer markers, so it is an order by itself."""
    own = [name for name in order.amounts if name in abilities]
    if order.weighted or order.per_room or order.kind != "item" or not own:
        return [order]
    rest = {name: count for name, count in order.amounts.items() if name not in own}
    parts = filter(None, [*({name: order.amounts[name]} for name in own), rest])
    return [structs.replace(order, amounts=part, count=int(sum(part.values()))) for part in parts]


def _take_more(
    most: int,
    pools: MarkersByTable,
    chosen: MarkersByTable,
    taken: set[int],
    asked: list[TableFiller],
) -> int:
    """Find up to `most` markers for the last table in `asked`, and return how many.

    They are free markers, or those of a rival that can find others. So exact counts fail only if
    no way of sharing the markers would serve them all.
    """
    filler = asked[-1]
    pool = set(pools[filler])
    found = sorted(pool - taken)[:most]
    taken.update(found)
    for rival, numbers in chosen.items():
        if found or rival in asked:
            continue
        if contested := sorted(pool.intersection(numbers)):
            asked.append(rival)
            replaced = _take_more(min(most, len(contested)), pools, chosen, taken, asked)
            found = contested[:replaced]
            numbers[:] = filterfalse(set(found).__contains__, numbers)
    chosen[filler] += found
    return len(found)
