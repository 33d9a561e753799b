"""Putting mobs and loot on the markers of a proven tile_map."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse
from operator import attrgetter

from msgspec import structs

from latchwork.assembly.promises import Promises
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Fault, Setback
from latchwork.furnish.capacity import check_capacity, idle, spelt, wanted
from latchwork.furnish.loot_rooms import loot_markers
from latchwork.furnish.settings import PopulateTable
from latchwork.layouts import Layout
from latchwork.level import Entity
from latchwork.phrases import quantity
from latchwork.placement.markers import too_near

_TRIES_WITH_LOOT = 8
_KIND_OF_ROOM = attrgetter("role", "path", "tags", "depth")
KindOfRoom = tuple[str, str | None, tuple[str, ...], int | None]


class TableFiller:
    """An order, with all that can be worked out before a seed is given."""

    def __init__(self, order: PopulateTable) -> None:
        where = order.where
        self.order = order
        self._roles, self._paths, self._tags = map(spelt, (where.role, where.path, where.tags))
        self._names, self._totals = list(order.amounts), list(accumulate(order.amounts.values()))
        if not order.weighted:
            self._names = [name for name, n in order.amounts.items() for _ in range(int(n))]

    def suits(self, room: KindOfRoom) -> bool:
        (role, path, tags, depth), depths = room, self.order.where.depth
        return (
            (not self._roles or role.casefold() in self._roles)
            and (not self._paths or (path or "").casefold() in self._paths)
            and (not self._tags or not self._tags.isdisjoint(spelt(tags)))
            and (not depths or (depth is not None and depths[0] <= depth <= depths[1]))
        )

    def names(
        self, markers: Sequence[int], banned: Mapping[int, Collection[str]], chance: Chance
    ) -> list[str]:
        """What goes on each of these markers. Some markers have names that are `banned` there."""
        if not self.order.weighted:
            return self._names
        if not (banned and self.order.kind == "item"):
            return [self._names[chance.weighted(self._totals)] for _ in markers]
        amounts = self.order.amounts.items()
        weights = ((0 if name in banned[n] else w for name, w in amounts) for n in markers)
        return [self._names[chance.weighted(list(accumulate(own)))] for own in weights]


class SharedMarkers:
    """The rules that draw on the same markers. Which of them suit a kind of room is kept."""

    def __init__(self, rules: Sequence[TableFiller]) -> None:
        self.rules, self.are_choosy = rules, any(rule.order.is_choosy for rule in rules)
        self.suiting = lru_cache(4096)(self._suiting)

    def _suiting(self, room: KindOfRoom) -> list[TableFiller]:
        return [rule for rule in self.rules if rule.suits(room)]


class Population:
    """Furnishes the sites of one stage. Making one raises `Impossible` if the orders cannot fit."""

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
        self._rules = [
            TableFiller(order) for order in sorted(orders, key=lambda order: not order.count)
        ]
        alike: dict[tuple[str, int], list[TableFiller]] = {}
        for rule in self._rules:
            markers = rule.order.marker, clearance if rule.order.kind == "mob" else 0
            alike.setdefault(markers, []).append(rule)
        self._rivals = {markers: SharedMarkers(rules) for markers, rules in alike.items()}
        self._loot = {name for o in orders if o.kind == "item" for name in o.amounts}
        opens_ways = self._loot & {*layout.kit.gate_keys, *layout.kit.movement.with_items}
        self.tries = _TRIES_WITH_LOOT if opens_ways else 1
        """Loot that opens a trap may do no harm elsewhere. Too few markers stay too few."""

    def lint(self) -> Iterator[Fault]:
        return idle(self._orders, self._layout, self._roles)

    def furnish(self, tile_map: TileMap, chance: Chance) -> tuple[TileMap, list[Entity]]:
        """The tile_map and all its entities. If a rule names some of the loot, it is proven again."""
        markers = tile_map.markers()
        markers += [*loot_markers(tile_map, markers)]
        pools = self._pools(tile_map, markers)
        banned: dict[int, Collection[str]] = {}
        if not self._loot.isdisjoint(self._promises.ordered):
            too_early = self._promises.too_early(tile_map)
            banned = {n: too_early(*tile_map.within_room(m)) for n, m in enumerate(markers)}
            for rule, pool in pools.items():
                if rule.order.kind == "item":
                    pools[rule] = [n for n in pool if rule.order.amounts.keys() - banned[n]]
        chosen: dict[TableFiller, list[int]] = {}
        taken: set[int] = set()
        for rule, free in pools.items():
            if taken:
                free = [number for number in free if number not in taken]
            # Rounding by chance keeps a share true in the mean, however few the markers.
            count = rule.order.count or int(len(free) * rule.order.fill + chance.fraction())
            chosen[rule] = numbers = chance.sample(free, count)
            taken.update(numbers)
            while len(numbers) < count:
                if not _take_more(count - len(numbers), pools, chosen, taken, rivals := [rule]):
                    raise _shortage(rivals, pools, self._clearance)
        for rule, numbers in chosen.items():
            kind = rule.order.kind
            for number, name in zip(numbers, rule.names(numbers, banned, chance), strict=True):
                spot = markers[number]
                markers[number] = Entity(kind, name, spot.x, spot.y, spot.room)
        entities = [*map(tile_map.entity, tile_map.things), *markers]
        if self._loot and (keys := self._loot & tile_map.named()):
            tile_map = tile_map.with_items(
                [e for e in markers if e.kind == "item" and e.name in keys]
            )
            self._promises.check(tile_map)
            listed = {(entity.x, entity.y) for entity in entities}
            entities += (
                marker for marker in tile_map.markers() if (marker.x, marker.y) not in listed
            )
        return tile_map, entities

    def _pools(self, tile_map: TileMap, markers: Sequence[Entity]) -> dict[TableFiller, list[int]]:
        """The markers that each rule may fill, by their index."""
        pools: dict[TableFiller, list[int]] = {rule: [] for rule in self._rules}
        for (name, clearance), rivals in self._rivals.items():
            pool = [number for number, marker in enumerate(markers) if marker.name == name]
            if clearance and (near := too_near(tile_map, markers, pool, clearance)):
                pool = sorted(set(pool).difference(near))
            if rivals.are_choosy:
                suited = list(map(rivals.suiting, map(_KIND_OF_ROOM, tile_map.rooms)))
                for number in pool:
                    for rule in suited[markers[number].room]:
                        pools[rule].append(number)
            else:
                for rule in rivals.rules:
                    pools[rule] = pool
        return pools


def _split(order: PopulateTable, abilities: Collection[str]) -> list[PopulateTable]:
    """An exact count of an ability may use fewer markers, so it is an order by itself."""
    own = [name for name in order.amounts if name in abilities]
    if order.weighted or order.kind != "item" or not own:
        return [order]
    rest = {name: count for name, count in order.amounts.items() if name not in own}
    parts = filter(None, [*({name: order.amounts[name]} for name in own), rest])
    return [structs.replace(order, amounts=part, count=int(sum(part.values()))) for part in parts]


def _take_more(
    most: int,
    pools: dict[TableFiller, list[int]],
    chosen: dict[TableFiller, list[int]],
    taken: set[int],
    asked: list[TableFiller],
) -> int:
    """Find the rule last `asked` up to so many markers: free ones, or those of a rival which can
    find others. Tells how many. So exact counts fail only if no sharing would serve them all.
    """
    rule = asked[-1]
    pool = set(pools[rule])
    found = sorted(pool - taken)[:most]
    taken.update(found)
    for rival, numbers in chosen.items():
        if not found and rival not in asked and (contested := sorted(pool.intersection(numbers))):
            asked.append(rival)
            found = contested[: _take_more(min(most, len(contested)), pools, chosen, taken, asked)]
            numbers[:] = filterfalse(set(found).__contains__, numbers)
    chosen[rule] += found
    return len(found)


def _shortage(
    rules: Sequence[TableFiller], pools: dict[TableFiller, list[int]], clearance: int
) -> Setback:
    held = len({number for rule in rules for number in pools[rule]})
    need = wanted([rule.order for rule in pools if rule in rules])
    where = "in reach"
    if clearance and any(rule.order.kind == "mob" for rule in rules):
        where += f" and {clearance} steps or more from the start"
    detail = f"{need}, but the best rooms had {quantity(held, 'marker')} {where}."
    return Setback(f"{need}, and the rooms had fewer markers", detail, held)
