"""Putting mobs and loot on the markers of a proven map."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from operator import attrgetter

from msgspec import structs

from latchwork.assembly.promises import Promises
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Failure, Fault, Setback
from latchwork.furnish.capacity import (
    check_capacity,
    unmatched_tables,
    wanted,
    wanted_per_room,
)
from latchwork.furnish.clearance import too_near
from latchwork.furnish.loot_rooms import loot_markers
from latchwork.furnish.quotas import Quotas, RoomQuota
from latchwork.furnish.settings import PopulateTable
from latchwork.furnish.table_filler import KindOfRoom, TableFiller
from latchwork.layouts import Layout
from latchwork.level import Entity
from latchwork.phrases import quantity

_TRIES_WITH_LOOT = 8
_KIND_OF_ROOM = attrgetter("role", "path", "tags", "depth", "area")
MarkersByTable = dict[TableFiller, list[int]]
"""Some markers, by index, for each table."""


class SharedMarkers:
    """The tables that use the same markers. Which of them suit a kind of room is cached."""

    def __init__(self, fillers: Sequence[TableFiller]) -> None:
        self.fillers = fillers
        self.have_filters = any(filler.table.has_filter for filler in fillers)
        self.suiting = lru_cache(4096)(self._suiting)

    def _suiting(self, room: KindOfRoom) -> list[TableFiller]:
        return [filler for filler in self.fillers if filler.suits(room)]


class Population:
    """Furnishes one stage's levels. Making one raises `Impossible` if the counts cannot fit."""

    def __init__(
        self,
        tables: Sequence[PopulateTable],
        layout: Layout,
        roles: Sequence[str],
        promises: Promises,
    ) -> None:
        check_capacity(tables, layout, roles)
        self._tables, self._layout, self._roles = tables, layout, roles
        self._clearance = clearance = layout.demand.clearance
        self._promises = promises
        tables = [part for table in tables for part in _split(table, promises.ordered)]
        # Exact counts choose first, and shares are of what they leave.
        self.fillers = [
            TableFiller(table) for table in sorted(tables, key=lambda table: not table.count)
        ]
        alike: dict[tuple[str, int], list[TableFiller]] = {}
        for filler in self.fillers:
            markers = filler.table.marker, clearance if filler.table.kind == "mob" else 0
            alike.setdefault(markers, []).append(filler)
        self._shared = {markers: SharedMarkers(fillers) for markers, fillers in alike.items()}
        self._loot = {name for t in tables if t.kind == "item" for name in t.amounts}
        self._has_ordered_loot = not self._loot.isdisjoint(promises.ordered)
        opens_ways = self._loot & {*layout.kit.gate_keys, *layout.kit.movement.with_items}
        self._has_quotas = any(table.per_room for table in tables)
        may_come_early = self._has_quotas and self._has_ordered_loot
        self.tries = _TRIES_WITH_LOOT if opens_ways or may_come_early else 1
        """Loot that opens a trap may do no harm elsewhere. Too few markers stay too few."""

    def lint(self) -> Iterator[Fault]:
        return unmatched_tables(self._tables, self._layout, self._roles)

    def furnish(self, tile_map: TileMap, chance: Chance) -> tuple[TileMap, list[Entity]]:
        """The map and all its entities. If the loot opens anything, the map is proven again."""
        markers = tile_map.markers()
        markers += loot_markers(tile_map, markers)
        pools = self._pools(tile_map, markers)
        banned = self._ban_early_loot(tile_map, markers, pools) if self._has_ordered_loot else {}
        choose = self._choose_by_room if self._has_quotas else self._choose
        for filler, numbers in choose(tile_map, markers, pools, chance).items():
            kind, names = filler.table.kind, filler.names(numbers, banned, chance)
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
            if filler.table.kind == "item":
                pools[filler] = [n for n in pool if filler.table.amounts.keys() - banned[n]]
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
            fill = 1.0 if filler.table.fill is None else filler.table.fill
            count = filler.table.count or int(len(free) * fill + chance.fraction())
            # Weighted names are drawn one by one, so the order of the markers does not matter.
            takes_all = filler.table.weighted and count >= len(free)
            chosen[filler] = numbers = list(free) if takes_all else chance.sample(free, count)
            taken.update(numbers)
            while len(numbers) < count:
                rivals = [filler]
                if not _take_more(count - len(numbers), pools, chosen, taken, rivals):
                    usable = {number for rival in rivals for number in pools[rival]}
                    tables = [rival.table for rival in pools if rival in rivals]
                    raise self._shortage(tile_map, tables, [markers[n] for n in usable])
        return chosen

    def _choose_by_room(
        self, tile_map: TileMap, markers: Sequence[Entity], pools: MarkersByTable, chance: Chance
    ) -> MarkersByTable:
        """The same, if some table has `per_room`."""
        tables = [filler.table for filler in pools]
        rooms = [_by_room(filler, pool, tile_map, markers) for filler, pool in pools.items()]
        for table, own in zip(tables, rooms, strict=True):
            if table.count and table.count < (total := table.least_per_room * len(own)):
                facts = {"total": total, "count": len(own), "placed": table.count}
                raise Setback(
                    Failure("furnish.too_many_rooms", (), need=wanted_per_room(table), **facts)
                )
        quotas = Quotas(tables, rooms, chance)
        if short := quotas.fill_least():
            raise self._shortage_in_rooms(tile_map, tables[short[0].table], short)
        for number, table in enumerate(tables):
            if not table.count:
                quotas.fill_share(number)
            elif quotas.fill_count(number, table.count) < table.count:
                raise self._shortage(
                    tile_map, [table], [markers[n] for n in quotas.chosen()[number]]
                )
        return dict(zip(pools, quotas.chosen(), strict=True))

    def _shortage_in_rooms(
        self, tile_map: TileMap, table: PopulateTable, short: Sequence[RoomQuota]
    ) -> Setback:
        rooms = tile_map.names_of(*(q.room for q in short if q.table == short[0].table))
        need, clearance = wanted_per_room(table), self._clearance_of([table])
        detail = Failure(
            "furnish.room_had", rooms, need=need, marker=table.marker, clearance=clearance
        )
        return Setback(Failure("furnish.too_few_markers", rooms, need=need), detail, -len(short))

    def _clearance_of(self, tables: Sequence[PopulateTable]) -> Failure | str:
        has_clearance = self._clearance and any(table.kind == "mob" for table in tables)
        return Failure("furnish.clearance", steps=self._clearance) if has_clearance else ""

    def _shortage(
        self, tile_map: TileMap, tables: Sequence[PopulateTable], usable: Sequence[Entity]
    ) -> Setback:
        """The rooms to blame are those with the fewest usable markers for each use."""
        uses = Counter(room.template for room in tile_map.rooms if not room.carved)
        markers = Counter(tile_map.rooms[marker.room].template for marker in usable)
        average = {name: markers[name] / count for name, count in uses.items()}
        least = min(average.values())
        rooms = sorted(name for name in average if average[name] == least)
        need = wanted(tables)
        detail = Failure(
            "furnish.best_had",
            rooms,
            need=need,
            markers=quantity(len(usable), "marker"),
            clearance=self._clearance_of(tables),
        )
        return Setback(Failure("furnish.too_few_markers", rooms, need=need), detail, len(usable))

    def _pools(self, tile_map: TileMap, markers: Sequence[Entity]) -> MarkersByTable:
        """The markers that each table may fill, by their index."""
        pools: MarkersByTable = {filler: [] for filler in self.fillers}
        for (name, clearance), shared in self._shared.items():
            pool = [number for number, marker in enumerate(markers) if marker.name == name]
            if clearance and (near := too_near(tile_map, markers, pool, clearance)):
                pool = sorted(set(pool).difference(near))
            if shared.have_filters:
                suited = list(map(shared.suiting, map(_KIND_OF_ROOM, tile_map.rooms)))
                for number in pool:
                    for filler in suited[markers[number].room]:
                        pools[filler].append(number)
            else:
                for filler in shared.fillers:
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


def _split(table: PopulateTable, abilities: Collection[str]) -> list[PopulateTable]:
    """An exact count of an ability may use fewer markers, so it is a table by itself."""
    own = [name for name in table.amounts if name in abilities]
    if table.weighted or table.per_room or table.kind != "item" or not own:
        return [table]
    rest = {name: count for name, count in table.amounts.items() if name not in own}
    parts = filter(None, [*({name: table.amounts[name]} for name in own), rest])
    return [structs.replace(table, amounts=part, count=int(sum(part.values()))) for part in parts]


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
