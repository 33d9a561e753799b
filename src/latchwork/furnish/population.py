"""Putting mobs and loot on the markers of a proven site."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from latchwork.chance import Chance
from latchwork.errors import Fault, Setback
from latchwork.furnish.capacity import check_capacity, idle, spelt, wanted
from latchwork.furnish.settings import Order
from latchwork.layouts import Layout
from latchwork.layouts.markers import too_near
from latchwork.layouts.site import Site
from latchwork.level import Entity, PlacedRoom
from latchwork.phrases import quantity

_TRIES_WITH_LOOT = 8


class Rule:
    """An order, with all that can be worked out before a seed is given."""

    def __init__(self, order: Order) -> None:
        where = order.where
        self.order, self.marker, self.is_choosy = order, order.marker, order.is_choosy
        self._roles, self._paths, self._tags = map(spelt, (where.role, where.path, where.tags))
        self._names, self._totals = list(order.amounts), list(accumulate(order.amounts.values()))
        if not order.weighted:
            self._names = [name for name, n in order.amounts.items() for _ in range(int(n))]

    def suits(self, room: PlacedRoom) -> bool:
        depth = self.order.where.depth
        return (
            (not self._roles or room.role.casefold() in self._roles)
            and (not self._paths or (room.path or "").casefold() in self._paths)
            and (not self._tags or not self._tags.isdisjoint(spelt(room.tags)))
            and (not depth or (room.depth is not None and depth[0] <= room.depth <= depth[1]))
        )

    def names(self, count: int, chance: Chance) -> list[str]:
        if not self.order.weighted:
            return self._names
        return [self._names[chance.weighted(self._totals)] for _ in range(count)]


class Population:
    """Furnishes the sites of one stage. Making one raises `Impossible` if the orders cannot fit."""

    def __init__(
        self, orders: Sequence[Order], clearance: int, layout: Layout, roles: Sequence[str]
    ) -> None:
        check_capacity(orders, layout, roles)
        self._orders, self._layout, self._roles = orders, layout, roles
        self._clearance = clearance
        # Exact counts choose first, and shares are of what they leave.
        self._rules = [Rule(order) for order in sorted(orders, key=lambda order: not order.count)]
        self._loot = {name for o in orders if o.kind == "item" for name in o.amounts}
        opens_ways = self._loot & {*layout.kit.gate_keys, *layout.kit.movement.with_items}
        self.tries = _TRIES_WITH_LOOT if opens_ways else 1
        """Loot that opens a trap may do no harm elsewhere. Too few markers stay too few."""

    def lint(self) -> Iterator[Fault]:
        return idle(self._orders, self._layout, self._roles)

    def furnish(self, site: Site, chance: Chance) -> tuple[Site, list[Entity]]:
        """The site and all its entities. If a rule names some of the loot, it is proven again."""
        markers = site.markers()
        pools: dict[Rule, list[int]] = {}
        chosen: dict[Rule, list[int]] = {}
        taken: set[int] = set()
        for rule in self._rules:
            free = pools[rule] = self._pool(rule, site, markers)
            if taken:
                free = [number for number in free if number not in taken]
            # Rounding by chance keeps a share true in the mean, however few the markers.
            count = rule.order.count or int(len(free) * rule.order.fill + chance.fraction())
            chosen[rule] = numbers = chance.sample(free, count)
            taken.update(numbers)
            while len(numbers) < count:
                if not _take_another(rule, pools, chosen, taken, rivals := [rule]):
                    raise _shortage(rivals, pools, self._clearance)
        for rule, numbers in chosen.items():
            kind = rule.order.kind
            for number, name in zip(numbers, rule.names(len(numbers), chance), strict=True):
                spot = markers[number]
                markers[number] = Entity(kind, name, spot.x, spot.y, spot.room)
        entities = [*map(site.entity, site.things), *markers]
        if self._loot and (keys := self._loot & site.named()):
            site = site.with_items([e for e in markers if e.kind == "item" and e.name in keys])
            listed = {(entity.x, entity.y) for entity in entities}
            entities += (marker for marker in site.markers() if (marker.x, marker.y) not in listed)
        return site, entities

    def _pool(self, rule: Rule, site: Site, markers: Sequence[Entity]) -> list[int]:
        """The markers that a rule may fill, by their index."""
        name, clearance = rule.marker, self._clearance
        pool = [number for number, marker in enumerate(markers) if marker.name == name]
        if rule.is_choosy:
            suits = [rule.suits(room) for room in site.rooms]
            pool = [number for number in pool if suits[markers[number].room]]
        near = clearance and rule.order.kind == "mob" and too_near(site, markers, pool, clearance)
        return sorted(set(pool).difference(near)) if near else pool


def _take_another(
    rule: Rule,
    pools: dict[Rule, list[int]],
    chosen: dict[Rule, list[int]],
    taken: set[int],
    asked: list[Rule],
) -> bool:
    """Find a rule one more marker: a free one, or that of a rival which can find another.

    So exact counts fail only if no sharing of the markers would serve them all.
    """
    pool = set(pools[rule])
    if free := pool - taken:
        chosen[rule].append(min(free))
        taken.add(min(free))
        return True
    for rival, numbers in chosen.items():
        if rival not in asked and (contested := [number for number in numbers if number in pool]):
            asked.append(rival)
            if _take_another(rival, pools, chosen, taken, asked):
                numbers.remove(contested[0])
                chosen[rule].append(contested[0])
                return True
    return False


def _shortage(rules: Sequence[Rule], pools: dict[Rule, list[int]], clearance: int) -> Setback:
    held = len({number for rule in rules for number in pools[rule]})
    need = wanted([rule.order for rule in pools if rule in rules])
    where = "in reach"
    if clearance and any(rule.order.kind == "mob" for rule in rules):
        where += f" and {clearance} steps or more from the start"
    detail = f"{need}, but the best rooms had {quantity(held, 'marker')} {where}."
    return Setback(f"{need}, and the rooms had fewer markers", detail, held)
